//! What a move gains once both sides have taken on its destination for as long as that pays.

use smallvec::SmallVec;
use zrf_rules::Pos;

use super::ordering::Candidate;
use crate::eval::Position;

/// Whether the move comes out at `threshold` or better.
pub(super) fn gains_at_least(position: &mut Position, candidate: &Candidate, threshold: i32) -> bool {
    let Some((from, to)) = candidate.segment else { return true };
    let mover = position.machine.turn().actor;
    let Some(mut standing) = from.and_then(|from| position.machine.at(from)).map(|found| found.piece) else {
        return true;
    };
    let mut vacated: SmallVec<[Pos; 8]> = from.into_iter().collect();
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
        let mut takers = SmallVec::<[Pos; 8]>::new();
        position.machine.attackers(side, (to, standing), &vacated, |at| takers.push(at));
        let cheapest = takers.into_iter().filter(|&at| at != to).min_by_key(|&at| position.value_at(at));
        let Some((at, taker)) = cheapest.and_then(|at| Some((at, position.machine.at(at)?))) else {
            return balance >= 0;
        };
        (balance, at_stake, standing) = (after_taking, position.value_at(at), taker.piece);
        vacated.push(at);
        is_movers_turn = !is_movers_turn;
    }
}
