//! All that the opponent knows of a game: its study, and the evaluation that is made from that.

mod trial;

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use rand::SeedableRng;
use zrf_game::{Error, Game};
use zrf_rules::hints::{Hints, Method};
use zrf_rules::{Id, PieceType, Player};
use zrf_vm::Machine;

use crate::Generator;
use crate::eval::Model;
use crate::eval::Position;
use crate::learnt::Weights;
use crate::study::Study;
use crate::study::effort::Effort;

/// In instructions: some tens of milliseconds at most.
const TRIAL_WORK: i64 = 1_500_000;

/// It is the same each time, and opponents share it.
#[derive(Clone)]
pub struct Knowledge {
    pub(crate) study: Arc<Study>,
    weights: Option<Arc<Weights>>,
    /// Whether a trial has shown the evaluation to be no guide.
    is_misled: bool,
    /// By the player whose point of view it takes.
    models: Arc<[OnceLock<Model>]>,
}

impl Knowledge {
    /// The [`study`](Self::study) of a game with its own hints, and all that has been learnt of it.
    pub fn of_game(game: &Game, time: Option<Duration>) -> Result<Knowledge, Error> {
        Knowledge::study(game.machine(), game.rules().hints.clone(), time).with_learnt(game)
    }

    /// Adds the weights that were found with the game, if any were.
    pub fn with_learnt(self, game: &Game) -> Result<Knowledge, Error> {
        Ok(self.with_weights(game.learnt()?.map(|file| Weights::from_file(file, game)).transpose()?))
    }

    pub fn with_weights(&self, weights: Option<Weights>) -> Knowledge {
        Knowledge { weights: weights.map(Arc::new), ..self.clone() }
    }

    pub fn weights(&self) -> Option<&Weights> {
        self.weights.as_deref()
    }

    /// How many moves a position has, on average.
    pub fn branching(&self) -> f32 {
        self.study.probe.branching()
    }

    pub(crate) fn position(&self, machine: &Machine, player: Player) -> Position<'_> {
        Position::new(machine.clone(), self.model(player)).with(self.weights().filter(|it| it.games > 0))
    }

    /// Studies the game that a machine plays. With a time, rules that are very slow are studied less.
    pub fn study(game: &Machine, hints: Hints, time: Option<Duration>) -> Knowledge {
        // What the study costs decides how far it goes, and that must not depend on the tier.
        let (rules, program) = (game.rules(), Arc::new(game.program().on_fast_tier()));
        // An editor's empty board says nothing of the position that has been set up on it.
        let is_editor = rules.setup.is_empty() && rules.reserves.is_empty() && rules.hiding.is_none();
        let machine =
            if is_editor { Machine::from_setup(program, &game.setup()) } else { Machine::new(program) };
        let (began, generator) = (Instant::now(), &mut Generator::seed_from_u64(0));
        let deadline = |share: u32| began.checked_add(time? / share);
        let models = rules.players.ids().map(|_| OnceLock::new()).collect();
        let mut knowledge = Knowledge {
            study: Arc::new(Study::new(&machine, hints, generator, deadline)),
            weights: None,
            is_misled: false,
            models,
        };
        let study = &knowledge.study;
        if knowledge.method() == Method::AlphaBeta
            && study.can_judge()
            && !study.is_about_force()
            && !study.is_narrow_count()
            && study.hints.terms.is_empty()
        {
            let (model, effort) =
                (|player| knowledge.model(player), &mut Effort::new(TRIAL_WORK, deadline(1)));
            knowledge.is_misled = trial::evaluation_misleads(study, model, &machine, generator, effort);
        }
        knowledge
    }

    /// What each piece that is in play is worth, in hundredths of the commonest. Royal pieces are left out.
    pub fn piece_values(&self) -> Vec<(PieceType, i32)> {
        self.study.piece_values()
    }

    /// The search that suits the game.
    pub fn method(&self) -> Method {
        self.weights().and_then(|weights| weights.method).unwrap_or_else(|| self.study.method(self.is_misled))
    }

    pub(crate) fn model(&self, player: Player) -> &Model {
        self.models[player.index()].get_or_init(|| Model::new(&self.study, player))
    }
}
