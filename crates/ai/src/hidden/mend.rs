//! Makes a guess at a position agree with a view of it, changing as little as it can and keeping its pieces.

use rand::seq::{IteratorRandom, SliceRandom};
use zrf_rules::{Holder, Id, Player, Pos, Rules};
use zrf_vm::{Occupant, Setup};

use crate::random::Generator;

/// Pieces of one kind that are taken from a deck.
const MOST_ALIKE: u32 = 1000;

/// The pieces of the guess that have no place yet, each with the position where it may stay, if it has one.
struct Pool(Vec<(Occupant, Option<Pos>)>);

impl Pool {
    /// One that has lost its place, if any fits. The pool is in random order.
    fn take(&mut self, fits: impl Fn(Occupant) -> bool) -> Option<Occupant> {
        let fitting = self.0.iter().enumerate().filter(|(_, (piece, _))| fits(*piece));
        let (index, _) = fitting.min_by_key(|(_, (_, place))| place.is_some())?;
        Some(self.0.remove(index).0)
    }

    fn take_from(&mut self, at: Pos) -> Option<Occupant> {
        Some(self.0.remove(self.0.iter().position(|(_, place)| *place == Some(at))?).0)
    }
}

pub(super) fn mend(
    rules: &Rules,
    guess: &Setup,
    viewer: Player,
    view: &Setup,
    generator: &mut Generator,
) -> Setup {
    let (Some(hiding), mut mended) = (&rules.hiding, Setup { clock: guess.clock, ..view.clone() }) else {
        return view.clone();
    };
    let is_alike = |a: Occupant, b: Occupant| (a.owner, a.piece) == (b.owner, b.piece);
    let may_be = |piece: Occupant, back: Occupant| back.owner == hiding.nobody || back.owner == piece.owner;
    let places = |piece| view.pieces().filter(move |(_, it)| it.piece == piece);

    let mut pool = Pool(Vec::new());
    for (at, piece) in guess.pieces() {
        match view.at(at) {
            Some(seen) if is_alike(seen, piece) => {}
            Some(seen) if rules.is_stand_in(seen.piece) && may_be(piece, seen) => {
                pool.0.push((piece, Some(at)))
            }
            _ => pool.0.push((piece, None)),
        }
    }
    let deck = rules.deal.as_ref().map_or(&[][..], |deal| &deal.deck);
    for (&(owner, piece), &count) in guess.reserves.iter().filter(|((owner, _), _)| deck.contains(owner)) {
        pool.0.extend((0..count.min(MOST_ALIKE)).map(|_| (Occupant::new(rules, owner, piece), None)));
    }
    pool.0.shuffle(generator);

    for (at, seen) in view.pieces().filter(|(_, it)| !rules.is_stand_in(it.piece)) {
        if guess.at(at).is_none_or(|piece| !is_alike(piece, seen)) {
            pool.take(|piece| is_alike(piece, seen));
        }
    }
    for (at, _) in places(hiding.face_down).chain(places(hiding.unseen)) {
        mended.set(at, pool.take_from(at));
        mended
            .beneath
            .extend(guess.beneath.get(&at).filter(|_| mended.at(at).is_some()).map(|it| (at, it.clone())));
    }
    for (at, back) in places(hiding.face_down) {
        if mended.at(at).is_none() {
            // Attributes stay with the place, since they often say that its piece is face down.
            let dress = |it: Occupant| Occupant {
                attributes: guess
                    .at(at)
                    .map_or(Occupant::new(rules, it.owner, it.piece).attributes, |old| old.attributes),
                ..it
            };
            mended.set(at, Some(pool.take(|piece| may_be(piece, back)).map_or(back, dress)));
        }
    }
    let undealt = mended.reserves.remove(&(hiding.nobody, hiding.face_down)).unwrap_or(0);
    for piece in (0..undealt).map_while(|_| pool.take(|piece| deck.contains(&piece.owner))) {
        mended.add_to_reserve(piece.owner, piece.piece, 1);
    }
    while let Some(piece) = pool.take(|piece| piece.owner != viewer) {
        let free = places(hiding.unseen).map(|(at, _)| at).filter(|&at| mended.at(at).is_none());
        free.choose(generator).into_iter().for_each(|at| mended.set(at, Some(piece)));
    }
    for counter in rules.counters.iter().filter(|counter| counter.holder == Holder::Position) {
        for slot in places(hiding.unseen).map(|(at, _)| counter.slots.start + at.index()) {
            mended.counters[slot] = guess.counters[slot];
        }
    }
    mended
}
