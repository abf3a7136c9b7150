//! The board in the browser: the page in `page/`, which is embedded, and the [`Lobby`] that answers it.
//!
//! The lobby has each game at a *table*, and keeps it on disk. It knows no socket: the [`Server`] brings it requests, and
//! so does the static site's worker. The page draws what it is sent and knows no rules. It also sets the pace, by asking for
//! each move of the computer or the dice: nothing runs for a page that has been closed. The routes are private.

mod catalogue;
mod json;
mod kept;
mod lobby;
mod lock;
mod message;
mod options;
mod page;
mod routes;
mod secret;
#[cfg(feature = "server")]
mod server;
mod table;
mod uploads;

pub use crate::lobby::Lobby;
pub use crate::message::{Request, Response};
pub use crate::options::Options;
#[cfg(feature = "server")]
pub use crate::server::{Addresses, Server};
