//! Runs a survey on the position.

use std::array::from_fn;

use zrf_rules::code::Who;
use zrf_rules::{Id, Player, Pos};

use super::{Bits, Filter, Leaf, NARROW, Region, Standpoint, SurveyId, WIDE};
use crate::Program;
use crate::runner::Runner;
use crate::sets::members;
use crate::shape::{General, Shape};
use crate::state::State;

impl<S: Shape> Runner<'_, S> {
    /// The number of positions found, and roughly the instructions that it was worth.
    pub fn survey_count(&self, survey: SurveyId, standpoint: Standpoint) -> (i32, i64) {
        if self.program.code.surveys.narrow_neighbours.is_empty() {
            let (found, steps) = self.survey_members(survey, standpoint);
            return (found.len() as i32, steps);
        }
        let (found, steps) = self.survey(&self.program.code.surveys.narrow_neighbours, survey, standpoint);
        (found.len() as i32, steps)
    }

    pub fn survey_members(&self, survey: SurveyId, standpoint: Standpoint) -> (Bits<WIDE>, i64) {
        let surveys = &self.program.code.surveys;
        if surveys.narrow_neighbours.is_empty() {
            return self.survey(&surveys.wide_neighbours, survey, standpoint);
        }
        let (found, steps) = self.survey(&surveys.narrow_neighbours, survey, standpoint);
        (found.resized(), steps)
    }

    #[inline(always)]
    fn survey<const PAGES: usize>(
        &self,
        neighbours: &[Bits<PAGES>],
        survey: SurveyId,
        Standpoint { side, here, mark }: Standpoint,
    ) -> (Bits<PAGES>, i64) {
        let (program, state) = (self.program, &*self.state);
        let mut surveyor = Surveyor {
            program,
            state,
            neighbours,
            mark: mark.map_or(Bits::NONE, Bits::only),
            occupied: Bits::NONE,
            side,
            friends: Bits::NONE,
            steps: 0,
        };
        surveyor.occupied = surveyor.read(|page| state.occupied::<General>(page));
        surveyor.take_side(side);
        let (region, filter) = &program.code.surveys.all[survey as usize];
        let within = match region {
            Region::Here => Bits::only(here),
            Region::Board => program.code.surveys.board.resized(),
            Region::Chain(shared) => surveyor.flood(here, shared, None).0,
        };
        (surveyor.select(filter, within), surveyor.steps)
    }
}

struct Surveyor<'a, const PAGES: usize> {
    program: &'a Program,
    state: &'a State,
    neighbours: &'a [Bits<PAGES>],
    mark: Bits<PAGES>,
    occupied: Bits<PAGES>,
    side: Player,
    friends: Bits<PAGES>,
    steps: i64,
}

impl<const PAGES: usize> Surveyor<'_, PAGES> {
    #[inline(always)]
    fn read(&self, set: impl Fn(usize) -> u64) -> Bits<PAGES> {
        Bits(from_fn(|page| if page < self.program.pages { set(page) } else { 0 }))
    }

    #[inline(always)]
    fn take_side(&mut self, side: Player) {
        (self.side, self.friends) = (side, self.read(|page| self.state.owned::<General>(side, page)));
    }

    /// The positions of `within` that pass a filter.
    #[inline(always)]
    fn select(&mut self, filter: &Filter, within: Bits<PAGES>) -> Bits<PAGES> {
        match filter {
            Filter::Leaf(leaf) => within & self.leaf(leaf),
            _ if within.is_empty() => within,
            _ => self.select_compound(filter, within),
        }
    }

    #[inline(always)]
    fn leaf(&self, leaf: &Leaf) -> Bits<PAGES> {
        match leaf {
            Leaf::Constant(false) => Bits::NONE,
            Leaf::Constant(true) => !Bits::NONE,
            Leaf::Empty => !self.occupied,
            Leaf::Friend => self.friends,
            Leaf::Enemy => self.occupied & !self.friends,
            Leaf::Piece(piece) => self.read(|page| self.state.typed::<General>(*piece, page)),
            Leaf::Marked => self.mark,
            Leaf::Fixed(by_side) => by_side[self.side.index()].resized(),
        }
    }

    fn select_compound(&mut self, filter: &Filter, within: Bits<PAGES>) -> Bits<PAGES> {
        self.steps += 1;
        match filter {
            Filter::Leaf(leaf) => within & self.leaf(leaf),
            Filter::Not(inner) => within & !self.select(inner, within),
            Filter::All(parts) => parts.iter().fold(within, |passed, part| self.select(part, passed)),
            Filter::Any(parts) => {
                within & !parts.iter().fold(within, |failed, part| failed & !self.select(part, failed))
            }
            Filter::As(who, inner) => {
                let side = self.side;
                self.take_side(if let Who::Player(player) = *who {
                    player
                } else {
                    self.program.player(side).rival
                });
                let passed = self.select(inner, within);
                self.take_side(side);
                passed
            }
            Filter::Beside(inner) => {
                let around = self.around(within);
                let wanted = self.select(inner, around);
                if PAGES == NARROW && self.program.code.surveys.are_links_mutual {
                    return within & self.around(wanted);
                }
                let mut passed = Bits::NONE;
                for page in 0..if wanted.is_empty() { 0 } else { PAGES } {
                    for pos in members(page, within.0[page]) {
                        let is_beside = !(self.neighbours[pos.index()] & wanted).is_empty();
                        passed.0[page] |= u64::from(is_beside) << (pos.index() % 64);
                    }
                }
                passed
            }
            Filter::Reaches(pair) => {
                let (mut undecided, mut passed) = (self.select(&pair[0], within), Bits::NONE);
                for page in 0..PAGES {
                    while let Some(start) = members(page, undecided.0[page]).next() {
                        let (chain, is_found) = self.flood(start, &pair[0], Some(&pair[1]));
                        let shares_answer = !is_found || self.program.code.surveys.are_links_mutual;
                        let decided = undecided & if shares_answer { chain } else { Bits::only(start) };
                        passed = if is_found { passed | decided } else { passed };
                        undecided = undecided & !decided;
                    }
                }
                passed
            }
        }
    }

    /// All the positions that pass a filter, if a few operations on whole sets find them.
    #[inline(always)]
    fn at_a_glance(&mut self, filter: &Filter) -> Option<Bits<PAGES>> {
        match filter {
            Filter::Leaf(leaf) => Some(self.leaf(leaf)),
            _ => self.compound_at_a_glance(filter),
        }
    }

    fn compound_at_a_glance(&mut self, filter: &Filter) -> Option<Bits<PAGES>> {
        let surveys = &self.program.code.surveys;
        match filter {
            Filter::Not(inner) => Some(!self.at_a_glance(inner)?),
            Filter::All(parts) => {
                parts.iter().try_fold(!Bits::NONE, |all, part| Some(all & self.at_a_glance(part)?))
            }
            Filter::Beside(inner) if surveys.are_links_mutual && !surveys.shifts.is_empty() => {
                Some(self.at_a_glance(inner)?.shifted(&surveys.shifts))
            }
            _ => None,
        }
    }

    /// All that links lead to.
    #[inline(always)]
    fn around(&mut self, set: Bits<PAGES>) -> Bits<PAGES> {
        let shifts = &self.program.code.surveys.shifts;
        if PAGES == NARROW && !shifts.is_empty() {
            self.steps += 2;
            return set.shifted(shifts);
        }
        let mut around = Bits::NONE;
        for page in 0..PAGES {
            for pos in members(page, set.0[page]) {
                around = around | self.neighbours[pos.index()];
                self.steps += 1;
            }
        }
        around
    }

    /// Grows a chain a ring at a time, and stops early, with true, once it has a `wanted` position.
    #[inline(always)]
    fn flood(&mut self, start: Pos, shared: &Filter, wanted: Option<&Filter>) -> (Bits<PAGES>, bool) {
        if let Filter::Leaf(shared) = shared
            && let Some(wanted) = wanted.map_or(Some(Bits::NONE), |wanted| self.at_a_glance(wanted))
        {
            let mut untried = self.leaf(shared);
            let (mut chain, mut ring) = (Bits::NONE, Bits::only(start) & untried);
            loop {
                (chain, untried) = (chain | ring, untried & !ring);
                if !(ring & wanted).is_empty() {
                    return (chain, true);
                }
                ring = self.around(ring) & untried;
                if ring.is_empty() {
                    return (chain, false);
                }
            }
        }
        let (mut chain, mut tried, mut candidates) = (Bits::NONE, Bits::NONE, Bits::only(start));
        loop {
            let ring = self.select(shared, candidates);
            if ring.is_empty() {
                return (chain, false);
            }
            (chain, tried) = (chain | ring, tried | candidates);
            if wanted.is_some_and(|wanted| !self.select(wanted, ring).is_empty()) {
                return (chain, true);
            }
            candidates = self.around(ring) & !tried;
        }
    }
}
