//! Playouts that run only the code of the move that they draw.
//!
//! A *site* is a piece, or a position on which one may be dropped. It holds as many lots as its open runs could
//! make moves. When one of them is drawn, the site's moves are found and take the place of its lots, and a
//! lot that is left without a move is a blank. At each draw every legal move has exactly one lot, so all
//! stay equally likely.

use std::ops::Range;

use zrf_rules::{MaximalCaptures, PieceType, Player, Pos};

use super::tables::{Coverage, Tables};
use crate::Program;
use crate::fault::Result;
use crate::list::{Handle, MoveList};
use crate::plain::{Context, Mover, Source};
use crate::runner::{Request, Runner};
use crate::shape::Shape;

/// The lots of a run that may make any number of moves, or the same moves as another site. Its site is
/// opened before the first draw.
pub(super) const UNBOUNDED: u16 = u16::MAX;
/// Runs for each mover, from which drawing lots pays.
const WORTHWHILE: usize = 2;

/// Runs that have not been walked.
#[derive(Clone)]
struct Site {
    mover: Mover,
    start: Pos,
    lots: u16,
    runs: Range<usize>,
}

#[derive(Clone, Default)]
pub(crate) struct Urn {
    sites: Vec<Site>,
}

impl Urn {
    /// The runs of a site have to be added one after another.
    #[inline(always)]
    pub(super) fn add(&mut self, mover: Mover, start: Pos, run: usize, lots: u16) {
        match self.sites.last_mut() {
            Some(site) if (site.start, site.mover) == (start, mover) => {
                (site.lots, site.runs.end) = (site.lots.saturating_add(lots), run + 1)
            }
            _ => self.sites.push(Site { mover, start, lots, runs: run..run + 1 }),
        }
    }

    /// Takes out the site that holds a lot, and returns it with the lot's number there.
    #[inline(always)]
    fn take(&mut self, mut lot: usize) -> (Site, usize) {
        let mut index = 0;
        while let Some(later) = lot.checked_sub(self.sites[index].lots.into()) {
            (lot, index) = (later, index + 1);
        }
        (self.sites.swap_remove(index), lot)
    }
}

/// The lists of a side with which it pays to draw lots.
pub(super) fn slow_lists(program: &Program, tables: &Tables, side: Player) -> Vec<(PieceType, Source)> {
    let rules = &program.rules;
    let is_slow = |&(piece, source): &(PieceType, Source)| match *tables.coverage(side, piece, source) {
        Coverage::NoBlocks => false,
        Coverage::Refused(..) => true,
        Coverage::Planned(first) => {
            let movers = if source == Source::Moves { rules.board.positions.len() } else { 1 };
            let residuals =
                tables.plans[first as usize..][..movers].iter().filter_map(|plan| plan.residual.as_ref());
            residuals.map(|left| left.runs.len()).sum::<usize>() >= WORTHWHILE * movers
        }
    };
    let lists = rules.piece_types.ids().flat_map(|piece| [(piece, Source::Moves), (piece, Source::Drops)]);
    let can_draw = rules.options.maximal_captures == MaximalCaptures::Off && !rules.options.selection_screen;
    lists.filter(|list| can_draw && is_slow(list)).collect()
}

/// How the draws among the moves of one priority ended.
enum Drawn {
    Played(Handle),
    /// Lower priorities do not come back if check rules out all these moves.
    AllIllegal,
    NoMoves,
}

impl<S: Shape> Runner<'_, S> {
    /// Whether the side to move has something in play whose moves are slow to list.
    #[inline(always)]
    pub fn should_draw_lots(&self) -> bool {
        let (side, header) = (self.turn().side, &self.state.header);
        let Some(tables) = &self.program.tables else { return false };
        let is_in_play = |&(piece, source): &(PieceType, Source)| match source {
            Source::Moves => self.state.count::<S>(Some(side), Some(piece)) > 0,
            Source::Drops => self.state.reserve(side, piece) > 0,
        };
        tables.side(side).slow.iter().any(is_in_play) && header.partial.is_none() && header.outcome.is_none()
    }

    /// Plays a legal move if there is one.
    #[inline(always)]
    pub fn draw_lots(
        &mut self,
        list: &mut MoveList,
        choose: &mut dyn FnMut(usize) -> usize,
    ) -> Result<Option<Handle>> {
        self.shape.enter(
            #[inline(always)]
            || {
                let turn = self.turn();
                let (mut request, mut ranks) =
                    (Request::new(turn.side, turn.move_types), Some(turn.move_types));
                while let Some(left) = ranks {
                    (request.wanted, ranks) = left.split_top_rank(self.program.rules.priorities);
                    match self.draw_in_rank(&request, ranks.is_none(), list, choose)? {
                        Drawn::Played(handle) => return Ok(Some(handle)),
                        Drawn::AllIllegal => break,
                        Drawn::NoMoves => list.clear(),
                    }
                }
                Ok((self.program.has_passes && self.pass_if_legal()?).then_some(Handle::PASS))
            },
        )
    }

    /// The lots are numbered through the list's handles, its batches, the urn and the pass.
    #[inline(always)]
    fn draw_in_rank(
        &mut self,
        request: &Request,
        is_last: bool,
        list: &mut MoveList,
        choose: &mut dyn FnMut(usize) -> usize,
    ) -> Result<Drawn> {
        self.scratch.urn.sites.clear();
        let mut batched = self.generate_in_batches(&Request { defers: true, ..*request }, list)? - list.len();
        if batched > 0 && !self.templates_are_distinct(request.side) {
            list.spell_out();
            batched = 0;
        }
        let mut lots = 0;
        for index in (0..self.scratch.urn.sites.len()).rev() {
            match self.scratch.urn.sites[index].lots {
                more if more < UNBOUNDED && lots < i32::MAX as usize => lots += usize::from(more),
                _ => {
                    let site = self.scratch.urn.sites.swap_remove(index);
                    self.open_site(&site, request, list)?;
                }
            }
        }
        let (mut passes, mut has_moves) =
            (usize::from(self.program.has_free_passes), list.len() + batched > 0);
        // The pass competes only with the moves of the rank that has some.
        let mut is_pass_drawn = false;
        while list.len() + batched + lots > 0 {
            let listed = list.len() + batched;
            let mut index = if is_pass_drawn { listed } else { choose(listed + lots + passes) };
            is_pass_drawn |= index >= listed + lots;
            if let Some(lot) = index.checked_sub(listed).filter(|&lot| lot < lots) {
                let (site, number) = self.scratch.urn.take(lot);
                (index, lots) = (list.len() + number, lots - usize::from(site.lots));
                self.open_site(&site, request, list)?;
                has_moves |= !list.is_empty();
                if index >= list.len() && !is_pass_drawn {
                    continue;
                }
            }
            if !is_pass_drawn {
                let is_repeat = self.is_repeat(list, index);
                batched -= usize::from(index >= list.len());
                if let Some(handle) = list.remove(self.shape, index)
                    && !is_repeat
                    && self.play_if_legal(list, handle)?
                {
                    return Ok(Drawn::Played(handle));
                }
            } else if is_last || has_moves {
                if self.pass_if_legal()? {
                    return Ok(Drawn::Played(Handle::PASS));
                }
                (passes, is_pass_drawn) = (0, false);
            }
        }
        Ok(if has_moves { Drawn::AllIllegal } else { Drawn::NoMoves })
    }

    #[inline(always)]
    fn open_site(&mut self, site: &Site, request: &Request, list: &mut MoveList) -> Result<()> {
        let Site { mover, ref runs, .. } = *site;
        let context =
            Context { program: self.program, side: request.side, piece: mover.piece, source: mover.source() };
        let residual = self.tables().residual(&context, mover).expect("the site came from one");
        self.shape.enter(
            #[inline(always)]
            || self.run_leftovers(&context, residual, runs.clone(), request, list),
        )
    }
}
