//! Turns a draft into moves, and shows it on the board for `after`.

use std::ops::Range;

use zrf_rules::{PieceType, Player, Pos};

use super::apply::apply;
use super::fuel::Limit;
use super::vm::{Executor, Vm};
use crate::board::{Checkpoint, State};
use crate::limits;
use crate::moves::{Action, Add, Draft, MoveList, Mover};

#[derive(Clone, Default)]
pub(crate) struct MoveBuilder {
    pub draft: Draft,
    /// Whose move it is, whichever side the code takes for a while.
    side: Player,
    /// The position outside any `after`. Each `after` shows its whole move, played from there.
    real: Option<Checkpoint>,
    /// For each `after` that is under way, its stretch of `actions`.
    shown: Vec<Range<usize>>,
    actions: Vec<Action>,
}

impl MoveBuilder {
    #[inline(always)]
    pub fn begin(&mut self, side: Player, mover: Mover, start: Pos) {
        self.side = side;
        self.draft.begin(mover, start);
    }

    #[inline(always)]
    pub fn side(&self) -> Player {
        self.side
    }

    pub fn enter_after<E: Executor>(&mut self, vm: &mut Vm<E>, here: Pos) {
        self.draft.stop_over(here, !vm.state.cell(self.draft.destination(here)).is_empty());
        let first = self.actions.len();
        self.draft.build(here, Add::PLAIN, None, &mut self.actions);
        match self.shown.last().cloned() {
            Some(outer) if self.actions[outer.clone()] == self.actions[first..] => {
                self.actions.truncate(first);
                return self.shown.push(outer);
            }
            Some(_) => self.show_real(vm),
            None => self.real = Some(vm.state.checkpoint()),
        }
        drop_void_segments(vm.state, &mut self.actions, first);
        self.shown.push(first..self.actions.len());
        self.show_innermost(vm);
    }

    pub fn leave_after<E: Executor>(&mut self, vm: &mut Vm<E>) {
        self.draft.go_back();
        if let Some(left) = self.shown.pop()
            && self.shown.last() != Some(&left)
        {
            self.actions.truncate(left.start);
            self.show_real(vm);
            self.show_innermost(vm);
        }
    }

    /// For a run that is ended early.
    #[inline(always)]
    pub fn leave_all<E: Executor>(&mut self, vm: &mut Vm<E>) {
        if !self.shown.is_empty() {
            self.show_real(vm);
            self.shown.clear();
            self.actions.clear();
        }
    }

    fn show_real<E: Executor>(&self, vm: &mut Vm<E>) {
        if let Some(real) = &self.real {
            vm.rewind(real);
        }
    }

    fn show_innermost<E: Executor>(&self, vm: &mut Vm<E>) {
        if let Some(innermost) = self.shown.last().filter(|shown| !shown.is_empty()) {
            apply(vm, self.side, &self.actions[innermost.clone()]);
        }
    }

    /// Adds the moves of an `add` to a list. The caller then clears the draft's queue.
    #[inline(always)]
    pub fn add<E: Executor>(
        &self,
        vm: &mut Vm<E>,
        here: Pos,
        add: Add,
        list: &mut MoveList,
    ) -> Result<(), Limit> {
        let draft = &self.draft;
        for promotion in add.choices() {
            if promotion.is_some_and(|piece| !self.may_promote(vm, piece)) {
                continue;
            }
            let first = list.actions.len();
            draft.build(here, add, promotion, &mut list.actions);
            if draft.mover.at.is_some() && (draft.ends.from != draft.start || !draft.segments.is_empty()) {
                self.check_segments(vm, &mut list.actions, first);
            }
            if list.actions.len() > limits::ACTIONS {
                return Err(Limit::Actions);
            }
            if list.actions.len() > first {
                list.seal(first);
            }
        }
        if list.len() > limits::MOVES { Err(Limit::Moves) } else { Ok(()) }
    }

    fn check_segments<E: Executor>(&self, vm: &mut Vm<E>, actions: &mut Vec<Action>, first: usize) {
        if self.shown.is_empty() {
            return drop_void_segments(vm.state, actions, first);
        }
        self.show_real(vm);
        drop_void_segments(vm.state, actions, first);
        self.show_innermost(vm);
    }

    /// With recycled promotions, the new piece has to come from its owner's reserve.
    pub fn may_promote<E: Executor>(&self, vm: &Vm<E>, piece: PieceType) -> bool {
        let (owner, old) = match vm.state.cell(self.draft.ends.from).occupant() {
            Some(moving) if self.draft.mover.at.is_some() => (moving.owner, moving.piece),
            _ => (self.side, self.draft.mover.piece),
        };
        !vm.game.rules.options.recycle_promotions || old == piece || vm.state.reserve(owner, piece) > 0
    }
}

/// Takes out of the move that begins at `first` the segments that have no piece to move. With none left, there is no move.
fn drop_void_segments(state: &State, actions: &mut Vec<Action>, first: usize) {
    let mut index = first;
    while let Some((from, _)) = actions.get(index).and_then(|action| action.segment()) {
        if from.is_some_and(|from| state.cell(from).is_empty()) {
            actions.remove(index);
        } else {
            index += 1;
        }
    }
    if index == first {
        actions.truncate(first);
    }
}
