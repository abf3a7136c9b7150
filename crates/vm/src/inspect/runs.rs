//! Blocks one at a time: what each makes, and how.

use zrf_rules::{FormulaId, MoveType, PieceType, Player, Pos, Rules};
use zrf_syntax::Span;

use super::attacks::attackers;
use crate::execute::{Request, Vm, drop_starts};
use crate::fault::{Fault, Result};
use crate::machine::Machine;
use crate::moves::{BlockType, Move, MoveList, Mover};
use crate::plain::{Detour, Interpreter, Plain, Trace, Tracer, blocks_of};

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

impl Machine {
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
        self.look_plainly(|vm| {
            let (request, mut runs) = (Request::new(side, vm.turn().move_types), Vec::new());
            for mover in vm.movers(&request).into_iter().filter(|mover| is_wanted(mover.piece)) {
                list_runs(vm, &request, mover, &mut runs)?;
            }
            Ok(runs)
        })
    }

    pub fn trace(&mut self, run: &Run, detour: Detour) -> std::result::Result<Trace, Fault> {
        self.traced(detour, |interpreter, rules| {
            let mover = Mover { piece: run.piece, at: (!run.is_drop).then_some(run.start) };
            interpreter.flags = run.flags;
            interpreter.run(&blocks_of(rules, mover)[run.block], run.side, mover, run.start)
        })
    }

    /// A condition that stands outside any piece. Its one step is its decision.
    pub fn trace_formula(
        &mut self,
        formula: FormulaId,
        side: Player,
        at: Pos,
    ) -> std::result::Result<Trace, Fault> {
        let detour = Detour { most_work: usize::MAX, ..Detour::NONE };
        self.traced(detour, |interpreter, _| interpreter.evaluate(formula, side, at).map(drop))
    }

    fn traced(
        &mut self,
        detour: Detour,
        task: impl FnOnce(&mut Interpreter<Plain>, &Rules) -> Result<()>,
    ) -> std::result::Result<Trace, Fault> {
        self.look_plainly(|vm| {
            let (rules, mut tracer, mut list) =
                (&*vm.game.rules, Tracer::new(detour, attackers), MoveList::default());
            let mut interpreter = Interpreter::new(vm, &mut list);
            interpreter.tracer = Some(&mut tracer);
            task(&mut interpreter, rules)?;
            Ok(tracer.trace)
        })
    }
}

fn list_runs(vm: &mut Vm<Plain>, request: &Request, mover: Mover, runs: &mut Vec<Run>) -> Result<()> {
    let (rules, side, piece, mut flags) = (&*vm.game.rules, request.side, mover.piece, 0);
    for (index, block) in blocks_of(rules, mover).iter().enumerate() {
        for start in mover.at.map_or_else(|| drop_starts(rules, block.starts, side).collect(), |at| vec![at])
        {
            let mut list = MoveList::default();
            let mut interpreter = Interpreter::new(vm, &mut list);
            interpreter.flags = flags;
            interpreter.run(block, side, mover, start)?;
            let later_flags = interpreter.flags;
            let moves = list.handles.iter().map(|&handle| Move::new(vm.actions(&list, handle))).collect();
            let (is_drop, span, move_type) = (mover.at.is_none(), block.span, block.move_type);
            runs.push(Run { side, piece, is_drop, block: index, span, move_type, start, moves, flags });
            if request.allowed.contains(BlockType::of(move_type)) {
                flags = later_flags;
            }
        }
    }
    Ok(())
}
