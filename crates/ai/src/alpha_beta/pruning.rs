//! Which short cuts a search may take. Each assumes something of the game, and is allowed only where
//! the rules and the study bear that out.

use zrf_rules::MaximalCaptures;

use crate::study::Study;
use crate::{Feature, Settings};

#[derive(Clone, Copy)]
pub(super) struct Pruning {
    pub table: bool,
    pub quiescence: bool,
    pub history: bool,
    /// Assumes that two players alternate, and that a move is better than none.
    pub null_move: bool,
    /// Assumes nothing: a move that surprises is searched again.
    pub reductions: bool,
    /// Assumes that only taking or promoting changes the evaluation by much.
    pub futility: bool,
    /// Assumes too that no quiet move wins without warning.
    pub skips_quiet_moves: bool,
    /// Assumes that each side may take back, or not, as it likes.
    pub exchanges: bool,
    /// Where taking can be compulsory, nobody can be said to stand still.
    pub has_forced_moves: bool,
    pub has_check: bool,
    /// Whether having no move must be noticed even at the horizon.
    pub minds_stalemate: bool,
    /// Whether nothing within the depth is left out.
    pub is_exact: bool,
}

impl Pruning {
    pub fn new(study: &Study, settings: &Settings) -> Pruning {
        let (rules, aims) = (&study.rules, &study.aims);
        let alternates = study.contestants.len() == 2
            && rules.next_turn.is_none()
            && (rules.repeat_from..rules.turns.len()).all(|turn| {
                let actor = rules.turns[turn].actor;
                !rules.is_random(actor) && actor != rules.turns[rules.turn_after(turn)].actor
            });
        let is_sharp = study.has_sharp_moves();
        let has_forced_moves =
            is_sharp && (rules.priorities > 0 || rules.options.maximal_captures != MaximalCaptures::Off);
        let is_calm = alternates && study.is_about_material() && !has_forced_moves;
        let wins_only_by_force = aims.has_royal()
            && aims.destinations.is_empty()
            && aims.patterns.is_empty()
            && aims.quantities.is_empty();
        Pruning {
            table: settings.uses(Feature::Table),
            quiescence: is_sharp && settings.uses(Feature::Quiescence),
            history: settings.uses(Feature::History),
            null_move: is_calm && settings.uses(Feature::NullMove),
            reductions: settings.uses(Feature::Reductions),
            futility: is_calm && settings.uses(Feature::Futility),
            skips_quiet_moves: is_calm && wins_only_by_force && settings.uses(Feature::Futility),
            exchanges: is_calm,
            has_forced_moves,
            has_check: aims.has_check,
            minds_stalemate: aims.needs_moves != 0.0 && !aims.has_check,
            is_exact: false,
        }
    }

    /// For a search that must miss nothing within its depth.
    pub fn exact(self) -> Pruning {
        Pruning {
            null_move: false,
            reductions: false,
            futility: false,
            skips_quiet_moves: false,
            minds_stalemate: true,
            is_exact: true,
            ..self
        }
    }
}
