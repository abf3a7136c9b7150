//! What a move gains once both sides have taken on its destination for as long as that pays.

use zrf_rules::{Id, Pos};

use super::ordering::Candidate;
use crate::eval::Position;

/// Whether the move comes out at `threshold` or better.
pub(super) fn gains_at_least(position: &Position, candidate: &Candidate, threshold: i32) -> bool {
    let Some((from, to)) = candidate.segment else { return true };
    let (machine, mover) = (&position.machine, position.machine.turn().actor);
    let Some(mut standing) = from.and_then(|from| machine.at(from)).map(|found| found.piece) else {
        return true;
    };
    let bit = |at: Pos| 1_u128 << (at.index() % 128);
    let mut vacated = from.map_or(0, bit);
    let mut balance = candidate.gain - threshold;
    let (mut at_stake, mut is_movers_turn) = (candidate.stake, false);
    loop {
        // Whoever is content stops, and whoever would still be behind after taking gives up.
        let (is_content, after_taking) = match is_movers_turn {
            true => (balance >= 0, balance + at_stake),
            false => (balance < 0, balance - at_stake),
        };
        if is_content || (after_taking >= 0) == (balance >= 0) {
            return balance >= 0;
        }
        let side = if is_movers_turn { mover } else { position.rival_of(mover) };
        let mut cheapest: Option<Pos> = None;
        machine.attackers(side, (to, standing), vacated, |at| {
            if at != to && cheapest.is_none_or(|known| position.value_at(at) < position.value_at(known)) {
                cheapest = Some(at);
            }
        });
        let Some((at, taker)) = cheapest.and_then(|at| Some((at, machine.at(at)?))) else {
            return balance >= 0;
        };
        (balance, at_stake, standing) = (after_taking, position.value_at(at), taker.piece);
        vacated |= bit(at);
        is_movers_turn = !is_movers_turn;
    }
}
