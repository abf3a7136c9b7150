//! Moves that come up in play and look like oversights.

use zrf_rules::code::{Condition, Instruction, Place, Query, Test};
use zrf_rules::{Id, Pos};
use zrf_syntax::Span;
use zrf_vm::inspect::{Detour, Event};
use zrf_vm::{Action, Fault, Machine, Move, Setup};

use crate::evidence::Evidence;
use crate::tree::{Owned, has_condition, has_instruction};
use crate::{Lint, Variant};

/// Odd moves that are traced to their blocks, in one variant.
const TRACED: usize = 200;

/// The blocks that could make an odd move without seeming to mean it.
pub(super) struct Suspects<'a> {
    variant: Variant<'a>,
    /// By piece type.
    blocks: Vec<Vec<Owned<'a>>>,
    traced: usize,
}

impl<'a> Suspects<'a> {
    pub fn new(variant: Variant<'a>) -> Self {
        // Code that does more than move is likely to be doing something clever.
        let is_plain = |owned: &Owned| {
            !variant.rules.piece(owned.piece).is_dummy
                && !has_instruction(&owned.block.body, |instruction| {
                    use Instruction::{Add, Go, If, Mark, SetAttribute, SetPositionFlag, Verify, While};
                    !matches!(
                        instruction,
                        Go(_)
                            | Mark(_)
                            | Verify(_)
                            | If { .. }
                            | While { .. }
                            | Add { .. }
                            | SetAttribute(..)
                            | SetPositionFlag(..)
                    )
                })
                && !has_condition(&owned.block.body, asks_about_pieces)
        };
        let of_type = |piece| variant.blocks_of(piece).filter(is_plain).collect();
        Suspects { variant, blocks: variant.rules.piece_types.ids().map(of_type).collect(), traced: 0 }
    }

    pub fn watch(
        &mut self,
        machine: &mut Machine,
        setup: &Setup,
        moves: &[Move],
        evidence: &mut Evidence,
    ) -> Result<(), Fault> {
        let rules = self.variant.rules;
        let turn = rules.turns[setup.turn];
        if rules.is_random(turn.actor) || setup.partial.is_some() {
            return Ok(());
        }
        for chosen in moves {
            let (piece, from, to) = match *chosen.actions() {
                [Action::Shift { from, to }] => (setup.at(from).map(|mover| mover.piece), Some(from), to),
                [Action::Drop { piece, to }] => (Some(piece), None, to),
                _ => continue,
            };
            let (Some(piece), Some(victim)) = (piece, setup.at(to)) else { continue };
            // Dummies, and other types that can neither move nor be dropped, are only markers.
            let is_marker = rules.board.is_dummy(to)
                || rules.piece(victim.piece).is_dummy
                || self.variant.blocks_of(victim.piece).next().is_none();
            if victim.owner != turn.side || is_marker || self.traced == TRACED {
                continue;
            }
            self.traced += 1;
            for run in machine.runs_of(turn.side, |mover| mover == piece)? {
                let is_allowed = turn.move_type.is_none_or(|kind| run.move_type == Some(kind));
                let suspect = self.blocks[piece.index()].iter().find(|owned| owned.block.span == run.span);
                if let Some(&owned) = suspect
                    && is_allowed
                    && run.moves.contains(chosen)
                {
                    let trace = machine.trace(&run, Detour { names_attackers: false, ..Detour::NONE })?;
                    let adds_it =
                        |event: &Event| matches!(event, Event::Added(moves) if moves.contains(chosen));
                    if let Some(add) = trace.steps.iter().find(|step| adds_it(&step.event)) {
                        self.report(owned, add.span, from, to, evidence);
                    }
                }
            }
        }
        Ok(())
    }

    fn report(&self, owned: Owned, add: Span, from: Option<Pos>, to: Pos, evidence: &mut Evidence) {
        let rules = self.variant.rules;
        let (piece, place) = (&rules.piece_types[owned.piece], &rules.board.positions[to]);
        let asks_whose = |condition: &Condition| {
            matches!(condition, Condition::Test(Test::State(Query::Friend | Query::Enemy), _))
        };
        if from == Some(to) {
            // A block that asks nothing is a way to pass.
            let asks_ahead = has_condition(&owned.block.body, |condition| {
                matches!(
                    condition,
                    Condition::Test(Test::State(Query::Empty | Query::Enemy | Query::Friend), Place::Step(_))
                )
            });
            evidence.judge(Lint::GoesNowhere, add, asks_ahead, || {
                let hint = "a test such as (empty? n) only looks: step there with `n` before the `add`";
                (
                    format!("this adds a move of the {piece} from {place} to {place}, which changes nothing"),
                    hint.to_owned(),
                )
            });
        } else if !has_condition(&owned.block.body, asks_whose) {
            let verb = if owned.is_drop { "be dropped" } else { "land" };
            let message =
                format!("this lets a {piece} {verb} on a piece of its own side, as on {place}, and take it");
            let test = if owned.is_drop { "empty?" } else { "not-friend?" };
            let hint = format!("`add` takes whatever is there: put (verify {test}) before it");
            evidence.warn(Lint::LandsOnFriend, add, message, hint);
        }
    }
}

/// Whether it asks more about a piece than whose it is.
fn asks_about_pieces(condition: &Condition) -> bool {
    match condition {
        Condition::Test(Test::State(query), _) => {
            !matches!(query, Query::Empty | Query::Friend | Query::Enemy)
        }
        Condition::Test(test, _) => matches!(test, Test::PositionFlag(_) | Test::GoalPosition),
        _ => !matches!(
            condition,
            Condition::Constant(_) | Condition::Not(_) | Condition::All(_) | Condition::Any(_)
        ),
    }
}
