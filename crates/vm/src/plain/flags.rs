//! Which flags still matter at each instruction.

use zrf_rules::Id;

use super::{Block, Op, Source};

/// For each instruction, the flags that some path from there reads before setting them.
pub(super) fn liveness(ops: &[Op]) -> Vec<u128> {
    let mut live = vec![0; ops.len()];
    loop {
        let mut changed = false;
        for (pc, op) in ops.iter().enumerate().rev() {
            let now = match *op {
                Op::Stop => 0,
                Op::Jump(to) | Op::Loop(to) => live[to as usize],
                Op::Branch { to, .. } => live[pc + 1] | live[to as usize],
                Op::BranchFlag { flag, to, .. } => live[pc + 1] | live[to as usize] | 1 << flag.index(),
                Op::SetFlag(flag, _) => live[pc + 1] & !(1 << flag.index()),
                _ => live[pc + 1],
            };
            changed |= std::mem::replace(&mut live[pc], now) != now;
        }
        if !changed {
            return live;
        }
    }
}

/// Whether a run of one of the blocks may read a flag that an earlier run raised.
pub(super) fn are_carried(ops: &[Op], live: &[u128], blocks: &[Block], source: Source) -> bool {
    let mut raised = 0;
    blocks.iter().any(|block| {
        let before = raised;
        for op in &ops[block.ops.clone()] {
            if let Op::SetFlag(flag, true) = op {
                raised |= 1 << flag.index();
            }
        }
        // A drop block runs again for the next position, so it also follows itself.
        live[block.ops.start] & if source == Source::Drops { raised } else { before } != 0
    })
}
