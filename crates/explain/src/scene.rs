//! The position that is asked about, and the words for what is in it.

use zrf_game::{Error, Game};
use zrf_notation::{Style, write_moves};
use zrf_rules::{MoveType, Player, Pos, Rules};
use zrf_vm::inspect::{Detour, Inspector, Run, Trace};
use zrf_vm::{Fault, Move, Occupant, Setup};

/// Items of a list that are spelt out.
const LISTED: usize = 8;

pub(crate) struct Scene {
    pub game: Game,
    pub setup: Setup,
    inspector: Inspector,
}

impl Scene {
    pub fn new(game: &Game) -> Result<Scene, Error> {
        let mut game = game.clone();
        let inspector = game.examine(|machine| Ok(machine.inspect()))?;
        Ok(Scene { setup: game.machine().setup(), game, inspector })
    }

    pub fn inspect<T>(&mut self, task: impl FnOnce(&mut Inspector) -> Result<T, Fault>) -> Result<T, Error> {
        task(&mut self.inspector).map_err(|fault| self.game.fault(fault))
    }

    pub fn trace(&mut self, run: &Run, detour: Detour) -> Result<Trace, Error> {
        self.inspect(|inspector| inspector.trace(run, detour))
    }

    pub fn rules(&self) -> &Rules {
        self.game.rules()
    }

    /// Whose pieces move.
    pub fn side(&self) -> Player {
        self.game.machine().turn().side
    }

    pub fn name(&self, pos: Pos) -> &str {
        &self.rules().board.positions[pos]
    }

    pub fn written(&self, chosen: &Move) -> String {
        write_moves(self.rules(), &self.setup, std::slice::from_ref(chosen), Style::Plain).swap_remove(0)
    }

    pub fn listed<'m>(&self, moves: impl IntoIterator<Item = &'m Move>) -> String {
        list(moves.into_iter().map(|chosen| self.written(chosen)), "; ")
    }

    /// As in "the Rook on a1" and "a dropped Stone".
    pub fn mover(&self, run: &Run) -> String {
        let piece = &self.rules().piece_types[run.piece];
        if run.is_drop {
            format!("a dropped {piece}")
        } else {
            format!("the {piece} on {}", self.name(run.start))
        }
    }

    /// As in "of type `jump`".
    pub fn of_type(&self, move_type: Option<MoveType>) -> String {
        move_type
            .map_or("of no type".to_owned(), |named| format!("of type `{}`", &self.rules().move_types[named]))
    }
}

/// As in "White Rook".
pub(crate) fn piece_name(rules: &Rules, occupant: Occupant) -> String {
    format!("{} {}", &rules.players[occupant.owner], &rules.piece_types[occupant.piece])
}

/// As in "a1 holds White's Rook".
pub(crate) fn contents(rules: &Rules, at: Pos, occupant: Option<Occupant>) -> String {
    let name = &rules.board.positions[at];
    match occupant {
        Some(it) if rules.hiding.as_ref().is_some_and(|hiding| hiding.unseen == it.piece) => {
            format!("{name} cannot be seen")
        }
        Some(it) if rules.is_stand_in(it.piece) => format!("{name} holds a piece that is face down"),
        Some(it) => format!("{name} holds {}'s {}", &rules.players[it.owner], &rules.piece_types[it.piece]),
        None => format!("{name} is empty"),
    }
}

pub(crate) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

/// The first few distinct items, and how many more there are.
pub(crate) fn list(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    let mut seen = std::collections::HashSet::new();
    items.retain(|item| seen.insert(item.clone()));
    if items.len() > LISTED + 1 {
        let more = items.drain(LISTED..).count();
        items.push(format!("and {more} more"));
    }
    items.join(separator)
}
