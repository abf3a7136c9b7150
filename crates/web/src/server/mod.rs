//! The lobby on a network: for its owner on loopback, and for guests at an address of their own.

mod guard;
mod http;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;

use zrf_game::Error;

use self::http::Door;
use crate::lobby::Lobby;

/// Tried first, since a browser keeps a page's preferences by port.
const USUAL_PORT: u16 = 7373;
/// Reading and compiling rules recurses, and expects as much as a main thread has.
const STACK_BYTES: usize = 16 << 20;

pub struct Addresses {
    /// On loopback. With none, the usual one if it is free, and otherwise any.
    pub port: Option<u16>,
    pub guests: Option<SocketAddr>,
    /// How guests reach that, if it is through a proxy.
    pub guests_url: Option<String>,
}

/// It answers on threads of its own for as long as the process lives.
pub struct Server {
    pub url: String,
    pub guests_url: Option<String>,
}

impl Server {
    pub fn start(mut lobby: Lobby, addresses: Addresses) -> Result<Server, Error> {
        let on_loopback = |port| listen((Ipv4Addr::LOCALHOST, port).into());
        let (own, address) = addresses
            .port
            .map_or_else(|| on_loopback(USUAL_PORT).or_else(|_| on_loopback(0)), on_loopback)?;
        let guests = addresses.guests.map(listen).transpose()?;
        lobby.guests_url =
            guests.as_ref().map(|&(_, address)| addresses.guests_url.unwrap_or_else(|| url_of(address)));
        let server = Server { url: url_of(address), guests_url: lobby.guests_url.clone() };
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().thread_stack_size(STACK_BYTES).build();
        let runtime =
            runtime.map_err(|error| Error::new(format!("cannot start the server: {error}"), None))?;
        let door = Door { lobby: Arc::new(lobby), bells: Arc::default(), own_port: Some(address.port()) };
        if let Some((listener, _)) = guests {
            runtime.spawn(Door { own_port: None, ..door.clone() }.serve(listener));
        }
        std::thread::spawn(move || runtime.block_on(door.serve(own)));
        Ok(server)
    }
}

fn url_of(address: SocketAddr) -> String {
    match address.ip().is_unspecified() {
        true => format!("http://{}:{}/", gethostname::gethostname().to_string_lossy(), address.port()),
        false => format!("http://{address}/"),
    }
}

fn listen(address: SocketAddr) -> Result<(TcpListener, SocketAddr), Error> {
    let bound = TcpListener::bind(address).and_then(|listener| {
        listener.set_nonblocking(true)?;
        listener.local_addr().map(|address| (listener, address))
    });
    bound.map_err(|error| {
        let cause = match error.kind() {
            ErrorKind::AddrInUse => "another program is using it".to_owned(),
            kind => kind.to_string(),
        };
        Error::new(
            format!("cannot listen on port {}: {cause}", address.port()),
            "choose another, or let port 0 find a free one".to_owned(),
        )
    })
}
