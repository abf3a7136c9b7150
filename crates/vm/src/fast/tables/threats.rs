//! Footprints turned round: for each target, the starts from which each type could take there, and what that needs.

use zrf_rules::{Id, PieceType, Player, Pos};

use crate::board::{Shape, State, bit_of, members, page_of, rank};
use crate::ir::SetId;
use crate::moves::{BlockType, Mover, Slice};

/// The starts on one page from which one type threatens one target.
#[derive(Clone, Copy)]
struct Attackers {
    starts: u64,
    /// The first threat from the first start; those from the other starts follow.
    threats: u32,
    piece: PieceType,
    page: u16,
}

/// One way for a piece on one start to take on one target.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Threat {
    pub needs: Slice,
    /// The cells that it can take.
    pub victims: SetId,
    pub block_type: BlockType,
    /// Whether that is all that it needs. If not, only generating the piece's moves can tell.
    pub is_certain: bool,
    /// Whether it lands on the target, and needs nothing else but what holds for all the side's pieces alike.
    pub is_direct: bool,
    /// Another way for the same piece, or 0.
    pub next: u32,
}

/// What one side could take.
#[derive(Default)]
pub(crate) struct Threats {
    /// By target.
    targets: Vec<Slice>,
    attackers: Vec<Attackers>,
    threats: Vec<Threat>,
    /// The pieces and drops that might take anywhere.
    wild: Vec<Attackers>,
    wild_drops: Vec<PieceType>,
}

/// Threats as they are found, in no order.
#[derive(Default)]
pub(super) struct Sightings {
    /// Each with its target, and the type and start of the piece.
    pub known: Vec<((Pos, PieceType, Pos), Threat)>,
    /// With no start, it is a drop.
    pub wild: Vec<(PieceType, Option<Pos>)>,
}

impl Sightings {
    pub fn index(mut self, positions: usize) -> Threats {
        self.known.sort_unstable();
        self.known.dedup();
        let mut index = Threats { targets: vec![Slice::default(); positions], ..Threats::default() };
        for on_target in self.known.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
            let alike = on_target.chunk_by(|(a, _), (b, _)| (a.1, page_of(a.2)) == (b.1, page_of(b.2)));
            let attackers: Vec<Attackers> = alike.map(|sightings| index.add_attackers(sightings)).collect();
            index.targets[on_target[0].0.0.index()] = Slice::push(&mut index.attackers, attackers);
        }
        self.wild.sort_unstable();
        self.wild.dedup();
        for alike in self.wild.chunk_by(|a, b| (a.0, a.1.map(page_of)) == (b.0, b.1.map(page_of))) {
            let starts = alike.iter().filter_map(|(_, start)| *start).map(bit_of).sum();
            match alike[0] {
                (piece, Some(start)) => {
                    index.wild.push(Attackers { starts, threats: 0, piece, page: page_of(start) as u16 })
                }
                (piece, None) => index.wild_drops.push(piece),
            }
        }
        index
    }
}

impl Threats {
    fn add_attackers(&mut self, sightings: &[((Pos, PieceType, Pos), Threat)]) -> Attackers {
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
        let starts = by_start().map(|ways| bit_of(ways[0].0.2)).sum();
        Attackers { starts, threats: first as u32, piece, page: page_of(start) as u16 }
    }

    /// Offers `accept` each threat to a target by a piece that is in place, until it accepts one.
    #[inline(always)]
    pub fn any<S: Shape>(
        &self,
        state: &State,
        side: Player,
        target: Pos,
        mut accept: impl FnMut(Pos, &Threat) -> bool,
    ) -> bool {
        for attackers in &self.attackers[self.targets[target.index()].range()] {
            let page = S::page(attackers.page as usize);
            for start in members(page, attackers.starts & state.pieces::<S>(side, attackers.piece, page)) {
                let mut threat = &self.threats[attackers.threats as usize + rank(attackers.starts, start)];
                loop {
                    if accept(start, threat) {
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

    /// Whether a piece of this type on `start` could ever take on `target`.
    #[inline(always)]
    pub fn could_come_from(&self, piece: PieceType, start: Pos, target: Pos) -> bool {
        self.attackers[self.targets[target.index()].range()].iter().any(|attackers| {
            (attackers.piece, usize::from(attackers.page)) == (piece, page_of(start))
                && attackers.starts & bit_of(start) != 0
        })
    }

    /// The movers in play that might take anywhere.
    pub fn wild_movers<S: Shape>(&self, state: &State, side: Player) -> impl Iterator<Item = Mover> {
        let pieces = self.wild.iter().flat_map(move |&Attackers { starts, piece, page, .. }| {
            let in_place = members(page as usize, starts & state.pieces::<S>(side, piece, page as usize));
            in_place.map(move |start| Mover { piece, at: Some(start) })
        });
        let drops = self.wild_drops.iter().filter(move |&&piece| state.reserve(side, piece) > 0);
        pieces.chain(drops.map(|&piece| Mover { piece, at: None }))
    }

    #[inline(always)]
    pub fn has_wild(&self) -> bool {
        !self.wild.is_empty() || self.has_wild_drops()
    }

    #[inline(always)]
    pub fn has_wild_drops(&self) -> bool {
        !self.wild_drops.is_empty()
    }
}
