//! Questions about chains, answered with bit sets for many positions at once.
//!
//! A *survey* finds the positions that pass a [`Filter`]. Conditions that no filter can state, and boards
//! of more than [`WIDE`] pages, compile to loops that mean the same.

mod bits;
mod compile;
mod run;

use zrf_rules::code::Who;
use zrf_rules::{FormulaId, Id, PieceType, Player, Pos};

use bits::Bits;

/// The two widths of set, in pages.
const NARROW: usize = 2;
const WIDE: usize = 8;

pub(crate) type SurveyId = u32;

/// The registers that a survey reads.
#[derive(Clone, Copy)]
pub(crate) struct Standpoint {
    pub side: Player,
    pub here: Pos,
    pub mark: Option<Pos>,
}

/// A condition on positions.
#[derive(Debug)]
enum Filter {
    Leaf(Leaf),
    Not(Box<Filter>),
    All(Vec<Filter>),
    Any(Vec<Filter>),
    /// Never [`Who::Owner`].
    As(Who, Box<Filter>),
    /// Some neighbour passes.
    Beside(Box<Filter>),
    /// The chain of the first has a position that passes the second.
    Reaches(Box<[Filter; 2]>),
}

/// A filter whose positions are known at once.
#[derive(Debug)]
enum Leaf {
    Constant(bool),
    Empty,
    Friend,
    Enemy,
    Piece(PieceType),
    Marked,
    /// What the board alone decides, by side.
    Fixed(Vec<Bits<WIDE>>),
}

/// Where a survey looks.
#[derive(Debug)]
enum Region {
    Here,
    Board,
    Chain(Filter),
}

#[derive(Debug, Default)]
pub(crate) struct Surveys {
    all: Vec<(Region, Filter)>,
    /// By formula, where one survey is all of it.
    of_formulas: Vec<Option<SurveyId>>,
    /// By position. Only one of the two is filled, and neither for a board that is too wide.
    narrow_neighbours: Vec<Bits<NARROW>>,
    wide_neighbours: Vec<Bits<WIDE>>,
    /// On a narrow board whose links span only a few distances, by the numbering of its positions: each
    /// distance, and the positions from which a link spans it.
    shifts: Vec<(u32, u128)>,
    board: Bits<WIDE>,
    /// Whether every link has a way back. Then all the positions of a chain have that same chain.
    are_links_mutual: bool,
}

impl Surveys {
    #[inline(always)]
    pub fn of_formula(&self, formula: FormulaId) -> Option<SurveyId> {
        *self.of_formulas.get(formula.index())?
    }
}
