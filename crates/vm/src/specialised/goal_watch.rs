//! Step 5 for goals: one that was unmet before a turn can be met only where the turn changed something.

use zrf_rules::goal::{Goal, Occupant, trace_pattern};
use zrf_rules::{Id, Player, Pos, Rules};

use super::goal_masks::{Formations, Gate};
use crate::fault::Result;
use crate::flow::{Facts, fits};
use crate::runner::Runner;
use crate::shape::Shape;

/// Triggers for one game. Goals past it are tested after every turn.
const TRIGGERS: usize = 1_000_000;

/// An index among the end conditions, and for whom it is met.
pub(crate) type Claim = (usize, Player);

/// The end conditions that a turn has met.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Met {
    None,
    One(Claim),
    Several,
}

/// A goal that ends the game by itself, for one player.
struct Watched {
    goal: Goal,
    claim: Claim,
}

/// A goal that is tested after every turn.
struct Standing {
    gate: Gate,
    goal: Goal,
    condition: usize,
    /// With none, it is for whoever has moved.
    player: Option<Player>,
}

/// A reason to test a goal when one position changes.
#[derive(Clone, Copy)]
struct Trigger {
    watched: u32,
    /// For a `relative-config`: what the position must now hold, and where the pattern then starts.
    pattern: Option<(Occupant, Pos)>,
}

pub(crate) struct GoalWatch {
    standing: Vec<Standing>,
    formations: Formations,
    watched: Vec<Watched>,
    /// By position.
    triggers: Vec<Vec<Trigger>>,
    trigger_count: usize,
}

impl GoalWatch {
    pub fn new(rules: &Rules, conditions: &[usize]) -> GoalWatch {
        let triggers = vec![Vec::new(); rules.board.positions.len()];
        let formations = Formations::default();
        let mut watch =
            GoalWatch { standing: Vec::new(), formations, watched: Vec::new(), triggers, trigger_count: 0 };
        for &index in conditions {
            let condition = &rules.end_conditions[index];
            match &condition.players {
                Some(players) => {
                    players.iter().for_each(|&player| watch.add(rules, &condition.goal, index, Some(player)))
                }
                None => watch.add(rules, &condition.goal, index, None),
            }
        }
        watch.formations.even_out();
        watch
    }

    fn add(&mut self, rules: &Rules, goal: &Goal, condition: usize, player: Option<Player>) {
        if let Goal::Any(alternatives) = goal {
            return alternatives.iter().for_each(|goal| self.add(rules, goal, condition, player));
        }
        let fixed = player.filter(|_| self.trigger_count < TRIGGERS);
        if let Some(count) = fixed.and_then(|player| self.formations.add(rules, goal, (condition, player))) {
            self.trigger_count += count;
        } else if let Some((found, player)) =
            fixed.and_then(|player| Some((triggers(rules, goal, player)?, player)))
        {
            self.trigger_count += found.len();
            for (pos, pattern) in found {
                self.triggers[pos.index()].push(Trigger { watched: self.watched.len() as u32, pattern });
            }
            self.watched.push(Watched { goal: goal.clone(), claim: (condition, player) });
        } else {
            self.standing.push(Standing {
                gate: Gate::of(rules, goal),
                goal: goal.clone(),
                condition,
                player,
            });
        }
    }
}

impl Met {
    #[inline(always)]
    pub(super) fn add(&mut self, claim: Claim) {
        *self = if [Met::None, Met::One(claim)].contains(self) { Met::One(claim) } else { Met::Several };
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
    /// Whether no goal holds, of those that are tested only where a turn changes something.
    pub fn are_unmet(&mut self, watch: &GoalWatch) -> bool {
        watch.formations.are_unmet::<S>(self.state)
            && watch.watched.iter().all(|Watched { goal, claim }| {
                matches!(self.holds(goal, claim.1, Facts::default()), Ok(false))
            })
    }

    /// Provided that none was met before this turn.
    #[inline(always)]
    pub fn newly_met(&mut self, watch: &GoalWatch, mover: Player) -> Result<Met> {
        let mut met = Met::None;
        for Standing { gate, goal, condition, player } in &watch.standing {
            let player = player.unwrap_or(mover);
            if gate.is_open::<S>(self.state, player) && self.holds(goal, player, Facts::default())? {
                met.add((*condition, player));
            }
        }
        watch.formations.find::<S>(self.state, &mut met);
        // A bit for each of the first goals that has been tested as a whole.
        let mut tested = 0;
        for index in 0..if watch.watched.is_empty() { 0 } else { self.state.touched_this_turn().len() } {
            let (pos, _) = self.state.touched_this_turn()[index];
            for trigger in &watch.triggers[pos.index()] {
                let watched = &watch.watched[trigger.watched as usize];
                let bit = u128::from(trigger.pattern.is_none()).unbounded_shl(trigger.watched);
                if tested & bit == 0 && self.fires(watched, trigger, pos)? {
                    met.add(watched.claim);
                }
                tested |= bit;
            }
        }
        Ok(met)
    }

    #[inline(always)]
    fn fires(&mut self, watched: &Watched, trigger: &Trigger, pos: Pos) -> Result<bool> {
        let (goal, player) = (&watched.goal, watched.claim.1);
        let (Goal::RelativeConfig(pattern), Some((wanted, start))) = (goal, trigger.pattern) else {
            return self.holds(goal, player, Facts::default());
        };
        let fits_at = |at, wanted| fits(wanted, self.state.cell(at), player);
        Ok(fits_at(pos, wanted) && trace_pattern(&self.program.rules.board, pattern, player, start, fits_at))
    }
}
