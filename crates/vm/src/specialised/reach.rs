//! Where pieces bear, as an evaluation wants to know. Sets are the bits of boards of one or two pages.

use zrf_rules::{Id, PieceType, Player, Pos};

use super::tables::{Clause, Coverage, EMPTY, ENEMY, Tables};
use crate::plain::Source;
use crate::runner::Runner;
use crate::shape::Shape;
use crate::state::State;

/// Where one piece bears, with a bit for each position.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    /// The empty positions that it could move to.
    pub moves: u128,
    /// The positions on which it could take an enemy, whatever they hold now.
    pub attacks: u128,
    pub at: Pos,
    pub piece: PieceType,
}

impl<S: Shape> Runner<'_, S> {
    #[inline(always)]
    pub fn reaches(&self, side: Player, types: &[PieceType], reaches: &mut Vec<Reach>) {
        self.shape.enter(
            #[inline(always)]
            || {
                let (tables, pages) = (self.tables(), self.state.pages::<S>());
                let occupied =
                    [0, 1].map(|page| if page < pages { self.state.occupied::<S>(page) } else { 0 });
                let join = |[low, high]: [u64; 2]| u128::from(low) | u128::from(high) << 64;
                for &piece in types {
                    let Coverage::Planned(first) = *tables.coverage(side, piece, Source::Moves) else {
                        continue;
                    };
                    let mut pieces = self.state.narrow_set(side, piece);
                    while pieces != 0 {
                        let at = Pos::new(pieces.trailing_zeros() as usize);
                        pieces &= pieces - 1;
                        let (mut moves, mut attacks) = ([0; 2], [0; 2]);
                        for group in &tables.groups[tables.plans[first as usize + at.index()].groups.range()]
                        {
                            let keys = self.open_keys(tables, group, occupied);
                            for page in 0..if S::PAGES == 1 { 1 } else { 2 } {
                                let keys = if usize::from(group.page) == page { keys } else { 0 };
                                moves[page] |= if group.onto & EMPTY != 0 { keys } else { 0 };
                                attacks[page] |= if group.onto & ENEMY != 0 { keys } else { 0 };
                            }
                        }
                        reaches.push(Reach {
                            moves: join(moves) & !join(occupied),
                            attacks: join(attacks),
                            at,
                            piece,
                        });
                    }
                }
            },
        )
    }
}

impl Tables {
    #[inline(always)]
    pub fn attackers<S: Shape>(
        &self,
        shape: S,
        state: &State,
        side: Player,
        victim: (Pos, PieceType),
        vacated: u128,
        mut visit: impl FnMut(Pos),
    ) {
        shape.enter(
            #[inline(always)]
            || {
                self.side(side).threats.any::<S>(
                    state,
                    side,
                    victim,
                    #[inline(always)]
                    |start, threat| {
                        let holds = |clause: &Clause| {
                            let left = !(vacated >> (64 * (clause.page % 2))) as u64;
                            state.occupied::<S>(clause.page as usize) & left & clause.mask == clause.occupied
                        };
                        if vacated >> start.index() & 1 == 0
                            && threat.is_certain
                            && self.clauses[threat.needs.range()].iter().all(holds)
                        {
                            visit(start);
                        }
                        false
                    },
                )
            },
        );
    }
}
