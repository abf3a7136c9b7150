//! The VM as other crates see it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use zrf_rules::{FormulaId, PieceType, Pos, Rules, Turn};

use crate::board::{Checkpoint, General, Outcome, Partial, Setup, State};
use crate::execute::{Duplicates, Executor, Purpose, Scratch, Vm, in_check};
use crate::fast::{Cache, last_move_matters};
use crate::fault::Fault;
use crate::moves::{self, Action, Content, Move, MoveId, MoveList};
use crate::plain::Plain;
use crate::play::playout::{Playout, play_random, playout};
use crate::play::turn::{play_if_legal, play_one};
use crate::play::{candidates, endings, ids, legal, perft, rights};
use crate::program::{Program, Tier, plain_vm};

#[macro_use]
mod dispatch;
mod search;
mod stages;
mod views;

/// A position of one game, with the moves that led to it. Clone it to use it on another thread.
#[derive(Clone)]
pub struct Machine {
    program: Arc<Program>,
    state: State,
    scratch: Scratch,
    cache: Cache,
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

impl Machine {
    /// Starts from the rules' own set-up.
    pub fn new(program: Arc<Program>) -> Machine {
        let setup = Setup::initial(program.rules());
        Machine::from_setup(program, &setup)
    }

    /// No goal is tested on `setup`, and it has no history.
    pub fn from_setup(program: Arc<Program>, setup: &Setup) -> Machine {
        let mut state = State::new(program.rules(), setup);
        if program.tier != Tier::Plain {
            program.compiled().prepare(&mut state);
        }
        let (scratch, cache, played) = Default::default();
        let mut machine = Machine { program, state, scratch, cache, played };
        let before = machine.state.checkpoint();
        if setup.partial.is_none() {
            let recorded = with_general_vm!(&mut machine, |vm| rights::record_occurrence(vm, None));
            // If the rules fail here, they will again when the moves are asked for.
            _ = machine.keep(before, recorded.map(drop));
            machine.played.clear();
        }
        machine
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
        self.program.rules()
    }

    /// The position with no way back, for the questions that only tools ask.
    pub(crate) fn snapshot(&self) -> Machine {
        let (scratch, cache, played) = Default::default();
        Machine { program: self.program.clone(), state: self.state.clone(), scratch, cache, played }
    }

    /// Runs a task on the plain tier, and leaves the position as it was.
    pub(crate) fn look_plainly<T>(
        &mut self,
        task: impl FnOnce(&mut Vm<Plain>) -> Result<T, Box<Fault>>,
    ) -> Result<T, Fault> {
        let before = self.begin_look();
        let result = task(&mut plain_vm(&self.program.game, &mut self.state, &mut self.scratch));
        self.end_look(&before, result)
    }

    #[inline(always)]
    fn begin_look(&mut self) -> Checkpoint {
        self.scratch.begin_position();
        self.state.checkpoint()
    }

    #[inline(always)]
    fn end_look<T>(&mut self, before: &Checkpoint, result: Result<T, Box<Fault>>) -> Result<T, Fault> {
        self.state.rewind::<General>(before);
        result.map_err(|fault| {
            self.scratch = Scratch::default();
            *fault
        })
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

    /// A hash of all that decides the moves and goals, but for the history and the clock. It has the last
    /// move in it only where some piece could do otherwise because of that.
    #[inline]
    pub fn state_key(&self) -> u64 {
        self.state.state_key(self.last_move_matters(), self.program.game.endings.reads_captures)
    }

    /// The state key that the position would have, were each piece on the image of its position, and of the image of its
    /// type. Only the top of a stack is moved. There is none in the middle of a chain, or if the last move matters.
    #[inline]
    pub fn key_of_image(&self, positions: &[Pos], types: &[PieceType]) -> Option<u64> {
        if self.partial().is_some() || self.last_move_matters() {
            return None;
        }
        let key = self.state.state_key(false, self.program.game.endings.reads_captures);
        Some(key ^ self.state.key_change_of_image(positions, types))
    }

    #[inline(always)]
    fn last_move_matters(&self) -> bool {
        let game = &self.program.game;
        game.last_move_outlasts_turn()
            || game.uses.last_move && last_move_matters(game, self.program.compiled(), &self.state)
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
        let mut moves = Moves::default();
        self.list(duplicates, legal::ALL, &mut moves)?;
        Ok(sorted((0..moves.len()).map(|index| self.generated(&moves, index)).collect()))
    }

    fn list(&mut self, duplicates: Duplicates, enough: usize, moves: &mut Moves) -> Result<(), Fault> {
        moves.0.clear();
        look!(self, with_vm, |vm| legal::moves(vm, Purpose::List, duplicates, enough, &mut moves.0)).map(drop)
    }

    /// The distinct moves other than a pass, among them those that would leave a royal piece attacked.
    pub fn unchecked_moves(&mut self) -> Result<Vec<Move>, Fault> {
        look!(self, with_general_vm, |vm| candidates::owned(vm, |vm, list| legal::unchecked(
            vm,
            Duplicates::Merge,
            list
        )))
        .map(sorted)
    }

    /// Whether one of [`unchecked_moves`](Self::unchecked_moves) is legal.
    pub fn passes_check(&mut self, chosen: &Move) -> Result<bool, Fault> {
        look!(self, with_general_vm, |vm| vm.with_move(chosen.actions(), legal::passes_check))
    }

    /// Plays a move without asking whether it is legal. Its names must be of these rules.
    pub fn play(&mut self, chosen: &Move) -> Result<(), Fault> {
        self.play_actions(chosen.actions())
    }

    /// [`play`](Self::play), for a move that is kept in the caller's own store.
    pub fn play_actions(&mut self, actions: &[Action]) -> Result<(), Fault> {
        let before = self.state.checkpoint();
        let played = with_vm!(self, |vm| vm.with_move(actions, play_one));
        self.keep(before, played)
    }

    /// Replaces `moves` with the distinct legal moves. Their order is the same each time, but not on every tier.
    pub fn generate(&mut self, moves: &mut Moves) -> Result<(), Fault> {
        self.list(Duplicates::Merge, legal::ALL, moves)
    }

    /// Plays one of the moves that were generated in this position.
    pub fn play_generated(&mut self, moves: &Moves, index: usize) -> Result<(), Fault> {
        let before = self.state.checkpoint();
        let played = with_vm!(self, |vm| play_one(vm, &moves.0, moves.0.handles[index]));
        self.keep(before, played)
    }

    /// What a generated move does.
    #[inline(always)]
    pub fn actions<'a>(&'a self, moves: &'a Moves, index: usize) -> &'a [Action] {
        match moves.0.handles[index].content() {
            Content::Template(index) => self.program.compiled().tables.templates.actions(index),
            Content::Listed(range) => &moves.0.actions[range],
        }
    }

    pub fn generated(&self, moves: &Moves, index: usize) -> Move {
        Move::new(self.actions(moves, index))
    }

    /// [`Move::key`] of a generated move.
    pub fn generated_key(&self, moves: &Moves, index: usize) -> u64 {
        moves::key(self.actions(moves, index))
    }

    /// `None` for a move that this position does not have.
    pub fn id_of(&mut self, actions: &[Action]) -> Result<Option<MoveId>, Fault> {
        look!(self, with_general_vm, |vm| ids::id_of(vm, actions))
    }

    /// Plays the move that an id names, without listing the others unless priorities or maximal captures make it
    /// depend on them. Returns false, and plays nothing, if there is no such legal move.
    pub fn play_id(&mut self, id: MoveId) -> Result<bool, Fault> {
        let before = self.state.checkpoint();
        let played = with_general_vm!(self, |vm| vm.with_list(|vm, list| match ids::find(vm, id, list)? {
            Some(pass) if id == MoveId::PASS => play_one(vm, list, pass).map(|()| true),
            Some(handle) => play_if_legal(vm, list, handle),
            None => Ok(false),
        }));
        if played == Ok(false) { Ok(false) } else { self.keep(before, played.map(drop)).map(|()| true) }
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
        let Some(before) = self.played.pop() else { return false };
        with_vm!(self, |vm| vm.rewind(&before));
        true
    }

    /// `None` while the game goes on.
    pub fn outcome(&mut self) -> Result<Option<Outcome>, Fault> {
        look!(self, with_general_vm, |vm| endings::outcome(vm))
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
        let player = self.turn().actor;
        look!(self, with_vm, |vm| in_check(vm, player))
    }

    /// Whether the turn before has left its player in check, as only a set-up position can have it.
    pub fn was_left_in_check(&mut self) -> Result<bool, Fault> {
        let last = self.program.game.turns[self.rules().turn_before(self.turn_index())];
        Ok(last.guards_royals
            && self.partial().is_none()
            && look!(self, with_general_vm, |vm| in_check(vm, last.actor))?)
    }

    /// The value of one of the rules' formulas for the player to move, at a position or else where the
    /// last move ended. A condition's is 1 or 0.
    pub fn evaluate(&mut self, formula: FormulaId, at: Option<Pos>) -> Result<i32, Fault> {
        let (side, at) = (self.turn().actor, at.or(self.state.header.last_to).unwrap_or_default());
        look!(self, with_general_vm, |vm| Executor::evaluate(vm, formula, side, at))
    }

    /// Counts the sequences of `depth` turns. A chain of partial moves is one turn, and no game ends
    /// by repetition.
    pub fn perft(&mut self, depth: u32) -> Result<u64, Fault> {
        Ok(self.perft_until(None, depth, &AtomicBool::new(false))?.unwrap_or_default())
    }

    /// The same, or its part that begins with one legal move. It gives `None` soon after `stop` is raised.
    pub fn perft_until(
        &mut self,
        first: Option<&Move>,
        depth: u32,
        stop: &AtomicBool,
    ) -> Result<Option<u64>, Fault> {
        let count = look!(self, with_vm, |vm| perft::perft(vm, first.map(Move::actions), depth, stop))?;
        Ok((!stop.load(Ordering::Relaxed)).then_some(count))
    }

    /// Plays on for at most `max_moves`, then returns to this position. `choose` picks an index
    /// below the number that it is given; if it does so evenly, all legal moves are equally likely.
    pub fn playout(
        &mut self,
        max_moves: u64,
        choose: &mut dyn FnMut(usize) -> usize,
    ) -> Result<Playout, Fault> {
        let before = self.begin_look();
        let played = with_vm!(self, |vm| playout(vm, max_moves, choose).inspect(|_| vm.rewind(&before)));
        self.end_look(&before, played)
    }

    /// The move with which a [`playout`](Self::playout) would begin, if there is one.
    pub fn random_move(&mut self, choose: &mut dyn FnMut(usize) -> usize) -> Result<Option<Move>, Fault> {
        look!(self, with_vm, |vm| vm.with_list(|vm, list| {
            Ok(play_random(vm, 1, list, choose)?.1.map(|handle| Move::new(vm.actions(list, handle))))
        }))
    }
}

fn sorted(mut moves: Vec<Move>) -> Vec<Move> {
    moves.sort_unstable_by(|a, b| (a.is_pass(), a).cmp(&(b.is_pass(), b)));
    moves
}
