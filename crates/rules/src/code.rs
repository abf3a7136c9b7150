//! Move code as a tree, with names resolved.

use zrf_syntax::Span;

pub use crate::keywords::{Comparison, Operator};
use crate::{
    Attribute, CounterId, Direction, Flag, FormulaId, MoveName, MoveType, PieceType, Player, Pos,
    PositionFlag, Table, Variable, Zone,
};

/// One list of instructions in `moves` or `drops`.
#[derive(Clone, Debug)]
pub struct Block {
    pub move_type: Option<MoveType>,
    pub starts: Starts,
    pub body: Vec<Statement>,
    pub span: Span,
}

/// Where a drop block runs. A move block runs wherever its piece stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Starts {
    Anywhere,
    At(Pos),
    In(Zone),
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub instruction: Instruction,
    pub span: Span,
}

/// A position, told from the current one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    Here,
    At(Pos),
    Step(Direction),
    StepBack(Direction),
    /// A killed position.
    OffBoard,
    Mark,
    From,
    To,
}

/// One end of the last move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    From,
    To,
}

#[derive(Clone, Debug)]
pub enum Instruction {
    Go(Place),
    GoLast(End),
    Verify(Condition),
    If {
        condition: Condition,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    While {
        condition: Condition,
        body: Vec<Statement>,
    },
    Mark(Place),
    From,
    To,
    Cascade,
    Queue(Effect, Place),
    SetAttribute(Attribute, Condition),
    SetFlag(Flag, Condition),
    SetPositionFlag(PositionFlag, Condition, Place),
    /// With promotions, there is one move for each.
    Add {
        promotions: Vec<PieceType>,
        copy: bool,
        then: Then,
    },
    /// Runs on the board as the move so far would leave it.
    After(Vec<Statement>),
    ForEach(Set, Vec<Statement>),
    As(Who, Vec<Statement>),
    SetNumber(Variable, Box<Number>),
    Tally(Tally, Box<Number>, Place),
}

impl Instruction {
    /// The statements directly inside it. Only `if` has a second list of them.
    pub fn bodies(&self) -> [&[Statement]; 2] {
        match self {
            Instruction::If { then, otherwise, .. } => [then, otherwise],
            Instruction::While { body, .. }
            | Instruction::After(body)
            | Instruction::ForEach(_, body)
            | Instruction::As(_, body) => [body, &[]],
            _ => [&[], &[]],
        }
    }

    pub(crate) fn bodies_mut(&mut self) -> [Option<&mut Vec<Statement>>; 2] {
        match self {
            Instruction::If { then, otherwise, .. } => [Some(then), Some(otherwise)],
            Instruction::While { body, .. }
            | Instruction::After(body)
            | Instruction::ForEach(_, body)
            | Instruction::As(_, body) => [Some(body), None],
            _ => [None, None],
        }
    }
}

/// Positions to go through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Set {
    Board,
    Zone(Zone),
    /// Those that some link leads to from the current position.
    Neighbours,
    /// Those with a piece of this type, whoever owns it.
    Pieces(PieceType),
    /// Those where a condition holds, and that links join to the current position through others such.
    Chain(FormulaId),
}

/// A player whose point of view code takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Who {
    Player(Player),
    /// The next player who can win or lose, and is not in the same team.
    Opponent,
    /// The next player of the same team.
    Partner,
    /// Of the piece on the current position.
    Owner,
}

#[derive(Clone, Debug)]
pub enum Number {
    Constant(i32),
    /// Never empty.
    Arithmetic(Operator, Vec<Number>),
    Count(Set, Box<Condition>),
    Sum(Set, Box<Number>),
    Table(Table, Place),
    Counter(CounterId, Place),
    Variable(Variable),
    Reserve(PieceType),
    /// How many of the top so many pieces of a stack are of some kind.
    Layers(Layer, u16, Place),
    Passes,
    Clock,
    As(Who, Box<Number>),
}

/// Code that stands outside any piece, and is compiled once.
#[derive(Clone, Debug)]
pub struct Formula {
    pub body: FormulaBody,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum FormulaBody {
    Condition(Condition),
    Number(Number),
}

impl Comparison {
    #[inline]
    pub fn holds(self, left: i32, right: i32) -> bool {
        match self {
            Comparison::Equal => left == right,
            Comparison::Less => left < right,
            Comparison::AtMost => left <= right,
            Comparison::Greater => left > right,
            Comparison::AtLeast => left >= right,
        }
    }
}

impl Operator {
    /// It never fails: results stop at the ends of the range, and dividing by 0 gives 0.
    #[inline]
    pub fn apply(self, left: i32, right: i32) -> i32 {
        match self {
            Operator::Add => left.saturating_add(right),
            Operator::Subtract => left.saturating_sub(right),
            Operator::Multiply => left.saturating_mul(right),
            Operator::Divide if right == -1 => left.saturating_neg(),
            Operator::Divide => left.checked_div_euclid(right).unwrap_or(0),
            Operator::Remainder => left.checked_rem_euclid(right).unwrap_or(0),
            Operator::Least => left.min(right),
            Operator::Greatest => left.max(right),
        }
    }
}

/// Something that happens to a position once the pieces have moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    Capture,
    Flip,
    ChangeOwner,
    ChangeType(PieceType),
    /// The owner defaults to the side that moves.
    Create(Option<Player>, PieceType),
    SetAttribute(Attribute, bool),
    /// These two change nothing, but add a word or the position to what people read.
    Name(MoveName),
    NamePlace,
}

/// An effect that takes a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tally {
    SetCounter(CounterId),
    AddToCounter(CounterId),
    AddToReserve(PieceType),
    /// Takes pieces from the top of a stack, to go beneath those in hand.
    Lift,
    /// Puts down the lowest pieces in hand. Off the board they are captured.
    Put,
    /// Adds the number to the move's name.
    Name,
}

/// Which pieces of a stack are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    Any,
    Friend,
    Enemy,
    Piece(PieceType),
}

/// What follows a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Then {
    EndTurn,
    Continue(Onward),
}

/// How a turn goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Onward {
    /// If one is named, only with moves of this type.
    pub move_type: Option<MoveType>,
    /// Whether any piece may make the next step, and not just the one that has moved.
    pub is_free: bool,
}

#[derive(Clone, Debug)]
pub enum Condition {
    Constant(bool),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Flag(Flag),
    /// False off the board.
    Test(Test, Place),
    /// Whether the instructions run to their end. All that they do is then undone, but for flags and numbers.
    Can(Vec<Statement>),
    Named(FormulaId, Place),
    Exists(Set, Box<Condition>),
    As(Who, Box<Condition>),
    Compare(Comparison, Box<[Number; 2]>),
}

impl Condition {
    /// Whether it is a bare `friend?`.
    pub fn is_friend_here(&self) -> bool {
        matches!(self, Condition::Test(Test::State(Query::Friend), Place::Here))
    }
}

/// A question about one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    OnBoard,
    Position(Pos),
    InZone(Zone),
    Marked,
    PositionFlag(PositionFlag),
    GoalPosition,
    State(Query),
}

/// A test whose answer depends on the state of the game, and not just on the board and the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    Empty,
    Friend,
    Enemy,
    Neutral,
    Piece(PieceType),
    Attribute(Attribute),
    Last(End),
    AdjacentToEnemy,
    Attacked(Option<MoveType>),
    Defended(Option<MoveType>),
    /// These two ask about the side, and not about the position.
    InCheck,
    CanMove,
}

/// Any part of some code. A condition or number has the span of the statement or formula that holds it.
#[derive(Clone, Copy, Debug)]
pub enum Part<'a> {
    Instruction(&'a Instruction),
    Condition(&'a Condition),
    Number(&'a Number),
}

/// Calls `visit` on every part of some code. It does not follow named conditions.
pub fn walk<'a>(body: &'a [Statement], visit: &mut dyn FnMut(Part<'a>, Span)) {
    for Statement { instruction, span } in body {
        Part::Instruction(instruction).walk(*span, visit);
    }
}

impl Formula {
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(Part<'a>, Span)) {
        match &self.body {
            FormulaBody::Condition(condition) => Part::Condition(condition).walk(self.span, visit),
            FormulaBody::Number(number) => Part::Number(number).walk(self.span, visit),
        }
    }
}

impl<'a> Part<'a> {
    /// Calls `visit` on this part and on every part inside it.
    pub fn walk(self, span: Span, visit: &mut dyn FnMut(Part<'a>, Span)) {
        visit(self, span);
        let mut inner = |part: Part<'a>| part.walk(span, visit);
        match self {
            Part::Instruction(instruction) => {
                match instruction {
                    Instruction::Verify(condition)
                    | Instruction::If { condition, .. }
                    | Instruction::While { condition, .. }
                    | Instruction::SetAttribute(_, condition)
                    | Instruction::SetFlag(_, condition)
                    | Instruction::SetPositionFlag(_, condition, _) => inner(Part::Condition(condition)),
                    Instruction::SetNumber(_, value) | Instruction::Tally(_, value, _) => {
                        inner(Part::Number(value))
                    }
                    _ => {}
                }
                instruction.bodies().into_iter().for_each(|body| walk(body, visit));
            }
            Part::Condition(Condition::Not(part) | Condition::Exists(_, part) | Condition::As(_, part))
            | Part::Number(Number::Count(_, part)) => inner(Part::Condition(part)),
            Part::Condition(Condition::All(parts) | Condition::Any(parts)) => {
                parts.iter().map(Part::Condition).for_each(inner)
            }
            Part::Condition(Condition::Can(body)) => walk(body, visit),
            Part::Condition(Condition::Compare(_, numbers)) => {
                numbers.iter().map(Part::Number).for_each(inner)
            }
            Part::Number(Number::Arithmetic(_, numbers)) => numbers.iter().map(Part::Number).for_each(inner),
            Part::Number(Number::Sum(_, number) | Number::As(_, number)) => inner(Part::Number(number)),
            Part::Condition(_) | Part::Number(_) => {}
        }
    }
}
