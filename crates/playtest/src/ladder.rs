//! Whether skill matters: each of some levels of the computer plays the one below.

use zrf_ai::Settings;
use zrf_game::{Error, Game};

use crate::chance::{Purpose, derived};
use crate::contender::{Agent, Ai};
use crate::tournament::Tournament;
use crate::{Contender, Harness, Ladder, Playtest, Rung};

impl Ladder {
    pub(crate) fn climb(&self, main: &Playtest, start: &Game, harness: Harness) -> Result<Vec<Rung>, Error> {
        let seats = main.contenders.len();
        let random = Contender { name: "random play".to_owned(), agent: Agent::Random };
        let levels = self.levels.iter().map(|&level| Contender {
            name: format!("level {level}"),
            agent: Agent::Ai(Box::new(Ai {
                settings: Settings { level, ..Settings::default() },
                ..Ai::default()
            })),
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
            let (tally, _) = Tournament::new(&playtest, start, harness)?.play(&task, None)?;
            if tally.games() > 0 {
                rungs.push(Rung {
                    player: player.name.clone(),
                    rival: rival.map(|rival| rival.name.clone()),
                    score: tally.of_contender(0),
                    rival_score: (1..seats).map(|contender| tally.of_contender(contender)).sum(),
                });
            }
        }
        Ok(rungs)
    }
}
