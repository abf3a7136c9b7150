//! The move that a run of code is putting together.

use zrf_rules::code::{Effect, Then};
use zrf_rules::{PieceType, Player, Pos};

use super::action::Action;
use super::action::Word;

/// Which of a piece's two lists of blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    Moves,
    Drops,
}

/// One piece that may move, or one type that may be dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mover {
    pub piece: PieceType,
    /// `None` for drops.
    pub at: Option<Pos>,
}

impl Mover {
    #[inline(always)]
    pub fn source(self) -> Source {
        if self.at.is_some() { Source::Moves } else { Source::Drops }
    }
}

/// One `add`. With promotions, there is a move for each.
#[derive(Clone, Copy)]
pub(crate) struct Add<'a> {
    pub promotions: &'a [PieceType],
    pub copy: bool,
    pub then: Then,
}

impl Add<'_> {
    /// What an `after` looks at.
    pub const PLAIN: Add<'static> = Add { promotions: &[], copy: false, then: Then::EndTurn };

    pub fn choices(&self) -> impl Iterator<Item = Option<PieceType>> {
        (0..self.promotions.len().max(1)).map(|index| self.promotions.get(index).copied())
    }
}

/// The segment that the next `add` or `cascade` will finish.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ends {
    pub from: Pos,
    /// `None` means the current position, wherever that is by then.
    pub to: Option<Pos>,
    /// Where `from` returns to after an `add` that keeps its cascades.
    cascade_from: Pos,
}

/// A draft as it was at some moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Savepoint {
    ends: Ends,
    segments: u32,
    changes: u32,
    captures: u32,
}

/// An `after` that is under way: it has put the piece down, and the piece may go on from there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Stopover {
    before: Savepoint,
    at: Pos,
    took: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Draft {
    pub mover: Mover,
    pub start: Pos,
    pub ends: Ends,
    /// Those that `cascade` has saved.
    pub segments: Vec<(Pos, Pos)>,
    pub changes: Vec<Action>,
    pub captures: Vec<Pos>,
    stopovers: Vec<Stopover>,
}

impl Draft {
    #[inline(always)]
    pub fn begin(&mut self, mover: Mover, start: Pos) {
        (self.mover, self.start) = (mover, start);
        self.stopovers.clear();
        self.restore(self.beginning());
    }

    #[inline(always)]
    fn beginning(&self) -> Savepoint {
        Savepoint {
            ends: Ends { from: self.start, to: None, cascade_from: self.start },
            ..Savepoint::default()
        }
    }

    /// Its saved segments and its effects.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.segments.len() + self.changes.len() + self.captures.len()
    }

    /// Whether it is as it began.
    #[inline(always)]
    pub fn is_blank(&self) -> bool {
        self.len() + self.depth() == 0 && self.ends.from == self.start && self.ends.to.is_none()
    }

    /// How many `after`s are under way.
    #[inline(always)]
    pub fn depth(&self) -> usize {
        self.stopovers.len()
    }

    #[inline(always)]
    pub fn destination(&self, here: Pos) -> Pos {
        self.ends.to.unwrap_or(here)
    }

    /// The first segment of the move that an `add` would make.
    #[inline(always)]
    pub fn key(&self, here: Pos) -> (Pos, Pos) {
        self.segments.first().copied().unwrap_or((self.ends.from, self.destination(here)))
    }

    /// Whether that move is sure to be one, and to begin with that segment, which is the mover's own.
    #[inline(always)]
    pub fn is_regular(&self, here: Pos) -> bool {
        let (from, to) = self.key(here);
        self.mover.at.is_none() || from == self.start && (from != to || self.segments.is_empty())
    }

    #[inline(always)]
    pub fn take_up(&mut self, here: Pos) {
        if self.mover.at.is_some() {
            self.ends.from = here;
        }
    }

    #[inline(always)]
    pub fn cascade(&mut self, here: Pos) {
        self.segments.push((self.ends.from, self.destination(here)));
        self.ends = Ends { from: here, to: None, cascade_from: here };
    }

    #[inline(always)]
    pub fn queue(&mut self, effect: Effect, at: Pos, side: Player) {
        self.changes.push(match effect {
            Effect::Capture => return self.captures.push(at),
            Effect::Name(name) => Action::Name(Word::Text(name)),
            Effect::NamePlace => Action::Name(Word::Position(at)),
            Effect::Flip => Action::Flip { at },
            Effect::ChangeOwner => Action::ChangeOwner { owner: side, at },
            Effect::ChangeType(piece) => Action::ChangeType { piece, at },
            Effect::Create(owner, piece) => Action::Create { owner: owner.unwrap_or(side), piece, at },
            Effect::SetAttribute(attribute, value) => Action::SetAttribute { attribute, value, at },
        });
    }

    #[inline(always)]
    pub fn save(&self) -> Savepoint {
        Savepoint {
            ends: self.ends,
            segments: self.segments.len() as u32,
            changes: self.changes.len() as u32,
            captures: self.captures.len() as u32,
        }
    }

    #[inline(always)]
    pub fn restore(&mut self, to: Savepoint) {
        self.ends = to.ends;
        self.segments.truncate(to.segments as usize);
        self.changes.truncate(to.changes as usize);
        self.captures.truncate(to.captures as usize);
    }

    /// Begins an `after`. `took` says whether the piece lands on another.
    pub fn stop_over(&mut self, here: Pos, took: bool) {
        self.stopovers.push(Stopover { before: self.save(), at: self.destination(here), took });
    }

    /// Ends the innermost `after`.
    pub fn go_back(&mut self) {
        if let Some(stopover) = self.stopovers.pop() {
            self.restore(stopover.before);
        }
    }

    /// Where the `after`s that are under way have put a piece down.
    pub fn stopovers(&self) -> impl Iterator<Item = Pos> {
        self.stopovers.iter().map(|stopover| stopover.at)
    }

    /// Where the one `after` that is under way has put the mover, if that is all that it has done.
    pub fn simple_stopover(&self) -> Option<Pos> {
        let [Stopover { before, at, .. }] = self.stopovers[..] else { return None };
        (before.ends.from == self.start && before.segments + before.changes + before.captures == 0)
            .then_some(at)
    }

    /// Follows an `add`: clears the queue, or inside an `after`, what has been queued since that began.
    #[inline(always)]
    pub fn clear_queue(&mut self, discards_cascades: bool) {
        if self.stopovers.is_empty() && self.segments.is_empty() {
            return self.restore(self.beginning());
        }
        let mut kept = self.stopovers.last().map_or(self.beginning(), |innermost| innermost.before);
        kept.ends.cascade_from = kept.ends.from;
        if !discards_cascades && self.segments.len() != kept.segments as usize {
            kept.segments = self.segments.len() as u32;
            kept.ends = Ends { from: self.ends.cascade_from, to: None, ..self.ends };
        }
        self.restore(kept);
    }

    /// Appends the move that an `add` makes with one of its promotions. It may have segments that move nothing.
    #[inline(always)]
    pub fn build(&self, here: Pos, add: Add, promotion: Option<PieceType>, actions: &mut Vec<Action>) {
        let to = self.destination(here);
        if self.segments.is_empty() {
            actions.push(self.segment(self.ends.from, to, add.copy));
        } else {
            self.build_segments(to, add.copy, actions);
        }
        if self.changes.len() + self.captures.len() + self.stopovers.len() > 0 || promotion.is_some() {
            self.build_effects(to, promotion, actions);
        }
        if let Then::Continue(onward) = add.then {
            actions.push(Action::Continue(onward));
        }
    }

    #[inline(always)]
    pub fn segment(&self, from: Pos, to: Pos, copy: bool) -> Action {
        match self.mover.at {
            None => Action::Drop { piece: self.mover.piece, to },
            Some(_) if copy => Action::Copy { from, to },
            Some(_) => Action::Shift { from, to },
        }
    }

    fn build_segments(&self, destination: Pos, copy: bool, actions: &mut Vec<Action>) {
        let segments = || self.segments.iter().copied().chain([(self.ends.from, destination)]);
        for (index, (from, to)) in segments().enumerate() {
            let segment = self.segment(from, to, copy && index == self.segments.len());
            // Keeping this segment too would double the piece.
            let is_idle = matches!(segment, Action::Shift { .. })
                && from == to
                && (segments().skip(index + 1).any(|later| later.0 == from)
                    || segments().take(index).any(|earlier| earlier.0 == from && earlier.1 != from));
            if !is_idle {
                actions.push(segment);
            }
        }
    }

    fn build_effects(&self, destination: Pos, promotion: Option<PieceType>, actions: &mut Vec<Action>) {
        let first = actions.len();
        actions.extend_from_slice(&self.changes);
        let captures = actions.len();
        actions.extend(self.captures.iter().map(|&at| Action::Capture { at }));
        self.carry_on(destination, first, actions);
        let Some(piece) = promotion else { return };
        let retypes = |change: &Action| {
            matches!(change, Action::Create { .. } | Action::ChangeType { .. })
                && change.effect_at() == Some(destination)
        };
        // A promotion that is written like a last `change-type`, and does the same, is that same move.
        if actions.len() == captures && !actions[first..].iter().any(retypes) {
            actions.push(Action::ChangeType { piece, at: destination });
        } else {
            actions.insert(first, Action::Promote { piece, at: destination });
        }
    }

    /// A piece that goes on from an `after` has taken what it landed on, and the changes made to it travel
    /// with it. The effects are the actions from `first` on.
    fn carry_on(&self, destination: Pos, first: usize, actions: &mut Vec<Action>) {
        let mut previous = self.mover.at.map(|_| self.ends.from);
        for &Stopover { before, at: stop, took } in &self.stopovers {
            if (before.segments as usize, before.ends.from) != (self.segments.len(), self.ends.from) {
                continue;
            }
            // Where it already stood, the piece that it finds is itself.
            let took = previous.replace(stop) != Some(stop) && took;
            if stop == destination {
                continue;
            }
            for change in actions[first..].iter_mut().take(before.changes as usize) {
                if let Action::ChangeType { at, .. }
                | Action::ChangeOwner { at, .. }
                | Action::Flip { at }
                | Action::SetAttribute { at, .. } = change
                    && *at == stop
                {
                    *at = destination;
                }
            }
            if took && !actions[first..].contains(&Action::Capture { at: stop }) {
                actions.push(Action::Capture { at: stop });
            }
        }
    }
}
