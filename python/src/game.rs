//! `zrf.Game`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use numpy::{PyArray1, PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyType;
use zrf_ai::{Budget, Knowledge, Level, Opponent, Settings};
use zrf_exchange::How;
use zrf_game::{Past, Viewer};
use zrf_notation::{Style, write_position};
use zrf_package::Store;
use zrf_picture::{Choices, Gallery, Scene, Snapshot, View};
use zrf_rules::Id;
use zrf_solver::{Limits, Problem, Status};
use zrf_vm::{Machine, Move};

use crate::error::{Error, raised};
use crate::legal::Legal;
use crate::space::{Space, loader};
use crate::thinking::interruptibly;

/// OpenSpiel's numbers for those.
pub const CHANCE: i32 = -1;
pub const TERMINAL: i32 = -4;
const PICTURE_PIXELS: u32 = 400;
const SOLVER_BYTES: usize = 1 << 30;

/// By fingerprint, since numbering a game's actions takes a moment.
static SPACES: LazyLock<Mutex<BTreeMap<String, Arc<Space>>>> = LazyLock::new(Mutex::default);

/// The position text of its start, and the moves since.
type Pickled = (String, Vec<String>);

#[pyclass(module = "zrf")]
pub struct Game {
    pub inner: zrf_game::Game,
    pub space: Arc<Space>,
    /// Of this position, once they have been asked for.
    legal: Option<Legal>,
}

impl Game {
    pub fn open(game: &Path, variant: Option<&str>) -> PyResult<Game> {
        let (record, _) =
            zrf_exchange::open(&loader(), game, How { variant, ..How::default() }).map_err(raised)?;
        let mut inner = record.into_game();
        inner.check_playable().map_err(raised)?;
        inner.show_to(Viewer::Mover);
        let mut spaces = SPACES.lock().unwrap_or_else(PoisonError::into_inner);
        let space = spaces
            .entry(inner.fingerprint().to_owned())
            .or_insert_with(|| Arc::new(Space::new(&inner)))
            .clone();
        Ok(Game { inner, space, legal: None })
    }

    fn legal(&mut self) -> PyResult<&Legal> {
        if self.legal.is_none() {
            let (actions, mut legal) = (self.space.actions(), Legal::default());
            let found = self
                .inner
                .examine(|machine| Ok(legal.find(actions, machine, &mut vec![false; actions.count()])));
            found.and_then(|found| found.map_err(|trouble| trouble.in_game(&self.inner))).map_err(raised)?;
            self.legal = Some(legal);
        }
        Ok(self.legal.get_or_insert_default())
    }

    /// Each legal move with its number.
    fn numbered(&mut self) -> PyResult<Vec<(u32, Move)>> {
        self.legal()?;
        let each = |legal: &Legal| {
            legal
                .numbers
                .iter()
                .enumerate()
                .map(|(index, &number)| (number, legal.get(self.inner.machine(), index)))
                .collect()
        };
        Ok(self.legal.as_ref().map(each).unwrap_or_default())
    }

    fn move_of(&mut self, action: i64) -> PyResult<Move> {
        let index = self.legal()?.index_of(action);
        let chosen =
            self.legal.as_ref().zip(index).map(|(legal, index)| legal.get(self.inner.machine(), index));
        chosen.ok_or_else(|| Error::new_err(format!("action {action} is not legal in this position")))
    }

    fn seat(&self, player: i64) -> PyResult<usize> {
        let seat = usize::try_from(player).ok().filter(|&seat| seat < self.space.seats.len());
        seat.ok_or_else(|| Error::new_err(format!("this game has no seat {player}")))
    }

    /// The texts of moves that follow one another from a position.
    fn written(
        mut game: zrf_game::Game,
        line: impl IntoIterator<Item = Move>,
        style: Style,
    ) -> Result<Vec<String>, zrf_game::Error> {
        game.show_to(Viewer::Referee);
        line.into_iter()
            .map(|chosen| {
                game.describe(&chosen, style).and_then(|played| game.play(chosen).map(|()| played.text))
            })
            .collect()
    }
}

fn seconds(time: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(time)
        .map_err(|_| Error::new_err(format!("{time} is not a number of seconds")))
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (game, variant=None, position=None))]
    fn new(game: PathBuf, variant: Option<Bound<PyAny>>, position: Option<&str>) -> PyResult<Game> {
        let mut game = Game::open(&game, variant.map(|it| it.to_string()).as_deref())?;
        position.map_or(Ok(()), |text| game.inner.set_position(text)).map_err(raised)?;
        Ok(game)
    }

    #[getter]
    fn title(&self) -> &str {
        &self.inner.rules().about.title
    }

    #[getter]
    fn players(&self) -> Vec<&str> {
        self.space.seats.iter().map(|&player| &self.inner.rules().players[player]).collect()
    }

    #[getter]
    fn has_chance(&self) -> bool {
        self.inner.rules().has_dice()
    }

    #[getter]
    fn has_hidden_information(&self) -> bool {
        self.inner.rules().hiding.is_some()
    }

    #[getter]
    fn has_stakes(&self) -> bool {
        self.inner.rules().stake.is_some()
    }

    #[getter]
    fn num_actions(&self) -> usize {
        self.space.actions().count()
    }

    #[getter]
    fn observation_shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, pyo3::types::PyTuple>> {
        pyo3::types::PyTuple::new(py, &self.space.planes.shape)
    }

    #[getter]
    fn plane_names(&self) -> Vec<String> {
        self.space.planes.names.clone()
    }

    #[getter]
    fn positions(&self) -> Vec<&str> {
        self.inner.rules().board.positions.names().collect()
    }

    #[getter]
    fn links(&self) -> Vec<(usize, usize, &str)> {
        let board = &self.inner.rules().board;
        let from = |at: zrf_rules::Pos| {
            board.directions.ids().filter_map(move |way| {
                Some((at.index(), board.link(at, way)?.index(), &board.directions[way]))
            })
        };
        board.positions.ids().flat_map(from).collect()
    }

    #[getter]
    fn current_player(&mut self) -> PyResult<i32> {
        Ok(if self.is_terminal()? {
            TERMINAL
        } else {
            self.space.seat_to_move(self.inner.machine()).map_or(CHANCE, |seat| seat as i32)
        })
    }

    fn legal_actions(&mut self) -> PyResult<Vec<u32>> {
        let mut numbers = self.legal()?.numbers.clone();
        numbers.sort_unstable();
        Ok(numbers)
    }

    fn chance_outcomes(&mut self) -> PyResult<Vec<(u32, f64)>> {
        if !self.inner.is_up_to_dice() {
            return Ok(Vec::new());
        }
        let (all, mut numbered) =
            (self.inner.examine(Machine::weighted_moves).map_err(raised)?, self.numbered()?);
        numbered.sort();
        Ok(numbered
            .into_iter()
            .map(|(number, chosen)| {
                (number, all.iter().filter(|&it| *it == chosen).count() as f64 / all.len() as f64)
            })
            .collect())
    }

    fn apply(&mut self, action: i64) -> PyResult<()> {
        let chosen = self.move_of(action)?;
        self.legal = None;
        self.inner.play(chosen).map_err(raised)
    }

    fn play(&mut self, text: &str) -> PyResult<()> {
        self.legal = None;
        self.inner.play_text(text).map_err(raised)
    }

    fn undo(&mut self) -> PyResult<()> {
        self.legal = None;
        self.inner.undo().map(drop).ok_or_else(|| Error::new_err("there is no move to take back"))
    }

    fn action_to_string(&mut self, action: i64) -> PyResult<String> {
        let (chosen, viewer) =
            (self.move_of(action)?, if self.inner.is_up_to_dice() { Viewer::Referee } else { Viewer::Mover });
        self.inner.show_to(viewer);
        let played = self.inner.describe(&chosen, Style::Native);
        self.inner.show_to(Viewer::Mover);
        Ok(played.map_err(raised)?.text)
    }

    fn is_terminal(&mut self) -> PyResult<bool> {
        Ok(self.legal()?.numbers.is_empty())
    }

    fn returns(&mut self) -> PyResult<Vec<i32>> {
        Ok(self.space.returns(self.inner.outcome().map_err(raised)?).collect())
    }

    fn points(&mut self) -> PyResult<Vec<i32>> {
        let stake = self.inner.points().map_err(raised)?.unwrap_or(1);
        Ok(self.returns()?.into_iter().map(|sign| sign * stake).collect())
    }

    fn observation<'py>(&mut self, py: Python<'py>, player: i64) -> PyResult<Bound<'py, PyArrayDyn<f32>>> {
        let (seat, mut values) = (self.seat(player)?, vec![0.0; self.space.planes.size()]);
        self.inner.examine(|machine| self.space.observe(machine, seat, &mut values)).map_err(raised)?;
        PyArray1::from_vec(py, values).reshape(&self.space.planes.shape[..])
    }

    fn information_state(&self, player: i64) -> PyResult<String> {
        let mut game = self.inner.clone();
        game.show_to(Viewer::Player(self.space.seats[self.seat(player)?]));
        let seen = game.history(Style::Plain).map_err(raised)?.into_iter();
        let moves: String = seen
            .filter_map(
                |past| if let Past::Move { played, .. } = past { Some(played.text + "; ") } else { None },
            )
            .collect();
        let view = game.view().map_err(raised)?;
        Ok(moves + &write_position(game.rules(), &view))
    }

    #[pyo3(signature = (*, time=None, nodes=None, level=10, seed=0, threads=1))]
    fn best_action(
        &mut self,
        py: Python,
        time: Option<f64>,
        nodes: Option<u64>,
        level: u8,
        seed: u64,
        threads: usize,
    ) -> PyResult<u32> {
        let level = Level::new(level).ok_or_else(|| Error::new_err("a level is from 1 to 10"))?;
        let budget = Budget {
            time: time.or(nodes.is_none().then_some(1.0)).map(seconds).transpose()?,
            nodes,
            ..Budget::default()
        };
        let (mut game, space) = (self.inner.clone(), &self.space);
        let thought = interruptibly(py, |stop| {
            let knowledge = space
                .knowledge
                .get()
                .cloned()
                .map_or_else(|| Knowledge::of_game(&game, None).map(Arc::new), Ok)?;
            let settings = Settings { level, seed, threads: threads.clamp(1, 1024), ..Settings::default() };
            let mut opponent = Opponent::new(space.knowledge.get_or_init(|| knowledge).clone(), settings);
            game.examine(|machine| opponent.think(machine, budget, stop, &mut |_| ()))
        })?;
        let best = thought.map_err(raised)?.map(|mut thought| thought.line.swap_remove(0));
        let found = self.numbered()?.into_iter().find(|(_, chosen)| Some(chosen) == best.as_ref());
        found.map(|(number, _)| number).ok_or_else(|| Error::new_err("there is no move to choose"))
    }

    #[pyo3(signature = (*, time=60.0, threads=1))]
    fn solve(&self, py: Python, time: f64, threads: usize) -> PyResult<Option<Vec<String>>> {
        let problem = Problem::direct(Limits {
            time: seconds(time)?,
            memory: SOLVER_BYTES,
            threads: threads.clamp(1, 1024),
        });
        let solution =
            interruptibly(py, |stop| zrf_solver::solve(self.inner.machine(), &problem, stop, &|_| ()))?;
        let solution = solution.map_err(|fault| raised(self.inner.fault(fault)))?;
        match solution.status {
            Status::Solved => {
                Game::written(self.inner.clone(), solution.line, Style::Native).map(Some).map_err(raised)
            }
            Status::None => Ok(None),
            Status::GaveUp(_) => {
                Err(pyo3::exceptions::PyTimeoutError::new_err("the solver ran out of time or memory"))
            }
        }
    }

    #[pyo3(name = "clone")]
    fn copy(&self) -> Game {
        Game { inner: self.inner.clone(), space: self.space.clone(), legal: None }
    }

    fn __deepcopy__(&self, _memo: Bound<PyAny>) -> Game {
        self.copy()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (PathBuf, usize), Pickled)> {
        let (mut start, path) = (self.inner.clone(), self.inner.path());
        let played: Vec<Move> = std::iter::from_fn(|| start.undo()).collect();
        let position = write_position(start.rules(), &start.machine().setup());
        let moves = Game::written(start, played.into_iter().rev(), Style::Saved).map_err(raised)?;
        let source =
            Store::built_in_name(path).map_or_else(|| std::path::absolute(path), |name| Ok(name.into()))?;
        Ok((py.get_type::<Game>(), (source, self.inner.variant() + 1), (position, moves)))
    }

    fn __setstate__(&mut self, state: Pickled) -> PyResult<()> {
        self.inner.show_to(Viewer::Referee);
        let restored = self
            .inner
            .set_position(&state.0)
            .and_then(|()| state.1.iter().try_for_each(|text| self.inner.play_text(text)));
        self.inner.show_to(Viewer::Mover);
        self.legal = None;
        restored.map_err(raised)
    }

    fn __str__(&self) -> String {
        write_position(self.inner.rules(), &self.inner.machine().setup())
    }

    fn _repr_svg_(&mut self) -> PyResult<String> {
        let gallery = Gallery::new(&loader().store, &self.inner, Choices::default()).map_err(raised)?;
        let (snapshot, view) = (
            Snapshot::of(&mut self.inner).map_err(raised)?,
            View { coordinates: true, last_move: true, ..View::default() },
        );
        Ok(Scene::new(&gallery, &snapshot, view).to_svg(Some(PICTURE_PIXELS)))
    }
}
