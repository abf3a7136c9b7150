//! zrf as an engine for other programs, in each of their protocols.

mod args;
mod gtp;
mod input;
mod turns;
mod uci;
mod xboard;

pub use self::args::EngineArgs;
pub use self::gtp::gtp;
pub use self::uci::{UciArgs, uci};
pub use self::xboard::xboard;
