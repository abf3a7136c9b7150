//! A guess at how far a position is from a player's goals, made from the goals and the board's links.

use std::sync::{Arc, OnceLock};

use zrf_rules::goal::{Area, Award, Goal, Occupant, PatternItem, Whose};
use zrf_rules::graph::steps_from;
use zrf_rules::{Id, Player, Pos, Rules};
use zrf_vm::Setup;

use crate::puzzle::routes::Routes;

/// The distance to a position that no links lead to, or from a piece that is not on the board.
const FAR: u16 = 30;
/// What each unmet part of a goal adds, besides the steps to it.
const UNMET: u32 = 4;
/// Boards past this many positions are not mapped.
const MAPPED: usize = 4_000;

pub(crate) struct Distance {
    rules: Arc<Rules>,
    player: Player,
    /// By target, the steps to it from each position.
    steps: Vec<OnceLock<Vec<u16>>>,
    /// For each type that a goal wants none of.
    pub(super) routes: Vec<Routes>,
    /// What an unfilled place adds to the steps to it.
    pub unmet: u32,
}

impl Distance {
    pub fn new(rules: Arc<Rules>, player: Player) -> Distance {
        let positions = rules.board.positions.len();
        let mut routes: Vec<Routes> = Vec::new();
        for (goal, _) in wanted_goals(&rules, player) {
            goal.leaves(&mut |leaf| {
                if let Goal::PiecesRemaining(0, Some(piece)) | Goal::TotalPieceCount(0, Some(piece)) = *leaf
                    && positions <= MAPPED
                    && routes.iter().all(|known| known.piece != piece)
                {
                    routes.push(Routes::new(piece, positions));
                }
            });
        }
        Distance { steps: vec![OnceLock::new(); positions], routes, rules, player, unmet: UNMET }
    }

    pub fn of(&self, setup: &Setup) -> u32 {
        let goals = wanted_goals(&self.rules, self.player);
        let nearest = goals.map(|(goal, player)| self.to_goal(goal, player, setup)).min().unwrap_or(0);
        nearest + self.routes.iter().map(|routes| routes.steps_left(setup)).sum::<u32>()
    }

    fn to_goal(&self, goal: &Goal, player: Player, setup: &Setup) -> u32 {
        let count = |owner: Option<Player>, piece: Option<_>| {
            let counted = setup.pieces().filter(|(_, found)| {
                owner.is_none_or(|owner| owner == found.owner)
                    && piece.is_none_or(|piece| piece == found.piece)
            });
            counted.count() as u32
        };
        match goal {
            Goal::All(goals) => goals.iter().map(|goal| self.to_goal(goal, player, setup)).sum(),
            Goal::Any(goals) => goals.iter().map(|goal| self.to_goal(goal, player, setup)).min().unwrap_or(0),
            Goal::PiecesRemaining(wanted, piece) => {
                count(Some(player), *piece).abs_diff(*wanted).min(u16::MAX.into()) * UNMET
            }
            Goal::TotalPieceCount(wanted, piece) => {
                count(None, *piece).abs_diff(*wanted).min(u16::MAX.into()) * UNMET
            }
            Goal::AbsoluteConfig(occupants, areas) => self.to_fill(occupants, areas, player, setup),
            Goal::RelativeConfig(pattern) => {
                let starts = self.rules.board.positions.ids();
                starts.filter_map(|start| self.misfits(pattern, start, player, setup)).min().unwrap_or(0)
                    * UNMET
            }
            // Nothing is known of how near the others are.
            _ => 0,
        }
    }

    /// Gives each unfilled area the nearest fitting piece that no other area has.
    fn to_fill(&self, occupants: &[Occupant], areas: &[Area], player: Player, setup: &Setup) -> u32 {
        let fits_at = |pos: Pos| occupants.iter().any(|&wanted| fits(wanted, setup, pos, player));
        if areas.iter().all(|area| area.positions(&self.rules.board, player).iter().any(|&at| fits_at(at))) {
            return 0;
        }
        let mut spare: Vec<Pos> = setup.pieces().map(|(at, _)| at).filter(|&at| fits_at(at)).collect();
        let mut unfilled = Vec::new();
        for places in areas.iter().map(|area| area.positions(&self.rules.board, player)) {
            match places.iter().find(|&&pos| fits_at(pos)) {
                Some(filled) => spare.retain(|pos| pos != filled),
                None => unfilled.push(places),
            }
        }
        let mut cost = |places: &[Pos]| {
            let steps = |from: Pos| {
                places.iter().map(|&target| self.steps_between(from, target)).min().unwrap_or(FAR)
            };
            let nearest = (0..spare.len()).min_by_key(|&index| steps(spare[index]));
            self.unmet + u32::from(nearest.map_or(FAR, |index| steps(spare.swap_remove(index))))
        };
        unfilled.into_iter().map(&mut cost).sum()
    }

    /// The parts of a pattern that do not fit from `start`, if it stays on the board.
    fn misfits(&self, pattern: &[PatternItem], start: Pos, player: Player, setup: &Setup) -> Option<u32> {
        let mut misfits = 0;
        let count = |at, wanted| {
            misfits += u32::from(!fits(wanted, setup, at, player));
            true
        };
        zrf_rules::goal::trace_pattern(&self.rules.board, pattern, player, start, count).then_some(misfits)
    }

    fn steps_between(&self, from: Pos, target: Pos) -> u16 {
        let board = &self.rules.board;
        if board.positions.len() > MAPPED {
            return FAR;
        }
        let map = || {
            let steps = steps_from(board.positions.len(), [target.index()], |at| {
                board.neighbours(Pos::new(at)).map(Id::index)
            });
            steps.into_iter().map(|count| count.unwrap_or(FAR)).collect()
        };
        self.steps[target.index()].get_or_init(map)[from.index()]
    }
}

/// The goals that would win for a player, each with the player that it is about.
pub(crate) fn wanted_goals(rules: &Rules, solver: Player) -> impl Iterator<Item = (&Goal, Player)> {
    rules.end_conditions.iter().flat_map(move |condition| {
        let applies = move |&player: &Player| condition.applies_to(player);
        // Someone else's loss is a win too.
        let wins = move |player: &Player| {
            [Award::Count, if *player == solver { Award::Win } else { Award::Loss }]
                .contains(&condition.result)
        };
        rules.players.ids().filter(applies).filter(wins).map(|player| (&condition.goal, player))
    })
}

pub(super) fn fits(wanted: Occupant, setup: &Setup, at: Pos, player: Player) -> bool {
    let is_owned_right =
        |owner: Player| wanted.whose == Whose::Anyone || (owner == player) == (wanted.whose == Whose::Own);
    setup.at(at).is_some_and(|found| found.piece == wanted.piece && is_owned_right(found.owner))
        != wanted.negated
}
