//! Blocks one at a time: what each makes, and how.

use zrf_rules::{FormulaId, Id, MoveType, PieceType, Player, Pos};
use zrf_syntax::Span;

use super::{Inspector, Trace};
use crate::fault::Result;
use crate::list::MoveList;
use crate::plain::{Block, Context, Mover, Registers, Source, Tracer};
use crate::runner::{Request, Runner};
use crate::shape::General;
use crate::{Fault, Move};

/// One block, started on one position.
#[derive(Clone, Debug)]
pub struct Run {
    pub side: Player,
    pub piece: PieceType,
    pub is_drop: bool,
    /// Its place among the piece's moves or drops, from 0.
    pub block: usize,
    pub span: Span,
    pub move_type: Option<MoveType>,
    pub start: Pos,
    /// What it makes, before any rule of play has had its say.
    pub moves: Vec<Move>,
    /// As earlier runs left them.
    flags: u128,
}

/// How a traced run departs from the real one.
#[derive(Clone, Copy, Debug)]
pub struct Detour<'a> {
    /// The decisions, counted from 0, after which it goes on as if the answer had been the other.
    pub overruled: &'a [usize],
    /// It ends after this many instructions.
    pub most_work: usize,
    /// Whether facts name the attackers, which is slow.
    pub names_attackers: bool,
}

impl Detour<'_> {
    pub const NONE: Detour<'static> = Detour { overruled: &[], most_work: 1_000_000, names_attackers: true };
}

impl Inspector {
    /// Runs every block of a side's pieces and reserves, whatever the turn allows.
    pub fn runs(&mut self, side: Player) -> std::result::Result<Vec<Run>, Fault> {
        self.runs_of(side, |_| true)
    }

    /// The [`runs`](Self::runs) of some types of piece.
    pub fn runs_of(
        &mut self,
        side: Player,
        is_wanted: impl Fn(PieceType) -> bool,
    ) -> std::result::Result<Vec<Run>, Fault> {
        self.look(|runner| {
            let (request, mut runs) = (Request::new(side, runner.turn().move_types), Vec::new());
            runner.for_each_mover(&request, |runner, mover| match is_wanted(mover.piece) {
                true => runner.list_runs(&request, mover, &mut runs),
                false => Ok(()),
            })?;
            Ok(runs)
        })
    }

    pub fn trace(&mut self, run: &Run, detour: Detour) -> std::result::Result<Trace, Fault> {
        self.look(|runner| {
            let source = if run.is_drop { Source::Drops } else { Source::Moves };
            let context = Context { program: runner.program, side: run.side, piece: run.piece, source };
            let block = &runner.program.code.list(run.piece, source).blocks[run.block];
            runner.traced(Tracer::new(context, block, detour), run.start, run.flags)
        })
    }

    /// A condition that stands outside any piece. Its one step is its decision.
    pub fn trace_formula(
        &mut self,
        formula: FormulaId,
        side: Player,
        at: Pos,
    ) -> std::result::Result<Trace, Fault> {
        self.look(|runner| {
            let (program, index) = (runner.program, formula.index());
            let context = Context { program, side, piece: PieceType::new(0), source: Source::Moves };
            let (ops, span) = (program.code.formulas[index].clone(), program.rules.formulas[index].span);
            let block = Block::of_formula(ops, span);
            runner.traced(
                Tracer::new(context, &block, Detour { most_work: usize::MAX, ..Detour::NONE }),
                at,
                0,
            )
        })
    }
}

impl Runner<'_, General> {
    pub(super) fn starts(&self, mover: Mover, block: &Block, side: Player) -> Vec<Pos> {
        mover.at.map_or_else(|| block.drop_starts(&self.program.rules, side).collect(), |at| vec![at])
    }

    fn list_runs(&mut self, request: &Request, mover: Mover, runs: &mut Vec<Run>) -> Result<()> {
        let (program, side, piece) = (self.program, request.side, mover.piece);
        let context = Context { program, side, piece, source: mover.source() };
        let mut registers = Registers::default();
        for (index, block) in program.code.list(piece, context.source).blocks.iter().enumerate() {
            for start in self.starts(mover, block, side) {
                let flags = registers.flags;
                let moves = self.owned_moves(|runner, list| {
                    runner.run_watched(&context, block, start, &mut registers, list, |_, _, _| {}).map(drop)
                })?;
                if !request.allowed.contains(block.kind) {
                    registers.flags = flags;
                }
                let (is_drop, span, move_type) = (mover.at.is_none(), block.span, block.kind.move_type());
                runs.push(Run { side, piece, is_drop, block: index, span, move_type, start, moves, flags });
            }
        }
        Ok(())
    }

    fn traced(&mut self, mut tracer: Tracer, start: Pos, flags: u128) -> Result<Trace> {
        let (context, block, mut registers) = (tracer.context, tracer.block, Registers::default());
        registers.flags = flags;
        let mut moves = MoveList::default();
        self.run_watched(&context, block, start, &mut registers, &mut moves, |registers, state, moves| {
            tracer.watch(registers, state, moves)
        })?;
        Ok(tracer.finish())
    }
}
