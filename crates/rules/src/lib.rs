//! Turns forms into checked [`Rules`]: a board graph, pieces with their move code, turns and goals,
//! with every name resolved. It knows nothing of bytecode.

mod betza;
mod board;
mod chance;
pub mod code;
mod counter;
mod fen;
mod file;
pub mod geometry;
pub mod goal;
pub mod graph;
mod hiding;
pub mod hints;
mod inherit;
pub mod keywords;
mod letters;
pub mod limits;
pub mod looks;
mod names;
pub mod notation;
mod options;
mod read;
mod rules;
mod written;

pub use board::{Board, Dimension, Grid, Rectangle};
pub use chance::{Deal, Dice, Face};
pub use counter::{Clock, Counter, Holder, Repetition};
pub use fen::{Castling, EnPassant, Fen};
pub use file::{RulesFile, Variant};
pub use hiding::Hiding;
pub use letters::letters;
pub use names::{
    Attribute, CounterId, Direction, EndingName, Flag, FormulaId, Id, MoveName, MoveType, Names, PieceType,
    Player, Pos, PositionFlag, Table, Variable, Zone,
};
pub use options::{Flipping, Interface, MaximalCaptures, Options, PassTurn};
pub use rules::{About, Piece, Placement, Promotion, Reserve, Rules, Turn, prose};
pub use written::Written;
