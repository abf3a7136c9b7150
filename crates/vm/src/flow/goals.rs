//! Whether a goal holds for a player.

use zrf_rules::goal::{Area, Goal, Occupant, PatternItem, Whose};
use zrf_rules::{Player, Pos, Rules};

use crate::cell::Cell;
use crate::runner::Runner;
use crate::sets::members;
use crate::shape::Shape;

/// What has happened to the player, besides what the board shows.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Facts {
    pub repeated: bool,
    pub stalemated: bool,
    pub checkmated: bool,
}

pub(crate) fn area<'a>(rules: &'a Rules, area: &'a Area, player: Player) -> &'a [Pos] {
    match area {
        Area::Position(pos) => std::slice::from_ref(pos),
        Area::Zone(zone) => rules.board.zone(*zone, player),
        Area::Nowhere => &[],
    }
}

#[inline(always)]
pub(crate) fn fits(occupant: Occupant, cell: Cell, player: Player) -> bool {
    let is_owned_right = match occupant.whose {
        Whose::Own => cell.belongs_to(player),
        Whose::Opponent => !cell.belongs_to(player),
        Whose::Anyone => true,
    };
    (cell.is(occupant.piece) && is_owned_right) != occupant.negated
}

/// Follows a `relative-config` from `start`, for as long as it stays on the board and `accept` agrees.
#[inline(always)]
pub(crate) fn trace_pattern(
    rules: &Rules,
    pattern: &[PatternItem],
    player: Player,
    start: Pos,
    mut accept: impl FnMut(Pos, Occupant) -> bool,
) -> bool {
    let follow = |at: Pos, item: &PatternItem| match *item {
        PatternItem::Occupant(occupant) => accept(at, occupant).then_some(at),
        PatternItem::Step(direction) => rules.board.step(player, at, direction),
        PatternItem::StepBack(direction) => rules.board.step_back(player, at, direction),
    };
    pattern.iter().try_fold(start, follow).is_some()
}

impl<S: Shape> Runner<'_, S> {
    pub fn holds(&self, goal: &Goal, player: Player, facts: Facts) -> bool {
        let rules = &*self.program.rules;
        match goal {
            Goal::All(goals) => goals.iter().all(|goal| self.holds(goal, player, facts)),
            Goal::Any(goals) => goals.iter().any(|goal| self.holds(goal, player, facts)),
            Goal::Not(goal) => !self.holds(goal, player, facts),
            Goal::PiecesRemaining(count, piece) => {
                let mut remaining = u64::from(self.state.count::<S>(Some(player), *piece));
                if rules.options.include_off_pieces {
                    let counted =
                        rules.piece_types.ids().filter(|&held| piece.is_none_or(|piece| piece == held));
                    remaining += counted.map(|held| u64::from(self.state.reserve(player, held))).sum::<u64>();
                }
                remaining == u64::from(*count)
            }
            Goal::TotalPieceCount(count, piece) => self.state.count::<S>(None, *piece) == *count,
            Goal::AbsoluteConfig(occupants, areas) => {
                let is_held = |&pos: &Pos| {
                    occupants.iter().any(|&occupant| fits(occupant, self.state.cell(pos), player))
                };
                areas.iter().all(|place| area(rules, place, player).iter().any(is_held))
            }
            Goal::RelativeConfig(pattern) => self.pattern_occurs(pattern, player),
            Goal::Captured(pieces) => {
                let mut captured = self.state.captured_this_turn().iter();
                captured.any(|cell| cell.belongs_to(player) && pieces.contains(&cell.piece()))
            }
            Goal::Stalemated => facts.stalemated,
            Goal::Checkmated(_) => facts.checkmated,
            Goal::Repetition => facts.repeated,
        }
    }

    fn pattern_occurs(&self, pattern: &[PatternItem], player: Player) -> bool {
        let rules = &*self.program.rules;
        let fits_at = |start| {
            trace_pattern(rules, pattern, player, start, |at, wanted| {
                fits(wanted, self.state.cell(at), player)
            })
        };
        match pattern.first() {
            Some(PatternItem::Occupant(Occupant { piece, negated: false, .. })) => {
                (0..self.state.pages::<S>())
                    .any(|page| members(page, self.state.typed::<S>(*piece, page)).any(fits_at))
            }
            _ => rules.board.positions.ids().any(fits_at),
        }
    }
}
