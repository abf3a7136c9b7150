//! How a game has ended, by its rules or otherwise.

use serde::{Deserialize, Serialize};
use zrf_rules::{Player, Rules};
use zrf_vm::{Cause, Outcome, Verdict};

/// Seats count the players who can win or lose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Resigned {
        seat: usize,
    },
    /// It `is_drawn` if nobody else could have won.
    OutOfTime {
        seat: usize,
        is_drawn: bool,
    },
    Agreed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conclusion {
    pub winners: Vec<Player>,
    pub losers: Vec<Player>,
    /// As in "by checkmate".
    pub cause: Option<String>,
}

impl Conclusion {
    pub(crate) fn of_outcome(rules: &Rules, outcome: Outcome) -> Conclusion {
        let with = |verdict| {
            rules.contestants().into_iter().filter(|&player| outcome.verdict(player) == verdict).collect()
        };
        let cause = match outcome.cause {
            Cause::Repetition => Some("by repetition"),
            Cause::Stalemate => Some("with no move left"),
            Cause::Checkmate => Some("by checkmate"),
            Cause::Goal => None,
        };
        let cause = outcome.name(rules).map(|name| format!("by {name}")).or(cause.map(str::to_owned));
        Conclusion { winners: with(Verdict::Win), losers: with(Verdict::Loss), cause }
    }

    pub(crate) fn of_ending(rules: &Rules, ending: Ending) -> Conclusion {
        let (loser, cause) = match ending {
            Ending::Resigned { seat } => (Some(seat), "by resignation"),
            Ending::OutOfTime { is_drawn: true, .. } => (None, "on time, as nobody else could win"),
            Ending::OutOfTime { seat, .. } => (Some(seat), "on time"),
            Ending::Agreed => (None, "by agreement"),
        };
        let loser = loser.and_then(|seat| rules.contestants().get(seat).copied());
        let deciding = rules.contestants().into_iter().filter(|_| loser.is_some());
        let (losers, winners) = deciding.partition(|&player| {
            Some(player) == loser || loser.is_some_and(|it| rules.team(it).contains(&player))
        });
        Conclusion { winners, losers, cause: Some(cause.to_owned()) }
    }

    /// As the `Result` of PGN, which speaks of the first player.
    pub(crate) fn score(&self, rules: &Rules) -> &'static str {
        match rules.contestants().first() {
            Some(first) if self.winners.contains(first) => "1-0",
            Some(first) if self.losers.contains(first) => "0-1",
            _ => "1/2-1/2",
        }
    }
}
