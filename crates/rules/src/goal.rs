//! How a game ends.

use zrf_syntax::Span;

use crate::{Board, Direction, FormulaId, PieceType, Player, Pos, Zone};

#[derive(Clone, Debug)]
pub struct EndCondition {
    pub result: Award,
    /// `None` stands for whoever has just moved.
    pub players: Option<Vec<Player>>,
    pub goal: Goal,
    pub span: Span,
}

/// What meeting the goal brings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Award {
    Win,
    Loss,
    Draw,
    /// Whoever has the highest score wins, which by default is the number of pieces on the board.
    Count,
    /// The player loses and leaves the game, and the others play on.
    Elimination,
}

#[derive(Clone, Debug)]
pub enum Goal {
    All(Vec<Goal>),
    Any(Vec<Goal>),
    Not(Box<Goal>),
    PiecesRemaining(u32, Option<PieceType>),
    TotalPieceCount(u32, Option<PieceType>),
    /// Every area holds one of the occupants.
    AbsoluteConfig(Vec<Occupant>, Vec<Area>),
    RelativeConfig(Vec<PatternItem>),
    Stalemated,
    Captured(Vec<PieceType>),
    Checkmated(Vec<PieceType>),
    Repetition,
    /// The position has repeated, and this player alone gave check with every move since it first arose.
    PerpetualCheck,
    /// A condition of move code, asked where the last move ended.
    Formula(FormulaId),
}

impl EndCondition {
    pub fn applies_to(&self, player: Player) -> bool {
        self.players.as_ref().is_none_or(|listed| listed.contains(&player))
    }
}

impl Goal {
    /// Whether `wanted` accepts one of its [`leaves`](Self::leaves).
    pub fn mentions(&self, wanted: impl Fn(&Goal) -> bool) -> bool {
        let mut found = false;
        self.leaves(&mut |leaf| found |= wanted(leaf));
        found
    }

    /// Whether it depends on the positions that came before.
    pub fn reads_history(&self) -> bool {
        self.mentions(|leaf| matches!(leaf, Goal::Repetition | Goal::PerpetualCheck))
    }

    /// Calls `visit` on each goal that is not a mere combination of others.
    pub fn leaves<'a>(&'a self, visit: &mut impl FnMut(&'a Goal)) {
        match self {
            Goal::All(goals) | Goal::Any(goals) => goals.iter().for_each(|goal| goal.leaves(visit)),
            Goal::Not(goal) => goal.leaves(visit),
            leaf => visit(leaf),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Occupant {
    pub piece: PieceType,
    pub whose: Whose,
    pub negated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Whose {
    Own,
    Opponent,
    Anyone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    Position(Pos),
    Zone(Zone),
    /// A killed position.
    Nowhere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatternItem {
    Occupant(Occupant),
    Step(Direction),
    StepBack(Direction),
}

impl Area {
    pub fn positions<'a>(&'a self, board: &'a Board, player: Player) -> &'a [Pos] {
        match self {
            Area::Position(pos) => std::slice::from_ref(pos),
            Area::Zone(zone) => board.zone(*zone, player),
            Area::Nowhere => &[],
        }
    }
}

/// Follows a `relative-config` from `start`, for as long as it stays on the board and `accept` agrees.
#[inline(always)]
pub fn trace_pattern(
    board: &Board,
    pattern: &[PatternItem],
    player: Player,
    start: Pos,
    mut accept: impl FnMut(Pos, Occupant) -> bool,
) -> bool {
    let follow = |at: Pos, item: &PatternItem| match *item {
        PatternItem::Occupant(occupant) => accept(at, occupant).then_some(at),
        PatternItem::Step(direction) => board.step(player, at, direction),
        PatternItem::StepBack(direction) => board.step_back(player, at, direction),
    };
    pattern.iter().try_fold(start, follow).is_some()
}
