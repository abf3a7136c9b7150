//! The text of the blocks that a term stands for.

use super::notation::{Leap, Manner, Term};

/// Compass steps that make up a leap: the straight ones first, which is also the way that a lame piece goes.
fn steps((right, forward): Leap) -> Vec<String> {
    let vertical = if forward > 0 { "n" } else { "s" };
    let horizontal = if right > 0 { "e" } else { "w" };
    let (across, up) = (usize::from(right.unsigned_abs()), usize::from(forward.unsigned_abs()));
    let mut steps = vec![if up > across { vertical } else { horizontal }.to_owned(); up.abs_diff(across)];
    steps.resize(up.max(across), format!("{vertical}{horizontal}"));
    steps
}

/// The instructions of each block for one leap.
pub(super) fn blocks(term: &Term, leap: Leap) -> Vec<String> {
    let steps = steps(leap);
    let leap = steps.join(if term.manner == Manner::Lame { " (verify empty?) " } else { " " });
    let to_screen = format!("{leap} (while empty? {leap}) ");
    match (term.manner, term.range) {
        (Manner::Plain | Manner::Lame, range) => vec![ride(term, &leap, range)],
        (Manner::Grasshopper, _) => vec![to_screen + &ride(term, &leap, Some(1))],
        (Manner::Cannon, None) => vec![to_screen + &ride(term, &leap, None)],
        // The steps up to the screen count towards the range.
        (Manner::Cannon, Some(range)) => (1..range)
            .map(|screen| {
                let way = format!("{leap} (verify empty?) ").repeat(usize::from(screen) - 1);
                format!("{way}{leap} (verify not-empty?) {}", ride(term, &leap, Some(range - screen)))
            })
            .collect(),
        (Manner::Jumping, range) => {
            let is_occupied = |count| format!(" (can? {} (verify not-empty?))", steps[..count].join(" "));
            let tests: String = (1..steps.len()).map(is_occupied).collect();
            vec![format!("(verify (or{tests})) {}", ride(term, &leap, range))]
        }
    }
}

/// Repeats a leap over empty squares.
fn ride(term: &Term, leap: &str, range: Option<u8>) -> String {
    let Some(range) = range else {
        let quiet = if term.moves { "add " } else { "" };
        let capture = if term.captures { " (verify enemy?) add" } else { "" };
        return format!("{leap} (while empty? {quiet}{leap}){capture}");
    };
    let landing = match (term.moves, term.captures) {
        (true, true) => "not-friend?",
        (true, false) => "empty?",
        (false, _) => "enemy?",
    };
    let stop = format!("{leap} (if {landing} add) (verify empty?) ");
    format!("{}{leap} (verify {landing}) add", stop.repeat(usize::from(range) - 1))
}
