//! Finds moves and attacks by running every block.

use std::sync::LazyLock;

use zrf_rules::{FormulaId, Player, Pos};

use super::interpret::{Interpreter, Plain, blocks_of};
use crate::board::{Cell, General};
use crate::execute::{Executor, Found, Met, Request, Vm, drop_starts, takes_on, with_victim};
use crate::fault::Result;
use crate::moves::{BlockType, MoveList, Mover, Templates, Tickets};

impl Executor for Plain {
    type Shape = General;
    type Code = ();
    type Cache = [(); 0];
    type General = Plain;

    fn templates((): &()) -> &Templates {
        static NONE: LazyLock<Templates> = LazyLock::new(Templates::default);
        &NONE
    }

    fn generate(vm: &mut Vm<Plain>, request: &Request, list: &mut MoveList) -> Result<Found> {
        for mover in vm.movers(request) {
            Plain::moves_of(vm, request, mover, None, list)?;
        }
        Ok(Found::listed(list))
    }

    fn redeem(_: &mut Vm<Plain>, _: &Request, _: Tickets, _: &mut MoveList) -> Result<()> {
        unreachable!("the plain tier makes no tickets")
    }

    fn moves_of(
        vm: &mut Vm<Plain>,
        request: &Request,
        mover: Mover,
        _: Option<Pos>,
        list: &mut MoveList,
    ) -> Result<()> {
        let (rules, side) = (&*vm.game.rules, request.side);
        let blocks = blocks_of(rules, mover);
        let is_wanted = |move_type| request.wanted.contains(BlockType::of(move_type));
        let Some(last) = blocks.iter().rposition(|block| is_wanted(block.move_type)) else { return Ok(()) };
        // A block whose moves are not wanted may still set flags.
        let running = if rules.flags.is_empty() { request.wanted } else { request.allowed };
        let mut interpreter = Interpreter::new(vm, list);
        for block in blocks[..=last].iter().filter(|block| running.contains(BlockType::of(block.move_type))) {
            let before = interpreter.list().len();
            match mover.at {
                Some(start) => interpreter.run(block, side, mover, start)?,
                None => drop_starts(rules, block.starts, side)
                    .try_for_each(|start| interpreter.run(block, side, mover, start))?,
            }
            if !is_wanted(block.move_type) {
                interpreter.list().handles.truncate(before);
            }
        }
        Ok(())
    }

    fn can_take(vm: &mut Vm<Plain>, request: &Request, target: Pos, victim: Cell) -> Result<bool> {
        with_victim(vm, target, victim, |vm| {
            for mover in vm.movers(request) {
                if takes_on(vm, request, mover, target)? {
                    return Ok(true);
                }
            }
            Ok(false)
        })
    }

    fn evaluate(vm: &mut Vm<Plain>, formula: FormulaId, side: Player, at: Pos) -> Result<i32> {
        Interpreter::new(vm, &mut MoveList::default()).evaluate(formula, side, at)
    }

    fn goals_met(_: &mut Vm<Plain>, _: Player) -> Result<Met> {
        Ok(Met::Perhaps)
    }
}
