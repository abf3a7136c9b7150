//! The board in the browser: a small server on loopback, and the page in `page/`, which it embeds.
//!
//! The server keeps each game in progress at a *table*, so a reload loses nothing. The page draws what
//! it is sent and knows no rules. It also sets the pace, by asking for each move of the computer or the
//! dice: nothing runs for a page that has been closed. The routes between the two are private.

mod catalogue;
mod guard;
mod http;
mod json;
mod lobby;
mod lock;
mod options;
mod page;
mod routes;
mod table;
mod uploads;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::thread;

use zrf_game::{Error, Game};

use crate::lobby::Lobby;
use crate::lock::lock;
pub use crate::options::Options;

/// Tried first, since a browser keeps a page's preferences by port.
const USUAL_PORT: u16 = 7373;
/// Reading and compiling rules recurses, and expects as much as a main thread has.
const STACK_BYTES: usize = 16 << 20;

/// It answers on threads of its own for as long as the process lives. Dropping it deletes the files
/// that the page has handed over.
pub struct Server {
    port: u16,
    lobby: Arc<Lobby>,
}

impl Server {
    /// The page opens on `first`, if there is one, with the piece set of that name or number.
    pub fn start(options: Options, first: Option<Game>, set: Option<&str>) -> Result<Server, Error> {
        let (listener, port) = listen(options.port)?;
        let lobby = Arc::new(Lobby::new(options, first, set)?);
        let server = Server { port, lobby: lobby.clone() };
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let lobby = lobby.clone();
                let answer = move || {
                    http::converse(stream, |request| {
                        guard::admit(request, port).and_then(|()| routes::answer(&lobby, request))
                    })
                };
                // With no thread to be had the connection closes, and the page tries again.
                _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(answer);
            }
        });
        Ok(server)
    }

    pub fn url(&self) -> String {
        format!("http://{}:{}/", Ipv4Addr::LOCALHOST, self.port)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.lobby.uploads.clear();
    }
}

fn listen(wanted: Option<u16>) -> Result<(TcpListener, u16), Error> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = wanted.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind);
    listener.and_then(|listener| listener.local_addr().map(|address| (listener, address.port()))).map_err(
        |error| {
            let cause = match error.kind() {
                ErrorKind::AddrInUse => "another program is using it".to_owned(),
                kind => kind.to_string(),
            };
            let hint = "choose another with --port, or let `--port 0` find a free one".to_owned();
            Error::new(format!("cannot listen on port {}: {cause}", wanted.unwrap_or(USUAL_PORT)), hint)
        },
    )
}
