//! Legal moves, whose texts are written only when somebody asks for one.

use std::collections::HashMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use zrf_notation::{Style, write_moves};
use zrf_rules::Rules;
use zrf_vm::{Machine, Setup};

/// A legal move of one position. It displays in the notation of saved games, which
/// [`Game::play_text`](crate::Game::play_text) reads back.
///
/// Each step of a chain of partial moves is a move, and so is a pass. Two moves of one game are equal if
/// they do the same to the same positions, whenever they arise. A move is cheap to clone.
///
/// ```
/// let game = zrf::Game::open("chess")?;
/// let mut jumps: Vec<_> =
///     game.moves().iter().filter(|it| it.origin() == Some("g1")).map(|it| it.to_string()).collect();
/// jumps.sort();
/// assert_eq!(jumps, ["Knight g1 - f3", "Knight g1 - h3"]);
/// # Ok::<(), zrf::Error>(())
/// ```
#[derive(Clone)]
pub struct Move {
    choices: Arc<Choices>,
    index: usize,
}

/// The moves of one position. They are written together, since those that read alike need more detail.
struct Choices {
    rules: Arc<Rules>,
    before: Setup,
    moves: Vec<zrf_vm::Move>,
    /// The same, as far as their player can foresee them.
    seen: Vec<zrf_vm::Move>,
    /// Empty unless dice are to move.
    probabilities: Vec<f64>,
    texts: OnceLock<Vec<String>>,
}

impl Move {
    pub(crate) fn all(game: &mut zrf_game::Game) -> Result<Vec<Move>, zrf_game::Error> {
        let (seen, moves): (Vec<_>, Vec<_>) = game.offers()?.into_iter().map(|it| (it.seen, it.real)).unzip();
        let probabilities = match game.is_up_to_dice() {
            true => probabilities(&moves, &game.examine(Machine::weighted_moves)?),
            false => Vec::new(),
        };
        let (rules, before) = (game.machine().program().rules().clone(), game.view()?);
        let choices = Arc::new(Choices { rules, before, moves, seen, probabilities, texts: OnceLock::new() });
        Ok((0..choices.moves.len()).map(|index| Move { choices: choices.clone(), index }).collect())
    }

    pub(crate) fn content(&self) -> &zrf_vm::Move {
        &self.choices.moves[self.index]
    }

    /// The position that the piece leaves. A drop and a pass have none.
    ///
    /// If several pieces move, as in castling, this is about the first: the one that a user would drag.
    pub fn origin(&self) -> Option<&str> {
        let (from, _) = self.content().key_segment()?;
        Some(&self.choices.rules.board.positions[from?])
    }

    /// The position on which the piece lands, or is dropped. A pass has none.
    ///
    /// Several moves can share an origin and a destination, as promotions do.
    pub fn destination(&self) -> Option<&str> {
        let (_, to) = self.content().key_segment()?;
        Some(&self.choices.rules.board.positions[to])
    }

    /// Whether it is a pass.
    pub fn is_pass(&self) -> bool {
        self.content().is_pass()
    }

    /// The chance that [the dice](crate::Game::is_up_to_dice) make this move. `None` if a player chooses.
    pub fn probability(&self) -> Option<f64> {
        self.choices.probabilities.get(self.index).copied()
    }
}

/// `weighted` has each of the distinct moves as often as the rules make it.
fn probabilities(distinct: &[zrf_vm::Move], weighted: &[zrf_vm::Move]) -> Vec<f64> {
    let mut counts: HashMap<&zrf_vm::Move, f64> = HashMap::new();
    weighted.iter().for_each(|made| *counts.entry(made).or_default() += 1.0);
    distinct.iter().map(|made| counts.get(made).map_or(0.0, |count| count / weighted.len() as f64)).collect()
}

impl PartialEq for Move {
    fn eq(&self, other: &Move) -> bool {
        self.content() == other.content()
    }
}

impl Eq for Move {}

impl Hash for Move {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.content().hash(state);
    }
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Choices { rules, before, seen, texts, .. } = &*self.choices;
        out.pad(&texts.get_or_init(|| write_moves(rules, before, seen, Style::Saved))[self.index])
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Move").field(&self.to_string()).finish()
    }
}
