//! Lints that need a few random games.

mod moves;
mod results;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use zrf_rules::Id;
use zrf_rules::keywords::Section;
use zrf_vm::{Fault, Machine, Move, Setup};

use crate::effort::Costs;
use crate::evidence::Evidence;
use crate::{Lint, Variant};

const GAMES: usize = 12;
const LONGEST_GAME: usize = 300;
/// What it costs to build and sort one move.
const MOVE_COST: u64 = 30;

/// How often a player has had a turn, and had a move other than a pass in it.
#[derive(Clone, Copy, Default)]
struct Turns {
    had: usize,
    with_moves: usize,
}

struct Games<'a> {
    variant: Variant<'a>,
    evidence: &'a mut Evidence,
    machine: Machine,
    chance: Xoshiro256PlusPlus,
    costs: Costs,
    budget: u64,
    /// By player.
    turns: Vec<Turns>,
    suspects: moves::Suspects<'a>,
}

pub(crate) fn check(variant: Variant, start: &Machine, budget: u64, evidence: &mut Evidence) {
    let mut games = Games {
        variant,
        evidence,
        machine: start.clone(),
        chance: Xoshiro256PlusPlus::seed_from_u64(0),
        costs: Costs::new(variant),
        budget,
        turns: vec![Turns::default(); variant.rules.players.len()],
        suspects: moves::Suspects::new(variant),
    };
    if let Err(Fault { message, span }) = games.play_all()
        && !span.is_some_and(|span| games.evidence.complains(Lint::EndlessLoop, span))
    {
        let moves = games.machine.moves_played();
        let hint =
            format!("a random game met this at move {}, and a real one would stop here too", moves + 1);
        games.evidence.warn(Lint::FailsInPlay, span.unwrap_or(variant.written.span), message, hint);
    }
}

impl Games<'_> {
    fn play_all(&mut self) -> Result<(), Fault> {
        if !self.opening()? {
            return Ok(());
        }
        for _ in 0..GAMES {
            self.play_one()?;
            while self.machine.undo() {}
        }
        self.idle_players();
        Ok(())
    }

    /// Pays for some work, if the budget reaches.
    fn spend(&mut self, cost: u64) -> bool {
        let is_covered = cost <= self.budget;
        self.budget = self.budget.saturating_sub(cost);
        is_covered
    }

    fn play_one(&mut self) -> Result<(), Fault> {
        let mut turn_began = self.machine.setup();
        for _ in 0..LONGEST_GAME {
            let setup = self.machine.setup();
            if !self.spend(self.costs.of(&setup)) {
                break;
            }
            if setup.partial.is_none() {
                self.skipped_counts(&std::mem::replace(&mut turn_began, setup.clone()), &setup);
            }
            let Some(chosen) = self.choose(&setup)? else { return self.ending(&setup) };
            self.machine.play(&chosen)?;
        }
        Ok(())
    }

    /// A legal move. Testing for check is dear, so only those that chance picks are tested.
    fn choose(&mut self, setup: &Setup) -> Result<Option<Move>, Fault> {
        let mut moves = self.machine.unchecked_moves()?;
        self.spend(MOVE_COST * moves.len() as u64);
        if setup.partial.is_none() && self.machine.goal_outcome().is_none() {
            let turns = &mut self.turns[self.machine.turn().actor.index()];
            turns.had += 1;
            turns.with_moves += usize::from(!moves.is_empty());
        }
        self.suspects.watch(&mut self.machine, setup, &moves, self.evidence)?;
        while !moves.is_empty() {
            let chosen = moves.swap_remove(self.chance.random_range(0..moves.len() as u32) as usize);
            if self.machine.passes_check(&chosen)? {
                return Ok(Some(chosen));
            }
            self.spend(self.costs.of(setup));
        }
        Ok(self.machine.legal_moves()?.pop())
    }

    fn idle_players(&mut self) {
        let rules = self.variant.rules;
        // A player whose turns are all for one type of move may be there just to pass.
        let is_free =
            |player| rules.turns.iter().any(|turn| turn.actor == player && turn.move_type.is_none());
        for player in rules.contestants().into_iter().filter(|&player| is_free(player)) {
            let Turns { had, with_moves } = self.turns[player.index()];
            if had >= GAMES && with_moves == 0 {
                let name = &rules.players[player];
                let message = format!("in {GAMES} random games, {name} never had a move");
                let hint = format!(
                    "check that {name} has pieces in `board-setup`, and the `symmetry` and zones that they need"
                );
                self.evidence.warn(
                    Lint::PlayerNeverMoves,
                    self.variant.span_of(Section::TurnOrder),
                    message,
                    hint,
                );
            }
        }
    }
}
