//! What a condition does to a path.

use zrf_rules::code::{Place, Query};
use zrf_rules::{Id, Pos};

use super::guard::Question;
use super::path::{Location, Path, Paths, Run, Values};
use super::possible::Obstacle;
use crate::dataflow::engine::Split;
use crate::ir::{Condition, Node, Number, Registers, Set, SetId};

impl Run<'_, '_> {
    /// Adds the path to each way that it may go.
    pub fn test(&mut self, condition: &Condition, mut path: Box<Path>, ways: &mut Split<Paths>) {
        let values = &path.values;
        let is_own_view = values.knows(Registers::SIDE) && values.cursor.side == self.side;
        let is_real = values.draft.depth() == 0;
        match *condition {
            Condition::Flag(flag) if values.knows(Registers::flag(flag)) => {
                self.decide(values.flags & Registers::flag(flag).flag_bits() != 0, path, ways)
            }
            Condition::Flag(flag) => {
                self.doubt(&mut path, Obstacle::Question);
                path.values.learn(Registers::flag(flag));
                let lowered = self.copy(&path);
                path.values.flags |= Registers::flag(flag).flag_bits();
                self.fork(path, lowered, ways)
            }
            Condition::In(_, place) | Condition::Ask(_, place) | Condition::Call(_, place)
                if self.locate(values, place) == Location::OffBoard =>
            {
                self.decide(false, path, ways)
            }
            Condition::In(set, place) => self.is_in(set, place, path, ways),
            Condition::Ask(query, place) if is_own_view && is_real && query != Query::CanMove => {
                match self.locate(values, place) {
                    Location::At(at) => self.ask(Question::Ask(query), at, path, ways),
                    _ => self.both(path, ways),
                }
            }
            Condition::Invariant(index) if is_own_view && is_real => {
                self.ask(Question::Invariant(index), Pos::default(), path, ways)
            }
            Condition::Invariant(index) if is_own_view && let Some(at) = stopover(values) => {
                self.ask(Question::After(index), at, path, ways)
            }
            Condition::Compare(comparison, ref numbers)
                if let (Some(left), Some(right)) =
                    (self.number(values, &numbers[0]), self.number(values, &numbers[1])) =>
            {
                self.decide(comparison.holds(left, right), path, ways)
            }
            _ => {
                path.values.forget(self.module.writes(Node::Condition(condition)));
                self.both(path, ways)
            }
        }
    }

    pub fn number(&self, values: &Values, number: &Number) -> Option<i32> {
        match *number {
            Number::Constant(value) => Some(value),
            Number::Variable(variable) if values.knows(Registers::number(variable)) => {
                Some(values.numbers.iter().find(|known| known.0 == variable).map_or(0, |known| known.1))
            }
            Number::Arithmetic(operator, ref operands) => {
                operands[1..].iter().try_fold(self.number(values, &operands[0])?, |left, right| {
                    Some(operator.apply(left, self.number(values, right)?))
                })
            }
            Number::Table(table, place) => match self.locate(values, place) {
                Location::At(at) => Some(self.module.game.rules.table_values[table.index()][at.index()]),
                Location::OffBoard => Some(0),
                Location::Unknown => None,
            },
            _ => None,
        }
    }

    fn is_in(&mut self, set: SetId, place: Place, path: Box<Path>, ways: &mut Split<Paths>) {
        let (values, sets) = (&path.values, &self.module.sets);
        let is_own_view = values.knows(Registers::SIDE) && values.cursor.side == self.side;
        let (is_real, is_cells) = (values.draft.depth() == 0, sets.filter(set).is_some());
        let Location::At(at) = self.locate(values, place) else {
            return match place {
                Place::Here if set == SetId::ALL => self.decide(true, path, ways),
                Place::Here if is_own_view && is_real => self.look_under(set, path, ways),
                _ => self.both(path, ways),
            };
        };
        match sets[set] {
            _ if sets.is_static(set) && values.knows(Registers::SIDE) => {
                self.decide(sets.contains(self.module.game, set, values.cursor.side, at), path, ways)
            }
            Set::Marked if values.knows(Registers::MARK) => {
                self.decide(values.cursor.mark == Some(at), path, ways)
            }
            Set::Flagged(flag) if values.knows(Registers::position_flag(flag)) => {
                self.decide(values.flagged.contains(&(at, flag)), path, ways)
            }
            Set::Not(inner) => {
                std::mem::swap(&mut ways.yes, &mut ways.no);
                self.is_in(inner, place, path, ways);
                std::mem::swap(&mut ways.yes, &mut ways.no);
            }
            Set::And(ref parts) if sets.size(parts[0]) <= 2 => {
                let (first, rest) = (parts[0], parts[1..].to_vec());
                let rest = rest.into_iter().fold(SetId::ALL, |all, part| self.module.sets.and(all, part));
                let mut inner = Split { yes: Paths::new(), no: std::mem::take(&mut ways.no) };
                self.is_in(first, place, path, &mut inner);
                ways.no = inner.no;
                inner.yes.into_iter().for_each(|path| self.is_in(rest, place, path, ways));
            }
            _ if !is_own_view => self.both(path, ways),
            _ if is_cells && is_real => self.look_at(at, set, path, ways),
            _ if is_cells && let Some(landing) = stopover(values) => {
                let (mover, filter) = (values.draft.mover, sets.filter(set).expect("it is of cells"));
                match at {
                    _ if at == landing => self.decide(filter.friends.contains(mover.piece), path, ways),
                    _ if Some(at) == mover.at => self.decide(filter.empty, path, ways),
                    _ => self.look_at(at, set, path, ways),
                }
            }
            _ if !is_real || !(sets.reads(set) - Registers::BOARD - Registers::LAST_MOVE).is_empty() => {
                self.both(path, ways)
            }
            Set::Neutral | Set::Attribute(_) if path.guard.cell(at) == SetId::EMPTY => {
                self.decide(false, path, ways)
            }
            _ => self.ask(Question::In(set), at, path, ways),
        }
    }

    /// Splits by what stands on a position of the real board.
    pub fn look_at(&mut self, at: Pos, cells: SetId, mut path: Box<Path>, ways: &mut Split<Paths>) {
        let known = path.guard.cell(at);
        let (inside, outside) = (self.module.sets.and(known, cells), self.module.sets.without(known, cells));
        if inside == SetId::NONE || outside == SetId::NONE {
            return self.decide(outside == SetId::NONE, path, ways);
        }
        // Without check, a move whose effects are worked out later costs less than a table that asks more.
        if self.is_trial && known == SetId::ALL && !self.wants_strikes {
            return self.give_up(Obstacle::Effects);
        }
        let mut other = self.copy(&path);
        path.guard.set_cell(at, inside);
        other.guard.set_cell(at, outside);
        self.fork(path, other, ways);
    }

    fn look_under(&mut self, set: SetId, mut path: Box<Path>, ways: &mut Split<Paths>) {
        let sets = &mut self.module.sets;
        let (under, cells) = (path.values.under, sets.cells_of(set));
        let (inside, outside) =
            (sets.and(under, cells), if cells == set { sets.without(under, set) } else { under });
        if inside == SetId::NONE || outside == SetId::NONE {
            return self.decide(outside == SetId::NONE, path, ways);
        }
        self.doubt(&mut path, Obstacle::Question);
        let mut other = self.copy(&path);
        (path.values.under, other.values.under) = (inside, outside);
        self.fork(path, other, ways);
    }

    fn ask(&mut self, question: Question, at: Pos, mut path: Box<Path>, ways: &mut Split<Paths>) {
        if let Some(answer) = path.guard.answer(question, at) {
            return self.decide(answer, path, ways);
        }
        if self.is_trial && !self.wants_strikes {
            return self.give_up(Obstacle::Effects);
        }
        let mut other = self.copy(&path);
        path.guard.answers.push((question, at, true));
        other.guard.answers.push((question, at, false));
        self.fork(path, other, ways);
    }

    pub fn both(&mut self, mut path: Box<Path>, ways: &mut Split<Paths>) {
        self.doubt(&mut path, Obstacle::Question);
        let other = self.copy(&path);
        self.fork(path, other, ways);
    }

    pub fn copy(&mut self, path: &Path) -> Box<Path> {
        self.found.steps +=
            2 + (path.guard.cells.len() + path.values.flagged.len() + path.values.draft.len()) as i64 / 4;
        Box::new(path.clone())
    }

    fn fork(&mut self, yes: Box<Path>, no: Box<Path>, ways: &mut Split<Paths>) {
        self.insert(&mut ways.yes, yes);
        self.insert(&mut ways.no, no);
    }

    pub fn decide(&mut self, answer: bool, path: Box<Path>, ways: &mut Split<Paths>) {
        self.insert(if answer { &mut ways.yes } else { &mut ways.no }, path);
    }
}

/// Where the `after` that is under way has put the piece, if that is known to be all that it has done.
fn stopover(values: &Values) -> Option<Pos> {
    let before = values.scopes.iter().fold(values.unknown, |unknown, saved| unknown | saved.unknown);
    values.draft.simple_stopover().filter(|_| !before.meets(Registers::DRAFT))
}
