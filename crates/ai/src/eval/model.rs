//! The evaluation as tables, from the point of view of one player against all the others.

use zrf_rules::hints::Aspect;
use zrf_rules::{FormulaId, Id, PieceType, Player, Pos};
use zrf_vm::Action;

use super::activity::Activity;
use super::patterns::Patterns;
use super::placement;
use super::score::{Estimate, Score, score};
use super::space::Space;
use crate::kinds::{PieceKind, PieceKinds};
use crate::study::Study;
use crate::study::aims::{Interest, Quantity};
use crate::study::topology::Topology;
use crate::study::values::UNIT;

/// A piece in hand can go anywhere.
const IN_HAND: f32 = 1.12;
/// For each of a kind, or each point, that a goal counts.
const COUNTED: f32 = UNIT;
/// Pieces that are counted only at the end matter little until then, if they can change hands.
const COUNTED_FOR_NOW: Estimate = score(-4.0, 40.0);
/// For the square root of a player's number of moves.
const FREEDOM: f32 = 180.0;
/// For a piece that stands in the home row.
const GUARD: f32 = 40.0;
/// Tables of progress that one model works out.
const DESTINATIONS: usize = 400;
const SPARE_ENTRIES: usize = 500_000;

#[derive(Clone, Copy, Default)]
pub(crate) struct KindFacts {
    /// Where its row of `squares` begins.
    row: u32,
    /// What taking it gains.
    pub value: i32,
    /// Its value to the player, who may be its enemy.
    pub(super) material: i32,
    /// What it adds to the phase.
    pub(super) force: i32,
    pub(super) can_promote: bool,
    pub(super) is_mine: bool,
}

pub(crate) struct Model {
    pub player: Player,
    pub(super) rival: Player,
    pub kinds: PieceKinds,
    pub facts: Vec<KindFacts>,
    /// Rows by position: all that a piece is worth there.
    squares: Vec<Score>,
    pub(super) reserves: Vec<(Player, PieceType, i32)>,
    pub(super) counters: Vec<(usize, i32)>,
    pub(super) patterns: Patterns,
    pub(super) activity: Option<Activity>,
    pub(super) space: Option<Space>,
    pub(super) has_stacks: bool,
    /// The players whose moves are counted, with their weights.
    pub(super) freedoms: Vec<(Player, f32)>,
    pub(super) terms: Vec<(FormulaId, Player, f32)>,
    /// The phase runs from this much force down to none, or where the board fills up, the other way.
    pub(super) full_force: i32,
    pub(super) fills_up: bool,
    /// Whether pieces that are taken come back, so that the opening never ends.
    pub(super) has_hands: bool,
    /// That of all sides at the start, in a game where a lead grows with every exchange. In others it is 0.
    pub(super) full_material: i32,
    /// Whether a small lead is worthless with nothing left to promote.
    pub(super) needs_mating_force: bool,
}

impl Model {
    pub fn new(study: &Study, player: Player) -> Model {
        let (kinds, aims, contestants) = (study.kinds, &study.aims, &study.contestants);
        let share = |owner: Player| match contestants.contains(&owner) {
            _ if owner == player => 1.0,
            true => -1.0 / (contestants.len() - 1).max(1) as f32,
            false => 0.0,
        };
        let fills_up = aims.counts_pieces
            && study.probe.flips > 0
            && study.probe.captures == 0
            && !study.has_mobile_pieces();
        let mut tables = Tables::new(study, &share, fills_up);
        tables.add_goals(&share);
        let each = |weight: f32| contestants.iter().map(move |&owner| (owner, weight * share(owner)));
        let activity = Activity::new(study, player);
        let freedom = if fills_up { 1.0 } else { aims.needs_moves * f32::from(!study.is_about_material()) };
        let Tables { mut facts, rows, reserves, counters, .. } = tables;
        let mut squares = vec![Score::default(); study.start.board.len()];
        for (facts, row) in facts.iter_mut().zip(rows).filter(|(_, row)| !row.is_empty()) {
            facts.row = squares.len() as u32;
            squares.extend(row.into_iter().map(Estimate::rounded));
        }
        let held = kinds.all().filter(|&kind| reserves[kind] != 0.0);
        let at_start = || study.start.pieces().map(|(_, found)| facts[kinds.holding(Some(found))]);
        let force = at_start().map(|facts| facts.force).sum();
        let is_attrition = study.is_about_force() && !aims.has_royal();
        Model {
            player,
            rival: study.rules.rival(player),
            kinds,
            squares,
            reserves: held
                .map(|kind| (kinds.owner(kind), kinds.piece(kind), reserves[kind] as i32))
                .collect(),
            counters,
            patterns: Patterns::new(study, share),
            space: Space::new(study, player),
            has_stacks: study.rules.options.stacks,
            activity,
            freedoms: each(FREEDOM * freedom * study.weight(Aspect::Mobility))
                .filter(|(_, weight)| *weight != 0.0)
                .collect(),
            terms: (study.hints.terms.iter())
                .flat_map(|&term| each(1.0).map(move |(owner, weight)| (term, owner, weight)))
                .collect(),
            full_force: if fills_up { study.start.board.len() as i32 } else { force },
            fills_up,
            has_hands: study.has_hands(),
            full_material: if is_attrition { at_start().map(|facts| facts.material.abs()).sum() } else { 0 },
            needs_mating_force: aims.has_check
                && aims.needs_moves == 0.0
                && aims.destinations.is_empty()
                && aims.quantities.is_empty()
                && facts.iter().any(|facts| facts.can_promote)
                && reserves.iter().all(|&worth| worth == 0.0),
            facts,
        }
    }

    #[inline(always)]
    pub(super) fn square(&self, kind: PieceKind, at: Pos) -> Score {
        self.squares[self.facts[kind].row as usize + at.index()]
    }

    /// The worth of what a move adds to scores.
    #[inline(always)]
    pub fn points_of(&self, actions: &[Action]) -> i32 {
        let added = |&(scored, worth): &(usize, i32)| {
            actions.iter().find_map(|action| match *action {
                Action::Count { slot, adds: true, value } if usize::from(slot) == scored => {
                    Some(value.clamp(0, 100) * worth.abs())
                }
                _ => None,
            })
        };
        self.counters.iter().filter_map(added).sum()
    }

    /// What the player gains, early in the game, as a piece goes from one position to another.
    #[inline(always)]
    pub fn gain_of_step(&self, kind: PieceKind, from: Option<Pos>, to: Pos) -> i32 {
        self.square(kind, to).early
            - from.map_or(self.facts[kind].material, |from| self.square(kind, from).early)
    }
}

/// A model that is being added up. All of it is by kind.
struct Tables<'a> {
    study: &'a Study,
    facts: Vec<KindFacts>,
    rows: Vec<Vec<Estimate>>,
    reserves: Vec<f32>,
    counters: Vec<(usize, i32)>,
}

impl<'a> Tables<'a> {
    fn new(study: &'a Study, share: &dyn Fn(Player) -> f32, fills_up: bool) -> Tables<'a> {
        let (rules, kinds, aims) = (&study.rules, study.kinds, &study.aims);
        let mut tables = Tables {
            study,
            facts: kinds.table(KindFacts::default()),
            rows: kinds.table(Vec::new()),
            reserves: kinds.table(0.0),
            counters: Vec::new(),
        };
        let permanence = if fills_up { placement::permanence(study) } else { Vec::new() };
        let supply = study.start.reserves.values().map(|&count| u64::from(count)).sum::<u64>();
        // Stones from a bowl that never runs out are worth nothing until they are placed.
        let hands_count = supply <= study.start.board.len() as u64 && !aims.counts_pieces;
        for &owner in &study.contestants {
            let advancement = Topology::advancement(rules, &study.start, owner);
            for kind in rules.piece_types.ids().map(|piece| kinds.of(owner, piece)) {
                let material = tables.describe(kind, share(owner), fills_up);
                if hands_count && !rules.piece(kinds.piece(kind)).drops.is_empty() {
                    tables.reserves[kind] = material * if supply == 0 { IN_HAND } else { 1.0 };
                }
                if !study.is_in_play(kind) {
                    // Such a kind can still be set up by hand, but thousands of them on a huge board get no rows.
                    if kinds.nothing() * study.start.board.len() <= SPARE_ENTRIES {
                        tables.add(kind, |_| Estimate::flat(material));
                    }
                    continue;
                }
                let places = placement::of_piece(study, kind, &advancement);
                let counted = |at: usize| match permanence.get(at) {
                    Some(&lasting) => {
                        COUNTED_FOR_NOW + score(lasting, lasting / 3.0) * study.weight(Aspect::Placement)
                    }
                    None => Estimate::flat(COUNTED * f32::from(aims.counts_pieces)),
                };
                let worth = |at: usize| Estimate::flat(material) + (places[at] + counted(at)) * share(owner);
                // What lies out of sight only keeps the books, unless it can come into play from there.
                let is_marker =
                    |at: usize| rules.board.is_dummy(Pos::new(at)) && !study.movements[kind].is_mobile();
                tables.add(kind, |at| {
                    if is_marker(at) && !aims.counts_pieces { Estimate::default() } else { worth(at) }
                });
            }
        }
        tables
    }

    /// Returns the kind's material worth to the player.
    fn describe(&mut self, kind: PieceKind, share: f32, fills_up: bool) -> f32 {
        let study = self.study;
        let (value, is_royal) = (study.values[kind], study.aims.is_royal[kind]);
        let can_promote = study.is_in_play(kind)
            && study.movements[kind].is_one_way()
            && placement::promotion_prospects(study, kind).iter().any(|&gain| gain > 0.0);
        let sense = if study.aims.is_misere { -1.0 } else { f32::from(!fills_up && !is_royal) };
        let material = value * sense * share * study.weight(Aspect::Material);
        self.facts[kind] = KindFacts {
            row: 0,
            value: if is_royal { 30.0 * UNIT } else { value } as i32,
            material: material as i32,
            force: if fills_up { 1 } else { value as i32 * i32::from(!is_royal && !can_promote) },
            can_promote,
            is_mine: share > 0.0,
        };
        material
    }

    fn add(&mut self, kind: PieceKind, worth: impl Fn(usize) -> Estimate) {
        self.rows[kind].resize(self.study.start.board.len(), Estimate::default());
        self.rows[kind].iter_mut().enumerate().for_each(|(at, entry)| *entry += worth(at));
    }

    /// Where an enemy wins by arriving, a piece that can never come back should be slow to leave.
    fn add_guards(&mut self, share: &dyn Fn(Player) -> f32) {
        let (study, kinds) = (self.study, self.study.kinds);
        let arrivals =
            study.aims.destinations.iter().filter(|goal| goal.parts == 1 && goal.interest.sense > 0.0);
        for goal in arrivals.take(DESTINATIONS) {
            let (owner, home) = (study.rules.rival(goal.interest.player), goal.areas.concat());
            let worth = Estimate::flat(GUARD * study.weight(Aspect::Safety) * share(owner));
            for kind in study.rules.piece_types.ids().map(|piece| kinds.of(owner, piece)) {
                if owner != goal.interest.player
                    && study.is_about_material()
                    && study.movements[kind].is_one_way()
                {
                    self.add(
                        kind,
                        |at| if home.contains(&Pos::new(at)) { worth } else { Estimate::default() },
                    );
                }
            }
        }
    }

    fn add_goals(&mut self, share: &dyn Fn(Player) -> f32) {
        let (study, aims) = (self.study, &self.study.aims);
        let weight = study.weight(Aspect::Goals);
        self.add_guards(share);
        for &(interest, quantity) in &aims.quantities {
            let worth = COUNTED * weight * interest.sense * share(interest.player);
            // Being rid of a piece must outweigh having it.
            let outweighing = |kind: PieceKind| {
                worth + if interest.sense < 0.0 { worth.signum() * study.values[kind] } else { 0.0 }
            };
            match quantity {
                Quantity::OnBoard(kind) => self.add(kind, |_| Estimate::flat(outweighing(kind))),
                Quantity::InReserve(kind) => self.reserves[kind] += outweighing(kind),
                Quantity::Counter(slot) => self.counters.push((slot, worth as i32)),
            }
        }
        // Of several ways for one kind to meet a goal, the nearest counts.
        let mut best: Vec<(PieceKind, Interest, Vec<f32>)> = Vec::new();
        let pairs =
            aims.destinations.iter().flat_map(|goal| goal.kinds.iter().map(move |&kind| (goal, kind)));
        for (goal, kind) in pairs.filter(|&(_, kind)| study.is_in_play(kind)).take(DESTINATIONS) {
            let progress = placement::progress(study, goal, kind);
            match best.iter_mut().find(|known| (known.0, known.1) == (kind, goal.interest)) {
                Some(known) => {
                    known.2.iter_mut().zip(progress).for_each(|(known, new)| *known = known.max(new))
                }
                None => best.push((kind, goal.interest, progress)),
            }
        }
        for (kind, interest, progress) in best {
            self.add(kind, |at| {
                Estimate::flat(progress[at] * weight * interest.sense * share(interest.player))
            });
        }
    }
}
