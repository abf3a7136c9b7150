//! What a simple statement does to a path.

use zrf_rules::code::Tally;
use zrf_rules::code::{Place, Then};
use zrf_rules::{Id, PieceType, Pos};

use super::path::{Location, Path, Paths, Run};
use super::possible::{Content, Obstacle, PossibleMove, Stray};
use crate::dataflow::engine::Split;
use crate::ir::{Node, Number, Op, Registers, SetId};
use crate::moves::{Action, Add, key_segment};

impl Run<'_, '_> {
    /// Adds the path to those that go on, or to those that stop, or to both.
    pub fn execute(&mut self, op: &Op, mut path: Box<Path>, ways: &mut Split<Paths>) {
        match *op {
            Op::Go { place, may_fail } => match self.locate(&path.values, place) {
                Location::At(to) => path.values.go(to),
                Location::OffBoard => return self.decide(false, path, ways),
                Location::Unknown => return self.get_lost(path, may_fail, ways),
            },
            Op::GoLast(_) => return self.get_lost(path, true, ways),
            Op::Mark(place) => match self.locate(&path.values, place) {
                Location::Unknown => path.values.forget(Registers::MARK),
                location => {
                    path.values.cursor.mark = if let Location::At(at) = location { Some(at) } else { None };
                    path.values.learn(Registers::MARK);
                }
            },
            Op::From if path.values.draft.mover.at.is_none() => {}
            Op::From | Op::To | Op::Cascade => self.set_ends(op, &mut path),
            Op::Queue(effect, place) => match self.locate(&path.values, place) {
                Location::OffBoard => {}
                Location::At(at) if path.values.knows(Registers::QUEUE | Registers::SIDE) => {
                    path.values.draft.queue(effect, at, path.values.cursor.side)
                }
                _ => {
                    self.drop_effects(&mut path);
                    self.strike_by(&path, effect, place);
                }
            },
            Op::Tally(tally, ref value, at) => self.tally(&mut path, tally, value, at),
            Op::SetFlag(flag, value) => {
                path.values.forget(Registers::flag(flag));
                path.values.learn(Registers::flag(flag));
                path.values.flags |= u128::from(value) << flag.index();
            }
            Op::SetPositionFlag(flag, value, place) => match self.locate(&path.values, place) {
                Location::At(at) if path.values.knows(Registers::position_flag(flag)) => {
                    match (path.values.flagged.binary_search(&(at, flag)), value) {
                        (Ok(index), false) => _ = path.values.flagged.remove(index),
                        (Err(index), true) => path.values.flagged.insert(index, (at, flag)),
                        _ => {}
                    }
                }
                Location::OffBoard => {}
                _ => path.values.forget(Registers::position_flag(flag)),
            },
            Op::SetNumber(variable, ref value) => {
                let known = self.number(&path.values, value);
                path.values.forget(self.module.writes(Node::Op(op)));
                if let Some(value) = known
                    && !Registers::only_number(variable).is_empty()
                {
                    path.values.learn(Registers::number(variable));
                    if value != 0 {
                        path.values.numbers.push((variable, value));
                    }
                    path.values.numbers.sort_unstable();
                }
            }
            Op::Add { ref promotions, copy, then } => {
                return self.add(Add { promotions, copy, then }, path, ways);
            }
            Op::Forget(dead) => path.values.forget(dead),
            _ => path.values.forget(self.module.writes(Node::Op(op))),
        }
        self.decide(true, path, ways);
    }

    fn get_lost(&mut self, mut path: Box<Path>, may_fail: bool, ways: &mut Split<Paths>) {
        path.values.forget(Registers::HERE);
        if may_fail { self.both(path, ways) } else { self.decide(true, path, ways) }
    }

    fn tally(&mut self, path: &mut Path, tally: Tally, value: &Number, place: Place) {
        match (self.number(&path.values, value), self.locate(&path.values, place)) {
            (Some(value), Location::At(at)) if path.values.knows(Registers::QUEUE | Registers::SIDE) => {
                let (rules, side) = (&self.module.game.rules, path.values.cursor.side);
                path.values.draft.changes.extend(Action::of_tally(rules, tally, value, side, Some(at)))
            }
            _ => {
                self.drop_effects(path);
                path.values.forget(self.module.writes(Node::Number(value)));
            }
        }
    }

    fn set_ends(&mut self, op: &Op, path: &mut Path) {
        let has_key = !path.values.draft.segments.is_empty();
        let (here, is_here_known) = (path.values.cursor.here, path.values.knows(Registers::HERE));
        if !is_here_known {
            self.drop_effects(path);
            self.strike(path, Place::Here, false);
        }
        let written = match op {
            Op::From => Registers::FROM,
            Op::To => Registers::TO,
            _ if !has_key && self.key(path).is_none() => return self.give_up(Obstacle::Destination),
            _ => {
                self.strike_ends(path, false);
                path.values.learn(Registers::TO);
                Registers::FROM
            }
        };
        match op {
            Op::From => path.values.draft.take_up(here),
            Op::To => path.values.draft.ends.to = Some(here),
            _ => path.values.draft.cascade(here),
        }
        if is_here_known { path.values.learn(written) } else { path.values.unknown |= written }
    }

    /// Where the segment that is being finished may take, if its move is not ready-made.
    fn strike_ends(&mut self, path: &Path, is_whole_move: bool) {
        if path.values.knows(Registers::QUEUE) {
            return;
        }
        // An unknown end has been struck as it was set, unless it is the current position.
        if path.values.knows(Registers::FROM) {
            self.strike(path, Place::From, false);
        }
        if path.values.knows(Registers::TO) {
            self.strike(path, Place::To, is_whole_move);
        } else {
            self.strike(path, Place::Here, false);
        }
    }

    fn key(&self, path: &Path) -> Option<(Pos, Pos)> {
        match (
            path.values.draft.segments.first(),
            self.locate(&path.values, Place::From),
            self.locate(&path.values, Place::To),
        ) {
            (Some(&first), ..) => Some(first),
            (None, Location::At(from), Location::At(to)) => Some((from, to)),
            _ => None,
        }
    }

    fn add(&mut self, add: Add, mut path: Box<Path>, ways: &mut Split<Paths>) {
        let Some(key) = self.key(&path) else { return self.give_up(Obstacle::Destination) };
        if !add.promotions.is_empty() && self.module.game.rules.options.recycle_promotions {
            self.doubt(&mut path, Obstacle::Question);
        }
        if self.locate(&path.values, Place::To) == Location::Unknown || !path.values.knows(Registers::FROM) {
            self.drop_effects(&mut path);
        }
        if path.values.knows(Registers::QUEUE) {
            // A segment with no piece to move is left out, so the move depends on each of them.
            let draft = &path.values.draft;
            let mut origins = draft.segments.iter().map(|segment| segment.0).chain([draft.ends.from]);
            let is_unsettled = |&from: &Pos| {
                let cells = path.guard.cell(from);
                cells != SetId::EMPTY && self.module.sets.filter(cells).is_some_and(|filter| filter.empty)
            };
            if let Some(from) = origins.find(is_unsettled)
                && draft.mover.at.is_some()
            {
                let mut settled = Split::default();
                self.look_at(from, SetId::EMPTY, path, &mut settled);
                return settled.yes.into_iter().chain(settled.no).for_each(|path| self.add(add, path, ways));
            }
            add.choices().for_each(|promotion| self.add_ready(&path, key, add, promotion));
        } else {
            self.add_unready(&path, key, add);
        }
        let values = &mut path.values;
        values.draft.clear_queue(self.module.game.rules.options.discard_cascades);
        if values.draft.segments.is_empty() && values.draft.depth() == 0 {
            values.learn(Registers::FROM | Registers::TO);
        } else if values.scopes.iter().any(|saved| saved.unknown.meets(Registers::FROM | Registers::TO)) {
            values.unknown |= Registers::FROM | Registers::TO;
        }
        self.decide(true, path, ways);
    }

    fn add_ready(&mut self, path: &Path, key: (Pos, Pos), add: Add, promotion: Option<PieceType>) {
        let (draft, mut actions) = (&path.values.draft, Vec::new());
        draft.build(path.values.cursor.here, add, promotion, &mut actions);
        actions.retain(|action| !matches!(action.segment(), Some((Some(from), _)) if path.guard.cell(from) == SetId::EMPTY));
        self.found.steps += 4 + (actions.len() + path.guard.cells.len()) as i64;
        let stray = match key_segment(&actions) {
            None => return,
            Some((from, to)) if to != key.1 || from.is_some_and(|from| from != key.0) => Stray::Any,
            Some(_) => self.stray(path, key.0),
        };
        let (guard, is_partial) = (path.guard.clone(), add.then != Then::EndTurn);
        self.found.moves.push(PossibleMove {
            to: key.1,
            guard,
            content: Content::Ready(actions),
            stray,
            is_partial,
        });
    }

    fn add_unready(&mut self, path: &Path, key: (Pos, Pos), add: Add) {
        let draft = &path.values.draft;
        let is_regular = draft.is_regular(path.values.cursor.here);
        self.strike_ends(path, is_regular && draft.segments.is_empty() && draft.depth() == 0);
        draft.stopovers().for_each(|at| self.strike(path, Place::At(at), false));
        self.found.steps += 4 + path.guard.cells.len() as i64;
        let content = match add.promotions.len() {
            0 | 1 if path.guard.is_exact && is_regular => Content::Deferred,
            choices => Content::Doubtful(Some(choices.max(1) as u32)),
        };
        let stray = if !is_regular && key.0 == key.1 { Stray::Any } else { self.stray(path, key.0) };
        let (guard, is_partial) = (path.guard.clone(), add.then != Then::EndTurn);
        self.found.moves.push(PossibleMove { to: key.1, guard, content, stray, is_partial });
    }

    fn stray(&self, path: &Path, from: Pos) -> Stray {
        if path.values.draft.mover.at.is_none_or(|at| at == from) {
            return Stray::No;
        }
        let rules = &self.module.game.rules;
        let cannot_move = self.module.sets.filter(path.guard.cell(from)).is_some_and(|cells| {
            let friends = &cells.friends;
            !cells.empty
                && !friends.is_complement
                && friends.listed.iter().all(|&it| rules.piece(it).moves.is_empty())
        });
        if cannot_move { Stray::OtherStrays } else { Stray::Any }
    }
}
