//! What may stand at each place in a rules file. Only the lists round the place are asked, so the answer
//! holds however unfinished the rest is.

use zrf_rules::keywords::*;

use crate::names::Kind::{self, *};

/// Some keywords, with the noun by which the reference knows their group.
pub(crate) type Group = (&'static str, &'static [&'static str]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// A macro's body, or an argument whose use is not known.
    Anything,
    /// Numbers, texts and names that mean nothing elsewhere.
    Data,
    Top,
    InGame,
    InBoard,
    InGrid,
    InZone,
    InPiece,
    InLooks,
    InHints,
    InFen,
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
    OptionText,
    /// One of these names or bare words, or a list of them.
    Names(&'static [Kind], &'static [&'static str]),
    /// A name that is given its meaning here.
    New(Kind),
    /// A list that begins with a new name.
    NewWithData(Kind),
    PlayerSetup,
    PieceSetup,
}

const WHERE: Place = names(&[Direction, Position]);
const TRUTH: Place = Place::Names(&[], &["true", "false"]);

const fn names(kinds: &'static [Kind]) -> Place {
    Place::Names(kinds, &[])
}

fn group<K: Keyword>() -> Group {
    (K::NOUN, K::WORDS)
}

impl Place {
    /// The place of one item of a list that stands here, unless that list is a macro call.
    pub fn inside(self, head: Option<&str>, index: usize) -> Place {
        match (self, index) {
            (Place::Block | Place::DropBlock, 1..) if head == Some(Marker::MoveType.word()) => {
                Place::New(MoveType)
            }
            (Place::Occupant, 0) => Place::OccupantStart,
            (Place::DropBlock, 0) => Place::DropStart,
            (Place::Block | Place::DropBlock, _) => Place::Code,
            (Place::NewWithData(kind), 0) => Place::New(kind),
            (Place::NewWithData(_) | Place::New(_) | Place::Data, _) => Place::Data,
            (Place::PlayerSetup, 0) => names(&[Player]),
            (Place::PlayerSetup, _) => Place::PieceSetup,
            (Place::PieceSetup, 0) => names(&[Piece]),
            (Place::PieceSetup, _) => Place::Names(&[Position], &["off"]),
            (Place::Names(..), _) | (_, 0) => self,
            _ => self.argument(head.unwrap_or_default(), index),
        }
    }

    fn argument(self, keyword: &str, index: usize) -> Place {
        let positive = keyword.strip_prefix("not-").unwrap_or(keyword);
        (self.in_goal(keyword))
            .or_else(|| self.in_declaration(keyword, index))
            .or_else(|| in_code(positive, index))
            .or_else(|| self.in_extension(positive, index))
            .unwrap_or(match self {
                // A list with no keyword is a block, or one of the lists of names that goals have.
                Place::Anything => Place::Code,
                Place::Goal => names(&[Player]),
                Place::Occupant => names(&[Zone, Position]),
                _ => Place::Data,
            })
    }

    fn in_goal(self, keyword: &str) -> Option<Place> {
        Some(match keyword {
            "and" | "or" | "not" if matches!(self, Place::Goal | Place::Occupant | Place::Anything) => self,
            "absolute-config" | "relative-config" => Place::Occupant,
            "captured" | "checkmated" | "pieces-remaining" | "total-piece-count" | "opponent"
            | "any-owner" => names(&[Piece]),
            _ if keyword.ends_with("-condition") => Place::Goal,
            _ => return None,
        })
    }

    fn in_declaration(self, keyword: &str, index: usize) -> Option<Place> {
        Some(match (keyword, index) {
            ("define", 1) => Place::New(Macro),
            ("define", _) => Place::Anything,
            ("game" | "variant", _) => Place::InGame,
            ("players", _) if self == Place::InGame => Place::New(Player),
            ("players", _) | ("symmetry", 1) => names(&[Player]),
            ("turn-order", _) => Place::Names(&[Player, MoveType], &["repeat"]),
            ("move-priorities", _) => names(&[MoveType]),
            ("option", 1) => Place::OptionText,
            ("option" | "pass-turn", _) => Place::Names(&[], &["true", "false", "forced", "default"]),
            ("board", _) => Place::InBoard,
            ("grid", _) => Place::InGrid,
            ("directions", _) => Place::NewWithData(Direction),
            ("positions", _) if self == Place::InBoard => Place::NewWithData(Position),
            ("dummy", _) => Place::New(Position),
            ("links", 1) => Place::New(Direction),
            ("positions" | "links" | "kill-positions", _) => names(&[Position]),
            ("unlink", _) => names(&[Position, Direction]),
            ("symmetry", _) => names(&[Direction]),
            ("zone", _) => Place::InZone,
            ("name", _) if self == Place::InZone => Place::New(Zone),
            ("name", _) if self == Place::InPiece => Place::New(Piece),
            ("piece", _) => Place::InPiece,
            ("image", _) if self != Place::InBoard => names(&[Player]),
            ("attribute", 1) => Place::New(Attribute),
            ("attribute", _) => TRUTH,
            ("moves", _) => Place::Block,
            ("drops", _) => Place::DropBlock,
            ("move-type", _) => Place::New(MoveType),
            ("board-setup", _) => Place::PlayerSetup,
            _ if OptionName::parse(&keyword.replace('-', " ")).is_some() => TRUTH,
            _ => return None,
        })
    }

    fn in_extension(self, keyword: &str, index: usize) -> Option<Place> {
        Some(match (keyword, index) {
            ("condition", 1) => Place::New(Condition),
            ("counter" | "clock" | "numbers" | "set-number", 1) => Place::New(Number),
            ("for-each" | "any?" | "sum", 1) => Place::Set,
            ("count", 1) if self != Place::InRepetition => Place::Set,
            ("condition" | "any?" | "count" | "chain" | "may-pass" | "cannot-win" | "when", _)
            | ("perpetual-chase", 1) => Place::Test,
            ("after" | "for-each" | "can?", _) => Place::Code,
            ("as", 1) => Place::Names(&[Player], WhoWord::WORDS),
            ("as", _) => self,
            ("counter", _) => Place::Names(&[Player, Position], CounterWord::WORDS),
            ("set-counter" | "add-to-counter", 1) => names(&[Number]),
            ("set-counter" | "add-to-counter", 3) => WHERE,
            ("clock" | "reserve" | "captured-as" | "letters", _) | ("add-to-reserve" | "value", 1) => {
                names(&[Piece])
            }
            ("set-counter" | "add-to-counter" | "set-number" | "add-to-reserve" | "sum" | "score", _)
            | ("status" | "final-status" | "show" | "term" | "perpetual-chase", _) => Place::Number,
            ("numbers", _) | ("outline", 1) => names(&[Position]),
            ("looks", _) => Place::InLooks,
            ("symbol" | "colour", 1) => names(&[Player, Zone, Position]),
            ("hints", _) => Place::InHints,
            ("weight", 1) => Place::Names(&[], Aspect::WORDS),
            ("search", _) => Place::Names(&[], Method::WORDS),
            ("fen", _) => Place::InFen,
            ("castling", _) => names(&[Attribute, Position]),
            ("en-passant", _) => names(&[Piece, Direction]),
            ("repetition", _) => Place::InRepetition,
            ("includes", _) => Place::Names(&[Number], &["reserves"]),
            _ if Comparison::parse(keyword).is_some() || Operator::parse(keyword).is_some() => Place::Number,
            _ => return None,
        })
    }

    /// The kinds of name that fit, the likeliest first.
    pub fn kinds(self) -> &'static [Kind] {
        match self {
            Place::Anything => Kind::ALL,
            Place::Names(kinds, _) => kinds,
            Place::Code => &[Direction, Position],
            Place::DropStart => &[Zone, Direction, Position],
            Place::Test | Place::Goal => &[Condition, Attribute],
            Place::Occupant => &[Piece, Direction],
            Place::OccupantStart => &[Zone, Position],
            Place::Number => &[Number],
            Place::Set => &[Piece, Zone],
            // These are declared wherever they are used, so an old one is likely.
            Place::New(Flag) => &[Flag],
            Place::New(PositionFlag) => &[PositionFlag],
            Place::New(MoveType) => &[MoveType],
            Place::New(Attribute) => &[Attribute],
            _ => &[],
        }
    }

    /// The groups of keywords that fit.
    pub fn keywords(self) -> Vec<Group> {
        let tests = [group::<TestWord>(), group::<LogicWord>(), group::<NewTest>(), group::<Comparison>()];
        match self {
            Place::Anything => {
                let places = [Place::Code, Place::Test, Place::Goal, Place::Number, Place::InGame];
                let parts = [Place::InBoard, Place::InGrid, Place::InPiece];
                places.into_iter().chain(parts).flat_map(Place::keywords).collect()
            }
            Place::Top => vec![group::<TopLevel>()],
            Place::InGame => vec![group::<Section>()],
            Place::InBoard => vec![group::<BoardItem>()],
            Place::InGrid => vec![group::<GridItem>()],
            Place::InZone => vec![group::<ZoneItem>()],
            Place::InPiece => vec![group::<PieceItem>()],
            Place::InLooks => vec![group::<LookItem>()],
            Place::InHints => vec![group::<HintItem>()],
            Place::InFen => vec![group::<FenItem>()],
            Place::InRepetition => vec![group::<RepetitionItem>()],
            Place::Code | Place::DropStart => vec![group::<InstructionWord>(), group::<NewInstruction>()],
            Place::Test => tests.to_vec(),
            Place::Goal => [group::<GoalWord>()].into_iter().chain(tests).collect(),
            Place::OccupantStart => vec![group::<OccupantWord>()],
            Place::Number => vec![group::<NumberWord>(), group::<Operator>()],
            Place::Set => vec![group::<SetWord>()],
            Place::OptionText => vec![group::<OptionName>()],
            _ => Vec::new(),
        }
    }
}

/// The arguments of standard instructions and tests.
fn in_code(keyword: &str, index: usize) -> Option<Place> {
    Some(match (keyword, index) {
        ("verify" | "and" | "or" | "not", _) | ("if" | "while", 1) => Place::Test,
        ("set-flag" | "set-position-flag" | "set-attribute", 2) => Place::Test,
        ("if" | "while", _) => Place::Code,
        ("set-flag", _) => Place::New(Flag),
        ("set-position-flag", 1) => Place::New(PositionFlag),
        ("set-attribute", _) => names(&[Attribute]),
        ("go", _) => Place::Names(&[], RegisterWord::WORDS),
        ("opposite", _) => names(&[Direction]),
        ("add" | "add-copy", _) | ("piece?" | "change-type", 1) => names(&[Piece]),
        ("add-partial" | "add-copy-partial", _) => names(&[Piece, MoveType]),
        ("create", _) => names(&[Player, Piece, Direction, Position]),
        ("flag?", _) => names(&[Flag]),
        ("position-flag?", 1) => names(&[PositionFlag]),
        ("position?", 1) => names(&[Position]),
        ("in-zone?", 1) => names(&[Zone]),
        ("attacked?" | "defended?", 1) => names(&[MoveType, Direction, Position]),
        ("mark" | "capture" | "flip" | "change-owner", 1) | ("change-type" | "set-position-flag", _) => WHERE,
        // With more than one argument, they are the first words of blocks.
        ("mark" | "capture" | "flip" | "change-owner", _) => Place::Code,
        _ if TestWord::parse(keyword).is_some() => WHERE,
        _ => return None,
    })
}
