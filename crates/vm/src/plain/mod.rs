//! The plain tier: compact bytecode that can run any block. It is the reference for all that is faster.

mod bytecode;
mod compile;
mod flags;
mod interpret;
mod queries;
mod registers;

pub(crate) use bytecode::{Block, BlockList, Bytecode, Op, Source};
pub(crate) use interpret::Mover;
pub(crate) use registers::{Context, Event, Registers, Snapshot};
