//! What a move does to the board and the reserves.

use smallvec::SmallVec;
use zrf_rules::{Id, PieceType, Player, Pos};

use crate::cell::{Cell, Change};
use crate::list::{Content, Handle, MoveList};
use crate::runner::Runner;
use crate::shape::Shape;
use crate::{Action, Occupant};

impl<S: Shape> Runner<'_, S> {
    /// [`apply`](Self::apply), with a short cut for a template that just moves one piece.
    #[inline(always)]
    pub fn apply_listed(&mut self, side: Player, list: &MoveList, handle: Handle) {
        if let Content::Template(index) = handle.content()
            && let Some(step) = self.tables().step_of(index)
        {
            let cell = match step.from {
                Some(from) => self.state.put::<S>(from, Cell::EMPTY).changed(step.change),
                None => {
                    let cell = Cell::EMPTY.changed(step.change);
                    self.change_reserve(side, cell.piece(), -1);
                    cell
                }
            };
            self.arrive(step.to, cell);
            self.state.header.passes = 0;
            (self.state.header.last_from, self.state.header.last_to) = (step.from, Some(step.to));
        } else {
            self.apply(side, self.actions(list, handle));
        }
    }

    /// Moves the pieces together, then makes the changes and captures. A pass changes neither.
    #[inline(always)]
    pub fn apply(&mut self, side: Player, actions: &[Action]) {
        self.shape.enter(
            #[inline(always)]
            || {
                let header = &mut self.state.header;
                let is_counted = actions.is_empty() && header.partial.is_none() && self.program.counts_passes;
                header.passes = if is_counted { header.passes.saturating_add(1) } else { 0 };
                let segments = actions.iter().take_while(|action| action.segment().is_some()).count();
                self.move_pieces(side, &actions[..segments]);
                for &effect in &actions[segments..] {
                    self.take_effect(effect);
                }
            },
        )
    }

    #[inline(always)]
    fn move_pieces(&mut self, side: Player, segments: &[Action]) {
        if let [Action::Shift { from, to }] = *segments {
            let cell = self.state.put::<S>(from, Cell::EMPTY);
            (self.state.header.last_from, self.state.header.last_to) = (Some(from), Some(to));
            return self.arrive(to, cell);
        }
        if let [Action::Drop { piece, to }] = *segments {
            self.change_reserve(side, piece, -1);
            (self.state.header.last_from, self.state.header.last_to) = (None, Some(to));
            return self.arrive(to, Occupant::new(&self.program.rules, side, piece).into());
        }
        let mut lifted: SmallVec<[(Pos, Cell); 8]> = SmallVec::new();
        for &segment in segments {
            match segment {
                Action::Shift { from, to } | Action::Copy { from, to } => {
                    lifted.push((to, self.state.cell(from)))
                }
                Action::Drop { piece, to } => {
                    self.change_reserve(side, piece, -1);
                    lifted.push((to, Occupant::new(&self.program.rules, side, piece).into()));
                }
                _ => {}
            }
        }
        for &segment in segments {
            if let Action::Shift { from, .. } = segment {
                self.state.put::<S>(from, Cell::EMPTY);
            }
        }
        for &(to, cell) in &lifted {
            self.arrive(to, cell);
        }
        if let Some((from, to)) = segments.first().and_then(|key| key.segment()) {
            (self.state.header.last_from, self.state.header.last_to) = (from, Some(to));
        }
    }

    #[inline(always)]
    fn take_effect(&mut self, effect: Action) {
        if let Action::Count { slot, adds, value } = effect {
            self.state
                .set_counter(slot, if adds { self.state.counter(slot).saturating_add(value) } else { value });
        }
        if let Action::Stock { owner, piece, count } = effect {
            self.change_reserve(owner, piece, count);
        }
        let Some(at) = effect.effect_at() else { return };
        let (cell, rules) = (self.state.cell(at), &*self.program.rules);
        let change = match effect {
            Action::Create { owner, piece, .. } => {
                self.arrive(at, Occupant::new(rules, owner, piece).into());
                return;
            }
            _ if cell.is_empty() => return,
            Action::Promote { piece, .. } | Action::ChangeType { piece, .. } => {
                if rules.options.recycle_promotions {
                    self.change_reserve(cell.owner(), cell.piece(), 1);
                    self.change_reserve(cell.owner(), piece, -1);
                }
                Change::piece(piece)
            }
            Action::ChangeOwner { owner, .. } => Change::owner(owner),
            Action::Flip { .. } => {
                let previous = cell.owner().index().checked_sub(1).unwrap_or(rules.players.len() - 1);
                Change::owner(Player::new(previous))
            }
            Action::SetAttribute { attribute, value, .. } => Change::attribute(attribute, value),
            _ => {
                self.arrive(at, Cell::EMPTY);
                return;
            }
        };
        self.state.put::<S>(at, cell.changed(change));
    }

    /// Puts a piece, or nothing, on a position and captures what was there.
    #[inline(always)]
    fn arrive(&mut self, at: Pos, cell: Cell) {
        let victim = self.state.put::<S>(at, cell);
        if !victim.is_empty() {
            self.state.note_captured(victim);
            if self.program.keeps_captures {
                self.keep_captured(victim);
            }
        }
    }

    fn keep_captured(&mut self, victim: Cell) {
        let rules = &self.program.rules;
        if let Some(piece) = rules.piece(victim.piece()).captured_as {
            self.change_reserve(self.turn().side, piece, 1);
        } else if rules.options.recycle_captures {
            self.change_reserve(victim.owner(), victim.piece(), 1);
        }
    }

    /// An empty reserve stays empty.
    #[inline(always)]
    fn change_reserve(&mut self, owner: Player, piece: PieceType, by: i32) {
        self.state.set_reserve(owner, piece, self.state.reserve(owner, piece).saturating_add_signed(by));
    }
}
