//! Whether skill matters: each of some levels of the computer plays the one below.

use serde::{Deserialize, Serialize};
use zrf_ai::{Level, Settings};
use zrf_game::{Error, Game};

use crate::chance::{Purpose, derived};
use crate::contender::{Ai, Kind};
use crate::venue::Venue;
use crate::{Contender, Harness, Playtest, Score};

#[derive(Clone, Debug, Default)]
pub struct Ladder {
    /// From the weakest. Below that is random play.
    pub levels: Vec<Level>,
    /// For each rung.
    pub games: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rung {
    pub player: String,
    /// Who had all the other seats. In a puzzle there are none.
    pub rival: Option<String>,
    pub score: Score,
    pub rival_score: Score,
}

impl Ladder {
    pub(crate) fn climb(&self, main: &Playtest, start: &Game, harness: Harness) -> Result<Vec<Rung>, Error> {
        let seats = main.contenders.len();
        let random = Contender { name: "random play".to_owned(), kind: Kind::Random };
        let levels = self.levels.iter().map(|&level| Contender {
            name: format!("level {level}"),
            kind: Kind::Ai(Ai { settings: Settings { level, ..Settings::default() }, ..Ai::default() }),
        });
        let steps: Vec<Contender> = [random].into_iter().chain(levels).collect();
        let mut rungs = Vec::new();
        for (index, player) in steps.iter().enumerate().skip(usize::from(seats > 1)) {
            if self.games == 0 || seats == 0 || harness.is_stopped() {
                break;
            }
            let rival = (seats > 1).then(|| &steps[index - 1]);
            let playtest = Playtest {
                contenders: [player]
                    .into_iter()
                    .chain(rival.into_iter().cycle())
                    .take(seats)
                    .cloned()
                    .collect(),
                rotates: true,
                games: self.games.saturating_add(seats as u64 - 1) / seats as u64 * seats as u64,
                max_moves: main.max_moves,
                seed: derived(main.seed, Purpose::Ladder).wrapping_add(index as u64),
                ..Playtest::default()
            };
            let task = format!("Skill ladder, {}", player.name);
            let (tally, _) = Venue::new(&playtest, start, harness)?.play(&task, None)?;
            rungs.extend((tally.games() > 0).then(|| Rung {
                player: player.name.clone(),
                rival: rival.map(|rival| rival.name.clone()),
                score: tally.of_contender(0),
                rival_score: (1..seats).map(|contender| tally.of_contender(contender)).sum(),
            }));
        }
        Ok(rungs)
    }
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
