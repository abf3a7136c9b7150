//! Paths as the facts of the dataflow engine: what scopes, loops and deferred code do to them.

use smallvec::smallvec;
use zrf_rules::code::{Place, Who};
use zrf_rules::{Id, Player, Pos};

use super::guard::Guard;
use super::path::{Cursor, Digest, Digests, Location, Path, Paths, Run, Saved, Values};
use super::possible::{Content, Footprint, Obstacle, PossibleMove, Stray};
use crate::dataflow::engine::{self, Analysis, Scope, Split, Stopped};
use crate::ir::{Block, Condition, Domain, Module, Node, Op, Registers, Selection, Set, SetId, Statement};
use crate::moves::{Draft, Mover, Source};

/// Steps that a run may take once it has lost patience.
const GRACE: i64 = 6_000;
/// For trying deferred code, and the paths that may come of it.
const TRIAL_STEPS: i64 = 250;
const TRIAL_PATHS: usize = 4;
/// The nodes of a statement, past which a doubtful path does not follow it.
const WORTH_FOLLOWING: usize = 20;
/// The nodes of deferred code, past which it is tried only for a move to an empty position.
const WORTH_TRYING: usize = 100;
/// For finding where deferred code may take.
const STRIKE_STEPS: i64 = 3_000;

/// Past `patience` steps, loops are no longer followed round by round.
pub(crate) fn footprint(
    module: &mut Module,
    block: &Block,
    side: Player,
    start: Pos,
    patience: i64,
    digests: &mut Digests,
) -> Footprint {
    let (mut draft, mut guard) = (Draft::default(), Guard::default());
    let at = (block.source == Source::Moves).then_some(start);
    draft.begin(Mover { piece: block.piece, at }, start);
    if at.is_some() {
        let pieces = module.sets.pieces(block.piece);
        guard.set_cell(start, module.sets.and(pieces, SetId::FRIEND));
    }
    let cursor = Cursor { here: start, mark: Some(start), side };
    let (flags, unknown, flagged, numbers, scopes) = Default::default();
    let values = Values { cursor, flags, unknown, under: SetId::ALL, flagged, numbers, draft, scopes };
    let (wants_strikes, found) = (module.game.has_check(), Footprint::default());
    let mut run = Run {
        module,
        digests,
        side,
        found,
        wants_strikes,
        span: block.span,
        patience,
        limit: patience + GRACE,
        is_trial: false,
    };
    let ends = engine::run(&mut run, &block.body, smallvec![Box::new(Path { values, guard })], &mut None);
    let mut found = run.found;
    if found.is_open {
        return Footprint { moves: Vec::new(), strikes: Vec::new(), strikes_anywhere: true, ..found };
    }
    found.dead_end = (ends.is_empty() && found.moves.is_empty()).then_some(run.span);
    found.consolidate(&mut module.sets, block.span);
    if at.is_some() {
        let guards = found
            .moves
            .iter_mut()
            .map(|it| &mut it.guard)
            .chain(found.strikes.iter_mut().map(|it| &mut it.1));
        guards.for_each(|guard| guard.set_cell(start, SetId::ALL));
    }
    found
}

#[derive(Default)]
pub(super) struct Rounds {
    count: usize,
    /// The moves that had been found as the loop began.
    earlier_moves: usize,
    /// What the loop writes, once that has been asked.
    writes: Option<Registers>,
    /// The doubtful paths that have been round, each with its first round.
    seen: Vec<(Path, usize)>,
    has_repeated: bool,
    /// An exact path as it was some rounds ago, for finding a cycle by Brent's method.
    earlier: Option<Path>,
}

impl Run<'_, '_> {
    fn each(
        &mut self,
        paths: Paths,
        mut follow: impl FnMut(&mut Self, Box<Path>, &mut Split<Paths>),
    ) -> Split<Paths> {
        let mut ways = Split::default();
        for path in paths {
            self.found.steps += 1;
            follow(self, path, &mut ways);
        }
        if self.found.steps > self.limit {
            self.give_up(Obstacle::TooLong);
        }
        ways
    }

    fn enter_after(&mut self, mut path: Box<Path>, ways: &mut Split<Paths>) {
        let Location::At(to) = self.locate(&path.values, Place::To) else {
            self.drop_effects(&mut path);
            self.strike(&path, Place::To, false);
            path.values.draft.stop_over(Pos::default(), false);
            return self.decide(true, path, ways);
        };
        let (here, draft) = (path.values.cursor.here, &path.values.draft);
        let mut landings = Split::default();
        if path.values.knows(Registers::QUEUE) && draft.depth() == 0 {
            self.look_at(to, SetId::OCCUPIED, path, &mut landings);
        } else {
            // Whether it lands on a piece is not asked of a board that is itself only shown.
            self.drop_effects(&mut path);
            landings.no.push(path);
        }
        for (took, paths) in [(true, landings.yes), (false, landings.no)] {
            for mut path in paths {
                path.values.draft.stop_over(here, took);
                self.decide(true, path, ways);
            }
        }
    }

    /// The members of a domain from some position on, if they are known and worth going through one by one.
    fn first_member(
        &self,
        statement: &Statement,
        selection: &Selection,
        values: &Values,
    ) -> Option<Option<Pos>> {
        let (game, sets, outer) = (self.module.game, &self.module.sets, values.scopes.last()?);
        let board = &game.rules.board;
        let parts = if let Set::And(parts) = &sets[selection.filter] {
            &parts[..]
        } else {
            std::slice::from_ref(&selection.filter)
        };
        let fixed = parts.iter().find(|&&part| sets.is_static(part)).copied();
        let is_aimed = matches!(statement.op, Op::ForEach { is_aimed: true, .. });
        match selection.domain {
            _ if !values.knows(Registers::SIDE) || outer.next == usize::MAX => None,
            Domain::Neighbours if !outer.unknown.meets(Registers::HERE) => {
                Some(board.neighbours(outer.cursor.here).filter(|at| at.index() >= outer.next).min())
            }
            Domain::Board if fixed.is_some() || is_aimed => {
                let is_member =
                    |&at: &Pos| sets.contains(game, fixed.unwrap_or(SetId::ALL), values.cursor.side, at);
                Some((outer.next..board.positions.len()).map(Pos::new).find(is_member))
            }
            _ => None,
        }
    }

    /// Follows deferred code if that leaves a few paths that still know their effects.
    fn try_out(&mut self, body: &[Statement], path: &Path) -> Option<Paths> {
        let outer = (self.found.obstacle, self.limit, self.is_trial);
        (self.limit, self.is_trial) = (self.found.steps + TRIAL_STEPS, true);
        let (path, mut stopped) = (self.copy(path), Some(Paths::new()));
        let paths = engine::run(self, body, smallvec![path], &mut stopped);
        let has_failed = std::mem::take(&mut self.found.is_open);
        (self.found.obstacle, self.limit, self.is_trial) = outer;
        (!has_failed && paths.len() <= TRIAL_PATHS && stopped.is_some_and(|it| it.is_empty()))
            .then_some(paths)
    }

    fn skip(
        &mut self,
        body: &[Statement],
        writes: Registers,
        may_take: bool,
        mut path: Box<Path>,
    ) -> Box<Path> {
        self.drop_effects(&mut path);
        if may_take && self.wants_strikes && !self.found.strikes_anywhere && !self.found.is_open {
            let (outer, mut ghost) = ((self.found.obstacle, self.limit), self.copy(&path));
            (ghost.guard.is_exact, self.limit) = (false, self.found.steps + STRIKE_STEPS);
            engine::run(self, body, smallvec![ghost], &mut None);
            self.found.strikes_anywhere |= std::mem::take(&mut self.found.is_open);
            (self.found.obstacle, self.limit) = outer;
        }
        path.values.forget(writes);
        path
    }
}

impl Analysis for Run<'_, '_> {
    type Fact = Paths;
    type Rounds = Rounds;

    fn is_reached(&self, paths: &Paths) -> bool {
        !paths.is_empty() && !self.found.is_open
    }

    fn join(&mut self, paths: &mut Paths, others: Paths) {
        if paths.is_empty() {
            *paths = others;
        } else {
            others.into_iter().for_each(|path| self.insert(paths, path));
        }
    }

    fn reach(&mut self, statement: &Statement) {
        self.span = statement.span;
    }

    fn execute(&mut self, statement: &Statement, paths: Paths) -> Split<Paths> {
        self.each(paths, |run, path, ways| run.execute(&statement.op, path, ways))
    }

    fn test(&mut self, condition: &Condition, paths: Paths) -> Split<Paths> {
        self.each(paths, |run, path, ways| run.test(condition, path, ways))
    }

    fn enter(&mut self, scope: Scope, paths: Paths) -> Split<Paths> {
        self.each(paths, |run, mut path, ways| {
            let values = &mut path.values;
            let Values { cursor, unknown, .. } = *values;
            values.scopes.push(Saved {
                cursor,
                unknown: unknown - Registers::VARIABLES,
                draft: values.draft.save(),
                next: 0,
            });
            match scope {
                Scope::After => return run.enter_after(path, ways),
                Scope::As(Who::Player(player)) => {
                    values.cursor.side = player;
                    values.learn(Registers::SIDE);
                }
                Scope::As(who @ (Who::Opponent | Who::Partner)) => {
                    values.cursor.side = run.module.game.seen_by(who, cursor.side)
                }
                Scope::As(Who::Owner) => {
                    values.unknown |= Registers::SIDE;
                    return run.both(path, ways);
                }
                Scope::Question | Scope::ForEach => {}
            }
            run.decide(true, path, ways);
        })
    }

    fn leave(&mut self, scope: Scope, paths: Paths) -> Paths {
        let left = self.each(paths, |run, mut path, ways| {
            let values = &mut path.values;
            let Some(outer) = values.scopes.pop() else { return };
            let mut restored = Registers::CURSOR;
            if matches!(scope, Scope::After | Scope::Question) {
                restored |= Registers::FROM | Registers::TO;
                if matches!(scope, Scope::After) {
                    values.draft.go_back()
                } else {
                    values.draft.restore(outer.draft)
                }
            }
            (values.cursor, values.under) = (outer.cursor, SetId::ALL);
            values.unknown = (values.unknown - restored) | outer.unknown & restored;
            run.decide(true, path, ways);
        });
        left.yes
    }

    fn next_member(&mut self, statement: &Statement, selection: &Selection, paths: Paths) -> Split<Paths> {
        // Effects on each of several pieces come in too many combinations.
        let scatters = !self.module.sets.is_static(selection.filter)
            && matches!(&statement.op, Op::ForEach { body, .. } if body.iter().all(|it| matches!(it.op, Op::Queue(..))));
        self.each(paths, |run, mut path, ways| {
            if scatters {
                run.drop_effects(&mut path);
            }
            let member = if run.found.steps < run.patience {
                run.first_member(statement, selection, &path.values)
            } else {
                None
            };
            let next = member.flatten().map_or(usize::MAX, |member| member.index() + 1);
            path.values.scopes.last_mut().into_iter().for_each(|saved| saved.next = next);
            match member {
                Some(Some(member)) => path.values.go(member),
                _ => path.values.forget(Registers::HERE | run.module.writes(Node::Selection(selection))),
            }
            match member {
                Some(member) => run.decide(member.is_some(), path, ways),
                None => run.both(path, ways),
            }
        })
    }

    fn go_round(&mut self, statement: &Statement, rounds: &mut Rounds, paths: Paths) -> Paths {
        if rounds.count == 0 {
            rounds.earlier_moves = self.found.moves.len();
        }
        rounds.count += 1;
        let is_while = matches!(statement.op, Op::While { .. });
        let mut saved = None;
        let unseen = self.each(paths, |run, mut path, ways| {
            if path.guard.is_exact && rounds.count > 2 {
                // A loop that is sure to go on for ever is left to the code, which reports it.
                if rounds
                    .earlier
                    .as_ref()
                    .is_some_and(|it| it.values == path.values && it.guard == path.guard)
                {
                    return run.give_up(Obstacle::TooLong);
                }
                if rounds.count.is_power_of_two() {
                    saved = Some(Path::clone(&path));
                }
            }
            // Once a move has its first segment, a long walk only finds somewhere to put another piece.
            let is_aside = is_while && rounds.count > 3 && !path.values.draft.segments.is_empty();
            let is_lost = is_aside || run.found.steps > run.patience && rounds.count > 1;
            if is_lost {
                run.doubt(&mut path, Obstacle::ManyWays);
            }
            if !path.guard.is_exact && rounds.count > 1 {
                let mut writes = Registers::NONE;
                let writes = *rounds.writes.get_or_insert_with(|| {
                    Node::Op(&statement.op).for_each_child(|child| writes |= run.module.writes(child));
                    writes
                });
                let forgotten = if is_lost {
                    Registers::VARIABLES | Registers::CURSOR
                } else {
                    Registers::VARIABLES - Registers::FLAGS
                };
                run.forget_later_segments(&mut path);
                path.values.forget(writes & forgotten);
                let sets = &mut run.module.sets;
                run.found.steps += rounds.seen.len() as i64 / 4;
                match rounds.seen.iter_mut().find(|(seen, _)| seen.values == path.values) {
                    Some((seen, round)) if path.guard.implies(&seen.guard, sets) => {
                        return rounds.has_repeated |= *round < rounds.count;
                    }
                    Some((seen, _)) => {
                        seen.guard.widen(&path.guard, sets);
                        path.guard = seen.guard.clone();
                    }
                    None => rounds.seen.push((Path::clone(&path), rounds.count)),
                }
            }
            run.decide(true, path, ways);
        });
        rounds.earlier = saved.or(rounds.earlier.take());
        if unseen.yes.is_empty() && rounds.has_repeated {
            for possible in
                self.found.moves[rounds.earlier_moves..].iter_mut().filter(|it| !it.guard.is_exact)
            {
                possible.content = Content::Doubtful(None);
            }
        }
        unseen.yes
    }

    /// Only the code can tell what a doubtful path does. Unless threats are wanted, it is enough to know its key.
    fn summarise(&mut self, statement: &Statement, paths: &mut Paths) -> Option<Split<Paths>> {
        let is_compound =
            matches!(statement.op, Op::If(..) | Op::While { .. } | Op::ForEach { .. } | Op::After(_));
        if !is_compound || self.wants_strikes || paths.iter().all(|path| path.guard.is_exact) {
            return None;
        }
        let Digest { size, writes, adds, goes_on: is_partial, sets_ends } = self.digest(statement);
        if size <= WORTH_FOLLOWING || sets_ends || adds && !matches!(statement.op, Op::After(_)) {
            return None;
        }
        let is_settled = |path: &Path| {
            let Values { draft, cursor, .. } = &path.values;
            let has_key = draft.ends.to.is_some()
                && path.values.knows(Registers::FROM | Registers::TO)
                && draft.is_regular(cursor.here);
            !path.guard.is_exact && (has_key || !adds && !writes.meets(Registers::CURSOR))
        };
        let (settled, others): (Paths, Paths) = paths.drain(..).partition(|path| is_settled(path));
        *paths = others;
        Some(self.each(settled, |run, mut path, ways| {
            if adds {
                // A loop over destinations costs less to aim than to tabulate.
                if !path.values.scopes.is_empty() && path.values.draft.depth() == 0 {
                    return run.give_up(Obstacle::Question);
                }
                let (to, guard) = (path.values.draft.key(Pos::default()).1, path.guard.clone());
                run.found.moves.push(PossibleMove {
                    to,
                    guard,
                    content: Content::Doubtful(None),
                    stray: Stray::No,
                    is_partial,
                });
            }
            path.values.forget(writes);
            run.both(path, ways);
        }))
    }

    fn deferred(
        &mut self,
        statement: &Statement,
        body: &[Statement],
        paths: Paths,
        stopped: Stopped<Self>,
    ) -> Paths {
        let Op::Deferred { writes, may_take, .. } = statement.op else {
            unreachable!("the engine says what it is")
        };
        let is_short = body.len() < 20
            && body.iter().all(|it| matches!(it.op, Op::Queue(..) | Op::Go { .. } | Op::Mark(_)));
        if self.is_trial || is_short {
            return engine::run(self, body, paths, stopped);
        }
        let (span, size) = (self.span, self.digest(statement).size);
        let is_worth_trying = paths.len() <= TRIAL_PATHS && size <= WORTH_TRYING;
        let followed = self.each(paths, |run, path, ways| {
            let mut parts = Split::default();
            match run.locate(&path.values, Place::Here) {
                _ if !path.values.knows(Registers::QUEUE) => {
                    let path = run.skip(body, writes, may_take, path);
                    return run.decide(true, path, ways);
                }
                // What a move does to an empty position is often nothing.
                Location::At(here) if path.guard.cell(here) != SetId::ALL => {
                    run.look_at(here, SetId::EMPTY, path, &mut parts)
                }
                _ => parts.yes.push(path),
            }
            for part in parts.yes.into_iter().chain(parts.no) {
                let is_quiet = part.guard.cell(part.values.cursor.here) == SetId::EMPTY;
                let tried = if !run.found.is_open && (is_worth_trying || is_quiet) {
                    run.try_out(body, &part)
                } else {
                    None
                };
                run.span = span;
                let paths = tried.unwrap_or_else(|| smallvec![run.skip(body, writes, may_take, part)]);
                Analysis::join(run, &mut ways.yes, paths);
            }
        });
        followed.yes
    }
}
