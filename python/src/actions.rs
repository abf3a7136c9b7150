//! Numbers for moves.
//!
//! Rules are programs, so no one can list all their moves. The numbers go to the moves that are met in seeded random games and
//! on random boards. A move that was never met takes a spare number, by its hash.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};
use zrf_rules::{Id, PieceType, Rules};
use zrf_vm::{Action, Fault, Machine, Move, Occupant, Setup};

const POSITIONS: usize = 30_000;
const BOARDS: usize = 8_000;
const OFTEN: usize = 3;
const TALLEST: usize = 8;
const LONGEST_GAME: usize = 1_000;
/// Either kind of sampling ends after it has seen so many moves or faults, or has run so many instructions.
const MOVES: usize = 1_000_000;
const WORK: u64 = 150_000_000;
const FAULTS: usize = 10;
/// Moves that were met only once show how many may have been missed.
const SPARES_FOR_EACH: usize = 4;

/// How often each signature has come.
type Met = FxHashMap<Vec<Action>, usize>;

pub struct Actions {
    numbers: FxHashMap<u64, u32>,
    spares: u32,
}

/// What a player chooses: the first step, a promotion and a name. What the move captures follows from the position.
fn gist(actions: &[Action]) -> impl Iterator<Item = &Action> {
    let later =
        actions.iter().skip(1).filter(|action| matches!(action, Action::Promote { .. } | Action::Name(_)));
    actions.first().into_iter().chain(later)
}

fn hash<'a>(actions: impl IntoIterator<Item = &'a Action>) -> u64 {
    let mut hasher = FxHasher::default();
    actions.into_iter().for_each(|action| action.hash(&mut hasher));
    hasher.finish()
}

/// The gist of each move, and where that is shared, what it does that not all of the others do.
fn signatures<'a>(moves: impl Iterator<Item = &'a [Action]> + Clone) -> Vec<Vec<Action>> {
    let mut alike = FxHashMap::<u64, Vec<&[Action]>>::default();
    moves.clone().for_each(|actions| alike.entry(hash(gist(actions))).or_default().push(actions));
    let signature = |actions: &[Action]| {
        let others = &alike[&hash(gist(actions))];
        let own = actions.iter().filter(|action| !others.iter().all(|other| other.contains(action)));
        gist(actions).chain(own).copied().collect()
    };
    moves.map(signature).collect()
}

impl Actions {
    pub fn sample(start: &Machine) -> Actions {
        let (mut met, mut dice, mut machine) = (Met::default(), zrf_playtest::dice(0, 0), start.clone());
        // By position, the types of piece that could go there.
        let mut visitors = vec![BTreeSet::new(); start.rules().board.positions.len()];
        let mut play_on = |work: &mut u64| {
            *work = machine.work();
            let offers = machine.offers()?;
            for (from, to) in offers.iter().filter_map(|offer| offer.real.key_segment()) {
                let piece = machine.at(from.unwrap_or(to)).map(|it| it.piece);
                from.into_iter().chain([to]).for_each(|at| visitors[at.index()].extend(piece));
            }
            machine
                .last_changes()
                .for_each(|at| visitors[at.index()].extend(machine.at(at).map(|it| it.piece)));
            match offers.is_empty() || machine.moves_played() >= LONGEST_GAME {
                true => machine.undo_to(0),
                false => {
                    machine.play(&offers[dice(offers.len())].real).inspect_err(|_| machine.undo_to(0))?
                }
            }
            Ok(offers.into_iter().map(|offer| offer.seen).collect())
        };
        meet(&mut met, POSITIONS, &mut play_on);
        meet(&mut met, BOARDS, &mut |work| {
            let setup = scattered(start.rules(), &visitors, &mut dice);
            let mut machine = Machine::from_setup(start.program().clone(), &setup);
            machine.unchecked_moves().inspect(|_| *work += machine.work())
        });
        // Rare choices among effects are too many to have a number each.
        let is_numbered = |(signature, count): &(&Vec<Action>, &usize)| {
            **count >= OFTEN || gist(signature).count() == signature.len()
        };
        let numbered: BTreeSet<_> = met.iter().filter(is_numbered).map(|(signature, _)| signature).collect();
        let spares =
            (SPARES_FOR_EACH * met.values().filter(|&&count| count == 1).count()).min(numbered.len());
        Actions {
            numbers: numbered.into_iter().map(hash).zip(0..).collect(),
            spares: spares.max(usize::from(met.is_empty())) as u32,
        }
    }

    pub fn count(&self) -> usize {
        self.numbers.len() + self.spares as usize
    }

    /// Gives the moves of one position numbers that all differ, and marks those in `mask`, which must be clear.
    /// Returns false if there are not enough.
    pub fn number<'a>(
        &self,
        moves: impl Iterator<Item = &'a [Action]> + Clone,
        numbers: &mut Vec<u32>,
        mask: &mut [bool],
    ) -> bool {
        numbers.clear();
        let mut take = |number: u32| (!std::mem::replace(&mut mask[number as usize], true)).then_some(number);
        if moves.clone().all(|actions| {
            self.numbers
                .get(&hash(gist(actions)))
                .and_then(|&number| take(number))
                .map(|number| numbers.push(number))
                .is_some()
        }) {
            return true;
        }
        numbers.drain(..).for_each(|number| mask[number as usize] = false);
        let hashes: Vec<u64> = signatures(moves).iter().map(hash).collect();
        let mut take = |number: u32| (!std::mem::replace(&mut mask[number as usize], true)).then_some(number);
        let known: Vec<Option<u32>> =
            hashes.iter().map(|hash| self.numbers.get(hash).and_then(|&number| take(number))).collect();
        let count = self.count() as u32;
        for (known, hash) in known.into_iter().zip(hashes) {
            let first = self.numbers.len() as u32 + (hash % u64::from(self.spares.max(1))) as u32;
            let Some(number) = known.or_else(|| (0..count).find_map(|step| take((first + step) % count)))
            else {
                return false;
            };
            numbers.push(number);
        }
        true
    }
}

/// `moves` gives those of another position, and brings the count of instructions up to date.
fn meet(met: &mut Met, times: usize, moves: &mut dyn FnMut(&mut u64) -> Result<Vec<Move>, Fault>) {
    let (mut seen, mut faults, mut work) = (0, 0, 0);
    for _ in 0..times {
        let found = moves(&mut work).inspect_err(|_| faults += 1).unwrap_or_default();
        signatures(found.iter().map(Move::actions))
            .into_iter()
            .for_each(|signature| *met.entry(signature).or_default() += 1);
        seen += found.len();
        if seen > MOVES || faults > FAULTS || work > WORK {
            return;
        }
    }
}

/// Pieces wherever their types have been, at any turn. Dummy pieces and positions keep a game's books, and stay.
fn scattered(
    rules: &Rules,
    visitors: &[BTreeSet<PieceType>],
    dice: &mut impl FnMut(usize) -> usize,
) -> Setup {
    let (mut setup, players, sparseness) = (Setup::initial(rules), rules.contestants(), 2 + dice(6));
    let types: Vec<_> = rules
        .piece_types
        .ids()
        .filter(|&piece| !rules.piece(piece).is_dummy && !rules.is_stand_in(piece))
        .collect();
    setup.beneath.clear();
    for at in rules.board.positions.ids().filter(|&at| !rules.board.is_dummy(at) && !players.is_empty()) {
        let fitting: Vec<_> = types.iter().filter(|piece| visitors[at.index()].contains(piece)).collect();
        if !fitting.is_empty() && setup.at(at).is_none_or(|it| !rules.piece(it.piece).is_dummy) {
            setup.board[at.index()] = None;
            let height = if rules.options.stacks { 1 + dice(TALLEST) } else { 1 };
            for _ in 0..height * usize::from(dice(sparseness) == 0) {
                setup.land(
                    rules,
                    at,
                    Occupant::new(rules, players[dice(players.len())], *fitting[dice(fitting.len())]),
                );
            }
        }
    }
    for (&owner, &piece) in players.iter().flat_map(|owner| types.iter().map(move |piece| (owner, piece))) {
        setup.add_to_reserve(owner, piece, u32::from(!rules.piece(piece).drops.is_empty() && dice(8) == 0));
    }
    setup.turn = dice(rules.turns.len());
    setup
}
