//! What moves are made of.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use zrf_rules::Id;
use zrf_rules::code::{Onward, Tally};
use zrf_rules::{Attribute, MoveName, PieceType, Player, Pos, Rules};

use crate::board::Occupant;
use crate::board::Partial;

/// One part of a move. A move lists its segments (`Shift`, `Copy` or `Drop`), then any `Promote`,
/// then its changes, then its captures, and last any `Continue`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Action {
    Shift {
        from: Pos,
        to: Pos,
    },
    Copy {
        from: Pos,
        to: Pos,
    },
    Drop {
        piece: PieceType,
        to: Pos,
    },
    Promote {
        piece: PieceType,
        at: Pos,
    },
    Create {
        owner: Player,
        piece: PieceType,
        at: Pos,
    },
    ChangeType {
        piece: PieceType,
        at: Pos,
    },
    ChangeOwner {
        owner: Player,
        at: Pos,
    },
    Flip {
        at: Pos,
    },
    SetAttribute {
        attribute: Attribute,
        value: bool,
        at: Pos,
    },
    Capture {
        at: Pos,
    },
    /// Sets a counter, or adds to it. `slot` is an index among the values of all counters.
    Count {
        slot: u16,
        adds: bool,
        value: i32,
    },
    /// Adds pieces to a reserve, or takes away as many as it has.
    Stock {
        owner: Player,
        piece: PieceType,
        count: i32,
    },
    /// Part of what the move is called.
    Name(Word),
    /// Takes pieces from the top of a stack, to go beneath those that the first segment carries.
    Lift {
        count: u16,
        at: Pos,
    },
    /// Puts down the lowest of those. With no position they are captured.
    Put {
        count: u16,
        at: Option<Pos>,
    },
    /// The turn goes on if it can.
    Continue(Onward),
}

/// A part of a move's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Word {
    Text(MoveName),
    Position(Pos),
    Number(i16),
}

impl Action {
    /// What a tally comes to for a side, if it does anything. With no position it is off the board.
    #[inline(always)]
    pub(crate) fn of_tally(
        rules: &Rules,
        tally: Tally,
        value: i32,
        side: Player,
        at: Option<Pos>,
    ) -> Option<Action> {
        let count = || Some(value.clamp(0, u16::MAX.into()) as u16).filter(|&count| count > 0);
        Some(match tally {
            Tally::SetCounter(counter) | Tally::AddToCounter(counter) => Action::Count {
                slot: rules.counters[counter.index()].slot(side, at?),
                adds: matches!(tally, Tally::AddToCounter(_)),
                value,
            },
            Tally::AddToReserve(piece) => Action::Stock { owner: side, piece, count: value },
            Tally::Lift => Action::Lift { count: count()?, at: at? },
            Tally::Put => Action::Put { count: count()?, at },
            Tally::Name => Action::Name(Word::Number(value.clamp(i16::MIN.into(), i16::MAX.into()) as i16)),
        })
    }

    /// The origin, if any, and the destination of a segment.
    #[inline(always)]
    pub fn segment(self) -> Option<(Option<Pos>, Pos)> {
        match self {
            Action::Shift { from, to } | Action::Copy { from, to } => Some((Some(from), to)),
            Action::Drop { to, .. } => Some((None, to)),
            _ => None,
        }
    }

    /// The position that an effect acts on.
    #[inline(always)]
    pub fn effect_at(self) -> Option<Pos> {
        match self {
            Action::Promote { at, .. }
            | Action::Create { at, .. }
            | Action::ChangeType { at, .. }
            | Action::ChangeOwner { at, .. }
            | Action::Flip { at }
            | Action::SetAttribute { at, .. }
            | Action::Capture { at } => Some(at),
            _ => None,
        }
    }
}

/// The positions whose pieces a move would take, by landing on them, `capture` or `create`. A piece
/// that the move itself carries off, as when it is pushed or put in hand, is not taken.
#[inline(always)]
pub fn victims(actions: &[Action]) -> impl Iterator<Item = Pos> {
    let struck = actions.iter().filter_map(|action| match *action {
        Action::Create { at, .. } | Action::Capture { at } => Some(at),
        _ => action.segment().map(|(_, to)| to),
    });
    struck.filter(|&at| {
        !actions.iter().any(|action| matches!(*action, Action::Shift { from, .. } if from == at))
    })
}

pub(crate) fn lands_on(actions: &[Action], target: Pos) -> bool {
    actions.iter().any(|action| action.segment().is_some_and(|(_, to)| to == target))
}

/// Whether a move attacks the piece on `target`: it is among the [`victims`], or is carried off to be
/// changed or hidden, which is how files put a captive in hand. A push or a swap is no attack.
pub fn takes(rules: &Rules, actions: &[Action], target: Pos, victim: Occupant) -> bool {
    if rules.options.direct_attacks {
        return lands_on(actions, target) && victims(actions).any(|at| at == target);
    }
    let board = &rules.board;
    let ends_it = |effect: &Action, place: Pos| match *effect {
        _ if effect.effect_at() != Some(place) => false,
        Action::Promote { piece, .. } | Action::ChangeType { piece, .. } => victim.piece != piece,
        Action::ChangeOwner { owner, .. } => victim.owner != owner,
        Action::SetAttribute { .. } => false,
        _ => true,
    };
    let carries_off = |action: &Action| match *action {
        Action::Shift { from, to } if from == target && to != target => {
            board.is_dummy(to) && !board.is_dummy(from) || actions.iter().any(|effect| ends_it(effect, to))
        }
        _ => false,
    };
    victims(actions).any(|at| at == target) || actions.iter().any(carries_off)
}

/// A move that stands by itself. With no actions it is a pass.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(Box<[Action]>);

/// A legal move, and as much of it as its player can know beforehand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    pub seen: Move,
    pub real: Move,
}

impl Move {
    pub fn new(actions: impl Into<Box<[Action]>>) -> Move {
        Move(actions.into())
    }

    pub fn actions(&self) -> &[Action] {
        &self.0
    }

    pub fn is_pass(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_name(&self) -> bool {
        self.0.iter().any(|action| matches!(action, Action::Name { .. }))
    }

    /// The last position in its name.
    pub fn named_position(&self) -> Option<Pos> {
        self.0
            .iter()
            .rev()
            .find_map(|action| if let Action::Name(Word::Position(at)) = *action { Some(at) } else { None })
    }

    /// The chain that is under way after it, if there is any way on.
    pub fn chain_after(&self) -> Option<Partial> {
        chain_after(&self.0)
    }

    pub fn is_partial(&self) -> bool {
        is_partial(&self.0)
    }

    /// The origin, if any, and the destination of the first segment: the one that a user drags.
    pub fn key_segment(&self) -> Option<(Option<Pos>, Pos)> {
        key_segment(&self.0)
    }

    /// A hash of the content, the same on both tiers.
    pub fn key(&self) -> u64 {
        key(&self.0)
    }
}

#[inline(always)]
pub(crate) fn key_segment(actions: &[Action]) -> Option<(Option<Pos>, Pos)> {
    actions.first()?.segment()
}

#[inline(always)]
pub(crate) fn is_partial(actions: &[Action]) -> bool {
    matches!(actions.last(), Some(Action::Continue(_)))
}

#[inline(always)]
pub(crate) fn chain_after(actions: &[Action]) -> Option<Partial> {
    let [earlier @ .., Action::Continue(Onward { move_type, is_free })] = actions else { return None };
    let at = if *is_free { None } else { Some(earlier.iter().rev().find_map(|action| action.segment())?.1) };
    Some(Partial { at, move_type: *move_type })
}

pub(crate) fn key(actions: &[Action]) -> u64 {
    FxBuildHasher.hash_one(actions)
}

#[test]
fn an_action_is_eight_bytes() {
    assert_eq!(size_of::<Action>(), 8);
}
