//! Register bytecode.

mod assemble;
mod conditions;
mod frame;
mod instruction;
mod links;
mod numbers;
mod statements;

pub(super) use assemble::{Assembler, Mode};
pub(super) use frame::{Aim, Frame, Key, Output};
pub(super) use instruction::{AddInfo, Bytecode, HERE, Instruction, Location, MARK, Repeat, SPARE};
pub(super) use links::Links;
