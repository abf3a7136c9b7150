//! Step 3: for each target, the starts from which each piece type could take there, and what else
//! that needs.

use zrf_rules::{Id, PieceType, Player, Pos};

use super::tables::{Slice, Tables};
use crate::fault::Result;
use crate::moves::Kind;
use crate::plain::Mover;
use crate::runner::{Request, Runner};
use crate::sets::{bit_of, bit_on, members, page_of, rank};
use crate::shape::Shape;
use crate::state::State;

/// The starts on one page from which one type threatens one target.
#[derive(Clone, Copy)]
struct Reach {
    starts: u64,
    /// The first threat from the first start; those from the other starts follow.
    threats: u32,
    piece: PieceType,
    page: u16,
}

/// One way for a piece on one start to take on one target.
#[derive(Clone, Copy)]
pub(super) struct Threat {
    pub needs: Slice,
    /// Whether that is all that it needs. If not, only generating the piece's moves can tell.
    pub is_certain: bool,
    kind: Kind,
    /// The only type that it can take, if there is one.
    victim: Option<PieceType>,
    /// Another way for the same piece, or 0.
    next: u32,
}

impl Threat {
    pub fn new(needs: Slice, is_certain: bool, kind: Kind, victim: Option<PieceType>) -> Threat {
        Threat { needs, is_certain, kind, victim, next: 0 }
    }
}

/// What one side could take.
#[derive(Default)]
pub(crate) struct Threats {
    /// By target.
    targets: Vec<Slice>,
    reaches: Vec<Reach>,
    threats: Vec<Threat>,
    /// The pieces and drops whose code is not known, so that they might take anywhere.
    wild: Vec<Reach>,
    wild_drops: Vec<PieceType>,
}

/// Threats as they are found, in no order.
#[derive(Default)]
pub(super) struct Sightings {
    known: Vec<((Pos, PieceType, Pos), Threat)>,
    wild: Vec<(PieceType, Option<Pos>)>,
}

impl Sightings {
    /// `pair` is the target, and the type and start of the piece that threatens it.
    pub fn add(&mut self, pair: (Pos, PieceType, Pos), threat: Threat) {
        self.known.push((pair, threat));
    }

    /// Notes that a piece on `start`, or with none a drop, might take anywhere.
    pub fn anything(&mut self, piece: PieceType, start: Option<Pos>) {
        self.wild.push((piece, start));
    }

    pub fn append(&mut self, mut other: Sightings) {
        self.known.append(&mut other.known);
        self.wild.append(&mut other.wild);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.known[..])
    }

    pub fn index(mut self, positions: usize) -> Threats {
        let order = |threat: &Threat| (threat.kind, threat.victim, threat.needs, threat.is_certain);
        self.known.sort_unstable_by_key(|(pair, threat)| (*pair, order(threat)));
        self.known.dedup_by_key(|(pair, threat)| (*pair, order(threat)));
        let mut index = Threats { targets: vec![Slice::default(); positions], ..Threats::default() };
        for on_target in self.known.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
            let by_reach = on_target.chunk_by(|(a, _), (b, _)| (a.1, page_of(a.2)) == (b.1, page_of(b.2)));
            let reaches: Vec<Reach> = by_reach.map(|sightings| index.add_reach(sightings)).collect();
            index.targets[on_target[0].0.0.index()] = Slice::push(&mut index.reaches, reaches);
        }
        self.wild.sort_unstable();
        self.wild.dedup();
        for alike in self.wild.chunk_by(|a, b| (a.0, a.1.map(page_of)) == (b.0, b.1.map(page_of))) {
            let starts =
                alike.iter().filter_map(|(_, start)| *start).fold(0, |starts, start| starts | bit_of(start));
            match alike[0] {
                (piece, Some(start)) => {
                    index.wild.push(Reach { starts, threats: 0, piece, page: page_of(start) as u16 })
                }
                (piece, None) => index.wild_drops.push(piece),
            }
        }
        index
    }
}

impl Threats {
    fn add_reach(&mut self, sightings: &[((Pos, PieceType, Pos), Threat)]) -> Reach {
        let by_start = || sightings.chunk_by(|(a, _), (b, _)| a == b);
        let first = self.threats.len();
        self.threats.extend(by_start().map(|ways| ways[0].1));
        for (offset, ways) in by_start().enumerate() {
            let mut previous = first + offset;
            for &(_, way) in &ways[1..] {
                self.threats[previous].next = self.threats.len() as u32;
                previous = self.threats.len();
                self.threats.push(way);
            }
        }
        let (_, piece, start) = sightings[0].0;
        let starts = sightings.iter().fold(0, |starts, ((_, _, start), _)| starts | bit_of(*start));
        Reach { starts, threats: first as u32, piece, page: page_of(start) as u16 }
    }

    /// Offers `accept` each threat to a type on a target by a piece that is in place, until it accepts one.
    #[inline(always)]
    pub(super) fn any<S: Shape>(
        &self,
        state: &State,
        side: Player,
        (target, victim): (Pos, PieceType),
        mut accept: impl FnMut(Pos, &Threat) -> bool,
    ) -> bool {
        for reach in &self.reaches[self.targets[target.index()].range()] {
            let page = S::page(reach.page as usize);
            for start in members(page, reach.starts & state.pieces::<S>(side, reach.piece, page)) {
                let mut threat = &self.threats[reach.threats as usize + rank(reach.starts, start)];
                loop {
                    if threat.victim.is_none_or(|only| only == victim) && accept(start, threat) {
                        return true;
                    }
                    if threat.next == 0 {
                        break;
                    }
                    threat = &self.threats[threat.next as usize];
                }
            }
        }
        false
    }

    /// The movers in play that might take anywhere.
    pub(super) fn wild_movers<S: Shape>(&self, state: &State, side: Player) -> impl Iterator<Item = Mover> {
        let pieces = self.wild.iter().flat_map(move |&Reach { starts, piece, page, .. }| {
            let in_place = members(page as usize, starts & state.pieces::<S>(side, piece, page as usize));
            in_place.map(move |start| Mover { piece, at: Some(start) })
        });
        let drops = self.wild_drops.iter().filter(move |&&piece| state.reserve(side, piece) > 0);
        pieces.chain(drops.map(|&piece| Mover { piece, at: None }))
    }

    #[inline(always)]
    pub(super) fn has_wild(&self) -> bool {
        !self.wild.is_empty() || self.has_wild_drops()
    }

    #[inline(always)]
    pub(super) fn has_wild_drops(&self) -> bool {
        !self.wild_drops.is_empty()
    }
}

impl Tables {
    /// Whether the clauses hold, with `vacated` taken to be empty.
    #[inline(always)]
    pub(super) fn satisfies<S: Shape>(&self, state: &State, clauses: Slice, vacated: Option<Pos>) -> bool {
        for clause in &self.clauses[clauses.range()] {
            let page = S::page(clause.page as usize);
            let occupied = state.occupied::<S>(page) & !vacated.map_or(0, |pos| bit_on(page, pos));
            if occupied & clause.mask != clause.occupied {
                return false;
            }
        }
        true
    }
}

impl<S: Shape> Runner<'_, S> {
    /// Whether the side of the request could take the piece on `target`.
    #[inline(always)]
    pub fn look_up_attack(&mut self, tables: &Tables, request: &Request, target: Pos) -> Result<bool> {
        let threats = &tables.side(request.side).threats;
        let mut is_in_doubt = threats.has_wild();
        let is_certain = threats.any::<S>(
            self.state,
            request.side,
            (target, self.state.cell(target).piece()),
            #[inline(always)]
            |_, threat| {
                let may_take = request.wanted.contains(threat.kind)
                    && tables.satisfies::<S>(self.state, threat.needs, None);
                is_in_doubt |= may_take;
                may_take && threat.is_certain
            },
        );
        if is_certain || !is_in_doubt { Ok(is_certain) } else { self.settle_doubt(threats, request, target) }
    }

    /// Generates the moves of whatever might take on `target` in a way that no table holds.
    #[inline(never)]
    fn settle_doubt(&mut self, threats: &Threats, request: &Request, target: Pos) -> Result<bool> {
        let mut suspects: smallvec::SmallVec<[Mover; 32]> =
            threats.wild_movers::<S>(self.state, request.side).collect();
        threats.any::<S>(
            self.state,
            request.side,
            (target, self.state.cell(target).piece()),
            |start, threat| {
                let mover = Mover { piece: self.state.cell(start).piece(), at: Some(start) };
                if request.wanted.contains(threat.kind)
                    && self.tables().satisfies::<S>(self.state, threat.needs, None)
                    && !suspects.contains(&mover)
                {
                    suspects.push(mover);
                }
                false
            },
        );
        for mover in suspects {
            if self.general().mover_takes(request, mover, target)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
