//! Runs blocks against the position.

use zrf_rules::code::Query;
use zrf_rules::{PieceType, Pos};

use super::{Block, Context, Event, Registers, Source};
use crate::fault::{Result, fault};
use crate::moves::MoveList;
use crate::runner::{Request, Runner};
use crate::shape::General;
use crate::{Action, limits};

/// What a test for attack costs, so that an endless loop around one still ends soon.
const ATTACK_FUEL: i64 = 200;

/// One piece that may move, or one type that may be dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mover {
    pub piece: PieceType,
    /// `None` for drops.
    pub at: Option<Pos>,
}

impl Mover {
    #[inline(always)]
    pub fn source(self) -> Source {
        if self.at.is_some() { Source::Moves } else { Source::Drops }
    }
}

impl<'a> Runner<'a, General> {
    /// Runs all the wanted blocks of a mover.
    pub fn interpret(&mut self, request: &Request, mover: Mover, moves: &mut MoveList) -> Result<()> {
        let program = self.program;
        let context = Context { program, side: request.side, piece: mover.piece, source: mover.source() };
        let list = program.code.list(mover.piece, context.source);
        let running = if list.carries_flags { request.allowed } else { request.wanted };
        let mut registers = self.take_registers();
        for block in list.blocks.iter().filter(|block| running.contains(block.kind)) {
            let before = moves.len();
            match mover.at {
                Some(start) => self.run(&context, block, start, &mut registers, moves)?,
                None => (block.drop_starts(&program.rules, request.side))
                    .try_for_each(|start| self.run(&context, block, start, &mut registers, moves))?,
            }
            if !request.wanted.contains(block.kind) {
                moves.handles.truncate(before);
            }
        }
        self.scratch.registers.push(registers);
        Ok(())
    }

    /// Runs one block, which must not depend on the flags of others.
    pub fn interpret_block(
        &mut self,
        context: &Context,
        block: &Block,
        start: Pos,
        moves: &mut MoveList,
    ) -> Result<()> {
        let mut registers = self.take_registers();
        self.run(context, block, start, &mut registers, moves)?;
        self.scratch.registers.push(registers);
        Ok(())
    }

    fn take_registers(&mut self) -> Registers {
        let mut registers = self.scratch.registers.pop().unwrap_or_default();
        registers.flags = 0;
        registers
    }

    fn run(
        &mut self,
        context: &Context,
        block: &Block,
        start: Pos,
        registers: &mut Registers,
        moves: &mut MoveList,
    ) -> Result<()> {
        registers.begin(block.ops.start, start, limits::FUEL);
        loop {
            match registers.advance(context) {
                Event::Stop => return Ok(()),
                Event::Ask { query, at, yes, no } => {
                    if matches!(query, Query::Attacked(_) | Query::Defended(_)) {
                        registers.fuel -= ATTACK_FUEL;
                    }
                    registers.pc = if self.answer(context, query, at)? { yes } else { no };
                }
                Event::GoLast(end) => match self.state.header.last(end) {
                    Some(pos) => registers.go(pos),
                    None => return Ok(()),
                },
                Event::Add(add) => {
                    for &promotion in &self.program.code.promotions[add.promotions as usize] {
                        let first = moves.actions.len();
                        registers.build(context, add, promotion, &mut moves.actions);
                        self.finish_move(context, moves, first);
                    }
                    registers.after_add(context);
                    if moves.len() > limits::MOVES {
                        return self.runaway(
                            context,
                            block,
                            start,
                            registers,
                            limits::MOVES,
                            "moves in one position",
                        );
                    }
                    if moves.actions.len() > limits::ACTIONS {
                        return self.runaway(
                            context,
                            block,
                            start,
                            registers,
                            limits::ACTIONS,
                            "effects in one position",
                        );
                    }
                }
                Event::OutOfFuel => {
                    let what = "instructions for one block";
                    return self.runaway(context, block, start, registers, limits::FUEL as usize, what);
                }
            }
        }
    }

    /// Makes a move of the actions from `first` on, less what the position makes void.
    pub fn finish_move(&mut self, context: &Context, moves: &mut MoveList, first: usize) {
        let mut index = first;
        while let Some((from, _)) = moves.actions.get(index).and_then(|action| action.segment()) {
            if from.is_some_and(|from| self.state.cell(from).is_empty()) {
                moves.actions.remove(index);
            } else {
                index += 1;
            }
        }
        if index > first && self.reserve_allows(context, &moves.actions[first..]) {
            moves.seal(first);
        } else {
            moves.actions.truncate(first);
        }
    }

    /// With recycled promotions, each new piece has to come from the reserve.
    fn reserve_allows(&mut self, context: &Context, actions: &[Action]) -> bool {
        if !self.program.rules.options.recycle_promotions {
            return true;
        }
        let before = self.state.checkpoint();
        let allowed = self.apply(context.side, actions);
        self.state.rewind::<General>(&before);
        allowed
    }

    #[cold]
    fn runaway(
        &self,
        context: &Context,
        block: &Block,
        start: Pos,
        registers: &Registers,
        limit: usize,
        what: &str,
    ) -> Result<()> {
        let rules = &self.program.rules;
        let (culprit, span) = match registers.suspect_loop {
            Some(pc) => ("this loop does not seem to end: it", self.program.code.spans[pc]),
            None => ("this block", block.span),
        };
        let (piece, start) = (&rules.piece_types[context.piece], &rules.board.positions[start]);
        fault(
            Some(span),
            format!("{culprit} passes the limit of {limit} {what}, for the {piece} starting on {start}"),
        )
    }
}
