//! The data of the specialised tier.

use std::ops::Range;
use std::sync::OnceLock;

use zrf_rules::{Id, PieceType, Player, Pos};

use super::conditions::Conditions;
use super::evaluate::Refusal;
use super::quick::QuickCode;
use super::residual::Residual;
use super::sweeps::Swept;
use super::threats::Threats;
use super::types::Types;
use crate::cell::Change;
use crate::list::Batch;
use crate::moves::Kind;
use crate::plain::Source;
use crate::{Action, Program};

/// A stretch of one of the arrays.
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

/// How one list of blocks runs for one side.
pub(crate) enum Coverage {
    /// The index of its first [`Plan`]. Moves have one for each start, and drops one in all.
    Planned(u32),
    /// It has no tables or graphs. The gates of each mover are found on first use.
    Refused(Refusal, OnceLock<Box<[OnceLock<Residual>]>>),
    NoBlocks,
}

/// The moves of one mover.
pub(crate) struct Plan {
    pub groups: Slice,
    pub residual: Option<Box<Residual>>,
}

/// What may stand on a position, as a set.
pub(crate) type Contents = u8;
pub(crate) const EMPTY: Contents = 1;
pub(crate) const FRIEND: Contents = 2;
pub(crate) const ENEMY: Contents = 4;
pub(crate) const OCCUPIED: Contents = FRIEND | ENEMY;
pub(crate) const ANYTHING: Contents = EMPTY | OCCUPIED;

/// Which positions of one page must be occupied, among those of `mask`. The others must be empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Clause {
    pub mask: u64,
    pub occupied: u64,
    pub page: u16,
}

/// How much care a move needs, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Nature {
    /// One piece that is not royal, and does not become so, arrives on the key.
    Simple,
    /// A royal piece steps to the key.
    Royal,
    Compound,
    Partial,
}

/// Moves of one mover that are each named by a bit of one page: their *key* position. A move is
/// possible if the table has its bit for the occupancy of the positions read, and its key holds
/// what `onto` and `types` ask for.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub reads: [u64; 2],
    pub keys: u64,
    pub(super) types: Types,
    /// Where its table begins in [`Tables::masks`].
    pub table: u32,
    /// The template of its first key; the others follow.
    pub templates: u32,
    /// Clauses that all its moves need: the earlier stretch of a long ray.
    pub gate: Slice,
    pub read_pages: [u16; 2],
    pub page: u16,
    pub kind: Kind,
    pub onto: Contents,
    pub nature: Nature,
}

impl Group {
    #[inline(always)]
    pub fn batch(&self, chosen: u64) -> Batch {
        Batch { keys: self.keys, chosen, templates: self.templates }
    }
}

/// A move that only takes one piece to a position, from another or from the reserve, and changes only that piece.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    /// For a drop, it makes the whole piece.
    pub change: Change,
    pub from: Option<Pos>,
    pub to: Pos,
    /// Whether the piece goes elsewhere and keeps its type.
    pub is_plain: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Template {
    pub actions: Slice,
    pub step: Option<Step>,
}

#[derive(Default)]
pub(crate) struct Side {
    /// By piece type, then [`Source`].
    pub coverage: Vec<[Coverage; 2]>,
    /// The lists that might give a move that some template also gives.
    pub repeaters: Vec<(PieceType, Source)>,
    pub threats: Threats,
    /// The lists with which it pays a playout to draw lots.
    pub slow: Vec<(PieceType, Source)>,
    pub swept: Vec<Swept>,
}

#[derive(Default)]
pub(crate) struct Tables {
    pub(super) sides: Vec<Side>,
    /// A few of the types that have no moves.
    pub(super) immobile: Vec<PieceType>,
    pub plans: Vec<Plan>,
    pub groups: Vec<Group>,
    pub(super) masks: Vec<u64>,
    pub(super) clauses: Vec<Clause>,
    pub(super) templates: Vec<Template>,
    pub(super) actions: Vec<Action>,
    pub(super) conditions: Conditions,
    pub(super) quick: OnceLock<QuickCode>,
}

impl Tables {
    #[inline(always)]
    pub(super) fn side(&self, side: Player) -> &Side {
        &self.sides[side.index()]
    }

    #[inline(always)]
    pub fn coverage(&self, side: Player, piece: PieceType, source: Source) -> &Coverage {
        &self.side(side).coverage[piece.index()][source as usize]
    }

    #[inline(always)]
    pub fn quick(&self, program: &Program) -> &QuickCode {
        self.quick.get_or_init(|| QuickCode::new(&program.rules, &program.code))
    }

    #[inline(always)]
    pub fn actions_of(&self, template: usize) -> &[Action] {
        &self.actions[self.templates[template].actions.range()]
    }

    #[inline(always)]
    pub fn step_of(&self, template: usize) -> Option<&Step> {
        self.templates[template].step.as_ref()
    }

    #[inline(always)]
    pub fn swept_drops(&self, side: Player, piece: PieceType) -> Option<&Swept> {
        self.side(side).swept.iter().find(|swept| (swept.piece, swept.source) == (piece, Source::Drops))
    }

    /// The memory that the arrays take.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.plans[..])
            + size_of_val(&self.groups[..])
            + size_of_val(&self.masks[..])
            + size_of_val(&self.clauses[..])
            + size_of_val(&self.templates[..])
            + size_of_val(&self.actions[..])
    }
}
