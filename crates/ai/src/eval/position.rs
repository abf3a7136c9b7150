//! A machine with its evaluation, which is kept up as moves are played and taken back.

use zrf_rules::code::Layer;
use zrf_rules::{Id, Player, Pos};
use zrf_vm::{Fault, Machine, Moves};

use super::activity::Scratch;
use super::model::Model;
use super::score::{OPENING, Score};
use crate::kinds::PieceKind;
use crate::learnt::{Lanes, Weights};
use crate::settings::Feature;

/// No evaluation goes past this, so that none is taken for a win.
const LARGEST: i32 = 20_000;
/// For each piece beneath the top of a stack: one of the same side, and a captive.
const BURIED: (i32, i32) = (60, 15);
const TEMPO: i32 = 12;
/// The lead in force that can mate unaided.
const MATING_FORCE: i32 = 450;

/// The parts of an evaluation, in hundredths of the commonest piece.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Terms {
    /// The pieces on the board.
    pub material: i32,
    /// Where they stand, with their progress towards promotion and goals.
    pub placement: i32,
    /// Reserves and scores.
    pub holdings: i32,
    /// Rows and other patterns in the making.
    pub patterns: i32,
    /// Freedom to move, threats, and the safety of royal pieces.
    pub activity: i32,
    /// Territory, and the stones that chains still need.
    pub space: i32,
    /// What self-play has added.
    pub learnt: i32,
    /// The terms that the author's hints add.
    pub hinted: i32,
    /// With the turn, and less for a game that is heading for a draw.
    pub total: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Totals {
    squares: Score,
    patterns: i32,
    holdings: i32,
    /// The others', then the player's.
    force: [i32; 2],
    promotable: [i32; 2],
    material: [i32; 2],
}

pub(crate) struct Position<'a> {
    pub machine: Machine,
    pub model: &'a Model,
    /// By position.
    board: Vec<u32>,
    totals: Totals,
    pattern_counts: Vec<i16>,
    /// For each move: the totals before it, and the length of `trail`.
    earlier: Vec<(Totals, usize)>,
    trail: Vec<(Pos, u32)>,
    scratch: Scratch,
    weights: Option<&'a Weights>,
    /// With weights: their sums at the start, and after each move.
    sums: Vec<Lanes>,
    left_out: &'a [Feature],
}

impl<'a> Position<'a> {
    pub fn new(machine: Machine, model: &'a Model) -> Position<'a> {
        let mut position = Position {
            board: vec![model.kinds.nothing() as u32; machine.rules().board.positions.len()],
            machine,
            model,
            totals: Totals::default(),
            pattern_counts: vec![0; model.patterns.count],
            earlier: Vec::new(),
            trail: Vec::new(),
            scratch: Scratch::default(),
            weights: None,
            sums: Vec::new(),
            left_out: &[],
        };
        position.catch_up();
        position
    }

    pub fn with(mut self, weights: Option<&'a Weights>) -> Position<'a> {
        if let Some(weights) = weights {
            let (mut sums, nothing) = (weights.of_empty_board(), self.model.kinds.nothing());
            self.machine
                .rules()
                .board
                .positions
                .ids()
                .for_each(|at| weights.change(&mut sums, at, nothing, self.kind_at(at)));
            self.sums = vec![sums];
        }
        Position { weights, ..self }
    }

    pub fn without(self, left_out: &'a [Feature]) -> Position<'a> {
        Position { left_out, ..self }
    }

    pub fn has_learnt(&self) -> bool {
        self.weights.is_some()
    }

    /// The lead of the model's player in another machine's position. After this, its own machine must not be used.
    pub fn lead_in(&mut self, machine: &mut Machine) -> i32 {
        std::mem::swap(&mut self.machine, machine);
        self.catch_up();
        let lead = self.terms_but_material().map_or(0, |terms| terms.total);
        std::mem::swap(&mut self.machine, machine);
        lead
    }

    /// Takes in all that was done to the machine directly.
    fn catch_up(&mut self) {
        for at in self.machine.rules().board.positions.ids() {
            let (old, new) = (self.kind_at(at), self.model.kinds.holding(self.machine.at(at)));
            if old != new {
                self.board[at.index()] = new as u32;
                self.totals.change(self.model, &mut self.pattern_counts, at, old, new);
                if let (Some(weights), Some(sums)) = (self.weights, self.sums.last_mut()) {
                    weights.change(sums, at, old, new);
                }
            }
        }
        self.totals.holdings = self.holdings();
    }

    /// Whether what was kept up move by move is what would be worked out afresh.
    pub fn is_up_to_date(&self) -> bool {
        let fresh = Position::new(self.machine.clone(), self.model);
        (fresh.totals, &fresh.pattern_counts) == (self.totals, &self.pattern_counts)
    }

    #[inline(always)]
    pub fn kind_at(&self, at: Pos) -> PieceKind {
        self.board[at.index()] as PieceKind
    }

    #[inline(always)]
    pub fn value_at(&self, at: Pos) -> i32 {
        self.model.facts[self.kind_at(at)].value
    }

    /// Whether it is the turn of the player whose point of view the model takes, or of the dice.
    #[inline(always)]
    pub fn is_my_turn(&self) -> bool {
        self.machine.turn().actor == self.model.player || self.machine.is_up_to_dice()
    }

    /// In a game of two.
    #[inline(always)]
    pub fn rival_of(&self, player: Player) -> Player {
        if player == self.model.player { self.model.rival } else { self.model.player }
    }

    /// Whether the side to move has a piece that can lose a move.
    #[inline(always)]
    pub fn has_force(&self) -> bool {
        self.totals.force[usize::from(self.is_my_turn())] > 0
    }

    #[inline(always)]
    pub fn play(&mut self, moves: &Moves, index: usize) -> Result<(), Fault> {
        self.machine.play_generated(moves, index)?;
        self.remember();
        for at in self.machine.last_changes() {
            let new = self.model.kinds.holding(self.machine.at(at));
            let old = std::mem::replace(&mut self.board[at.index()], new as u32);
            if old as PieceKind != new {
                self.trail.push((at, old));
                self.totals.change(self.model, &mut self.pattern_counts, at, old as PieceKind, new);
                if let (Some(weights), Some(sums)) = (self.weights, self.sums.last_mut()) {
                    weights.change(sums, at, old as PieceKind, new);
                }
            }
        }
        if self.machine.last_changed_numbers() || self.model.has_stacks {
            self.totals.holdings = self.holdings();
        }
        Ok(())
    }

    pub fn skip_turn(&mut self) {
        self.machine.skip_turn();
        self.remember();
    }

    fn remember(&mut self) {
        self.earlier.push((self.totals, self.trail.len()));
        if self.weights.is_some() {
            self.sums.extend_from_within(self.sums.len() - 1..);
        }
    }

    #[inline(always)]
    pub fn undo(&mut self) {
        let Some((totals, length)) = self.earlier.pop() else { return };
        self.machine.undo();
        self.totals = totals;
        self.sums.pop();
        for (at, old) in self.trail.drain(length..) {
            let new = std::mem::replace(&mut self.board[at.index()], old);
            self.model.patterns.change(&mut self.pattern_counts, at, new as PieceKind, old as PieceKind);
        }
    }

    fn holdings(&self) -> i32 {
        let held =
            self.model.reserves.iter().map(|&(owner, piece, worth)| {
                i64::from(self.machine.reserve(owner, piece)) * i64::from(worth)
            });
        let scored = self
            .model
            .counters
            .iter()
            .map(|&(slot, worth)| i64::from(self.machine.counter(slot)) * i64::from(worth));
        bounded(held.chain(scored).fold(self.buried().into(), i64::saturating_add))
    }

    /// All that lies in a stack counts for whoever is on top.
    fn buried(&self) -> i32 {
        let (machine, model) = (&self.machine, self.model);
        let of_stack = |at: Pos| {
            let (top, facts) = (machine.at(at)?, model.facts[self.kind_at(at)]);
            let [own, captives] =
                [Layer::Friend, Layer::Enemy].map(|layer| machine.layers(at, layer, top.owner).min(100));
            Some((BURIED.0 * (own - 1) + BURIED.1 * captives) * if facts.is_mine { 1 } else { -1 })
        };
        if machine.rules().options.stacks {
            machine.rules().board.positions.ids().filter_map(of_stack).sum()
        } else {
            0
        }
    }

    #[inline(always)]
    fn phase(&self) -> i32 {
        let (model, [others, own]) = (self.model, self.totals.force);
        let phase = match model.full_force {
            _ if model.has_hands => OPENING,
            0 => OPENING / 2,
            full => (i64::from(OPENING) * i64::from(others + own) / i64::from(full)).clamp(0, OPENING.into())
                as i32,
        };
        // A board that fills up is counted only as it gets full.
        if model.fills_up { OPENING - phase.pow(3) / OPENING.pow(2) } else { phase }
    }

    /// What a lead in material gains from the exchanges so far: two against one is better than twelve against eleven.
    #[inline(always)]
    fn attrition(&self) -> i32 {
        let ([others, own], full) =
            (self.totals.material.map(i64::from), i64::from(self.model.full_material));
        if others + own < full { bounded((own - others) * (full - own - others) / full) } else { 0 }
    }

    /// The worth of the position to the side to move, by the terms that cost nothing.
    #[inline(always)]
    pub fn glance(&self) -> i32 {
        let lead = self.totals.squares.at(self.phase())
            + self.attrition()
            + self.totals.patterns
            + self.totals.holdings;
        bounded(if self.is_my_turn() { lead } else { -lead }.into())
    }

    /// Whether a [`glance`](Self::glance) misses no more than the pieces' activity.
    #[inline(always)]
    pub fn is_told_at_a_glance(&self) -> bool {
        let (model, promotable) = (self.model, self.totals.promotable);
        let may_be_drawn = self.machine.clock() > 20 || model.needs_mating_force && promotable.contains(&0);
        self.weights.is_none()
            && model.space.is_none()
            && model.terms.is_empty()
            && model.freedoms.is_empty()
            && !may_be_drawn
            && self.machine.partial().is_none()
    }

    /// The worth of the position to the side to move.
    #[inline(always)]
    pub fn evaluate(&mut self) -> Result<i32, Fault> {
        let total = self.terms_but_material()?.total;
        Ok(if self.is_my_turn() { total } else { -total })
    }

    /// For the model's player.
    pub fn terms(&mut self) -> Result<Terms, Fault> {
        let terms = self.terms_but_material()?;
        let material =
            self.board.iter().map(|&kind| self.model.facts[kind as PieceKind].material).sum::<i32>()
                + self.attrition();
        Ok(Terms { material, placement: terms.placement - material, ..terms })
    }

    #[inline(always)]
    fn terms_but_material(&mut self) -> Result<Terms, Fault> {
        let (model, phase, Totals { squares, patterns, holdings, .. }) =
            (self.model, self.phase(), self.totals);
        let mut terms =
            Terms { placement: squares.at(phase) + self.attrition(), patterns, holdings, ..Terms::default() };
        let lead = terms.placement + patterns + holdings;
        if let Some(activity) = &model.activity {
            terms.activity = activity.of(&mut self.machine, &mut self.scratch, lead)?.at(phase);
        }
        for &(player, weight) in &model.freedoms {
            terms.activity += (weight * (self.machine.count_moves_of(player)? as f32).sqrt()) as i32;
        }
        for &(term, player, weight) in &model.terms {
            terms.hinted = bounded(
                i64::from(terms.hinted) + (weight * self.machine.evaluate_for(term, player)? as f32) as i64,
            );
        }
        let tempo = if self.is_my_turn() { TEMPO } else { -TEMPO };
        terms.space = model.space.as_ref().map_or(0, |space| space.of(&self.machine, self.left_out));
        terms.total =
            self.damped(bounded((lead + terms.activity + terms.space + terms.hinted + tempo).into()));
        if let (Some(weights), Some(&sums)) = (self.weights, self.sums.last()) {
            let sign = if weights.first == model.player { 1 } else { -1 };
            let total = bounded((sign * weights.lead(&self.machine, sums, sign * terms.total)).into());
            (terms.learnt, terms.total) = (total - terms.total, total);
        }
        Ok(terms)
    }

    #[inline(always)]
    fn damped(&self, mut total: i32) -> i32 {
        let (leader, Totals { force, promotable, .. }) = (usize::from(total > 0), &self.totals);
        if self.model.needs_mating_force
            && promotable[leader] == 0
            && force[leader] - force[1 - leader] < MATING_FORCE
        {
            total /= if force[leader] < MATING_FORCE { 16 } else { 3 };
        }
        // A clock that runs is a draw that is coming.
        total * (256 - i32::from(self.machine.clock()).min(128)) / 256
    }
}

#[inline(always)]
fn bounded(value: i64) -> i32 {
    value.clamp((-LARGEST).into(), LARGEST.into()) as i32
}

impl Totals {
    #[inline(always)]
    fn change(&mut self, model: &Model, pattern_counts: &mut [i16], at: Pos, old: PieceKind, new: PieceKind) {
        self.squares += model.square(new, at) - model.square(old, at);
        self.patterns += model.patterns.change(pattern_counts, at, old, new);
        for (facts, sign) in [(&model.facts[old], -1), (&model.facts[new], 1)] {
            self.force[usize::from(facts.is_mine)] += sign * facts.force;
            self.material[usize::from(facts.is_mine)] += sign * facts.material.abs();
            self.promotable[usize::from(facts.is_mine)] += sign * i32::from(facts.can_promote);
        }
    }
}
