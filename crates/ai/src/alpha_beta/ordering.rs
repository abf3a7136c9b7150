//! Guessing which moves are best, so that they are tried first.

use zrf_rules::{Id, Pos};
use zrf_vm::{Action, Moves, victims};

use crate::eval::Position;
use crate::kinds::PieceKind;
use crate::study::movement::promotion;

const SLOTS: usize = 1 << 15;
const PAIRS: usize = 1 << 17;
/// No record of success goes past this.
const BEST_RECORD: i32 = 8192;
/// A move to a place that is so much better is as sharp as a capture.
const SHARP_STEP: i32 = 110;

pub(super) const KILLER: i32 = 1 << 20;
pub(super) const SHARP: i32 = 1 << 22;
pub(super) const REMEMBERED: i32 = 1 << 30;

/// A move, as far as it can be told without playing it.
#[derive(Clone, Copy, Default)]
pub(super) struct Candidate {
    pub priority: i32,
    pub index: u32,
    /// What it takes or promotes to, or gains by a sharp step. 0 for a quiet move.
    pub gain: i32,
    /// The worth of the piece that moves.
    pub stake: i32,
    /// Names the piece and where it goes, and `route` also whence. Moves may share a name.
    pub arrival: u16,
    pub route: u16,
    pub segment: Option<(Option<Pos>, Pos)>,
}

impl Candidate {
    #[inline(always)]
    pub fn new(position: &Position, moves: &Moves, index: usize) -> Candidate {
        let (model, turn) = (position.model, position.machine.turn());
        let taken = |at: Pos| match position.machine.at(at) {
            Some(found) if found.owner == turn.actor => -position.value_at(at),
            _ => position.value_at(at),
        };
        if let Some((from, to)) = position.machine.plain_step(moves, index) {
            return Candidate::of_step(
                position,
                index,
                position.kind_at(from),
                (Some(from), to),
                taken(to),
                0,
            );
        }
        let actions = position.machine.actions(moves, index);
        let Some((from, to)) = actions.first().and_then(|action| action.segment()) else {
            return Candidate { index: index as u32, ..Candidate::default() };
        };
        let kind = match actions[0] {
            Action::Drop { piece, .. } => model.kinds.of(turn.side, piece),
            _ => position.kind_at(from.unwrap_or(to)),
        };
        let (mut gain, mut detail) = (taken(to), 0);
        if from == Some(to)
            || actions[1..].iter().any(|effect| !matches!(effect, Action::SetAttribute { .. }))
        {
            gain = victims(actions).map(taken).sum();
            let promoted = promotion(actions, to).map(|piece| model.kinds.of(turn.side, piece));
            gain +=
                promoted.map_or(0, |promoted| (model.facts[promoted].value - model.facts[kind].value).max(0));
            gain += model.points_of(actions);
            detail = actions[1..].iter().find_map(|action| action.effect_at()).map_or(0, Id::index);
        }
        Candidate::of_step(position, index, kind, (from, to), gain, detail)
    }

    /// `detail` tells apart moves that have the same segment.
    #[inline(always)]
    fn of_step(
        position: &Position,
        index: usize,
        kind: PieceKind,
        (from, to): (Option<Pos>, Pos),
        gain: i32,
        detail: usize,
    ) -> Candidate {
        let model = position.model;
        let step = model.gain_of_step(kind, from, to) * if position.is_my_turn() { 1 } else { -1 };
        let arrival = (kind * 601 + to.index()) % SLOTS;
        Candidate {
            priority: 8 * step.clamp(-SHARP_STEP, SHARP_STEP),
            index: index as u32,
            gain: if step >= SHARP_STEP && gain == 0 { step } else { gain.max(0) },
            stake: model.facts[kind].value,
            arrival: arrival as u16,
            route: ((arrival + from.map_or(0, |from| from.index() + 1) * 7451 + detail * 1297) % SLOTS)
                as u16,
            segment: Some((from, to)),
        }
    }
}

/// How well quiet moves have done, by themselves and after each of the two moves before.
pub(super) struct Records {
    routes: Box<[i16; SLOTS]>,
    pairs: Box<[i16; PAIRS]>,
}

impl Default for Records {
    fn default() -> Records {
        fn zeroed<const N: usize>() -> Box<[i16; N]> {
            vec![0; N].into_boxed_slice().try_into().expect("the lengths agree")
        }
        Records { routes: zeroed(), pairs: zeroed() }
    }
}

/// The `arrival`s of the last two moves.
pub(super) type Context = [u16; 2];

#[inline(always)]
fn pair(earlier: u16, candidate: &Candidate) -> usize {
    (usize::from(earlier) * 40_503 + usize::from(candidate.arrival)) % PAIRS
}

impl Records {
    #[inline(always)]
    pub fn of(&self, candidate: &Candidate, [last, second]: Context) -> i32 {
        i32::from(self.routes[usize::from(candidate.route) % SLOTS])
            + i32::from(self.pairs[pair(last, candidate)])
            + i32::from(self.pairs[pair(second, candidate)])
    }

    #[inline(always)]
    pub fn reward(&mut self, candidate: &Candidate, context: Context, bonus: i32) {
        // A record moves less the nearer it is to its bound, so that old glory fades.
        let nudge =
            |record: &mut i16| *record += (bonus - i32::from(*record) * bonus.abs() / BEST_RECORD) as i16;
        nudge(&mut self.routes[usize::from(candidate.route) % SLOTS]);
        context.into_iter().for_each(|earlier| nudge(&mut self.pairs[pair(earlier, candidate)]));
    }
}

/// Puts the best of the candidates from `next` on at `next`. Most searches end after a few moves, so
/// the rest are sorted only if that does not happen.
#[inline(always)]
pub(super) fn bring_forward(candidates: &mut [Candidate], next: usize) {
    const PICKED: usize = 5;
    if next < PICKED {
        let mut best = next;
        for index in next + 1..candidates.len() {
            if candidates[index].priority > candidates[best].priority {
                best = index;
            }
        }
        candidates.swap(next, best);
    } else if next == PICKED {
        candidates[next..].sort_unstable_by_key(|candidate| -candidate.priority);
    }
}
