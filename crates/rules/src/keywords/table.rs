//! The keywords, grouped by where each may stand. A row gives a keyword's arguments, and after `=>` its layout.
//! An argument is a [`Slot`]: with `?` it may be left out, with `+` repeated, and with `*` both.

use super::row::Layout::{self, Aligned, Body, Branch, Parts};
use super::row::{Group, Keyword, Row, keywords};
use super::slot::Slot::{self, *};
use super::slot::{Literal, NameKind};

const TEXT: Slot = Data(Literal::Text);
const NUMERAL: Slot = Data(Literal::Numeral);
const TUPLE: Slot = Data(Literal::Tuple);
const ATTRIBUTE: Slot = Slot::name(&[NameKind::Attribute]);
const COUNTER: Slot = Slot::name(&[NameKind::Number]);
const DIRECTION: Slot = Slot::name(&[NameKind::Direction]);
const FLAG: Slot = Slot::name(&[NameKind::Flag]);
const MOVE_TYPE: Slot = Slot::name(&[NameKind::MoveType]);
const PIECE: Slot = Slot::name(&[NameKind::Piece]);
const PLAYER: Slot = Slot::name(&[NameKind::Player]);
const POSITION: Slot = Slot::name(&[NameKind::Position]);
const POSITION_FLAG: Slot = Slot::name(&[NameKind::PositionFlag]);
const ZONE: Slot = Slot::name(&[NameKind::Zone]);
const WHERE: Slot = Slot::name(&[NameKind::Direction, NameKind::Position]);
const MOVE_TYPE_OR_WHERE: Slot = Slot::name(&[NameKind::MoveType, NameKind::Direction, NameKind::Position]);
const PIECE_OR_MOVE_TYPE: Slot = Slot::name(&[NameKind::Piece, NameKind::MoveType]);
const CREATED: Slot =
    Slot::name(&[NameKind::Player, NameKind::Piece, NameKind::Direction, NameKind::Position]);
const SHOWN: Slot = Slot::name(&[NameKind::Player, NameKind::Zone, NameKind::Position]);
const TRUTH: Slot = Slot::name_or(&[], &["true", "false"]);
const SETTING: Slot = Slot::name_or(&[], &["true", "false", "forced", "default"]);
const REGISTER: Slot = Slot::name_or(&[], RegisterWord::WORDS);
const ASPECT: Slot = Slot::name_or(&[], Aspect::WORDS);
const METHOD: Slot = Slot::name_or(&[], Method::WORDS);
const WHO: Slot = Slot::name_or(&[NameKind::Player], WhoWord::WORDS);
const COMPARED: Slot = Slot::name_or(&[NameKind::Number], &["reserves"]);
const DIRECTIONS: Slot = Slot::nested(&[NameKind::Direction], &[]);
const POSITIONS: Slot = Slot::nested(&[NameKind::Position], &[]);
const LINK: Slot = Slot::nested(&[NameKind::Position, NameKind::Direction], &[]);
const LEGEND: Slot = Slot::nested(&[NameKind::Player, NameKind::Piece, NameKind::Zone], &["off"]);
const CASTLING: Slot = Slot::nested(&[NameKind::Position, NameKind::Piece, NameKind::Zone], &[]);
const OWNER_OR_PIECE: Slot = Slot::name(&[NameKind::Piece, NameKind::Player]);
const LATTICE: Slot = Slot::name_or(&[], LatticeWord::WORDS);
const LAYER: Slot = Slot::name_or(&[NameKind::Piece], LayerWord::WORDS);
const DICE_RULE: Slot = Slot::name_or(&[NameKind::Position], DiceWord::WORDS);
const SIGHT: Slot = Slot::name_or(&[], SightWord::WORDS);
const PLACES: Slot = Slot::name(&[NameKind::Zone, NameKind::Position]);
const TEAM: Slot = Slot::nested(&[NameKind::Player], &[]);
const LETTER: Slot = Slot::nested(&[NameKind::Piece], &[]);
const TURN: Slot = Slot::nested(&[NameKind::Player, NameKind::MoveType], &["repeat"]);
const COUNTER_START: Slot = Slot::nested(&[NameKind::Player, NameKind::Position], CounterWord::WORDS);
const NEW_ZONE: Slot = New(NameKind::Zone);
const NEW_POSITION_FLAG: Slot = New(NameKind::PositionFlag);
const NEW_POSITION: Slot = New(NameKind::Position);
const NEW_PLAYER: Slot = New(NameKind::Player);
const NEW_PIECE: Slot = New(NameKind::Piece);
const NEW_NUMBER: Slot = New(NameKind::Number);
const NEW_MOVE_TYPE: Slot = New(NameKind::MoveType);
const NEW_MACRO: Slot = New(NameKind::Macro);
const NEW_FLAG: Slot = New(NameKind::Flag);
const NEW_DIRECTION: Slot = New(NameKind::Direction);
const NEW_CONDITION: Slot = New(NameKind::Condition);
const NEW_ATTRIBUTE: Slot = New(NameKind::Attribute);
const NEW_LISTED_POSITION: Slot = NewWithData(NameKind::Position);
const NEW_LISTED_DIRECTION: Slot = NewWithData(NameKind::Direction);

keywords! {
    TopLevel, "top-level form" in [Top] {
        Version = "version" [TEXT],
        Translate = "translate" [TUPLE+] => Body(0),
        Define = "define" [NEW_MACRO] [Anything*] => Body(1),
        Include = "include" [TEXT],
        Game = "game" [InGame+] => Body(0),
        Variant = "variant" [InGame+] => Body(0),
    }

    Section, "section" in [InGame] {
        Title = "title" [TEXT],
        Description = "description" [TEXT],
        History = "history" [TEXT],
        Strategy = "strategy" [TEXT],
        Default = "default",
        Solution = "solution" [TEXT],
        Engine = "engine" [TEXT],
        Music = "music" [TEXT],
        CaptureSound = "capture-sound" [TEXT],
        ChangeSound = "change-sound" [TEXT],
        ClickSound = "click-sound" [TEXT],
        DrawSound = "draw-sound" [TEXT],
        DropSound = "drop-sound" [TEXT],
        LossSound = "loss-sound" [TEXT],
        MoveSound = "move-sound" [TEXT],
        OpeningSound = "opening-sound" [TEXT],
        ReleaseSound = "release-sound" [TEXT],
        WinSound = "win-sound" [TEXT],
        Players = "players" [NEW_PLAYER+],
        TurnOrder = "turn-order" [TURN+],
        MovePriorities = "move-priorities" [MOVE_TYPE+],
        Board = "board" [InBoard+] => Parts,
        BoardSetup = "board-setup" [PlayerSetup+] => Body(0),
        Piece = "piece" [InPiece+] => Body(0),
        WinCondition = "win-condition" [Goal] [Goal?],
        LossCondition = "loss-condition" [Goal] [Goal?],
        DrawCondition = "draw-condition" [Goal] [Goal?],
        CountCondition = "count-condition" [Goal] [Goal?],
        Option = "option" [OptionText] [SETTING],
        PassTurn = "pass-turn" [SETTING],
        PassPartial = "pass-partial" [TRUTH],
        MaximalCaptures = "maximal-captures" [TRUTH],
        RecycleCaptures = "recycle-captures" [TRUTH],
        RecyclePromotions = "recycle-promotions" [TRUTH],
        IncludeOffPieces = "include-off-pieces" [TRUTH],
        AnimateCaptures = "animate-captures" [TRUTH],
        AnimateDrops = "animate-drops" [TRUTH],
        AllowFlipping = "allow-flipping" [TRUTH],
        Fen = "fen" [InFen*] => Body(0),
        Condition = "condition" [NEW_CONDITION] [Test] => Body(1),
        Counter = "counter" [NEW_NUMBER] [COUNTER_START*],
        Clock = "clock" [NEW_NUMBER] [PIECE*],
        Repetition = "repetition" [InRepetition*],
        MayPass = "may-pass" [Test],
        CannotWin = "cannot-win" [Test],
        Score = "score" [Number],
        EliminationCondition = "elimination-condition" [Goal] [Goal?],
        Extends = "extends" [TEXT] [TEXT?],
        Also = "also" [InGame+] => Body(0),
        Size = "size" [NUMERAL] [NUMERAL],
        Start = "start" [TEXT],
        Level = "level" [TEXT+] => Body(0),
        Legend = "legend" [LEGEND+] => Body(0),
        OnCapture = "on-capture" [Code*] => Body(0),
        PromotedFrom = "promoted-from" [PIECE],
        Choice = "choice" [TEXT] [DropStart?] [Code*] => Body(1),
        Teams = "teams" [TEAM+],
        Dice = "dice" [PLAYER] [NUMERAL] [TUPLE] [DICE_RULE*],
        Deal = "deal" [PLAYER] [ZONE] [PLAYER*],
        Hide = "hide" [InHide+] => Body(0),
        Stake = "stake" [Number],
        Notation = "notation" [InNotation*] => Body(0),
        Hints = "hints" [InHints*] => Body(0),
        Looks = "looks" [InLooks*] => Parts,
    }

    OptionName, "option" in [OptionText] {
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
        DirectAttacks = "direct attacks",
        Stacks = "stacks",
    }

    BoardItem, "part of a board" in [InBoard] {
        Image = "image" [TEXT+] => Aligned,
        Grid = "grid" [InGrid] [InGrid] [InGrid?] => Body(0),
        Hexagon = "hexagon" [NUMERAL],
        Lattice = "lattice" [NUMERAL] [NUMERAL] [LATTICE?],
        Positions = "positions" [NEW_LISTED_POSITION+],
        Dummy = "dummy" [NEW_POSITION*],
        Links = "links" [NEW_DIRECTION] [POSITIONS*],
        Unlink = "unlink" [LINK+],
        KillPositions = "kill-positions" [POSITION+],
        Zone = "zone" [InZone] [InZone] [InZone] => Body(0),
        Symmetry = "symmetry" [PLAYER] [DIRECTIONS*],
        Numbers = "numbers" [NEW_NUMBER] [POSITIONS*],
        Looks = "looks" [InLooks*] => Parts,
    }

    GridItem, "part of a grid" in [InGrid] {
        StartRectangle = "start-rectangle" [NUMERAL] [NUMERAL] [NUMERAL] [NUMERAL],
        Dimensions = "dimensions" [TUPLE+] => Body(0),
        Directions = "directions" [NEW_LISTED_DIRECTION+],
    }

    PieceItem, "part of a piece" in [InPiece] {
        Name = "name" [NEW_PIECE],
        Notation = "notation" [TEXT],
        Help = "help" [TEXT],
        Description = "description" [TEXT],
        Image = "image" [PLAYER+] => Aligned,
        Dummy = "dummy",
        Attribute = "attribute" [NEW_ATTRIBUTE] [TRUTH],
        Moves = "moves" [Block+] => Body(0),
        Drops = "drops" [DropBlock+] => Body(0),
        Betza = "betza" [TEXT],
        PromotesTo = "promotes-to" [PIECE+],
        CapturedAs = "captured-as" [PIECE],
        Open = "open" [TEXT],
        Looks = "looks" [InLooks*] => Parts,
    }

    ZoneItem, "part of a zone" in [InZone] {
        Name = "name" [NEW_ZONE],
        Players = "players" [PLAYER+],
        Positions = "positions" [Region*],
    }

    RegionWord, "region" in [Region] {
        Edge = "edge" [DIRECTION+],
        Shift = "shift" [Region] [DIRECTION+],
        Reach = "reach" [Region] [DIRECTION+],
        Starts = "starts" [OWNER_OR_PIECE] [PIECE?],
    }

    LatticeWord, "kind of lattice" in [] {
        Bordered = "bordered",
    }

    InstructionWord, "instruction" in [Code, DropStart] {
        Opposite = "opposite" [DIRECTION],
        Verify = "verify" [Test],
        If = "if" [Test] [Code+] => Branch,
        While = "while" [Test] [Code+] => Branch,
        Mark = "mark" [WHERE?],
        Back = "back",
        From = "from",
        To = "to",
        Go = "go" [REGISTER],
        Cascade = "cascade",
        Capture = "capture" [WHERE?],
        Flip = "flip" [WHERE?],
        ChangeOwner = "change-owner" [WHERE?],
        ChangeType = "change-type" [PIECE] [WHERE?],
        Create = "create" [CREATED?] [CREATED?] [CREATED?],
        SetAttribute = "set-attribute" [ATTRIBUTE] [Test],
        SetFlag = "set-flag" [NEW_FLAG] [Test],
        SetPositionFlag = "set-position-flag" [NEW_POSITION_FLAG] [Test] [WHERE?],
        Add = "add" [PIECE*],
        AddCopy = "add-copy" [PIECE*],
        AddPartial = "add-partial" [PIECE_OR_MOVE_TYPE*],
        AddCopyPartial = "add-copy-partial" [PIECE_OR_MOVE_TYPE*],
    }

    NewInstruction, "instruction" in [Code, DropStart] {
        After = "after" [Code*] => Body(0),
        ForEach = "for-each" [Set] [Code*] => Body(1),
        As = "as" [WHO] [Code*] => Body(1),
        Called = "called" [Anything+],
        AddStep = "add-step" [PIECE_OR_MOVE_TYPE*],
        NextTurn = "next-turn" [WHO?],
        Spend = "spend" [NUMERAL],
        Lift = "lift" [Number] [WHERE?],
        Put = "put" [Number] [WHERE?],
        SetNumber = "set-number" [NEW_NUMBER] [Number],
        SetCounter = "set-counter" [COUNTER] [Number] [WHERE?],
        AddToCounter = "add-to-counter" [COUNTER] [Number] [WHERE?],
        AddToReserve = "add-to-reserve" [PIECE] [Number],
    }

    RegisterWord, "place to go" in [] {
        Mark = "mark",
        From = "from",
        To = "to",
        LastFrom = "last-from",
        LastTo = "last-to",
    }

    TestWord, "test" in [Test, Goal] {
        Flag = "flag?" [FLAG],
        Empty = "empty?" [WHERE?],
        Friend = "friend?" [WHERE?],
        Enemy = "enemy?" [WHERE?],
        Neutral = "neutral?" [WHERE?],
        Piece = "piece?" [PIECE] [WHERE?],
        OnBoard = "on-board?" [WHERE?],
        Position = "position?" [POSITION] [WHERE?],
        InZone = "in-zone?" [ZONE] [WHERE?],
        Marked = "marked?" [WHERE?],
        LastFrom = "last-from?" [WHERE?],
        LastTo = "last-to?" [WHERE?],
        PositionFlag = "position-flag?" [POSITION_FLAG] [WHERE?],
        GoalPosition = "goal-position?" [WHERE?],
        AdjacentToEnemy = "adjacent-to-enemy?" [WHERE?],
        Attacked = "attacked?" [MOVE_TYPE_OR_WHERE?] [WHERE?],
        Defended = "defended?" [MOVE_TYPE_OR_WHERE?] [WHERE?],
    }

    LogicWord, "condition" in [Test, Goal] {
        True = "true",
        False = "false",
        Not = "not" [Test],
        And = "and" [Test+] => Aligned,
        Or = "or" [Test+] => Aligned,
    }

    NewTest, "condition" in [Test, Goal] {
        Can = "can?" [Code*],
        Any = "any?" [Set] [Test?],
        As = "as" [WHO] [Test] => Body(1),
        Partner = "partner?" [WHERE?],
        Layer = "layer?" [NUMERAL] [LAYER] [WHERE?],
        InCheck = "in-check?",
        CanMove = "can-move?",
    }

    Comparison, "comparison" in [Test, Goal] {
        Equal = "=" [Number] [Number],
        Less = "<" [Number] [Number],
        AtMost = "<=" [Number] [Number],
        Greater = ">" [Number] [Number],
        AtLeast = ">=" [Number] [Number],
    }

    GoalWord, "goal" in [Goal] {
        And = "and" [Goal+] => Aligned,
        Or = "or" [Goal+] => Aligned,
        Not = "not" [Goal],
        Called = "called" [TEXT] [Goal],
        PiecesRemaining = "pieces-remaining" [NUMERAL] [PIECE?],
        TotalPieceCount = "total-piece-count" [NUMERAL] [PIECE?],
        AbsoluteConfig = "absolute-config" [Occupant] [Occupant+],
        RelativeConfig = "relative-config" [Occupant] [Occupant+],
        Stalemated = "stalemated",
        Captured = "captured" [PIECE+],
        Checkmated = "checkmated" [PIECE+],
        Repetition = "repetition",
        PerpetualCheck = "perpetual-check",
        PerpetualChase = "perpetual-chase" [Test] [Number],
    }

    OccupantWord, "kind of occupant" in [OccupantStart, Occupant] {
        Not = "not" [Occupant],
        Opponent = "opponent" [PIECE],
        AnyOwner = "any-owner" [PIECE],
    }

    Marker, "marker" in [] {
        MoveType = "move-type" [NEW_MOVE_TYPE],
        Else = "else",
        Repeat = "repeat",
        Off = "off",
    }

    NumberWord, "number" in [Number] {
        Count = "count" [Set] [Test?],
        Sum = "sum" [Set] [Number],
        Reserve = "reserve" [PIECE],
        Passes = "passes",
        Height = "height" [WHERE?],
        Layers = "layers" [LAYER] [WHERE?],
        Unspent = "unspent" [NUMERAL],
        Pips = "pips",
        Distance = "distance" [PLACES] [WHERE?],
        As = "as" [WHO] [Number] => Body(1),
    }

    Operator, "operator" in [Number] {
        Add = "+" [Number+] => Aligned,
        Subtract = "-" [Number+] => Aligned,
        Multiply = "*" [Number+] => Aligned,
        Divide = "/" [Number+] => Aligned,
        Remainder = "mod" [Number+] => Aligned,
        Least = "min" [Number+] => Aligned,
        Greatest = "max" [Number+] => Aligned,
    }

    SetWord, "set of positions" in [Set] {
        Board = "board",
        Neighbours = "neighbours",
        Chain = "chain" [Test],
    }

    WhoWord, "player" in [] {
        Opponent = "opponent",
        Owner = "owner",
        Partner = "partner",
    }

    CounterWord, "kind of counter" in [] {
        PerPlayer = "per-player",
        PerPosition = "per-position",
    }

    LayerWord, "kind of layer" in [] {
        Friend = "friend",
        Enemy = "enemy",
    }
    DiceWord, "rule of dice" in [] {
        Summed = "summed",
        Doubles = "doubles",
        UseAll = "use-all",
    }
    HideItem, "part of `hide`" in [InHide] {
        Positions = "positions" [Test] [SIGHT?],
        Types = "types" [Test],
        Owners = "owners" [Test],
    }
    SightWord, "limit of sight" in [] {
        OutOfReach = "out-of-reach",
    }
    RepetitionItem, "part of `repetition`" in [InRepetition] {
        Count = "count" [NUMERAL],
        Includes = "includes" [COMPARED+],
        Reserves = "reserves",
        Banned = "banned",
    }

    LookItem, "look" in [InLooks] {
        Symbol = "symbol" [SHOWN] [TEXT?],
        Colour = "colour" [SHOWN] [TEXT?],
        Figure = "figure" [TEXT],
        Outline = "outline" [POSITION] [TUPLE+],
        Line = "line" [TUPLE+],
        Label = "label" [TUPLE] [TEXT],
        Show = "show" [Number],
        Seeds = "show-seeds" [Number],
        Status = "status" [Number+],
        FinalStatus = "final-status" [Number+],
        When = "when" [Test],
        PieceSets = "piece-sets" [TEXT+],
    }

    HintItem, "hint" in [InHints] {
        Value = "value" [PIECE] [Number],
        Weight = "weight" [ASPECT] [NUMERAL],
        Term = "term" [Number],
        Search = "search" [METHOD],
    }

    Aspect, "aspect of a position" in [] {
        Material = "material",
        Placement = "placement",
        Promotion = "promotion",
        Goals = "goals",
        Mobility = "mobility",
        Safety = "safety",
    }

    Method, "kind of search" in [] {
        AlphaBeta = "alpha-beta",
        Mcts = "mcts",
    }

    NotationItem, "part of `notation`" in [InNotation] {
        Moves = "moves" [TEXT] [POSITION?],
        Letters = "letters" [LETTER+],
        KnownAs = "known-as" [TEXT+],
        KomiIn = "komi-in" [TEXT],
    }

    FenItem, "part of `fen`" in [InFen] {
        Name = "name" [TEXT],
        Letters = "letters" [LETTER+],
        Castling = "castling" [ATTRIBUTE] [CASTLING*],
        EnPassant = "en-passant" [PIECE] [DIRECTION+],
    }
}

impl Section {
    pub fn is_extension(self) -> bool {
        self >= Section::Fen
    }

    /// Whether it can bear on the moves or the result.
    pub fn decides_play(self) -> bool {
        self >= Section::Players
            && !matches!(self, Section::Hints | Section::Looks | Section::CannotWin | Section::Notation)
    }

    /// Whether it names the music or a sound.
    pub fn is_audio(self) -> bool {
        (Section::Music..=Section::WinSound).contains(&self)
    }

    /// Whether it says where the pieces start. One of these replaces any other.
    pub fn is_setup(self) -> bool {
        matches!(self, Section::BoardSetup | Section::Start | Section::Level)
    }

    /// Whether a variant's section replaces only the inherited one of the same name.
    pub fn is_named(self) -> bool {
        matches!(self, Section::Piece | Section::Condition | Section::Counter | Section::Choice)
    }
}
