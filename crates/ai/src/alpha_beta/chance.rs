//! Positions in which the dice are to move.

use zrf_vm::Moves;

use super::ordering::Candidate;
use super::scale::{INFINITE, is_decisive};
use super::searcher::Searcher;

/// The most ways in which one roll is followed. Beyond that, a sample stands for the rest.
const WIDEST_ROLL: usize = 48;
/// What a win that needs luck counts for in an average.
const LUCKY_WIN: i32 = 2_500;

impl Searcher<'_> {
    /// The mean score over the ways in which the dice can fall. It is a win only if they all are.
    pub fn average(&mut self, depth: i32, ply: usize) -> i32 {
        let mut moves = Moves::default();
        if self.position.machine.generate_weighted(&mut moves).is_err() || moves.is_empty() {
            return self.without_moves(ply);
        }
        let machine = &self.position.machine;
        let mut keys: Vec<(u64, u32)> =
            (0..moves.len()).map(|index| (machine.generated_key(&moves, index), index as u32)).collect();
        keys.sort_unstable();
        let falls: Vec<&[(u64, u32)]> = keys.chunk_by(|a, b| a.0 == b.0).collect();
        let (spread, stride) = (self.spread, falls.len().div_ceil((WIDEST_ROLL / self.spread).max(1)));
        let (mut sum, mut weight, mut least, mut most) = (0, 0, INFINITE, -INFINITE);
        for alike in falls.iter().step_by(stride) {
            let candidate =
                Candidate { index: alike[0].1, arrival: alike[0].0 as u16, ..Candidate::default() };
            let score = self.after((&moves, &candidate), ply, |searcher| {
                let goes_on = searcher.position.machine.is_up_to_dice();
                searcher.spread = if goes_on { spread * falls.len().div_ceil(stride) } else { 1 };
                searcher.for_mover(true, (-INFINITE, INFINITE), |searcher, alpha, beta| {
                    searcher.search(alpha, beta, depth, ply + 1)
                })
            });
            let Some(score) = score else { continue };
            let counted =
                if is_decisive(score) { score.signum() * LUCKY_WIN + self.position.glance() } else { score };
            sum += i64::from(counted) * alike.len() as i64;
            weight += alike.len() as i64;
            (least, most) = (least.min(score), most.max(score));
        }
        self.spread = spread;
        self.frames[ply].line.clear();
        match weight {
            0 => self.position.glance(),
            _ if stride == 1 && least > 0 && is_decisive(least) => least,
            _ if stride == 1 && most < 0 && is_decisive(most) => most,
            _ => (sum / weight) as i32,
        }
    }
}
