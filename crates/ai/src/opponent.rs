//! A player of one game, who remembers what its earlier searches found.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rustc_hash::FxHashMap;
use zrf_rules::Player;
use zrf_rules::hints::Method;
use zrf_solver::{Limits, Problem, Status};
use zrf_vm::{Fault, Machine, Move, Moves};
use zrf_vm::{Program, Setup};

use crate::alpha_beta::AlphaBeta;
use crate::budget::Watch;
use crate::hidden::{self, Belief, World};
use crate::mcts::Mcts;
use crate::task::Task;
use crate::{Budget, Generator, Judgement, Knowledge, Level, Settings, Terms, Thought};

/// A simulated game is many nodes, and tells as much as a few of alpha-beta's.
const MCTS_NODES_PER_NODE: u64 = 10;
/// For a puzzle, where the search has no limit of time.
const SOLVING_TIME: Duration = Duration::from_secs(10);

pub struct Opponent {
    knowledge: Arc<Knowledge>,
    settings: Settings,
    generator: Generator,
    alpha_beta: AlphaBeta,
    mcts: Mcts,
    /// The rest of a puzzle's solution, each move with the state key from which it is played.
    plan: Vec<(u64, Move)>,
    /// In a game with hidden information: what it makes of that, for each side that it has played.
    beliefs: FxHashMap<Player, Belief>,
    /// Where some of these moves are legal, it chooses among them alone.
    pub only: Vec<Move>,
}

impl Opponent {
    pub fn new(knowledge: Arc<Knowledge>, settings: Settings) -> Opponent {
        Opponent {
            knowledge,
            generator: Generator::seed_from_u64(settings.seed),
            settings,
            alpha_beta: AlphaBeta::default(),
            mcts: Mcts::default(),
            plan: Vec::new(),
            beliefs: FxHashMap::default(),
            only: Vec::new(),
        }
    }

    pub fn knowledge(&self) -> &Arc<Knowledge> {
        &self.knowledge
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn method(&self) -> Method {
        self.settings.method.unwrap_or_else(|| self.knowledge.method())
    }

    /// Chooses a move, if there is one. Setting `interrupt` makes it choose at once. `report` hears of
    /// each step forward.
    pub fn think(
        &mut self,
        machine: &Machine,
        budget: Budget,
        interrupt: &AtomicBool,
        report: &mut dyn FnMut(&Thought),
    ) -> Result<Option<Thought>, Fault> {
        let (began, mut machine, mut moves) = (Instant::now(), machine.clone(), Moves::default());
        let unsearched = |chosen: &Move| Thought::new(vec![chosen.clone()], Judgement::Lead(0), 0);
        let handicap = self.settings.level.handicap();
        if machine.rules().hiding.is_some() && !machine.is_up_to_dice() {
            let (views, offers) = (hidden::views(&machine)?, machine.offers()?);
            let choices: Vec<Move> = offers.iter().map(|offer| offer.seen.clone()).collect();
            let watch = Watch::new(self.narrowed(budget, Method::AlphaBeta, choices.len()), began, interrupt);
            let thought = self.think_unseen(machine.program(), &views, &choices, &watch)?;
            let real =
                |seen: &Move| offers.iter().filter(|it| it.seen == *seen).map(|it| it.real.clone()).collect();
            return Ok(thought
                .map(|thought| Thought { line: real(&thought.line[0]), ..thought })
                .inspect(|it| report(it)));
        }
        if machine.is_up_to_dice() || self.only.is_empty() && self.generator.random_bool(handicap.slip) {
            return Ok(machine.weighted_moves()?.choose(&mut self.generator).map(unsearched));
        }
        machine.generate(&mut moves)?;
        if moves.is_empty() {
            return Ok(None);
        }
        if let Some(solved) = self.solve_puzzle(&mut machine, budget, interrupt)? {
            let thought = Thought { elapsed: began.elapsed(), ..solved };
            report(&thought);
            return Ok(Some(thought));
        }
        let choices = moves.len();
        // Only alpha-beta can leave moves out, or vouch for a depth.
        let needs_alpha_beta = machine.narrow(&mut moves, &self.only)
            || budget.depth.is_some() && self.settings.method.is_none();
        let method = if needs_alpha_beta { Method::AlphaBeta } else { self.method() };
        let watch = Watch::new(self.narrowed(budget, method, choices), began, interrupt);
        let task = Task {
            machine: &machine,
            moves: &moves,
            knowledge: &self.knowledge,
            settings: &self.settings,
            watch: &watch,
            seed: self.generator.random(),
        };
        let thought = match method {
            Method::AlphaBeta => self.alpha_beta.think(&task, report),
            Method::Mcts => self.mcts.think(&task, report),
        };
        Ok(Some(Thought { nodes: watch.nodes(), elapsed: watch.elapsed(), ..thought }))
    }

    /// Chooses among moves as the player to move knows them, by that player's views alone.
    fn think_unseen(
        &mut self,
        program: &Arc<Program>,
        views: &[Setup],
        choices: &[Move],
        watch: &Watch,
    ) -> Result<Option<Thought>, Fault> {
        let Some((view, any)) = views.last().zip(choices.choose(&mut self.generator)) else {
            return Ok(None);
        };
        let player = program.rules().turns[view.turn].actor;
        let belief = self.beliefs.entry(player).or_insert_with(|| Belief::new(player, self.settings.seed));
        let worlds = belief.follow(program, views)?.iter().map(|world| World::new(world.clone(), choices));
        let (worlds, seed) = (worlds.collect::<Result<Vec<_>, _>>()?, self.generator.random());
        if self.generator.random_bool(self.settings.level.handicap().slip) {
            return Ok(Some(Thought::new(vec![any.clone()], Judgement::Lead(0), 0)));
        }
        let World { machine, moves, .. } = &worlds[0];
        let task = Task { machine, moves, knowledge: &self.knowledge, settings: &self.settings, watch, seed };
        Ok(Some(hidden::choose(&mut self.alpha_beta, &task, &worlds, choices)))
    }

    /// What is left of a budget after the level, and with no choice to make.
    fn narrowed(&self, budget: Budget, method: Method, choices: usize) -> Budget {
        let scale = if method == Method::Mcts { MCTS_NODES_PER_NODE } else { 1 };
        let by_level = self.settings.level.handicap().nodes.map(|nodes| nodes * scale);
        // A forced move needs only a judgement to report.
        let by_choice = (choices == 1 && budget.depth.is_none()).then_some(500 * scale);
        Budget { nodes: [budget.nodes, by_level, by_choice].into_iter().flatten().min(), ..budget }
    }

    /// A puzzle is better solved than judged. A limit of nodes or a level asks for a repeatable answer, which the
    /// solver's clock would spoil.
    fn solve_puzzle(
        &mut self,
        machine: &mut Machine,
        budget: Budget,
        interrupt: &AtomicBool,
    ) -> Result<Option<Thought>, Fault> {
        if self.knowledge.study.contestants.len() != 1
            || budget.nodes.is_some()
            || self.settings.level != Level::BEST
            || self.settings.method.is_some()
        {
            return Ok(None);
        }
        let mut nodes = 0;
        if !self.plan.iter().any(|(key, _)| *key == machine.state_key()) {
            let time = budget.usual_time.or(budget.time).unwrap_or(SOLVING_TIME) / 3 * 2;
            let limits = Limits { time, memory: self.settings.memory, threads: self.settings.threads };
            let problem = Problem { within: budget.depth, ..Problem::direct(limits) };
            let solution = zrf_solver::solve(machine, &problem, interrupt, &|_| ())?;
            nodes = solution.positions;
            self.plan.clear();
            if solution.status == Status::None && budget.depth.is_none() {
                let any = machine.legal_moves()?.choose(&mut self.generator).cloned();
                return Ok(
                    any.map(|any| Thought { nodes, ..Thought::new(vec![any], Judgement::Unwinnable, 0) })
                );
            }
            if solution.status == Status::Solved && !solution.needs_luck {
                let mut ahead = machine.clone();
                for chosen in solution.line {
                    self.plan.push((ahead.state_key(), chosen.clone()));
                    ahead.play(&chosen)?;
                }
            }
        }
        let next = self.plan.iter().rposition(|(key, _)| *key == machine.state_key());
        Ok(next.map(|next| {
            let line: Vec<Move> = self.plan[next..].iter().map(|(_, chosen)| chosen.clone()).collect();
            let depth = line.len() as u32;
            Thought { nodes, ..Thought::new(line, Judgement::WinIn(depth), depth) }
        }))
    }

    /// How the player to move stands, judged without looking ahead.
    pub fn evaluate(&self, machine: &Machine) -> Result<Terms, Fault> {
        self.evaluate_for(machine, machine.turn().actor)
    }

    pub fn evaluate_for(&self, machine: &Machine, player: Player) -> Result<Terms, Fault> {
        self.knowledge.position(machine, player).terms()
    }
}
