//! What may stand where, roughly: enough to guess where a bracket is missing, and to say where a
//! misplaced keyword belongs.

use zrf_syntax::{Grammar, Shape};

use crate::keywords::*;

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

const WORD: u32 = NAME | TEXT;
const CODE: u32 = INSTRUCTION | NAME;
/// An attribute is a condition too.
const TEST: u32 = CONDITION | NAME;
const MANY: usize = usize::MAX;

/// Each kind of list, its keywords, and where they belong.
const KINDS: &[(u32, &[&str], &str)] = &[
    (TOP, TopLevel::WORDS, "outside all brackets"),
    (SECTION, Section::WORDS, "directly inside `game` or `variant`"),
    (BOARD, BoardItem::WORDS, "directly inside `board`"),
    (GRID, GridItem::WORDS, "directly inside `grid`"),
    (PIECE, PieceItem::WORDS, "directly inside `piece`"),
    (ZONE, ZoneItem::WORDS, "directly inside `zone`"),
    (INSTRUCTION, InstructionWord::WORDS, "in a block of `moves` or `drops`"),
    (INSTRUCTION, NewInstruction::WORDS, "in a block of `moves` or `drops`"),
    (CONDITION, TestWord::WORDS, "after `verify`, `if` or `while`"),
    (CONDITION, LogicWord::WORDS, "after `verify`, `if` or `while`"),
    (CONDITION, NewTest::WORDS, "after `verify`, `if` or `while`"),
    (CONDITION, Comparison::WORDS, "after `verify`, `if` or `while`"),
    (GOAL, GoalWord::WORDS, "in a `win-condition` or the like"),
];

fn groups_of(word: &str) -> impl Iterator<Item = &'static (u32, &'static [&'static str], &'static str)> {
    let positive = word.strip_prefix("not-").filter(|rest| rest.ends_with('?')).unwrap_or(word);
    KINDS.iter().filter(move |(_, words, _)| words.contains(&positive))
}

fn kinds_of(word: &str) -> u32 {
    groups_of(word).fold(0, |kinds, (kind, ..)| kinds | kind)
}

/// Where a keyword may stand, to follow "it belongs".
pub(crate) fn home_of(word: &str) -> Option<&'static str> {
    groups_of(word).next().map(|&(_, _, home)| home)
}

/// What follows a keyword, and how much of it.
fn contents(keyword: &str) -> Option<(u32, usize, usize)> {
    Some(match keyword {
        "define" => (!TOP, 2, MANY),
        "game" | "variant" => (SECTION, 1, MANY),
        "board" => (BOARD, 1, MANY),
        "grid" => (GRID, 2, 3),
        "zone" => (ZONE, 3, 3),
        "piece" => (PIECE, 1, MANY),
        "moves" | "drops" => (PLAIN, 1, MANY),
        "translate" | "board-setup" | "dimensions" | "directions" => (PLAIN, 1, MANY),
        "players" | "move-priorities" | "kill-positions" | "captured" | "checkmated" => (NAME, 1, MANY),
        "turn-order" | "positions" | "links" | "unlink" | "symmetry" => (NAME | PLAIN, 1, MANY),
        "absolute-config" | "relative-config" => (NAME | PLAIN | GOAL, 2, MANY),
        "image" => (WORD, 1, MANY),
        "dummy" | "add" | "add-copy" | "add-partial" | "add-copy-partial" | "default" => (NAME, 0, MANY),
        "start-rectangle" => (NAME, 4, 4),
        "option" | "attribute" => (WORD, 2, 2),
        "name" | "notation" | "help" | "open" | "version" | "include" | "move-type" | "opposite" | "go" => {
            (WORD | INSTRUCTION, 1, 1)
        }
        "win-condition" | "loss-condition" | "draw-condition" | "count-condition" => {
            (GOAL | TEST | PLAIN, 1, 2)
        }
        "pieces-remaining" | "total-piece-count" => (NAME, 1, 2),
        "verify" => (TEST | PLAIN, 1, 1),
        "not" => (TEST | GOAL | PLAIN, 1, 1),
        "and" | "or" => (TEST | GOAL | PLAIN, 1, MANY),
        "if" | "while" => (CODE | TEST | PLAIN, 2, MANY),
        "set-flag" | "set-attribute" => (TEST | PLAIN, 2, 2),
        "set-position-flag" => (TEST | PLAIN, 2, 3),
        "capture" | "flip" | "change-owner" | "mark" => (NAME | PLAIN, 0, 1),
        "change-type" | "create" => (NAME | PLAIN, 0, 3),
        _ if Section::parse(keyword).is_some_and(|section| !section.is_extension()) => (WORD, 1, 1),
        _ => match TestWord::parse(keyword.strip_prefix("not-").unwrap_or(keyword))? {
            TestWord::Flag => (NAME, 1, 1),
            TestWord::Piece | TestWord::Position | TestWord::InZone | TestWord::PositionFlag => (NAME, 1, 2),
            TestWord::Attacked | TestWord::Defended => (NAME, 0, 2),
            _ => (NAME, 0, 1),
        },
    })
}

pub(crate) struct Zrf;

impl Grammar for Zrf {
    fn file(&self) -> Shape {
        Shape { is: 0, holds: TOP, count: (0, MANY) }
    }

    fn list(&self, head: Option<&str>) -> Shape {
        let word = head.unwrap_or_default();
        let kinds = kinds_of(word);
        let is_extension = kinds == 0 && GROUPS.iter().any(|(_, words)| words.contains(&word));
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
        let (holds, fewest, most) = contents(word).unwrap_or(if kinds != 0 || is_extension {
            (self.arguments(), 0, MANY)
        } else {
            (CODE | PLAIN | TEXT, usize::from(head.is_none()), MANY)
        });
        Shape { is, holds, count: (fewest, most) }
    }

    fn arguments(&self) -> u32 {
        !(TOP | SECTION)
    }

    fn word(&self, word: Option<&str>) -> u32 {
        let Some(word) = word else { return TEXT };
        match (kinds_of(word), contents(word)) {
            _ if word.contains('$') => !TOP,
            _ if matches!(word, "true" | "false") => CONDITION | NAME,
            _ if word == Marker::Else.word() => INSTRUCTION,
            (0, _) if word != Marker::MoveType.word() => NAME,
            // A keyword that needs arguments has lost its bracket.
            (_, Some((_, 1.., _))) if !matches!(word, "board" | "repetition") => 0,
            (kinds, _) => kinds,
        }
    }
}
