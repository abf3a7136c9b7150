//! Whether a goal holds for a player.

use zrf_rules::Player;
use zrf_rules::goal::Goal;

use super::perpetual::{chases_perpetually, checks_perpetually};
use crate::execute::{Executor, Facts, Vm, holds_on_board, is_any_attacked};
use crate::fault::Result;

pub(crate) fn holds<E: Executor>(vm: &mut Vm<E>, goal: &Goal, player: Player, facts: Facts) -> Result<bool> {
    Ok(match goal {
        Goal::All(parts) | Goal::Any(parts) => {
            let decisive = matches!(goal, Goal::Any(_));
            for part in parts {
                if holds(vm, part, player, facts)? == decisive {
                    return Ok(decisive);
                }
            }
            !decisive
        }
        Goal::Not(goal) => !holds(vm, goal, player, facts)?,
        Goal::Formula(formula) => {
            E::evaluate(vm, *formula, player, vm.state.header.last_to.unwrap_or_default())? != 0
        }
        Goal::Checkmated(royals) if facts.checkmated => is_any_attacked(vm, vm.turn().actor, royals)?,
        Goal::PerpetualCheck => facts.is_repetition && checks_perpetually(vm, player),
        Goal::PerpetualChase(chase) => facts.is_repetition && chases_perpetually(vm, *chase, player)?,
        Goal::Stalemated => facts.stalemated,
        Goal::Repetition => facts.repeated,
        _ => holds_on_board(&vm.game.rules, vm.state, goal, player),
    })
}
