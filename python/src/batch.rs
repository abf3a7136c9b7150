//! `zrf.Batch`.

use std::path::PathBuf;

use numpy::{PyArray1, PyArray2, PyArrayDyn, PyArrayLike1, PyArrayMethods};
use pyo3::prelude::*;
use zrf_game::LONGEST_ROLL;
use zrf_vm::Machine;

use crate::error::{Error, raised};
use crate::game::Game;
use crate::legal::{Legal, Trouble};
use crate::space::Space;

/// Fewer games than this are not worth a thread.
const LEAST_SHARE: usize = 64;
const MOST_BYTES: usize = 16 << 30;

struct Episode {
    machine: Machine,
    legal: Legal,
    dice: Box<dyn FnMut(usize) -> usize + Send + Sync>,
}

/// One game's part of each array.
struct Row<'a> {
    episode: &'a mut Episode,
    /// Its move's place among the legal ones. With none, it begins again.
    choice: Option<usize>,
    observation: &'a mut [f32],
    mask: &'a mut [bool],
    rewards: &'a mut [f32],
    player: &'a mut i32,
    done: &'a mut bool,
}

impl Episode {
    /// Throws the dice, and lists the next player's moves in `mask`.
    fn come_to_choice(&mut self, space: &Space, mask: &mut [bool]) -> Result<(), Trouble> {
        for _ in 0..LONGEST_ROLL {
            if !self.machine.is_up_to_dice() || !self.machine.play_random(&mut self.dice)? {
                break;
            }
        }
        mask.fill(false);
        self.legal.find(space.actions(), &mut self.machine, mask)
    }
}

impl Row<'_> {
    fn step(&mut self, space: &Space, start: &Machine, max_moves: usize) -> Result<(), Trouble> {
        let episode = &mut *self.episode;
        self.rewards.fill(0.0);
        *self.done = false;
        if let Some(index) = self.choice {
            episode.legal.play(&mut episode.machine, index)?;
            episode.come_to_choice(space, self.mask)?;
            *self.done = episode.legal.numbers.is_empty()
                || episode.machine.moves_played() >= start.moves_played() + max_moves;
        }
        if *self.done {
            self.rewards
                .iter_mut()
                .zip(space.returns(episode.machine.outcome()?))
                .for_each(|(reward, sign)| *reward = sign as f32);
        }
        if *self.done || self.choice.is_none() {
            episode.machine.clone_from(start);
            episode.come_to_choice(space, self.mask)?;
        }
        let seat = space.seat_to_move(&episode.machine).unwrap_or(0);
        *self.player = seat as i32;
        self.observation.fill(0.0);
        Ok(space.observe(&mut episode.machine, seat, self.observation)?)
    }
}

#[pyclass(module = "zrf")]
pub struct Batch {
    game: Game,
    episodes: Vec<Episode>,
    max_moves: usize,
    threads: usize,
    #[pyo3(get)]
    observations: Py<PyArrayDyn<f32>>,
    #[pyo3(get)]
    masks: Py<PyArray2<bool>>,
    #[pyo3(get)]
    rewards: Py<PyArray2<f32>>,
    #[pyo3(get)]
    players: Py<PyArray1<i32>>,
    #[pyo3(get)]
    done: Py<PyArray1<bool>>,
}

impl Batch {
    fn advance(&mut self, py: Python, choices: Vec<Option<usize>>) -> PyResult<()> {
        let (space, start, max_moves) = (&*self.game.space, self.game.inner.machine(), self.max_moves);
        let (mut observations, mut masks) =
            (self.observations.bind(py).try_readwrite()?, self.masks.bind(py).try_readwrite()?);
        let (mut rewards, mut players) =
            (self.rewards.bind(py).try_readwrite()?, self.players.bind(py).try_readwrite()?);
        let mut done = self.done.bind(py).try_readwrite()?;
        let arrays = (observations.as_slice_mut()?.chunks_mut(space.planes.size()))
            .zip(masks.as_slice_mut()?.chunks_mut(space.actions().count()))
            .zip(rewards.as_slice_mut()?.chunks_mut(space.seats.len()))
            .zip(players.as_slice_mut()?.iter_mut().zip(done.as_slice_mut()?));
        let row = |((episode, choice), (((observation, mask), rewards), (player, done)))| Row {
            episode,
            choice,
            observation,
            mask,
            rewards,
            player,
            done,
        };
        let mut rows: Vec<Row> = self.episodes.iter_mut().zip(choices).zip(arrays).map(row).collect();
        let share = rows.len().div_ceil(self.threads).max(LEAST_SHARE);
        let work = |rows: &mut [Row]| rows.iter_mut().try_for_each(|row| row.step(space, start, max_moves));
        let stepped = py.detach(|| {
            std::thread::scope(|scope| {
                let mut shares = rows.chunks_mut(share);
                let own = shares.next().unwrap_or_default();
                let others: Vec<_> = shares.map(|rows| scope.spawn(|| work(rows))).collect();
                others.into_iter().fold(work(own), |all, other| {
                    all.and(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                })
            })
        });
        stepped.map_err(|trouble| raised(trouble.in_game(&self.game.inner)))
    }
}

#[pymethods]
impl Batch {
    #[new]
    #[pyo3(signature = (game, size, *, seed=0, variant=None, max_moves=1000, threads=None))]
    fn new(
        py: Python,
        game: PathBuf,
        size: usize,
        seed: u64,
        variant: Option<Bound<PyAny>>,
        max_moves: usize,
        threads: Option<usize>,
    ) -> PyResult<Batch> {
        let game = Game::open(&game, variant.map(|it| it.to_string()).as_deref())?;
        let (space, threads) = (
            game.space.clone(),
            threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from)),
        );
        if space.seats.is_empty()
            || size == 0
            || size.saturating_mul(4 * space.planes.size() + space.actions().count()) > MOST_BYTES
        {
            return Err(Error::new_err(format!(
                "a batch needs a player and a game, and its arrays have a limit of {} GB",
                MOST_BYTES >> 30
            )));
        }
        let episode = |stream| Episode {
            machine: game.inner.machine().clone(),
            legal: Legal::default(),
            dice: Box::new(zrf_playtest::dice(seed, stream)),
        };
        let mut batch = Batch {
            episodes: (0..size as u64).map(episode).collect(),
            observations: PyArrayDyn::zeros(py, [&[size], &space.planes.shape[..]].concat(), false).unbind(),
            masks: PyArray2::zeros(py, [size, space.actions().count()], false).unbind(),
            rewards: PyArray2::zeros(py, [size, space.seats.len()], false).unbind(),
            players: PyArray1::zeros(py, size, false).unbind(),
            done: PyArray1::zeros(py, size, false).unbind(),
            threads: threads.max(1),
            game,
            max_moves,
        };
        batch.reset(py).map(|()| batch)
    }

    fn reset(&mut self, py: Python) -> PyResult<()> {
        self.advance(py, vec![None; self.episodes.len()])
    }

    fn step(&mut self, py: Python, actions: PyArrayLike1<i64, numpy::AllowTypeChange>) -> PyResult<()> {
        let actions = actions.as_array();
        if actions.len() != self.episodes.len() {
            return Err(Error::new_err(format!(
                "this batch needs {} actions, and not {}",
                self.episodes.len(),
                actions.len()
            )));
        }
        let choose =
            |(index, (episode, &action)): (usize, (&Episode, &i64))| match episode.legal.index_of(action) {
                // The dice may end a game before anybody has moved.
                None if !episode.legal.numbers.is_empty() => {
                    Err(Error::new_err(format!("action {action} is not legal in game {index}")))
                }
                choice => Ok(choice),
            };
        let choices = self.episodes.iter().zip(actions).enumerate().map(choose).collect::<PyResult<_>>()?;
        self.advance(py, choices)
    }

    fn random_actions<'py>(&mut self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        let draw = |Episode { legal, dice, .. }: &mut Episode| {
            legal.numbers.get(dice(legal.numbers.len().max(1))).map_or(0, |&it| i64::from(it))
        };
        PyArray1::from_iter(py, self.episodes.iter_mut().map(draw))
    }

    fn __len__(&self) -> usize {
        self.episodes.len()
    }
}
