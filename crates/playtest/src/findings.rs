//! What results show, in plain sentences that claim no more than the intervals allow.

use zrf_game::words::{counted, listed};

use crate::words::{elo, percent, share};
use crate::{Ending, Estimate, Results, Rung};

/// An interval wider than this leaves a question open.
const VAGUE: f64 = 0.12;
/// A share of forced moves that is worth a mention.
const NOTABLE: f64 = 0.01;
/// Names in one list.
const MOST_NAMED: usize = 5;

pub struct Finding {
    pub topic: &'static str,
    pub text: String,
}

fn without_plug_in(name: &str) -> String {
    format!(
        "The Windows plug-in \"{name}\" was not loaded, so any rules that it holds were left out of these games."
    )
}

impl Results {
    pub fn findings(&self) -> Vec<Finding> {
        if self.tally.games() == 0 {
            return Vec::new();
        }
        let findings = [
            ("Warning", self.plug_in.as_deref().map(without_plug_in)),
            ("Match", self.winner()),
            (if self.seats.len() == 1 { "Solving" } else { "Balance" }, self.balance()),
            ("Draws", self.draws()),
            ("Skill", self.skill()),
            ("Length", Some(self.length())),
            ("Endings", self.endings()),
            ("Choice", self.choice()),
            ("Variety", self.variety()),
            ("Unused", self.unused()),
        ];
        findings.into_iter().filter_map(|(topic, text)| Some(Finding { topic, text: text? })).collect()
    }

    fn winner(&self) -> Option<String> {
        let [first, second] = &self.conditions.players[..] else { return None };
        if first == second {
            return None;
        }
        let score = self.tally.of_contender(0).points();
        let verdict = match (score.low > 0.5, score.high < 0.5) {
            _ if !self.conditions.rotates => "They kept their seats: --rotate makes a match fair.",
            (true, _) => "It is the stronger.",
            (_, true) => "It is the weaker.",
            _ => "These games do not show which is stronger.",
        };
        let forfeits =
            self.conditions.players.iter().zip(&self.tally.forfeited).filter(|(_, count)| **count > 0);
        let forfeits: String =
            forfeits.map(|(name, count)| format!(" {name} forfeited {}.", counted(count, "game"))).collect();
        Some(format!(
            "Against {second}, {first} scores {}, or {}. {verdict}{forfeits}",
            share(score),
            elo(score)
        ))
    }

    fn balance(&self) -> Option<String> {
        if self.tally.finished() == 0 || self.conditions.is_match() && !self.conditions.rotates {
            return None;
        }
        let setting = if self.conditions.is_all_random() { "In random play" } else { "With these players" };
        let mut seats: Vec<(&String, Estimate)> = self
            .seats
            .iter()
            .enumerate()
            .map(|(seat, name)| (name, self.tally.of_seat(seat).points()))
            .collect();
        seats.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
        let (&(best, score), &(worst, least)) = (seats.first()?, seats.last()?);
        let is_vague = score.high - score.low > VAGUE;
        Some(match seats.len() {
            1 => format!("{setting}, {} of the games are won.", share(self.tally.of_seat(0).win_rate())),
            2 if score.low > 0.5 => {
                let size = match (score.low, score.high) {
                    (0.6.., _) => "a large",
                    (_, ..0.56) => "a slight",
                    _ => "an",
                };
                format!("{setting}, {best} has {size} advantage, and scores {}.", share(score))
            }
            2 if !is_vague => {
                format!("{setting}, neither side shows an advantage: {best} scores {}.", share(score))
            }
            _ if score.low > least.high => {
                format!(
                    "{setting}, the seats are unequal: {best} scores {}, and {worst} {}.",
                    share(score),
                    share(least)
                )
            }
            _ if is_vague => format!(
                "{setting}, {best} scores {}. It would take more games to tell an advantage from chance.",
                share(score)
            ),
            _ => format!("{setting}, no seat shows an advantage. The best, {best}, scores {}.", share(score)),
        })
    }

    fn draws(&self) -> Option<String> {
        let drawn = Estimate::of_share(self.tally.drawn, self.tally.games());
        (self.tally.drawn > 0).then(|| format!("{} of the games are drawn.", share(drawn)))
    }

    fn skill(&self) -> Option<String> {
        let (bottom, top) = (self.ladder.first()?, self.ladder.last()?);
        if top.rival.is_none() {
            let [low, high] = [bottom, top].map(|rung| percent(rung.score.win_rate().value));
            return Some(format!(
                "It is solved {low} of the time by {}, and {high} by {}.",
                bottom.player, top.player
            ));
        }
        let against = |rung: &Rung| {
            let (rival, score) = (rung.rival.as_deref().unwrap_or_default(), share(rung.score.points()));
            format!("{} scores {score} against {rival}", rung.player)
        };
        let (clear, unclear): (Vec<&Rung>, _) = self.ladder.iter().partition(|rung| rung.shows_skill());
        Some(match (clear.last(), unclear.last()) {
            (_, None) => format!("Skill pays at every step of the ladder. At the top, {}.", against(top)),
            (None, _) => format!("These games do not show that skill pays: {}.", against(bottom)),
            (Some(clear), Some(unclear)) => {
                format!("Skill pays: {}. But {}, which could be chance.", against(clear), against(unclear))
            }
        })
    }

    fn length(&self) -> String {
        let (lengths, stopped) = (&self.tally.lengths, self.tally.ended_by(Ending::Stopped));
        let cap = counted(self.conditions.max_moves, "move");
        if lengths.total() == 0 {
            return format!("No game was over after {cap}.");
        }
        // In a puzzle all moves are one turn.
        let turns = self.tally.turns().filter(|turns| *turns != lengths && self.seats.len() > 1);
        let (lengths, unit) = turns.map_or((lengths, "move"), |turns| (turns, "turn"));
        let [least, low, middle, high, most] =
            [0.0, 0.05, 0.5, 0.95, 1.0].map(|share| lengths.quantile(share));
        let (kind, middle) = (if stopped > 0 { "finished game" } else { "game" }, counted(middle, unit));
        let usual = match least == most {
            true => format!("Every {kind} lasts {middle}."),
            false => format!("A typical {kind} lasts {middle}, and nine in ten last from {low} to {high}."),
        };
        let dragging = percent(stopped as f64 / self.tally.games() as f64);
        if stopped > 0 {
            format!("{usual} But {dragging} of all games were still going after {cap}.")
        } else {
            usual
        }
    }

    fn endings(&self) -> Option<String> {
        let mut endings = self.tally.told_endings();
        endings.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let (&(ref commonest, count), others) = endings.split_first()?;
        let first = match count == self.tally.games() {
            true => format!("Every game ended by {commonest}"),
            false => format!("{} ended by {commonest}", counted(count, "game")),
        };
        let others = others.iter().map(|(ending, count)| format!("{count} by {ending}"));
        Some(format!("{}.", listed([first].into_iter().chain(others), usize::MAX)))
    }

    fn choice(&self) -> Option<String> {
        let choices = Some(self.detail.as_ref()?.choices()).filter(|choices| choices.total() > 0)?;
        let forced = choices.entries().find(|&(options, _)| options == 1);
        let forced = (forced.map(|(_, count)| count as f64 / choices.total() as f64))
            .filter(|&forced| forced >= NOTABLE)
            .map(|forced| format!(" {} of the moves are forced.", percent(forced)));
        let (mean, most) = (choices.mean(), choices.quantile(1.0));
        Some(format!(
            "A player has {mean:.1} legal moves on average, and {most} at most.{}",
            forced.unwrap_or_default()
        ))
    }

    fn variety(&self) -> Option<String> {
        let (different, games) = (self.detail.as_ref()?.counts.different_games()?, self.tally.games());
        let cure = if self.conditions.is_all_random() { "" } else { " A longer --opening varies them more." };
        (2 * different <= games)
            .then(|| format!("Only {} came up.{cure}", counted(different, "different game")))
    }

    fn unused(&self) -> Option<String> {
        let detail = self.detail.as_ref()?;
        let (pieces, moves) = (detail.unused_pieces(), detail.unused_moves());
        let mut movers: Vec<&str> = moves.iter().map(|(piece, _)| *piece).collect();
        movers.dedup();
        let goals = detail.goals().filter(|(_, games)| *games == 0).count();
        let sentences = [
            (!pieces.is_empty()).then(|| format!("{} never came into play.", listed(pieces, MOST_NAMED))),
            (!moves.is_empty()).then(|| {
                format!(
                    "Nobody used {} of {}.",
                    counted(moves.len(), "move rule"),
                    listed(movers, MOST_NAMED)
                )
            }),
            (goals > 0).then(|| format!("{} never ended a game.", counted(goals, "end condition"))),
        ];
        let text = sentences.into_iter().flatten().collect::<Vec<_>>().join(" ");
        Some(if text.is_empty() {
            "Nothing: every piece, move rule and end condition came into play.".to_owned()
        } else {
            text
        })
    }
}
