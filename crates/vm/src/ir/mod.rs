//! The optimiser's form of blocks, named conditions, goals and hints. Its values are positions, sets of positions,
//! numbers and truths, and its control flow is structured, as ZRF's is.

mod code;
mod filter;
mod lower;
mod module;
mod registers;
mod sets;
mod text;
mod walk;

pub(crate) use code::{
    Block, Body, Condition, Domain, Idle, Number, Op, Routine, Scan, Selection, Statement,
};
pub(crate) use filter::{Filter, Stencil, Types};
pub(crate) use lower::Lowering;
pub(crate) use module::{InvariantId, Module};
pub(crate) use registers::Registers;
pub(crate) use sets::{Routes, RoutesId, Set, SetId, Sets};
pub(crate) use text::Printer;
pub(crate) use walk::{Node, NodeMut, renumber};
