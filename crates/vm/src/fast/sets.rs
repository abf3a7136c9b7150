//! Works out sets of positions on the board as it stands.

use std::sync::OnceLock;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use zrf_rules::code::Who;
use zrf_rules::{Id, Player, Pos};

use super::reads::Reads;
use crate::board::{Bits, General, Shape, State, Wide, bit_of, bit_on, members, page_of};
use crate::execute::Game;
use crate::ir::{Domain, Filter, Routes, RoutesId, Set, SetId, Sets, Stencil};

/// Routes that span more distances than this, by the numbering of the positions, are followed one position at a time.
const MOST_SHIFTS: usize = 32;
/// The widest board on which each position has masks of its own.
const MASKED_PAGES: usize = 2;
/// In operations on one word: finding out about one position, and an operation on a page of a wider board.
const LOOK_COST: usize = 50;
const WIDE_COST: usize = 4;

/// Evaluates `$body` with `$bits` as the narrowest type of set for so many pages.
macro_rules! with_bits {
    ($pages:expr, |$bits:ident| $body:expr) => {
        match $pages {
            1 => {
                type $bits = u64;
                $body
            }
            2 => {
                type $bits = u128;
                $body
            }
            3 => {
                type $bits = Wide<[u64; 3]>;
                $body
            }
            4..=6 => {
                type $bits = Wide<[u64; 6]>;
                $body
            }
            _ => {
                type $bits = Wide;
                $body
            }
        }
    };
}

/// Where some routes lead, for one side.
struct Relation {
    /// By position, where its ends begin.
    firsts: Vec<u32>,
    ends: Vec<Pos>,
    /// Each distance, and for each the pages of the positions from which a route spans it.
    distances: Vec<i32>,
    starts: Vec<u64>,
    /// On a narrow board, by position: its ends, and all that taking one path again and again passes.
    masks: Vec<[u128; 2]>,
    is_one_path: bool,
    line: Option<Line>,
}

/// Routes that all span one distance, on a narrow board.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Line {
    starts: [u64; MASKED_PAGES],
    distance: i32,
    /// How often that must be doubled to pass the end of the longest line.
    doublings: u32,
}

/// One operation on whole boards. Its operands are earlier steps.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Simple(SetId, Player),
    Not(usize),
    And(usize, usize),
    Or(usize, usize),
    /// The short ways for the last two.
    Shift(Line, usize),
    Fill {
        line: Line,
        through: usize,
        target: usize,
    },
    Via(RoutesId, Player, usize),
    Reach {
        routes: RoutesId,
        side: Player,
        through: usize,
        target: usize,
    },
}

/// A set as straight-line code, in which each part is worked out once.
#[derive(Default)]
struct Linearised {
    steps: IndexSet<Step, FxBuildHasher>,
    known: FxHashMap<(SetId, Player), usize>,
}

impl Linearised {
    fn add(&mut self, game: &Game, code: &SetCode, set: SetId, side: Player) -> usize {
        if let Some(&known) = self.known.get(&(set, side)) {
            return known;
        }
        let mut part = |set: SetId| self.add(game, code, set, side);
        let step = match code.sets[set.0 as usize] {
            _ if code.is_simple(set) => Step::Simple(set, side),
            Set::Not(inner) => Step::Not(part(inner)),
            Set::Via(routes, inner) if let Some(line) = code.relation(game, routes, side).line => {
                Step::Shift(line, part(inner))
            }
            Set::Reach { routes, through, target }
                if let Some(line) = code.relation(game, routes, side).line =>
            {
                Step::Fill { line, through: part(through), target: part(target) }
            }
            Set::Via(routes, inner) => Step::Via(routes, side, part(inner)),
            Set::Reach { routes, through, target } => {
                Step::Reach { routes, side, through: part(through), target: part(target) }
            }
            Set::As(who, inner) => return self.add(game, code, inner, seen_by(game, who, side)),
            ref whole @ (Set::And(ref parts) | Set::Or(ref parts)) => {
                let join = if matches!(whole, Set::And(_)) { Step::And } else { Step::Or };
                let parts: Vec<usize> = parts.iter().map(|&it| part(it)).collect();
                let last =
                    parts[1..].iter().fold(parts[0], |all, &next| self.steps.insert_full(join(all, next)).0);
                self.steps[last]
            }
            _ => unreachable!("all others are simple"),
        };
        *self.known.entry((set, side)).or_insert(self.steps.insert_full(step).0)
    }
}

/// Kogge and Stone's fill: all from which steps of one distance, each from an `open` position, lead into `reached`.
#[inline(always)]
fn fill<B: Bits>(mut reached: B, mut open: B, distance: i32, rounds: u32) -> B {
    for by in (0..rounds).map(|round| -distance << round) {
        reached = open.clone() & reached.shifted(by) | reached;
        open = open.shifted(by) & open;
    }
    reached
}

fn seen_by(game: &Game, who: Who, side: Player) -> Player {
    if let Who::Player(player) = who { player } else { game.player(side).rival }
}

/// What is made of a set on first use, for one side.
type BySide<T> = Option<Box<[OnceLock<T>]>>;

pub(crate) struct SetCode {
    sets: Vec<Set>,
    /// By set. Those that are made of others have their pages if they are static, and otherwise their steps
    /// with what those cost.
    fixed: Vec<BySide<Vec<u64>>>,
    steps: Vec<BySide<(Vec<Step>, usize)>>,
    /// By set, for cells that name one type.
    stencils: Vec<Option<Stencil>>,
    ir: Sets,
    /// By routes, then side. Each is made on first use.
    relations: Vec<OnceLock<Relation>>,
    board: Vec<u64>,
}

impl SetCode {
    pub fn new(game: &Game, ir: Sets) -> SetCode {
        let players = game.rules.players.len();
        fn by_side<T>(ir: &Sets, players: usize, is_static: bool) -> Vec<BySide<T>> {
            let is_wanted = |set: SetId| ir.size(set) > 1 && ir.is_static(set) == is_static;
            ir.ids()
                .map(|set| is_wanted(set).then(|| (0..players).map(|_| OnceLock::new()).collect()))
                .collect()
        }
        let board = <Wide>::of(game.pages, game.rules.board.positions.ids());
        SetCode {
            sets: ir.ids().map(|set| ir[set].clone()).collect(),
            fixed: by_side(&ir, players, true),
            steps: by_side(&ir, players, false),
            stencils: ir.ids().map(|set| ir.filter(set)?.stencil()).collect(),
            relations: (0..ir.routes.len() * players).map(|_| OnceLock::new()).collect(),
            board: (0..game.pages).map(|page| board.page(page)).collect(),
            ir,
        }
    }

    pub fn ir(&self) -> &Sets {
        &self.ir
    }

    #[inline(always)]
    pub fn on_board(&self, page: usize) -> u64 {
        self.board[page]
    }

    #[inline(always)]
    fn relation(&self, game: &Game, routes: RoutesId, side: Player) -> &Relation {
        self.relations[routes.0 as usize * game.rules.players.len() + side.index()]
            .get_or_init(|| Relation::new(game, &self.ir.routes[routes.0 as usize], side))
    }

    #[inline(always)]
    fn steps(&self, game: &Game, set: SetId, side: Player) -> Option<&(Vec<Step>, usize)> {
        Some(self.steps[set.0 as usize].as_ref()?[side.index()].get_or_init(|| {
            let mut linearised = Linearised::default();
            let last = linearised.add(game, self, set, side);
            let steps: Vec<Step> = linearised.steps.into_iter().take(last + 1).collect();
            let shifts = |step: &Step| match *step {
                Step::Via(routes, side, _) | Step::Reach { routes, side, .. } => {
                    self.relation(game, routes, side).distances.len()
                }
                Step::Fill { line, .. } => line.doublings as usize,
                _ => 1,
            };
            let each = if game.pages > MASKED_PAGES { WIDE_COST * game.pages } else { game.pages };
            let cost = each * steps.iter().map(shifts).sum::<usize>();
            (steps, cost)
        }))
    }

    /// Whether it is read off the position, or is the same in all.
    #[inline(always)]
    fn is_simple(&self, set: SetId) -> bool {
        self.steps[set.0 as usize].is_none()
    }

    /// For a set of cells.
    #[inline(always)]
    pub fn filter(&self, set: SetId) -> &Filter {
        match &self.sets[set.0 as usize] {
            Set::Cells(filter) => filter,
            _ => unreachable!("tables and goals ask only for cells"),
        }
    }

    /// Whether [`cells`](Self::cells) takes it, and is quick.
    #[inline(always)]
    pub fn is_quick(&self, set: SetId) -> bool {
        set.is_basic() || self.stencils[set.0 as usize].is_some()
    }

    /// The members of a set of cells on one page. It may have bits past the end of the board.
    #[inline(always)]
    pub fn cells<S: Shape>(&self, state: &State, side: Player, set: SetId, page: usize) -> u64 {
        if !set.is_basic() {
            return match &self.stencils[set.0 as usize] {
                Some(stencil) => stencil.page::<S>(state, side, page),
                None => self.filter(set).page::<S>(state, side, page),
            };
        }
        let (occupied, friends) = (state.occupied::<S>(page), state.owned::<S>(side, page));
        let only_if = |bit: u32, positions: u64| if set.0 & bit != 0 { positions } else { 0 };
        only_if(1, !occupied) | only_if(2, friends) | only_if(4, occupied & !friends)
    }
}

impl Relation {
    #[cold]
    fn new(game: &Game, routes: &Routes, side: Player) -> Relation {
        let (board, mut firsts, mut ends) = (&game.rules.board, vec![0], Vec::new());
        let (mut distances, mut starts) = (Vec::new(), Vec::new());
        for from in board.positions.ids() {
            for to in routes.ends(board, side, from) {
                ends.push(to);
                let distance = to.index() as i32 - from.index() as i32;
                if !distances.contains(&distance) && distances.len() <= MOST_SHIFTS {
                    distances.push(distance);
                    starts.resize(distances.len() * game.pages, 0);
                }
                if let Some(index) = distances.iter().position(|&known| known == distance) {
                    starts[index * game.pages + page_of(from)] |= bit_of(from);
                }
            }
            firsts.push(ends.len() as u32);
        }
        let is_one_path = matches!(routes, Routes::Paths(paths) if paths.len() == 1);
        let mut relation =
            Relation { firsts, ends, distances, starts, masks: Vec::new(), is_one_path, line: None };
        if let [distance] = relation.distances[..]
            && distance != 0
            && game.pages <= MASKED_PAGES
        {
            let (mut lengths, last) = (vec![0_u32; board.positions.len()], board.positions.len() - 1);
            for from in (0..=last).map(|index| if distance < 0 { index } else { last - index }) {
                lengths[from] = relation.ends(Pos::new(from)).first().map_or(0, |to| 1 + lengths[to.index()]);
            }
            let doublings = u32::BITS - lengths.into_iter().max().unwrap_or(0).leading_zeros();
            let starts = [0, 1].map(|page| relation.starts.get(page).copied().unwrap_or(0));
            relation.line = Some(Line { starts, distance, doublings });
        }
        let masks = |from: Pos| {
            let line = std::iter::successors(Some(from), |&at| relation.ends(at).first().copied());
            [u128::of(2, relation.ends(from).iter().copied()), u128::of(2, line.take(128))]
        };
        relation.masks = board.positions.ids().filter(|_| game.pages <= MASKED_PAGES).map(masks).collect();
        relation
    }

    #[inline(always)]
    fn ends(&self, from: Pos) -> &[Pos] {
        &self.ends[self.firsts[from.index()] as usize..self.firsts[from.index() + 1] as usize]
    }

    #[inline(always)]
    fn shifts<B: Bits>(&self, pages: usize) -> impl Iterator<Item = (i32, B)> {
        let starts = move |index: usize| B::from_pages(pages, |page| self.starts[index * pages + page]);
        self.distances.iter().enumerate().map(move |(index, &distance)| (distance, starts(index)))
    }

    /// All that the routes lead to from a set, which is taken to be small.
    #[inline(always)]
    fn image<B: Bits>(&self, set: &B, pages: usize) -> B {
        if pages <= MASKED_PAGES {
            let ends = set.members().fold(0, |ends, from| ends | self.masks[from.index()][0]);
            return B::from_pages(pages, |page| ends.page(page));
        }
        if self.distances.len() > MOST_SHIFTS {
            return B::of(pages, set.members().flat_map(|from| self.ends(from)).copied());
        }
        self.shifts::<B>(pages)
            .fold(B::none(pages), |all, (distance, starts)| all | (starts & set.clone()).shifted(distance))
    }

    /// All from which they lead into a set.
    #[inline(always)]
    fn preimage<B: Bits>(&self, set: &B, pages: usize) -> B {
        if self.distances.len() > MOST_SHIFTS {
            let positions = (0..self.firsts.len() - 1).map(Pos::new);
            return B::of(
                pages,
                positions.filter(|&from| self.ends(from).iter().any(|&to| set.contains(to))),
            );
        }
        self.shifts::<B>(pages)
            .fold(B::none(pages), |all, (distance, starts)| all | starts & set.shifted(-distance))
    }
}

/// Where a selection looks.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Region {
    Board,
    Neighbours,
    Chain(SetId),
}

impl Region {
    /// `None` for a domain that takes code to find.
    pub fn of(domain: &Domain) -> Option<Region> {
        match domain {
            Domain::Board => Some(Region::Board),
            Domain::Neighbours => Some(Region::Neighbours),
            Domain::Chain(through) => Some(Region::Chain(*through)),
            Domain::ChainBy(_) => None,
        }
    }
}

pub(super) struct Evaluator<'a> {
    pub game: &'a Game,
    pub code: &'a SetCode,
    pub state: &'a State,
    pub side: Player,
    pub mark: Option<Pos>,
    /// By position flag, one page more than the board has.
    pub flagged: &'a [u64],
    /// If they are being noted, with the side whose moves they are about.
    pub reads: Option<(&'a mut Reads, Player)>,
    /// Roughly the instructions that it has been worth.
    pub steps: i64,
}

impl<'a> Evaluator<'a> {
    /// For sets that read no register.
    #[inline(always)]
    pub fn new(game: &'a Game, code: &'a SetCode, state: &'a State, side: Player) -> Evaluator<'a> {
        Evaluator { game, code, state, side, mark: None, flagged: &[], reads: None, steps: 0 }
    }

    pub fn contains(&mut self, set: SetId, at: Pos) -> bool {
        with_bits!(self.game.pages, |B| self.holds::<B>(set, at))
    }

    /// Those of some positions of one page that are members.
    pub fn among(&mut self, set: SetId, page: usize, positions: u64) -> u64 {
        if let Some(found) = self.simple(set, page, positions) {
            return found;
        }
        with_bits!(self.game.pages, |B| {
            let within = B::from_pages(self.game.pages, |it| if it == page { positions } else { 0 });
            self.select(set, within).page(page)
        })
    }

    /// Hands `take` each page of the members of a set within a region about a position.
    #[inline(always)]
    pub fn collect(&mut self, region: Region, set: SetId, here: Pos, mut take: impl FnMut(usize, u64)) {
        let pages = self.game.pages;
        if matches!(region, Region::Board) && self.code.is_simple(set) {
            return (0..pages)
                .for_each(|page| take(page, self.simple(set, page, self.code.board[page]).unwrap_or(0)));
        }
        with_bits!(pages, |B| {
            let found: B = self.in_region(region, set, here);
            (0..pages).for_each(|page| take(page, found.page(page)))
        })
    }

    fn in_region<B: Bits>(&mut self, region: Region, set: SetId, here: Pos) -> B {
        let (pages, links) = (self.game.pages, self.relation(Sets::LINKS));
        let within = match region {
            Region::Board => self.board(),
            Region::Neighbours => B::of(pages, links.ends(here).iter().copied()),
            Region::Chain(through) => {
                let mut untried: B = self.all(through);
                let (mut chain, mut ring) = (B::none(pages), B::of(pages, [here]) & untried.clone());
                while !ring.is_empty() {
                    (chain, untried) = (chain | ring.clone(), untried & !ring.clone());
                    ring = links.image(&ring, pages) & untried.clone();
                    self.steps += 2 * pages as i64;
                }
                chain
            }
        };
        self.select(set, within)
    }

    #[inline(always)]
    fn relation(&self, routes: RoutesId) -> &'a Relation {
        self.code.relation(self.game, routes, self.side)
    }

    #[inline(always)]
    fn board<B: Bits>(&self) -> B {
        B::from_pages(self.game.pages, |page| self.code.board[page])
    }

    /// Those of some positions of one page that are members, unless the set is made of others.
    #[inline(always)]
    fn simple(&mut self, set: SetId, page: usize, positions: u64) -> Option<u64> {
        if self.reads.is_none() && self.code.is_quick(set) {
            return Some(positions & self.code.cells::<General>(self.state, self.side, set, page));
        }
        self.code.is_simple(set).then(|| self.leaf(set, page, positions))
    }

    fn leaf(&mut self, set: SetId, page: usize, positions: u64) -> u64 {
        let (game, state, side) = (self.game, self.state, self.side);
        let such = |is_such: &dyn Fn(Pos) -> bool| {
            members(page, positions & state.occupied::<General>(page))
                .filter(|&at| is_such(at))
                .map(bit_of)
                .sum()
        };
        let found = match &self.code.sets[set.0 as usize] {
            Set::Cells(filter) => {
                let found = positions & self.code.cells::<General>(state, side, set, page);
                if let Some((reads, mover)) = &mut self.reads {
                    let movers = if *mover == side { &filter.friends } else { &filter.enemies };
                    reads.note_filter(page, positions, found, filter.empty, movers);
                }
                return found;
            }
            Set::Neutral => such(&|at| game.player(state.cell(at).owner()).is_neutral),
            Set::Attribute(attribute) => such(&|at| state.cell(at).has(*attribute)),
            Set::Last(end) => {
                self.reads.iter_mut().for_each(|(reads, _)| **reads = Reads::EVERYTHING);
                return positions & state.header.last(*end).map_or(0, |at| bit_on(page, at));
            }
            Set::Position(at) => return positions & bit_on(page, *at),
            Set::Zone(zone) => return positions & game.player(side).zone(*zone).page(page),
            Set::Goals => return positions & game.goal_positions.page(page),
            Set::Marked => return positions & self.mark.map_or(0, |at| bit_on(page, at)),
            Set::Flagged(flag) => return positions & self.flagged[flag.index() * (game.pages + 1) + page],
            _ => return positions & self.fixed(set)[page],
        };
        self.reads.iter_mut().for_each(|(reads, _)| reads.note(page, positions));
        found
    }

    fn fixed(&self, set: SetId) -> &'a [u64] {
        let (game, ir, side) = (self.game, &self.code.ir, self.side);
        let Some(by_side) = &self.code.fixed[set.0 as usize] else { return &[] };
        by_side[side.index()].get_or_init(|| {
            let found = <Wide>::of(
                game.pages,
                game.rules.board.positions.ids().filter(|&at| ir.contains(game, set, side, at)),
            );
            (0..game.pages).map(|page| found.page(page)).collect()
        })
    }

    #[inline(always)]
    fn all<B: Bits>(&mut self, set: SetId) -> B {
        self.select(set, self.board())
    }

    /// The members of a set among some positions.
    #[inline(always)]
    fn select<B: Bits>(&mut self, set: SetId, within: B) -> B {
        if self.code.is_simple(set) {
            B::from_pages(self.game.pages, |page| self.simple(set, page, within.page(page)).unwrap_or(0))
        } else if within.is_empty() {
            within
        } else {
            self.select_compound(set, within)
        }
    }

    fn select_compound<B: Bits>(&mut self, set: SetId, mut within: B) -> B {
        let (code, pages) = (self.code, self.game.pages);
        let mut parts =
            if let Set::And(parts) = &code.sets[set.0 as usize] { parts } else { std::slice::from_ref(&set) };
        while let [first, rest @ ..] = parts
            && code.is_simple(*first)
        {
            (within, parts) = (self.select(*first, within), rest);
        }
        if parts.is_empty() {
            return within;
        }
        // Only a look at each position can tell what decided its answer.
        if self.reads.is_none()
            && let count @ 2.. = within.count() as usize
            && let Some((steps, cost)) = code.steps(self.game, set, self.side)
            && *cost < count * LOOK_COST
        {
            self.steps += *cost as i64 / 2;
            return within & self.on_whole_board(steps);
        }
        B::of(pages, within.members().filter(|&at| parts.iter().all(|&part| self.holds::<B>(part, at))))
    }

    fn on_whole_board<B: Bits>(&mut self, steps: &[Step]) -> B {
        let (game, code, own, pages) = (self.game, self.code, self.side, self.game.pages);
        let (board, starts) =
            (self.board::<B>(), |line: Line| B::from_pages(pages, |page| line.starts[page % 2]));
        let mut room = SmallVec::<[B; 96]>::from_elem(B::none(0), steps.len());
        let values = &mut room[..];
        for (index, &step) in steps.iter().enumerate() {
            let value = |index: usize| values[index].clone();
            let next = match step {
                Step::Simple(set, side) => {
                    self.side = side;
                    B::from_pages(pages, |page| self.simple(set, page, board.page(page)).unwrap_or(0))
                }
                Step::Shift(line, inner) => starts(line) & value(inner).shifted(-line.distance),
                Step::Fill { line, through, target } => {
                    fill(value(target), starts(line) & value(through), line.distance, line.doublings)
                }
                Step::Not(inner) => board.clone() & !value(inner),
                Step::And(left, right) => value(left) & value(right),
                Step::Or(left, right) => value(left) | value(right),
                Step::Via(routes, side, inner) => {
                    code.relation(game, routes, side).preimage(&values[inner], pages)
                }
                Step::Reach { routes, side, through, target } => {
                    let relation = code.relation(game, routes, side);
                    let (mut reached, mut ring) = (value(target), value(target));
                    while !ring.is_empty() {
                        ring = relation.preimage(&ring, pages) & value(through) & !reached.clone();
                        (reached, self.steps) = (reached | ring.clone(), self.steps + pages as i64);
                    }
                    reached
                }
            };
            values[index] = next;
        }
        self.side = own;
        room.pop().unwrap_or(board)
    }

    #[inline(always)]
    fn holds<B: Bits>(&mut self, set: SetId, at: Pos) -> bool {
        match self.simple(set, page_of(at), bit_of(at)) {
            Some(found) => found != 0,
            None => self.holds_compound::<B>(set, at),
        }
    }

    /// Whether a simple set has a member among some positions of a narrow board.
    #[inline(always)]
    fn meets(&mut self, set: SetId, positions: u128) -> bool {
        (0..self.game.pages).any(|page| self.simple(set, page, positions.page(page)) != Some(0))
    }

    fn holds_compound<B: Bits>(&mut self, set: SetId, at: Pos) -> bool {
        self.steps += 1;
        match &self.code.sets[set.0 as usize] {
            Set::Not(inner) => !self.holds::<B>(*inner, at),
            Set::And(parts) => parts.iter().all(|&part| self.holds::<B>(part, at)),
            Set::Or(parts) => parts.iter().any(|&part| self.holds::<B>(part, at)),
            &Set::As(who, inner) => {
                let own = self.side;
                self.side = seen_by(self.game, who, own);
                let holds = self.holds::<B>(inner, at);
                self.side = own;
                holds
            }
            &Set::Via(routes, inner) => {
                let relation = self.relation(routes);
                match relation.masks.get(at.index()) {
                    Some(masks) if self.code.is_simple(inner) => self.meets(inner, masks[0]),
                    _ => relation.ends(at).iter().any(|&end| self.holds::<B>(inner, end)),
                }
            }
            &Set::Reach { routes, through, target } => {
                let relation = self.relation(routes);
                if relation.is_one_path {
                    return self.ray::<B>(relation, through, target, at);
                }
                self.holds::<B>(target, at)
                    || self.holds::<B>(through, at) && self.flood::<B>(relation, through, target, at)
            }
            _ => unreachable!("`holds` takes the simple sets"),
        }
    }

    fn ray<B: Bits>(&mut self, relation: &Relation, through: SetId, target: SetId, mut at: Pos) -> bool {
        // With nothing to find on the line, what stands in the way is not read.
        if let Some(masks) = relation.masks.get(at.index())
            && self.code.is_simple(target)
            && !self.meets(target, masks[1])
        {
            return false;
        }
        for _ in 0..relation.firsts.len() {
            if self.holds::<B>(target, at) {
                return true;
            }
            match relation.ends(at) {
                &[next] if self.holds::<B>(through, at) => (at, self.steps) = (next, self.steps + 1),
                _ => break,
            }
        }
        false
    }

    fn flood<B: Bits>(&mut self, relation: &Relation, through: SetId, target: SetId, from: Pos) -> bool {
        let (pages, target) = (self.game.pages, self.all::<B>(target));
        if target.is_empty() {
            return false;
        }
        let (mut ring, mut untried) = (B::of(pages, [from]), self.all::<B>(through));
        loop {
            untried = untried & !ring.clone();
            ring = relation.image(&ring, pages);
            if ring.meets(&target) {
                return true;
            }
            ring = ring & untried.clone();
            if ring.is_empty() {
                return false;
            }
            self.steps += 2 * pages as i64;
        }
    }
}
