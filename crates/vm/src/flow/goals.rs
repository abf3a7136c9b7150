//! Whether a goal holds for a player.

use zrf_rules::goal::{Goal, Occupant, PatternItem, Whose, pattern_anchor, trace_pattern};
use zrf_rules::{FormulaId, Player, Pos};

use crate::cell::Cell;
use crate::fault::Result;
use crate::runner::Runner;
use crate::sets::members;
use crate::shape::Shape;
use crate::survey::Standpoint;

/// What has happened to the player, besides what the board shows.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Facts {
    /// The position has repeated, and whether by this player's move.
    pub is_repetition: bool,
    pub repeated: bool,
    pub stalemated: bool,
    pub checkmated: bool,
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

impl<S: Shape> Runner<'_, S> {
    #[inline(always)]
    pub fn holds(&mut self, goal: &Goal, player: Player, facts: Facts) -> Result<bool> {
        self.shape.enter(
            #[inline(always)]
            || match goal {
                Goal::All(parts) | Goal::Any(parts) => {
                    let decisive = matches!(goal, Goal::Any(_));
                    for part in parts {
                        if self.holds(part, player, facts)? == decisive {
                            return Ok(decisive);
                        }
                    }
                    Ok(!decisive)
                }
                Goal::Not(goal) => Ok(!self.holds(goal, player, facts)?),
                Goal::Formula(formula) => self.formula_holds(*formula, player),
                Goal::Checkmated(royals) if facts.checkmated => {
                    self.is_any_attacked(self.turn().actor, royals)
                }
                Goal::PerpetualCheck => Ok(facts.is_repetition && self.general().checks_perpetually(player)),
                Goal::PerpetualChase(chase) => {
                    Ok(facts.is_repetition && self.general().chases_perpetually(*chase, player)?)
                }
                _ => Ok(self.is_evident(goal, player, facts)),
            },
        )
    }

    /// A formula is asked where the last move ended.
    #[inline(always)]
    pub fn formula_holds(&mut self, formula: FormulaId, player: Player) -> Result<bool> {
        let at = self.state.header.last_to.unwrap_or_default();
        if let Some(survey) = self.program.code.surveys.of_formula(formula) {
            return Ok(self.survey_count(survey, Standpoint { side: player, here: at, mark: Some(at) }).0 > 0);
        }
        Ok(self.general().evaluate(formula, player, at)? != 0)
    }

    /// Whether a goal that runs no code holds.
    #[inline(always)]
    fn is_evident(&self, goal: &Goal, player: Player, facts: Facts) -> bool {
        let rules = &*self.program.rules;
        match goal {
            Goal::All(_)
            | Goal::Any(_)
            | Goal::Not(_)
            | Goal::Formula(_)
            | Goal::PerpetualCheck
            | Goal::PerpetualChase(_) => {
                unreachable!("`holds` takes these")
            }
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
                areas.iter().all(|place| place.positions(&rules.board, player).iter().any(is_held))
            }
            Goal::RelativeConfig(pattern) => self.pattern_occurs(pattern, player),
            // A royal piece that is removed in spite of check is as lost as one that is mated.
            Goal::Captured(pieces) | Goal::Checkmated(pieces) => {
                let mut captured = self.state.captured_this_turn().iter();
                captured.any(|cell| cell.belongs_to(player) && pieces.contains(&cell.piece()))
            }
            Goal::Stalemated => facts.stalemated,
            Goal::Repetition => facts.repeated,
        }
    }

    fn pattern_occurs(&self, pattern: &[PatternItem], player: Player) -> bool {
        let rules = &*self.program.rules;
        let fits_at = |start| {
            trace_pattern(&rules.board, pattern, player, start, |at, wanted| {
                fits(wanted, self.state.cell(at), player)
            })
        };
        match pattern_anchor(pattern).map(|anchor| &pattern[anchor]) {
            Some(PatternItem::Occupant(Occupant { piece, negated: false, .. })) => {
                (0..self.state.pages::<S>())
                    .any(|page| members(page, self.state.typed::<S>(*piece, page)).any(fits_at))
            }
            _ => rules.board.positions.ids().any(fits_at),
        }
    }
}
