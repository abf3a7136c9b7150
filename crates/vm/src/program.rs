//! Compiled rules. They never change, and threads share them.

use std::sync::{Arc, OnceLock};

use zrf_rules::{MaximalCaptures, PieceType, Player, Rules};

use crate::board::{Portable, Setup, State};
use crate::execute::{Game, Scratch, Vm};
use crate::fast::{Compiled, compile};
use crate::passes::Passes;
use crate::plain::Plain;
use crate::play::{legal, maximal};

/// The optimiser recurses as deep as code is nested, so it gets a stack of its own unless this much is left.
const STACK: usize = 64 << 20;

/// How moves are found. Every tier finds the same ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tier {
    /// Tables and bytecode, with the best instructions that the processor has.
    #[default]
    Fast,
    /// The same, as an older processor would run them.
    Portable,
    /// The rules as they were read.
    Plain,
}

impl Tier {
    /// Runs a caller's work on bit sets with the instructions that this tier may use. Mark it `#[inline(always)]`.
    #[inline(always)]
    pub fn accelerate<T>(self, task: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if let (Tier::Fast, Some(shape)) = (self, crate::board::Bmi::<0>::detect()) {
            return crate::board::Shape::enter(shape, task);
        }
        task()
    }
}

pub struct Program {
    pub(crate) game: Game,
    pub(crate) tier: Tier,
    pub(crate) passes: Passes,
    /// The plain tier finds no move with this. It is made if a search asks what pieces attack, or for a state key.
    compiled: OnceLock<Arc<Compiled>>,
}

impl Program {
    pub fn new(rules: Arc<Rules>, tier: Tier) -> Program {
        Program::with_passes(rules, tier, Passes::ALL)
    }

    pub fn with_passes(rules: Arc<Rules>, tier: Tier, passes: Passes) -> Program {
        Program::with_code(rules, tier, passes, OnceLock::new())
    }

    /// The same rules on the fast tier, with which it shares its tables.
    pub fn on_fast_tier(&self) -> Program {
        self.compiled();
        Program::with_code(self.game.rules.clone(), Tier::Fast, self.passes, self.compiled.clone())
    }

    fn with_code(
        rules: Arc<Rules>,
        tier: Tier,
        passes: Passes,
        compiled: OnceLock<Arc<Compiled>>,
    ) -> Program {
        let game = Game::new(rules.clone());
        // To foresee check or an `after`, the optimiser takes it that a piece leaves nothing behind.
        let passes =
            if rules.options.stacks && (game.has_check() || game.uses.after) { Passes::NONE } else { passes };
        let mut program = Program { game, tier, passes, compiled };
        if rules.options.maximal_captures == MaximalCaptures::LongestThenRichest {
            let (mut state, mut scratch) = (State::new(&rules, &Setup::empty(&rules)), Scratch::default());
            let mut vm = plain_vm(&program.game, &mut state, &mut scratch);
            program.game.piece_values =
                rules.piece_types.ids().map(|it| maximal::piece_value(&mut vm, it)).collect();
        }
        // Where every turn leaves one more piece on the board, no position can come twice.
        let may_only_fill_up = !program.game.has_passes
            && !program.game.has_loose_moves
            && !rules.options.stacks
            && rules.eliminated.is_none()
            && rules.repetition.count > 1;
        if tier != Tier::Plain && program.compiled().tables.only_fill_up && may_only_fill_up {
            program.game.endings.watches_repetition = false;
        }
        program
    }

    #[inline(always)]
    pub(crate) fn compiled(&self) -> &Compiled {
        self.compiled.get_or_init(|| Arc::new(with_stack(|| compile(&self.game, self.passes))))
    }

    #[inline]
    pub fn rules(&self) -> &Arc<Rules> {
        &self.game.rules
    }

    /// The types that the player must not leave open to capture.
    pub fn royals(&self, player: Player) -> &[PieceType] {
        &self.game.player(player).royals
    }

    #[inline]
    pub fn tier(&self) -> Tier {
        self.tier
    }
}

pub(crate) fn with_stack<T>(task: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK, STACK, task)
}

pub(crate) fn plain_vm<'a>(game: &'a Game, state: &'a mut State, scratch: &'a mut Scratch) -> Vm<'a, Plain> {
    Vm { game, code: &(), state, scratch, cache: &mut [], shape: Portable, can_move: legal::can_move }
}
