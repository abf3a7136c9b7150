//! Scores: leads, and above them wins, which are worth less the further off they are.

use crate::Judgement;

pub(super) const INFINITE: i32 = 31_000;
pub(super) const WIN: i32 = 30_000;
/// Any higher score is a win.
pub(super) const BEST_LEAD: i32 = WIN - 5_000;
/// The longest line that is searched, in moves.
pub(super) const PLIES: usize = 200;

#[inline(always)]
pub(super) fn is_decisive(score: i32) -> bool {
    score.abs() > BEST_LEAD
}

pub(super) fn judgement(score: i32) -> Judgement {
    match is_decisive(score) {
        true if score > 0 => Judgement::WinIn((WIN - score) as u32),
        true => Judgement::LossIn((WIN + score).max(0) as u32),
        false => Judgement::Lead(score),
    }
}
