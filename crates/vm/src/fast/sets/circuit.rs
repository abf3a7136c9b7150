//! A set as straight-line code on whole boards. Nearly all of it is *gates* of one kind, so that running it takes
//! no jump that the processor could guess wrongly.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use zrf_rules::Player;

use super::relation::{Relation, Relations};
use crate::execute::Game;
use crate::ir::{RoutesId, Set, SetId, Sets};

/// A larger part may be shared by many others, so it is worked out by itself, and only once.
const FUSED_SIZE: u32 = 16;

/// A set that needs more gets no circuit.
pub(super) const REGISTERS: usize = 16;

/// The value of an earlier step, while a circuit is being built. In the end each is given a register.
type Wire = usize;

/// `shifted` moved by `distance`, within a mask and `within` (or outside that), together with `besides`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Gate<V> {
    pub shifted: V,
    pub distance: i32,
    /// The first page of the mask, and where all its pages begin among the circuit's.
    mask: (u64, u32),
    pub within: V,
    pub is_outside: bool,
    pub besides: V,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Step<V> {
    Gate(Gate<V>),
    Input(SetId, Player),
    /// All from which routes lead into `target`: in one step, or in any number from positions of `through`.
    Flood {
        routes: RoutesId,
        side: Player,
        through: Option<V>,
        target: V,
    },
}

impl Step<Wire> {
    fn map(self, mut register: impl FnMut(Wire) -> u8) -> Step<u8> {
        match self {
            Step::Gate(Gate { shifted, distance, mask, within, is_outside, besides }) => {
                let [shifted, within, besides] = [shifted, within, besides].map(register);
                Step::Gate(Gate { shifted, distance, mask, within, is_outside, besides })
            }
            Step::Input(set, side) => Step::Input(set, side),
            Step::Flood { routes, side, through, target } => {
                Step::Flood { routes, side, through: through.map(&mut register), target: register(target) }
            }
        }
    }
}

/// A register, and the step that sets it.
type Assignment = (u8, Step<u8>);

pub(super) struct Circuit {
    /// The first two registers hold no position and all.
    pub steps: Vec<Assignment>,
    masks: Vec<u64>,
    pub output: u8,
    /// In operations on one page.
    pub cost: usize,
}

const NONE: Wire = 0;
const ALL: Wire = 1;

impl Circuit {
    #[cold]
    pub fn new(game: &Game, sets: &Sets, relations: &Relations, set: SetId, side: Player) -> Option<Circuit> {
        let steps = [SetId::NONE, SetId::ALL].into_iter().map(|set| Step::Input(set, side)).collect();
        let everywhere = vec![u64::MAX; game.pages];
        let (masks, known) = ([&everywhere[..]].into_iter().collect(), FxHashMap::default());
        let mut builder = Builder { game, sets, relations, steps, masks, known, flood_cost: 0 };
        let output = builder.wire(set, side);
        let (steps, output) = allocate_registers(&builder.steps, output)?;
        let masks = builder.masks.into_iter().flatten().copied().collect();
        Some(Circuit { cost: steps.len() + builder.flood_cost, steps, masks, output })
    }

    /// A set may have room for more pages than the board has. Those are empty, so any mask will do for them.
    #[inline(always)]
    pub fn mask_page(&self, gate: &Gate<u8>, page: usize) -> u64 {
        if page == 0 {
            gate.mask.0
        } else {
            self.masks.get(gate.mask.1 as usize + page).copied().unwrap_or(0)
        }
    }
}

/// Goes backwards, so that a value gets its register at its last use and gives it up where it is made.
fn allocate_registers(
    steps: &IndexSet<Step<Wire>, FxBuildHasher>,
    output: Wire,
) -> Option<(Vec<Assignment>, u8)> {
    let mut holders = vec![Some(NONE), Some(ALL)];
    let register_of = |holders: &mut Vec<Option<Wire>>, wire: Wire| {
        let find = |holder| holders.iter().position(|&it| it == holder);
        let register = find(Some(wire)).or(find(None)).unwrap_or(holders.len());
        holders.resize(holders.len().max(register + 1), None);
        holders[register] = Some(wire);
        register as u8
    };
    let (output, mut allocated) = (register_of(&mut holders, output), Vec::new());
    for (wire, step) in steps.iter().enumerate().skip(2).rev() {
        let Some(result) = holders.iter().position(|&holder| holder == Some(wire)) else { continue };
        holders[result] = None;
        allocated.push((result as u8, step.map(|operand| register_of(&mut holders, operand))));
        if holders.len() > REGISTERS {
            return None;
        }
    }
    allocated.reverse();
    Some((allocated, output))
}

struct Builder<'a> {
    game: &'a Game,
    sets: &'a Sets,
    relations: &'a Relations,
    steps: IndexSet<Step<Wire>, FxBuildHasher>,
    masks: IndexSet<&'a [u64], FxBuildHasher>,
    known: FxHashMap<(SetId, Player), Wire>,
    flood_cost: usize,
}

impl<'a> Builder<'a> {
    fn wire(&mut self, set: SetId, side: Player) -> Wire {
        if let Some(&known) = self.known.get(&(set, side)) {
            return known;
        }
        let wire = self.fuse(set, side, ALL, NONE);
        self.known.insert((set, side), wire);
        wire
    }

    /// The members of a set within one value, together with another.
    fn part(&mut self, set: SetId, side: Player, within: Wire, besides: Wire) -> Wire {
        if self.sets.size(set) <= FUSED_SIZE {
            return self.fuse(set, side, within, besides);
        }
        let wire = self.wire(set, side);
        self.join(wire, within, besides)
    }

    fn fuse(&mut self, set: SetId, side: Player, mut within: Wire, mut besides: Wire) -> Wire {
        let (game, sets) = (self.game, self.sets);
        let wire = match sets[set] {
            _ if sets.size(set) == 1 || sets.is_static(set) => self.add(Step::Input(set, side)),
            Set::As(who, inner) => return self.part(inner, game.seen_by(who, side), within, besides),
            Set::Not(inner) => {
                let inner = self.wire(inner, side);
                return self.add_gate(Gate { is_outside: true, ..gate(within, inner, besides) });
            }
            Set::And(ref parts) => {
                for (index, &part) in parts.iter().enumerate() {
                    within =
                        self.part(part, side, within, if index + 1 == parts.len() { besides } else { NONE });
                }
                return within;
            }
            Set::Or(ref parts) => {
                return parts.iter().fold(besides, |all, &part| self.part(part, side, within, all));
            }
            Set::Via(routes, inner) if let Some(shifts) = &self.relation(routes, side).shifts => {
                let inner = self.wire(inner, side);
                for shift in shifts {
                    let mask = self.mask(&shift.starts);
                    let step = Gate { distance: -shift.distance, mask, ..gate(inner, within, besides) };
                    besides = self.add_gate(step);
                }
                return besides;
            }
            Set::Via(routes, inner) => {
                let target = self.wire(inner, side);
                self.flood(routes, side, None, target)
            }
            Set::Reach { routes, through, target } => {
                let (through, target) = (self.wire(through, side), self.wire(target, side));
                self.reach(routes, side, through, target)
            }
            _ => unreachable!("all others have no parts"),
        };
        self.join(wire, within, besides)
    }

    /// Along a line this is Kogge and Stone's fill, which doubles its stride in each round.
    fn reach(&mut self, routes: RoutesId, side: Player, through: Wire, mut reached: Wire) -> Wire {
        let Some((shift, longest)) = self.relation(routes, side).line() else {
            return self.flood(routes, side, Some(through), reached);
        };
        let mask = self.mask(&shift.starts);
        let mut open = self.add_gate(Gate { mask, ..gate(through, ALL, NONE) });
        for round in 0..u32::BITS - longest.leading_zeros() {
            let distance = -shift.distance << round;
            if round > 0 {
                open = self.add_gate(Gate { distance: distance / 2, ..gate(open, open, NONE) });
            }
            reached = self.add_gate(Gate { distance, ..gate(reached, open, reached) });
        }
        reached
    }

    fn flood(&mut self, routes: RoutesId, side: Player, through: Option<Wire>, target: Wire) -> Wire {
        let relation = self.relation(routes, side);
        self.flood_cost += relation.shifts.as_ref().map_or(relation.positions(), |shifts| 2 * shifts.len());
        self.add(Step::Flood { routes, side, through, target })
    }

    fn join(&mut self, wire: Wire, within: Wire, besides: Wire) -> Wire {
        if (within, besides) == (ALL, NONE) { wire } else { self.add_gate(gate(wire, within, besides)) }
    }

    fn relation(&self, routes: RoutesId, side: Player) -> &'a Relation {
        self.relations.get(self.game, self.sets, routes, side)
    }

    fn add_gate(&mut self, gate: Gate<Wire>) -> Wire {
        self.add(Step::Gate(gate))
    }

    fn mask(&mut self, pages: &'a [u64]) -> (u64, u32) {
        (pages[0], (self.masks.insert_full(pages).0 * pages.len()) as u32)
    }

    fn add(&mut self, step: Step<Wire>) -> Wire {
        self.steps.insert_full(step).0
    }
}

/// One that shifts and masks nothing.
fn gate(shifted: Wire, within: Wire, besides: Wire) -> Gate<Wire> {
    Gate { shifted, distance: 0, mask: (u64::MAX, 0), within, is_outside: false, besides }
}
