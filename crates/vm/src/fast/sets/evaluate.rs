//! Finds the members of a set among some positions.

use zrf_rules::{Id, Player, Pos};

use super::circuit::{Circuit, REGISTERS, Step};
use super::code::SetCode;
use super::relation::{MASKED_PAGES, Relation};
use crate::board::{Bits, General, State, Wide, bit_of, bit_on, members, page_of};
use crate::execute::Game;
use crate::fast::reads::Reads;
use crate::ir::{Domain, RoutesId, Set, SetId, Sets};

/// In operations on one word: finding out about one position, and an operation on a page of a wider board.
const LOOK_COST: usize = 60;
const WIDE_COST: usize = 3;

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

pub(crate) struct Evaluator<'a> {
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
        B::load(&self.code.board)
    }

    /// Those of some positions of one page that are members, unless the set is made of others.
    #[inline(always)]
    fn simple(&mut self, set: SetId, page: usize, positions: u64) -> Option<u64> {
        if self.reads.is_none() && self.code.is_quick(set) {
            return Some(positions & self.code.cells::<General>(self.state, self.side, set, page));
        }
        if let Some(pages) = self.code.fixed(self.game, set, self.side) {
            return Some(positions & pages[page]);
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
        let found = match &self.code.ir[set] {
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
            _ => unreachable!("all others are compound"),
        };
        self.reads.iter_mut().for_each(|(reads, _)| reads.note(page, positions));
        found
    }

    #[inline(always)]
    fn all<B: Bits>(&mut self, set: SetId) -> B {
        self.select(set, self.board())
    }

    /// The members of a set among some positions.
    #[inline(always)]
    fn select<B: Bits>(&mut self, set: SetId, within: B) -> B {
        let (code, pages) = (self.code, self.game.pages);
        if self.reads.is_none() && code.is_quick(set) {
            within & B::from_pages(pages, |page| code.cells::<General>(self.state, self.side, set, page))
        } else if within.is_empty() {
            within
        } else {
            self.select_slowly(set, within)
        }
    }

    fn select_slowly<B: Bits>(&mut self, set: SetId, mut within: B) -> B {
        let (code, pages) = (self.code, self.game.pages);
        if let Some(members) = code.fixed(self.game, set, self.side) {
            return within & B::load(members);
        }
        let mut parts = match &code.ir[set] {
            _ if code.is_simple(set) => {
                return B::from_pages(pages, |page| self.leaf(set, page, within.page(page)));
            }
            &Set::Not(inner) if code.is_simple(inner) => return !self.select(inner, within.clone()) & within,
            Set::And(parts) => parts,
            _ => std::slice::from_ref(&set),
        };
        while let [first, rest @ ..] = parts
            && self.is_local(*first)
        {
            (within, parts) = (self.select(*first, within), rest);
        }
        if parts.is_empty() {
            return within;
        }
        // Only a look at each position can tell what decided its answer.
        if self.reads.is_none()
            && let count @ 2.. = within.count() as usize
            && let Some(circuit) = code.circuit(self.game, set, self.side)
            && let cost = circuit.cost * if pages > MASKED_PAGES { WIDE_COST * pages } else { pages }
            && cost < count * LOOK_COST
        {
            self.steps += cost as i64 / 2;
            return within & self.run(circuit);
        }
        B::of(pages, within.members().filter(|&at| parts.iter().all(|&part| self.holds::<B>(part, at))))
    }

    /// Whether what stands on a position, or its place, tells if it is a member.
    #[inline(always)]
    fn is_local(&self, set: SetId) -> bool {
        self.code.is_simple(set) || matches!(self.code.ir[set], Set::Not(inner) if self.code.is_simple(inner))
    }

    fn run<B: Bits>(&mut self, circuit: &Circuit) -> B {
        let (own, pages) = (self.side, self.game.pages);
        let mut registers: [B; REGISTERS] = std::array::from_fn(|_| B::none(pages));
        registers[1] = self.board();
        for &(result, ref step) in &circuit.steps {
            let value = |register: u8| &registers[usize::from(register) % REGISTERS];
            registers[usize::from(result) % REGISTERS] = match step {
                Step::Gate(gate) => {
                    let (within, besides) = (value(gate.within), value(gate.besides));
                    let flip = u64::from(gate.is_outside).wrapping_neg();
                    value(gate.shifted).shifted(gate.distance, |page, bits| {
                        bits & circuit.mask_page(gate, page) & (within.page(page) ^ flip) | besides.page(page)
                    })
                }
                &Step::Input(set, side) => {
                    self.side = side;
                    self.all(set)
                }
                &Step::Flood { routes, side, through, target } => {
                    let relation = self.code.relation(self.game, routes, side);
                    self.flood_back(relation, through.map(value).cloned(), value(target).clone())
                }
            };
        }
        self.side = own;
        registers[usize::from(circuit.output) % REGISTERS].clone()
    }

    #[inline(never)]
    fn flood_back<B: Bits>(&mut self, relation: &Relation, through: Option<B>, target: B) -> B {
        let pages = self.game.pages;
        let Some(through) = through else { return relation.preimage(&target, pages) };
        let (mut reached, mut ring) = (target.clone(), target);
        while !ring.is_empty() {
            ring = relation.preimage(&ring, pages) & through.clone() & !reached.clone();
            (reached, self.steps) = (reached | ring.clone(), self.steps + pages as i64);
        }
        reached
    }

    #[inline(always)]
    fn holds<B: Bits>(&mut self, set: SetId, at: Pos) -> bool {
        match self.simple(set, page_of(at), bit_of(at)) {
            Some(found) => found != 0,
            None => self.holds_compound::<B>(set, at),
        }
    }

    /// Whether a set has a member among some positions of a narrow board.
    #[inline(always)]
    fn meets<B: Bits>(&mut self, set: SetId, positions: u128) -> bool {
        !self.select(set, B::from_pages(self.game.pages, |page| positions.page(page))).is_empty()
    }

    fn holds_compound<B: Bits>(&mut self, set: SetId, at: Pos) -> bool {
        self.steps += 1;
        match &self.code.ir[set] {
            Set::Not(inner) => !self.holds::<B>(*inner, at),
            Set::And(parts) => parts.iter().all(|&part| self.holds::<B>(part, at)),
            Set::Or(parts) => parts.iter().any(|&part| self.holds::<B>(part, at)),
            &Set::As(who, inner) => {
                let own = self.side;
                self.side = self.game.seen_by(who, own);
                let holds = self.holds::<B>(inner, at);
                self.side = own;
                holds
            }
            &Set::Via(routes, inner) => {
                let relation = self.relation(routes);
                match relation.masks.get(at.index()) {
                    Some(masks) if !relation.is_one_path && self.reads.is_none() => {
                        self.meets::<B>(inner, masks.ends)
                    }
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
            && !self.meets::<B>(target, masks.ray)
        {
            return false;
        }
        for _ in 0..=relation.positions() {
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
