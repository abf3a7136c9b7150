//! Progress towards goals that are patterns, such as four in a row. Each place where a pattern could
//! arise keeps count of its pieces, and is worth more the fewer it lacks.

use rustc_hash::FxHashMap;
use zrf_rules::hints::Aspect;
use zrf_rules::{Id, Player, Pos};

use crate::kinds::PieceKind;
use crate::study::Study;
use crate::study::aims::names;

/// By the number of pieces that it lacks.
const WORTH: [f32; 5] = [200.0, 70.0, 16.0, 4.0, 1.0];
/// What a piece that is in the way adds to a count. One that fits adds 1.
const BLOCKED: i16 = 128;

#[derive(Clone, Copy)]
struct Touch {
    pattern: u32,
    /// Where the pattern's row of `worths` begins, and this position's of `effects`.
    worths: u32,
    effects: u32,
}

#[derive(Default)]
pub(super) struct Patterns {
    pub count: usize,
    /// By position.
    touches: Vec<Vec<Touch>>,
    /// Rows by kind: what it adds to a pattern's count.
    effects: Vec<i16>,
    /// Rows by count.
    worths: Vec<i32>,
}

impl Patterns {
    /// `share` is how much a player's gain counts.
    pub fn new(study: &Study, share: impl Fn(Player) -> f32) -> Patterns {
        let (rules, kinds) = (&study.rules, study.kinds);
        let mut all =
            Patterns { touches: vec![Vec::new(); rules.board.positions.len()], ..Patterns::default() };
        let (mut effect_rows, mut worth_rows) = (FxHashMap::default(), FxHashMap::default());
        for pattern in &study.aims.patterns {
            let player = pattern.interest.player;
            let weight = share(player) * pattern.interest.sense * study.weight(Aspect::Goals);
            let length = pattern.cells.iter().filter(|(_, wanted)| !wanted.negated).count();
            let worths = *worth_rows.entry((length, weight.to_bits())).or_insert_with(|| {
                let worth = |held: usize| match length.checked_sub(held).filter(|_| held > 0) {
                    Some(lacking) => (weight * WORTH[lacking.min(WORTH.len() - 1)]).round() as i32,
                    None => 0,
                };
                append(&mut all.worths, (0..=BLOCKED as usize).map(worth))
            });
            for &(at, wanted) in &pattern.cells {
                let effect = |kind: PieceKind| match (names(wanted, kinds, kind, player), wanted.negated) {
                    (true, false) => 1,
                    (true, true) => BLOCKED,
                    // A neutral piece often just marks a free place.
                    (false, false) if kind != kinds.nothing() && !rules.is_neutral(kinds.owner(kind)) => {
                        BLOCKED
                    }
                    (false, _) => 0,
                };
                let row = effect_rows.entry((wanted, player));
                let effects =
                    *row.or_insert_with(|| append(&mut all.effects, (0..=kinds.nothing()).map(effect)));
                all.touches[at.index()].push(Touch { pattern: all.count as u32, worths, effects });
            }
            all.count += 1;
        }
        all
    }

    /// Updates the counts for a change on one position, and returns what that gains.
    #[inline(always)]
    pub fn change(&self, counts: &mut [i16], at: Pos, old: PieceKind, new: PieceKind) -> i32 {
        let mut gain = 0;
        for touch in &self.touches[at.index()] {
            let count = &mut counts[touch.pattern as usize];
            let worth = |count: i16| self.worths[touch.worths as usize + count.min(BLOCKED) as usize];
            gain -= worth(*count);
            *count += self.effects[touch.effects as usize + new] - self.effects[touch.effects as usize + old];
            gain += worth(*count);
        }
        gain
    }
}

/// Returns where the row begins.
fn append<T>(rows: &mut Vec<T>, row: impl Iterator<Item = T>) -> u32 {
    let first = rows.len() as u32;
    rows.extend(row);
    first
}
