//! Which end conditions are met.

use zrf_game::{Error, Game};
use zrf_rules::Player;
use zrf_rules::goal::{EndCondition, Goal};
use zrf_vm::Cause;

use crate::Point;
use crate::quote::quote;
use crate::scene::Scene;

/// Each end condition in the order of the file, and for whom it is met.
pub fn goals(game: &Game) -> Result<Vec<Point>, Error> {
    let mut points = Vec::new();
    for condition in &game.rules().end_conditions {
        let (met, unmet) = who_meets(game, condition)?;
        let text = match (met.is_empty(), unmet.is_empty()) {
            _ if condition.players.is_none() => {
                format!("{}:", if met.is_empty() { "Not met" } else { "Met" })
            }
            (true, _) => format!("Not met for {}:", unmet.join(" or ")),
            (false, true) => format!("Met for {}:", met.join(" and ")),
            (false, false) => format!("Met for {}, but not for {}:", met.join(" and "), unmet.join(" or ")),
        };
        let mut source = quote(game, condition.span);
        source.truncate(1);
        points.push(Point::new(text).quoting(source));
    }
    Ok(points)
}

/// That the game is over, if it is, and by which condition.
pub(crate) fn ending(scene: &mut Scene) -> Result<Vec<Point>, Error> {
    let Some(outcome) = scene.game.outcome()? else { return Ok(Vec::new()) };
    let cause = match outcome.cause {
        Cause::Goal => "a goal is met",
        Cause::Repetition => "the position has repeated",
        Cause::Stalemate => "there is no legal move",
        Cause::Checkmate => "it is checkmate",
    };
    let condition = deciding_condition(&scene.game)?.map(|index| &scene.rules().end_conditions[index]);
    let source = condition.map(|condition| quote(&scene.game, condition.span));
    Ok(vec![Point::plain(format!("The game is over: {cause}.")).quoting(source.unwrap_or_default())])
}

/// The index of the end condition by which a finished game has ended. Repetition and stalemate need none.
pub fn deciding_condition(game: &Game) -> Result<Option<usize>, Error> {
    for (index, condition) in game.rules().end_conditions.iter().enumerate() {
        if !who_meets(game, condition)?.0.is_empty() {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// The names of the players for whom it is met, and of those for whom it is not.
fn who_meets<'g>(game: &'g Game, condition: &EndCondition) -> Result<(Vec<&'g str>, Vec<&'g str>), Error> {
    let (rules, mut met, mut unmet) = (game.rules(), Vec::new(), Vec::new());
    let last = rules.turns[rules.turn_before(game.machine().turn_index())].actor;
    for &player in condition.players.as_deref().unwrap_or(&[last]) {
        let holds = holds(game, &condition.goal, player, condition.players.is_none())?;
        if holds { &mut met } else { &mut unmet }.push(&rules.players[player]);
    }
    Ok((met, unmet))
}

/// `is_anyones` says that it does not matter who was stuck, or who repeated.
pub(crate) fn holds(game: &Game, goal: &Goal, player: Player, is_anyones: bool) -> Result<bool, Error> {
    let (rules, mut game) = (game.rules(), game.clone());
    let turn = game.machine().turn_index();
    let ending = game.outcome()?.map(|outcome| {
        let turn = if outcome.cause == Cause::Repetition { rules.turn_before(turn) } else { turn };
        (outcome.cause, is_anyones || rules.turns[turn].actor == player)
    });
    // What a turn has captured is forgotten once it ends.
    let last = if goal.mentions(|leaf| matches!(leaf, Goal::Captured(_))) { game.undo() } else { None };
    game.examine(|machine| {
        let mut inspector = machine.inspect();
        last.iter().try_for_each(|last| inspector.make(last))?;
        inspector.meets(goal, player, ending)
    })
}
