//! What a traced run of code did, as data.

use zrf_rules::code::Tally;
use zrf_rules::code::{Comparison, Effect, End, Place, Test};
use zrf_rules::{CounterId, Flag, FormulaId, PieceType, Player, Pos, PositionFlag, Variable};
use zrf_syntax::Span;

use crate::board::Occupant;
use crate::moves::Move;

/// How a traced run departs from the real one.
#[derive(Clone, Copy, Debug)]
pub struct Detour<'a> {
    /// The decisions, counted from 0, after which it goes on as if the answer had been the other.
    pub overruled: &'a [usize],
    /// It ends after this many instructions.
    pub most_work: usize,
    /// Whether facts name the attackers, which is slow.
    pub names_attackers: bool,
}

impl Detour<'_> {
    pub const NONE: Detour<'static> = Detour { overruled: &[], most_work: 1_000_000, names_attackers: true };
}

#[derive(Clone, Debug)]
pub struct Attack {
    pub owner: Player,
    pub piece: PieceType,
    /// `None` if it is dropped.
    pub from: Option<Pos>,
    pub target: Pos,
    pub victim: Option<Occupant>,
    /// The block that takes, unless that depends on the flags of others.
    pub block: Option<Span>,
}

#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub steps: Vec<Step>,
    /// The instructions that it took.
    pub work: usize,
    /// Whether it was ended for taking too many.
    pub is_cut_short: bool,
}

impl Trace {
    pub fn moves(&self) -> impl Iterator<Item = &Move> {
        self.steps
            .iter()
            .flat_map(|step| if let Event::Added(moves) = &step.event { &moves[..] } else { &[] })
    }

    /// In the order in which a [`Detour`] counts them.
    pub fn decisions(&self) -> impl Iterator<Item = (&Step, &Decision)> {
        self.steps.iter().filter_map(|step| Some((step, step.decision()?)))
    }
}

/// One statement, with the registers as it left them.
#[derive(Clone, Debug)]
pub struct Step {
    pub span: Span,
    pub event: Event,
    pub here: Pos,
    pub from: Pos,
    /// `None` means wherever `here` is.
    pub to: Option<Pos>,
    /// `None` is off the board.
    pub mark: Option<Pos>,
    /// Whether the board is as the move so far would leave it.
    pub is_looking_ahead: bool,
}

impl Step {
    pub fn decision(&self) -> Option<&Decision> {
        if let Event::Decided(decision) = &self.event { Some(decision) } else { None }
    }
}

#[derive(Clone, Debug)]
pub enum Event {
    /// All that it did shows in the registers.
    Went,
    /// It could not go on, for this reason.
    Stuck(Fact),
    Decided(Decision),
    Cascaded(Pos, Pos),
    /// With no position, it was off the board and does nothing.
    Queued(Effect, Option<Pos>),
    SetFlag(Flag, bool),
    SetPositionFlag(PositionFlag, bool, Option<Pos>),
    SetNumber(Variable, i32),
    Tallied(Tally, i32, Option<Pos>),
    /// An `add` makes no move if there is no piece to move, or none in reserve to promote to.
    Added(Vec<Move>),
    EnteredAfter,
    LeftAfter,
    TookSide(Player),
}

/// The statement that a condition belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asker {
    Verify,
    If,
    While,
    /// It stores the answer, or is a formula that gives it.
    Value,
}

/// A whole condition with its answer.
#[derive(Clone, Debug)]
pub struct Decision {
    pub asker: Asker,
    /// The true answer, even where the run was made to take the other.
    pub holds: bool,
    /// What was looked at, in order. Of very many, the first and the last.
    pub facts: Vec<Fact>,
}

#[derive(Clone, Debug)]
pub enum Fact {
    Tested {
        test: Test,
        at: Pos,
        holds: bool,
        /// Whose point of view was taken.
        side: Player,
        occupant: Option<Occupant>,
        /// For a test that asks about attacks.
        attacks: Vec<Attack>,
    },
    /// That place, told from that position, is off the board.
    Nowhere(Place, Pos),
    NoLastMove(End),
    NoOwner(Pos),
    Flag(Flag, bool),
    Read(Variable, i32),
    ReadCounter(CounterId, i32),
    /// A `can?` has set a number.
    Stored(Variable, i32),
    Compared(Comparison, i32, i32),
    /// A condition about a chain, whose many parts are left out.
    Chain {
        at: Pos,
        holds: bool,
    },
    Named {
        condition: FormulaId,
        at: Pos,
        holds: bool,
        facts: Vec<Fact>,
    },
}
