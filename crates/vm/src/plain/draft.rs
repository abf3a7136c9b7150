//! The move that a run is putting together.

use zrf_rules::code::{Effect, Then};
use zrf_rules::{PieceType, Player, Pos};

use super::bytecode::Add;
use super::{Context, Source};
use crate::Action;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Draft {
    /// Those that `cascade` has saved.
    pub segments: Vec<(Pos, Pos)>,
    pub changes: Vec<Action>,
    pub captures: Vec<Pos>,
}

/// How much of a draft there was at some moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Extent {
    pub segments: usize,
    pub changes: usize,
    pub captures: usize,
}

/// A position where an `after` put the piece down, and from which it then went on.
pub(super) struct Stopover {
    pub at: Pos,
    pub took: bool,
    /// The changes that were queued by then.
    pub changes: usize,
}

impl Draft {
    pub fn len(&self) -> usize {
        self.segments.len() + self.changes.len() + self.captures.len()
    }

    pub fn extent(&self) -> Extent {
        Extent { segments: self.segments.len(), changes: self.changes.len(), captures: self.captures.len() }
    }

    #[inline]
    pub fn truncate(&mut self, extent: Extent) {
        self.segments.truncate(extent.segments);
        self.changes.truncate(extent.changes);
        self.captures.truncate(extent.captures);
    }

    #[inline(always)]
    pub fn queue(&mut self, effect: Effect, at: Pos, side: Player) {
        self.changes.push(match effect {
            Effect::Capture => return self.captures.push(at),
            Effect::Flip => Action::Flip { at },
            Effect::ChangeOwner => Action::ChangeOwner { owner: side, at },
            Effect::ChangeType(piece) => Action::ChangeType { piece, at },
            Effect::Create(owner, piece) => Action::Create { owner: owner.unwrap_or(side), piece, at },
            Effect::SetAttribute(attribute, value) => Action::SetAttribute { attribute, value, at },
        });
    }

    /// The same draft for a piece that went on to `destination`: it has taken what it landed on, and
    /// the changes made to it travel with it.
    pub fn carried_on(&self, stopovers: impl Iterator<Item = Stopover>, destination: Pos) -> Draft {
        let mut draft = self.clone();
        for stopover in stopovers {
            for change in draft.changes.iter_mut().take(stopover.changes) {
                if let Action::ChangeType { at, .. }
                | Action::ChangeOwner { at, .. }
                | Action::Flip { at }
                | Action::SetAttribute { at, .. } = change
                    && *at == stopover.at
                {
                    *at = destination;
                }
            }
            if stopover.took && !draft.captures.contains(&stopover.at) {
                draft.captures.push(stopover.at);
            }
        }
        draft
    }

    /// Appends the move that ends with the segment `last`.
    pub fn build(
        &self,
        context: &Context,
        last: (Pos, Pos),
        add: Add,
        promotion: Option<PieceType>,
        actions: &mut Vec<Action>,
    ) {
        if self.segments.is_empty() && promotion.is_none() && add.then == Then::EndTurn {
            let (from, to) = last;
            actions.push(match context.source {
                Source::Drops => Action::Drop { piece: context.piece, to },
                Source::Moves if add.copy => Action::Copy { from, to },
                Source::Moves => Action::Shift { from, to },
            });
            // There are too few for a call to copy them to pay.
            self.changes.iter().for_each(|&change| actions.push(change));
            return self.captures.iter().for_each(|&at| actions.push(Action::Capture { at }));
        }
        let segments = || self.segments.iter().chain([&last]);
        for (index, &(from, to)) in segments().enumerate() {
            let is_last = index == self.segments.len();
            // Keeping this segment too would double the piece.
            let is_idle = || {
                from == to
                    && (segments().skip(index + 1).any(|later| later.0 == from)
                        || segments().take(index).any(|earlier| earlier.0 == from && earlier.1 != from))
            };
            match context.source {
                Source::Drops => actions.push(Action::Drop { piece: context.piece, to }),
                Source::Moves if is_last && add.copy => actions.push(Action::Copy { from, to }),
                Source::Moves if !is_idle() => actions.push(Action::Shift { from, to }),
                Source::Moves => {}
            }
        }
        // A promotion that is written like a last `change-type`, and does the same, is that same move.
        let at = last.1;
        let retypes = |change: &Action| {
            matches!(change, Action::Create { .. } | Action::ChangeType { .. })
                && change.effect_at() == Some(at)
        };
        let comes_last = |_: &PieceType| self.captures.is_empty() && !self.changes.iter().any(retypes);
        actions
            .extend(promotion.filter(|piece| !comes_last(piece)).map(|piece| Action::Promote { piece, at }));
        actions.extend_from_slice(&self.changes);
        actions.extend(promotion.filter(comes_last).map(|piece| Action::ChangeType { piece, at }));
        actions.extend(self.captures.iter().map(|&at| Action::Capture { at }));
        if let Then::Continue(move_type) = add.then {
            actions.push(Action::Continue(move_type));
        }
    }
}
