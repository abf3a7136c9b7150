//! The registers of a run, and every instruction that needs no look at the pieces.
//!
//! Both tiers go through [`Registers::advance`]: the interpreter answers its questions from the
//! position, and the partial evaluator follows both answers.

use zrf_rules::code::{Effect, End, Place, Query, Test};
use zrf_rules::{Flag, Id, PieceType, Player, Pos, PositionFlag};

use super::bytecode::{Add, Quantity};
use super::draft::{Draft, Extent};
use super::extensions::Work;
use super::{Op, Source};
use crate::survey::SurveyId;
use crate::{Action, Program};

/// Whose code is running.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub program: &'a Program,
    pub side: Player,
    pub piece: PieceType,
    pub source: Source,
}

/// Why [`Registers::advance`] came back.
pub(crate) enum Event {
    Stop,
    OutOfFuel,
    /// Go on at `yes` or `no`.
    Ask {
        query: Query,
        at: Pos,
        yes: usize,
        no: usize,
    },
    /// Go there, or if there is no last move, on at `or`.
    GoLast {
        end: End,
        or: usize,
    },
    /// Build the moves, then call [`Registers::after_add`].
    Add(Add),
    /// Play the move so far on the board, or go back to the board before the last such event.
    EnterLook,
    LeaveLook,
    /// Hand it to [`Registers::push_number`].
    Read(Quantity),
    /// Hand the positions of these pieces to [`Registers::push_member`].
    Collect(PieceType),
    /// Go on at `to` if whether it finds a position is `when`.
    BranchSurvey {
        survey: SurveyId,
        when: bool,
        to: usize,
    },
    /// Hand over the number of its positions, or each of them, likewise.
    CountSurvey(SurveyId),
    CollectSurvey(SurveyId),
    /// Take the side of the piece there, or if there is none, go on at `or`.
    BecomeOwner {
        at: Pos,
        or: usize,
    },
    /// A formula has ended.
    Answer(bool),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Cursor {
    pub start: Pos,
    pub here: Pos,
    pub from: Pos,
    /// `None` means wherever `here` is.
    pub to: Option<Pos>,
    /// `None` is off the board.
    pub mark: Option<Pos>,
    /// Where `from` returns to after an `add` that keeps its cascades.
    pub cascade_from: Pos,
    /// Whose point of view the code takes.
    pub side: Player,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Registers {
    pub pc: usize,
    pub fuel: i64,
    /// The loop or call to blame if the run does not end.
    pub suspect_loop: Option<usize>,
    pub flags: u128,
    pub cursor: Cursor,
    pub(super) draft: Draft,
    pub(super) work: Work,
    /// By position, with a list of those that may not be zero.
    position_flags: Vec<u64>,
    flagged: Vec<Pos>,
}

/// The registers in a form that can be compared, so that equal states are evaluated once.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Snapshot {
    pc: usize,
    flags: u128,
    cursor: Cursor,
    draft: Draft,
    /// Left out while it is unused, as even empty vectors are slow to compare.
    work: Option<Box<Work>>,
    position_flags: Vec<(Pos, u64)>,
}

impl Snapshot {
    /// Roughly how many words it holds.
    pub fn size(&self) -> usize {
        self.draft.len() + self.position_flags.len() + self.work.as_ref().map_or(0, |work| work.size())
    }
}

/// By the time only this much fuel is left, loops that end have ended.
const LOW_FUEL: i64 = crate::limits::FUEL / 2;

impl Registers {
    /// Begins a run. Flags are left as they are.
    #[inline(always)]
    pub fn begin(&mut self, pc: usize, side: Player, start: Pos, fuel: i64) {
        (self.pc, self.fuel, self.suspect_loop) = (pc, fuel, None);
        self.cursor = Cursor {
            start,
            here: start,
            from: start,
            to: None,
            mark: Some(start),
            cascade_from: start,
            side,
        };
        self.draft.truncate(Extent::default());
        self.work.clear();
        self.clear_position_flags();
    }

    pub fn go(&mut self, pos: Pos) {
        self.cursor.here = pos;
    }

    #[inline(always)]
    pub fn side(&self) -> Player {
        self.cursor.side
    }

    pub fn take_side(&mut self, side: Player) {
        self.cursor.side = side;
    }

    /// Notes a jump that may come round again, and returns whether there is fuel for it.
    #[inline(always)]
    pub(super) fn may_repeat(&mut self) -> bool {
        // Of nested loops that keep turning, the outermost ends last.
        let this = Some(self.pc - 1);
        self.suspect_loop = if self.fuel < LOW_FUEL { self.suspect_loop.max(this) } else { this };
        self.fuel >= 0
    }

    /// Runs until the position has to be consulted, a move is ready or the run ends. `watch` is called before
    /// each instruction.
    #[inline(always)]
    pub fn advance(&mut self, context: &Context, mut watch: impl FnMut(&mut Registers)) -> Event {
        loop {
            watch(self);
            if let Some(event) = self.step(context) {
                return event;
            }
        }
    }

    /// Runs one instruction.
    #[inline(always)]
    pub fn step(&mut self, context: &Context) -> Option<Event> {
        let op = &context.program.code.ops[self.pc];
        self.pc += 1;
        self.fuel -= 1;
        match *op {
            Op::Stop => return Some(Event::Stop),
            Op::Jump(to) => self.pc = to as usize,
            Op::Loop(to) => {
                if !self.may_repeat() {
                    return Some(Event::OutOfFuel);
                }
                self.pc = to as usize;
            }
            Op::Branch { test, at, when, to } => {
                let (yes, no) = if when { (to as usize, self.pc) } else { (self.pc, to as usize) };
                self.pc = match (test, self.locate(context, at)) {
                    (Test::State(query), Some(at)) => return Some(Event::Ask { query, at, yes, no }),
                    (_, Some(at)) if self.holds(context, test, at) => yes,
                    _ => no,
                };
            }
            Op::BranchFlag { flag, when, to } => {
                if self.has_flag(flag) == when {
                    self.pc = to as usize;
                }
            }
            Op::Go { place, or } => match self.locate(context, place) {
                Some(pos) => self.cursor.here = pos,
                None => self.pc = or as usize,
            },
            Op::GoLast { end, or } => return Some(Event::GoLast { end, or: or as usize }),
            Op::Mark(place) => self.cursor.mark = self.locate(context, place),
            Op::From if context.source == Source::Drops => {}
            Op::From => self.cursor.from = self.cursor.here,
            Op::To => self.cursor.to = Some(self.cursor.here),
            Op::Cascade => {
                self.draft.segments.push((self.cursor.from, self.destination()));
                let here = self.cursor.here;
                self.cursor = Cursor { from: here, cascade_from: here, to: None, ..self.cursor };
            }
            Op::Queue(effect, place) => {
                if let Some(at) = self.locate(context, place) {
                    self.queue(effect, at);
                }
            }
            Op::SetFlag(flag, value) => self.set_flag(flag, value),
            Op::SetPositionFlag(flag, value, place) => {
                if let Some(at) = self.locate(context, place) {
                    self.set_position_flag(at, flag, value);
                }
            }
            Op::Add(add) => return Some(Event::Add(add)),
            Op::Extension(extension) => return self.extension(context, extension),
        }
        None
    }

    #[inline(always)]
    pub fn queue(&mut self, effect: Effect, at: Pos) {
        self.draft.queue(effect, at, self.cursor.side);
    }

    #[inline(always)]
    pub fn has_flag(&self, flag: Flag) -> bool {
        self.flags >> flag.index() & 1 != 0
    }

    #[inline(always)]
    pub fn set_flag(&mut self, flag: Flag, value: bool) {
        self.flags = self.flags & !(1 << flag.index()) | u128::from(value) << flag.index();
    }

    #[inline(always)]
    pub fn has_position_flag(&self, at: Pos, flag: PositionFlag) -> bool {
        self.position_flags_at(at) >> flag.index() & 1 != 0
    }

    #[inline(always)]
    pub fn set_position_flag(&mut self, at: Pos, flag: PositionFlag, value: bool) {
        let others = self.position_flags_at(at) & !(1 << flag.index());
        self.set_position_flags(at, others | u64::from(value) << flag.index());
    }

    #[inline(always)]
    pub fn locate(&self, context: &Context, place: Place) -> Option<Pos> {
        let (board, here) = (&context.program.rules.board, self.cursor.here);
        match place {
            Place::Here => Some(here),
            Place::At(pos) => Some(pos),
            Place::Step(direction) => board.step(self.cursor.side, here, direction),
            Place::StepBack(direction) => board.step_back(self.cursor.side, here, direction),
            Place::OffBoard => None,
            Place::Mark => self.cursor.mark,
            Place::From => Some(self.cursor.from),
            Place::To => Some(self.destination()),
        }
    }

    #[inline(always)]
    pub fn destination(&self) -> Pos {
        self.cursor.to.unwrap_or(self.cursor.here)
    }

    #[inline(always)]
    fn holds(&self, context: &Context, test: Test, at: Pos) -> bool {
        match test {
            Test::OnBoard => true,
            Test::Position(pos) => at == pos,
            Test::InZone(zone) => context.program.player(self.cursor.side).in_zone(zone, at),
            Test::Marked => self.cursor.mark == Some(at),
            Test::PositionFlag(flag) => self.has_position_flag(at, flag),
            Test::GoalPosition => context.program.goal_positions.contains(at),
            Test::State(_) => unreachable!("`advance` hands these to its caller"),
        }
    }

    #[inline(always)]
    fn position_flags_at(&self, pos: Pos) -> u64 {
        self.position_flags.get(pos.index()).copied().unwrap_or(0)
    }

    #[inline]
    fn set_position_flags(&mut self, pos: Pos, flags: u64) {
        if self.position_flags.len() <= pos.index() {
            self.position_flags.resize(pos.index() + 1, 0);
        }
        if std::mem::replace(&mut self.position_flags[pos.index()], flags) == 0 && flags != 0 {
            self.flagged.push(pos);
        }
    }

    #[inline]
    fn clear_position_flags(&mut self) {
        while let Some(pos) = self.flagged.pop() {
            self.position_flags[pos.index()] = 0;
        }
    }

    /// Roughly how long building the move takes.
    pub fn draft_size(&self) -> usize {
        self.draft.len()
    }

    /// Takes the effects out of the move so far, unless an `after` or a loop over a set is keeping count of them.
    pub fn spill(&mut self) -> impl Iterator<Item = Action> {
        self.work.is_idle().then(|| self.draft.spill()).into_iter().flatten()
    }

    pub fn is_without_effects(&self) -> bool {
        self.draft.len() == self.draft.segments.len()
    }

    /// Whether an `add` would make nothing but a step from the start to the current position.
    #[inline(always)]
    pub fn is_bare_step(&self) -> bool {
        let Cursor { start, from, to, .. } = self.cursor;
        self.draft.len() == 0 && self.work.is_idle() && from == start && to.is_none()
    }

    /// Appends the move that an `add` makes with one of its promotions.
    #[inline]
    pub fn build(
        &self,
        context: &Context,
        add: Add,
        promotion: Option<PieceType>,
        actions: &mut Vec<Action>,
    ) {
        let last = (self.cursor.from, self.destination());
        if self.work.is_idle() {
            return self.draft.build(context, last, add, promotion, actions);
        }
        let mut stopovers = self.work.stopovers(&self.draft, context.source, last).peekable();
        match stopovers.peek() {
            None => self.draft.build(context, last, add, promotion, actions),
            Some(_) => self.draft.carried_on(stopovers, last.1).build(context, last, add, promotion, actions),
        }
    }

    /// Clears the queue, or inside an `after`, what has been queued since that began.
    #[inline]
    pub fn after_add(&mut self, context: &Context) {
        // Building the move took this long.
        self.fuel -= self.draft_size() as i64;
        let (mut kept, from, to) =
            self.work.innermost_look().unwrap_or((Extent::default(), self.cursor.start, None));
        if context.program.rules.options.discard_cascades || self.draft.segments.len() == kept.segments {
            self.cursor = Cursor { from, cascade_from: from, to, ..self.cursor };
        } else {
            kept.segments = self.draft.segments.len();
            self.cursor = Cursor { from: self.cursor.cascade_from, to: None, ..self.cursor };
        }
        self.draft.truncate(kept);
    }

    /// Leaves out the flags that are not `live`, since they cannot matter.
    pub fn snapshot(&self, live: u128) -> Snapshot {
        let raised = self.flagged.iter().map(|&pos| (pos, self.position_flags_at(pos)));
        let mut position_flags: Vec<_> = raised.filter(|&(_, flags)| flags != 0).collect();
        position_flags.sort_unstable();
        position_flags.dedup();
        Snapshot {
            pc: self.pc,
            // What is live in the caller of a condition is not known inside it.
            flags: if self.work.is_idle() { self.flags & live } else { self.flags },
            cursor: self.cursor,
            draft: self.draft.clone(),
            work: (self.work.size() > 0).then(|| Box::new(self.work.clone())),
            position_flags,
        }
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        (self.pc, self.flags, self.cursor) = (snapshot.pc, snapshot.flags, snapshot.cursor);
        self.draft.clone_from(&snapshot.draft);
        match &snapshot.work {
            Some(work) => self.work.clone_from(work),
            None => self.work.clear(),
        }
        self.clear_position_flags();
        for &(pos, flags) in &snapshot.position_flags {
            self.set_position_flags(pos, flags);
        }
    }
}
