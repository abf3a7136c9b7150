//! How a game ends.

use zrf_syntax::Span;

use crate::keywords::Section;
use crate::{Board, Direction, EndingName, FormulaId, PieceType, Player, Pos, Zone};

#[derive(Clone, Debug)]
pub struct EndCondition {
    pub result: Award,
    /// `None` stands for whoever has just moved.
    pub players: Option<Vec<Player>>,
    pub goal: Goal,
    /// What the game is won, lost or drawn by, as in "a ring".
    pub name: Option<EndingName>,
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

impl Award {
    /// What a section awards, if it is an end condition.
    pub(crate) fn of(section: Section) -> Option<Award> {
        match section {
            Section::WinCondition => Some(Award::Win),
            Section::LossCondition => Some(Award::Loss),
            Section::DrawCondition => Some(Award::Draw),
            Section::CountCondition => Some(Award::Count),
            Section::EliminationCondition => Some(Award::Elimination),
            _ => None,
        }
    }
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
    /// The position has repeated, and this player alone chased one piece with every move since it first arose.
    PerpetualChase(Chase),
    /// A condition of move code, asked where the last move ended.
    Formula(FormulaId),
}

/// What counts as a chase. Each formula is asked at a piece, for its owner.
#[derive(Clone, Copy, Debug)]
pub struct Chase {
    /// Whether its attacks count.
    pub chaser: FormulaId,
    /// 0 if it may be attacked freely. Protection is no defence against a piece of less worth.
    pub worth: FormulaId,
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
        self.mentions(|leaf| matches!(leaf, Goal::Repetition) || leaf.is_perpetual())
    }

    /// Whether it is about the moves that brought a repetition about.
    pub fn is_perpetual(&self) -> bool {
        matches!(self, Goal::PerpetualCheck | Goal::PerpetualChase(_))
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

/// The index of the occupant from which a pattern is traced: its first that has to be on the board.
#[inline]
pub fn pattern_anchor(pattern: &[PatternItem]) -> Option<usize> {
    let first = |negated: bool| {
        pattern.iter().position(|item| matches!(item, PatternItem::Occupant(it) if it.negated == negated))
    };
    first(false).or_else(|| first(true))
}

/// Lays a `relative-config` on the board with its [anchor](pattern_anchor) on `start`, and offers `accept`
/// each occupant that falls on a position. Off the board, only a `(not …)` is satisfied.
#[inline(always)]
pub fn trace_pattern(
    board: &Board,
    pattern: &[PatternItem],
    player: Player,
    start: Pos,
    mut accept: impl FnMut(Pos, Occupant) -> bool,
) -> bool {
    let Some(anchor) = pattern_anchor(pattern) else { return false };
    let mut follow = |at: &mut Option<Pos>, item: &PatternItem, is_backwards: bool| {
        *at = match (*item, is_backwards) {
            (PatternItem::Occupant(occupant), _) => {
                return at.map_or(occupant.negated, |at| accept(at, occupant));
            }
            (PatternItem::Step(direction), false) | (PatternItem::StepBack(direction), true) => {
                at.and_then(|at| board.step(player, at, direction))
            }
            (PatternItem::Step(direction), true) | (PatternItem::StepBack(direction), false) => {
                at.and_then(|at| board.step_back(player, at, direction))
            }
        };
        true
    };
    let (mut ahead, mut behind) = (Some(start), Some(start));
    pattern[anchor..].iter().all(|item| follow(&mut ahead, item, false))
        && pattern[..anchor].iter().rev().all(|item| follow(&mut behind, item, true))
}
