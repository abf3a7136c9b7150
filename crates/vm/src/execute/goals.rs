//! The goals that run no code.

use zrf_rules::goal::{Goal, Occupant, PatternItem, Whose, pattern_anchor, trace_pattern};
use zrf_rules::{Player, Pos, Rules};

use crate::board::{Cell, General, State, members};

/// What has happened to a player, besides what the board shows.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Facts {
    /// The position has repeated, and whether by this player's move.
    pub is_repetition: bool,
    pub repeated: bool,
    pub stalemated: bool,
    pub checkmated: bool,
}

fn fits(occupant: Occupant, cell: Cell, player: Player) -> bool {
    let is_owned_right = match occupant.whose {
        Whose::Own => cell.belongs_to(player),
        Whose::Opponent => !cell.belongs_to(player),
        Whose::Anyone => true,
    };
    (cell.is(occupant.piece) && is_owned_right) != occupant.negated
}

/// Whether a goal about the pieces holds. Any other kind of goal does not.
pub(crate) fn holds_on_board(rules: &Rules, state: &State, goal: &Goal, player: Player) -> bool {
    match goal {
        Goal::PiecesRemaining(count, piece) => {
            let mut remaining = u64::from(state.count::<General>(Some(player), *piece));
            if rules.options.include_off_pieces {
                let counted = rules.piece_types.ids().filter(|&held| piece.is_none_or(|piece| piece == held));
                remaining += counted.map(|held| u64::from(state.reserve(player, held))).sum::<u64>();
            }
            remaining == u64::from(*count)
        }
        Goal::TotalPieceCount(count, piece) => state.count::<General>(None, *piece) == *count,
        Goal::AbsoluteConfig(occupants, areas) => {
            let is_held =
                |&pos: &Pos| occupants.iter().any(|&occupant| fits(occupant, state.cell(pos), player));
            areas.iter().all(|place| place.positions(&rules.board, player).iter().any(is_held))
        }
        Goal::RelativeConfig(pattern) => pattern_occurs(rules, state, pattern, player),
        // A royal piece that is removed in spite of check is as lost as one that is mated.
        Goal::Captured(pieces) | Goal::Checkmated(pieces) => {
            let mut captured = state.captured_this_turn().iter();
            captured.any(|cell| cell.belongs_to(player) && pieces.contains(&cell.piece()))
        }
        _ => false,
    }
}

fn pattern_occurs(rules: &Rules, state: &State, pattern: &[PatternItem], player: Player) -> bool {
    let fits_at = |start| {
        trace_pattern(&rules.board, pattern, player, start, |at, wanted| fits(wanted, state.cell(at), player))
    };
    match pattern_anchor(pattern).map(|anchor| &pattern[anchor]) {
        Some(PatternItem::Occupant(Occupant { piece, negated: false, .. })) => (0..state.pages::<General>())
            .any(|page| members(page, state.typed::<General>(*piece, page)).any(fits_at)),
        _ => rules.board.positions.ids().any(fits_at),
    }
}
