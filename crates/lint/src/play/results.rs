//! Games that end too soon, or not as their author would expect.

use zrf_rules::goal::{EndCondition, Goal};
use zrf_rules::keywords::Section;
use zrf_rules::{PieceType, Player};
use zrf_vm::{Cause, Fault, Setup, Verdict};

use super::Games;
use crate::Lint;

impl Games<'_> {
    /// Judges the first move, and says whether there is a game to play after it.
    pub(super) fn opening(&mut self) -> Result<bool, Fault> {
        let rules = self.variant.rules;
        let (moves, setup) = (self.machine.unchecked_moves()?, self.machine.setup());
        let span = self.variant.span_of(Section::BoardSetup);
        if moves.is_empty() && self.machine.legal_moves()?.is_empty() {
            let side = self.machine.turn().side;
            let (name, has_pieces) = (&rules.players[side], self.count(&setup, Some(side), None, true) > 0);
            let hint = match has_pieces {
                true => "pieces on the board need `moves`, and those that are `off` need `drops`".to_owned(),
                false => {
                    format!("{name} has no pieces: put some on the board, or `off` it, in `board-setup`")
                }
            };
            let message = format!("{name} has no first move, so the game is over before it begins");
            self.evidence.warn(Lint::NoFirstMove, span, message, hint);
            return Ok(false);
        }
        // A puzzle may well take one move.
        let mut always_ends = !moves.is_empty() && rules.contestants().len() > 1;
        for chosen in &moves {
            always_ends &= self.spend(self.costs.of(&setup));
            if !always_ends {
                break;
            }
            self.machine.play(chosen)?;
            always_ends = self.machine.goal_outcome().is_some();
            self.machine.undo();
        }
        if always_ends {
            let counts_none = |condition: &&EndCondition| self.counts_none(condition, &setup);
            let (span, hint) = match rules.end_conditions.iter().find(counts_none) {
                Some(condition) => (
                    condition.span,
                    "this holds from the start; to count reserves too, set the option \"include off-pieces\"",
                ),
                None => (
                    span,
                    "some goal holds from the start; goals are tested for every player after each turn",
                ),
            };
            self.evidence.warn(
                Lint::EndsAtOnce,
                span,
                "the game ends after the first move, whatever that is",
                hint,
            );
        }
        Ok(!always_ends)
    }

    /// Whether a condition takes a player who has yet to drop a piece for one who has lost them all.
    fn counts_none(&self, condition: &EndCondition, setup: &Setup) -> bool {
        let Goal::PiecesRemaining(0, piece) = condition.goal else { return false };
        condition.players.iter().flatten().any(|&player| {
            self.count(setup, Some(player), piece, false) == 0
                && self.count(setup, Some(player), piece, true) > 0
        })
    }

    fn count(
        &self,
        setup: &Setup,
        owner: Option<Player>,
        piece: Option<PieceType>,
        with_reserves: bool,
    ) -> u64 {
        let fits =
            |whose, what| owner.is_none_or(|owner| owner == whose) && piece.is_none_or(|piece| piece == what);
        let placed = setup.pieces().filter(|(_, occupant)| fits(occupant.owner, occupant.piece)).count();
        let held = setup.reserves.iter().filter(|&(&(whose, what), _)| with_reserves && fits(whose, what));
        placed as u64 + held.map(|(_, &count)| u64::from(count)).sum::<u64>()
    }

    /// Counts in goals are exact, so a turn that takes two pieces can jump over one.
    pub(super) fn skipped_counts(&mut self, before: &Setup, after: &Setup) {
        let rules = self.variant.rules;
        if self.machine.goal_outcome().is_none() {
            for condition in rules.end_conditions.iter() {
                let Goal::PiecesRemaining(wanted @ 1.., piece) = condition.goal else { continue };
                for &player in condition.players.iter().flatten() {
                    let [was, is] = [before, after].map(|setup| {
                        self.count(setup, Some(player), piece, rules.options.include_off_pieces)
                    });
                    if was > wanted.into() && is < wanted.into() {
                        let message = format!(
                            "in a random game {} went from {was} pieces to {is} in one turn, and so missed this goal",
                            &rules.players[player]
                        );
                        let hint = "the count has to be exact: join a goal for each lower count with `or`";
                        self.evidence.warn(Lint::CountSkipped, condition.span, message, hint);
                    }
                }
            }
        }
    }

    pub(super) fn ending(&mut self, setup: &Setup) -> Result<(), Fault> {
        let (rules, stuck) = (self.variant.rules, self.machine.turn().actor);
        let Some(outcome) = self.machine.outcome()? else { return Ok(()) };
        let speaks_of_stalemate =
            |condition: &EndCondition| condition.goal.mentions(|goal| matches!(goal, Goal::Stalemated));
        if outcome.cause == Cause::Stalemate
            && outcome.verdict(stuck) == Verdict::Draw
            && !rules.end_conditions.is_empty()
            && !rules.end_conditions.iter().any(speaks_of_stalemate)
            && rules.setup.iter().any(|placement| placement.owner == stuck)
            && self.count(setup, Some(stuck), None, true) == 0
        {
            let name = &rules.players[stuck];
            let message = format!("in a random game {name} lost every piece, and the result was a draw");
            let hint = format!(
                "a player who cannot move draws, unless there is a (loss-condition ({name}) stalemated)"
            );
            self.evidence.warn(Lint::WipedOutDraw, rules.end_conditions[0].span, message, hint);
        }
        Ok(())
    }
}
