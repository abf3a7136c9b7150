//! PGN, and PDN, which differs only in its moves and a few tags.

mod read;
mod split;
mod write;

pub(crate) use self::read::read;
pub(crate) use self::split::Splitter;
pub(crate) use self::write::write;
