//! What a position must be like for a run to take some path.

use smallvec::SmallVec;
use zrf_rules::Pos;
use zrf_rules::code::Query;

use crate::ir::{InvariantId, SetId, Sets};

/// A question about one position, other than what stands there. They are in order of cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Question {
    In(SetId),
    /// It is the same on any position.
    Invariant(InvariantId),
    Ask(Query),
    /// The invariant, once the piece has moved there and nothing else has happened.
    After(InvariantId),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Guard {
    /// What positions hold, in the order in which they were first tested.
    pub cells: SmallVec<[(Pos, SetId); 8]>,
    pub answers: SmallVec<[(Question, Pos, bool); 2]>,
    /// Whether that is all that the path needs.
    pub is_exact: bool,
}

impl Default for Guard {
    fn default() -> Guard {
        Guard { cells: SmallVec::new(), answers: SmallVec::new(), is_exact: true }
    }
}

impl Guard {
    pub fn cell(&self, at: Pos) -> SetId {
        self.cells.iter().rev().find(|cell| cell.0 == at).map_or(SetId::ALL, |cell| cell.1)
    }

    pub fn set_cell(&mut self, at: Pos, cells: SetId) {
        match self.cells.iter().position(|cell| cell.0 == at) {
            Some(index) if cells == SetId::ALL => _ = self.cells.remove(index),
            Some(index) => self.cells[index].1 = cells,
            None if cells == SetId::ALL => {}
            None => self.cells.push((at, cells)),
        }
    }

    pub fn answer(&self, question: Question, at: Pos) -> Option<bool> {
        self.answers.iter().find(|answer| (answer.0, answer.1) == (question, at)).map(|answer| answer.2)
    }

    /// Whether no position can satisfy both.
    pub fn excludes(&self, other: &Guard, sets: &mut Sets) -> bool {
        self.cells.iter().rev().any(|&(at, cells)| sets.and(cells, other.cell(at)) == SetId::NONE)
            || self.answers.iter().any(|&(question, at, answer)| other.answer(question, at) == Some(!answer))
    }

    /// Whether the other holds wherever it does.
    pub fn implies(&self, other: &Guard, sets: &mut Sets) -> bool {
        other.cells.iter().all(|&(at, cells)| sets.and(cells, self.cell(at)) == self.cell(at))
            && other.answers.iter().all(|answer| self.answers.contains(answer))
    }

    /// Makes it hold just where either does, if the two are exact and differ in one thing only.
    pub fn unite(&mut self, other: &Guard, sets: &mut Sets) -> bool {
        let is_alike =
            self.cells.len().abs_diff(other.cells.len()) <= 1 && self.answers.len() == other.answers.len();
        if !self.is_exact || !other.is_exact || !is_alike {
            return false;
        }
        let mut cell = None;
        for (own, others) in [(&self.cells, other), (&other.cells, &*self)] {
            for (index, need) in own.iter().enumerate() {
                let differs = others.cells.get(index) != Some(need) && others.cell(need.0) != need.1;
                if differs && *cell.get_or_insert(need.0) != need.0 {
                    return false;
                }
            }
        }
        let mut differing =
            (0..self.answers.len()).filter(|&index| !other.answers.contains(&self.answers[index]));
        match (cell, differing.next(), differing.next()) {
            (None, None, _) => {}
            (Some(at), None, _) => self.set_cell(at, sets.or(self.cell(at), other.cell(at))),
            (None, Some(index), None)
                if other.answer(self.answers[index].0, self.answers[index].1).is_some() =>
            {
                self.answers.remove(index);
            }
            _ => return false,
        }
        true
    }

    /// Keeps only what both need.
    pub fn widen(&mut self, other: &Guard, sets: &mut Sets) {
        self.is_exact = false;
        self.cells.retain(|(at, cells)| {
            *cells = sets.or(*cells, other.cell(*at));
            *cells != SetId::ALL
        });
        self.answers.retain(|answer| other.answers.contains(answer));
    }
}
