//! A name for a move that is the same in every position, on every tier and in every run.

use zrf_rules::limits;
use zrf_rules::{Id, PieceType, Pos, Rules};

use super::action::Action;
use super::action::Word;

/// Where the piece of a move comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    Board(Pos),
    Reserve(PieceType),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MoveId {
    /// The origin and destination of its first segment, or `None` for a pass or a `choice`.
    pub segment: Option<(Origin, Pos)>,
    /// Its place, in sorted order, among the moves that begin with that segment: a choice of promotion, say.
    pub choice: u32,
}

impl MoveId {
    pub const PASS: MoveId = MoveId { segment: None, choice: 0 };

    pub(crate) fn segment_of(actions: &[Action]) -> Option<(Origin, Pos)> {
        match *actions.first()? {
            Action::Shift { from, to } | Action::Copy { from, to } => Some((Origin::Board(from), to)),
            Action::Drop { piece, to } => Some((Origin::Reserve(piece), to)),
            _ => None,
        }
    }

    /// A move with no segment goes by its name, or by the piece that it deals.
    pub(crate) fn of_choice(actions: &[Action]) -> Option<MoveId> {
        let is_named = actions.iter().any(|action| matches!(action, Action::Name(_)));
        let codes = actions.iter().filter_map(|action| match *action {
            Action::Name(Word::Text(name)) => Some(name.index()),
            Action::Name(Word::Position(at)) => Some(at.index()),
            Action::Name(Word::Number(number)) => Some(usize::from(number as u16)),
            Action::Create { owner, piece, .. } if !is_named => {
                Some(piece.index() * limits::PLAYERS + owner.index())
            }
            _ => None,
        });
        let choice = codes.fold(0, |code: u32, next| code.wrapping_mul(65_599).wrapping_add(1 + next as u32));
        actions.first()?.segment().is_none().then_some(MoveId { segment: None, choice: choice.max(1) })
    }

    /// How many indexes each choice takes up. The first choices, which nearly all moves are, come below this.
    pub fn indexes_per_choice(rules: &Rules) -> usize {
        let positions = rules.board.positions.len();
        1 + (positions + rules.piece_types.len()) * positions
    }

    /// A number by which to index a table. The pass has 0.
    pub fn index(self, rules: &Rules) -> usize {
        let positions = rules.board.positions.len();
        let segment = match self.segment {
            None => 0,
            Some((Origin::Board(from), to)) => 1 + from.index() * positions + to.index(),
            Some((Origin::Reserve(piece), to)) => 1 + (positions + piece.index()) * positions + to.index(),
        };
        self.choice as usize * MoveId::indexes_per_choice(rules) + segment
    }
}
