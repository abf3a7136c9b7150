//! Runs blocks against the position.

use zrf_rules::code::{Formula, FormulaBody, Query};
use zrf_rules::{FormulaId, Id, PieceType, Player, Pos};

use super::{Add, Block, Context, Event, Looks, Op, Registers, Source};
use crate::fault::{Result, fault};
use crate::limits;
use crate::list::MoveList;
use crate::runner::{Request, Runner};
use crate::sets::members;
use crate::shape::General;
use crate::specialised::moves_only_own_piece;
use crate::state::State;

/// What a test for attack costs, so that an endless loop around one still ends soon.
const ATTACK_FUEL: i64 = 200;
/// What beginning a run costs, in instructions.
const RUN_WORK: u64 = 4;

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
        let running = request.running(list.carries_flags);
        let mut registers = self.take_registers();
        for block in list.blocks.iter().filter(|block| running.contains(block.kind)) {
            let before = moves.len();
            match mover.at {
                Some(start) => _ = self.run(&context, block, start, &mut registers, moves)?,
                None => (block.drop_starts(&program.rules, request.side)).try_for_each(|start| {
                    self.run(&context, block, start, &mut registers, moves).map(drop)
                })?,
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
        self.interpret_with_flags(context, block, start, 0, moves).map(drop)
    }

    /// Returns the flags as the run leaves them.
    pub fn interpret_with_flags(
        &mut self,
        context: &Context,
        block: &Block,
        start: Pos,
        flags: u128,
        moves: &mut MoveList,
    ) -> Result<u128> {
        let mut registers = self.take_registers();
        registers.flags = flags;
        self.run(context, block, start, &mut registers, moves)?;
        let flags = registers.flags;
        self.scratch.registers.push(registers);
        Ok(flags)
    }

    #[inline]
    fn take_registers(&mut self) -> Box<Registers> {
        let mut registers = self.scratch.registers.pop().unwrap_or_default();
        registers.flags = 0;
        registers
    }

    /// The value of a formula for a player, at a position. A condition's is 1 or 0.
    pub fn evaluate(&mut self, formula: FormulaId, side: Player, at: Pos) -> Result<i32> {
        let program = self.program;
        let context = Context { program, side, piece: PieceType::new(0), source: Source::Moves };
        let (ops, Formula { body, span }) =
            (program.code.formulas[formula.index()].clone(), &program.rules.formulas[formula.index()]);
        let block = Block::of_formula(ops, *span);
        let mut registers = self.take_registers();
        let holds = self.run(&context, &block, at, &mut registers, &mut MoveList::default())?;
        let value =
            if matches!(body, FormulaBody::Number(_)) { registers.pop_number() } else { holds.into() };
        self.scratch.registers.push(registers);
        Ok(value)
    }

    /// Returns the answer, if the code is a formula.
    fn run(
        &mut self,
        context: &Context,
        block: &Block,
        start: Pos,
        registers: &mut Registers,
        moves: &mut MoveList,
    ) -> Result<bool> {
        let program = self.program;
        let Some(tables) = &program.tables else {
            return self.run_watched(context, block, start, registers, moves, |_, _, _| {});
        };
        let quick = tables.quick(program);
        self.run_watched(context, block, start, registers, moves, |registers, state, moves| {
            quick.hurry(context, state, registers, moves)
        })
    }

    /// `watch` is called before each instruction.
    #[inline(always)]
    pub fn run_watched(
        &mut self,
        context: &Context,
        block: &Block,
        start: Pos,
        registers: &mut Registers,
        moves: &mut MoveList,
        mut watch: impl FnMut(&mut Registers, &State, &mut MoveList),
    ) -> Result<bool> {
        registers.begin(block.ops.start, context.side, start, limits::FUEL);
        let mut looks = Looks::default();
        let limit = loop {
            match registers.advance(context, |registers| watch(registers, self.state, moves)) {
                event @ (Event::Stop | Event::Answer(_)) => {
                    self.scratch.work += (limits::FUEL - registers.fuel) as u64 + RUN_WORK;
                    if self.scratch.is_overworked() {
                        registers.suspect_loop = None;
                        break (limits::WORK as usize, "instructions for one position");
                    }
                    return Ok(matches!(event, Event::Answer(true)));
                }
                Event::OutOfFuel if registers.fuel >= 0 => {
                    break (limits::CALL_DEPTH, "conditions within conditions");
                }
                Event::OutOfFuel => break (limits::FUEL as usize, "instructions for one block"),
                Event::Ask { query, at, yes, no } => {
                    if matches!(
                        query,
                        Query::Attacked(_) | Query::Defended(_) | Query::InCheck | Query::CanMove
                    ) {
                        registers.fuel -= ATTACK_FUEL;
                    }
                    let asker = Context { side: registers.side(), ..*context };
                    registers.pc = if self.answer(&asker, query, at)? { yes } else { no };
                }
                Event::GoLast { end, or } => match self.state.header.last(end) {
                    Some(pos) => registers.go(pos),
                    None => registers.pc = or,
                },
                Event::Add(add) => {
                    for &promotion in &self.program.code.promotions[add.promotions as usize] {
                        if promotion.is_some_and(|piece| !self.may_promote(context, registers, piece)) {
                            continue;
                        }
                        let first = moves.actions.len();
                        registers.build(context, add, promotion, &mut moves.actions);
                        let at = (context.source == Source::Moves).then_some(start);
                        if moves_only_own_piece(at, &moves.actions[first..]) {
                            moves.seal(first);
                        } else {
                            self.finish_looked_move(context, &looks, moves, first);
                        }
                        if moves.actions.len() > limits::ACTIONS {
                            break;
                        }
                    }
                    registers.after_add(context);
                    if moves.len() > limits::MOVES {
                        break (limits::MOVES, "moves in one position");
                    }
                    if moves.actions.len() > limits::ACTIONS {
                        break (limits::ACTIONS, "effects in one position");
                    }
                }
                Event::EnterLook => {
                    registers.fuel -= registers.draft_size() as i64;
                    self.enter_look(context, &mut looks, |actions| {
                        registers.build(context, Add::PLAIN, None, actions)
                    });
                }
                Event::LeaveLook => self.leave_look(context, &mut looks),
                Event::Read(quantity) => registers.push_number(self.quantity(quantity, registers.side())),
                Event::Collect(piece) => {
                    for page in (0..self.state.pages::<General>()).rev() {
                        members(page, self.state.typed::<General>(piece, page))
                            .rev()
                            .for_each(|pos| registers.push_member(pos));
                    }
                }
                Event::BranchSurvey { survey, when, to } => {
                    let (count, steps) = self.survey_count(survey, registers.standpoint());
                    registers.fuel -= steps;
                    if (count > 0) == when {
                        registers.pc = to;
                    }
                }
                Event::CountSurvey(survey) => {
                    let (count, steps) = self.survey_count(survey, registers.standpoint());
                    registers.fuel -= steps;
                    registers.push_number(count);
                }
                Event::CollectSurvey(survey) => {
                    let (found, steps) = self.survey_members(survey, registers.standpoint());
                    registers.fuel -= steps;
                    found.members().rev().for_each(|pos| registers.push_member(pos));
                }
                Event::BecomeOwner { at, or } => match self.state.cell(at).occupant() {
                    Some(occupant) => registers.take_side(occupant.owner),
                    None => registers.pc = or,
                },
            }
        };
        self.runaway(context, block, start, registers.suspect_loop, limit)
    }

    /// Makes a move of the actions from `first` on, less what the position makes void.
    pub fn finish_move(&mut self, moves: &mut MoveList, first: usize) {
        let mut index = first;
        while let Some((from, _)) = moves.actions.get(index).and_then(|action| action.segment()) {
            if from.is_some_and(|from| self.state.cell(from).is_empty()) {
                moves.actions.remove(index);
            } else {
                index += 1;
            }
        }
        if index > first {
            moves.seal(first);
        } else {
            moves.actions.truncate(first);
        }
    }

    /// With recycled promotions, the new piece has to come from its owner's reserve.
    fn may_promote(&self, context: &Context, registers: &Registers, piece: PieceType) -> bool {
        let (owner, old) = match self.state.cell(registers.cursor.from).occupant() {
            Some(moving) if context.source == Source::Moves => (moving.owner, moving.piece),
            _ => (context.side, context.piece),
        };
        !self.program.rules.options.recycle_promotions || old == piece || self.state.reserve(owner, piece) > 0
    }

    #[cold]
    fn runaway<T>(
        &self,
        context: &Context,
        block: &Block,
        start: Pos,
        suspect: Option<usize>,
        (limit, what): (usize, &str),
    ) -> Result<T> {
        let (rules, code) = (&self.program.rules, &self.program.code);
        let (culprit, span) = match suspect.map(|pc| (code.ops[pc], code.spans[pc])) {
            Some((Op::Loop(_), span)) => ("this loop does not seem to end: it", span),
            Some((_, span)) => ("this condition", span),
            None => ("this block", block.span),
        };
        let is_formula = code.formulas.contains(&block.ops);
        let piece = if is_formula {
            String::new()
        } else {
            format!("for the {} ", &rules.piece_types[context.piece])
        };
        fault(
            Some(span),
            format!(
                "{culprit} passes the limit of {limit} {what}, {piece}starting on {}",
                &rules.board.positions[start]
            ),
        )
    }
}
