//! Puts what a move needs into the form that a table can hold: only at one position, its key, does the type of a piece
//! matter, and elsewhere only whether there is one and whose it is. Whatever else it needs is a check.

use smallvec::SmallVec;
use zrf_rules::code::Tally;
use zrf_rules::code::{Effect, Query};
use zrf_rules::{Id, PieceType, Player, Pos};

use super::data::{Check, Content, Nature};
use crate::board::Folded;
use crate::dataflow::footprint::{self, Guard, PossibleMove, Question, Stray};
use crate::execute::Game;
use crate::ir::{Block, Filter, Module, Node, Op, SetId, Sets};
use crate::moves::{Action, BlockType, Mover, Site, key_segment};

/// Positions with the basic set of cells that each must be in, in the order in which they are tested.
pub(super) type Needs = SmallVec<[(Pos, SetId); 10]>;

/// A possible move of one mover, with the run that makes it.
pub(super) struct Candidate {
    pub possible: PossibleMove,
    pub site: Site,
    pub block_type: BlockType,
    /// Whether its block only ever moves one piece, and changes no more than attributes and counters.
    pub is_mild: bool,
    pub may_repeat: bool,
}

/// What all the moves of a group have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Class {
    pub block_type: BlockType,
    pub onto: SetId,
    pub nature: Nature,
    pub content: Content,
    pub may_repeat: bool,
    pub strays: bool,
    pub checks: SmallVec<[Check; 2]>,
}

pub(super) struct Term {
    pub class: Class,
    pub key: Pos,
    pub others: Needs,
    pub touches: Folded,
    /// Empty unless it is ready-made.
    pub actions: Vec<Action>,
    pub site: Site,
    pub to: Pos,
}

pub(super) fn is_mild(game: &Game, block: &Block) -> bool {
    let is_royal =
        |piece: &PieceType| game.rules.players.ids().any(|side| game.player(side).royals.contains(piece));
    !Node::Body(&block.body).any_op(|op| match op {
        Op::Queue(effect, _) => {
            !matches!(effect, Effect::SetAttribute(..) | Effect::Name(_) | Effect::NamePlace)
        }
        Op::Add { promotions, copy, .. } => {
            *copy || promotions.iter().any(is_royal) || is_royal(&block.piece) && !promotions.is_empty()
        }
        Op::Cascade
        | Op::From
        | Op::Tally(Tally::AddToReserve(_) | Tally::Lift | Tally::Put, ..)
        | Op::After(_) => true,
        _ => false,
    })
}

/// Whether a move of a side's own piece brings about no attacker and no royal piece. It then changes
/// what threatens that side only through the positions that it touches.
#[inline(always)]
pub(crate) fn is_benign(
    game: &Game,
    side: Player,
    actions: &[Action],
    mut touch: impl FnMut(Pos) -> bool,
) -> bool {
    let is_commoner = |piece| !game.player(side).royals.contains(&piece);
    let destination = key_segment(actions).map(|(_, to)| to);
    let is_single = actions.get(1).is_none_or(|second| second.segment().is_none());
    is_single
        && actions.iter().all(|action| match *action {
            Action::Shift { from, to } | Action::Copy { from, to } => touch(from) && touch(to),
            Action::Drop { piece, to } => is_commoner(piece) && touch(to),
            Action::Promote { piece, at } | Action::ChangeType { piece, at } => {
                Some(at) == destination && is_commoner(piece)
            }
            Action::Create { owner, piece, at } => owner == side && is_commoner(piece) && touch(at),
            Action::Capture { at } => touch(at),
            Action::SetAttribute { .. } | Action::Count { .. } | Action::Name { .. } => true,
            _ => false,
        })
}

/// All that a guard needs of other positions, as far as basic sets can say it.
fn needs(sets: &Sets, guard: &Guard, besides: Pos) -> Needs {
    let others =
        guard.cells.iter().filter(|cell| cell.0 != besides).map(|&(at, cells)| (at, sets.basic_hull(cells)));
    others.filter(|need| need.1 != SetId::ALL).collect()
}

/// The same, as far as occupancy can say it.
pub(super) fn occupancy(sets: &Sets, guard: &Guard, besides: Pos) -> Needs {
    let settled = |(at, cells): (Pos, SetId)| match cells {
        SetId::EMPTY => Some((at, cells)),
        _ => (cells.0 & SetId::EMPTY.0 == 0).then_some((at, SetId::OCCUPIED)),
    };
    needs(sets, guard, besides).into_iter().filter_map(settled).collect()
}

pub(super) fn is_occupancy(cells: SetId) -> bool {
    cells == SetId::EMPTY || cells == SetId::OCCUPIED || cells == SetId::ALL
}

/// Notes which moves may be made twice, and makes one of two that differ only in when they are possible.
pub(super) fn compare(module: &mut Module, candidates: &mut Vec<Candidate>, steps: &mut i64) {
    let (sets, priorities) = (&mut module.sets, module.game.rules.priorities);
    let has_own_rank = |block: BlockType| block.move_type().is_some_and(|it| it.index() < priorities);
    candidates.sort_by_key(|candidate| candidate.possible.to);
    let mut is_merged = vec![false; candidates.len()];
    let mut first = 0;
    for alike in candidates.chunk_by_mut(|a, b| a.possible.to == b.possible.to) {
        let pairs = || (0..alike.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        let (pairs, offset): (Vec<_>, _) =
            (if alike.len() > 200 { Vec::new() } else { pairs().collect() }, first);
        (first, *steps) = (first + alike.len(), *steps + pairs.len() as i64 / 2);
        if pairs.is_empty() {
            let is_crowded = alike.len() > 1;
            alike.iter_mut().for_each(|candidate| candidate.may_repeat |= is_crowded);
        }
        for &(earlier, later) in &pairs {
            let (a, b) = (&alike[earlier], &alike[later]);
            let meet =
                a.block_type == b.block_type || !has_own_rank(a.block_type) && !has_own_rank(b.block_type);
            let differ = matches!((&a.possible.content, &b.possible.content),
                (footprint::Content::Ready(a), footprint::Content::Ready(b)) if a != b);
            if meet && !differ && !a.possible.guard.excludes(&b.possible.guard, sets) {
                (alike[earlier].may_repeat, alike[later].may_repeat) = (true, true);
            }
        }
        for &(earlier, later) in &pairs {
            let Ok([a, b]) = alike.get_disjoint_mut([earlier, later]) else { continue };
            let is_same_move = a.possible.content == b.possible.content
                && (a.block_type, a.possible.stray, a.possible.is_partial)
                    == (b.block_type, b.possible.stray, b.possible.is_partial)
                && (a.site == b.site || matches!(a.possible.content, footprint::Content::Ready(_)));
            let are_free =
                !is_merged[offset + earlier] && !is_merged[offset + later] && !a.may_repeat && !b.may_repeat;
            is_merged[offset + later] |=
                is_same_move && are_free && a.possible.guard.unite(&b.possible.guard, sets);
        }
    }
    let mut is_merged = is_merged.into_iter();
    candidates.retain(|_| is_merged.next() == Some(false));
}

pub(super) fn terms(
    module: &mut Module,
    side: Player,
    mover: Mover,
    candidates: Vec<Candidate>,
) -> Vec<Term> {
    // A position that several moves ask about makes a poor key: they would need a group each.
    let asks = |it: &Candidate, at: Pos| !is_occupancy(it.possible.guard.cell(at));
    let key_of = |candidate: &Candidate| {
        let (guard, to) = (&candidate.possible.guard, candidate.possible.to);
        let is_own = |at: Pos| {
            candidates.len() < 100 && candidates.iter().all(|it| it.possible.to == to || !asks(it, at))
        };
        let asked = guard.cells.iter().find(|cell| !is_occupancy(cell.1)).map(|cell| cell.0);
        asked.filter(|&at| !asks(candidate, to) && (mover.at.is_none() || is_own(at))).unwrap_or(to)
    };
    let keys: Vec<Pos> = candidates.iter().map(key_of).collect();
    candidates
        .into_iter()
        .zip(keys)
        .map(|(candidate, key)| term(module, side, mover, candidate, key))
        .collect()
}

fn term(module: &mut Module, side: Player, mover: Mover, candidate: Candidate, key: Pos) -> Term {
    let Candidate {
        possible: PossibleMove { to, guard, content, stray, is_partial }, site, block_type, ..
    } = candidate;
    let types = guard.cells.iter().filter(|cell| cell.0 != key && !cell.1.is_basic());
    let mut checks: SmallVec<[Check; 2]> = types
        .map(|&(at, cells)| Check { question: Question::In(cells), at: Some(at), answer: true })
        .collect();
    for &(question, at, answer) in &guard.answers {
        let is_at_key =
            at == key && !matches!(question, Question::Invariant(_) | Question::Ask(Query::InCheck));
        checks.push(Check { question, at: (!is_at_key).then_some(at), answer });
    }
    checks.sort_by_key(|check| (check.is_dear(), matches!(check.question, Question::Invariant(_))));
    let (actions, content) = match content {
        footprint::Content::Ready(actions) => (actions, Content::Ready),
        footprint::Content::Deferred => (Vec::new(), Content::Deferred),
        footprint::Content::Doubtful(most) => {
            (Vec::new(), most.map_or(Content::Bounded(site.block), Content::Doubtful))
        }
    };
    let (royals, onto, mut touches) = (&module.game.player(side).royals, guard.cell(key), Folded::default());
    let is_royal = royals.contains(&mover.piece);
    let is_mild = match content {
        Content::Ready => {
            actions[1..].iter().all(|effect| match *effect {
                Action::SetAttribute { .. } | Action::Count { .. } | Action::Name { .. } => true,
                Action::Promote { piece, at } | Action::ChangeType { piece, at } => {
                    at == to && !is_royal && !royals.contains(&piece)
                }
                _ => false,
            }) && !matches!(actions[0], Action::Copy { .. })
        }
        _ => candidate.is_mild,
    };
    let may_take_royal = |cells: &Filter| royals.iter().any(|&royal| cells.friends.contains(royal));
    let arrives_on_key =
        key == to && mover.at != Some(to) && !module.sets.filter(onto).is_some_and(may_take_royal);
    let touch = |at: Pos| {
        if at != key {
            touches.insert(at);
        }
        true
    };
    let nature = match () {
        _ if is_partial => Nature::Partial,
        _ if stray != Stray::No => Nature::Compound,
        _ if is_mild && arrives_on_key && !is_royal => Nature::Simple,
        _ if is_mild && arrives_on_key && mover.at.is_some() => Nature::Royal,
        _ if content == Content::Ready && is_benign(module.game, side, &actions, touch) => Nature::Benign,
        _ => Nature::Compound,
    };
    let class = Class {
        block_type,
        onto,
        nature,
        content,
        may_repeat: candidate.may_repeat,
        strays: stray != Stray::No,
        checks,
    };
    Term { class, key, others: needs(&module.sets, &guard, key), touches, actions, site, to }
}
