//! What an executor is, and all that the two executors share.

mod apply;
mod attacks;
mod builder;
mod effects;
mod fuel;
mod game;
mod goals;
mod stacks;
mod vm;

pub(crate) use apply::{apply, apply_listed};
pub(crate) use attacks::{answer, any_takes, in_check, is_any_attacked, stand_in, takes_on, with_victim};
pub(crate) use builder::MoveBuilder;
pub(crate) use fuel::{Limit, Meter};
pub(crate) use game::{Chance, Game, drop_starts};
pub(crate) use goals::{Facts, holds_on_board};
pub(crate) use vm::{Claim, Duplicates, Executor, Found, Met, Purpose, Request, Scratch, Unspent, Vm};
