//! The tables.

use zrf_rules::code::End;
use zrf_rules::{Id, PieceType, Player, Pos};
use zrf_syntax::Span;

use super::planes::{Magic, Plane, Planes};
use super::threats::Threats;
use crate::board::{Folded, Shape, State, bit_on};
use crate::dataflow::footprint::{Obstacle, Question};
use crate::ir::SetId;
use crate::moves::{Batch, BlockType, Mover, Site, Slice, Source, Templates};

/// How a block runs, from the fastest to the slowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    #[default]
    Tables,
    /// Tables find its moves, and code works out the effects of those that are played.
    TablesAndEffects,
    /// Tables say where it may move, and code finds out.
    TablesAndCode,
    Code,
    Plain,
}

/// The slowest way in which a block runs for any side and start, and why.
#[derive(Clone, Copy, Default)]
pub(crate) struct Treatment {
    pub way: Way,
    pub obstacle: Option<(Obstacle, Span)>,
}

/// One side's blocks for one type, as moves or as drops.
#[derive(Clone, Copy)]
pub(crate) struct List {
    pub piece: PieceType,
    pub source: Source,
    /// Its first plan, and how far on that of the next position is. With 0, one plan serves all.
    pub plans: u32,
    pub stride: u32,
    /// The bits of its blocks' types.
    pub types: u64,
}

/// The moves of one mover.
#[derive(Clone, Copy, Default)]
pub(crate) struct Plan {
    pub groups: Slice,
    /// The blocks that no table holds.
    pub open: Slice,
}

/// Which positions of `mask` must be in a plane. The others must be outside it. Those of threats ask for occupancy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Clause {
    pub mask: u64,
    pub inside: u64,
    pub plane: Plane,
}

/// A test that no table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Check {
    pub question: Question,
    /// With `None`, it is asked of each key.
    pub at: Option<Pos>,
    pub answer: bool,
}

impl Check {
    /// Whether a playout asks it only of the move that it draws.
    #[inline(always)]
    pub fn is_dear(&self) -> bool {
        matches!(self.question, Question::After(_) | Question::Ask(_))
    }
}

/// How much care a move needs as to check, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Nature {
    /// One piece that is not royal, and does not become so, arrives on the key.
    Simple,
    /// A royal piece steps to the key.
    Royal,
    /// It brings about no attacker and no royal piece, and all that it touches is known.
    Benign,
    Compound,
    Partial,
    /// For a group's `care` alone: it has checks or needs code, whatever its nature.
    Special,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Content {
    Ready,
    Deferred,
    /// At most so many moves for each key.
    Doubtful(u32),
    /// At most as many as the bound of a block.
    Bounded(u32),
}

/// Moves of one mover that are each named by a bit of one page: their *key* position. A move is possible if the
/// table has its bit for what the positions read hold, its key holds what `onto` asks for, and the checks hold.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub reads: [Plane; 2],
    pub magic: Magic,
    pub keys: u64,
    /// Where its table begins among the masks.
    pub table: u32,
    /// The template of its first key; the others follow.
    pub templates: u32,
    pub onto: SetId,
    /// Clauses that all its moves need: the earlier stretch of a long ray.
    pub prefix: Slice,
    pub page: u16,
    pub block_type: BlockType,
    pub care: Nature,
    pub nature: Nature,
    pub checks: Slice,
    pub content: Content,
    /// Whether another move of the mover may be the same as one of these, and whether one of another mover may.
    pub may_repeat: bool,
    pub strays: bool,
    /// What benign moves touch besides their keys.
    pub touches: Folded,
}

impl Group {
    /// Whether nothing but its checks keeps it from needing less care than some nature.
    #[inline(always)]
    pub fn is_plain_below(&self, nature: Nature) -> bool {
        self.nature < nature && self.content == Content::Ready && !self.may_repeat && !self.strays
    }

    #[inline(always)]
    pub fn batch(&self, chosen: u64) -> Batch {
        Batch { keys: self.keys, chosen, templates: self.templates as usize }
    }
}

/// Moves whose tests lie at the same distances from their starts, by the numbering of the positions.
pub(crate) struct Sweep {
    pub starts: [u64; 2],
    /// By page, the template of its first start; the others follow.
    pub templates: [u32; 2],
    /// What must stand so many positions on from the start, going round the end of the pages.
    pub tests: [(u8, u8); 3],
    pub is_partial: bool,
}

/// The sweeps of one list. A drop starts on its key.
pub(crate) struct Swept {
    pub list: List,
    /// The starts from which the sweeps give all the moves, and those of them from which all are simple.
    pub starts: [u64; 2],
    pub simple_starts: [u64; 2],
    pub sweeps: Vec<(BlockType, Vec<Sweep>)>,
}

#[derive(Default)]
pub(crate) struct Side {
    /// By piece type, then source.
    pub lists: Vec<[Option<List>; 2]>,
    pub mobile: Vec<List>,
    pub droppable: Vec<List>,
    /// Those whose moves may be the same as any other's, so that all have to be listed and compared.
    pub unruly: Vec<List>,
    pub swept: Vec<Swept>,
    pub threats: Threats,
    /// The groups that ask whether the last move began or ended on a position, in order of position.
    pub last_move_groups: Vec<(Pos, End, Mover, u32)>,
    /// The lists that read the last move in some other way.
    pub last_move_lists: Vec<List>,
}

#[derive(Default)]
pub(crate) struct Tables {
    pub sides: Vec<Side>,
    pub plans: Vec<Plan>,
    pub open: Vec<u32>,
    pub groups: Vec<Group>,
    pub masks: Vec<u64>,
    pub clauses: Vec<Clause>,
    pub checks: Vec<Check>,
    pub templates: Templates,
    /// By template: the run that makes it, and its destination.
    pub sites: Vec<(Site, Pos)>,
    /// Whether every move that can be made leaves one more piece on the board.
    pub only_fill_up: bool,
}

impl Tables {
    #[inline(always)]
    pub fn side(&self, side: Player) -> &Side {
        &self.sides[side.index()]
    }

    #[inline(always)]
    pub fn list(&self, side: Player, mover: Mover) -> Option<&List> {
        self.side(side).lists[mover.piece.index()][mover.source() as usize].as_ref()
    }

    #[inline(always)]
    pub fn plan(&self, list: &List, at: Option<Pos>) -> Plan {
        self.plans[list.plans as usize + list.stride as usize * at.map_or(0, Id::index)]
    }

    /// The keys of a group that the other positions allow.
    #[inline(always)]
    pub fn open_keys<S: Shape>(&self, state: &State, planes: &Planes, group: &Group) -> u64 {
        let holds = |clause: &Clause| planes.get::<S>(state, clause.plane) & clause.mask == clause.inside;
        if !group.prefix.is_empty() && !self.clauses[group.prefix.range()].iter().all(holds) {
            return 0;
        }
        let read = [planes.get::<S>(state, group.reads[0]), planes.get::<S>(state, group.reads[1])];
        self.masks[group.table as usize + group.magic.index(read)]
    }

    /// Whether a threat's clauses hold, with `vacated` taken to be empty.
    #[inline(always)]
    pub fn satisfies<S: Shape>(&self, state: &State, clauses: Slice, vacated: Option<Pos>) -> bool {
        self.clauses[clauses.range()].iter().all(|clause| {
            let page = S::page(clause.plane.page.into());
            state.occupied::<S>(page) & !vacated.map_or(0, |pos| bit_on(page, pos)) & clause.mask
                == clause.inside
        })
    }

    /// The memory that the arrays take.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.plans[..])
            + size_of_val(&self.groups[..])
            + size_of_val(&self.masks[..])
            + size_of_val(&self.clauses[..])
            + size_of_val(&self.sites[..])
            + self.templates.bytes()
    }
}

impl List {
    #[inline(always)]
    pub fn is_in_play<S: Shape>(&self, state: &State, side: Player) -> bool {
        match self.source {
            Source::Moves => state.count::<S>(Some(side), Some(self.piece)) > 0,
            Source::Drops => state.reserve(side, self.piece) > 0,
        }
    }
}
