//! Works out sets of positions on the board as it stands: for a few positions by looking at each, and for many by
//! a circuit of operations on whole boards.

mod circuit;
mod code;
mod evaluate;
mod relation;

pub(crate) use code::SetCode;
pub(super) use code::basic_members;
pub(super) use evaluate::Evaluator;
pub(crate) use evaluate::Region;
