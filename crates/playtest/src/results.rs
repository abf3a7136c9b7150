//! All that one or more runs of a playtest found, and the file that holds it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Detail, Score, Tally};

/// Raise it when a file of this release would be misread by an earlier one. Earlier files must still open.
pub(crate) const FORMAT: u64 = 1;
/// No real count comes near, and no sum of smaller ones overflows.
const LARGEST_COUNT: u64 = 1 << 44;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    #[serde(rename = "zrf_results")]
    pub(crate) format: u64,
    pub title: String,
    /// The Windows plug-in that the rules name, which may have rules of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plug_in: Option<String>,
    pub seats: Vec<String>,
    pub conditions: Conditions,
    pub runs: Vec<Run>,
    pub tally: Tally,
    pub detail: Option<Detail>,
    pub ladder: Vec<Rung>,
}

/// What runs must agree in, besides the rules, to be merged.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conditions {
    pub players: Vec<String>,
    pub rotates: bool,
    pub opening: u64,
    pub max_moves: u64,
    pub clock: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub seed: u64,
    pub games: u64,
    pub seconds: f64,
    /// Of zrf.
    pub version: String,
}

impl Conditions {
    /// Whether the seats had different players.
    pub fn is_match(&self) -> bool {
        self.players.iter().any(|player| *player != self.players[0])
    }

    pub fn is_all_random(&self) -> bool {
        self.players.iter().all(|player| player == "random")
    }

    fn difference(&self, other: &Conditions) -> Option<&'static str> {
        let differences = [
            (self.players != other.players, "--player"),
            (self.rotates != other.rotates, "--rotate"),
            (self.opening != other.opening, "--opening"),
            (self.max_moves != other.max_moves, "--max-moves"),
            (self.clock != other.clock, "--clock"),
        ];
        differences.into_iter().find_map(|(differs, option)| differs.then_some(option))
    }
}

impl Results {
    pub fn to_file(&self) -> String {
        serde_json::to_string(self).expect("all keys are numbers or words") + "\n"
    }

    pub fn from_file(bytes: &[u8]) -> Result<Results, String> {
        const ALIEN: &str = "it was not written by `zrf playtest --results`";
        let value: Value =
            serde_json::from_slice(bytes).map_err(|error| format!("it is damaged, or {ALIEN}: {error}"))?;
        match value["zrf_results"].as_u64() {
            None => return Err(ALIEN.to_owned()),
            Some(format) if format > FORMAT => {
                return Err(format!(
                    "it has format {format}, which needs a later zrf: this one reads up to {FORMAT}"
                ));
            }
            Some(_) => {}
        }
        let results = Results::deserialize(&value).map_err(|error| format!("it is damaged: {error}"))?;
        let is_sound = has_sane_counts(&value) && results.is_whole();
        if is_sound { Ok(results) } else { Err("it is damaged: its numbers do not fit together".to_owned()) }
    }

    fn is_whole(&self) -> bool {
        let (seats, tally) = (self.seats.len(), &self.tally);
        let lengths = [self.conditions.players.len(), tally.scores.len(), tally.forfeited.len()];
        lengths.into_iter().chain(tally.scores.iter().map(Vec::len)).all(|length| length == seats)
            && (0..seats).all(|seat| tally.of_seat(seat).games() == tally.games())
            && tally.drawn <= tally.games()
            && tally.lengths.quantile(1.0) < LARGEST_COUNT
            && tally.turns().is_none_or(|turns| turns.quantile(1.0) < LARGEST_COUNT)
            && !self.runs.is_empty()
            && self.runs.iter().map(|run| run.games).sum::<u64>() == tally.games()
            && self.detail.as_ref().is_some_and(|detail| detail.is_whole(seats))
    }

    /// Adds other runs of the same playtest, or says why they are not.
    pub fn merge(&mut self, other: Results) -> Result<(), String> {
        let (Some(detail), Some(more)) = (&mut self.detail, &other.detail) else {
            return Err("one of them has no detail".to_owned());
        };
        if self.title != other.title {
            return Err(format!("they are of different rules, \"{}\" and \"{}\"", other.title, self.title));
        }
        if self.seats != other.seats || !detail.inventory.matches(&more.inventory) {
            return Err("they are of different rules, or start from different positions".to_owned());
        }
        if let Some(option) = self.conditions.difference(&other.conditions) {
            return Err(format!("they differ in {option}"));
        }
        if let Some(run) = other.runs.iter().find(|run| self.runs.iter().any(|own| own.seed == run.seed)) {
            return Err(format!("both have seed {}, so the same games would count twice", run.seed));
        }
        detail.counts.add(&more.counts);
        self.plug_in = self.plug_in.take().or(other.plug_in);
        self.tally.add(&other.tally);
        self.runs.extend(other.runs);
        for rung in other.ladder {
            match self.ladder.iter_mut().find(|own| (&own.player, &own.rival) == (&rung.player, &rung.rival))
            {
                Some(own) => {
                    (own.score, own.rival_score) =
                        (own.score + rung.score, own.rival_score + rung.rival_score)
                }
                None => self.ladder.push(rung),
            }
        }
        Ok(())
    }

    /// Of all runs together, without their ladders.
    pub fn seconds(&self) -> f64 {
        self.runs.iter().map(|run| run.seconds).sum()
    }
}

fn has_sane_counts(value: &Value) -> bool {
    let is_count = |key: &str| !["seed", "conditions"].contains(&key);
    match value {
        Value::Array(items) => items.iter().all(has_sane_counts),
        Value::Object(fields) => fields.iter().all(|(key, field)| !is_count(key) || has_sane_counts(field)),
        other => other.as_u64().is_none_or(|count| count < LARGEST_COUNT),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rung {
    pub player: String,
    /// Who had all the other seats. In a puzzle there are none.
    pub rival: Option<String>,
    pub score: Score,
    pub rival_score: Score,
}

impl Rung {
    /// The score that the player would have if skill made no difference.
    pub fn par(&self) -> f64 {
        (self.score + self.rival_score).points().value
    }

    pub fn shows_skill(&self) -> bool {
        self.score.points().low > self.par()
    }
}
