//! Move code as a tree, with names resolved.

use zrf_syntax::Span;

use crate::{Attribute, Direction, Flag, MoveType, PieceType, Player, Pos, PositionFlag, Zone};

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
}

/// What follows a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Then {
    EndTurn,
    /// The piece moves again, with moves of this type if one is named.
    Continue(Option<MoveType>),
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
}

/// Calls `visit` on each instruction, inner ones included.
pub fn walk<'a>(body: &'a [Statement], visit: &mut impl FnMut(&'a Instruction)) {
    for Statement { instruction, .. } in body {
        visit(instruction);
        match instruction {
            Instruction::If { then, otherwise, .. } => {
                walk(then, visit);
                walk(otherwise, visit);
            }
            Instruction::While { body, .. } => walk(body, visit),
            _ => {}
        }
    }
}
