//! What the opponent finds out about a game before it plays: from the goals, from a few random games,
//! and from trying each piece on the board.

pub(crate) mod aims;
pub(crate) mod crossings;
pub(crate) mod effort;
pub(crate) mod movement;
mod probe;
pub(crate) mod topology;
pub(crate) mod values;

use std::sync::Arc;
use std::time::Instant;

use zrf_rules::hints::{Aspect, Hints, Method};
use zrf_rules::{PieceType, Player, Rules};
use zrf_vm::{Machine, Setup};

use self::aims::{Aims, Quantity};
use self::effort::Effort;
use self::movement::Movement;
use self::probe::Probe;
use self::topology::Topology;
use crate::Generator;
use crate::kinds::{PieceKind, PieceKinds};

/// In instructions. Each takes some tens of milliseconds at most.
const PROBE_WORK: i64 = 1_500_000;
const SURVEY_WORK: i64 = 3_000_000;
/// A random game that costs more than this gives too few samples to judge moves by.
const DEAREST_PLAYOUT: u64 = 1_400_000;
/// In moves of a position.
const NARROW: f32 = 5.0;

pub(crate) struct Study {
    pub rules: Arc<Rules>,
    pub kinds: PieceKinds,
    pub start: Setup,
    pub contestants: Vec<Player>,
    pub hints: Hints,
    pub aims: Aims,
    pub crossings: Vec<crossings::Crossing>,
    pub probe: Probe,
    pub topology: Topology,
    /// By kind.
    pub movements: Vec<Movement>,
    pub values: Vec<f32>,
    pub playout_cap: usize,
    /// The least value of the clock that can end the game.
    pub clock_limit: i32,
}

impl Study {
    /// `deadline` gives the moment by which a share of the time, one over its argument, has gone.
    pub fn new(
        machine: &Machine,
        hints: Hints,
        generator: &mut Generator,
        deadline: impl Fn(u32) -> Option<Instant>,
    ) -> Study {
        let (rules, start) = (machine.program().rules().clone(), machine.setup());
        let probe = Probe::run(machine, generator, &mut Effort::new(PROBE_WORK, deadline(2)));
        let movements =
            movement::survey(machine, &probe, generator, &mut Effort::new(SURVEY_WORK, deadline(1)));
        let (aims, kinds) = (Aims::new(&rules, &start), PieceKinds::new(&rules));
        let mut values = values::values(&rules, &start, &movements, &probe, &aims);
        for &(piece, value) in &hints.values {
            rules.players.ids().for_each(|owner| values[kinds.of(owner, piece)] = value as f32);
        }
        Study {
            contestants: rules.contestants(),
            topology: Topology::new(&rules),
            crossings: crossings::crossings(&rules),
            playout_cap: Probe::cap(machine),
            clock_limit: aims::clock_limit(&rules),
            rules,
            kinds,
            start,
            hints,
            aims,
            probe,
            movements,
            values,
        }
    }

    /// What each piece that is in play is worth, in hundredths of the commonest. Royal pieces are left out.
    pub fn piece_values(&self) -> Vec<(PieceType, i32)> {
        let value = |piece: PieceType| {
            let owned = self.contestants.iter().map(|&owner| self.kinds.of(owner, piece));
            let owned: Vec<PieceKind> =
                owned.filter(|&kind| self.is_in_play(kind) && !self.aims.is_royal[kind]).collect();
            let seen = owned.iter().find(|&&kind| self.probe.is_seen[kind]).or(owned.first())?;
            let value = self.values[*seen].round() as i32;
            (value != 0).then_some((piece, value))
        };
        self.rules.piece_types.ids().filter_map(value).collect()
    }

    /// The search that suits the game: alpha-beta where a position can be judged by looking at it, and
    /// otherwise MCTS, provided that random games end and are cheap enough.
    pub fn method(&self, is_misled: bool) -> Method {
        if self.rules.hiding.is_some() {
            return Method::AlphaBeta;
        }
        let probe = &self.probe;
        // A board on which pieces are only placed fills up, even if the probe did not get that far.
        let playouts_tell = self.only_places() && probe.games <= 2
            || self.ends_by_passing()
            || 2 * probe.decided >= probe.games.max(1)
                && probe.work / u64::from(probe.games.max(1)) < DEAREST_PLAYOUT;
        // Many a random player only sets the board up or keeps the books.
        let is_plain_duel = self.contestants.len() == 2 && probe.rolls == 0;
        let suits_mcts = playouts_tell
            && !self.aims.has_royal()
            && (is_misled || !self.can_judge() || !is_plain_duel && self.aims.patterns.is_empty());
        self.hints.method.unwrap_or(if suits_mcts { Method::Mcts } else { Method::AlphaBeta })
    }

    /// Whether the evaluation has some measure of progress.
    pub fn can_judge(&self) -> bool {
        let aims = &self.aims;
        let arrivals = aims.destinations.iter().flat_map(|destination| &destination.kinds);
        !self.hints.terms.is_empty()
            || self.is_about_force()
            || aims.counts_pieces && self.probe.flips > 0
            || self.is_narrow_count()
            || !aims.patterns.is_empty()
            || aims
                .quantities
                .iter()
                .any(|(_, it)| self.probe.tallies > 0 || !matches!(it, Quantity::Counter(_)))
            || aims.needs_moves > 0.0 && self.has_mobile_pieces()
            || arrivals.into_iter().any(|&kind| self.movements[kind].is_mobile())
    }

    /// Whether pieces that move are won and lost, where more of them can hardly be a handicap.
    pub fn is_about_force(&self) -> bool {
        self.is_about_material() && self.has_mobile_pieces()
    }

    /// Whether any move takes, promotes, scores or nears a goal, as far as the probe can tell.
    pub fn has_sharp_moves(&self) -> bool {
        let promotes = |movement: &Movement| movement.spots.values().any(|spot| !spot.promotions.is_empty());
        self.probe.games < 2
            || self.probe.is_taken.contains(&true)
            || self.probe.tallies > 0
            || self.aims.has_check
            || !self.aims.destinations.is_empty()
            || self.movements.iter().any(promotes)
    }

    /// Whether the board fills up round pieces that must keep moving.
    pub fn is_about_room(&self) -> bool {
        self.aims.needs_moves > 0.0 && !self.is_about_material() && 8 * self.probe.arrivals > self.probe.moves
    }

    /// Whether pieces are only ever placed, until the players choose to pass.
    pub fn ends_by_passing(&self) -> bool {
        let may_pass =
            self.rules.may_pass.is_some() || self.rules.options.pass_turn == zrf_rules::PassTurn::Always;
        may_pass && self.only_places()
    }

    pub fn only_places(&self) -> bool {
        self.probe.tallies == 0 && !self.has_mobile_pieces()
    }

    /// Whether pieces that are taken go to their captor's hand.
    pub fn has_hands(&self) -> bool {
        self.rules.piece_types.ids().any(|piece| self.rules.piece(piece).captured_as.is_some())
    }

    pub fn has_mobile_pieces(&self) -> bool {
        self.movements.iter().any(Movement::is_mobile)
    }

    /// Whether the pieces are counted in the end, and there are so few moves that a search sees far, as in a mancala. That makes up
    /// for an evaluation that says little of the next move.
    pub fn is_narrow_count(&self) -> bool {
        self.aims.counts_pieces && self.probe.branching() < NARROW
    }

    pub fn is_in_play(&self, kind: PieceKind) -> bool {
        self.probe.is_seen[kind] || self.rules.piece(self.kinds.piece(kind)).appears
    }

    /// Whether pieces are won and lost, and worth having.
    pub fn is_about_material(&self) -> bool {
        !self.aims.is_misere && (self.probe.captures > 0 || self.aims.has_check)
    }

    pub fn weight(&self, aspect: Aspect) -> f32 {
        self.hints.weights.iter().rfind(|hint| hint.0 == aspect).map_or(1.0, |hint| hint.1 as f32 / 100.0)
    }
}
