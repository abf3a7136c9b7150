//! The instruction set.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use zrf_rules::code::{Effect, End, Operator, Place, Query, Then, Who};
use zrf_rules::code::{Layer, Tally};
use zrf_rules::{Attribute, CounterId, Flag, PieceType, PositionFlag, Table, Zone};
use zrf_syntax::Span;

use crate::dataflow::Bound;
use crate::fast::sets::Region;
use crate::ir::{InvariantId, SetId};

/// The registers that hold positions. One past the last position is off the board.
pub(crate) const HERE: u8 = 0;
pub(crate) const MARK: u8 = 1;
pub(crate) const SPARE: u8 = 2;

/// The position that a row of the table of links has for a register. Row 0 has the position itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Location {
    pub row: u16,
    pub register: u8,
}

/// An index among a frame's numbers, or among its sets.
pub(crate) type Slot = u16;

/// A test jumps to `to` if its answer is `when`. `classes` has a bit each for empty, friend, enemy and off the
/// board, and `orders` one each for less, equal and greater: such a test jumps if it finds one of them.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Instruction {
    Return(bool),
    Jump {
        to: u32,
    },
    /// The jump back to the top of a loop.
    Loop {
        to: u32,
    },
    /// It comes back to the next instruction for true, and to the one after that for false.
    Call {
        formula: u16,
        numbers: Slot,
        sets: Slot,
    },

    /// Goes there, and then jumps if it finds one of the classes.
    Go {
        at: Location,
        classes: u8,
        to: u32,
    },
    Locate {
        register: u8,
        at: Location,
    },
    Point {
        register: u8,
        position: u16,
    },
    /// These three set [`SPARE`].
    LocateFrom,
    LocateTo,
    LocateLast(End),
    Save {
        register: u8,
        slot: Slot,
    },
    Restore {
        register: u8,
        slot: Slot,
    },
    SaveSide(Slot),
    RestoreSide(Slot),
    TakeSide {
        who: Who,
        to: u32,
    },
    /// Steps along a line while the cells are of some classes, by type, or while a position flag is off.
    Skip {
        scan: u16,
        looks_ahead: bool,
        table: u32,
    },
    SkipUnflagged {
        scan: u16,
        looks_ahead: bool,
        flag: PositionFlag,
    },

    IfHere {
        classes: u8,
        to: u32,
    },
    IfClass {
        at: Location,
        classes: u8,
        to: u32,
    },
    /// The table has the classes by type.
    IfCells {
        at: Location,
        table: u32,
        when: bool,
        to: u32,
    },
    IfAttribute {
        at: Location,
        attribute: Attribute,
        when: bool,
        to: u32,
    },
    IfZone {
        at: Location,
        zone: Zone,
        when: bool,
        to: u32,
    },
    IfSame {
        at: Location,
        register: u8,
        when: bool,
        to: u32,
    },
    IfFlagged {
        at: Location,
        flag: PositionFlag,
        when: bool,
        to: u32,
    },
    IfIn {
        at: Location,
        set: SetId,
        when: bool,
        to: u32,
    },
    IfFlag {
        flag: Flag,
        when: bool,
        to: u32,
    },
    IfInvariant {
        invariant: InvariantId,
        when: bool,
        to: u32,
    },
    /// It is about [`SPARE`].
    IfAsked {
        query: Query,
        when: bool,
        to: u32,
    },
    Compare {
        left: Slot,
        right: Slot,
        orders: u8,
        to: u32,
    },
    CompareWith {
        left: Slot,
        right: i32,
        orders: u8,
        to: u32,
    },
    /// The table has addresses by type, then class.
    Switch {
        at: Location,
        table: u32,
    },

    SetFlag(Flag, bool),
    SetFlagged {
        at: Location,
        flag: PositionFlag,
        value: bool,
    },
    /// From the set in `slot`, which says where, and the next, which says where it is on.
    SetAllFlagged {
        flag: PositionFlag,
        slot: Slot,
    },
    ClearFlagged(PositionFlag),

    /// The set in `slot` becomes a selection. The number in `page` is for `Next`.
    Select {
        selection: u32,
        slot: Slot,
        page: Slot,
    },
    /// Narrows a selection to the destinations that are wanted, or makes tickets for them and empties it.
    Aim {
        slot: Slot,
        bound: Option<u16>,
    },
    Next {
        slot: Slot,
        page: Slot,
        to: u32,
    },
    /// A chain by any condition takes three sets: its members, the positions seen, and those still to try.
    BeginChain {
        slot: Slot,
        page: Slot,
    },
    JoinChain {
        slot: Slot,
        page: Slot,
    },

    Load {
        slot: Slot,
        value: i32,
    },
    Copy {
        slot: Slot,
        from: Slot,
    },
    Apply {
        operator: Operator,
        slot: Slot,
        left: Slot,
        right: Slot,
    },
    ApplyWith {
        operator: Operator,
        slot: Slot,
        left: Slot,
        right: i32,
    },
    AddTo {
        slot: Slot,
        left: Slot,
        right: i32,
    },
    /// `left >> shift & mask`, for a division or remainder by a power of two.
    Bits {
        slot: Slot,
        left: Slot,
        shift: u8,
        mask: i32,
    },
    Count {
        selection: u32,
        slot: Slot,
    },
    ReadTable {
        table: Table,
        at: Location,
        slot: Slot,
    },
    ReadCounter {
        counter: CounterId,
        at: Location,
        slot: Slot,
    },
    ReadReserve {
        piece: PieceType,
        slot: Slot,
    },
    ReadLayers {
        layer: Layer,
        top: u16,
        at: Location,
        slot: Slot,
    },
    ReadPasses(Slot),
    ReadClock(Slot),
    Result(Slot),
    /// For a read set: the answer may change with any move.
    ReadEverything,

    From,
    To,
    Cascade,
    Queue {
        at: Location,
        effect: Effect,
    },
    Tally {
        tally: Tally,
        at: Location,
        value: Slot,
    },
    SaveDraft,
    RestoreDraft,
    EnterAfter,
    LeaveAfter,
    /// `is_bare` if it has no promotions and ends the turn.
    Add {
        add: u32,
        is_bare: bool,
    },
}

impl Instruction {
    pub fn target_mut(&mut self) -> Option<&mut u32> {
        use Instruction::*;
        match self {
            Jump { to }
            | Loop { to }
            | Go { to, .. }
            | TakeSide { to, .. }
            | Next { to, .. }
            | IfHere { to, .. }
            | IfClass { to, .. }
            | IfCells { to, .. }
            | IfAttribute { to, .. }
            | IfZone { to, .. }
            | IfSame { to, .. }
            | IfFlagged { to, .. }
            | IfIn { to, .. }
            | IfFlag { to, .. }
            | IfInvariant { to, .. }
            | IfAsked { to, .. }
            | Compare { to, .. }
            | CompareWith { to, .. } => Some(to),
            _ => None,
        }
    }
}

pub(crate) struct AddInfo {
    pub promotions: Vec<PieceType>,
    pub copy: bool,
    pub then: Then,
}

/// A loop or a call, for when it has to be blamed.
pub(crate) struct Repeat {
    pub address: u32,
    pub span: Span,
    pub depth: usize,
}

#[derive(Default)]
pub(crate) struct Bytecode {
    pub instructions: Vec<Instruction>,
    pub adds: Vec<AddInfo>,
    pub selections: Vec<(Region, SetId)>,
    pub bounds: Vec<Bound>,
    pub class_tables: Vec<u8>,
    pub class_table_of: FxHashMap<SetId, u32>,
    pub switch_tables: Vec<u32>,
    /// The steps that have rows of links, after row 0.
    pub steps: IndexSet<Place, FxBuildHasher>,
    /// Each a step, and the static set from which it is taken.
    pub scans: IndexSet<(Place, SetId), FxBuildHasher>,
    /// In the order of their addresses.
    pub repeats: Vec<Repeat>,
    /// By formula: where it is called, which is after its variables have been cleared.
    pub calls: Vec<u32>,
    /// What a frame needs. The first numbers are those of the rules.
    pub number_slots: usize,
    pub set_slots: usize,
}

#[test]
fn an_instruction_is_sixteen_bytes() {
    assert_eq!(size_of::<Instruction>(), 16);
}
