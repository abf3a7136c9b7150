//! Goals of joining two edges of the board by a chain of one's own pieces.

use zrf_rules::code::{Condition, FormulaBody, Part, Place, Query, Set, Test};
use zrf_rules::goal::{Award, Goal};
use zrf_rules::{FormulaId, Id, PieceType, Player, Pos, Rules};

/// Named conditions are followed no deeper than this.
const DEEPEST: usize = 4;

pub(crate) struct Crossing {
    pub player: Player,
    pub edges: [Vec<Pos>; 2],
    /// The types that the chain's condition singles out, which are taken not to count.
    pub excluded: Vec<PieceType>,
}

pub(super) fn crossings(rules: &Rules) -> Vec<Crossing> {
    let mut found = Vec::new();
    for ending in rules.end_conditions.iter().filter(|it| it.result == Award::Win) {
        for player in rules.contestants().into_iter().filter(|&player| ending.applies_to(player)) {
            ending.goal.leaves(&mut |leaf| {
                if let Goal::Formula(formula) = *leaf {
                    Reading { rules, player }.collect(&Condition::Named(formula, Place::Here), 0, &mut found);
                }
            });
        }
    }
    found
}

struct Reading<'a> {
    rules: &'a Rules,
    player: Player,
}

impl Reading<'_> {
    fn collect(&self, condition: &Condition, depth: usize, found: &mut Vec<Crossing>) {
        match condition {
            Condition::Named(formula, _) if depth < DEEPEST => {
                if let FormulaBody::Condition(inner) = &self.rules.formulas[formula.index()].body {
                    self.collect(inner, depth + 1, found);
                }
            }
            Condition::Any(parts) => parts.iter().for_each(|part| self.collect(part, depth, found)),
            Condition::All(parts) => {
                if let [first, second] = &parts[..]
                    && let Some((_, edge)) = self.touching(first)
                {
                    found.extend(self.crossing(edge, second));
                }
            }
            Condition::Exists(Set::Zone(zone), inner) => {
                found.extend(self.crossing(self.rules.board.zone(*zone, self.player).to_vec(), inner));
            }
            _ => {}
        }
    }

    fn crossing(&self, start: Vec<Pos>, touches_end: &Condition) -> Option<Crossing> {
        let ((chain, end), mut excluded, mut is_own) = (self.touching(touches_end)?, Vec::new(), false);
        self.rules.formulas[chain.index()].walk(&mut |part, _| match part {
            Part::Condition(Condition::Test(Test::State(Query::Piece(piece)), _)) => excluded.push(*piece),
            Part::Condition(condition) => is_own |= condition.is_friend_here(),
            _ => {}
        });
        is_own.then_some(Crossing { player: self.player, edges: [start, end], excluded })
    }

    /// The chain and the edge, if the condition is that the one touches the other.
    fn touching(&self, condition: &Condition) -> Option<(FormulaId, Vec<Pos>)> {
        let (Condition::Exists(Set::Chain(chain), inner), board) = (condition, &self.rules.board) else {
            return None;
        };
        let edge = match &**inner {
            Condition::Test(Test::InZone(zone), Place::Here) => board.zone(*zone, self.player).to_vec(),
            Condition::Not(test) => {
                let Condition::Test(Test::OnBoard, Place::Step(direction)) = **test else { return None };
                board.positions.ids().filter(|&at| board.step(self.player, at, direction).is_none()).collect()
            }
            _ => return None,
        };
        Some((*chain, edge))
    }
}
