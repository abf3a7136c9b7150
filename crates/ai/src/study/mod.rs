//! What the opponent finds out about a game before it plays: from the goals, from a few random games,
//! and from trying each piece on the board.

pub(crate) mod aims;
mod effort;
pub(crate) mod geometry;
pub(crate) mod movement;
mod probe;
mod trial;
pub(crate) mod values;

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use rand::SeedableRng;
use zrf_rules::hints::{Aspect, Hints, Method};
use zrf_rules::{Id, PieceType, Player, Rules};
use zrf_vm::{Machine, Setup};

use self::aims::{Aims, Quantity};
use self::effort::Effort;
use self::geometry::Geometry;
use self::movement::Movement;
use self::probe::Probe;
use crate::Generator;
use crate::eval::Model;
use crate::kinds::{Kind, Kinds};

/// In instructions. Each takes some tens of milliseconds at most.
const PROBE_WORK: i64 = 1_500_000;
const TRIAL_WORK: i64 = 1_500_000;
const SURVEY_WORK: i64 = 3_000_000;
/// A random game that costs more than this gives too few samples to judge moves by.
const DEAREST_PLAYOUT: u64 = 1_400_000;

/// All that is known of one game. It is the same each time, and opponents share it.
pub struct Knowledge {
    pub(crate) rules: Arc<Rules>,
    pub(crate) kinds: Kinds,
    pub(crate) start: Setup,
    pub(crate) contestants: Vec<Player>,
    pub(crate) hints: Hints,
    pub(crate) aims: Aims,
    pub(crate) probe: Probe,
    pub(crate) geometry: Geometry,
    /// By kind.
    pub(crate) movements: Vec<Movement>,
    pub(crate) values: Vec<f32>,
    pub(crate) playout_cap: usize,
    /// The least value of the clock that can end the game.
    pub(crate) clock_limit: i32,
    /// Whether a trial has shown the evaluation to be no guide.
    is_misled: bool,
    /// By the player whose point of view it takes.
    models: Vec<OnceLock<Model>>,
}

impl Knowledge {
    /// Studies the game that a machine plays. With a time, rules that are very slow are studied less.
    pub fn study(game: &Machine, hints: Hints, time: Option<Duration>) -> Knowledge {
        let rules = game.program().rules().clone();
        // What the study costs decides how far it goes, and that must not depend on the tier.
        let program = Arc::new(game.program().on_fast_tier());
        let mut machine = Machine::new(program.clone());
        // An editor's empty board says nothing of the position that has been set up on it.
        if rules.setup.is_empty() && rules.reserves.is_empty() {
            machine = Machine::from_setup(program, &game.setup());
        }
        let (began, start) = (Instant::now(), machine.setup());
        let deadline = |share: u32| time.and_then(|time| began.checked_add(time / share));
        let mut generator = Generator::seed_from_u64(0);
        let probe = Probe::run(&machine, &mut generator, &mut Effort::new(PROBE_WORK, deadline(2)));
        let movements =
            movement::survey(&machine, &probe, &mut generator, &mut Effort::new(SURVEY_WORK, deadline(1)));
        let (aims, kinds) = (Aims::new(&rules, &start), Kinds::new(&rules));
        let mut values = values::values(&rules, &start, &movements, &probe, &aims);
        for &(piece, value) in &hints.values {
            rules.players.ids().for_each(|owner| values[kinds.of(owner, piece)] = value as f32);
        }
        let mut knowledge = Knowledge {
            is_misled: false,
            contestants: rules.contestants(),
            geometry: Geometry::new(&rules),
            playout_cap: Probe::cap(&machine),
            clock_limit: aims::clock_limit(&rules),
            models: rules.players.ids().map(|_| OnceLock::new()).collect(),
            rules,
            kinds,
            start,
            hints,
            aims,
            probe,
            movements,
            values,
        };
        if knowledge.method() == Method::AlphaBeta
            && knowledge.can_judge()
            && !knowledge.is_about_force()
            && knowledge.hints.terms.is_empty()
        {
            let effort = &mut Effort::new(TRIAL_WORK, deadline(1));
            knowledge.is_misled = trial::evaluation_misleads(&knowledge, &machine, &mut generator, effort);
        }
        knowledge
    }

    /// What each piece that is in play is worth, in hundredths of the commonest. Royal pieces are left out.
    pub fn piece_values(&self) -> Vec<(PieceType, i32)> {
        let value = |piece: PieceType| {
            let owned = self.contestants.iter().map(|&owner| self.kinds.of(owner, piece));
            let owned: Vec<Kind> =
                owned.filter(|&kind| self.is_in_play(kind) && !self.aims.is_royal[kind]).collect();
            let seen = owned.iter().find(|&&kind| self.probe.is_seen[kind]).or(owned.first())?;
            Some((piece, self.values[*seen].round() as i32)).filter(|(_, value)| *value != 0)
        };
        self.rules.piece_types.ids().filter_map(value).collect()
    }

    /// The search that suits the game: alpha-beta where a position can be judged by looking at it, and
    /// otherwise MCTS, provided that random games end and are cheap enough.
    pub fn method(&self) -> Method {
        let probe = &self.probe;
        // A board on which pieces are only placed fills up, even if the probe did not get that far.
        let playouts_tell = self.only_places() && probe.games <= 2
            || self.ends_by_passing()
            || 2 * probe.decided >= probe.games.max(1)
                && probe.work / u64::from(probe.games.max(1)) < DEAREST_PLAYOUT;
        let has_dice = self.rules.turns.iter().any(|turn| self.rules.is_random(turn.actor));
        let is_plain_duel = self.contestants.len() == 2 && !has_dice;
        let suits_mcts = playouts_tell
            && !self.aims.is_royal.contains(&true)
            && (self.is_misled || !self.can_judge() || !is_plain_duel && self.aims.patterns.is_empty());
        self.hints.method.unwrap_or(if suits_mcts { Method::Mcts } else { Method::AlphaBeta })
    }

    /// Whether the evaluation has some measure of progress.
    fn can_judge(&self) -> bool {
        let aims = &self.aims;
        let arrivals = aims.destinations.iter().flat_map(|destination| &destination.kinds);
        !self.hints.terms.is_empty()
            || self.is_about_force()
            || aims.counts_pieces && self.probe.flips > 0
            || !aims.patterns.is_empty()
            || aims
                .quantities
                .iter()
                .any(|(_, it)| self.probe.tallies > 0 || !matches!(it, Quantity::Counter(_)))
            || aims.needs_moves > 0.0 && self.movements.iter().any(Movement::is_mobile)
            || arrivals.into_iter().any(|&kind| self.movements[kind].is_mobile())
    }

    /// Whether pieces that move are won and lost, where more of them can hardly be a handicap.
    fn is_about_force(&self) -> bool {
        self.is_about_material() && self.movements.iter().any(Movement::is_mobile)
    }

    /// Whether pieces are only ever placed, until the players choose to pass.
    pub(crate) fn ends_by_passing(&self) -> bool {
        let may_pass =
            self.rules.may_pass.is_some() || self.rules.options.pass_turn == zrf_rules::PassTurn::Always;
        may_pass && self.only_places()
    }

    pub(crate) fn only_places(&self) -> bool {
        self.probe.tallies == 0 && !self.movements.iter().any(Movement::is_mobile)
    }

    pub(crate) fn is_in_play(&self, kind: Kind) -> bool {
        self.probe.is_seen[kind] || self.rules.piece(self.kinds.piece(kind)).appears
    }

    /// Whether pieces are won and lost, and worth having.
    pub(crate) fn is_about_material(&self) -> bool {
        !self.aims.is_misere && (self.probe.captures > 0 || self.aims.has_check)
    }

    pub(crate) fn weight(&self, aspect: Aspect) -> f32 {
        self.hints.weights.iter().rfind(|hint| hint.0 == aspect).map_or(1.0, |hint| hint.1 as f32 / 100.0)
    }

    pub(crate) fn model(&self, player: Player) -> &Model {
        self.models[player.index()].get_or_init(|| Model::new(self, player))
    }
}
