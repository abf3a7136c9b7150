//! The VM as other crates see it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use zrf_rules::{FormulaId, Pos, Rules, Turn};

use crate::flow::Duplicates;
use crate::list::MoveList;
use crate::moves;
use crate::runner::{Runner, Scratch};
use crate::shape::{General, with_shape};
use crate::state::{Checkpoint, State};
use crate::{Action, Fault, Move, Outcome, Partial, Program, Setup};

/// A position of one game, with the moves that led to it. Clone it to use it on another thread.
#[derive(Clone)]
pub struct Machine {
    program: Arc<Program>,
    state: State,
    scratch: Scratch,
    played: Vec<Checkpoint>,
}

/// The legal moves of one position, in a form that a search can reuse without allocating.
#[derive(Clone, Debug, Default)]
pub struct Moves(MoveList);

impl Moves {
    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// How a game of chosen moves went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Playout {
    pub moves: u64,
    /// `None` if it was stopped first.
    pub outcome: Option<Outcome>,
}

/// Evaluates `$body` with the fastest runner for a machine, and leaves the position as it was.
macro_rules! look {
    ($machine:expr, |$runner:ident| $body:expr) => {{
        let Machine { program, state, scratch, .. } = $machine;
        let before = state.checkpoint();
        scratch.begin_position();
        let result = with_shape!(program, |shape| {
            let mut $runner = Runner { program, state, scratch, shape };
            let result = $body;
            $runner.rewind(&before);
            result
        });
        result.map_err(|fault: Box<Fault>| {
            *scratch = Scratch::default();
            *fault
        })
    }};
}

mod search;

impl Machine {
    /// Starts from the rules' own set-up.
    pub fn new(program: Arc<Program>) -> Machine {
        let setup = Setup::initial(&program.rules);
        Machine::from_setup(program, &setup)
    }

    /// No goal is tested on `setup`, and it has no history.
    pub fn from_setup(program: Arc<Program>, setup: &Setup) -> Machine {
        let (mut state, mut scratch) = (State::new(&program.rules, setup), Scratch::default());
        let before = state.checkpoint();
        let mut runner =
            Runner { program: &program, state: &mut state, scratch: &mut scratch, shape: General {} };
        // If the rules fail here, they will again when the moves are asked for.
        if setup.partial.is_none() && runner.record_occurrence().is_err() {
            runner.rewind(&before);
            scratch = Scratch::default();
        }
        Machine { program, state, scratch, played: Vec::new() }
    }

    /// Lets play go on although a goal or repetition has ended the game.
    pub fn resume(&mut self) {
        self.state.header.outcome = None;
    }

    #[inline]
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.program.rules
    }

    /// A copy of the position, for the questions that only tools ask.
    pub fn inspect(&self) -> crate::inspect::Inspector {
        crate::inspect::Inspector {
            program: self.program.clone(),
            state: self.state.clone(),
            scratch: Scratch::default(),
        }
    }

    pub fn setup(&self) -> Setup {
        self.state.to_setup()
    }

    /// The index of the current entry of the turn order.
    #[inline]
    pub fn turn_index(&self) -> usize {
        self.state.header.turn as usize
    }

    #[inline]
    pub fn turn(&self) -> Turn {
        self.rules().turns[self.turn_index()]
    }

    /// The chain of partial moves that is under way.
    #[inline]
    pub fn partial(&self) -> Option<Partial> {
        self.state.header.partial
    }

    /// A hash of what repetition compares.
    pub fn repetition_key(&self) -> u64 {
        self.state.repetition_key()
    }

    /// A hash of all that decides the moves and goals, but for the history.
    #[inline]
    pub fn state_key(&self) -> u64 {
        self.state.state_key(self.program.reads_last_move, self.program.endings.reads_captures)
    }

    /// The distinct legal moves, in an order that is the same on every tier. A finished game has none.
    pub fn legal_moves(&mut self) -> Result<Vec<Move>, Fault> {
        self.moves(Duplicates::Merge)
    }

    /// The legal moves, each as often as the rules generate it: a random player's odds.
    pub fn weighted_moves(&mut self) -> Result<Vec<Move>, Fault> {
        self.moves(Duplicates::Keep)
    }

    fn moves(&mut self, duplicates: Duplicates) -> Result<Vec<Move>, Fault> {
        look!(self, |runner| runner
            .owned_moves(|runner, list| runner.legal::<false>(duplicates, list).map(drop)))
        .map(sorted)
    }

    /// The distinct moves other than a pass, among them those that would leave a royal piece attacked.
    pub fn unchecked_moves(&mut self) -> Result<Vec<Move>, Fault> {
        look!(self, |runner| runner.owned_moves(|runner, list| runner.unchecked(Duplicates::Merge, list)))
            .map(sorted)
    }

    /// Whether one of [`unchecked_moves`](Self::unchecked_moves) is legal.
    pub fn passes_check(&mut self, chosen: &Move) -> Result<bool, Fault> {
        look!(self, |runner| runner.with_listed(chosen.actions(), Runner::passes_check))
    }

    /// Plays a move without asking whether it is legal. Its names must be of these rules.
    pub fn play(&mut self, chosen: &Move) -> Result<(), Fault> {
        self.play_actions(chosen.actions())
    }

    /// [`play`](Self::play), for a move that is kept in the caller's own store.
    pub fn play_actions(&mut self, actions: &[Action]) -> Result<(), Fault> {
        let before = self.state.checkpoint();
        let Machine { program, state, scratch, .. } = self;
        let played =
            with_shape!(program, |shape| Runner { program, state, scratch, shape }.play_actions(actions));
        self.keep(before, played)
    }

    /// Replaces `moves` with the distinct legal moves. Their order is the same each time, but not on every tier.
    pub fn generate(&mut self, moves: &mut Moves) -> Result<(), Fault> {
        moves.0.clear();
        look!(self, |runner| runner.legal::<false>(Duplicates::Merge, &mut moves.0)).map(drop)
    }

    /// Plays one of the moves that were generated in this position.
    pub fn play_generated(&mut self, moves: &Moves, index: usize) -> Result<(), Fault> {
        let before = self.state.checkpoint();
        let Machine { program, state, scratch, .. } = self;
        let played = with_shape!(program, |shape| Runner { program, state, scratch, shape }
            .play(&moves.0, moves.0.handles[index]));
        self.keep(before, played)
    }

    pub fn generated(&self, moves: &Moves, index: usize) -> Move {
        Move::new(self.program.actions(&moves.0, moves.0.handles[index]))
    }

    /// [`Move::key`] of a generated move.
    pub fn generated_key(&self, moves: &Moves, index: usize) -> u64 {
        moves::key(self.program.actions(&moves.0, moves.0.handles[index]))
    }

    /// Records a move for undo, or takes it back if the rules failed on it.
    fn keep(&mut self, before: Checkpoint, played: Result<(), Box<Fault>>) -> Result<(), Fault> {
        self.played.push(before);
        self.scratch.begin_position();
        played.map_err(|fault| {
            self.scratch = Scratch::default();
            self.undo();
            *fault
        })
    }

    /// How many moves can be taken back.
    pub fn moves_played(&self) -> usize {
        self.played.len()
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> bool {
        let Machine { program, state, scratch, played } = self;
        played
            .pop()
            .map(|before| {
                with_shape!(program, |shape| Runner { program, state, scratch, shape }.rewind(&before))
            })
            .is_some()
    }

    /// `None` while the game goes on.
    pub fn outcome(&mut self) -> Result<Option<Outcome>, Fault> {
        look!(self, |runner| runner.outcome())
    }

    /// The outcome if a goal or repetition has ended the game. It costs nothing, and does not notice
    /// that there is no move.
    #[inline]
    pub fn goal_outcome(&self) -> Option<Outcome> {
        self.state.header.outcome
    }

    #[inline]
    pub fn clock(&self) -> u16 {
        self.state.header.clock
    }

    /// Whether a royal piece of the player to move is attacked.
    pub fn in_check(&mut self) -> Result<bool, Fault> {
        look!(self, |runner| runner.in_check(runner.turn().actor))
    }

    /// Whether the turn before has left its player in check, as only a set-up position can have it.
    pub fn was_left_in_check(&mut self) -> Result<bool, Fault> {
        let last = self.program.turns[self.rules().turn_before(self.turn_index())];
        Ok(last.guards_royals
            && self.partial().is_none()
            && look!(self, |runner| runner.in_check(last.actor))?)
    }

    /// The value of one of the rules' formulas for the player to move, at a position or else where the
    /// last move ended. A condition's is 1 or 0.
    pub fn evaluate(&mut self, formula: FormulaId, at: Option<Pos>) -> Result<i32, Fault> {
        let (side, at) = (self.turn().actor, at.or(self.state.header.last_to).unwrap_or_default());
        look!(self, |runner| runner.general().evaluate(formula, side, at))
    }

    /// Counts the sequences of `depth` turns. A chain of partial moves is one turn, and no game ends
    /// by repetition.
    pub fn perft(&mut self, depth: u32) -> Result<u64, Fault> {
        look!(self, |runner| runner.perft(None, depth, &AtomicBool::new(false)))
    }

    /// The same, or its part that begins with one legal move. It gives `None` soon after `stop` is raised.
    pub fn perft_until(
        &mut self,
        first: Option<&Move>,
        depth: u32,
        stop: &AtomicBool,
    ) -> Result<Option<u64>, Fault> {
        let count = look!(self, |runner| runner.perft(first.map(Move::actions), depth, stop))?;
        Ok((!stop.load(Ordering::Relaxed)).then_some(count))
    }

    /// Plays on for at most `max_moves`, then returns to this position. `choose` picks an index
    /// below the number that it is given; if it does so evenly, all legal moves are equally likely.
    pub fn playout(
        &mut self,
        max_moves: u64,
        choose: &mut dyn FnMut(usize) -> usize,
    ) -> Result<Playout, Fault> {
        let Machine { program, state, scratch, .. } = self;
        Runner { program, state, scratch, shape: General {} }.note_unmet_goals();
        look!(self, |runner| runner.playout(max_moves, choose))
    }

    /// The move with which a [`playout`](Self::playout) would begin, if there is one.
    pub fn random_move(&mut self, choose: &mut dyn FnMut(usize) -> usize) -> Result<Option<Move>, Fault> {
        look!(self, |runner| runner.play_random(choose, |actions| Move::new(actions)))
    }
}

fn sorted(mut moves: Vec<Move>) -> Vec<Move> {
    moves.sort_unstable_by(|a, b| (a.is_pass(), a).cmp(&(b.is_pass(), b)));
    moves
}
