//! The settings of `option` and of the older keywords.

/// The options that change the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub pass_turn: PassTurn,
    pub pass_partial: bool,
    pub maximal_captures: MaximalCaptures,
    pub recycle_captures: bool,
    pub recycle_promotions: bool,
    pub include_off_pieces: bool,
    pub discard_cascades: bool,
    /// Only a move that lands on a piece attacks it.
    pub direct_attacks: bool,
    /// A piece lands on top of what stands there, and does not capture it.
    pub stacks: bool,
    /// No moves are generated and no goals tested.
    pub selection_screen: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PassTurn {
    #[default]
    Never,
    Always,
    /// Exactly when there is no other move.
    Forced,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MaximalCaptures {
    #[default]
    Off,
    LongestChain,
    /// Ties go to the chain that takes the more valuable pieces.
    LongestThenRichest,
}

/// The options that speak to a front end. `None` leaves the choice to the user.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interface {
    pub animate_captures: Option<bool>,
    pub animate_drops: Option<bool>,
    pub smart_moves: Option<bool>,
    pub show_moves_list: Option<bool>,
    pub highlight_goals: bool,
    pub flipping: Flipping,
    pub progressive_levels: bool,
    pub silent_random_moves: bool,
}

/// How the board may be turned round. These are the values of `"prevent flipping"`, from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Flipping {
    #[default]
    Whole,
    Never,
    /// The positions turn about the middle of the board's picture, which stays upright.
    WithinPicture,
    /// They turn about their own middle.
    WithinPositions,
}
