//! Sets of positions as expressions. Each is stored once, and is simplified as it is made.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use zrf_rules::code::{End, Place, Who};
use zrf_rules::{Attribute, Board, PieceType, Player, Pos, PositionFlag, Zone};

use super::filter::{Filter, Types};
use super::registers::Registers;
use crate::execute::Game;

/// The first eight are the [`Set::Cells`] that ask for no type, numbered by a bit each for empty, friend and enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SetId(pub u32);

impl SetId {
    pub const NONE: SetId = SetId(0);
    pub const EMPTY: SetId = SetId(1);
    pub const FRIEND: SetId = SetId(2);
    pub const ENEMY: SetId = SetId(4);
    pub const OCCUPIED: SetId = SetId(6);
    pub const ALL: SetId = SetId(7);

    #[inline(always)]
    pub fn is_basic(self) -> bool {
        self.0 < 8
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Set {
    Cells(Filter),
    Neutral,
    Attribute(Attribute),
    Last(End),
    Position(Pos),
    Zone(Zone),
    Goals,
    Marked,
    Flagged(PositionFlag),
    Not(SetId),
    And(Vec<SetId>),
    Or(Vec<SetId>),
    /// Where one of the routes leads into the set.
    Via(RoutesId, SetId),
    /// Where routes lead to `target` if they may be taken again and again, but only from positions of `through`.
    Reach {
        routes: RoutesId,
        through: SetId,
        target: SetId,
    },
    /// Never [`Who::Owner`].
    As(Who, SetId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RoutesId(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Routes {
    /// To each neighbour.
    Links,
    /// Each a series of steps.
    Paths(Vec<Vec<Place>>),
}

impl Routes {
    /// Where a step leads. Any other place stays put.
    pub fn step(board: &Board, side: Player, from: Pos, place: Place) -> Option<Pos> {
        match place {
            Place::Step(direction) => board.step(side, from, direction),
            Place::StepBack(direction) => board.step_back(side, from, direction),
            _ => Some(from),
        }
    }

    pub fn ends(&self, board: &Board, side: Player, from: Pos) -> Vec<Pos> {
        let follow =
            |path: &Vec<Place>| path.iter().try_fold(from, |at, &step| Routes::step(board, side, at, step));
        let mut ends: Vec<Pos> = match self {
            Routes::Links => board.neighbours(from).collect(),
            Routes::Paths(paths) => paths.iter().filter_map(follow).collect(),
        };
        ends.sort_unstable();
        ends.dedup();
        ends
    }
}

pub(crate) struct Sets {
    all: IndexSet<Set, FxBuildHasher>,
    /// By set: what it reads, and its size as a tree.
    summaries: Vec<(Registers, u32)>,
    pub routes: IndexSet<Routes, FxBuildHasher>,
    intersections: FxHashMap<(SetId, SetId), SetId>,
    complements: FxHashMap<SetId, SetId>,
}

impl std::ops::Index<SetId> for Sets {
    type Output = Set;

    #[inline(always)]
    fn index(&self, set: SetId) -> &Set {
        &self.all[set.0 as usize]
    }
}

impl Default for Sets {
    fn default() -> Sets {
        let (all, summaries, intersections, complements) = Default::default();
        let mut sets = Sets {
            all,
            summaries,
            routes: [Routes::Links].into_iter().collect(),
            intersections,
            complements,
        };
        for bits in 0..8 {
            let types = |bit: u32| Types::all_or_none(bits & bit != 0);
            sets.add(Set::Cells(Filter { empty: bits & 1 != 0, friends: types(2), enemies: types(4) }));
        }
        sets
    }
}

impl Sets {
    pub const LINKS: RoutesId = RoutesId(0);

    pub fn ids(&self) -> impl Iterator<Item = SetId> + use<> {
        (0..self.all.len() as u32).map(SetId)
    }

    pub fn add(&mut self, set: Set) -> SetId {
        let (index, is_new) = self.all.insert_full(set);
        if is_new {
            let (own, parts) = match &self.all[index] {
                Set::Cells(_) if index == 0 || index == 7 => (Registers::NONE, Vec::new()),
                Set::Cells(_) | Set::Neutral | Set::Attribute(_) => (Registers::BOARD, Vec::new()),
                Set::Last(_) => (Registers::BOARD | Registers::LAST_MOVE, Vec::new()),
                Set::Position(_) | Set::Zone(_) | Set::Goals => (Registers::NONE, Vec::new()),
                Set::Marked => (Registers::MARK, Vec::new()),
                Set::Flagged(flag) => (Registers::position_flag(*flag), Vec::new()),
                Set::Not(inner) | Set::Via(_, inner) => (Registers::NONE, vec![*inner]),
                Set::And(parts) | Set::Or(parts) => (Registers::NONE, parts.clone()),
                Set::Reach { through, target, .. } => (Registers::BOARD, vec![*through, *target]),
                Set::As(_, inner) => (Registers::BOARD, vec![*inner]),
            };
            let add = |(reads, size): (Registers, u32), &part: &SetId| {
                (reads | self.reads(part), size.saturating_add(self.size(part)))
            };
            self.summaries.push(parts.iter().fold((own, 1), add));
        }
        SetId(index as u32)
    }

    pub fn reads(&self, set: SetId) -> Registers {
        self.summaries[set.0 as usize].0
    }

    pub fn size(&self, set: SetId) -> u32 {
        self.summaries[set.0 as usize].1
    }

    /// Whether the board's shape and the side are all that decide it.
    pub fn is_static(&self, set: SetId) -> bool {
        self.reads(set).is_empty()
    }

    /// For a set that [is static](Self::is_static).
    pub fn contains(&self, game: &Game, set: SetId, side: Player, at: Pos) -> bool {
        let contains = |&part: &SetId| self.contains(game, part, side, at);
        match &self[set] {
            Set::Position(pos) => at == *pos,
            Set::Zone(zone) => game.player(side).zone(*zone).contains(at),
            Set::Goals => game.goal_positions.contains(at),
            Set::Not(inner) => !contains(inner),
            Set::And(parts) => parts.iter().all(contains),
            Set::Or(parts) => parts.iter().any(contains),
            Set::Via(routes, inner) => {
                let ends = self.routes[routes.0 as usize].ends(&game.rules.board, side, at);
                ends.into_iter().any(|end| self.contains(game, *inner, side, end))
            }
            _ => set == SetId::ALL,
        }
    }

    #[inline(always)]
    pub fn filter(&self, set: SetId) -> Option<&Filter> {
        if let Set::Cells(filter) = &self[set] { Some(filter) } else { None }
    }

    pub fn pieces(&mut self, piece: PieceType) -> SetId {
        self.add(Set::Cells(Filter {
            empty: false,
            friends: Types::only(piece),
            enemies: Types::only(piece),
        }))
    }

    /// The least basic set that has all of a set of cells.
    pub fn basic_hull(&self, cells: SetId) -> SetId {
        self.filter(cells).map_or(SetId::ALL, |Filter { empty, friends, enemies }| {
            SetId(u32::from(*empty) | u32::from(!friends.is_none()) << 1 | u32::from(!enemies.is_none()) << 2)
        })
    }

    /// What stands on every member of a set, as far as its form shows.
    pub fn cells_of(&self, set: SetId) -> SetId {
        match &self[set] {
            Set::Cells(_) => set,
            Set::And(parts) => self.cells_of(parts[0]),
            Set::Neutral | Set::Attribute(_) => SetId::OCCUPIED,
            _ => SetId::ALL,
        }
    }

    pub fn not(&mut self, set: SetId) -> SetId {
        if set.is_basic() {
            return SetId(set.0 ^ 7);
        }
        if let Some(&known) = self.complements.get(&set) {
            return known;
        }
        let complement = match &self[set] {
            Set::Cells(filter) => self.add(Set::Cells(filter.not())),
            Set::Not(inner) => *inner,
            _ => self.add(Set::Not(set)),
        };
        self.complements.insert(set, complement);
        complement
    }

    pub fn and(&mut self, a: SetId, b: SetId) -> SetId {
        match (a, b) {
            _ if a.is_basic() && b.is_basic() => return SetId(a.0 & b.0),
            (SetId::NONE, _) | (_, SetId::NONE) => return SetId::NONE,
            (SetId::ALL, other) | (other, SetId::ALL) => return other,
            _ if a == b => return a,
            _ => {}
        }
        if let Some(&known) = self.intersections.get(&(a, b)) {
            return known;
        }
        let both = match (&self[a], &self[b]) {
            (Set::Cells(a), Set::Cells(b)) => self.add(Set::Cells(a.and(b))),
            _ => self.combine(true, a, b),
        };
        self.intersections.insert((a, b), both);
        both
    }

    pub fn or(&mut self, a: SetId, b: SetId) -> SetId {
        if self.filter(a).is_none() || self.filter(b).is_none() {
            return self.combine(false, a, b);
        }
        let (not_a, not_b) = (self.not(a), self.not(b));
        let neither = self.and(not_a, not_b);
        self.not(neither)
    }

    pub fn without(&mut self, a: SetId, b: SetId) -> SetId {
        let not_b = self.not(b);
        self.and(a, not_b)
    }

    /// A flat [`Set::And`] or [`Set::Or`], with its cells as one part that comes first, and then its other leaves.
    fn combine(&mut self, is_and: bool, a: SetId, b: SetId) -> SetId {
        let (neutral, decisive) = if is_and { (SetId::ALL, SetId::NONE) } else { (SetId::NONE, SetId::ALL) };
        let flattened = |set: SetId| match (&self[set], is_and) {
            (Set::And(parts), true) | (Set::Or(parts), false) => parts.clone(),
            _ => vec![set],
        };
        let (mut cells, mut parts) = (neutral, Vec::new());
        for part in [flattened(a), flattened(b)].concat() {
            if self.filter(part).is_some() {
                cells = if is_and { self.and(cells, part) } else { self.or(cells, part) };
            } else if !parts.iter_mut().any(|known| self.absorb(is_and, known, part)) {
                parts.push(part);
            }
        }
        parts.sort_by_key(|&part| self.size(part) > 2);
        if cells != neutral {
            parts.insert(0, cells);
        }
        match parts[..] {
            _ if cells == decisive || parts.contains(&decisive) => decisive,
            [] => neutral,
            [only] => only,
            _ => self.add(if is_and { Set::And(parts) } else { Set::Or(parts) }),
        }
    }

    /// Makes `known` stand for another part of the same intersection or union as well, if one set can.
    fn absorb(&mut self, is_and: bool, known: &mut SetId, other: SetId) -> bool {
        *known == other || if is_and { self.join_ends(known, other) } else { self.join_routes(known, other) }
    }

    /// Makes one set of two that ask about the end of the same path, if they are such.
    fn join_ends(&mut self, known: &mut SetId, other: SetId) -> bool {
        let (Set::Via(routes, first), (other, is_negated)) = (&self[*known], self.unnegated(other)) else {
            return false;
        };
        let (routes, first) = (*routes, *first);
        match self[other] {
            Set::Via(same, second) if same == routes && self.is_one_path(routes) => {
                let both = if is_negated { self.without(first, second) } else { self.and(first, second) };
                *known = if both == SetId::NONE { both } else { self.add(Set::Via(routes, both)) };
                true
            }
            _ => false,
        }
    }

    fn unnegated(&self, set: SetId) -> (SetId, bool) {
        if let Set::Not(inner) = self[set] { (inner, true) } else { (set, false) }
    }

    /// Makes one set of two that lead to the same set by different paths, if they are such.
    fn join_routes(&mut self, known: &mut SetId, other: SetId) -> bool {
        let (Some((first, inner)), Some((second, other_inner))) = (self.paths(*known), self.paths(other))
        else {
            return false;
        };
        if inner == other_inner {
            let routes = self.routes([first, second].concat());
            *known = self.add(Set::Via(routes, inner));
        }
        inner == other_inner
    }

    fn paths(&self, set: SetId) -> Option<(&[Vec<Place>], SetId)> {
        let Set::Via(routes, inner) = self[set] else { return None };
        let Routes::Paths(paths) = &self.routes[routes.0 as usize] else { return None };
        Some((paths, inner))
    }

    pub fn is_one_path(&self, routes: RoutesId) -> bool {
        matches!(&self.routes[routes.0 as usize], Routes::Paths(paths) if paths.len() == 1)
    }

    pub fn routes(&mut self, paths: Vec<Vec<Place>>) -> RoutesId {
        RoutesId(self.routes.insert_full(Routes::Paths(paths)).0 as u32)
    }

    /// Where a step leads into a set.
    pub fn before(&mut self, step: Place, set: SetId) -> SetId {
        let (paths, inner) = match self.paths(set) {
            _ if set == SetId::NONE => return set,
            Some((paths, inner)) => (paths.iter().map(|path| [&[step], &path[..]].concat()).collect(), inner),
            None => (vec![vec![step]], set),
        };
        let routes = self.routes(paths);
        self.add(Set::Via(routes, inner))
    }

    pub fn reach(&mut self, routes: RoutesId, through: SetId, target: SetId) -> SetId {
        if target == SetId::NONE || target == SetId::ALL || through == SetId::NONE {
            return target;
        }
        // A walk that looks one step ahead is the same as one that begins a step on.
        if let (&Set::Via(first, through), &Set::Via(second, target)) = (&self[through], &self[target])
            && (first, second) == (routes, routes)
            && self.is_one_path(routes)
        {
            let onwards = self.reach(routes, through, target);
            return self.add(Set::Via(routes, onwards));
        }
        self.add(Set::Reach { routes, through, target })
    }
}
