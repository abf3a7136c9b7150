//! The names of the lints. `docs/checking.md` explains each.

use zrf_syntax::Report;

macro_rules! lints {
    ($($lint:ident = $name:literal,)*) => {
        /// One kind of likely mistake.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Lint {
            $($lint,)*
        }

        impl Lint {
            pub const ALL: &[Lint] = &[$(Lint::$lint,)*];

            /// What messages call it, and what an author writes to allow it.
            pub fn name(self) -> &'static str {
                [$($name,)*][self as usize]
            }
        }
    };
}

lints! {
    GivenTwice = "given-twice",
    MovesLost = "moves-lost",
    UnusedArgument = "unused-argument",
    UnknownLint = "unknown-lint",

    RepeatedLabel = "repeated-label",
    InsideOutRectangle = "inside-out-rectangle",
    DirectionOffsets = "direction-offsets",
    SameDirection = "same-direction",
    OneWaySymmetry = "one-way-symmetry",
    SetUpTwice = "set-up-twice",

    NoAdd = "no-add",
    DeadBlock = "dead-block",
    RepeatedBlock = "repeated-block",
    LostEffect = "lost-effect",
    CapturesItself = "captures-itself",
    AttributeLeftBehind = "attribute-left-behind",
    EndlessLoop = "endless-loop",
    FlagNeverSet = "flag-never-set",
    NumberNeverRead = "number-never-read",
    EmptyMoveType = "empty-move-type",
    UnplayableMoveType = "unplayable-move-type",
    NothingToDrop = "nothing-to-drop",

    NobodyWins = "nobody-wins",
    ImpossibleGoal = "impossible-goal",

    NoFirstMove = "no-first-move",
    PlayerNeverMoves = "player-never-moves",
    EndsAtOnce = "ends-at-once",
    LandsOnFriend = "lands-on-friend",
    GoesNowhere = "goes-nowhere",
    CountSkipped = "count-skipped",
    WipedOutDraw = "wiped-out-draw",
    FailsInPlay = "fails-in-play",
}

/// One error or warning.
#[derive(Clone, Debug)]
pub struct Finding {
    /// `None` if it comes from loading the rules.
    pub lint: Option<Lint>,
    pub report: Report,
}
