//! One way through a run, or several that are no longer told apart.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use zrf_rules::code::{Effect, Place, Then};
use zrf_rules::{Player, Pos, PositionFlag, Variable};
use zrf_syntax::Span;

use super::guard::Guard;
use super::possible::{Footprint, Obstacle};
use crate::ir::{Module, Node, Op, Registers, Routes, SetId, Statement};
use crate::moves::{Action, Draft, Savepoint};

/// Paths with one key, past which their effects, and then their differences, are forgotten.
const CROWD: usize = 8;
/// Paths at one point, past which the run is given up.
const MOST_PATHS: usize = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Cursor {
    pub here: Pos,
    pub mark: Option<Pos>,
    pub side: Player,
}

/// The registers outside a scope.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Saved {
    pub cursor: Cursor,
    pub unknown: Registers,
    pub draft: Savepoint,
    /// For a `for-each`: the position from which it looks for its next member.
    pub next: usize,
}

/// The registers. Those that are unknown hold their defaults.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Values {
    pub cursor: Cursor,
    pub flags: u128,
    pub unknown: Registers,
    /// While the current position is unknown: what it holds.
    pub under: SetId,
    /// Both sorted, and without those that are off or 0.
    pub flagged: Vec<(Pos, PositionFlag)>,
    pub numbers: Vec<(Variable, i32)>,
    pub draft: Draft,
    pub scopes: Vec<Saved>,
}

#[derive(Clone, Debug)]
pub(super) struct Path {
    pub values: Values,
    pub guard: Guard,
}

pub(super) type Paths = SmallVec<[Box<Path>; 2]>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Location {
    At(Pos),
    OffBoard,
    Unknown,
}

impl Values {
    pub fn knows(&self, registers: Registers) -> bool {
        !self.unknown.meets(registers)
    }

    pub fn learn(&mut self, registers: Registers) {
        self.unknown = self.unknown - registers;
    }

    pub fn go(&mut self, to: Pos) {
        (self.cursor.here, self.under) = (to, SetId::ALL);
        self.learn(Registers::HERE);
    }

    /// Those of the draft have to be [dropped](Run::drop_effects) first.
    pub fn forget(&mut self, registers: Registers) {
        self.unknown |= registers;
        self.flags &= !registers.flag_bits();
        self.flagged.retain(|&(_, flag)| !registers.meets(Registers::position_flag(flag)));
        self.numbers.retain(|&(variable, _)| !registers.meets(Registers::number(variable)));
        if registers.meets(Registers::HERE) {
            (self.cursor.here, self.under) = (Pos::default(), SetId::ALL);
        }
        if registers.meets(Registers::MARK) {
            self.cursor.mark = None;
        }
    }

    /// The first segment of a move, or with the current position, as much of it as there is yet.
    fn key(&self) -> (Pos, Pos) {
        self.draft.key(self.cursor.here)
    }

    /// The registers in which two with the same key differ, unless they differ in more than registers.
    fn differences(&self, other: &Values) -> Option<Registers> {
        let only_if = |differs: bool, registers| if differs { registers } else { Registers::NONE };
        let mut registers = self.unknown
            | other.unknown
            | only_if(self.cursor.here != other.cursor.here || self.under != other.under, Registers::HERE)
            | only_if(self.cursor.mark != other.cursor.mark, Registers::MARK);
        for flag in Registers::FLAGS.flags().take(128 - (self.flags | other.flags).leading_zeros() as usize) {
            registers |= only_if(
                (self.flags ^ other.flags) & Registers::flag(flag).flag_bits() != 0,
                Registers::flag(flag),
            );
        }
        for (a, b) in [(self, other), (other, self)] {
            for &(_, flag) in a.flagged.iter().filter(|it| !b.flagged.contains(it)) {
                registers |= Registers::position_flag(flag);
            }
            for &(variable, _) in a.numbers.iter().filter(|it| !b.numbers.contains(it)) {
                registers |= Registers::number(variable);
            }
        }
        (self.draft == other.draft && self.scopes == other.scopes && self.cursor.side == other.cursor.side)
            .then_some(registers)
    }
}

/// What is known of a statement as a whole.
#[derive(Clone, Copy)]
pub(crate) struct Digest {
    pub(super) size: usize,
    pub(super) writes: Registers,
    pub(super) adds: bool,
    pub(super) goes_on: bool,
    pub(super) sets_ends: bool,
}

/// By statement, for all the runs of one block.
pub(crate) type Digests = FxHashMap<u32, Digest>;

/// One run that is being followed.
pub(super) struct Run<'a, 'g> {
    pub module: &'a mut Module<'g>,
    pub digests: &'a mut Digests,
    pub side: Player,
    pub found: Footprint,
    pub wants_strikes: bool,
    /// Of the statement that is being followed.
    pub span: Span,
    /// Past so many steps loops are no longer followed round by round, and past so many the run is given up.
    pub patience: i64,
    pub limit: i64,
    /// While deferred code is tried in the hope that its effects are few.
    pub is_trial: bool,
}

impl Run<'_, '_> {
    pub fn digest(&mut self, statement: &Statement) -> Digest {
        let node = Node::Op(&statement.op);
        *self.digests.entry(statement.id).or_insert_with(|| Digest {
            size: node.size(),
            writes: self.module.writes(node),
            adds: node.adds(),
            goes_on: node.any_op(|op| matches!(op, Op::Add { then: Then::Continue(_), .. })),
            sets_ends: node.any_op(|op| matches!(op, Op::From | Op::To | Op::Cascade)),
        })
    }

    pub fn give_up(&mut self, obstacle: Obstacle) {
        self.found.is_open = true;
        self.found.blame(obstacle, self.span);
    }

    pub fn locate(&self, values: &Values, place: Place) -> Location {
        let Cursor { here, mark, side } = values.cursor;
        let needed = match place {
            Place::To if values.draft.ends.to.is_some() => Registers::TO,
            Place::Step(_) | Place::StepBack(_) => Registers::HERE | Registers::SIDE,
            _ => Registers::of_place(place),
        };
        let at = match place {
            _ if !values.knows(needed) => return Location::Unknown,
            Place::At(pos) => Some(pos),
            Place::OffBoard => None,
            Place::Mark => mark,
            Place::From => Some(values.draft.ends.from),
            Place::To => Some(values.draft.destination(here)),
            _ => Routes::step(&self.module.game.rules.board, side, here, place),
        };
        at.map_or(Location::OffBoard, Location::At)
    }

    /// Notes that a move which is not ready-made may take on a place.
    pub fn strike(&mut self, path: &Path, place: Place, is_certain: bool) {
        if !self.wants_strikes {
            return;
        }
        let location = self.locate(&path.values, place);
        let is_here = place == Place::Here
            || place == Place::To && path.values.draft.ends.to.is_none() && path.values.knows(Registers::TO);
        let cells = match location {
            Location::At(at) => path.guard.cell(at),
            Location::Unknown if is_here => path.values.under,
            Location::Unknown => SetId::ALL,
            Location::OffBoard => SetId::NONE,
        };
        match location {
            _ if self.module.sets.and(cells, SetId::ENEMY) == SetId::NONE => {}
            Location::At(at) => {
                self.found.steps += 2;
                let is_exact = is_certain && path.guard.is_exact;
                self.found.strikes.push((at, Guard { is_exact, ..path.guard.clone() }));
            }
            _ => self.found.strikes_anywhere = true,
        }
    }

    pub fn strike_by(&mut self, path: &Path, effect: Effect, place: Place) {
        if matches!(effect, Effect::Capture | Effect::Create(..))
            && !self.module.game.rules.options.direct_attacks
        {
            self.strike(path, place, false);
        }
    }

    /// From now on the path's moves are not ready-made.
    pub fn drop_effects(&mut self, path: &mut Path) {
        if !path.values.knows(Registers::QUEUE) {
            return;
        }
        if self.is_trial {
            return self.give_up(Obstacle::Effects);
        }
        self.found.blame(Obstacle::Effects, self.span);
        let draft = &mut path.values.draft;
        let (changes, captures) = (std::mem::take(&mut draft.changes), std::mem::take(&mut draft.captures));
        let created =
            changes.iter().filter(|it| matches!(it, Action::Create { .. })).filter_map(|it| it.effect_at());
        let ends = path.values.draft.segments.iter().flat_map(|&(from, to)| [from, to]);
        for at in created.chain(captures).chain(ends) {
            self.strike(path, Place::At(at), false);
        }
        path.values.unknown |= Registers::QUEUE;
    }

    /// From now on the path may be taken, and is not sure to be.
    pub fn doubt(&mut self, path: &mut Path, obstacle: Obstacle) {
        self.drop_effects(path);
        if std::mem::replace(&mut path.guard.is_exact, false) {
            self.found.blame(obstacle, self.span);
        }
    }

    /// Adds a path, as part of another if they can be one.
    pub fn insert(&mut self, paths: &mut Paths, mut path: Box<Path>) {
        self.found.steps += paths.len() as i64 / 4;
        let sets = &mut self.module.sets;
        while let Some(index) = paths.iter().position(|other| {
            let are_doubtful = !path.guard.is_exact && !other.guard.is_exact;
            if other.values != path.values {
                return false;
            }
            if are_doubtful {
                path.guard.widen(&other.guard, sets);
            }
            are_doubtful || path.guard.unite(&other.guard, sets)
        }) {
            paths.remove(index);
        }
        let key = path.values.key();
        paths.push(path);
        if paths.len() > CROWD && paths.iter().filter(|other| other.values.key() == key).count() > CROWD {
            self.thin_out(paths, key);
        }
        if paths.len() > MOST_PATHS {
            self.give_up(Obstacle::TooLong);
        }
    }

    fn thin_out(&mut self, paths: &mut Paths, key: (Pos, Pos)) {
        if self.is_trial {
            return self.give_up(Obstacle::Effects);
        }
        let (mut crowd, others): (Paths, Paths) = paths.drain(..).partition(|path| path.values.key() == key);
        *paths = others;
        let has_effects =
            |path: &Path| !path.values.draft.changes.is_empty() || !path.values.draft.captures.is_empty();
        if crowd.iter().any(|path| has_effects(path)) {
            for mut path in crowd {
                self.drop_effects(&mut path);
                self.insert(paths, path);
            }
            return;
        }
        let mut joined = Paths::new();
        for mut path in crowd.drain(..) {
            self.doubt(&mut path, Obstacle::ManyWays);
            self.forget_later_segments(&mut path);
            match joined.iter_mut().find_map(|other| Some((other.values.differences(&path.values)?, other))) {
                Some((differences, other)) => {
                    other.values.forget(differences);
                    other.guard.widen(&path.guard, &mut self.module.sets);
                }
                None => joined.push(path),
            }
        }
        if joined.len() > CROWD / 2 {
            self.give_up(Obstacle::TooLong);
        }
        paths.extend(joined);
    }

    /// For a path whose effects have been dropped: once a move has its first segment, the others are only effects.
    pub fn forget_later_segments(&mut self, path: &mut Path) {
        if path.values.draft.segments.is_empty() || path.values.draft.depth() > 0 {
            return;
        }
        // An unknown end has been struck as it was set.
        for place in [Some(Place::From), path.values.draft.ends.to.map(Place::At)].into_iter().flatten() {
            if self.locate(&path.values, place) != Location::Unknown {
                self.strike(path, place, false);
            }
        }
        path.values.draft.segments.truncate(1);
        path.values.draft.ends = Default::default();
        path.values.unknown |= Registers::FROM | Registers::TO;
    }
}
