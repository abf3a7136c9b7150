//! Moves: their content, and the lists that the hot path keeps them in.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;
use zrf_rules::{Attribute, Id, MoveType, PieceType, Player, Pos};

use crate::shape::Shape;

/// One part of a move. A move lists its segments (`Shift`, `Copy` or `Drop`), then any `Promote`,
/// then its changes, then its captures, and last any `Continue`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Action {
    Shift {
        from: Pos,
        to: Pos,
    },
    Copy {
        from: Pos,
        to: Pos,
    },
    Drop {
        piece: PieceType,
        to: Pos,
    },
    Promote {
        piece: PieceType,
        at: Pos,
    },
    Create {
        owner: Player,
        piece: PieceType,
        at: Pos,
    },
    ChangeType {
        piece: PieceType,
        at: Pos,
    },
    ChangeOwner {
        owner: Player,
        at: Pos,
    },
    Flip {
        at: Pos,
    },
    SetAttribute {
        attribute: Attribute,
        value: bool,
        at: Pos,
    },
    Capture {
        at: Pos,
    },
    /// Sets a counter, or adds to it. `slot` is an index among the values of all counters.
    Count {
        slot: u16,
        adds: bool,
        value: i32,
    },
    /// Adds pieces to a reserve, or takes away as many as it has.
    Stock {
        owner: Player,
        piece: PieceType,
        count: i32,
    },
    /// The piece of the last segment moves again if it can.
    Continue(Option<MoveType>),
}

impl Action {
    /// The origin, if any, and the destination of a segment.
    #[inline(always)]
    pub fn segment(self) -> Option<(Option<Pos>, Pos)> {
        match self {
            Action::Shift { from, to } | Action::Copy { from, to } => Some((Some(from), to)),
            Action::Drop { to, .. } => Some((None, to)),
            _ => None,
        }
    }

    /// The position that an effect acts on.
    #[inline(always)]
    pub fn effect_at(self) -> Option<Pos> {
        match self {
            Action::Promote { at, .. }
            | Action::Create { at, .. }
            | Action::ChangeType { at, .. }
            | Action::ChangeOwner { at, .. }
            | Action::Flip { at }
            | Action::SetAttribute { at, .. }
            | Action::Capture { at } => Some(at),
            _ => None,
        }
    }
}

/// The positions whose pieces a move would take, by landing on them, `capture` or `create`. A piece
/// that the move itself carries off, as when it is pushed or put in hand, is not taken.
#[inline(always)]
pub fn victims(actions: &[Action]) -> impl Iterator<Item = Pos> {
    let struck = actions.iter().filter_map(|action| match *action {
        Action::Create { at, .. } | Action::Capture { at } => Some(at),
        _ => action.segment().map(|(_, to)| to),
    });
    struck.filter(|&at| {
        !actions.iter().any(|action| matches!(*action, Action::Shift { from, .. } if from == at))
    })
}

/// A move that stands by itself. With no actions it is a pass.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(Box<[Action]>);

impl Move {
    pub fn new(actions: impl Into<Box<[Action]>>) -> Move {
        Move(actions.into())
    }

    pub fn actions(&self) -> &[Action] {
        &self.0
    }

    pub fn is_pass(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_partial(&self) -> bool {
        is_partial(&self.0)
    }

    /// The origin, if any, and the destination of the first segment: the one that a user drags.
    pub fn key_segment(&self) -> Option<(Option<Pos>, Pos)> {
        self.0.first()?.segment()
    }

    /// A hash of the content, the same on both tiers.
    pub fn key(&self) -> u64 {
        key(&self.0)
    }
}

#[inline(always)]
pub(crate) fn is_partial(actions: &[Action]) -> bool {
    matches!(actions.last(), Some(Action::Continue(_)))
}

pub(crate) fn key(actions: &[Action]) -> u64 {
    FxBuildHasher.hash_one(actions)
}

/// A move in a [`MoveList`]: a ready-made template, or a stretch of the list's own actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Handle {
    index: u32,
    len: u32,
}

pub(crate) enum Content {
    Template(usize),
    Listed(Range<usize>),
}

impl Handle {
    pub const PASS: Handle = Handle { index: 0, len: 0 };

    #[inline(always)]
    pub fn template(index: usize) -> Handle {
        Handle { index: index as u32, len: u32::MAX }
    }

    /// Where a listed move begins.
    pub fn first_action(self) -> usize {
        self.index as usize
    }

    #[inline(always)]
    pub fn content(self) -> Content {
        let index = self.index as usize;
        if self.len == u32::MAX {
            Content::Template(index)
        } else {
            Content::Listed(index..index + self.len as usize)
        }
    }
}

/// Some of a run of templates, each of which is named by a bit of `keys`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Batch {
    pub keys: u64,
    pub chosen: u64,
    /// The template of the first key.
    pub templates: u32,
}

impl Batch {
    #[inline(always)]
    fn handle(&self, bit: u64) -> Handle {
        Handle::template(self.templates as usize + (self.keys & (bit - 1)).count_ones() as usize)
    }

    #[inline(always)]
    pub fn spell_out(mut self, handles: &mut Vec<Handle>) {
        handles.extend((0..self.chosen.count_ones()).map(|_| {
            let bit = self.chosen & self.chosen.wrapping_neg();
            self.chosen ^= bit;
            self.handle(bit)
        }));
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct MoveList {
    pub handles: Vec<Handle>,
    pub actions: Vec<Action>,
    /// Further moves, which have no handles until they are spelt out. A playout needs just one of them.
    batches: Vec<Batch>,
}

impl MoveList {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.handles.len()
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.handles.is_empty()
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.handles.clear();
        self.actions.clear();
        self.batches.clear();
    }

    #[inline(always)]
    pub fn add_batch(&mut self, batch: Batch) {
        // Whether it is empty cannot be predicted, so that is not branched on.
        let length = self.batches.len() + usize::from(batch.chosen != 0);
        self.batches.push(batch);
        self.batches.truncate(length);
    }

    #[inline(always)]
    pub fn spell_out(&mut self) {
        for batch in &self.batches {
            batch.spell_out(&mut self.handles);
        }
        self.batches.clear();
    }

    /// Whether it is plain at a glance that the moves that are not templates all differ.
    pub fn listed_moves_begin_unlike(&self) -> bool {
        let mut seen = [0_u64; 64];
        self.handles.iter().all(|handle| {
            let Content::Listed(range) = handle.content() else { return true };
            let Some((from, to)) = self.actions[range].first().and_then(|first| first.segment()) else {
                return false;
            };
            let mark = to.index() + from.map_or(0, |from| from.index() * 131);
            let (word, bit) = (&mut seen[mark / 64 % 64], 1 << (mark % 64));
            *word ^= bit;
            *word & bit != 0
        })
    }

    /// Removes a move, counting those in batches after the others.
    #[inline(always)]
    pub fn remove(&mut self, shape: impl Shape, index: usize) -> Option<Handle> {
        let Some(mut index) = index.checked_sub(self.len()) else {
            return Some(self.handles.swap_remove(index));
        };
        for batch in &mut self.batches {
            let size = batch.chosen.count_ones() as usize;
            if index < size {
                let bit = shape.nth_bit(batch.chosen, index);
                batch.chosen ^= bit;
                return Some(batch.handle(bit));
            }
            index -= size;
        }
        None
    }

    /// Makes a move of the actions from `first` on.
    #[inline]
    pub fn seal(&mut self, first: usize) {
        self.handles.push(Handle { index: first as u32, len: (self.actions.len() - first) as u32 });
    }
}

/// A run of move types. Those with a priority are numbered by it, so every filter is one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MoveTypes {
    first: u16,
    last: u16,
}

/// An optional move type, with none sorting last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Kind(u16);

impl Kind {
    pub fn of(move_type: Option<MoveType>) -> Kind {
        Kind(move_type.map_or(u16::MAX, |move_type| move_type.index() as u16))
    }

    pub fn move_type(self) -> Option<MoveType> {
        (self.0 != u16::MAX).then(|| MoveType::new(self.0 as usize))
    }
}

impl MoveTypes {
    /// That type, or with none, all.
    #[inline(always)]
    pub fn only(move_type: Option<MoveType>) -> MoveTypes {
        move_type.map_or(MoveTypes { first: 0, last: u16::MAX }, |move_type| MoveTypes {
            first: move_type.index() as u16,
            last: move_type.index() as u16,
        })
    }

    /// Takes off the types of the highest rank, and leaves the rest if there are any.
    #[inline(always)]
    pub fn split_top_rank(self, priorities: usize) -> (MoveTypes, Option<MoveTypes>) {
        if (self.first as usize) < priorities && self.first < self.last {
            (MoveTypes { last: self.first, ..self }, Some(MoveTypes { first: self.first + 1, ..self }))
        } else {
            (self, None)
        }
    }

    #[inline(always)]
    pub fn contains(self, kind: Kind) -> bool {
        kind.0.wrapping_sub(self.first) <= self.last - self.first
    }
}

#[test]
fn the_hot_types_are_eight_bytes() {
    assert_eq!((size_of::<Handle>(), size_of::<Action>()), (8, 8));
}
