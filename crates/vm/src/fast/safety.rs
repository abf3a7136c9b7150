//! Looks once at what threatens the royal pieces, so that most moves need no test for check.

use smallvec::SmallVec;
use zrf_rules::Pos;

use super::compiled::Fast;
use super::tables::{Group, Nature, Tables, is_benign};
use crate::board::{Folded, Shape, bit_of, bit_on, members};
use crate::execute::Vm;
use crate::moves::{Action, Mover, Slice, key_segment};

/// A threat to a royal piece that holds now, or that one simple move could bring about.
#[derive(Clone, Copy)]
struct Line {
    royal: Pos,
    attacker: Pos,
    needs: Slice,
    /// The one piece that is in its way, if any.
    blocker: Option<Pos>,
    /// The one position on which it still needs a piece, if any, as a cannon needs a screen.
    missing: Option<Pos>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Need {
    #[default]
    Nothing,
    /// The lines say all that there is to say.
    Screening,
    /// Something could take that no table knows of, so every move is played and tested.
    Testing,
}

/// What the moves of one position must beware of. By default, nothing.
#[derive(Default)]
pub(super) struct Safety {
    pub need: Need,
    /// Whether a threat holds now, or may.
    is_in_check: bool,
    /// Whether some line needs more than is known, so that a move that opens it may still be legal.
    has_doubts: bool,
    lines: SmallVec<[Line; 4]>,
    /// The origins of simple moves that might be illegal, and whether a simple drop might be.
    pub pinned: Folded,
    pub is_pressed: bool,
    /// The royal pieces and all that threats to them depend on.
    watched: Folded,
}

impl Safety {
    /// For a turn that guards royal pieces.
    #[inline(always)]
    pub fn assess<S: Shape>(&mut self, vm: &Vm<Fast<S>>) {
        let (turn, code, state) = (vm.turn(), vm.code, &*vm.state);
        let (info, mut is_known) = (vm.game.player(turn.actor), true);
        for &piece in &info.royals {
            for page in 0..state.pages::<S>() {
                for royal in members(page, state.pieces::<S>(turn.actor, piece, page)) {
                    self.watched.insert(royal);
                    // Moving another's piece may bring up an attacker.
                    is_known &= turn.actor == turn.side;
                    for &opponent in &info.opponents {
                        let threats = &code.tables.side(opponent).threats;
                        // A capture may be what gives the opponent a piece to drop.
                        let may_get_drops =
                            vm.game.rules.options.recycle_captures && threats.has_wild_drops();
                        let is_wild = threats.has_wild()
                            && (may_get_drops || threats.wild_movers::<S>(state, opponent).next().is_some());
                        is_known &= !is_wild && !vm.has_left(opponent);
                        threats.any::<S>(
                            state,
                            opponent,
                            royal,
                            #[inline(always)]
                            |attacker, threat| {
                                let line = Line {
                                    royal,
                                    attacker,
                                    needs: threat.needs,
                                    blocker: None,
                                    missing: None,
                                };
                                if threat.takes(code, piece) {
                                    self.weigh(vm, line, threat.is_certain);
                                }
                                false
                            },
                        );
                    }
                }
            }
        }
        self.need = if is_known { Need::Screening } else { Need::Testing };
        self.is_pressed |= !is_known;
        if self.is_pressed {
            self.pinned = Folded::ALL;
        }
    }

    /// Keeps a threat unless it is more than one simple move away.
    #[inline(always)]
    fn weigh<S: Shape>(&mut self, vm: &Vm<Fast<S>>, mut line: Line, is_certain: bool) {
        let (mut blockers, mut missing) = (0, 0);
        for clause in &vm.code.tables.clauses[line.needs.range()] {
            let page = S::page(clause.plane.page.into());
            self.watched.add(page, clause.mask);
            let wrong = vm.state.occupied::<S>(page) & clause.mask ^ clause.inside;
            let (in_the_way, lacking) = (wrong & !clause.inside, wrong & clause.inside);
            (blockers, missing) = (blockers + in_the_way.count_ones(), missing + lacking.count_ones());
            line.blocker = members(page, in_the_way).next().or(line.blocker);
            line.missing = members(page, lacking).next().or(line.missing);
        }
        if blockers > 1 || missing > 1 {
            return;
        }
        self.is_in_check |= blockers + missing == 0;
        self.has_doubts |= !is_certain;
        match line.blocker {
            Some(blocker) => self.pinned.insert(blocker),
            None => self.is_pressed = true,
        }
        self.lines.push(line);
    }

    /// Of some keys of a group, those whose moves are sure to be safe, and those that have to be played to tell.
    #[inline(always)]
    pub fn screen<S: Shape>(&self, vm: &Vm<Fast<S>>, mover: Mover, group: &Group, keys: u64) -> (u64, u64) {
        let page = S::page(group.page.into());
        match (self.need, group.nature) {
            (Need::Nothing, _) => (keys, 0),
            (Need::Screening, Nature::Simple | Nature::Royal) => {
                let cleared = self.destinations(&vm.code.tables, mover.at, page);
                let (mut safe, mut to_test) =
                    (keys & cleared, if self.has_doubts { keys & !cleared } else { 0 });
                for to in members(page, if group.nature == Nature::Royal { safe } else { 0 }) {
                    let verdict = royal_may_step(vm, mover, to);
                    safe &= if verdict == Some(true) { u64::MAX } else { !bit_of(to) };
                    to_test |= if verdict.is_none() { bit_of(to) } else { 0 };
                }
                (safe, to_test)
            }
            (Need::Screening, Nature::Benign) if !self.is_in_check && !group.touches.meets(self.watched) => {
                (keys & !self.watched.page(page), keys & self.watched.page(page))
            }
            _ => (0, keys),
        }
    }

    /// The destinations on one page to which a simple move exposes no royal piece that stays put.
    #[inline(always)]
    fn destinations(&self, tables: &Tables, from: Option<Pos>, page: usize) -> u64 {
        let mut allowed = u64::MAX;
        for line in &self.lines {
            if Some(line.royal) == from || line.blocker.is_some_and(|blocker| Some(blocker) != from) {
                continue;
            }
            let mut answers = bit_on(page, line.attacker);
            for clause in &tables.clauses[line.needs.range()] {
                if from.is_some_and(|from| clause.inside & bit_on(clause.plane.page.into(), from) != 0) {
                    answers = u64::MAX;
                } else if usize::from(clause.plane.page) == page {
                    answers |= clause.mask & !clause.inside;
                }
            }
            allowed &= answers | line.missing.map_or(0, |missing| !bit_on(page, missing));
        }
        allowed
    }

    /// Whether a move of any kind is sure to be safe: it is benign, and touches nothing that is watched.
    #[inline(always)]
    pub fn is_harmless<S: Shape>(&self, vm: &Vm<Fast<S>>, actions: &[Action]) -> bool {
        let turn = vm.turn();
        let is_own =
            |(from, _): (Option<Pos>, Pos)| from.is_none_or(|from| vm.state.cell(from).belongs_to(turn.side));
        self.need == Need::Screening
            && !self.is_in_check
            && key_segment(actions).is_some_and(is_own)
            && is_benign(vm.game, turn.side, actions, |at| !self.watched.contains(at))
    }
}

/// Whether a royal piece may step there, if the tables can tell.
#[inline(always)]
fn royal_may_step<S: Shape>(vm: &Vm<Fast<S>>, mover: Mover, to: Pos) -> Option<bool> {
    let (code, turn, mut is_in_doubt) = (vm.code, vm.turn(), false);
    for &opponent in if turn.actor == turn.side { &vm.game.player(turn.actor).opponents[..] } else { &[] } {
        let is_attacked = code.tables.side(opponent).threats.any::<S>(
            vm.state,
            opponent,
            to,
            #[inline(always)]
            |_, threat| {
                let may_take = code.tables.satisfies::<S>(vm.state, threat.needs, mover.at)
                    && threat.takes(code, mover.piece);
                is_in_doubt |= may_take;
                may_take && threat.is_certain
            },
        );
        if is_attacked {
            return Some(false);
        }
    }
    (!is_in_doubt).then_some(true)
}
