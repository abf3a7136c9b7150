//! Where the position registers are, whatever the start: whether on the *anchor*, which is where the code
//! began, and whether a step from them is sure to stay on the board.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use zrf_rules::Pos;
use zrf_rules::code::{Place, Who};

use super::engine::{self, Analysis, Scope, Split};
use crate::ir::{Condition, Module, Op, Routes, Selection, SetId, Statement};

/// What holds as a statement begins, and for the last, as it ends.
#[derive(Clone, Copy, Default)]
pub(crate) struct Note {
    /// For a `go`.
    pub cannot_fail: bool,
    pub is_to_set: bool,
    pub has_cascaded: bool,
    pub ends_on_anchor: bool,
    pub ends_on_mark: bool,
    /// Whether it wanders, but ends where it began. Whoever wants that works it out.
    pub comes_back: bool,
}

pub(crate) struct Findings {
    /// By statement.
    pub notes: Vec<Note>,
    /// Whether the first segment of every move ends on the anchor, and whether it begins there.
    pub lands_on_anchor: bool,
    pub leaves_anchor: bool,
    /// Whether the code itself ends there.
    pub ends_on_anchor: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Extent {
    /// With the number of its statements, each of which gets a note.
    Block(usize),
    /// Only the current position is taken to be on the anchor, and the mark if it is there too.
    Part { is_to_unset: bool, is_on_mark: bool },
}

pub(crate) fn analyse(module: &Module, body: &[Statement], extent: Extent) -> Findings {
    let (notes, is_whole, is_to_unset, is_on_mark) = match extent {
        Extent::Block(statements) => (vec![Note::default(); statements], true, true, true),
        Extent::Part { is_to_unset, is_on_mark } => (Vec::new(), false, is_to_unset, is_on_mark),
    };
    let findings = Findings { notes, lands_on_anchor: true, leaves_anchor: true, ends_on_anchor: true };
    let mut analysis = Cursors { module, findings, heads: FxHashMap::default() };
    let anchor = Known { is_anchor: true, is_on_board: true, clues: SmallVec::new() };
    let ends =
        Ends { from_is_anchor: is_whole, to_is_anchor: is_to_unset, is_to_set: false, has_cascaded: false };
    let mark = if is_on_mark { anchor.clone() } else { Known::default() };
    let start = vec![Cursor { here: anchor, mark, is_on_mark, ends, ends_after_add: ends }];
    let end = engine::run(&mut analysis, body, start, &mut None);
    Findings { ends_on_anchor: end.last().is_none_or(|end| end.here.is_anchor), ..analysis.findings }
}

#[derive(Clone, Copy, PartialEq)]
enum Clue {
    Is(Pos),
    CanStep(Place),
    CameBy(Place),
    /// In a static set, or outside it.
    In(SetId, bool),
}

#[derive(Clone, Default, PartialEq)]
struct Known {
    is_anchor: bool,
    is_on_board: bool,
    clues: SmallVec<[Clue; 2]>,
}

#[derive(Clone, Copy, PartialEq)]
struct Ends {
    from_is_anchor: bool,
    /// If it is set.
    to_is_anchor: bool,
    is_to_set: bool,
    has_cascaded: bool,
}

#[derive(Clone, PartialEq)]
struct Cursor {
    here: Known,
    mark: Known,
    is_on_mark: bool,
    ends: Ends,
    ends_after_add: Ends,
}

/// One cursor for each scope, and then the present one.
type Fact = Vec<Cursor>;

impl Known {
    fn somewhere(clue: Option<Clue>) -> Known {
        Known { is_anchor: false, is_on_board: true, clues: clue.into_iter().collect() }
    }

    fn join(&mut self, other: &Known) {
        self.is_anchor &= other.is_anchor;
        self.is_on_board &= other.is_on_board;
        self.clues.retain(|clue| other.clues.contains(clue));
    }

    fn learn(&mut self, clue: Clue) {
        if !self.clues.contains(&clue) && self.clues.len() < 8 {
            self.clues.push(clue);
        }
    }
}

impl Ends {
    fn join(&mut self, other: Ends) {
        self.from_is_anchor &= other.from_is_anchor;
        self.to_is_anchor &= other.to_is_anchor;
        self.is_to_set &= other.is_to_set;
        self.has_cascaded &= other.has_cascaded;
    }
}

impl Cursor {
    fn lands_on_anchor(&self) -> bool {
        self.ends.to_is_anchor && (self.ends.is_to_set || self.here.is_anchor)
    }
}

struct Cursors<'a> {
    module: &'a Module<'a>,
    findings: Findings,
    /// By loop. They are kept from one visit to the next, so that nested loops do not multiply the work.
    heads: FxHashMap<u32, Fact>,
}

impl Cursors<'_> {
    fn locate(&self, cursor: &Cursor, place: Place) -> Known {
        match place {
            Place::Here => cursor.here.clone(),
            Place::Mark => cursor.mark.clone(),
            Place::At(pos) => Known::somewhere(Some(Clue::Is(pos))),
            Place::OffBoard => Known::default(),
            Place::From => Known { is_anchor: cursor.ends.from_is_anchor, ..Known::somewhere(None) },
            Place::To => Known { is_anchor: cursor.lands_on_anchor(), ..Known::somewhere(None) },
            step => Known {
                // Only the notes need that.
                is_on_board: !self.findings.notes.is_empty() && self.can_step(&cursor.here, step),
                ..Known::somewhere(Some(Clue::CameBy(step)))
            },
        }
    }

    /// Whether every position that fits the clues has the link, for every side.
    fn can_step(&self, from: &Known, step: Place) -> bool {
        let (game, clues) = (self.module.game, &from.clues);
        let (board, players) = (&game.rules.board, &game.rules.players);
        let came_by =
            clues.iter().find_map(|clue| if let Clue::CameBy(step) = clue { Some(*step) } else { None });
        clues.contains(&Clue::CanStep(step))
            || !clues.is_empty()
                && players.ids().all(|side| {
                    let follow = |at, step| Routes::step(board, side, at, step);
                    let fits = |at: Pos, clue: &Clue| match *clue {
                        Clue::Is(pos) => at == pos,
                        Clue::CanStep(other) => follow(at, other).is_some(),
                        Clue::CameBy(_) => true,
                        Clue::In(set, is_in) => self.module.sets.contains(game, set, side, at) == is_in,
                    };
                    let mut positions =
                        board.positions.ids().filter_map(|at| follow(at, came_by.unwrap_or(Place::Here)));
                    positions.all(|at| follow(at, step).is_some() || !clues.iter().all(|clue| fits(at, clue)))
                })
    }
}

impl Analysis for Cursors<'_> {
    type Fact = Fact;
    /// Whether it has been round at all.
    type Rounds = bool;

    fn is_reached(&self, fact: &Fact) -> bool {
        !fact.is_empty()
    }

    fn join(&mut self, fact: &mut Fact, other: Fact) {
        if fact.is_empty() {
            return *fact = other;
        }
        for (cursor, other) in fact.iter_mut().zip(other) {
            cursor.here.join(&other.here);
            cursor.mark.join(&other.mark);
            cursor.is_on_mark &= other.is_on_mark;
            cursor.ends.join(other.ends);
            cursor.ends_after_add.join(other.ends_after_add);
        }
    }

    fn execute(&mut self, statement: &Statement, mut fact: Fact) -> Split<Fact> {
        let mut no = Fact::new();
        let Some(cursor) = fact.last() else { return Split::default() };
        let Ends { is_to_set, has_cascaded, .. } = cursor.ends;
        let mut note = Note { is_to_set, has_cascaded, ..Note::default() };
        let mut next = cursor.clone();
        if matches!(statement.op, Op::Cascade | Op::Add { .. }) && !has_cascaded {
            self.findings.lands_on_anchor &= cursor.lands_on_anchor();
            self.findings.leaves_anchor &= cursor.ends.from_is_anchor;
        }
        match statement.op {
            Op::Go { place, .. } => {
                next.here = self.locate(cursor, place);
                note.cannot_fail = std::mem::replace(&mut next.here.is_on_board, true);
                if !note.cannot_fail {
                    no = fact.clone();
                }
            }
            Op::GoLast(_) => (next.here, no) = (Known::somewhere(None), fact.clone()),
            Op::Mark(place) => next.mark = self.locate(cursor, place),
            // A drop ignores it.
            Op::From => next.ends.from_is_anchor = cursor.here.is_anchor && cursor.ends.from_is_anchor,
            Op::To => (next.ends.to_is_anchor, next.ends.is_to_set) = (cursor.here.is_anchor, true),
            Op::Cascade => {
                let from_is_anchor = cursor.here.is_anchor;
                next.ends = Ends { from_is_anchor, to_is_anchor: true, is_to_set: false, has_cascaded: true };
                if !self.module.game.rules.options.discard_cascades {
                    next.ends_after_add = next.ends;
                }
            }
            Op::Add { .. } => next.ends = cursor.ends_after_add,
            _ => {}
        }
        next.is_on_mark = match statement.op {
            Op::Go { place: Place::Mark, .. } | Op::Mark(Place::Here) => true,
            Op::Go { .. } | Op::GoLast(_) | Op::Mark(_) => false,
            _ => cursor.is_on_mark,
        };
        if let Some(kept) = self.findings.notes.get_mut(statement.id as usize) {
            *kept = note;
        }
        fact.pop();
        fact.push(next);
        Split { yes: fact, no }
    }

    fn test(&mut self, condition: &Condition, fact: Fact) -> Split<Fact> {
        let mut split = Split { yes: fact.clone(), no: fact };
        if let (&Condition::In(set, place), Some(yes), Some(no)) =
            (condition, split.yes.last_mut(), split.no.last_mut())
        {
            match place {
                Place::Step(_) | Place::StepBack(_) => yes.here.learn(Clue::CanStep(place)),
                Place::Mark => yes.mark.is_on_board = true,
                Place::Here if set != SetId::ALL && self.module.sets.is_static(set) => {
                    yes.here.learn(Clue::In(set, true));
                    no.here.learn(Clue::In(set, false));
                }
                _ => {}
            }
        }
        split
    }

    fn enter(&mut self, scope: Scope, mut fact: Fact) -> Split<Fact> {
        let Some(mut inner) = fact.last().cloned() else { return Split::default() };
        match scope {
            Scope::After => inner.ends_after_add = inner.ends,
            // Directions and zones differ from side to side.
            Scope::As(_) => (inner.here.clues, inner.mark.clues) = Default::default(),
            Scope::Question | Scope::ForEach => {}
        }
        fact.push(inner);
        Split {
            no: if matches!(scope, Scope::As(Who::Owner)) { fact.clone() } else { Fact::new() },
            yes: fact,
        }
    }

    fn leave(&mut self, scope: Scope, mut fact: Fact) -> Fact {
        if let (Some(inner), Some(outer), Scope::As(_) | Scope::ForEach) =
            (fact.pop(), fact.last_mut(), scope)
        {
            (outer.ends, outer.ends_after_add) = (inner.ends, inner.ends_after_add);
        }
        fact
    }

    fn next_member(&mut self, _: &Statement, _: &Selection, fact: Fact) -> Split<Fact> {
        let mut yes = fact.clone();
        yes.last_mut()
            .into_iter()
            .for_each(|cursor| (cursor.here, cursor.is_on_mark) = (Known::somewhere(None), false));
        Split { yes, no: fact }
    }

    fn go_round(&mut self, statement: &Statement, has_been_round: &mut bool, fact: Fact) -> Fact {
        let known = self.heads.remove(&statement.id).unwrap_or_default();
        let mut head = known.clone();
        self.join(&mut head, fact);
        self.heads.insert(statement.id, head.clone());
        if std::mem::replace(has_been_round, true) && head == known { Fact::new() } else { head }
    }

    fn pass(&mut self, statement: &Statement, fact: &Fact) {
        if let Some(note) = self.findings.notes.get_mut(statement.id as usize) {
            note.ends_on_anchor = fact.last().is_none_or(|cursor| cursor.here.is_anchor);
            note.ends_on_mark = fact.last().is_some_and(|cursor| cursor.is_on_mark);
        }
    }
}
