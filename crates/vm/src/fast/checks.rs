//! The tests that are left when a table has had its say.

use zrf_rules::{PieceType, Player, Pos};

use super::compiled::Fast;
use super::interpret::{GeneralVm, invariant, read_invariant};
use super::reads::Reads;
use super::sets::Evaluator;
use super::tables::{Check, Group};
use crate::board::{Shape, bit_of, members, page_of};
use crate::dataflow::footprint::Question;
use crate::execute::{Vm, answer, apply};
use crate::fault::Result;
use crate::ir::InvariantId;
use crate::moves::{Action, Mover};

/// A check on an invariant that one type's moves pass, unless they touch its read set.
#[derive(Clone, Copy)]
pub(super) struct Clearance {
    question: Question,
    answer: bool,
    piece: PieceType,
    reads: Reads,
}

impl Clearance {
    /// For the checks of a group, which some of its keys have passed.
    #[inline(always)]
    pub fn of(
        vm: &mut GeneralVm,
        side: Player,
        piece: PieceType,
        checks: &[Check],
    ) -> Result<Option<Clearance>> {
        let [Check { question, answer, .. }] = *checks else { return Ok(None) };
        let (holds, reads) = match question {
            Question::Invariant(_) => (answer, Reads::default()),
            Question::After(id) if checks[0].at.is_none() => read_invariant(vm, id, side, piece)?,
            _ => return Ok(None),
        };
        Ok((holds == answer).then_some(Clearance { question, answer, piece, reads }))
    }

    #[inline(always)]
    pub fn covers(&self, checks: &[Check], mover: Mover, page: usize, occupied: u64, keys: u64) -> bool {
        let [Check { question, answer, at }] = *checks else { return false };
        (question, answer, mover.piece) == (self.question, self.answer, self.piece)
            && (at.is_none() || matches!(question, Question::Invariant(_)))
            && keys & self.reads.destinations(mover, page, occupied) == 0
    }
}

/// Those of some keys of a group that pass the checks that `is_due` picks.
#[inline(always)]
pub(super) fn narrow<S: Shape>(
    vm: &mut Vm<Fast<S>>,
    side: Player,
    mover: Mover,
    group: &Group,
    mut keys: u64,
    is_due: impl Fn(&Check) -> bool,
) -> Result<u64> {
    let code = vm.code;
    for check in code.tables.checks[group.checks.range()].iter().filter(|check| is_due(check)) {
        let (page, asked) = check.at.map_or((group.page.into(), keys), |at| (page_of(at), bit_of(at)));
        let holding = match check.question {
            Question::In(set) if code.sets.is_quick(set) => {
                asked & code.sets.cells::<S>(vm.state, side, set, page)
            }
            Question::In(set) => {
                let mut sets = Evaluator::new(vm.game, &code.sets, vm.state, side);
                let holding = sets.among(set, page, asked);
                vm.scratch.work += sets.steps as u64;
                holding
            }
            Question::Invariant(id) => {
                asked * u64::from(invariant(&mut vm.general(), id, side, mover.piece)?)
            }
            Question::After(id) => {
                // Only the moves that touch its read set have to be played.
                let (holds_now, reads) = read_invariant(&mut vm.general(), id, side, mover.piece)?;
                let unsure = asked & reads.destinations(mover, page, vm.state.occupied::<S>(page));
                let played = if unsure == 0 {
                    0
                } else {
                    hold_after(&mut vm.general(), id, side, mover, page, unsure)?
                };
                played | if holds_now { asked & !unsure } else { 0 }
            }
            Question::Ask(query) => {
                let mut holding = 0;
                for at in members(page, asked) {
                    holding |= bit_of(at) * u64::from(answer(vm, query, (side, mover.piece), at)?);
                }
                holding
            }
        };
        let passing = if check.answer { holding } else { asked & !holding };
        keys = if check.at.is_none() || passing == 0 { passing } else { keys };
        if keys == 0 {
            break;
        }
    }
    Ok(keys)
}

/// Those of some destinations at which an invariant holds once the mover has gone there.
#[inline(never)]
fn hold_after(
    vm: &mut GeneralVm,
    id: InvariantId,
    side: Player,
    mover: Mover,
    page: usize,
    destinations: u64,
) -> Result<u64> {
    let mut holding = 0;
    for to in members(page, destinations) {
        let step = |from: Pos| Action::Shift { from, to };
        let before = vm.state.checkpoint();
        apply(vm, side, &[mover.at.map_or(Action::Drop { piece: mover.piece, to }, step)]);
        holding |= bit_of(to) * u64::from(invariant(vm, id, side, mover.piece)?);
        vm.rewind(&before);
    }
    Ok(holding)
}
