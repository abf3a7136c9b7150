//! Moves: what they are made of, how one is put together, and the lists that hold them.

mod action;
mod draft;
mod id;
mod list;
mod templates;
mod types;

pub use action::{Action, Move, Offer, Word, takes, victims};
pub(crate) use action::{chain_after, is_partial, key, key_segment, lands_on};
pub(crate) use draft::{Add, Draft, Mover, Savepoint, Source};
pub use id::{MoveId, Origin};
pub(crate) use list::{Batch, Content, Handle, MoveList, Runs, Site, Tickets};
pub(crate) use templates::{Slice, Templates};
pub(crate) use types::{BlockType, MoveTypes};
