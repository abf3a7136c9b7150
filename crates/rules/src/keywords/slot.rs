//! The kinds of thing that may stand at one place in a rules file.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NameKind {
    Direction,
    Piece,
    Player,
    Zone,
    Attribute,
    Flag,
    PositionFlag,
    MoveType,
    Condition,
    /// A counter, clock, table of numbers or variable.
    Number,
    Position,
    Macro,
}

impl NameKind {
    const NOUNS: [(NameKind, &str); 12] = [
        (NameKind::Direction, "direction"),
        (NameKind::Piece, "piece"),
        (NameKind::Player, "player"),
        (NameKind::Zone, "zone"),
        (NameKind::Attribute, "attribute"),
        (NameKind::Flag, "flag"),
        (NameKind::PositionFlag, "position flag"),
        (NameKind::MoveType, "move type"),
        (NameKind::Condition, "condition"),
        (NameKind::Number, "number"),
        (NameKind::Position, "position"),
        (NameKind::Macro, "macro"),
    ];

    pub fn all() -> Vec<NameKind> {
        NameKind::NOUNS.iter().map(|&(kind, _)| kind).collect()
    }

    pub fn noun(self) -> &'static str {
        NameKind::NOUNS[self as usize].1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Literal {
    Text,
    Numeral,
    /// A list of those.
    Tuple,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// A macro's body, or an argument whose use is not known.
    Anything,
    /// Something that names nothing.
    Data(Literal),
    Top,
    InGame,
    InBoard,
    InGrid,
    InZone,
    InPiece,
    InLooks,
    InHints,
    InFen,
    InNotation,
    InHide,
    InRepetition,
    Block,
    DropBlock,
    /// The first word of a block of `drops`, which may be a zone.
    DropStart,
    Code,
    Test,
    Goal,
    Occupant,
    /// The first word of a list among occupants, which may be the list of places.
    OccupantStart,
    Number,
    Set,
    /// Positions of a zone.
    Region,
    OptionText,
    /// A name of one of these kinds, or one of these words. If it `nests`, a list of them will do too.
    Name {
        kinds: &'static [NameKind],
        words: &'static [&'static str],
        nests: bool,
    },
    /// A name that is given its meaning here.
    New(NameKind),
    /// A list that begins with a new name.
    NewWithData(NameKind),
    PlayerSetup,
    PieceSetup,
}

impl Slot {
    pub const fn name(kinds: &'static [NameKind]) -> Slot {
        Slot::name_or(kinds, &[])
    }

    pub const fn name_or(kinds: &'static [NameKind], words: &'static [&'static str]) -> Slot {
        Slot::Name { kinds, words, nests: false }
    }

    pub const fn nested(kinds: &'static [NameKind], words: &'static [&'static str]) -> Slot {
        Slot::Name { kinds, words, nests: true }
    }

    pub fn declares(self) -> bool {
        matches!(self, Slot::New(_) | Slot::NewWithData(_))
    }

    /// The kinds of name that fit, the likeliest first.
    pub fn name_kinds(self) -> Vec<NameKind> {
        use NameKind::*;
        match self {
            Slot::Anything => NameKind::all(),
            Slot::Name { kinds, .. } => kinds.to_vec(),
            Slot::Code => vec![Direction, Position],
            Slot::DropStart => vec![Zone, Direction, Position],
            Slot::Test | Slot::Goal => vec![Condition, Attribute],
            Slot::Occupant => vec![Piece, Direction],
            Slot::OccupantStart => vec![Zone, Position],
            Slot::Region => vec![Position],
            Slot::Number => vec![Number],
            Slot::Set => vec![Piece, Zone],
            // These are declared wherever they are used, so an old one is likely.
            Slot::New(kind @ (Flag | PositionFlag | MoveType | Attribute)) => vec![kind],
            _ => Vec::new(),
        }
    }

    /// Where it is, to follow "it belongs".
    pub(super) fn description(self) -> Option<&'static str> {
        Some(match self {
            Slot::Top => "outside all brackets",
            Slot::InGame => "directly inside `game` or `variant`",
            Slot::InBoard => "directly inside `board`",
            Slot::InGrid => "directly inside `grid`",
            Slot::InPiece => "directly inside `piece`",
            Slot::InZone => "directly inside `zone`",
            Slot::Code => "in a block of `moves` or `drops`",
            Slot::Test => "after `verify`, `if` or `while`",
            Slot::Goal => "in a `win-condition` or the like",
            _ => return None,
        })
    }
}
