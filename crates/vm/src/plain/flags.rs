//! Which flags still matter at each instruction, and which lists of blocks pass flags along.

use zrf_rules::Id;

use super::bytecode::Extension;
use super::{Bytecode, Op, Source};

pub(super) fn analyse(code: &mut Bytecode) {
    code.live_flags = liveness(&code.ops);
    let formulas = code.formulas.last().map_or(0, |last| last.end);
    let by_formulas = raised(&code.ops[..formulas], 0);
    for lists in &mut code.lists {
        for (list, source) in lists.iter_mut().zip([Source::Moves, Source::Drops]) {
            let mut so_far = 0;
            list.carries_flags = list.blocks.iter().any(|block| {
                let before = so_far;
                so_far |= raised(&code.ops[block.ops.clone()], by_formulas);
                // A drop block runs again for the next position, so it also follows itself.
                code.live_flags[block.ops.start] & if source == Source::Drops { so_far } else { before } != 0
            });
        }
    }
}

/// The flags that some code may raise, given those that a call may.
fn raised(ops: &[Op], by_calls: u128) -> u128 {
    ops.iter().fold(0, |raised, op| match op {
        Op::SetFlag(flag, true) => raised | 1 << flag.index(),
        Op::Extension(Extension::Call(_)) => raised | by_calls,
        _ => raised,
    })
}

/// For each instruction, the flags that some path from there reads before setting them.
fn liveness(ops: &[Op]) -> Vec<u128> {
    let mut live = vec![0; ops.len()];
    loop {
        let mut changed = false;
        for (pc, mut op) in ops.iter().copied().enumerate().rev() {
            let at_target = op.target_mut().map_or(0, |to| live[*to as usize]);
            let now = match op {
                Op::Stop | Op::Extension(Extension::Return(_)) => 0,
                Op::Jump(_) | Op::Loop(_) => at_target,
                Op::BranchFlag { flag, .. } => live[pc + 1] | at_target | 1 << flag.index(),
                Op::SetFlag(flag, _) => live[pc + 1] & !(1 << flag.index()),
                Op::Extension(Extension::Call(to)) => live[pc + 1] | live[pc + 2] | live[to as usize],
                _ => live[pc + 1] | at_target,
            };
            changed |= std::mem::replace(&mut live[pc], now) != now;
        }
        if !changed {
            return live;
        }
    }
}
