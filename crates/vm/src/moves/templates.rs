//! Moves that are made once, when the rules are compiled.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use zrf_rules::{Player, Pos, Rules};

use super::action::Action;
use crate::board::{Change, Occupant};

/// A stretch of some array.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slice {
    first: u32,
    end: u32,
}

impl Slice {
    /// Appends items to an array.
    pub fn push<T>(array: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Slice {
        let first = array.len() as u32;
        array.extend(items);
        Slice { first, end: array.len() as u32 }
    }

    #[inline(always)]
    pub fn range(self) -> Range<usize> {
        self.first as usize..self.end as usize
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.first == self.end
    }
}

/// A move that only takes one piece to a position, from another or from the reserve, and changes only that piece.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub from: Option<Pos>,
    pub to: Pos,
    /// An index among the changes. For a drop, the change makes the whole piece.
    change: u16,
    /// Whether the piece goes elsewhere and keeps its type.
    pub is_plain: bool,
}

#[derive(Default)]
pub(crate) struct Templates {
    /// By template.
    steps: Vec<Option<Step>>,
    slices: Vec<Slice>,
    actions: Vec<Action>,
    changes: Vec<Change>,
    known_changes: IndexSet<Change, FxBuildHasher>,
}

impl Templates {
    pub fn len(&self) -> usize {
        self.slices.len()
    }

    pub fn push(&mut self, rules: &Rules, side: Player, actions: &[Action]) {
        let step = self.as_step(rules, side, actions);
        self.steps.push(step);
        self.slices.push(Slice::push(&mut self.actions, actions.iter().copied()));
    }

    fn as_step(&mut self, rules: &Rules, side: Player, actions: &[Action]) -> Option<Step> {
        let (from, to, mut change) = match *actions {
            _ if rules.options.stacks => return None,
            [Action::Shift { from, to }, ..] => (Some(from), to, Change::default()),
            [Action::Drop { piece, to }] => (None, to, Change::to(Occupant::new(rules, side, piece).into())),
            _ => return None,
        };
        let mut is_plain = from != Some(to);
        for effect in &actions[1..] {
            change = change.then(match *effect {
                Action::Name { .. } => continue,
                Action::SetAttribute { attribute, value, at } if at == to => {
                    Change::attribute(attribute, value)
                }
                Action::Promote { piece, at } | Action::ChangeType { piece, at }
                    if at == to && !rules.options.recycle_promotions =>
                {
                    is_plain = false;
                    Change::piece(piece)
                }
                _ => return None,
            });
        }
        let (index, is_new) = self.known_changes.insert_full(change);
        if is_new {
            self.changes.push(change);
        }
        Some(Step { from, to, change: index.try_into().ok()?, is_plain })
    }

    #[inline(always)]
    pub fn actions(&self, template: usize) -> &[Action] {
        &self.actions[self.slices[template].range()]
    }

    #[inline(always)]
    pub fn step(&self, template: usize) -> Option<Step> {
        self.steps[template]
    }

    #[inline(always)]
    pub fn change(&self, step: Step) -> Change {
        self.changes[usize::from(step.change)]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.steps[..]) + size_of_val(&self.slices[..]) + size_of_val(&self.actions[..])
    }
}
