//! `after`: the move so far is played on the real board, and taken back.

use super::Context;
use crate::Action;
use crate::list::MoveList;
use crate::runner::Runner;
use crate::shape::General;
use crate::state::Checkpoint;

/// The `after`s that a run is inside. Each shows its whole move, played from the real position.
#[derive(Default)]
pub(crate) struct Looks {
    real: Option<Checkpoint>,
    /// One move for each `after`, with a pass for one that the position makes void.
    moves: MoveList,
}

impl Runner<'_, General> {
    /// `build` appends the move so far.
    pub fn enter_look(&mut self, context: &Context, looks: &mut Looks, build: impl FnOnce(&mut Vec<Action>)) {
        if looks.real.is_none() {
            *looks = Looks { real: Some(self.state.checkpoint()), moves: self.scratch.take_list() };
        }
        let (first, depth) = (looks.moves.actions.len(), looks.moves.len());
        build(&mut looks.moves.actions);
        let enclosing = looks.moves.handles.last().copied();
        if let Some(same) =
            enclosing.filter(|&outer| self.actions(&looks.moves, outer) == &looks.moves.actions[first..])
        {
            looks.moves.actions.truncate(first);
            return looks.moves.handles.push(same);
        }
        self.show_real(looks);
        self.finish_move(&mut looks.moves, first);
        if looks.moves.len() == depth {
            looks.moves.seal(first);
        }
        self.show_innermost(context, looks);
    }

    pub fn leave_look(&mut self, context: &Context, looks: &mut Looks) {
        let left = looks.moves.handles.pop();
        if looks.moves.is_empty() {
            self.leave_all_looks(looks);
        } else if left != looks.moves.handles.last().copied() {
            looks.moves.actions.truncate(left.map_or(0, |left| left.first_action()));
            self.show_real(looks);
            self.show_innermost(context, looks);
        }
    }

    #[inline]
    pub fn leave_all_looks(&mut self, looks: &mut Looks) {
        if looks.real.is_some() {
            self.show_real(looks);
            self.scratch.return_list(std::mem::take(looks).moves);
        }
    }

    /// [`finish_move`](Self::finish_move), which has to see the real position.
    #[inline]
    pub fn finish_looked_move(
        &mut self,
        context: &Context,
        looks: &Looks,
        moves: &mut MoveList,
        first: usize,
    ) {
        if looks.real.is_none() {
            return self.finish_move(moves, first);
        }
        self.show_real(looks);
        self.finish_move(moves, first);
        self.show_innermost(context, looks);
    }

    fn show_real(&mut self, looks: &Looks) {
        if let Some(real) = &looks.real {
            self.rewind(real);
        }
    }

    fn show_innermost(&mut self, context: &Context, looks: &Looks) {
        let actions =
            looks.moves.handles.last().map_or(&[][..], |&innermost| self.actions(&looks.moves, innermost));
        if !actions.is_empty() {
            self.apply(context.side, actions);
        }
    }
}
