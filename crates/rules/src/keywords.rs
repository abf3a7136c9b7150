//! The one table of keywords, grouped by where each may stand.

/// One group of keywords.
pub trait Keyword: Copy + 'static {
    /// What messages call a keyword of the group.
    const NOUN: &'static str;
    const WORDS: &'static [&'static str];

    fn parse(word: &str) -> Option<Self>;
    fn word(self) -> &'static str;
}

macro_rules! keywords {
    ($($group:ident, $noun:literal { $($name:ident = $word:literal,)* })*) => {
        $(
            #[doc = concat!("A keyword that begins some ", $noun, ".")]
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub enum $group {
                $($name,)*
            }

            impl Keyword for $group {
                const NOUN: &'static str = $noun;
                const WORDS: &'static [&'static str] = &[$($word,)*];

                fn parse(word: &str) -> Option<Self> {
                    match word {
                        $($word => Some(Self::$name),)*
                        _ => None,
                    }
                }

                fn word(self) -> &'static str {
                    Self::WORDS[self as usize]
                }
            }
        )*

        /// Every group: its noun and its words.
        pub const GROUPS: &[(&str, &[&str])] = &[$(($group::NOUN, $group::WORDS),)*];
    };
}

keywords! {
    TopLevel, "top-level form" {
        Version = "version",
        Translate = "translate",
        Define = "define",
        Include = "include",
        Game = "game",
        Variant = "variant",
    }

    Section, "section" {
        Title = "title",
        Description = "description",
        History = "history",
        Strategy = "strategy",
        Default = "default",
        Solution = "solution",
        Engine = "engine",
        Music = "music",
        CaptureSound = "capture-sound",
        ChangeSound = "change-sound",
        ClickSound = "click-sound",
        DrawSound = "draw-sound",
        DropSound = "drop-sound",
        LossSound = "loss-sound",
        MoveSound = "move-sound",
        OpeningSound = "opening-sound",
        ReleaseSound = "release-sound",
        WinSound = "win-sound",
        Players = "players",
        TurnOrder = "turn-order",
        MovePriorities = "move-priorities",
        Board = "board",
        BoardSetup = "board-setup",
        Piece = "piece",
        WinCondition = "win-condition",
        LossCondition = "loss-condition",
        DrawCondition = "draw-condition",
        CountCondition = "count-condition",
        Option = "option",
        PassTurn = "pass-turn",
        PassPartial = "pass-partial",
        MaximalCaptures = "maximal-captures",
        RecycleCaptures = "recycle-captures",
        RecyclePromotions = "recycle-promotions",
        IncludeOffPieces = "include-off-pieces",
        AnimateCaptures = "animate-captures",
        AnimateDrops = "animate-drops",
        AllowFlipping = "allow-flipping",
        Fen = "fen",
        Condition = "condition",
        Counter = "counter",
        Clock = "clock",
        Repetition = "repetition",
        MayPass = "may-pass",
        CannotWin = "cannot-win",
        Score = "score",
        EliminationCondition = "elimination-condition",
        Hints = "hints",
        Looks = "looks",
    }

    OptionName, "option" {
        PassTurn = "pass turn",
        PassPartial = "pass partial",
        MaximalCaptures = "maximal captures",
        RecycleCaptures = "recycle captures",
        RecyclePromotions = "recycle promotions",
        IncludeOffPieces = "include off-pieces",
        DiscardCascades = "discard cascades",
        AnimateCaptures = "animate captures",
        AnimateDrops = "animate drops",
        SmartMoves = "smart moves",
        ShowMovesList = "show moves list",
        HighlightGoals = "highlight goals",
        PreventFlipping = "prevent flipping",
        ProgressiveLevels = "progressive levels",
        SelectionScreen = "selection screen",
        SilentRandomMoves = "silent ? moves",
        SilentRandomPlayer = "silent ? player",
    }

    BoardItem, "part of a board" {
        Image = "image",
        Grid = "grid",
        Positions = "positions",
        Dummy = "dummy",
        Links = "links",
        Unlink = "unlink",
        KillPositions = "kill-positions",
        Zone = "zone",
        Symmetry = "symmetry",
        Numbers = "numbers",
        Looks = "looks",
    }

    GridItem, "part of a grid" {
        StartRectangle = "start-rectangle",
        Dimensions = "dimensions",
        Directions = "directions",
    }

    ZoneItem, "part of a zone" {
        Name = "name",
        Players = "players",
        Positions = "positions",
    }

    PieceItem, "part of a piece" {
        Name = "name",
        Notation = "notation",
        Help = "help",
        Description = "description",
        Image = "image",
        Dummy = "dummy",
        Attribute = "attribute",
        Moves = "moves",
        Drops = "drops",
        CapturedAs = "captured-as",
        Open = "open",
        Looks = "looks",
    }

    InstructionWord, "instruction" {
        Opposite = "opposite",
        Verify = "verify",
        If = "if",
        While = "while",
        Mark = "mark",
        Back = "back",
        From = "from",
        To = "to",
        Go = "go",
        Cascade = "cascade",
        Capture = "capture",
        Flip = "flip",
        ChangeOwner = "change-owner",
        ChangeType = "change-type",
        Create = "create",
        SetAttribute = "set-attribute",
        SetFlag = "set-flag",
        SetPositionFlag = "set-position-flag",
        Add = "add",
        AddCopy = "add-copy",
        AddPartial = "add-partial",
        AddCopyPartial = "add-copy-partial",
    }

    RegisterWord, "place to go" {
        Mark = "mark",
        From = "from",
        To = "to",
        LastFrom = "last-from",
        LastTo = "last-to",
    }

    LogicWord, "condition" {
        True = "true",
        False = "false",
        Not = "not",
        And = "and",
        Or = "or",
    }

    TestWord, "test" {
        Flag = "flag?",
        Empty = "empty?",
        Friend = "friend?",
        Enemy = "enemy?",
        Neutral = "neutral?",
        Piece = "piece?",
        OnBoard = "on-board?",
        Position = "position?",
        InZone = "in-zone?",
        Marked = "marked?",
        LastFrom = "last-from?",
        LastTo = "last-to?",
        PositionFlag = "position-flag?",
        GoalPosition = "goal-position?",
        AdjacentToEnemy = "adjacent-to-enemy?",
        Attacked = "attacked?",
        Defended = "defended?",
    }

    GoalWord, "goal" {
        And = "and",
        Or = "or",
        Not = "not",
        PiecesRemaining = "pieces-remaining",
        TotalPieceCount = "total-piece-count",
        AbsoluteConfig = "absolute-config",
        RelativeConfig = "relative-config",
        Stalemated = "stalemated",
        Captured = "captured",
        Checkmated = "checkmated",
        Repetition = "repetition",
        PerpetualCheck = "perpetual-check",
        PerpetualChase = "perpetual-chase",
    }

    OccupantWord, "kind of occupant" {
        Not = "not",
        Opponent = "opponent",
        AnyOwner = "any-owner",
    }

    Marker, "marker" {
        MoveType = "move-type",
        Else = "else",
        Repeat = "repeat",
        Off = "off",
    }

    NewInstruction, "instruction" {
        After = "after",
        ForEach = "for-each",
        As = "as",
        SetNumber = "set-number",
        SetCounter = "set-counter",
        AddToCounter = "add-to-counter",
        AddToReserve = "add-to-reserve",
    }

    NewTest, "condition" {
        Can = "can?",
        Any = "any?",
        As = "as",
        InCheck = "in-check?",
        CanMove = "can-move?",
    }

    Comparison, "comparison" {
        Equal = "=",
        Less = "<",
        AtMost = "<=",
        Greater = ">",
        AtLeast = ">=",
    }

    Operator, "operator" {
        Add = "+",
        Subtract = "-",
        Multiply = "*",
        Divide = "/",
        Remainder = "mod",
        Least = "min",
        Greatest = "max",
    }

    NumberWord, "number" {
        Count = "count",
        Sum = "sum",
        Reserve = "reserve",
        Passes = "passes",
        As = "as",
    }

    SetWord, "set of positions" {
        Board = "board",
        Neighbours = "neighbours",
        Chain = "chain",
    }

    WhoWord, "player" {
        Opponent = "opponent",
        Owner = "owner",
    }

    CounterWord, "kind of counter" {
        PerPlayer = "per-player",
        PerPosition = "per-position",
    }

    RepetitionItem, "part of `repetition`" {
        Count = "count",
        Includes = "includes",
        Reserves = "reserves",
        Banned = "banned",
    }

    LookItem, "look" {
        Symbol = "symbol",
        Colour = "colour",
        Figure = "figure",
        Outline = "outline",
        Line = "line",
        Label = "label",
        Show = "show",
        Status = "status",
        FinalStatus = "final-status",
        When = "when",
        PieceSets = "piece-sets",
    }

    HintItem, "hint" {
        Value = "value",
        Weight = "weight",
        Term = "term",
        Search = "search",
    }

    Aspect, "aspect of a position" {
        Material = "material",
        Placement = "placement",
        Promotion = "promotion",
        Goals = "goals",
        Mobility = "mobility",
        Safety = "safety",
    }

    Method, "kind of search" {
        AlphaBeta = "alpha-beta",
        Mcts = "mcts",
    }

    FenItem, "part of `fen`" {
        Name = "name",
        Letters = "letters",
        Castling = "castling",
        EnPassant = "en-passant",
    }
}

impl Section {
    pub fn is_extension(self) -> bool {
        self >= Section::Fen
    }

    /// Whether it can bear on the moves or the result.
    pub fn decides_play(self) -> bool {
        self >= Section::Players && !matches!(self, Section::Hints | Section::Looks | Section::CannotWin)
    }

    /// Whether it names the music or a sound.
    pub fn is_audio(self) -> bool {
        (Section::Music..=Section::WinSound).contains(&self)
    }

    /// Whether a variant's section replaces only the inherited one of the same name.
    pub fn is_named(self) -> bool {
        matches!(self, Section::Piece | Section::Condition | Section::Counter)
    }
}
