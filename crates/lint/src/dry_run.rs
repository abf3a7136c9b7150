//! Follows a block with what is known of the board, which may be little, and gives up at the first
//! doubt. The VM needs a whole position, and does not say which statement made or stopped a move.

use zrf_rules::code::{Condition, Instruction, Place, Query, Starts, Statement, Test};
use zrf_rules::{Player, Pos, Rules};
use zrf_vm::Setup;

use crate::tree::Owned;

// What a position may hold.
const EMPTY: u8 = 1;
const FRIEND: u8 = 2;
const ENEMY: u8 = 4;
const ANYTHING: u8 = EMPTY | FRIEND | ENEMY;

const MOST_STEPS: usize = 500;

pub(crate) enum Ending<'a> {
    Stops(&'a Statement),
    Adds(&'a Statement),
    Finishes,
    Unknown,
}

pub(crate) struct DryRun<'a> {
    rules: &'a Rules,
    side: Player,
    start: Pos,
    at: Pos,
    mark: Option<Pos>,
    board: Option<&'a Setup>,
    /// What the code has verified, where there is no board to look at.
    known: Vec<(Pos, u8)>,
    /// The only destination whose `add` ends the run.
    target: Option<Pos>,
    pub steps: usize,
}

impl<'a> DryRun<'a> {
    pub fn starts(rules: &Rules, Owned { block, .. }: Owned, side: Player) -> impl Iterator<Item = Pos> {
        let (all, listed) = match block.starts {
            Starts::Anywhere => (usize::MAX, Vec::new()),
            Starts::At(pos) => (0, vec![pos]),
            Starts::In(zone) => (0, rules.board.zone(zone, side).to_vec()),
        };
        rules.board.positions.ids().take(all).chain(listed)
    }

    pub fn on_any_board(rules: &'a Rules, side: Player, start: Pos, is_drop: bool) -> Self {
        let known = if is_drop { Vec::new() } else { vec![(start, FRIEND)] };
        DryRun {
            rules,
            side,
            start,
            at: start,
            mark: Some(start),
            board: None,
            known,
            target: None,
            steps: 0,
        }
    }

    pub fn towards(rules: &'a Rules, board: &'a Setup, start: Pos, target: Pos) -> Self {
        let run = DryRun::on_any_board(rules, rules.turns[board.turn].side, start, true);
        DryRun { board: Some(board), target: Some(target), ..run }
    }

    pub fn until_add<'s>(&mut self, body: &'s [Statement]) -> Ending<'s> {
        body.iter().find_map(|statement| self.step(statement)).unwrap_or(Ending::Finishes)
    }

    /// `None` if the run goes on.
    fn step<'s>(&mut self, statement: &'s Statement) -> Option<Ending<'s>> {
        self.steps += 1;
        match &statement.instruction {
            Instruction::Go(place) => match self.place(*place) {
                Some(pos) => self.at = pos,
                None => return Some(Ending::Stops(statement)),
            },
            Instruction::Mark(place) => self.mark = self.place(*place),
            // A block is often switched off on purpose.
            Instruction::Verify(Condition::Constant(false)) => return Some(Ending::Unknown),
            Instruction::Verify(condition) => match self.assume(condition, true) {
                Some(false) => return Some(Ending::Stops(statement)),
                None if self.board.is_some() => return Some(Ending::Unknown),
                _ => {}
            },
            Instruction::If { condition, then, otherwise } => {
                let Some(holds) = self.holds(condition) else { return Some(Ending::Unknown) };
                return (if holds { then } else { otherwise }).iter().find_map(|inner| self.step(inner));
            }
            Instruction::While { condition, body } => loop {
                self.steps += 1;
                match self.holds(condition).filter(|_| self.steps < MOST_STEPS) {
                    None => return Some(Ending::Unknown),
                    Some(false) => break,
                    Some(true) => {}
                }
                if let Some(ending) = body.iter().find_map(|inner| self.step(inner)) {
                    return Some(ending);
                }
            },
            Instruction::Add { .. } if self.target.is_none_or(|target| target == self.at) => {
                return Some(Ending::Adds(statement));
            }
            Instruction::Add { .. }
            | Instruction::Queue(..)
            | Instruction::SetAttribute(..)
            | Instruction::SetPositionFlag(..) => {}
            _ => return Some(Ending::Unknown),
        }
        None
    }

    /// `None` is off the board. A run gives up at `from` and `to`, so those are as they began.
    fn place(&self, place: Place) -> Option<Pos> {
        match place {
            Place::Here | Place::To => Some(self.at),
            Place::At(pos) => Some(pos),
            Place::Step(direction) => self.rules.board.step(self.side, self.at, direction),
            Place::StepBack(direction) => self.rules.board.step_back(self.side, self.at, direction),
            Place::OffBoard => None,
            Place::Mark => self.mark,
            Place::From => Some(self.start),
        }
    }

    fn contents(&self, pos: Pos) -> u8 {
        match self.board.map(|board| board.at(pos)) {
            Some(None) => EMPTY,
            Some(Some(occupant)) if occupant.owner == self.side => FRIEND,
            Some(Some(_)) => ENEMY,
            None => {
                self.known.iter().filter(|&&(at, _)| at == pos).fold(ANYTHING, |all, (_, some)| all & some)
            }
        }
    }

    /// Notes that a condition turned out as `wanted`, and says whether it has to or cannot.
    fn assume(&mut self, condition: &Condition, wanted: bool) -> Option<bool> {
        let answer = self.holds(condition).map(|holds| holds == wanted);
        match (condition, wanted) {
            _ if answer.is_some() => {}
            (Condition::Not(inner), _) => return self.assume(inner, !wanted),
            (Condition::All(parts), true) | (Condition::Any(parts), false) => {
                return parts.iter().any(|part| self.assume(part, wanted) == Some(false)).then_some(false);
            }
            (Condition::Test(Test::State(query), place), _) => {
                let known = self.place(*place).zip(occupancy(*query));
                self.known.extend(known.map(|(pos, kind)| (pos, if wanted { kind } else { !kind })));
            }
            _ => {}
        }
        answer
    }

    fn holds(&self, condition: &Condition) -> Option<bool> {
        let decide = |parts: &[Condition], decisive: bool| {
            let mut answer = Some(!decisive);
            for part in parts {
                match self.holds(part) {
                    Some(holds) if holds == decisive => return Some(decisive),
                    Some(_) => {}
                    None => answer = None,
                }
            }
            answer
        };
        match condition {
            Condition::Constant(holds) => Some(*holds),
            Condition::Not(inner) => self.holds(inner).map(|holds| !holds),
            Condition::All(parts) => decide(parts, false),
            Condition::Any(parts) => decide(parts, true),
            Condition::Test(test, place) => {
                self.place(*place).map_or(Some(false), |pos| self.test(*test, pos))
            }
            _ => None,
        }
    }

    fn test(&self, test: Test, pos: Pos) -> Option<bool> {
        match test {
            Test::OnBoard => Some(true),
            Test::Position(wanted) => Some(pos == wanted),
            Test::InZone(zone) => Some(self.rules.board.zone(zone, self.side).binary_search(&pos).is_ok()),
            Test::Marked => Some(self.mark == Some(pos)),
            Test::State(query) => {
                let (kind, contents) = (occupancy(query)?, self.contents(pos));
                (contents & kind == 0 || contents == kind).then_some(contents == kind)
            }
            Test::PositionFlag(_) | Test::GoalPosition => None,
        }
    }
}

fn occupancy(query: Query) -> Option<u8> {
    match query {
        Query::Empty => Some(EMPTY),
        Query::Friend => Some(FRIEND),
        Query::Enemy => Some(ENEMY),
        _ => None,
    }
}
