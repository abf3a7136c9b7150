//! Measures piece values and the weights of the evaluation, by how well they foretell the results of self-play.

mod features;
mod regression;
mod self_play;
mod tuning;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use zrf_ai::{Budget, Knowledge};
use zrf_game::{Error, Game};
use zrf_rules::hints::{Aspect, Hints, Method};

use self::features::{Features, UNREPORTED};
use self::regression::{Fit, Sample};
use self::self_play::SelfPlay;
pub use self::tuning::{Quantity, Tuning};
use crate::chance::{Purpose, derived};
use crate::contender::Learnt;
use crate::contender::{Agent, Ai};
use crate::statistics::Z;
use crate::tournament::Tournament;
use crate::{Contender, Estimate, Harness, Notice, Playtest, Score};

/// A quantity must favour one side in this many games to be measured.
const FEWEST_GAMES: usize = 20;
/// Hints stay within these, whatever a small sample says.
const LARGEST_VALUE: f64 = 10_000.0;
const LARGEST_WEIGHT: f64 = 400.0;

#[derive(Clone, Copy, Debug)]
pub struct Measure {
    pub quantity: Quantity,
    /// What the opponent used.
    pub before: i32,
    /// `None` if it seldom favoured either side.
    pub estimate: Option<Estimate>,
}

pub struct Tuned {
    pub games: usize,
    pub positions: usize,
    /// What all else is measured against. With none, nothing was shown to matter, and nothing is measured.
    pub unit: Option<Quantity>,
    pub measures: Vec<Measure>,
    /// The old hints, with all that the games showed to be wrong put right. `None` if that is nothing.
    pub hints: Option<Hints>,
    /// Of the new hints against the old.
    pub trial: Option<Score>,
    pub method: Method,
}

impl Tuning {
    pub fn run(&self, game: &Game, harness: Harness) -> Result<Tuned, Error> {
        game.check_playable()?;
        let (start, seats) = (game.machine(), game.rules().contestants().len());
        if seats != 2 {
            return Err(Error::new(
                format!("tuning needs a game for two players, and this one has {seats}"),
                None,
            ));
        }
        let (knowledge, features) =
            (Arc::new(Knowledge::study(start, self.hints.clone(), None)), Features::new(start, &self.hints));
        let method = knowledge.method();
        let games =
            self.gather(game, &SelfPlay { tuning: self, start, knowledge, features: &features, harness })?;
        let (unit, measures) = self.measure(game, &features, &games);
        let hints = self.corrected(&measures);
        let trial = if self.trial_games > 0 && !harness.is_stopped() { hints.as_ref() } else { None };
        Ok(Tuned {
            games: games.len(),
            positions: games.iter().map(Vec::len).sum(),
            unit,
            measures,
            trial: trial.map(|hints| self.try_out(hints, game, harness)).transpose()?,
            hints,
            method,
        })
    }

    /// In the order of the games, so that rounding does not depend on the threads.
    fn gather(&self, game: &Game, self_play: &SelfPlay) -> Result<Vec<Vec<Sample>>, Error> {
        let (gathered, harness) = (Mutex::new(BTreeMap::new()), self_play.harness);
        let lock = || gathered.lock().unwrap_or_else(PoisonError::into_inner);
        let worker = |numbers: Range<u64>| {
            let samples = self_play.play(numbers.start).map_err(|fault| game.fault(fault))?;
            lock().extend(samples.map(|samples| (numbers.start, samples)));
            Ok(())
        };
        harness.spread(
            self.games,
            1,
            || worker,
            || {
                let done = lock().len() as u64;
                (harness.listen)(Notice::Progress {
                    task: "Self-play",
                    done,
                    games: self.games,
                    score: None,
                });
            },
            || false,
        )?;
        Ok(std::mem::take(&mut *lock()).into_values().collect())
    }

    fn measure(
        &self,
        game: &Game,
        features: &Features,
        games: &[Vec<Sample>],
    ) -> (Option<Quantity>, Vec<Measure>) {
        let quantities = &features.quantities;
        let fit = Fit::new(games, quantities.len() + UNREPORTED);
        let varies = |index: usize| {
            games.iter().filter(|game| game.iter().any(|sample| sample.features[index] != 0.0)).count()
                >= FEWEST_GAMES
        };
        // The unit is the commonest piece, or failing that whatever is best known to matter.
        let setup = game.machine().setup();
        let rank = |index: &usize| match quantities[*index] {
            Quantity::Value(piece) => {
                (1 + setup.pieces().filter(|(_, found)| found.piece == piece).count(), 0)
            }
            Quantity::Weight(_) => (0, (100.0 * fit.certainty(*index)) as i64),
        };
        let unit = (0..quantities.len())
            .rev()
            .filter(|&index| varies(index) && fit.certainty(index) > Z)
            .max_by_key(rank);
        let before = |index: usize| match quantities[index] {
            Quantity::Value(_) => features.values[index].1,
            Quantity::Weight(aspect) => {
                self.hints.weights.iter().rfind(|it| it.0 == aspect).map_or(100, |it| it.1)
            }
        };
        let measure = |(index, &quantity): (usize, &Quantity)| {
            let estimate = unit.filter(|_| varies(index)).map(|unit| {
                // The unit keeps its value, so that what was not measured stays on the same scale.
                let scale = if unit < features.values.len() { f64::from(before(unit)) / 100.0 } else { 1.0 };
                let Estimate { value, low, high } = fit.in_hundredths(index, unit);
                Estimate { value: value * scale, low: low * scale, high: high * scale }
            });
            Measure { quantity, before: before(index), estimate }
        };
        (unit.map(|unit| quantities[unit]), quantities.iter().enumerate().map(measure).collect())
    }

    fn corrected(&self, measures: &[Measure]) -> Option<Hints> {
        let (mut hints, mut is_changed) = (self.hints.clone(), false);
        // The weights were measured with this one at 100.
        hints.weights.retain(|(aspect, _)| *aspect != Aspect::Material);
        for Measure { quantity, before, estimate } in measures {
            let Some(Estimate { value, low, high }) = *estimate else { continue };
            let is_wrong = !(low.floor()..=high.ceil()).contains(&f64::from(*before));
            is_changed |= is_wrong;
            match *quantity {
                // Values go together: one that is corrected alone could end up out of order.
                Quantity::Value(piece) if is_wrong || low > 0.0 => {
                    hints.values.retain(|(other, _)| *other != piece);
                    hints.values.push((piece, value.clamp(-LARGEST_VALUE, LARGEST_VALUE).round() as i32));
                }
                Quantity::Weight(aspect) if is_wrong => {
                    hints.weights.retain(|(other, _)| *other != aspect);
                    hints.weights.push((aspect, value.clamp(0.0, LARGEST_WEIGHT).round() as i32));
                }
                _ => {}
            }
        }
        is_changed.then_some(hints)
    }

    /// What foretells results need not win games, so the new hints play the old from the real start.
    fn try_out(&self, hints: &Hints, game: &Game, harness: Harness) -> Result<Score, Error> {
        let contender = |(name, hints): (&str, &Hints)| Contender {
            name: name.to_owned(),
            agent: Agent::Ai(Box::new(Ai {
                limit: Some(Budget::of_nodes(self.nodes)),
                hints: Some(hints.clone()),
                learnt: Learnt::These(None),
                ..Ai::default()
            })),
        };
        let playtest = Playtest {
            contenders: [("new", hints), ("old", &self.hints)].map(contender).into(),
            rotates: true,
            games: self.trial_games,
            max_moves: self.max_moves,
            seed: derived(self.seed, Purpose::Trial),
            ..Playtest::default()
        };
        Ok(Tournament::new(&playtest, game, harness)?.play("Trying the new hints", None)?.0.of_contender(0))
    }
}
