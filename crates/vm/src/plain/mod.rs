//! The plain tier: compact bytecode that can run any block. It is the reference for all that is faster.

mod bytecode;
mod compile;
mod compile_extensions;
mod draft;
mod extensions;
mod flags;
mod interpret;
mod look_ahead;
mod outline;
mod queries;
mod registers;
mod tracer;

pub(crate) use bytecode::{Add, Block, BlockList, Bytecode, Extension, Op, Quantity, Source};
pub(crate) use compile_extensions::AFTER_CALL;
pub(crate) use draft::compose;
pub(crate) use interpret::Mover;
pub(crate) use look_ahead::Looks;
pub(crate) use outline::Outline;
pub(crate) use registers::{Context, Cursor, Event, Registers, Snapshot};
pub(crate) use tracer::Tracer;
