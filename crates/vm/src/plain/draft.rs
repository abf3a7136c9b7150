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
        let captures = self.captures.iter().map(|&at| Action::Capture { at });
        append_effects(
            self.changes.iter().copied(),
            captures,
            promotion.map(|piece| (piece, last.1)),
            actions,
        );
        if let Then::Continue(move_type) = add.then {
            actions.push(Action::Continue(move_type));
        }
    }

    /// Takes out the changes and captures, for [`compose`].
    pub fn spill(&mut self) -> impl Iterator<Item = Action> {
        self.changes.drain(..).chain(self.captures.drain(..).map(|at| Action::Capture { at }))
    }
}

#[inline(always)]
fn append_effects(
    changes: impl Iterator<Item = Action> + Clone,
    captures: impl Iterator<Item = Action> + Clone,
    promotion: Option<(PieceType, Pos)>,
    actions: &mut Vec<Action>,
) {
    // A promotion that is written like a last `change-type`, and does the same, is that same move.
    let comes_last = |&(_, at): &(PieceType, Pos)| {
        let retypes = |change: Action| {
            matches!(change, Action::Create { .. } | Action::ChangeType { .. })
                && change.effect_at() == Some(at)
        };
        captures.clone().next().is_none() && !changes.clone().any(retypes)
    };
    let (first, last) = (promotion.filter(|promotion| !comes_last(promotion)), promotion.filter(comes_last));
    actions.extend(first.map(|(piece, at)| Action::Promote { piece, at }));
    actions.extend(changes);
    actions.extend(last.map(|(piece, at)| Action::ChangeType { piece, at }));
    actions.extend(captures);
}

/// Appends the move that would have been built in place of `bare`, had `effects` not been spilt.
#[inline(always)]
pub(crate) fn compose(bare: &[Action], effects: &[Action], actions: &mut Vec<Action>) {
    let (mut promotion, mut continuation) = (None, None);
    for &action in bare {
        match action {
            Action::ChangeType { piece, at } => promotion = Some((piece, at)),
            Action::Continue(_) => continuation = Some(action),
            segment => actions.push(segment),
        }
    }
    let those = |are_captures: bool| {
        effects.iter().copied().filter(move |effect| matches!(effect, Action::Capture { .. }) == are_captures)
    };
    append_effects(those(false), those(true), promotion, actions);
    actions.extend(continuation);
}
