//! Conditions to filters, where they can be. Only those that involve a chain are: the specialised
//! tier does better with the rest.

use zrf_rules::code::{Condition, FormulaBody, Place, Query, Set, Test, Who};
use zrf_rules::{Board, FormulaId, Id, Player, Pos, Rules};

use super::{Bits, Filter, Leaf, NARROW, Region, SurveyId, Surveys, WIDE};

/// The parts of one survey, which bounds the spelling out of named conditions.
const PARTS: usize = 64;
/// Chains within one another. A survey spends its fuel only once it is over, so it must be short.
const NESTING: usize = 2;
/// Distances that are worth shifting a whole set by.
const SHIFTS: usize = 8;
/// Surveys in one game.
const SURVEYS: usize = 2_000;

impl Surveys {
    pub fn new(rules: &Rules) -> Surveys {
        let (board, mut surveys) = (&rules.board, Surveys::default());
        // A chain's condition is a formula.
        if rules.formulas.is_empty() || board.positions.len() > 64 * WIDE {
            return surveys;
        }
        let neighbours = board.positions.ids().map(|pos| board.neighbours(pos));
        if board.positions.len() <= 64 * NARROW {
            surveys.narrow_neighbours = neighbours.map(Iterator::collect).collect();
            surveys.shifts = shifts(&rules.board).unwrap_or_default();
        } else {
            surveys.wide_neighbours = neighbours.map(Iterator::collect).collect();
        }
        surveys.board = board.positions.ids().collect();
        let leads_back =
            |pos| board.neighbours(pos).all(|next| board.neighbours(next).any(|back| back == pos));
        surveys.are_links_mutual = board.positions.ids().all(leads_back);
        for formula in &rules.formulas {
            let survey = match &formula.body {
                FormulaBody::Condition(condition) => surveys.condition(rules, condition),
                FormulaBody::Number(_) => None,
            };
            surveys.of_formulas.push(survey);
        }
        surveys
    }

    /// A survey that finds the current position if the condition holds there.
    pub fn condition(&mut self, rules: &Rules, condition: &Condition) -> Option<SurveyId> {
        self.add(rules, |compiler| Some((Region::Here, compiler.filter(condition)?)))
    }

    /// One that finds the positions of a set where it holds.
    pub fn set(&mut self, rules: &Rules, set: Set, condition: &Condition) -> Option<SurveyId> {
        self.add(rules, |compiler| {
            let filter = compiler.filter(condition)?;
            let member = match set {
                Set::Board => return Some((Region::Board, filter)),
                Set::Chain(shared) => {
                    return Some((Region::Chain(compiler.in_chain(|inner| inner.formula(shared))?), filter));
                }
                Set::Zone(zone) => compiler.leaf(Test::InZone(zone), Place::Here)?,
                Set::Pieces(piece) => Leaf::Piece(piece),
                Set::Neighbours => return None,
            };
            Some((Region::Board, Filter::All(vec![Filter::Leaf(member), filter])))
        })
    }

    fn add(
        &mut self,
        rules: &Rules,
        compile: impl FnOnce(&mut Compiler) -> Option<(Region, Filter)>,
    ) -> Option<SurveyId> {
        if self.board.is_empty() || self.all.len() >= SURVEYS {
            return None;
        }
        let mut compiler = Compiler { rules, parts: 0, nesting: 0, has_chain: false };
        self.all.push(compile(&mut compiler).filter(|_| compiler.has_chain)?);
        Some(self.all.len() as SurveyId - 1)
    }
}

fn shifts(board: &Board) -> Option<Vec<(u32, u128)>> {
    let mut shifts: Vec<(u32, u128)> = Vec::new();
    for (from, to) in board.positions.ids().flat_map(|from| board.neighbours(from).map(move |to| (from, to)))
    {
        let distance = (to.index() as u32).wrapping_sub(from.index() as u32) % u128::BITS;
        match shifts.iter().position(|shift| shift.0 == distance) {
            Some(known) => shifts[known].1 |= 1 << from.index(),
            None if shifts.len() < SHIFTS => shifts.push((distance, 1 << from.index())),
            None => return None,
        }
    }
    Some(shifts)
}

struct Compiler<'a> {
    rules: &'a Rules,
    parts: usize,
    nesting: usize,
    has_chain: bool,
}

impl Compiler<'_> {
    fn filter(&mut self, condition: &Condition) -> Option<Filter> {
        self.parts += 1;
        if self.parts > PARTS {
            return None;
        }
        Some(match condition {
            Condition::Constant(value) => Filter::Leaf(Leaf::Constant(*value)),
            Condition::Test(test, place) => Filter::Leaf(self.leaf(*test, *place)?),
            Condition::Not(inner) => Filter::Not(self.filter(inner)?.into()),
            Condition::All(parts) => Filter::All(self.filters(parts)?),
            Condition::Any(parts) => Filter::Any(self.filters(parts)?),
            Condition::Named(named, Place::Here) => self.formula(*named)?,
            Condition::As(who, inner) if *who != Who::Owner => Filter::As(*who, self.filter(inner)?.into()),
            Condition::Exists(Set::Neighbours, inner) => Filter::Beside(self.filter(inner)?.into()),
            Condition::Exists(Set::Chain(shared), inner) => self.in_chain(|compiler| {
                Some(Filter::Reaches([compiler.formula(*shared)?, compiler.filter(inner)?].into()))
            })?,
            _ => return None,
        })
    }

    fn filters(&mut self, conditions: &[Condition]) -> Option<Vec<Filter>> {
        conditions.iter().map(|condition| self.filter(condition)).collect()
    }

    fn in_chain(&mut self, compile: impl FnOnce(&mut Self) -> Option<Filter>) -> Option<Filter> {
        self.has_chain = true;
        self.nesting += 1;
        let filter = if self.nesting > NESTING { None } else { compile(self) };
        self.nesting -= 1;
        filter
    }

    fn formula(&mut self, formula: FormulaId) -> Option<Filter> {
        match &self.rules.formulas[formula.index()].body {
            FormulaBody::Condition(condition) => self.filter(condition),
            FormulaBody::Number(_) => None,
        }
    }

    fn leaf(&self, test: Test, place: Place) -> Option<Leaf> {
        let board = &self.rules.board;
        match (test, place) {
            (Test::State(Query::Empty), Place::Here) => Some(Leaf::Empty),
            (Test::State(Query::Friend), Place::Here) => Some(Leaf::Friend),
            (Test::State(Query::Enemy), Place::Here) => Some(Leaf::Enemy),
            (Test::State(Query::Piece(piece)), Place::Here) => Some(Leaf::Piece(piece)),
            (Test::Marked, Place::Here) => Some(Leaf::Marked),
            (Test::OnBoard, _) => self.fixed(place, |_, _| true),
            (Test::Position(pos), _) => self.fixed(place, |_, at| at == pos),
            (Test::InZone(zone), _) => {
                self.fixed(place, |side, at| board.zone(zone, side).binary_search(&at).is_ok())
            }
            _ => None,
        }
    }

    fn fixed(&self, place: Place, holds: impl Fn(Player, Pos) -> bool) -> Option<Leaf> {
        let board = &self.rules.board;
        let locate = |side, here| match place {
            Place::Step(direction) => board.step(side, here, direction),
            Place::StepBack(direction) => board.step_back(side, here, direction),
            _ => Some(here),
        };
        let passing = |side| -> Bits<WIDE> {
            board
                .positions
                .ids()
                .filter(|&here| locate(side, here).is_some_and(|at| holds(side, at)))
                .collect()
        };
        matches!(place, Place::Here | Place::Step(_) | Place::StepBack(_))
            .then(|| Leaf::Fixed(self.rules.players.ids().map(passing).collect()))
    }
}
