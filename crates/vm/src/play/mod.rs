//! The rules of play, which are the same on both tiers: which moves are legal, whose turn it is, and how
//! the game ends. Each file builds on those above it:
//!
//! | File | Job |
//! | --- | --- |
//! | `deals`, `order` | Dealing; whose turn is next |
//! | `candidates` | The moves that the turn and the priorities leave, and making one |
//! | `maximal`, `dice`, `duplicates` | The longest chains; turns that spend their dice; moves that are made twice |
//! | `legal`, `ids` | Check, bans on repetition and passing; finding one move |
//! | `perpetual`, `rights`, `goals`, `elimination`, `endings` | Results |
//! | `turn` | Playing a move and passing the turn on |
//! | `sight` | What a player sees |
//! | `perft`, `playout` | Walks through many positions |

pub(crate) mod candidates;
mod deals;
pub(crate) mod dice;
mod duplicates;
mod elimination;
pub(crate) mod endings;
pub(crate) mod goals;
pub(crate) mod ids;
pub(crate) mod legal;
pub(crate) mod maximal;
mod order;
pub(crate) mod perft;
mod perpetual;
pub(crate) mod playout;
pub(crate) mod rights;
pub(crate) mod sight;
pub(crate) mod turn;
