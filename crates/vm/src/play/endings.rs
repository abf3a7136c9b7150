//! How the game ends: board goals first, then repetition, then having no move.

use zrf_rules::Player;
use zrf_rules::goal::Award;

use super::elimination::{eliminate, players_left};
use super::goals::holds;
use super::legal::can_play;
use super::order::turn_to_come;
use crate::board::{Cause, General, Outcome, Verdict};
use crate::execute::{Executor, Facts, Met, Vm, in_check};
use crate::fault::Result;

pub(crate) fn outcome<E: Executor>(vm: &mut Vm<E>) -> Result<Option<Outcome>> {
    if can_play(vm)? { Ok(None) } else { final_outcome(vm) }
}

/// The outcome of a position that has no legal move. A selection screen has none.
pub(crate) fn final_outcome<E: Executor>(vm: &mut Vm<E>) -> Result<Option<Outcome>> {
    if vm.state.header.outcome.is_some() || vm.game.rules.options.selection_screen {
        return Ok(vm.state.header.outcome);
    }
    let (met, cause) = test_no_move(vm)?;
    Ok(met.or(Some(match vm.game.endings.contestants[..] {
        [player] => ending(vm, player, Verdict::Loss, cause),
        _ => ending(vm, vm.turn().actor, Verdict::Draw, cause),
    })))
}

/// Tests the conditions about having no move, for a position that has none.
pub(super) fn test_no_move<E: Executor>(vm: &mut Vm<E>) -> Result<(Option<Outcome>, Cause)> {
    let (rules, stuck) = (&vm.game.rules, vm.turn().actor);
    let mover = rules.turns[rules.turn_before(vm.state.header.turn as usize)].actor;
    let checkmated = in_check(vm, stuck)?;
    let facts = Facts { checkmated, stalemated: !checkmated, ..Facts::default() };
    let cause = if checkmated { Cause::Checkmate } else { Cause::Stalemate };
    Ok((first_met(vm, &vm.game.endings.on_no_move, mover, stuck, facts, cause)?, cause))
}

#[inline(always)]
pub(super) fn board_outcome<E: Executor>(vm: &mut Vm<E>, mover: Player) -> Result<Option<Outcome>> {
    match E::goals_met(vm, mover)? {
        Met::None => Ok(None),
        met => settle(&mut vm.general(), met, mover),
    }
}

#[inline(never)]
fn settle<E: Executor>(vm: &mut Vm<E>, met: Met, mover: Player) -> Result<Option<Outcome>> {
    let rules = &vm.game.rules;
    match met {
        Met::One((condition, player)) if rules.eliminated.is_none() => {
            let condition = &rules.end_conditions[condition];
            let awarded = award(vm, condition.result, principal(vm, player, Cause::Goal))?;
            Ok(awarded
                .map(|(player, verdict)| ending(vm, player, verdict, Cause::Goal).named(condition.name)))
        }
        _ => first_met(vm, &vm.game.endings.on_board, mover, mover, Facts::default(), Cause::Goal),
    }
}

/// For a position that has occurred often enough.
#[cold]
pub(crate) fn repetition_outcome<E: Executor>(vm: &mut Vm<E>, mover: Player) -> Result<Option<Outcome>> {
    let (endings, cause, left_before) = (&vm.game.endings, Cause::Repetition, players_left(vm));
    let facts = Facts { is_repetition: true, repeated: true, ..Facts::default() };
    let met = first_met(vm, &endings.on_repetition, mover, mover, facts, cause)?;
    let is_drawn = endings.contestants.len() != 1 && players_left(vm) == left_before;
    Ok(met.or(is_drawn.then(|| ending(vm, mover, Verdict::Draw, cause))))
}

/// As a turn begins: passes over those who have left, and those who leave now for want of a move.
#[inline(never)]
pub(super) fn find_next_player<E: Executor>(vm: &mut Vm<E>) -> Result<Option<Outcome>> {
    loop {
        if vm.has_left(vm.turn().actor) {
            vm.state.begin_turn(turn_to_come(vm));
        }
        let actor = vm.turn().actor;
        if can_play(vm)? || vm.has_left(actor) {
            return Ok(None);
        }
        let (outcome, _) = test_no_move(vm)?;
        if outcome.is_some() || !vm.has_left(actor) {
            return Ok(outcome);
        }
    }
}

/// The first of the conditions that holds, trying `mover` first. The facts are about `subject`.
/// Players who meet an `elimination-condition` on the way leave the game.
fn first_met<E: Executor>(
    vm: &mut Vm<E>,
    conditions: &[usize],
    mover: Player,
    subject: Player,
    facts: Facts,
    cause: Cause,
) -> Result<Option<Outcome>> {
    let rules = &vm.game.rules;
    for condition in conditions.iter().map(|&index| &rules.end_conditions[index]) {
        let listed = condition.players.as_deref().unwrap_or(std::slice::from_ref(&mover));
        let others = listed.iter().filter(|&&player| player != mover);
        for &player in listed.iter().filter(|&&player| player == mover).chain(others) {
            let principal = principal(vm, player, cause);
            let is_subject = principal == subject || condition.players.is_none();
            let facts = if is_subject {
                facts
            } else {
                Facts { is_repetition: facts.is_repetition, ..Facts::default() }
            };
            if !vm.has_left(player)
                && holds(vm, &condition.goal, player, facts)?
                && let Some((player, verdict)) = award(vm, condition.result, principal)?
            {
                return Ok(Some(ending(vm, player, verdict, cause).named(condition.name)));
            }
        }
    }
    Ok(None)
}

/// Who gets a player's result. For a neutral or random player, that is whoever last moved its pieces.
fn principal<E: Executor>(vm: &Vm<E>, player: Player, cause: Cause) -> Player {
    let (rules, contestants) = (&vm.game.rules, &vm.game.endings.contestants);
    if contestants.contains(&player) {
        return player;
    }
    let now = vm.state.header.turn as usize;
    // A repetition is noticed only once the next turn has begun.
    let latest = if cause == Cause::Repetition { rules.turn_before(now) } else { now };
    let turns = rules.turns[..=latest].iter().rev().chain(rules.turns[latest..].iter().rev());
    let mut moved_for = turns.filter(|turn| turn.side == player && contestants.contains(&turn.actor));
    moved_for.next().map_or(player, |turn| turn.actor)
}

fn ending<E: Executor>(vm: &Vm<E>, player: Player, verdict: Verdict, cause: Cause) -> Outcome {
    Outcome { player, verdict, team: vm.game.player(player).team, left: players_left(vm), cause, name: 0 }
}

/// The verdict for some player, unless the game goes on.
fn award<E: Executor>(vm: &mut Vm<E>, award: Award, player: Player) -> Result<Option<(Player, Verdict)>> {
    Ok(match award {
        Award::Win => Some((player, Verdict::Win)),
        Award::Loss => Some((player, Verdict::Loss)),
        Award::Draw => Some((player, Verdict::Draw)),
        Award::Count => Some(leader(vm)?.map_or((player, Verdict::Draw), |leader| (leader, Verdict::Win))),
        Award::Elimination => eliminate(vm, player),
    })
}

/// The contestant with the highest score, unless there is a tie. The first of a team has the scores of all.
fn leader<E: Executor>(vm: &mut Vm<E>) -> Result<Option<Player>> {
    let (rules, mut leader, mut best) = (&vm.game.rules, None, None);
    let contestants = &vm.game.endings.contestants;
    for (index, &player) in contestants.iter().enumerate() {
        let team = rules.team(player);
        if vm.has_left(player) || contestants[..index].iter().any(|earlier| team.contains(earlier)) {
            continue;
        }
        let mut score = 0;
        for &member in if team.is_empty() { &contestants[index..=index] } else { team } {
            score += i64::from(match rules.score {
                Some(formula) => {
                    E::evaluate(vm, formula, member, vm.state.header.last_to.unwrap_or_default())?
                }
                None => vm.state.count::<General>(Some(member), None) as i32,
            });
        }
        let score = Some(score);
        if score >= best {
            (leader, best) = ((score > best).then_some(player), score);
        }
    }
    Ok(leader)
}
