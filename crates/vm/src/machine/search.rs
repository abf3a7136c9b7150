//! What a search needs of a position besides its moves: quick looks, and moves that are not in the rules.

use zrf_rules::code::Layer;
use zrf_rules::{FormulaId, PieceType, Player, Pos};

use super::{Machine, Moves};
use crate::board::{Bits, General, Occupant, Outcome, Setup};
use crate::execute::{Duplicates, Executor, Request};
use crate::fast::{Reach, assume_invariants, attackers, possible_checks, reaches};
use crate::fault::Fault;
use crate::moves::Move;
use crate::moves::{Content, MoveTypes, Mover};
use crate::play::playout::play_random;
use crate::play::{endings, legal};

impl Machine {
    #[inline]
    pub fn at(&self, pos: Pos) -> Option<Occupant> {
        self.state.cell(pos).occupant()
    }

    /// Whether a player has been eliminated from a game that goes on.
    #[inline]
    pub fn has_left(&mut self, player: Player) -> bool {
        with_general_vm!(self, |vm| vm.has_left(player))
    }

    /// Whether a random player is to move.
    #[inline]
    pub fn is_up_to_dice(&self) -> bool {
        self.program.game.turns[self.turn_index()].is_random
    }

    /// As [`generate`](Self::generate), but with each move as often as the rules make it: a random player's odds.
    pub fn generate_weighted(&mut self, moves: &mut Moves) -> Result<(), Fault> {
        self.list(Duplicates::Keep, legal::ALL, moves)
    }

    /// As [`generate`](Self::generate), but it stops testing for check and bans once `enough` moves are known to be legal.
    /// The tests can cost far more than the moves, and a search plays few of those.
    pub fn generate_lazily(&mut self, enough: usize, moves: &mut Moves) -> Result<(), Fault> {
        self.list(Duplicates::Merge, enough, moves)
    }

    /// Whether a move that was generated lazily may be played.
    #[inline(always)]
    pub fn is_legal(&mut self, moves: &Moves, index: usize) -> Result<bool, Fault> {
        if moves.0.untested.contains(&index) { self.test(moves, index) } else { Ok(true) }
    }

    /// Keeps those of the legal moves that are wanted, if there are any such.
    pub fn narrow(&self, moves: &mut Moves, wanted: &[Move]) -> bool {
        let is_wanted = |&index: &usize| wanted.iter().any(|it| it.actions() == self.actions(moves, index));
        let kept: Vec<_> = (0..moves.len()).filter(is_wanted).map(|index| moves.0.handles[index]).collect();
        let has_any = !kept.is_empty();
        if has_any {
            moves.0.handles = kept;
        }
        has_any
    }

    fn test(&mut self, moves: &Moves, index: usize) -> Result<bool, Fault> {
        look!(self, with_general_vm, |vm| legal::passes_check(vm, &moves.0, moves.0.handles[index]))
    }

    #[inline]
    pub fn reserve(&self, owner: Player, piece: PieceType) -> u32 {
        self.state.reserve(owner, piece)
    }

    /// `slot` is an index among the values of all counters.
    #[inline]
    pub fn counter(&self, slot: usize) -> i32 {
        self.state.counter(slot as u16)
    }

    /// The origin and destination of a generated move, if it is quick to tell that it only moves one piece,
    /// which keeps its type.
    #[inline(always)]
    pub fn plain_step(&self, moves: &Moves, index: usize) -> Option<(Pos, Pos)> {
        let Content::Template(template) = moves.0.handles[index].content() else { return None };
        let step = self.program.compiled().tables.templates.step(template).filter(|step| step.is_plain)?;
        Some((step.from?, step.to))
    }

    /// The positions that the last move changed. One may come more than once.
    #[inline]
    pub fn last_changes(&self) -> impl Iterator<Item = Pos> {
        self.played
            .last()
            .map_or(&[][..], |before| self.state.touched_since(before))
            .iter()
            .map(|entry| entry.0)
    }

    /// Whether the last move changed a reserve or a counter.
    #[inline]
    pub fn last_changed_numbers(&self) -> bool {
        self.played.last().is_some_and(|before| self.state.has_tallied_since(before))
    }

    /// The origin, if any, and the destination of the last move. `None` if that was a pass.
    #[inline]
    pub fn last_segment(&self) -> Option<(Option<Pos>, Pos)> {
        self.last_changes().next()?;
        Some((self.state.header.last_from, self.state.header.last_to?))
    }

    /// A rough count of the instructions that this machine has run, by which work is bounded without a clock.
    #[inline]
    pub fn work(&self) -> u64 {
        self.scratch.work
    }

    /// Plays a legal move, drawn as in a [`playout`](Self::playout). Returns false if there is none.
    pub fn play_random(&mut self, choose: &mut dyn FnMut(usize) -> usize) -> Result<bool, Fault> {
        let before = self.state.checkpoint();
        match with_vm!(self, |vm| vm.with_list(|vm, list| play_random(vm, 1, list, choose))) {
            Ok((_, None)) => Ok(false),
            played => self.keep(before, played.map(drop)).map(|()| true),
        }
    }

    /// Hands the turn on whether or not the rules allow a pass, and tests no goal. It is undone like a move.
    pub fn skip_turn(&mut self) {
        self.played.push(self.state.checkpoint());
        self.state.begin_turn(self.program.game.turns[self.turn_index()].next);
        (self.state.header.last_from, self.state.header.last_to) = (None, None);
        self.state.header.occurrences = 0;
    }

    /// Takes moves back until just `kept` are left.
    pub fn undo_to(&mut self, kept: usize) {
        if let Some(before) = self.played.get(kept) {
            self.state.rewind::<General>(before);
            self.played.truncate(kept);
        }
    }

    /// [`outcome`](Self::outcome), for a position that is known to have no legal move.
    pub fn final_outcome(&mut self) -> Result<Option<Outcome>, Fault> {
        look!(self, with_general_vm, |vm| endings::final_outcome(vm))
    }

    /// If the position has arisen before: how the game would end, were it to go on repeating.
    #[inline]
    pub fn outcome_by_repeating(&mut self) -> Result<Option<Outcome>, Fault> {
        if self.state.header.occurrences < 2
            || self.program.game.endings.bans_repetition
            || self.partial().is_some()
        {
            return Ok(None);
        }
        let mover = self.program.game.turns[self.rules().turn_before(self.turn_index())].actor;
        look!(self, with_general_vm, |vm| endings::repetition_outcome(vm, mover))
    }

    /// The legal moves other than a pass that the player's next turn, or this one, would have on this board.
    pub fn count_moves_of(&mut self, player: Player) -> Result<u64, Fault> {
        look!(self, with_vm, |vm| legal::count_moves_of(vm, player)).map(|count| count as u64)
    }

    /// An artificial position to [try pieces](Self::try_piece) in. What the rules ask of the position as a whole, such
    /// as whether there is a king, keeps the answer that it has here.
    pub fn rearranged(&mut self, setup: &Setup) -> Machine {
        let assumed = look!(self, with_fast_vm, |vm| assume_invariants(&mut vm.general()));
        Machine { cache: assumed.unwrap_or_default(), ..Machine::from_setup(self.program.clone(), setup) }
    }

    /// Replaces `moves` with those that a piece would have if it were put there, with no thought of turns or check.
    pub fn try_piece(&mut self, occupant: Occupant, at: Pos, moves: &mut Moves) -> Result<(), Fault> {
        moves.0.clear();
        let (request, mover) = (
            Request::new(occupant.owner, MoveTypes::only(None)),
            Mover { piece: occupant.piece, at: Some(at) },
        );
        look!(self, with_general_vm, |vm| {
            vm.state.put::<General>(at, occupant.into());
            Executor::moves_of(vm, &request, mover, None, &mut moves.0)
        })
    }

    /// [`evaluate`](Self::evaluate) for any player, where the last move ended.
    pub fn evaluate_for(&mut self, formula: FormulaId, player: Player) -> Result<i32, Fault> {
        let at = self.state.header.last_to.unwrap_or_default();
        look!(self, with_general_vm, |vm| Executor::evaluate(vm, formula, player, at))
    }

    /// What the result of a finished game is worth.
    pub fn stake(&mut self, winner: Player) -> Result<i32, Fault> {
        self.rules().stake.map_or(Ok(1), |stake| self.evaluate_for(stake, winner))
    }

    /// How many pieces of a kind stand on a position, as a player sees them.
    #[inline]
    pub fn layers(&self, at: Pos, layer: Layer, side: Player) -> i32 {
        self.state.count_layers(at, layer, u16::MAX, side)
    }

    /// How many pages of 64 positions a set of [`Bits`] needs.
    #[inline(always)]
    pub fn pages(&self) -> usize {
        self.program.game.pages
    }

    /// The positions that hold such a piece.
    #[inline(always)]
    pub fn pieces<B: Bits>(&self, owner: Player, piece: PieceType) -> B {
        B::from_pages(self.pages(), |page| self.state.pieces::<General>(owner, piece, page))
    }

    /// Replaces `found` with the reach of each of a player's pieces of some types. It is the same on every tier.
    pub fn reaches<B: Bits>(
        &mut self,
        player: Player,
        types: &[PieceType],
        found: &mut Vec<Reach<B>>,
    ) -> Result<(), Fault> {
        found.clear();
        look!(self, with_fast_vm, |vm| reaches(vm, player, types, found))
    }

    /// Visits the index of each generated move that may give check to a player. Most that do not are left out.
    pub fn possible_checks(&mut self, moves: &Moves, player: Player, mut visit: impl FnMut(usize)) {
        with_fast_vm!(self, |vm| possible_checks(vm, player, &moves.0, &mut visit))
    }

    /// Visits the player's pieces that could land on a `victim` on `target`, once some positions are vacated.
    #[inline]
    pub fn attackers(
        &mut self,
        player: Player,
        victim: (Pos, PieceType),
        vacated: &[Pos],
        mut visit: impl FnMut(Pos),
    ) {
        with_fast_vm!(self, |vm| attackers(vm, player, victim, vacated, &mut visit))
    }
}
