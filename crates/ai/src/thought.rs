//! What a search has found.

use std::fmt;
use std::time::Duration;

use zrf_vm::Move;

#[derive(Clone, Debug, PartialEq)]
pub struct Thought {
    /// The chosen move, then the play that is expected to follow. It is never empty.
    pub line: Vec<Move>,
    pub judgement: Judgement,
    /// Turns looked ahead along every line, or for MCTS along the main one.
    pub depth: u32,
    /// Moves played in the search, on all threads.
    pub nodes: u64,
    pub elapsed: Duration,
    /// The next best lines, if [`Settings::lines`](crate::Settings::lines) asks for them.
    pub others: Vec<(Vec<Move>, Judgement)>,
}

impl Thought {
    pub(crate) fn new(line: Vec<Move>, judgement: Judgement, depth: u32) -> Thought {
        Thought { line, judgement, depth, nodes: 0, elapsed: Duration::ZERO, others: Vec::new() }
    }

    /// The best line and then the others.
    pub fn lines(&self) -> impl Iterator<Item = (&[Move], Judgement)> {
        [(&self.line[..], self.judgement)]
            .into_iter()
            .chain(self.others.iter().map(|(line, judgement)| (&line[..], *judgement)))
    }
}

/// How the player to move stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Judgement {
    /// In hundredths of the commonest piece.
    Lead(i32),
    /// The expected score, from 0 for a loss to 1 for a win.
    Chance(f32),
    /// In so many moves of all the players.
    WinIn(u32),
    LossIn(u32),
    /// It is proved that a puzzle can no longer be solved.
    Unwinnable,
}

/// The lead that makes a win ten times as likely as a loss.
const DECISIVE_LEAD: f32 = 400.0;
pub(crate) const LEAD_PER_LOGIT: f32 = DECISIVE_LEAD / std::f32::consts::LN_10;
/// Above any lead.
const CERTAIN: i32 = 100_000;

impl Judgement {
    /// One scale for all kinds: a lead, or 100000 less the moves to a forced win.
    pub fn score(self) -> i32 {
        match self {
            Judgement::Lead(lead) => lead,
            Judgement::Chance(chance) => {
                let chance = chance.clamp(0.001, 0.999);
                (DECISIVE_LEAD * (chance / (1.0 - chance)).log10()).round() as i32
            }
            Judgement::WinIn(moves) => CERTAIN - moves as i32,
            Judgement::LossIn(moves) => moves as i32 - CERTAIN,
            Judgement::Unwinnable => -CERTAIN,
        }
    }

    /// The expected score, from 0 for a loss to 1 for a win.
    pub fn chance(self) -> f32 {
        chance_of(self.score())
    }
}

/// The expected score that a lead stands for.
pub(crate) fn chance_of(lead: i32) -> f32 {
    1.0 / (1.0 + 10_f32.powf(-lead as f32 / DECISIVE_LEAD))
}

impl fmt::Display for Judgement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let plural = |moves: u32| if moves == 1 { "" } else { "s" };
        match *self {
            Judgement::Unwinnable => out.write_str("can no longer be won"),
            Judgement::Lead(lead) => write!(out, "{:+.2}", f64::from(lead) / 100.0),
            Judgement::Chance(chance) => write!(out, "{:.0}%", 100.0 * chance),
            Judgement::WinIn(moves) => write!(out, "wins in {moves} move{}", plural(moves)),
            Judgement::LossIn(moves) => write!(out, "loses in {moves} move{}", plural(moves)),
        }
    }
}
