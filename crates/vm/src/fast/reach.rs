//! What an evaluation and a table of positions want to know, read from the tables whichever tier finds the moves.

use zrf_rules::code::End;
use zrf_rules::{PieceType, Player, Pos};

use super::checks::narrow;
use super::compiled::{Compiled, Fast};
use super::interpret::GeneralVm;
use super::runs::MoverRuns;
use super::sets::Evaluator;
use super::tables::{Check, Plan, Planes};
use crate::board::{Bits, General, Shape, State, bit_on, members};
use crate::dataflow::footprint::Question;
use crate::execute::{Game, Request, Vm};
use crate::fault::Result;
use crate::ir::{Set, SetId};
use crate::moves::{MoveTypes, Mover, key_segment, victims};

/// Where one piece bears, with no thought of check or of what its move would leave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach<B> {
    /// The empty positions that it could move to.
    pub moves: B,
    /// The positions on which it could take an enemy, whatever they hold now.
    pub attacks: B,
    pub at: Pos,
    pub piece: PieceType,
}

#[inline(always)]
pub(crate) fn reaches<S: Shape, B: Bits>(
    vm: &mut Vm<Fast<S>>,
    side: Player,
    types: &[PieceType],
    reaches: &mut Vec<Reach<B>>,
) -> Result<()> {
    vm.shape.enter(
        #[inline(always)]
        || {
            let (code, pages) = (vm.code, vm.state.pages::<S>());
            let planes = Planes::new::<S>(vm.state, side);
            let empty = B::from_pages(pages, |page| !vm.state.occupied::<S>(page));
            for &piece in types {
                let Some(list) = code.tables.list(side, Mover { piece, at: Some(Pos::default()) }) else {
                    continue;
                };
                for page in 0..pages {
                    for at in members(page, vm.state.pieces::<S>(side, piece, page)) {
                        let (mover, plan) = (Mover { piece, at: Some(at) }, code.tables.plan(list, Some(at)));
                        let mut reach = Reach { moves: B::none(pages), attacks: B::none(pages), at, piece };
                        for group in &code.tables.groups[plan.groups.range()] {
                            let mut keys = code.tables.open_keys::<S>(vm.state, &planes, group);
                            if keys != 0 && !group.checks.is_empty() {
                                keys = narrow(&mut vm.general(), side, mover, group, keys, |check| {
                                    !check.is_dear()
                                })?;
                            }
                            let (lands, takes) = match group.onto {
                                onto if onto.is_basic() => {
                                    (onto.0 & SetId::EMPTY.0 != 0, onto.0 & SetId::ENEMY.0 != 0)
                                }
                                onto => {
                                    (code.sets.filter(onto).empty, !code.sets.filter(onto).enemies.is_none())
                                }
                            };
                            reach.moves.add(S::page(group.page.into()), if lands { keys } else { 0 });
                            reach.attacks.add(S::page(group.page.into()), if takes { keys } else { 0 });
                        }
                        if !plan.open.is_empty() {
                            add_open(&mut vm.general(), side, mover, plan, &mut reach)?;
                        }
                        reach.moves = reach.moves & empty.clone();
                        reaches.push(reach);
                    }
                }
            }
            Ok(())
        },
    )
}

/// Code shows only the moves that a piece has now, so it is taken to attack wherever those go.
#[inline(never)]
fn add_open<B: Bits>(
    vm: &mut GeneralVm,
    side: Player,
    mover: Mover,
    plan: Plan,
    reach: &mut Reach<B>,
) -> Result<()> {
    let (request, blocks) =
        (&Request::new(side, MoveTypes::only(None)), &vm.code.tables.open[plan.open.range()]);
    vm.with_list(|vm, list| {
        MoverRuns { request, mover, list }.list_blocks(vm, blocks.iter().copied(), None)?;
        for actions in list.handles.iter().map(|&handle| vm.actions(list, handle)) {
            key_segment(actions).into_iter().for_each(|(_, to)| reach.moves.insert(to));
            victims(actions).for_each(|at| reach.attacks.insert(at));
        }
        Ok(())
    })
}

/// Visits the side's pieces that could land on a `victim` on `target`, once some positions are vacated.
#[inline(always)]
pub(crate) fn attackers<S: Shape>(
    vm: &Vm<Fast<S>>,
    side: Player,
    (target, victim): (Pos, PieceType),
    vacated: &[Pos],
    mut visit: impl FnMut(Pos),
) {
    let (code, state) = (vm.code, &*vm.state);
    vm.shape.enter(
        #[inline(always)]
        || {
            code.tables.side(side).threats.any::<S>(
                state,
                side,
                target,
                #[inline(always)]
                |start, threat| {
                    let is_clear = code.tables.clauses[threat.needs.range()].iter().all(|clause| {
                        let page = S::page(clause.plane.page.into());
                        let left = vacated.iter().fold(0, |left, &at| left | bit_on(page, at));
                        state.occupied::<S>(page) & !left & clause.mask == clause.inside
                    });
                    if is_clear && threat.is_direct && threat.takes(code, victim) && !vacated.contains(&start)
                    {
                        visit(start);
                    }
                    false
                },
            )
        },
    );
}

/// Whether any piece in place may have other moves for the last move having been what it was.
pub(crate) fn last_move_matters(game: &Game, code: &Compiled, state: &State) -> bool {
    let (tables, to_move) = (&code.tables, game.turns[state.header.turn as usize].side);
    // What the others could take matters only to code that asks about attacks.
    game.rules.players.ids().filter(|&side| side == to_move || game.uses.attacks).any(|side| {
        let readers = &tables.side(side).last_move_groups;
        let is_met = |&(_, _, mover, group): &(Pos, End, Mover, u32)| {
            let is_there = |at| state.cell(at).is(mover.piece) && state.cell(at).belongs_to(side);
            if !mover.at.map_or_else(|| state.reserve(side, mover.piece) > 0, is_there) {
                return false;
            }
            let (group, mut sets) =
                (&tables.groups[group as usize], Evaluator::new(game, &code.sets, state, side));
            let page = group.page.into();
            let keys = tables.open_keys::<General>(state, &Planes::new::<General>(state, side), group)
                & code.sets.cells::<General>(state, side, group.onto, page);
            let passing = |keys: u64, check: &Check| match check.question {
                Question::In(set) if check.answer && matches!(code.sets.ir[set], Set::Last(_)) => {
                    match check.at {
                        Some(at) => keys * u64::from(sets.contains(set, at)),
                        None => sets.among(set, page, keys),
                    }
                }
                _ => keys,
            };
            tables.checks[group.checks.range()].iter().fold(keys, passing) != 0
        };
        tables.side(side).last_move_lists.iter().any(|list| list.is_in_play::<General>(state, side))
            || [End::From, End::To].into_iter().any(|end| {
                let Some(at) = state.header.last(end) else { return false };
                let alike =
                    readers[readers.partition_point(|it| it.0 < at)..].iter().take_while(|it| it.0 == at);
                alike.filter(|it| it.1 == end).any(is_met)
            })
    })
}
