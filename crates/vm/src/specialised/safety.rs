//! Step 4: looks once at what threatens the royal pieces, so that most moves need no test for check.

use smallvec::SmallVec;
use zrf_rules::Pos;

use super::tables::{Slice, Tables};
use crate::Action;
use crate::plain::Mover;
use crate::program::TurnInfo;
use crate::runner::Runner;
use crate::sets::{bit_of, bit_on, members, page_of};
use crate::shape::Shape;

/// A threat to a royal piece that holds now, or that one simple move could bring about.
#[derive(Clone, Copy)]
struct Menace {
    royal: Pos,
    attacker: Pos,
    needs: Slice,
    /// The one piece that is in its way, if any.
    blocker: Option<Pos>,
    /// The one position on which it still needs a piece, if any, as a cannon needs a screen.
    missing: Option<Pos>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Need {
    #[default]
    Nothing,
    /// The menaces say all that there is to say.
    Screening,
    /// Something could take that no table knows of, so every move is played and tested.
    Testing,
}

/// What the moves of one position must beware of. By default, nothing.
#[derive(Default)]
pub(crate) struct Safety {
    need: Need,
    /// Whether a threat holds now, or may.
    is_in_check: bool,
    /// Whether some menace needs more than is known, so that a move that allows it may still be legal.
    has_doubts: bool,
    menaces: SmallVec<[Menace; 4]>,
    /// The origins of simple moves that might be illegal, with the pages folded as in `watched`.
    pinned: [u64; 2],
    /// Whether any simple move might be.
    is_pressed: bool,
    /// The royal pieces and all that threats to them depend on. Pages share these two words, which
    /// errs on the safe side.
    watched: [u64; 2],
}

impl Safety {
    #[inline(always)]
    pub fn is_needed(&self) -> bool {
        self.need != Need::Nothing
    }

    #[inline(always)]
    pub(super) fn must_test_all(&self) -> bool {
        self.need == Need::Testing
    }

    #[inline(always)]
    pub(super) fn has_doubts(&self) -> bool {
        self.has_doubts
    }

    /// Whether some simple move from there, or with no origin some drop, might be illegal.
    #[inline(always)]
    pub(super) fn concerns(&self, from: Option<Pos>) -> bool {
        self.must_test_all()
            || self.is_pressed
            || from.is_some_and(|from| self.pinned[page_of(from) % 2] & bit_of(from) != 0)
    }

    /// The origins on one page that it does not [concern](Self::concerns).
    #[inline(always)]
    pub(super) fn free_origins(&self, page: usize) -> u64 {
        if self.must_test_all() || self.is_pressed { 0 } else { !self.pinned[page % 2] }
    }

    #[inline(always)]
    fn watches(&self, pos: Pos) -> bool {
        self.watched[page_of(pos) % 2] & bit_of(pos) != 0
    }

    /// The destinations on one page to which a simple move exposes no royal piece that stays put.
    #[inline(always)]
    pub(super) fn destinations(&self, tables: &Tables, from: Option<Pos>, page: usize) -> u64 {
        let mut allowed = u64::MAX;
        for menace in &self.menaces {
            if Some(menace.royal) == from || menace.blocker.is_some_and(|blocker| Some(blocker) != from) {
                continue;
            }
            let mut answers = bit_on(page, menace.attacker);
            for clause in &tables.clauses[menace.needs.range()] {
                if from.is_some_and(|from| clause.occupied & bit_on(clause.page as usize, from) != 0) {
                    answers = u64::MAX;
                } else if clause.page as usize == page {
                    answers |= clause.mask & !clause.occupied;
                }
            }
            allowed &= answers | menace.missing.map_or(0, |missing| !bit_on(page, missing));
        }
        allowed
    }
}

impl<S: Shape> Runner<'_, S> {
    /// Fills in a default [`Safety`] for a turn that guards royal pieces.
    #[inline(always)]
    pub fn assess(&self, turn: &TurnInfo, safety: &mut Safety) {
        safety.need = Need::Testing;
        let (Some(tables), true) = (&self.program.tables, turn.actor == turn.side) else { return };
        let info = self.program.player(turn.actor);
        for &opponent in &info.opponents {
            if self.has_left(opponent) {
                return;
            }
            let threats = &tables.side(opponent).threats;
            // A capture may be what gives the opponent a piece to drop.
            let may_get_drops = self.program.rules.options.recycle_captures && threats.has_wild_drops();
            if threats.has_wild()
                && (may_get_drops || threats.wild_movers::<S>(self.state, opponent).next().is_some())
            {
                return;
            }
            for &piece in &info.royals {
                for page in 0..self.state.pages::<S>() {
                    for royal in members(page, self.state.pieces::<S>(turn.actor, piece, page)) {
                        safety.watched[page % 2] |= bit_of(royal);
                        threats.any::<S>(
                            self.state,
                            opponent,
                            (royal, piece),
                            #[inline(always)]
                            |attacker, threat| {
                                let needs = threat.needs;
                                let menace = Menace { royal, attacker, needs, blocker: None, missing: None };
                                let is_kept = self.weigh(tables, menace, safety);
                                safety.has_doubts |= is_kept && !threat.is_certain;
                                false
                            },
                        );
                    }
                }
            }
        }
        safety.need = Need::Screening;
    }

    /// Keeps a threat unless it is more than one simple move away, and returns whether it did.
    #[inline(always)]
    fn weigh(&self, tables: &Tables, mut menace: Menace, safety: &mut Safety) -> bool {
        let (mut blockers, mut missing) = (0, 0);
        for clause in &tables.clauses[menace.needs.range()] {
            let page = S::page(clause.page as usize);
            safety.watched[page % 2] |= clause.mask;
            let wrong = self.state.occupied::<S>(page) & clause.mask ^ clause.occupied;
            let (in_the_way, lacking) = (wrong & !clause.occupied, wrong & clause.occupied);
            blockers += in_the_way.count_ones();
            missing += lacking.count_ones();
            menace.blocker = members(page, in_the_way).next().or(menace.blocker);
            menace.missing = members(page, lacking).next().or(menace.missing);
        }
        let is_near = blockers <= 1 && missing <= 1;
        if is_near {
            safety.is_in_check |= blockers + missing == 0;
            match menace.blocker {
                Some(blocker) => safety.pinned[page_of(blocker) % 2] |= bit_of(blocker),
                None => safety.is_pressed = true,
            }
            safety.menaces.push(menace);
        }
        is_near
    }

    /// Whether a royal piece may step there, if the tables can tell.
    #[inline(always)]
    pub(super) fn royal_may_step(&self, tables: &Tables, mover: Mover, to: Pos) -> Option<bool> {
        let mut is_in_doubt = false;
        for &opponent in &self.program.player(self.turn().actor).opponents {
            let is_attacked = tables.side(opponent).threats.any::<S>(
                self.state,
                opponent,
                (to, mover.piece),
                #[inline(always)]
                |_, threat| {
                    let may_take = tables.satisfies::<S>(self.state, threat.needs, mover.at);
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

    /// Whether a move of any kind is sure to be safe: it touches nothing that is watched, and brings
    /// about no new attacker or royal piece.
    #[inline(always)]
    pub fn is_harmless(&self, safety: &Safety, actions: &[Action]) -> bool {
        let actor = self.turn().actor;
        let is_commoner = |piece| !self.program.player(actor).royals.contains(&piece);
        let destination = actions.first().and_then(|action| action.segment()).map(|(_, to)| to);
        let is_single = actions.get(1).is_none_or(|second| second.segment().is_none());
        let is_harmless = |action: &Action| match *action {
            Action::Shift { from, to } | Action::Copy { from, to } => {
                self.state.cell(from).belongs_to(actor) && !safety.watches(from) && !safety.watches(to)
            }
            Action::Drop { piece, to } => is_commoner(piece) && !safety.watches(to),
            Action::Promote { piece, at } | Action::ChangeType { piece, at } => {
                is_single && Some(at) == destination && is_commoner(piece)
            }
            Action::Create { owner, piece, at } => {
                owner == actor && is_commoner(piece) && !safety.watches(at)
            }
            Action::Capture { at } => !safety.watches(at),
            Action::SetAttribute { .. } | Action::Count { .. } => true,
            _ => false,
        };
        safety.need == Need::Screening && !safety.is_in_check && actions.iter().all(is_harmless)
    }
}
