//! The board in the browser: a small server on loopback, and the page in `page/`, which it embeds.
//!
//! The server keeps each game in progress at a *table*, so a reload loses nothing. The page draws what
//! it is sent and knows no rules. It also sets the pace, by asking for each move of the computer or the
//! dice: nothing runs for a page that has been closed. The routes between the two are private.

mod catalogue;
mod guard;
mod hall;
mod http;
mod json;
mod page;
mod routes;
mod table;
mod uploads;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use zrf_game::{Error, Game, Loader};

use crate::hall::Hall;

/// Tried first, since a browser keeps a page's preferences by port.
const USUAL_PORT: u16 = 7373;
/// Reading and compiling rules recurses, and expects as much as a main thread has.
const STACK_BYTES: usize = 16 << 20;

pub struct Options {
    /// With none, the usual one if it is free, and otherwise any.
    pub port: Option<u16>,
    /// Called for each opening of a game, since a loader remembers the archives that it has read.
    pub loader: Box<dyn Fn() -> Result<Loader, Error> + Send + Sync>,
    /// A file, package or folder of the user's, to list beside the built-in games.
    pub shelf: Option<PathBuf>,
    /// Image packs to lay over every game.
    pub packs: Vec<PathBuf>,
    pub seed: u64,
    pub threads: usize,
}

/// It answers on threads of its own for as long as the process lives. Dropping it deletes the files
/// that the page has handed over.
pub struct Server {
    port: u16,
    hall: Arc<Hall>,
}

impl Server {
    /// The page opens on `first`, if there is one, with the piece set of that name or number.
    pub fn start(options: Options, first: Option<Game>, set: Option<&str>) -> Result<Server, Error> {
        let (listener, port) = listen(options.port)?;
        let hall = Arc::new(Hall::new(options, first, set)?);
        let server = Server { port, hall: hall.clone() };
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let hall = hall.clone();
                let answer = move || {
                    http::converse(stream, |request| {
                        guard::admit(request, port).and_then(|()| routes::answer(&hall, request))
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
        self.hall.uploads.clear();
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

/// A panic in one request should not take every later one with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
