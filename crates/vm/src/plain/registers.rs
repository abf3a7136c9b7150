//! The registers of a run, and every instruction that needs no look at the pieces.
//!
//! Both tiers go through [`Registers::advance`]: the interpreter answers its questions from the
//! position, and the partial evaluator follows both answers.

use smallvec::SmallVec;
use zrf_rules::code::{Effect, End, Place, Query, Test, Then};
use zrf_rules::{Id, PieceType, Player, Pos};

use super::bytecode::Add;
use super::{Op, Source};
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
    GoLast(End),
    /// Build the moves, then call [`Registers::after_add`].
    Add(Add),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Cursor {
    start: Pos,
    here: Pos,
    from: Pos,
    /// `None` means wherever `here` is.
    to: Option<Pos>,
    /// `None` is off the board.
    mark: Option<Pos>,
    /// Where `from` returns to after an `add` that keeps its cascades.
    cascade_from: Pos,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Registers {
    pub pc: usize,
    pub fuel: i64,
    /// The `while` to blame if the run does not end.
    pub suspect_loop: Option<usize>,
    pub flags: u128,
    cursor: Cursor,
    segments: Vec<(Pos, Pos)>,
    changes: Vec<Action>,
    captures: Vec<Pos>,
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
    segments: SmallVec<[(Pos, Pos); 4]>,
    changes: SmallVec<[Action; 2]>,
    captures: SmallVec<[Pos; 8]>,
    position_flags: Vec<(Pos, u64)>,
}

impl Snapshot {
    /// Roughly how many words it holds.
    pub fn size(&self) -> usize {
        self.segments.len() + self.changes.len() + self.captures.len() + self.position_flags.len()
    }
}

/// By the time only this much fuel is left, loops that end have ended.
const LOW_FUEL: i64 = crate::limits::FUEL / 2;

impl Registers {
    /// Begins a run. Flags are left as they are.
    #[inline]
    pub fn begin(&mut self, pc: usize, start: Pos, fuel: i64) {
        (self.pc, self.fuel, self.suspect_loop) = (pc, fuel, None);
        self.cursor =
            Cursor { start, here: start, from: start, to: None, mark: Some(start), cascade_from: start };
        self.segments.clear();
        self.changes.clear();
        self.captures.clear();
        self.clear_position_flags();
    }

    pub fn go(&mut self, pos: Pos) {
        self.cursor.here = pos;
    }

    /// Runs until the position has to be consulted, a move is ready or the run ends.
    #[inline(always)]
    pub fn advance(&mut self, context: &Context) -> Event {
        let ops = &context.program.code.ops;
        loop {
            let op = &ops[self.pc];
            self.pc += 1;
            self.fuel -= 1;
            match *op {
                Op::Stop => return Event::Stop,
                Op::Jump(to) => self.pc = to as usize,
                Op::Loop(to) => {
                    // Of nested loops that keep turning, the outermost ends last.
                    let this = Some(self.pc - 1);
                    self.suspect_loop = if self.fuel < LOW_FUEL { self.suspect_loop.max(this) } else { this };
                    if self.fuel < 0 {
                        return Event::OutOfFuel;
                    }
                    self.pc = to as usize;
                }
                Op::Branch { test, at, when, to } => {
                    let (yes, no) = if when { (to as usize, self.pc) } else { (self.pc, to as usize) };
                    self.pc = match (test, self.locate(context, at)) {
                        (Test::State(query), Some(at)) => return Event::Ask { query, at, yes, no },
                        (_, Some(at)) if self.holds(context, test, at) => yes,
                        _ => no,
                    };
                }
                Op::BranchFlag { flag, when, to } => {
                    if (self.flags >> flag.index() & 1 != 0) == when {
                        self.pc = to as usize;
                    }
                }
                Op::Go(place) => match self.locate(context, place) {
                    Some(pos) => self.cursor.here = pos,
                    None => return Event::Stop,
                },
                Op::GoLast(end) => return Event::GoLast(end),
                Op::Mark(place) => self.cursor.mark = self.locate(context, place),
                Op::From if context.source == Source::Drops => {}
                Op::From => self.cursor.from = self.cursor.here,
                Op::To => self.cursor.to = Some(self.cursor.here),
                Op::Cascade => {
                    self.segments.push((self.cursor.from, self.destination()));
                    let here = self.cursor.here;
                    self.cursor = Cursor { from: here, cascade_from: here, to: None, ..self.cursor };
                }
                Op::Queue(effect, place) => {
                    if let Some(at) = self.locate(context, place) {
                        self.queue(effect, at, context.side);
                    }
                }
                Op::SetFlag(flag, value) => {
                    self.flags = self.flags & !(1 << flag.index()) | u128::from(value) << flag.index();
                }
                Op::SetPositionFlag(flag, value, place) => {
                    if let Some(at) = self.locate(context, place) {
                        let others = self.position_flags_at(at) & !(1 << flag.index());
                        self.set_position_flags(at, others | u64::from(value) << flag.index());
                    }
                }
                Op::Add(add) => return Event::Add(add),
            }
        }
    }

    #[inline(always)]
    fn locate(&self, context: &Context, place: Place) -> Option<Pos> {
        let (board, here) = (&context.program.rules.board, self.cursor.here);
        match place {
            Place::Here => Some(here),
            Place::At(pos) => Some(pos),
            Place::Step(direction) => board.step(context.side, here, direction),
            Place::StepBack(direction) => board.step_back(context.side, here, direction),
            Place::OffBoard => None,
            Place::Mark => self.cursor.mark,
            Place::From => Some(self.cursor.from),
            Place::To => Some(self.destination()),
        }
    }

    #[inline(always)]
    fn destination(&self) -> Pos {
        self.cursor.to.unwrap_or(self.cursor.here)
    }

    #[inline(always)]
    fn holds(&self, context: &Context, test: Test, at: Pos) -> bool {
        match test {
            Test::OnBoard => true,
            Test::Position(pos) => at == pos,
            Test::InZone(zone) => context.program.player(context.side).in_zone(zone, at),
            Test::Marked => self.cursor.mark == Some(at),
            Test::PositionFlag(flag) => self.position_flags_at(at) >> flag.index() & 1 != 0,
            Test::GoalPosition => context.program.goal_positions.contains(at),
            Test::State(_) => unreachable!("`advance` hands these to its caller"),
        }
    }

    fn queue(&mut self, effect: Effect, at: Pos, side: Player) {
        self.changes.push(match effect {
            Effect::Capture => return self.captures.push(at),
            Effect::Flip => Action::Flip { at },
            Effect::ChangeOwner => Action::ChangeOwner { owner: side, at },
            Effect::ChangeType(piece) => Action::ChangeType { piece, at },
            Effect::Create(owner, piece) => Action::Create { owner: owner.unwrap_or(side), piece, at },
            Effect::SetAttribute(attribute, value) => Action::SetAttribute { attribute, value, at },
        });
    }

    #[inline(always)]
    fn position_flags_at(&self, pos: Pos) -> u64 {
        self.position_flags.get(pos.index()).copied().unwrap_or(0)
    }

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

    /// Appends the move that an `add` makes with one of its promotions.
    pub fn build(
        &self,
        context: &Context,
        add: Add,
        promotion: Option<PieceType>,
        actions: &mut Vec<Action>,
    ) {
        let last = (self.cursor.from, self.destination());
        let segments = || self.segments.iter().chain([&last]);
        for (index, &(from, to)) in segments().enumerate() {
            let is_last = index == self.segments.len();
            // Keeping this segment too would double the piece.
            let is_idle = || {
                from == to
                    && (segments().skip(index + 1).any(|later| later.0 == from)
                        || segments().take(index).any(|earlier| earlier.0 == from && earlier.1 != from))
            };
            match context.source {
                Source::Drops => actions.push(Action::Drop { piece: context.piece, to }),
                Source::Moves if is_last && add.copy => actions.push(Action::Copy { from, to }),
                Source::Moves if !is_idle() => actions.push(Action::Shift { from, to }),
                Source::Moves => {}
            }
        }
        // A promotion that is written like a last `change-type`, and does the same, is that same move.
        let at = last.1;
        let retypes = |change: &Action| {
            matches!(change, Action::Create { .. } | Action::ChangeType { .. })
                && change.effect_at() == Some(at)
        };
        let comes_last = |_: &PieceType| self.captures.is_empty() && !self.changes.iter().any(retypes);
        actions
            .extend(promotion.filter(|piece| !comes_last(piece)).map(|piece| Action::Promote { piece, at }));
        actions.extend_from_slice(&self.changes);
        actions.extend(promotion.filter(comes_last).map(|piece| Action::ChangeType { piece, at }));
        actions.extend(self.captures.iter().map(|&at| Action::Capture { at }));
        if let Then::Continue(move_type) = add.then {
            actions.push(Action::Continue(move_type));
        }
    }

    #[inline]
    pub fn after_add(&mut self, context: &Context) {
        // Building the move took this long.
        self.fuel -= self.segments.len() as i64;
        if context.program.rules.options.discard_cascades {
            self.segments.clear();
            self.cursor.cascade_from = self.cursor.start;
        }
        self.cursor.from = self.cursor.cascade_from;
        self.cursor.to = None;
        self.changes.clear();
        self.captures.clear();
    }

    /// Leaves out the flags that are not `live`, since they cannot matter.
    pub fn snapshot(&self, live: u128) -> Snapshot {
        let raised = self.flagged.iter().map(|&pos| (pos, self.position_flags_at(pos)));
        let mut position_flags: Vec<_> = raised.filter(|&(_, flags)| flags != 0).collect();
        position_flags.sort_unstable();
        position_flags.dedup();
        Snapshot {
            pc: self.pc,
            flags: self.flags & live,
            cursor: self.cursor,
            segments: SmallVec::from_slice(&self.segments),
            changes: SmallVec::from_slice(&self.changes),
            captures: SmallVec::from_slice(&self.captures),
            position_flags,
        }
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        (self.pc, self.flags, self.cursor) = (snapshot.pc, snapshot.flags, snapshot.cursor);
        snapshot.segments[..].clone_into(&mut self.segments);
        snapshot.changes[..].clone_into(&mut self.changes);
        snapshot.captures[..].clone_into(&mut self.captures);
        self.clear_position_flags();
        for &(pos, flags) in &snapshot.position_flags {
            self.set_position_flags(pos, flags);
        }
    }
}
