//! What random play may cost. It is estimated from the size of the code and never timed, so that the
//! same file always gets the same warnings.

use zrf_rules::code::{Condition, Instruction, Part, Query, Starts, Statement, Test, walk};
use zrf_rules::goal::Goal;
use zrf_rules::{Id, PieceType};
use zrf_vm::Setup;

use crate::Variant;

/// In instructions, roughly.
const FOR_A_FILE: u64 = 40_000_000;
const FOR_A_VARIANT: u64 = 10_000_000;
/// How often a loop is taken to go round.
const ROUNDS: u64 = 4;

pub(crate) fn share(variants: usize) -> u64 {
    FOR_A_VARIANT.min(FOR_A_FILE / variants.max(1) as u64)
}

pub(crate) struct Costs {
    /// By piece type.
    moves: Vec<u64>,
    drops: Vec<u64>,
    /// Looking at the board and testing the goals.
    fixed: u64,
    /// The tests for attack in each type's code, each of which generates all the other side's moves.
    attack_tests: Vec<u64>,
}

impl Costs {
    pub fn new(variant: Variant) -> Costs {
        let rules = variant.rules;
        let positions = rules.board.positions.len() as u64;
        let by_type = |cost: &dyn Fn(PieceType) -> u64| rules.piece_types.ids().map(cost).collect();
        let starts = |starts| match starts {
            Starts::Anywhere => positions,
            Starts::At(_) => 1,
            Starts::In(zone) => {
                rules.players.ids().map(|side| rules.board.zone(zone, side).len() as u64).max().unwrap_or(0)
            }
        };
        let mut goals = 1;
        for condition in &rules.end_conditions {
            condition.goal.leaves(&mut |goal| {
                goals += u64::from(matches!(goal, Goal::RelativeConfig(_) | Goal::Formula(_)))
            });
        }
        Costs {
            moves: by_type(&|piece| rules.piece(piece).moves.iter().map(|block| cost(&block.body)).sum()),
            drops: by_type(&|piece| {
                rules.piece(piece).drops.iter().map(|block| cost(&block.body) * starts(block.starts)).sum()
            }),
            fixed: 200 + positions * goals,
            attack_tests: by_type(&|piece| {
                variant.blocks_of(piece).map(|owned| attack_tests(&owned.block.body)).sum()
            }),
        }
    }

    /// Generating every player's moves once.
    pub fn of(&self, setup: &Setup) -> u64 {
        let placed = || setup.pieces().map(|(_, occupant)| occupant.piece.index());
        let held = || setup.reserves.keys().map(|(_, piece)| piece.index());
        let code: u64 =
            placed().map(|piece| self.moves[piece]).chain(held().map(|piece| self.drops[piece])).sum();
        let tests: u64 = placed().chain(held()).map(|piece| self.attack_tests[piece]).sum();
        // Most tests for attack stand behind others that fail.
        self.fixed + code.saturating_mul(1 + tests / 16)
    }
}

/// One run of a block. The cap keeps sums of costs far from overflow.
fn cost(body: &[Statement]) -> u64 {
    let one = |Statement { instruction, .. }: &Statement| {
        let [first, second] = instruction.bodies().map(cost);
        let rounds = if matches!(instruction, Instruction::While { .. } | Instruction::ForEach(..)) {
            ROUNDS
        } else {
            1
        };
        2 + rounds * first.max(second)
    };
    body.iter().map(one).sum::<u64>().min(1 << 20)
}

fn attack_tests(body: &[Statement]) -> u64 {
    let mut count = 0;
    walk(body, &mut |part, _| {
        use Query::{Attacked, CanMove, Defended, InCheck};
        if let Part::Condition(Condition::Test(Test::State(query), _)) = part {
            count += u64::from(matches!(query, Attacked(_) | Defended(_) | InCheck | CanMove));
        }
    });
    count
}
