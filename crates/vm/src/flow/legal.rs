//! From generated moves to legal ones: priorities, maximal captures, check, repetition and passing, in that order.

use zrf_rules::{MaximalCaptures, PieceType};

use super::Duplicates;
use crate::Move;
use crate::fault::Result;
use crate::list::{Handle, MoveList};
use crate::moves::MoveTypes;
use crate::plain::Mover;
use crate::runner::{Request, Runner};
use crate::sets::members;
use crate::shape::Shape;
use crate::specialised::Safety;

/// What looking up the moves of a position costs, in instructions.
pub(super) const GENERATION_WORK: u64 = 40;

/// What generation found besides the moves in its list.
#[derive(Clone, Copy, Default)]
pub(crate) struct Found {
    /// Legal moves that are in batches, or were only counted. If the latter, they are distinct, and none is partial.
    pub counted: u64,
    /// Whether there was any move at all, even one that check ruled out.
    pub any: bool,
}

impl<S: Shape> Runner<'_, S> {
    /// The moves with which `fill` fills a list.
    pub fn owned_moves(
        &mut self,
        fill: impl FnOnce(&mut Self, &mut MoveList) -> Result<()>,
    ) -> Result<Vec<Move>> {
        let mut list = self.scratch.take_list();
        fill(self, &mut list)?;
        let moves = list.handles.iter().map(|&handle| Move::new(self.actions(&list, handle))).collect();
        self.scratch.return_list(list);
        Ok(moves)
    }

    /// Fills an empty list with the legal moves. With `COUNT`, it may leave some out and return their number.
    #[inline(always)]
    pub fn legal<const COUNT: bool>(&mut self, duplicates: Duplicates, list: &mut MoveList) -> Result<u64> {
        let options = &self.program.rules.options;
        if self.state.header.outcome.is_some() || options.selection_screen {
            return Ok(0);
        }
        let counted = self.legal_but_pass::<COUNT>(duplicates, list)?;
        if self.program.has_passes {
            let is_stuck = counted == 0 && list.is_empty();
            if self.may_pass(is_stuck)? && !(is_stuck && self.nobody_can_move()?) {
                list.handles.push(Handle::PASS);
            }
        }
        Ok(counted)
    }

    #[inline(always)]
    pub fn legal_but_pass<const COUNT: bool>(
        &mut self,
        duplicates: Duplicates,
        list: &mut MoveList,
    ) -> Result<u64> {
        self.shape.enter(
            #[inline(always)]
            || {
                let (request, turn) = (self.request(), self.turn());
                let is_maximal = self.program.rules.options.maximal_captures != MaximalCaptures::Off;
                let templates_are_distinct = self.templates_are_distinct(request.side);
                let bans_repetition = self.program.endings.bans_repetition;
                if COUNT && (is_maximal || bans_repetition || !templates_are_distinct) {
                    return self.legal_but_pass::<false>(duplicates, list);
                }
                let mut safety = Safety::default();
                if turn.guards_royals {
                    self.assess(turn, &mut safety);
                }
                let mut counted = 0;
                if is_maximal {
                    self.candidates(list)?;
                    self.keep_safe(&safety, list, 0)?;
                } else {
                    let batched = self.generate_top_rank::<COUNT>(request, &safety, list)?;
                    if COUNT { counted = batched } else { list.spell_out() }
                }
                self.scratch.work += GENERATION_WORK + list.len() as u64;
                if bans_repetition {
                    self.remove_banned(list)?;
                }
                if duplicates == Duplicates::Merge && list.len() > 1 {
                    self.merge_duplicates(list, templates_are_distinct);
                }
                Ok(counted)
            },
        )
    }

    /// The distinct moves other than a pass, before the tests for check and repetition. On a large board they
    /// can cost far more than generation, so whoever needs just one move tests just that one.
    #[inline(always)]
    pub fn unchecked(&mut self, duplicates: Duplicates, list: &mut MoveList) -> Result<()> {
        self.unchecked_in_batches(duplicates, list)?;
        list.spell_out();
        Ok(())
    }

    /// The same, not spelt out where that can be helped. Returns their number.
    #[inline(always)]
    pub fn unchecked_in_batches(&mut self, duplicates: Duplicates, list: &mut MoveList) -> Result<usize> {
        let options = &self.program.rules.options;
        if self.state.header.outcome.is_some() || options.selection_screen {
            return Ok(0);
        }
        let templates_are_distinct = self.templates_are_distinct(self.turn().side);
        let mut batched = 0;
        if templates_are_distinct && options.maximal_captures == MaximalCaptures::Off {
            batched = self.prioritised_in_batches(list)? - list.len();
        } else {
            self.candidates(list)?;
        }
        if duplicates == Duplicates::Merge && list.len() > 1 {
            self.merge_duplicates(list, templates_are_distinct);
        }
        Ok(batched + list.len())
    }

    /// Whether one of the [`unchecked`](Self::unchecked) moves is legal.
    #[inline(always)]
    pub fn passes_check(&mut self, list: &MoveList, handle: Handle) -> Result<bool> {
        Ok((!self.turn().guards_royals || self.is_safe(list, handle)?)
            && !(self.program.endings.bans_repetition && self.is_banned(list, handle)?))
    }

    #[inline(never)]
    fn remove_banned(&mut self, list: &mut MoveList) -> Result<()> {
        let mut kept = 0;
        for index in 0..list.len() {
            if !self.is_banned(list, list.handles[index])? {
                list.handles[kept] = list.handles[index];
                kept += 1;
            }
        }
        list.handles.truncate(kept);
        Ok(())
    }

    /// Whether a move would end the turn on a position that has occurred as often as it may.
    #[inline(never)]
    pub fn is_banned(&mut self, list: &MoveList, handle: Handle) -> Result<bool> {
        self.scratch.work += GENERATION_WORK / 2;
        let before = self.state.checkpoint();
        let is_banned = !self.step(list, handle)?
            && self.state.occurrences_at(self.turn_to_come()) + 1
                >= self.program.rules.repetition.count as usize;
        self.rewind(&before);
        Ok(is_banned)
    }

    /// What the turn, and any chain under way, allow.
    #[inline(always)]
    fn request(&self) -> Request {
        let turn = self.turn();
        let Some(partial) = self.state.header.partial else {
            return Request::new(turn.side, turn.move_types);
        };
        let move_types =
            partial.move_type.map_or(turn.move_types.or_untyped(), |named| MoveTypes::only(Some(named)));
        Request { only: Some(partial.at), ..Request::new(turn.side, move_types) }
    }

    /// The moves that priorities leave.
    #[inline(always)]
    pub fn prioritised(&mut self, list: &mut MoveList) -> Result<()> {
        self.prioritised_in_batches(list)?;
        list.spell_out();
        Ok(())
    }

    /// The same, not spelt out. Returns their number.
    #[inline(always)]
    pub fn prioritised_in_batches(&mut self, list: &mut MoveList) -> Result<usize> {
        self.generate_in_batches(&self.request(), list)
    }

    /// The same for the highest rank of any request that has a move.
    #[inline(always)]
    pub fn generate_in_batches(&mut self, request: &Request, list: &mut MoveList) -> Result<usize> {
        self.shape.enter(
            #[inline(always)]
            || {
                let count = self.generate_top_rank::<false>(*request, &Safety::default(), list)? as usize
                    + list.len();
                self.scratch.work += GENERATION_WORK + count as u64;
                Ok(count)
            },
        )
    }

    /// The moves that priorities and maximal captures leave.
    #[inline(always)]
    pub fn candidates(&mut self, list: &mut MoveList) -> Result<()> {
        self.prioritised(list)?;
        if self.program.rules.options.maximal_captures != MaximalCaptures::Off {
            self.keep_maximal(list)?;
        }
        Ok(())
    }

    /// Generates rank by rank until one has a move. Lower ranks do not come back if check then
    /// rules all its moves out.
    #[inline(always)]
    fn generate_top_rank<const COUNT: bool>(
        &mut self,
        mut request: Request,
        safety: &Safety,
        list: &mut MoveList,
    ) -> Result<u64> {
        let mut ranks = request.wanted;
        loop {
            let lower;
            (request.wanted, lower) = ranks.split_top_rank(self.program.rules.priorities);
            let found = match &self.program.tables {
                Some(tables) => self.look_up_moves::<COUNT>(tables, &request, safety, list)?,
                None => self.interpret_all(&request, safety, list)?,
            };
            match lower {
                Some(lower) if !found.any => ranks = lower,
                _ => return Ok(found.counted),
            }
        }
    }

    #[inline(never)]
    fn interpret_all(&mut self, request: &Request, safety: &Safety, list: &mut MoveList) -> Result<Found> {
        self.general().for_each_mover(request, |runner, mover| runner.interpret(request, mover, list))?;
        let any = !list.is_empty();
        self.keep_safe(safety, list, 0)?;
        Ok(Found { counted: 0, any })
    }

    /// The side's pieces in order of position, then the types that it can drop.
    #[inline(always)]
    pub fn for_each_mover(
        &mut self,
        request: &Request,
        mut visit: impl FnMut(&mut Self, Mover) -> Result<()>,
    ) -> Result<()> {
        for page in 0..self.state.pages::<S>() {
            let chosen = request.only.map_or(u64::MAX, |only| crate::sets::bit_on(page, only));
            for at in members(page, self.state.owned::<S>(request.side, page) & chosen) {
                visit(self, Mover { piece: self.state.cell(at).piece(), at: Some(at) })?;
            }
        }
        for &piece in &self.program.droppable {
            if self.can_drop(request, piece) {
                visit(self, Mover { piece, at: None })?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn can_drop(&self, request: &Request, piece: PieceType) -> bool {
        request.only.is_none() && self.state.reserve(request.side, piece) > 0
    }

    /// Removes the moves from `first` on that would leave a royal piece attacked.
    #[inline(always)]
    pub fn keep_safe(&mut self, safety: &Safety, list: &mut MoveList, first: usize) -> Result<()> {
        if !safety.is_needed() || list.len() == first {
            return Ok(());
        }
        self.shape.enter(
            #[inline(always)]
            || {
                let mut kept = first;
                for index in first..list.len() {
                    let handle = list.handles[index];
                    if self.is_harmless(safety, self.actions(list, handle)) || self.is_safe(list, handle)? {
                        list.handles[kept] = handle;
                        kept += 1;
                    }
                }
                list.handles.truncate(kept);
                Ok(())
            },
        )
    }

    /// Plays the move to see whether the turn can end with no royal piece attacked.
    #[inline(always)]
    fn is_safe(&mut self, list: &MoveList, handle: Handle) -> Result<bool> {
        self.scratch.work += GENERATION_WORK / 2;
        let before = self.state.checkpoint();
        let is_safe = match self.step(list, handle)? {
            true => self.chain_can_end_safely()?,
            false => !self.in_check(self.turn().actor)?,
        };
        self.rewind(&before);
        Ok(is_safe)
    }
}
