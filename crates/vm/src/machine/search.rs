//! What a search needs of a position besides its moves: quick looks, and moves that are not in the rules.

use zrf_rules::{FormulaId, PieceType, Player, Pos};

use super::{Machine, Moves};
use crate::flow::Duplicates;
use crate::list::Content;
use crate::moves::MoveTypes;
use crate::plain::Mover;
use crate::runner::{Request, Runner, Scratch};
use crate::shape::{General, with_shape};
use crate::{Action, Fault, Occupant, Outcome, Reach};

impl Machine {
    #[inline]
    pub fn at(&self, pos: Pos) -> Option<Occupant> {
        self.state.cell(pos).occupant()
    }

    /// Whether a player has been eliminated from a game that goes on.
    #[inline]
    pub fn has_left(&mut self, player: Player) -> bool {
        let Machine { program, state, scratch, .. } = self;
        Runner { program, state, scratch, shape: General {} }.has_left(player)
    }

    /// Whether a random player is to move.
    #[inline]
    pub fn is_up_to_dice(&self) -> bool {
        self.program.turns[self.turn_index()].is_random
    }

    /// As [`generate`](Self::generate), but with each move as often as the rules make it: a random player's odds.
    pub fn generate_weighted(&mut self, moves: &mut Moves) -> Result<(), Fault> {
        moves.0.clear();
        look!(self, |runner| runner.legal::<false>(Duplicates::Keep, &mut moves.0)).map(drop)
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

    /// What a generated move does.
    #[inline(always)]
    pub fn actions<'a>(&'a self, moves: &'a Moves, index: usize) -> &'a [Action] {
        self.program.actions(&moves.0, moves.0.handles[index])
    }

    /// The origin and destination of a generated move, if it is quick to tell that it only moves one piece,
    /// which keeps its type.
    #[inline(always)]
    pub fn plain_step(&self, moves: &Moves, index: usize) -> Option<(Pos, Pos)> {
        let Content::Template(template) = moves.0.handles[index].content() else { return None };
        let step = self.program.tables().step_of(template).filter(|step| step.is_plain)?;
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
        let Machine { program, state, scratch, .. } = self;
        match with_shape!(program, |shape| Runner { program, state, scratch, shape }
            .play_random(choose, |_| ()))
        {
            Ok(None) => Ok(false),
            played => self.keep(before, played.map(drop)).map(|()| true),
        }
    }

    /// Whether every turn is one drop on an empty position, or a pass.
    pub fn has_only_lone_drops(&self) -> bool {
        self.program.turns.iter().all(|turn| turn.lone_drop.is_some())
    }

    /// In such a game: plays the drop on `to` without listing the others. Returns false if it is not legal.
    pub fn drop_on(&mut self, to: Pos) -> Result<bool, Fault> {
        let before = self.state.checkpoint();
        let Machine { program, state, scratch, .. } = self;
        match with_shape!(program, |shape| Runner { program, state, scratch, shape }.play_lone_drop(to)) {
            Ok(false) => Ok(false),
            played => self.keep(before, played.map(drop)).map(|()| true),
        }
    }

    /// Hands the turn on whether or not the rules allow a pass, and tests no goal. It is undone like a move.
    pub fn skip_turn(&mut self) {
        self.played.push(self.state.checkpoint());
        self.state.begin_turn(self.program.turns[self.turn_index()].next);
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
        look!(self, |runner| runner.final_outcome())
    }

    /// If the position has arisen before: how the game would end, were it to go on repeating.
    #[inline]
    pub fn outcome_by_repeating(&mut self) -> Result<Option<Outcome>, Fault> {
        if self.state.header.occurrences < 2
            || self.program.endings.bans_repetition
            || self.partial().is_some()
        {
            return Ok(None);
        }
        let mover = self.program.turns[self.rules().turn_before(self.turn_index())].actor;
        look!(self, |runner| runner.repetition_outcome(mover))
    }

    /// The legal moves other than a pass that the player's next turn, or this one, would have on this board.
    pub fn count_moves_of(&mut self, player: Player) -> Result<u64, Fault> {
        look!(self, |runner| runner.count_moves_of(player))
    }

    /// Replaces `moves` with those that a piece would have if it were put there, with no thought of turns or check.
    pub fn try_piece(&mut self, occupant: Occupant, at: Pos, moves: &mut Moves) -> Result<(), Fault> {
        moves.0.clear();
        let request = Request::new(occupant.owner, MoveTypes::only(None));
        look!(self, |runner| {
            runner.state.put::<General>(at, occupant.into());
            runner.general().generate_unscreened(
                &request,
                Mover { piece: occupant.piece, at: Some(at) },
                &mut moves.0,
            )
        })
    }

    /// [`evaluate`](Self::evaluate) for any player, where the last move ended.
    pub fn evaluate_for(&mut self, formula: FormulaId, player: Player) -> Result<i32, Fault> {
        let at = self.state.header.last_to.unwrap_or_default();
        look!(self, |runner| runner.general().evaluate(formula, player, at))
    }

    /// Whether [`reaches`](Self::reaches) and [`attackers`](Self::attackers) know anything: they read
    /// the specialised tier's tables, on boards of up to 128 positions.
    pub fn knows_reaches(&self) -> bool {
        self.program.tables.is_some() && self.program.pages <= 2
    }

    /// A bit for each of the first 128 positions that holds such a piece.
    #[inline(always)]
    pub fn pieces(&self, owner: Player, piece: PieceType) -> u128 {
        self.state.narrow_set(owner, piece)
    }

    /// Replaces `reaches` with one for each of a player's pieces of some types. Moves that no table holds are left out.
    pub fn reaches(&mut self, player: Player, types: &[PieceType], reaches: &mut Vec<Reach>) {
        reaches.clear();
        if self.knows_reaches() {
            let Machine { program, state, scratch, .. } = self;
            with_shape!(program, |shape| Runner { program, state, scratch, shape }
                .reaches(player, types, reaches));
        }
    }

    /// Visits the player's pieces that the tables say could take a `victim` on `target`, once the
    /// positions whose bits are in `vacated` are empty.
    #[inline]
    pub fn attackers(
        &self,
        player: Player,
        (target, victim): (Pos, PieceType),
        vacated: u128,
        mut visit: impl FnMut(Pos),
    ) {
        if self.knows_reaches() {
            let (tables, state) = (self.program.tables(), &self.state);
            with_shape!(self.program, |shape| tables.attackers(
                shape,
                state,
                player,
                (target, victim),
                vacated,
                &mut visit
            ));
        }
    }
}
