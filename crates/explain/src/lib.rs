//! Answers an author's questions about a game: why a move is or is not legal, what a block does, what
//! attacks a position, which goals are met. The answers are data and plain text.

mod board;
mod explanation;
mod facts;
mod goals;
mod near_miss;
mod overruled;
mod question;
mod quote;
mod scene;
mod speed;
mod trace;
mod why;

pub use board::{attackers, describe_position, links, zones};
pub use explanation::{Explanation, Point};
pub use goals::{deciding_condition, goals};
pub use question::ask;
pub use quote::{SourceLine, shorten};
pub use speed::speed;
pub use trace::{blocks, trace};
pub use why::{why, why_drop, why_shift};
