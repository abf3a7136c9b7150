//! The table of keywords as the syntax crate needs it, to guess where a bracket is missing.

use zrf_syntax::{Grammar, Shape};

use super::lookup::rows;
use super::row::Keyword;
use super::slot::{Literal, Slot};
use super::table::Marker;

// The kinds of item.
const TOP: u32 = 1;
const SECTION: u32 = 1 << 1;
const BOARD: u32 = 1 << 2;
const GRID: u32 = 1 << 3;
const ZONE: u32 = 1 << 4;
const PIECE: u32 = 1 << 5;
const INSTRUCTION: u32 = 1 << 6;
const CONDITION: u32 = 1 << 7;
const GOAL: u32 = 1 << 8;
/// A list that begins with no keyword, such as a block or a pair of positions.
const PLAIN: u32 = 1 << 9;
const NAME: u32 = 1 << 10;
const TEXT: u32 = 1 << 11;
/// A part of an extension.
const OTHER: u32 = 1 << 12;

const MANY: usize = usize::MAX;
const ARGUMENT: u32 = !(TOP | SECTION);

/// The kind of the keywords whose main place is a slot.
fn kind_in(slot: Slot) -> u32 {
    match slot {
        Slot::Top => TOP,
        Slot::InGame => SECTION,
        Slot::InBoard => BOARD,
        Slot::InGrid => GRID,
        Slot::InZone => ZONE,
        Slot::InPiece => PIECE,
        Slot::Code => INSTRUCTION,
        Slot::Test => CONDITION,
        Slot::Goal => GOAL,
        _ => 0,
    }
}

/// The kinds of item that may stand in a slot.
fn admitted(slot: Slot) -> u32 {
    kind_in(slot)
        | match slot {
            Slot::Top | Slot::InGame | Slot::InBoard | Slot::InGrid | Slot::InZone | Slot::InPiece => 0,
            Slot::Anything => !TOP,
            Slot::Code | Slot::Data(Literal::Numeral) => NAME,
            // An attribute is a condition too.
            Slot::Test => NAME | PLAIN,
            Slot::Goal => CONDITION | NAME | PLAIN,
            Slot::Occupant => GOAL | NAME | PLAIN,
            Slot::Data(Literal::Text) | Slot::OptionText => NAME | TEXT,
            Slot::Region => NAME | TEXT | OTHER,
            Slot::Name { nests: true, .. } | Slot::NewWithData(_) => NAME | PLAIN,
            Slot::Name { words: [], .. } => NAME | TEXT,
            Slot::Name { .. } | Slot::New(_) => NAME | TEXT | INSTRUCTION,
            Slot::Block | Slot::DropBlock | Slot::PlayerSetup | Slot::Data(Literal::Tuple) => PLAIN,
            _ => ARGUMENT,
        }
}

fn kinds_of(word: &str) -> u32 {
    rows(word)
        .iter()
        .filter_map(|(group, _)| group.slots.first())
        .fold(0, |kinds, &slot| kinds | kind_in(slot))
}

/// What follows a keyword in any of its meanings, and how much of it.
fn contents(word: &str) -> Option<(u32, usize, usize)> {
    let rows = || rows(word).iter().map(|(_, row)| row);
    let holds = rows().flat_map(|row| row.arguments).fold(0, |holds, &(slot, ..)| holds | admitted(slot));
    Some((
        holds,
        rows().map(|row| row.fewest_arguments()).min()?,
        rows().map(|row| row.most_arguments()).max()?,
    ))
}

pub(crate) struct Zrf;

impl Grammar for Zrf {
    fn file(&self) -> Shape {
        Shape { is: 0, holds: TOP, count: (0, MANY) }
    }

    fn list(&self, head: Option<&str>) -> Shape {
        let word = head.unwrap_or_default();
        let kinds = kinds_of(word);
        let is_extension = kinds == 0 && !rows(word).is_empty();
        let is = match word {
            // An include may stand anywhere, and a parameter for any word.
            "include" => u32::MAX,
            "opposite" => INSTRUCTION | NAME,
            _ if word.contains('$') => !TOP,
            _ if is_extension => PLAIN | OTHER,
            // A block may begin with a bare instruction.
            _ if self.word(head) & INSTRUCTION != 0 || kinds == 0 => kinds | PLAIN,
            _ => kinds,
        };
        let (holds, fewest, most) = match contents(word) {
            Some(contents @ (1.., ..)) => contents,
            _ => (INSTRUCTION | NAME | PLAIN | TEXT, usize::from(head.is_none()), MANY),
        };
        Shape { is, holds, count: (fewest, most) }
    }

    fn arguments(&self) -> u32 {
        ARGUMENT
    }

    fn word(&self, word: Option<&str>) -> u32 {
        let Some(word) = word else { return TEXT };
        match (kinds_of(word), contents(word)) {
            _ if word.contains('$') => !TOP,
            _ if matches!(word, "true" | "false") => CONDITION | NAME,
            _ if word == Marker::Else.word() => INSTRUCTION,
            (0, _) if word != Marker::MoveType.word() => NAME,
            // A keyword that needs arguments has lost its bracket.
            (_, Some((_, 1.., _))) => 0,
            (kinds, _) => kinds,
        }
    }
}
