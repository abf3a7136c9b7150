//! Runs what no table holds.

use std::ops::Range;

use smallvec::SmallVec;
use zrf_rules::Pos;
use zrf_rules::code::Query;

use super::gates::Passage;
use super::net::{Net, Node, Slot, SlotId};
use super::residual::{Leftover, Means, Residual};
use super::tables::{Coverage, Plan};
use crate::Action;
use crate::fault::Result;
use crate::list::MoveList;
use crate::plain::{Context, Looks, Mover, Source, compose};
use crate::runner::{Request, Runner};
use crate::shape::Shape;

/// What walking a graph costs, and each of its slow nodes, in instructions.
const WALK_WORK: u64 = 10;

impl<S: Shape> Runner<'_, S> {
    #[inline(always)]
    pub(super) fn run_residual(
        &mut self,
        context: &Context,
        mover: Mover,
        residual: &Residual,
        request: &Request,
        list: &mut MoveList,
    ) -> Result<()> {
        let all = 0..residual.runs.len();
        self.scratch.work += all.len() as u64;
        if !request.defers || residual.cannot_wait {
            return self.run_leftovers(context, residual, all, request, list);
        }
        let (mut passage, running) = (Passage::new(all), request.running(residual.carries_flags));
        while let Some(index) = passage.next::<S>(&residual.gates, self.state, context.side, running) {
            let Leftover { start, lots, .. } = residual.runs[index];
            self.scratch.urn.add(mover, start, index, lots);
        }
        Ok(())
    }

    /// Walks the graph of one drop block on one position. Returns false, and does nothing, if no graph has all its moves.
    #[inline(always)]
    pub fn walk_drop(&mut self, context: &Context, block: u32, to: Pos, list: &mut MoveList) -> Result<bool> {
        let Some(tables) = &self.program.tables else { return Ok(false) };
        if let Coverage::Planned(plan) = *tables.coverage(context.side, context.piece, Source::Drops)
            && let Plan { groups, residual: Some(residual) } = &tables.plans[plan as usize]
            && groups.is_empty()
            && let Some(Means::Graph(root, _)) = residual.run(block, to).map(|run| run.means)
        {
            return self.walk_graph(context, &residual.net, root, list).map(|()| true);
        }
        Ok(false)
    }

    #[inline(always)]
    fn walk_graph(&mut self, context: &Context, net: &Net, root: SlotId, list: &mut MoveList) -> Result<()> {
        self.scratch.work += WALK_WORK;
        let paused = net.walk(root, self.state, list);
        if matches!(paused.node, Node::End) { Ok(()) } else { self.finish_walk(context, net, paused, list) }
    }

    #[inline(always)]
    pub(super) fn run_leftovers(
        &mut self,
        context: &Context,
        residual: &Residual,
        runs: Range<usize>,
        request: &Request,
        list: &mut MoveList,
    ) -> Result<()> {
        let (mut passage, running) = (Passage::new(runs), request.running(residual.carries_flags));
        let mut flags = 0;
        while let Some(index) = passage.next::<S>(&residual.gates, self.state, context.side, running) {
            let Leftover { means, block, start, .. } = residual.runs[index];
            if let Means::Graph(root, _) = means {
                self.walk_graph(context, &residual.net, root, list)?;
                continue;
            }
            let (block, before) =
                (&self.program.code.list(context.piece, context.source).blocks[block as usize], list.len());
            let carried = if residual.carries_flags { flags } else { 0 };
            flags = self.general().interpret_with_flags(context, block, start, carried, list)?;
            if !request.wanted.contains(block.kind) {
                list.handles.truncate(before);
            }
        }
        Ok(())
    }

    /// Goes on from a slot that needs more than a look at the board.
    #[inline(always)]
    fn finish_walk<'n>(
        &mut self,
        context: &Context,
        net: &'n Net,
        mut slot: &'n Slot,
        list: &mut MoveList,
    ) -> Result<()> {
        self.shape.enter(
            #[inline(always)]
            || {
                let (mut looks, mut spilt) = (Looks::default(), SmallVec::<[Action; 24]>::new());
                loop {
                    let mut next = slot.next;
                    match slot.node {
                        Node::Ask(Query::AdjacentToEnemy, at, side) if S::PAGES > 0 => {
                            let quick = self.tables().quick(self.program);
                            next += u32::from(quick.is_next_to_enemy::<S>(self.state, side, at));
                        }
                        Node::Ask(query, at, side) => {
                            next += u32::from(self.answer(&Context { side, ..*context }, query, at)?);
                        }
                        Node::Spill(effects) => {
                            net.actions(effects).iter().for_each(|&effect| spilt.push(effect))
                        }
                        Node::Forget => spilt.clear(),
                        Node::Compose(bare) => {
                            let first = list.actions.len();
                            compose(net.actions(bare), &spilt, &mut list.actions);
                            self.general().finish_move(list, first);
                        }
                        Node::EmitIfSound(actions) => {
                            let first = list.actions.len();
                            list.actions.extend_from_slice(net.actions(actions));
                            self.general().finish_looked_move(context, &looks, list, first);
                        }
                        Node::Enter(actions) => self.general().enter_look(context, &mut looks, |played| {
                            played.extend_from_slice(net.actions(actions))
                        }),
                        Node::Leave => self.general().leave_look(context, &mut looks),
                        _ => break,
                    }
                    self.scratch.work += WALK_WORK;
                    slot = net.walk(next, self.state, list);
                }
                self.general().leave_all_looks(&mut looks);
                Ok(())
            },
        )
    }
}
