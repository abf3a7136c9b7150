//! How the game ends: board goals first, then repetition, then having no move.

use zrf_rules::goal::{Award, Goal};
use zrf_rules::{Id, PassTurn, PieceType, Player, Rules};

use super::{Duplicates, Facts};
use crate::fault::Result;
use crate::runner::Runner;
use crate::shape::Shape;
use crate::specialised::{GoalWatch, Met};

/// What the end of a game means for one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    Win,
    Loss,
    Draw,
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    Goal,
    Repetition,
    Stalemate,
    Checkmate,
}

/// The first condition that is met ends the game for all: if one player wins the others lose, and
/// if one loses the others win. Those who left the game before that have lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outcome {
    player: Player,
    verdict: Verdict,
    /// A bit for each player who has been eliminated.
    left: u16,
    pub cause: Cause,
}

impl Outcome {
    pub fn verdict(self, player: Player) -> Verdict {
        match (self.verdict, player == self.player) {
            _ if self.left.unbounded_shr(player.index() as u32) & 1 != 0 => Verdict::Loss,
            (Verdict::Win, false) => Verdict::Loss,
            (Verdict::Loss, false) => Verdict::Win,
            (verdict, _) => verdict,
        }
    }
}

/// The end conditions, sorted by when they can be met. Each list holds indexes, in file order.
pub(crate) struct Endings {
    on_board: Vec<usize>,
    on_repetition: Vec<usize>,
    on_no_move: Vec<usize>,
    pub(super) contestants: Vec<Player>,
    pub has_board_goals: bool,
    pub reads_captures: bool,
    pub watches_repetition: bool,
    pub bans_repetition: bool,
    pub watches_checks: bool,
    pub castling_types: Vec<PieceType>,
    /// The passes in a row that bring about the count, where passing is free and so nobody is ever stalemated.
    pub passes_to_count: Option<usize>,
    watch: Option<GoalWatch>,
}

impl Endings {
    pub fn new(rules: &Rules, reads_passes: bool, is_specialised: bool) -> Endings {
        let mentioning = |wanted: fn(&Goal) -> bool| -> Vec<usize> {
            (0..rules.end_conditions.len())
                .filter(|&index| rules.end_conditions[index].goal.mentions(wanted))
                .collect()
        };
        let on_board = mentioning(|goal| !goal.reads_history() && !matches!(goal, Goal::Stalemated));
        let counts_when_stuck = mentioning(|goal| matches!(goal, Goal::Stalemated))
            .iter()
            .any(|&index| rules.end_conditions[index].result == Award::Count);
        let is_passing_free = rules.options.pass_turn == PassTurn::Always && rules.may_pass.is_none();
        let on_repetition = mentioning(Goal::reads_history);
        let contestants = rules.contestants();
        let bans_repetition = rules.repetition.count > 0 && rules.repetition.is_banned;
        Endings {
            bans_repetition,
            passes_to_count: (counts_when_stuck && is_passing_free && !reads_passes)
                .then_some(rules.turns.len() - rules.repeat_from),
            has_board_goals: !on_board.is_empty(),
            reads_captures: !mentioning(|goal| matches!(goal, Goal::Captured(_) | Goal::Checkmated(_)))
                .is_empty(),
            watches_repetition: rules.repetition.count > 0
                && !bans_repetition
                && (contestants.len() != 1 || !on_repetition.is_empty()),
            watches_checks: !mentioning(Goal::is_perpetual).is_empty(),
            castling_types: super::rights::castling_types(rules),
            watch: is_specialised.then(|| GoalWatch::new(rules, &on_board)),
            on_no_move: mentioning(|goal| matches!(goal, Goal::Stalemated | Goal::Checkmated(_))),
            on_board,
            on_repetition,
            contestants,
        }
    }

    fn is_puzzle(&self) -> bool {
        self.contestants.len() == 1
    }
}

impl<S: Shape> Runner<'_, S> {
    pub fn outcome(&mut self) -> Result<Option<Outcome>> {
        let mut list = self.scratch.take_list();
        let has_moves = self.legal::<true>(Duplicates::Keep, &mut list)? > 0 || !list.is_empty();
        self.scratch.return_list(list);
        if has_moves { Ok(None) } else { self.final_outcome() }
    }

    /// The outcome of a position that has no legal move. A selection screen has none.
    pub fn final_outcome(&mut self) -> Result<Option<Outcome>> {
        if self.state.header.outcome.is_some() || self.program.rules.options.selection_screen {
            return Ok(self.state.header.outcome);
        }
        let (met, cause) = self.test_no_move()?;
        Ok(met.or(Some(match self.program.endings.contestants[..] {
            [player] => self.ending(player, Verdict::Loss, cause),
            _ => self.ending(self.turn().actor, Verdict::Draw, cause),
        })))
    }

    /// Tests the conditions about having no move, for a position that has none.
    pub(super) fn test_no_move(&mut self) -> Result<(Option<Outcome>, Cause)> {
        let (rules, endings) = (&self.program.rules, &self.program.endings);
        let stuck = self.turn().actor;
        let mover = rules.turns[rules.turn_before(self.state.header.turn as usize)].actor;
        let checkmated = self.in_check(stuck)?;
        let facts = Facts { checkmated, stalemated: !checkmated, ..Facts::default() };
        let cause = if checkmated { Cause::Checkmate } else { Cause::Stalemate };
        Ok((self.first_met(&endings.on_no_move, mover, stuck, facts, cause)?, cause))
    }

    /// Spares the first turn of each playout a test of all the goals.
    pub fn note_unmet_goals(&mut self) {
        if let (Some(watch), false) = (&self.program.endings.watch, self.state.header.goals_were_unmet) {
            self.state.header.goals_were_unmet = self.are_unmet(watch);
        }
    }

    #[inline(always)]
    pub fn board_outcome(&mut self, mover: Player) -> Result<Option<Outcome>> {
        let endings = &self.program.endings;
        if let Some(watch) = &endings.watch
            && self.state.header.goals_were_unmet
        {
            match self.newly_met(watch, mover)? {
                Met::None => return Ok(None),
                Met::One((condition, player)) if self.program.rules.eliminated.is_none() => {
                    let result = self.program.rules.end_conditions[condition].result;
                    let awarded = self.award(result, self.principal(player, Cause::Goal))?;
                    return Ok(awarded.map(|(player, verdict)| self.ending(player, verdict, Cause::Goal)));
                }
                _ => {}
            }
        }
        self.first_met(&endings.on_board, mover, mover, Facts::default(), Cause::Goal)
    }

    /// For a position that has occurred often enough.
    #[cold]
    pub fn repetition_outcome(&mut self, mover: Player) -> Result<Option<Outcome>> {
        let (endings, cause) = (&self.program.endings, Cause::Repetition);
        let left_before = self.players_left();
        let facts = Facts { is_repetition: true, repeated: true, ..Facts::default() };
        let met = self.first_met(&endings.on_repetition, mover, mover, facts, cause)?;
        let is_drawn = !endings.is_puzzle() && self.players_left() == left_before;
        Ok(met.or(is_drawn.then(|| self.ending(mover, Verdict::Draw, cause))))
    }

    /// The first of the conditions that holds, trying `mover` first. The facts are about `subject`.
    /// Players who meet an `elimination-condition` on the way leave the game.
    #[inline(never)]
    fn first_met(
        &mut self,
        conditions: &[usize],
        mover: Player,
        subject: Player,
        facts: Facts,
        cause: Cause,
    ) -> Result<Option<Outcome>> {
        for condition in conditions.iter().map(|&index| &self.program.rules.end_conditions[index]) {
            let listed = condition.players.as_deref().unwrap_or(std::slice::from_ref(&mover));
            let others = listed.iter().filter(|&&player| player != mover);
            for &player in listed.iter().filter(|&&player| player == mover).chain(others) {
                let principal = self.principal(player, cause);
                let is_subject = principal == subject || condition.players.is_none();
                let facts = if is_subject {
                    facts
                } else {
                    Facts { is_repetition: facts.is_repetition, ..Facts::default() }
                };
                if !self.has_left(player)
                    && self.holds(&condition.goal, player, facts)?
                    && let Some((player, verdict)) = self.award(condition.result, principal)?
                {
                    return Ok(Some(self.ending(player, verdict, cause)));
                }
            }
        }
        Ok(None)
    }

    /// Who gets a player's result. For a neutral or random player, that is whoever last moved its pieces.
    fn principal(&self, player: Player, cause: Cause) -> Player {
        let (rules, contestants) = (&self.program.rules, &self.program.endings.contestants);
        if contestants.contains(&player) {
            return player;
        }
        let now = self.state.header.turn as usize;
        // A repetition is noticed only once the next turn has begun.
        let latest = if cause == Cause::Repetition { rules.turn_before(now) } else { now };
        let turns = rules.turns[..=latest].iter().rev().chain(rules.turns[latest..].iter().rev());
        let mut moved_for = turns.filter(|turn| turn.side == player && contestants.contains(&turn.actor));
        moved_for.next().map_or(player, |turn| turn.actor)
    }

    fn ending(&self, player: Player, verdict: Verdict, cause: Cause) -> Outcome {
        Outcome { player, verdict, left: self.players_left(), cause }
    }

    /// The verdict for some player, unless the game goes on.
    #[cold]
    fn award(&mut self, award: Award, player: Player) -> Result<Option<(Player, Verdict)>> {
        Ok(match award {
            Award::Win => Some((player, Verdict::Win)),
            Award::Loss => Some((player, Verdict::Loss)),
            Award::Draw => Some((player, Verdict::Draw)),
            Award::Count => {
                Some(self.leader()?.map_or((player, Verdict::Draw), |leader| (leader, Verdict::Win)))
            }
            Award::Elimination => self.eliminate(player),
        })
    }

    /// The contestant with the highest score, unless there is a tie.
    fn leader(&mut self) -> Result<Option<Player>> {
        let (mut leader, mut best) = (None, None);
        for &player in &self.program.endings.contestants {
            if self.has_left(player) {
                continue;
            }
            let at = self.state.header.last_to.unwrap_or_default();
            let score = Some(match self.program.rules.score {
                Some(formula) => self.general().evaluate(formula, player, at)?,
                None => self.state.count::<S>(Some(player), None) as i32,
            });
            if score >= best {
                (leader, best) = ((score > best).then_some(player), score);
            }
        }
        Ok(leader)
    }
}
