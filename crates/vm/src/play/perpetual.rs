//! Repetitions that one player forces, by checking or by chasing a piece.

use smallvec::SmallVec;
use zrf_rules::goal::Chase;
use zrf_rules::{Player, Pos};

use super::candidates::top_rank;
use crate::board::{PastTurn, State};
use crate::execute::{Executor, Request, Vm, apply, in_check, with_victim};
use crate::fault::Result;
use crate::moves::{Action, Move, MoveTypes, victims};

#[derive(Clone, Copy, PartialEq, Eq)]
struct Threat {
    attacker: Pos,
    victim: Pos,
}

/// Whether the player, and nobody else, gave check with every move since this position first arose.
pub(super) fn checks_perpetually<E: Executor>(vm: &Vm<E>, player: Player) -> bool {
    let mut others = vm.game.player(player).opponents.iter();
    has_checked_throughout(vm.state, player) && !others.any(|&other| has_checked_throughout(vm.state, other))
}

fn has_checked_throughout(state: &State, player: Player) -> bool {
    let mut own = state.cycle().filter(|turn| turn.mover == player).peekable();
    own.peek().is_some() && own.all(|turn| turn.gave_check)
}

/// The same for chasing one piece. Perpetual check by anyone comes first.
pub(super) fn chases_perpetually<E: Executor>(vm: &mut Vm<E>, chase: Chase, player: Player) -> Result<bool> {
    if has_checked_throughout(vm.state, player) || !has_chased_throughout(vm, chase, player)? {
        return Ok(false);
    }
    for &other in &vm.game.player(player).opponents {
        if has_checked_throughout(vm.state, other) || has_chased_throughout(vm, chase, other)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Goes back through the turns, following the pieces on which each of the player's made a new threat.
fn has_chased_throughout<E: Executor>(vm: &mut Vm<E>, chase: Chase, player: Player) -> Result<bool> {
    let turns: SmallVec<[PastTurn; 8]> = vm.state.cycle().rev().copied().collect();
    let now = vm.state.checkpoint();
    let mut chased: Option<Vec<Pos>> = None;
    for turn in turns {
        let earlier = |at: Pos| if turn.last_to == Some(at) { turn.last_from.unwrap_or(at) } else { at };
        if turn.mover != player {
            vm.state.reverse(&turn);
            chased.iter_mut().flatten().for_each(|at| *at = earlier(*at));
            continue;
        }
        let mut made = threats(vm, chase, player)?;
        made.retain(|threat| chased.as_ref().is_none_or(|chased| chased.contains(&threat.victim)));
        // A piece that steps back along its line of attack renews the threat.
        let unblocked = match (turn.last_from, turn.last_to) {
            (Some(from), Some(to)) => with_victim(vm, from, vm.state.cell(to), |vm| captures(vm, player))?,
            _ => captures(vm, player)?,
        };
        vm.state.reverse(&turn);
        let old = threats(vm, chase, player)?;
        made.retain(|&threat| {
            !old.contains(&Threat { attacker: earlier(threat.attacker), ..threat })
                || unblocked.iter().all(|(other, _)| *other != threat)
        });
        chased = Some(made.iter().map(|threat| threat.victim).collect());
        if made.is_empty() {
            break;
        }
    }
    vm.rewind(&now);
    Ok(chased.is_some_and(|chased| !chased.is_empty()))
}

/// The captures by which the player would gain, if it were their turn.
fn threats<E: Executor>(vm: &mut Vm<E>, chase: Chase, player: Player) -> Result<Vec<Threat>> {
    let mut threats = Vec::new();
    for (threat @ Threat { attacker, victim }, capture) in captures(vm, player)? {
        let (own, other) = (vm.state.cell(attacker), vm.state.cell(victim));
        let worth = E::evaluate(vm, chase.worth, other.owner(), victim)?;
        if worth <= 0 || E::evaluate(vm, chase.chaser, player, attacker)? == 0 {
            continue;
        }
        // A piece that attacks its like offers an exchange.
        if worth > E::evaluate(vm, chase.worth, player, attacker)?
            || !(own.piece() == other.piece() && can_take(vm, other.owner(), Some(victim), attacker)?
                || is_answered(vm, player, capture.actions(), other.owner())?)
        {
            threats.push(threat);
        }
    }
    Ok(threats)
}

fn is_answered<E: Executor>(
    vm: &mut Vm<E>,
    player: Player,
    capture: &[Action],
    defender: Player,
) -> Result<bool> {
    let before = vm.state.checkpoint();
    apply(vm, player, capture);
    let is_answered = match vm.state.header.last_to {
        Some(at) => can_take(vm, defender, None, at)?,
        None => false,
    };
    vm.rewind(&before);
    Ok(is_answered)
}

/// Whether the player can take on `victim` without being left in check, with any piece or with that on `from`.
fn can_take<E: Executor>(vm: &mut Vm<E>, player: Player, from: Option<Pos>, victim: Pos) -> Result<bool> {
    for (threat, capture) in captures(vm, player)? {
        if threat.victim == victim && from.is_none_or(|from| from == threat.attacker) {
            let before = vm.state.checkpoint();
            apply(vm, player, capture.actions());
            let is_legal = !in_check(vm, player)?;
            vm.rewind(&before);
            if is_legal {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn captures<E: Executor>(vm: &mut Vm<E>, player: Player) -> Result<Vec<(Threat, Move)>> {
    vm.with_list(|vm, list| {
        top_rank(vm, Request::new(player, MoveTypes::only(None)), list)?;
        list.spell_out();
        let mut captures = Vec::new();
        for &handle in &list.handles {
            let actions = vm.actions(list, handle);
            let Some(&Action::Shift { from: attacker, .. }) = actions.first() else { continue };
            for victim in victims(actions) {
                let cell = vm.state.cell(victim);
                if !cell.is_empty() && !cell.belongs_to(player) {
                    captures.push((Threat { attacker, victim }, Move::new(actions)));
                }
            }
        }
        Ok(captures)
    })
}
