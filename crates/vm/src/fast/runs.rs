//! Runs blocks for the moves that the tables do not have ready: all of them, or only as far as a count or a draw needs.

use zrf_rules::Pos;
use zrf_rules::code::Starts;

use super::checks::narrow;
use super::code::{Aim, Frame, Output};
use super::interpret::{GeneralVm, run, with_frame};
use super::tables::{Check, Content, Group, Plan};
use crate::board::{General, bit_of, members, page_of};
use crate::execute::{Found, Purpose, Request, drop_starts};
use crate::fault::Result;
use crate::moves::{Handle, MoveList, Mover, Runs, Site, Tickets};

/// The runs of one mover.
pub(super) struct MoverRuns<'r> {
    pub request: &'r Request,
    pub mover: Mover,
    pub list: &'r mut MoveList,
}

impl MoverRuns<'_> {
    /// Lists the moves of a run, and ends it once it has made `most`.
    #[inline]
    fn list(
        &mut self,
        vm: &mut GeneralVm,
        frame: &mut Frame,
        site: Site,
        aim: Option<Aim>,
        most: usize,
    ) -> Result<()> {
        let entry = vm.code.blocks[site.block as usize].whole;
        frame.begin(entry.address, self.request.side, self.mover, site);
        (frame.aim, frame.most_moves) = (aim, self.list.len().saturating_add(most));
        run(vm, frame, entry, Some(self.mover.piece), self.list).map(drop)
    }

    /// Adds the keys of its moves to the frame's.
    #[inline]
    fn guard(&mut self, vm: &mut GeneralVm, frame: &mut Frame, site: Site, aim: Option<Aim>) -> Result<()> {
        let entry = vm.code.blocks[site.block as usize].guard;
        frame.begin(entry.address, self.request.side, self.mover, site);
        (frame.aim, frame.output) =
            (aim, if self.request.purpose == Purpose::Draw { Output::Tickets } else { Output::Keys });
        run(vm, frame, entry, Some(self.mover.piece), self.list).map(drop)
    }

    /// Runs a task on each run of a block that could make a move, to `to` if that is given.
    #[inline(always)]
    fn each_site(
        &mut self,
        vm: &mut GeneralVm,
        block: u32,
        to: Option<Pos>,
        mut task: impl FnMut(&mut Self, &mut GeneralVm, Site) -> Result<()>,
    ) -> Result<()> {
        let (game, code, side) = (vm.game, vm.code, self.request.side);
        let compiled = &code.blocks[block as usize];
        let wanted_start = if compiled.lands_on_start { to } else { None };
        match (self.mover.at, wanted_start, compiled.starts) {
            (Some(start), ..) | (None, Some(start), Starts::Anywhere) => {
                task(self, vm, Site { block, start })
            }
            (None, None, Starts::Anywhere) => (0..game.pages).try_for_each(|page| {
                let open = code.sets.board[page]
                    & code.sets.cells::<General>(vm.state, side, compiled.start_cells, page);
                members(page, open).try_for_each(|start| task(self, vm, Site { block, start }))
            }),
            (None, to, starts) => drop_starts(&game.rules, starts, side)
                .filter(|&start| to.is_none_or(|to| to == start))
                .try_for_each(|start| task(self, vm, Site { block, start })),
        }
    }

    /// Lists the moves of some blocks, or only those to one destination.
    pub fn list_blocks(
        &mut self,
        vm: &mut GeneralVm,
        blocks: impl Iterator<Item = u32>,
        to: Option<Pos>,
    ) -> Result<()> {
        with_frame(vm, |vm, frame| {
            let mut has_shared = false;
            for index in blocks {
                let (block, before) = (&vm.code.blocks[index as usize], self.list.len());
                // A block whose moves are not wanted may still set flags.
                let running = if block.shares_flags { self.request.allowed } else { self.request.wanted };
                if !running.contains(block.block_type) {
                    continue;
                }
                if block.shares_flags && !std::mem::replace(&mut has_shared, true) {
                    frame.flags.fill(false);
                }
                self.each_site(vm, index, if block.shares_flags { None } else { to }, |this, vm, site| {
                    this.list(vm, frame, site, to.map(Aim::at), usize::MAX)
                })?;
                if !self.request.wanted.contains(block.block_type) {
                    self.list.handles.truncate(before);
                }
            }
            Ok(())
        })
    }

    /// For a count or a draw: finds the moves of a plan's open blocks by their guards. Returns false if one turns out
    /// to stray, so that all the side's moves have to be listed.
    pub fn guard_blocks(&mut self, vm: &mut GeneralVm, plan: Plan, found: &mut Found) -> Result<bool> {
        let (code, tickets) = (vm.code, self.list.tickets.len());
        with_frame(vm, |vm, frame| {
            for &index in &code.tables.open[plan.open.range()] {
                let block = &code.blocks[index as usize];
                if !self.request.wanted.contains(block.block_type) {
                    continue;
                }
                let bound = if block.is_slow && self.request.purpose == Purpose::Draw {
                    block.bound.as_ref()
                } else {
                    None
                };
                let each = bound.map(|bound| bound.in_position(vm.state, self.request.side));
                self.each_site(vm, index, None, |this, vm, site| {
                    let Some(each) = each else { return this.guard(vm, frame, site, None) };
                    let runs = Runs::Whole { block: index, page: page_of(site.start) as u16 };
                    this.list.add_tickets(Tickets {
                        mover: this.mover,
                        runs,
                        keys: bit_of(site.start),
                        each,
                    });
                    Ok(())
                })?;
            }
            let is_alone = plan.groups.is_empty() && self.list.tickets.len() == tickets;
            self.settle_keys(vm, frame, is_alone, found)
        })
    }

    /// Counts the frame's keys, or makes tickets of them. Moves with one destination may be the same, and are listed
    /// for a count. `is_alone` says that the mover has no others that could be.
    fn settle_keys(
        &mut self,
        vm: &mut GeneralVm,
        frame: &mut Frame,
        is_alone: bool,
        found: &mut Found,
    ) -> Result<bool> {
        let mut keys = std::mem::take(&mut frame.keys);
        let has_strayed = std::mem::take(&mut frame.has_strayed);
        keys.sort_unstable();
        found.any |= !keys.is_empty();
        if !has_strayed {
            for alike in keys.chunk_by(|a, b| a.to == b.to) {
                let (to, is_one_site) = (alike[0].to, alike[0].site == alike[alike.len() - 1].site);
                if self.request.purpose == Purpose::Count
                    && is_alone
                    && alike.len() == 1
                    && !alike[0].is_partial
                {
                    found.unlisted += 1;
                    continue;
                }
                for own in alike.chunk_by(|a, b| a.site == b.site) {
                    if self.request.purpose == Purpose::Draw {
                        let runs = Runs::Aimed {
                            site: own[0].site,
                            page: page_of(to) as u16,
                            may_repeat: !is_alone || !is_one_site,
                        };
                        self.list.add_tickets(Tickets {
                            mover: self.mover,
                            runs,
                            keys: bit_of(to),
                            each: own.len() as u32,
                        });
                    } else {
                        found.may_repeat = true;
                        self.list(vm, frame, own[0].site, Some(Aim::at(to)), own.len())?;
                    }
                }
            }
        }
        keys.clear();
        frame.keys = keys;
        Ok(!has_strayed)
    }

    /// Lists the moves of some keys of a group that are not ready-made. With `counted`, it counts those that it can.
    pub fn list_group(
        &mut self,
        vm: &mut GeneralVm,
        group: &Group,
        mut keys: u64,
        counted: Option<&mut Found>,
    ) -> Result<()> {
        let (code, batch) = (vm.code, group.batch(0));
        with_frame(vm, |vm, frame| {
            while keys != 0 {
                let (site, to) = code.tables.sites[batch.template(keys & keys.wrapping_neg())];
                let (mut aim, mut others) = (Aim::at(to), keys & (keys - 1));
                keys = others;
                // One run serves all the keys of its site.
                while others != 0 && self.mover.at.is_some() {
                    let bit = others & others.wrapping_neg();
                    let (other, to) = code.tables.sites[batch.template(bit)];
                    if other == site && page_of(to) == aim.page {
                        (aim.positions, keys) = (aim.positions | bit_of(to), keys ^ bit);
                    }
                    others ^= bit;
                }
                let most = if group.content == Content::Deferred {
                    aim.positions.count_ones() as usize
                } else {
                    usize::MAX
                };
                match counted.is_some() && code.blocks[site.block as usize].is_sliced() {
                    true => self.guard(vm, frame, site, Some(aim))?,
                    false => self.list(vm, frame, site, Some(aim), most)?,
                }
            }
            counted.map_or(Ok(()), |found| self.settle_keys(vm, frame, true, found).map(drop))
        })
    }

    /// Lists the moves for which the tickets of one key stood, less any that an earlier run makes too.
    pub fn redeem(&mut self, vm: &mut GeneralVm, tickets: Tickets) -> Result<()> {
        let (code, first) = (vm.code, self.list.len());
        let (site, to, may_repeat, content) = match tickets.runs {
            Runs::Group(index) => {
                let group = &code.tables.groups[index as usize];
                if narrow(vm, self.request.side, self.mover, group, tickets.keys, Check::is_dear)? == 0 {
                    return Ok(());
                }
                let template = group.batch(0).template(tickets.keys);
                if group.content == Content::Ready {
                    self.list.handles.push(Handle::template(template));
                }
                let (site, to) = code.tables.sites[template];
                (site, Some(to), group.may_repeat, group.content)
            }
            Runs::Aimed { site, page, may_repeat } => {
                (site, members(page.into(), tickets.keys).next(), may_repeat, Content::Doubtful(tickets.each))
            }
            Runs::Whole { block, page } => {
                let start = members(page.into(), tickets.keys).next().unwrap_or_default();
                (Site { block, start }, None, true, Content::Doubtful(tickets.each))
            }
        };
        if content != Content::Ready {
            with_frame(vm, |vm, frame| self.list(vm, frame, site, to.map(Aim::at), tickets.each as usize))?;
        }
        // A random player's duplicates weight its dice.
        let end = self.list.len();
        if end == first || vm.turn().is_random || !may_repeat && end == first + 1 {
            return Ok(());
        }
        if may_repeat {
            self.list_earlier(vm, site, to)?;
        }
        let mut handles = std::mem::take(&mut self.list.handles);
        let mut kept = first;
        for index in first..end {
            let is_same =
                |&other: &Handle| vm.actions(self.list, other) == vm.actions(self.list, handles[index]);
            if !handles[first..kept].iter().chain(&handles[end..]).any(is_same) {
                (handles[kept], kept) = (handles[index], kept + 1);
            }
        }
        handles.truncate(kept);
        self.list.handles = handles;
        Ok(())
    }

    fn list_earlier(&mut self, vm: &mut GeneralVm, site: Site, mut to: Option<Pos>) -> Result<()> {
        let code = vm.code;
        if self.mover.at.is_none() && code.blocks[site.block as usize].lands_on_start {
            to = Some(site.start);
        }
        with_frame(vm, |vm, frame| {
            for block in code.blocks_of(self.mover.piece, self.mover.source()).start..=site.block {
                if self.request.wanted.contains(code.blocks[block as usize].block_type) {
                    self.each_site(vm, block, to, |this, vm, earlier| {
                        if earlier < site {
                            this.list(vm, frame, earlier, to.map(Aim::at), usize::MAX)
                        } else {
                            Ok(())
                        }
                    })?;
                }
            }
            Ok(())
        })
    }
}
