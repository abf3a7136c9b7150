//! Step 5 for goals: one that was unmet before a turn can be met only where the turn changed something.

use zrf_rules::goal::{Goal, Occupant, trace_pattern};
use zrf_rules::{Id, Player, Pos, Rules};

use crate::fault::Result;
use crate::flow::{Facts, fits};
use crate::runner::Runner;
use crate::shape::Shape;

/// Triggers for one game. Goals past it are tested after every turn.
const TRIGGERS: usize = 1_000_000;

/// A goal that ends the game by itself, for one player.
struct Watched {
    goal: Goal,
    player: Player,
}

/// A reason to test a goal when one position changes.
#[derive(Clone, Copy)]
struct Trigger {
    watched: u32,
    /// For a `relative-config`: what the position must now hold, and where the pattern then starts.
    pattern: Option<(Occupant, Pos)>,
}

pub(crate) struct GoalWatch {
    /// With no player, the goal is for whoever has moved.
    always: Vec<(Goal, Option<Player>)>,
    watched: Vec<Watched>,
    /// By position.
    triggers: Vec<Vec<Trigger>>,
    trigger_count: usize,
}

impl GoalWatch {
    pub fn new(rules: &Rules, conditions: &[usize]) -> GoalWatch {
        let triggers = vec![Vec::new(); rules.board.positions.len()];
        let mut watch = GoalWatch { always: Vec::new(), watched: Vec::new(), triggers, trigger_count: 0 };
        for condition in conditions.iter().map(|&index| &rules.end_conditions[index]) {
            match &condition.players {
                Some(players) => players.iter().for_each(|&player| watch.add(rules, &condition.goal, player)),
                None => watch.always.push((condition.goal.clone(), None)),
            }
        }
        watch
    }

    fn add(&mut self, rules: &Rules, goal: &Goal, player: Player) {
        if let Goal::Any(alternatives) = goal {
            return alternatives.iter().for_each(|goal| self.add(rules, goal, player));
        }
        let found = if self.trigger_count < TRIGGERS { triggers(rules, goal, player) } else { None };
        let Some(found) = found else { return self.always.push((goal.clone(), Some(player))) };
        self.trigger_count += found.len();
        for (pos, pattern) in found {
            self.triggers[pos.index()].push(Trigger { watched: self.watched.len() as u32, pattern });
        }
        self.watched.push(Watched { goal: goal.clone(), player });
    }
}

type Triggers = Vec<(Pos, Option<(Occupant, Pos)>)>;

/// The positions that a goal reads, if it reads nothing else.
fn triggers(rules: &Rules, goal: &Goal, player: Player) -> Option<Triggers> {
    let mut found = Triggers::new();
    if let Goal::RelativeConfig(pattern) = goal {
        for start in rules.board.positions.ids() {
            let before = found.len();
            let stays_on_board = trace_pattern(&rules.board, pattern, player, start, |at, wanted| {
                found.push((at, Some((wanted, start))));
                true
            });
            found.truncate(if stays_on_board { usize::MAX } else { before });
            if found.len() > TRIGGERS {
                return None;
            }
        }
        return Some(found);
    }
    let mut is_local = true;
    goal.leaves(&mut |leaf| match leaf {
        Goal::AbsoluteConfig(_, areas) => {
            found.extend(
                areas.iter().flat_map(|place| place.positions(&rules.board, player)).map(|&pos| (pos, None)),
            );
        }
        _ => is_local = false,
    });
    found.sort_unstable_by_key(|trigger| trigger.0);
    found.dedup();
    is_local.then_some(found)
}

impl<S: Shape> Runner<'_, S> {
    /// Whether this turn has met some goal. Which one decides is left to the full test.
    #[inline(always)]
    pub fn may_have_met_goal(&mut self, watch: &GoalWatch, mover: Player) -> Result<bool> {
        for (goal, player) in &watch.always {
            if self.holds(goal, player.unwrap_or(mover), Facts::default())? {
                return Ok(true);
            }
        }
        for index in 0..if watch.watched.is_empty() { 0 } else { self.state.touched_this_turn().len() } {
            let (pos, _) = self.state.touched_this_turn()[index];
            for trigger in &watch.triggers[pos.index()] {
                if self.fires(&watch.watched[trigger.watched as usize], trigger, pos)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn fires(&mut self, Watched { goal, player }: &Watched, trigger: &Trigger, pos: Pos) -> Result<bool> {
        let (Goal::RelativeConfig(pattern), Some((wanted, start))) = (goal, trigger.pattern) else {
            return self.holds(goal, *player, Facts::default());
        };
        let fits_at = |at, wanted| fits(wanted, self.state.cell(at), *player);
        Ok(fits_at(pos, wanted) && trace_pattern(&self.program.rules.board, pattern, *player, start, fits_at))
    }
}
