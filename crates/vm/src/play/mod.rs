//! The rules of play, which are the same on both tiers: which moves are legal, whose turn it is, and how
//! the game ends. Each file builds on those above it:
//!
//! | File | Job |
//! | --- | --- |
//! | `candidates` | The moves that the turn and the priorities leave, and making one |
//! | `maximal`, `duplicates` | The longest chains; moves that are made twice |
//! | `legal`, `ids` | Check, bans on repetition and passing; finding one move |
//! | `perpetual`, `rights`, `goals`, `elimination`, `endings` | Results |
//! | `turn` | Playing a move and passing the turn on |
//! | `perft`, `playout` | Walks through many positions |

pub(crate) mod candidates;
mod duplicates;
mod elimination;
pub(crate) mod endings;
pub(crate) mod goals;
pub(crate) mod ids;
pub(crate) mod legal;
pub(crate) mod maximal;
pub(crate) mod perft;
mod perpetual;
pub(crate) mod playout;
pub(crate) mod rights;
pub(crate) mod turn;
