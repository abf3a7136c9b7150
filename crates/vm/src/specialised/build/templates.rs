//! What can be proved of ready-made moves, so that play need not test it.

use rustc_hash::FxHashMap;
use zrf_rules::{Id, Pos};

use super::Builder;
use crate::cell::Change;
use crate::moves::{self, Kind};
use crate::plain::Context;
use crate::specialised::graph::Templates;
use crate::specialised::guards::Term;
use crate::specialised::residual::moves_only_own_piece;
use crate::specialised::tables::{FRIEND, Nature, Step};
use crate::{Action, Occupant};

impl Builder<'_> {
    pub(super) fn nature(&self, context: &Context, actions: &[Action], term: &Term) -> Nature {
        let royals = &self.program.player(context.side).royals;
        let is_royal = royals.contains(&context.piece);
        let arrives_on_key = match actions[0] {
            Action::Shift { from, to } => to == term.key && from != to,
            Action::Drop { to, .. } => to == term.key && !is_royal,
            _ => false,
        };
        let is_harmless = |effect: &Action| match *effect {
            Action::SetAttribute { .. } | Action::Count { .. } => true,
            Action::Promote { piece, at } | Action::ChangeType { piece, at } => {
                at == term.key && !is_royal && !royals.contains(&piece)
            }
            _ => false,
        };
        if moves::is_partial(actions) {
            Nature::Partial
        } else if !arrives_on_key || term.onto & FRIEND != 0 || !actions[1..].iter().all(is_harmless) {
            Nature::Compound
        } else if is_royal {
            Nature::Royal
        } else {
            Nature::Simple
        }
    }

    /// Whether a move of this mover might equal a tabulated one, its own or another mover's. Moves
    /// that begin with the mover itself differ from all others' moves.
    pub(super) fn may_repeat(&self, at: Option<Pos>, templates: &Templates, has_terms: &[bool]) -> bool {
        let priorities = self.program.rules.priorities;
        let has_own_rank =
            |kind: Kind| kind.move_type().is_some_and(|move_type| move_type.index() < priorities);
        let begins_with_mover = |actions: &[Action]| actions[0].segment().is_some_and(|(from, _)| from == at);
        let mut by_beginning: FxHashMap<Action, Vec<usize>> = FxHashMap::default();
        for (index, (_, actions)) in templates.iter().enumerate() {
            by_beginning.entry(actions[0]).or_default().push(index);
        }
        let clash = |tabulated: usize, other: usize| {
            let ((kind, actions), (other_kind, other_actions)) = (&templates[tabulated], &templates[other]);
            let meet = kind == other_kind || !has_own_rank(*kind) && !has_own_rank(*other_kind);
            // A segment that starts on an empty position is left out, which may make two moves alike.
            tabulated != other
                && meet
                && (actions == other_actions || !moves_only_own_piece(at, other_actions))
        };
        !templates.iter().all(|(_, actions)| begins_with_mover(actions))
            || by_beginning.values().any(|alike| {
                alike.iter().any(|&one| has_terms[one] && alike.iter().any(|&other| clash(one, other)))
            })
    }
}

pub(super) fn as_step(context: &Context, actions: &[Action]) -> Option<Step> {
    let (from, to, change) = match *actions {
        [Action::Shift { from, to }, ..] => (Some(from), to, Change::default()),
        [Action::Drop { piece, to }] => {
            (None, to, Change::to(Occupant::new(&context.program.rules, context.side, piece).into()))
        }
        _ => return None,
    };
    let change = actions[1..].iter().try_fold(change, |change, effect| match *effect {
        Action::Promote { piece, at } | Action::ChangeType { piece, at } if at == to => {
            Some(change.then(Change::piece(piece)))
        }
        Action::SetAttribute { attribute, value, at } if at == to => {
            Some(change.then(Change::attribute(attribute, value)))
        }
        _ => None,
    })?;
    let keeps_type = actions[1..].iter().all(|effect| matches!(effect, Action::SetAttribute { .. }));
    Some(Step { change, from, to, is_plain: keeps_type && from != Some(to) })
}
