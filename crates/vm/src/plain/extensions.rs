//! The instructions behind the language's extensions, as far as they need no look at the pieces.

use std::collections::BTreeMap;

use zrf_rules::code::{Set, Who};
use zrf_rules::{CounterId, Holder, Id, Pos, Variable};

use super::bytecode::{Extension, Quantity};
use super::draft::{Draft, Extent, Stopover};
use super::registers::Cursor;
use super::{Context, Event, Registers, Source};
use crate::survey::Standpoint;
use crate::{Action, limits};

/// Stands below the positions that a loop has yet to visit.
const BOTTOM: u32 = u32::MAX;

/// The registers as they were before some stretch of code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Frame {
    cursor: Cursor,
    extent: Extent,
    /// For an `after`: whether the piece landed on another.
    look: Option<bool>,
}

/// The registers that only extensions use.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Work {
    frames: Vec<Frame>,
    /// Return addresses, and positions yet to be visited.
    stack: Vec<u32>,
    numbers: Vec<i32>,
    /// Those not yet set are 0.
    variables: Vec<i32>,
    /// For each chain that is being found, the positions reached, and whether each has joined it.
    floods: Vec<BTreeMap<Pos, bool>>,
}

impl Work {
    #[inline]
    pub fn clear(&mut self) {
        self.frames.clear();
        self.stack.clear();
        self.numbers.clear();
        self.variables.clear();
        self.floods.clear();
    }

    pub fn is_idle(&self) -> bool {
        self.frames.is_empty()
    }

    pub fn size(&self) -> usize {
        self.floods.iter().map(BTreeMap::len).sum::<usize>()
            + 4 * self.frames.len()
            + self.stack.len()
            + self.numbers.len()
            + self.variables.len()
    }

    fn looks(&self) -> impl DoubleEndedIterator<Item = (&Frame, bool)> {
        self.frames.iter().filter_map(|frame| Some((frame, frame.look?)))
    }

    /// The draft, `from` and `to` as the innermost `after` began.
    #[inline]
    pub fn innermost_look(&self) -> Option<(Extent, Pos, Option<Pos>)> {
        self.looks().next_back().map(|(frame, _)| (frame.extent, frame.cursor.from, frame.cursor.to))
    }

    /// Where the piece of the segment `last` has been put down on its way.
    #[inline]
    pub fn stopovers(
        &self,
        draft: &Draft,
        source: Source,
        (from, to): (Pos, Pos),
    ) -> impl Iterator<Item = Stopover> {
        let (segments, mut previous) = (draft.segments.len(), (source == Source::Moves).then_some(from));
        let own = self
            .looks()
            .filter(move |(frame, _)| (frame.extent.segments, frame.cursor.from) == (segments, from));
        own.filter_map(move |(frame, took)| {
            let at = frame.cursor.to.unwrap_or(frame.cursor.here);
            // Where it already stood, the piece that it finds is itself.
            let took = previous.replace(at) != Some(at) && took;
            (at != to).then_some(Stopover { at, took, changes: frame.extent.changes })
        })
    }
}

impl Registers {
    pub fn is_looking_ahead(&self) -> bool {
        self.work.looks().next().is_some()
    }

    /// The next position of the innermost loop, which ends if there is none.
    #[inline(always)]
    pub fn next_member(&mut self) -> Option<Pos> {
        self.work.stack.pop().filter(|&member| member != BOTTOM).map(|member| Pos::new(member as usize))
    }

    pub fn push_number(&mut self, number: i32) {
        self.work.numbers.push(number);
    }

    pub fn pop_number(&mut self) -> i32 {
        self.work.numbers.pop().unwrap_or(0)
    }

    /// The two numbers that would be popped next, the later one last.
    pub fn top_numbers(&self) -> (i32, i32) {
        let below_top = |depth| self.work.numbers.iter().nth_back(depth).copied().unwrap_or(0);
        (below_top(1), below_top(0))
    }

    #[inline]
    pub fn standpoint(&self) -> Standpoint {
        Standpoint { side: self.cursor.side, here: self.cursor.here, mark: self.cursor.mark }
    }

    /// Adds a position to the loop that is beginning. The last is visited first.
    pub fn push_member(&mut self, pos: Pos) {
        self.fuel -= 1;
        self.work.stack.push(pos.index() as u32);
    }

    #[inline(always)]
    pub(super) fn extension(&mut self, context: &Context, extension: Extension) -> Option<Event> {
        let rules = &*context.program.rules;
        match extension {
            Extension::Save => self.save(None),
            Extension::Restore { with_draft } => self.pop_frame(with_draft),
            Extension::Enter { took } => {
                self.save(Some(took));
                return Some(Event::EnterLook);
            }
            Extension::Leave => {
                self.pop_frame(true);
                return Some(Event::LeaveLook);
            }
            Extension::Call(to) => {
                if !self.may_repeat() || self.work.frames.len() > limits::CALL_DEPTH {
                    return Some(Event::OutOfFuel);
                }
                self.work.stack.push(std::mem::replace(&mut self.pc, to as usize) as u32);
            }
            Extension::Return(answer) => match self.work.stack.pop() {
                Some(address) => self.pc = address as usize + usize::from(!answer),
                None => return Some(Event::Answer(answer)),
            },
            Extension::Begin(set) => return self.begin_loop(context, set),
            Extension::Next { end } => match self.next_member() {
                Some(member) => self.cursor.here = member,
                None => self.pc = end as usize,
            },
            Extension::Abandon => while self.next_member().is_some() {},
            Extension::BeginFlood => {
                self.work.floods.push(BTreeMap::from([(self.cursor.here, false)]));
                self.work.stack.push(BOTTOM);
                self.push_member(self.cursor.here);
            }
            Extension::Join => {
                let mut reached = self.work.floods.pop().unwrap_or_default();
                reached.insert(self.cursor.here, true);
                for pos in rules.board.neighbours(self.cursor.here) {
                    reached.entry(pos).or_insert_with(|| {
                        self.push_member(pos);
                        false
                    });
                }
                self.work.floods.push(reached);
            }
            Extension::BranchSurvey { survey, when, to } => {
                return Some(Event::BranchSurvey { survey, when, to: to as usize });
            }
            Extension::CountSurvey(survey) => return Some(Event::CountSurvey(survey)),
            Extension::BeginSurvey(survey) => {
                self.work.stack.push(BOTTOM);
                return Some(Event::CollectSurvey(survey));
            }
            Extension::Become { who: Who::Player(player), .. } => self.cursor.side = player,
            Extension::Become { who: Who::Opponent, .. } => {
                self.cursor.side = context.program.player(self.cursor.side).rival
            }
            Extension::Become { who: Who::Owner, or } => {
                return Some(Event::BecomeOwner { at: self.cursor.here, or: or as usize });
            }
            Extension::Push(number) => self.push_number(number),
            Extension::Load(variable) => {
                self.push_number(self.work.variables.get(variable.index()).copied().unwrap_or(0))
            }
            Extension::Store(variable) => self.store(variable),
            Extension::Table(table, place) => {
                self.push_number(
                    self.locate(context, place).map_or(0, |at| rules.table_values[table.index()][at.index()]),
                );
            }
            Extension::Read(quantity) => return Some(Event::Read(quantity)),
            Extension::ReadCounter(counter, place) => match self.locate(context, place) {
                Some(at) => return Some(Event::Read(Quantity::Counter(self.slot(context, counter, at)))),
                None => self.push_number(0),
            },
            Extension::ChangeCounter { counter, adds, at } => {
                let value = self.pop_number();
                let slot = self.slot(context, counter, self.locate(context, at)?);
                self.draft.changes.push(Action::Count { slot, adds, value });
            }
            Extension::AddToReserve(piece) => {
                let count = self.pop_number();
                self.draft.changes.push(Action::Stock { owner: self.cursor.side, piece, count });
            }
            Extension::Apply(operator) => {
                let (right, left) = (self.pop_number(), self.pop_number());
                self.push_number(operator.apply(left, right));
            }
            Extension::Compare { comparison, when, to } => {
                let (right, left) = (self.pop_number(), self.pop_number());
                if comparison.holds(left, right) == when {
                    self.pc = to as usize;
                }
            }
        }
        None
    }

    fn save(&mut self, look: Option<bool>) {
        self.work.frames.push(Frame { cursor: self.cursor, extent: self.draft.extent(), look });
    }

    fn pop_frame(&mut self, with_draft: bool) {
        let Frame { cursor, extent, .. } =
            self.work.frames.pop().expect("the compiler pairs each restore with a save");
        if with_draft {
            self.cursor = cursor;
            self.draft.truncate(extent);
        } else {
            self.cursor = Cursor { here: cursor.here, mark: cursor.mark, side: cursor.side, ..self.cursor };
        }
    }

    fn begin_loop(&mut self, context: &Context, set: Set) -> Option<Event> {
        let board = &context.program.rules.board;
        self.work.stack.push(BOTTOM);
        match set {
            Set::Board => board.positions.ids().rev().for_each(|pos| self.push_member(pos)),
            Set::Zone(zone) => {
                board.zone(zone, self.cursor.side).iter().rev().for_each(|&pos| self.push_member(pos))
            }
            Set::Pieces(piece) => return Some(Event::Collect(piece)),
            Set::Chain(_) => {
                let reached = self.work.floods.pop().unwrap_or_default();
                reached
                    .into_iter()
                    .rev()
                    .filter(|&(_, has_joined)| has_joined)
                    .for_each(|(pos, _)| self.push_member(pos));
            }
            Set::Neighbours => {
                let first = self.work.stack.len();
                for pos in board.neighbours(self.cursor.here) {
                    if !self.work.stack[first..].contains(&(pos.index() as u32)) {
                        self.push_member(pos);
                    }
                }
                self.work.stack[first..].sort_unstable_by(|a, b| b.cmp(a));
            }
        }
        None
    }

    fn store(&mut self, variable: Variable) {
        let value = self.pop_number();
        let variables = &mut self.work.variables;
        variables.resize(variables.len().max(variable.index() + 1), 0);
        variables[variable.index()] = value;
    }

    fn slot(&self, context: &Context, counter: CounterId, at: Pos) -> u16 {
        let counter = &context.program.rules.counters[counter.index()];
        let offset = match counter.holder {
            Holder::Game => 0,
            Holder::Player => self.cursor.side.index(),
            Holder::Position => at.index(),
        };
        (counter.slots.start + offset) as u16
    }
}
