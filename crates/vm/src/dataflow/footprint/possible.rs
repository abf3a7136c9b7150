//! The moves that a run may make.

use zrf_rules::Pos;
use zrf_syntax::Span;

use super::guard::Guard;
use crate::ir::{SetId, Sets};
use crate::moves::Action;

/// Moves to one destination, past which they are left to the code.
const MOVES_TO_ONE_PLACE: usize = 24;
/// The same for their different guards, each of which takes a look-up.
const WAYS_TO_ONE_PLACE: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Content {
    Ready(Vec<Action>),
    /// Just one move, whose effects the code has to work out.
    Deferred,
    /// At most so many moves, if that is known, which only the code can find.
    Doubtful(Option<u32>),
}

/// With which other moves one may coincide because it does not begin with its own piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stray {
    No,
    /// The piece that it begins with has no moves of its own.
    OtherStrays,
    Any,
}

#[derive(Clone, Debug)]
pub(crate) struct PossibleMove {
    /// Where its first segment ends.
    pub to: Pos,
    pub guard: Guard,
    pub content: Content,
    pub stray: Stray,
    pub is_partial: bool,
}

/// Why some moves are not ready-made, from the least hindrance to the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Obstacle {
    Effects,
    Question,
    ManyWays,
    NoBound,
    Destination,
    TooLong,
    SharedFlags,
    Budget,
}

#[derive(Default)]
pub(crate) struct Footprint {
    /// Where one that is not ready-made is possible, no other with its destination is.
    pub moves: Vec<PossibleMove>,
    /// Where the moves that are not ready-made may take, with what that needs at least and whether it is all.
    pub strikes: Vec<(Pos, Guard)>,
    pub strikes_anywhere: bool,
    /// Whether the run could not be followed to its end, so that nothing is known.
    pub is_open: bool,
    /// If every path stops before any move, the last statement that one got to.
    pub dead_end: Option<Span>,
    pub obstacle: Option<(Obstacle, Span)>,
    /// Roughly the instructions that it took to find.
    pub steps: i64,
}

impl Footprint {
    pub fn blame(&mut self, obstacle: Obstacle, span: Span) {
        if self.obstacle.is_none_or(|known| known.0 < obstacle) {
            self.obstacle = Some((obstacle, span));
        }
    }

    /// Code is asked for all its moves to a destination, so moves that may come together with such a one become part of it.
    pub(super) fn consolidate(&mut self, sets: &mut Sets, span: Span) {
        self.moves.sort_by_key(|possible| possible.to);
        if self.moves.windows(2).all(|pair| pair[0].to != pair[1].to) {
            return;
        }
        let mut found = std::mem::take(&mut self.moves).into_iter().peekable();
        while let Some(first) = found.next() {
            let to = first.to;
            let mut alike: Vec<Vec<PossibleMove>> = vec![vec![first]];
            alike.extend(std::iter::from_fn(|| found.next_if(|next| next.to == to).map(|next| vec![next])));
            self.steps += (alike.len() * alike.len()).min(10_000) as i64;
            let is_crowd = |moves: &[Vec<PossibleMove>]| {
                moves.len() > MOVES_TO_ONE_PLACE
                    || moves.chunk_by(|a, b| is_one_way(&a[0], &b[0])).count() > WAYS_TO_ONE_PLACE
            };
            if is_crowd(&alike) {
                let is_quiet = |it: &Vec<PossibleMove>| it[0].guard.cell(to) == SetId::EMPTY;
                let (quiet, others): (Vec<_>, Vec<_>) = alike.into_iter().partition(is_quiet);
                alike = if is_crowd(&quiet) { vec![quiet.concat()] } else { quiet };
                if !others.is_empty() {
                    alike.push(others.concat());
                }
            }
            let mut done: Vec<(PossibleMove, Vec<PossibleMove>)> = Vec::new();
            for mut parts in alike {
                let mut whole = combined(&parts, sets);
                while let Some(index) = done.iter().position(|(other, _)| must_combine(&whole, other, sets)) {
                    parts.extend(done.swap_remove(index).1);
                    whole = combined(&parts, sets);
                }
                done.push((whole, parts));
            }
            if done.iter().any(|(_, parts)| parts.len() > 1) {
                self.blame(Obstacle::ManyWays, span);
            }
            for (whole, parts) in done {
                // What the parts would take is still known, but no longer for certain.
                if parts.len() > 1 {
                    for part in parts.iter() {
                        let Content::Ready(actions) = &part.content else { continue };
                        let touched = actions.iter().flat_map(|it| {
                            [it.effect_at(), it.segment().and_then(|it| it.0), it.segment().map(|it| it.1)]
                        });
                        let inexact = Guard { is_exact: false, ..part.guard.clone() };
                        self.strikes.extend(touched.flatten().map(|at| (at, inexact.clone())));
                    }
                }
                self.moves.push(whole);
            }
        }
    }
}

/// Whether one look-up serves both.
fn is_one_way(a: &PossibleMove, b: &PossibleMove) -> bool {
    a.guard == b.guard || matches!(a.content, Content::Ready(_)) && a.content == b.content
}

fn must_combine(a: &PossibleMove, b: &PossibleMove, sets: &mut Sets) -> bool {
    let are_distinct = matches!((&a.content, &b.content), (Content::Ready(a), Content::Ready(b)) if a != b);
    !are_distinct && !a.guard.excludes(&b.guard, sets)
}

fn combined(parts: &[PossibleMove], sets: &mut Sets) -> PossibleMove {
    let mut whole = parts[0].clone();
    for part in &parts[1..] {
        whole.guard.widen(&part.guard, sets);
        whole.stray = if whole.stray == part.stray { part.stray } else { Stray::Any };
        whole.is_partial |= part.is_partial;
    }
    if parts.len() > 1 {
        whole.content = Content::Doubtful(most_at_once(parts, sets));
    }
    whole
}

/// Of moves that exclude one another, only the largest counts.
fn most_at_once(parts: &[PossibleMove], sets: &mut Sets) -> Option<u32> {
    let mut classes: Vec<(u32, Vec<&Guard>)> = Vec::new();
    for part in parts {
        let count = if let Content::Doubtful(most) = part.content { most? } else { 1 };
        let fits = |class: &&mut (u32, Vec<&Guard>)| {
            class.1.len() < 4 * MOVES_TO_ONE_PLACE
                && class.1.iter().all(|other| other.excludes(&part.guard, sets))
        };
        match classes.iter_mut().take(4).find(fits) {
            Some(class) => {
                class.0 = class.0.max(count);
                class.1.push(&part.guard);
            }
            None => classes.push((count, vec![&part.guard])),
        }
    }
    Some(classes.iter().map(|class| class.0).sum())
}
