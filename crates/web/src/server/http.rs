//! Connections, with every size and wait bounded.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use http_body_util::{BodyExt, Full, Limited};
use hyper::Method;
use hyper::body::{Body, Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::sync::Notify;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::guard;
use crate::lobby::Lobby;
use crate::lock::lock;
use crate::message::{Answer, Request, Response};
use crate::routes::table_in;

const HEAD_BYTES: usize = 64 << 10;
const COMMAND_MEGABYTES: usize = 1;
const FILE_MEGABYTES: usize = 128;
/// With more, the oldest is closed. Together they stay below the usual limit of open files.
const OWN_CONNECTIONS: usize = 100;
const GUEST_CONNECTIONS: usize = 850;
/// How long a request may take to arrive, and a pulse to have news.
const PATIENCE: Duration = Duration::from_secs(25);
/// How often a waiting pulse looks at the clocks, the search and the rules files.
const TICK: Duration = Duration::from_millis(300);
/// The page may use only what this server sends, and run no script that is written into it.
const POLICY: &str = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'";

#[derive(Clone)]
pub struct Door {
    pub lobby: Arc<Lobby>,
    /// By table. A command rings it, to wake the pulses that wait there.
    pub bells: Arc<Mutex<HashMap<String, Weak<Notify>>>>,
    /// The guests' door has none.
    pub own_port: Option<u16>,
}

impl Door {
    pub async fn serve(self, listener: std::net::TcpListener) {
        let listener = tokio::net::TcpListener::from_std(listener).expect("the listener does not block");
        let (mut open, most) =
            (VecDeque::<JoinHandle<_>>::new(), self.own_port.map_or(GUEST_CONNECTIONS, |_| OWN_CONNECTIONS));
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                sleep(TICK).await;
                continue;
            };
            _ = stream.set_nodelay(true);
            open.retain(|task| !task.is_finished());
            open.drain(..(open.len() + 1).saturating_sub(most)).for_each(|oldest| oldest.abort());
            let door = self.clone();
            let service = service_fn(move |request| {
                let door = door.clone();
                async move {
                    match door.answer(request).await {
                        Ok(response) => to_http(response, false),
                        // Its body may be unread.
                        Err(refusal) => to_http(refusal, true),
                    }
                }
            });
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(HEAD_BYTES);
            open.push_back(tokio::spawn(http.serve_connection(TokioIo::new(stream), service)));
        }
    }

    async fn answer(&self, request: hyper::Request<Incoming>) -> Answer {
        let (head, body) = request.into_parts();
        guard::admit(&head, self.own_port)?;
        if ![Method::GET, Method::HEAD, Method::POST].contains(&head.method) {
            return Err(Response::refusal(501, "zrf knows only GET, HEAD and POST"));
        }
        let (path, is_post, is_remote) =
            (head.uri.path(), head.method == Method::POST, self.own_port.is_none());
        let mut body = match path.starts_with("/api/files/") && !is_remote {
            true => read(body, FILE_MEGABYTES, "a file").await?,
            false => read(body, COMMAND_MEGABYTES, "a command").await?,
        };
        let (bell, began) = (self.bell(table_in(path).unwrap_or_default()), Instant::now());
        loop {
            let request =
                Request { is_post, path: path.to_owned(), body: std::mem::take(&mut body), is_remote };
            let (lobby, rung) = (self.lobby.clone(), bell.notified());
            let response = tokio::task::spawn_blocking(move || lobby.answer(&request)).await;
            let response = response.map_err(|_| Response::refusal(500, "zrf has met a fault of its own"))?;
            if is_post {
                bell.notify_waiters();
            }
            if response.status != Response::NO_NEWS || began.elapsed() > PATIENCE {
                return Ok(response);
            }
            _ = timeout(TICK, rung).await;
        }
    }

    fn bell(&self, table: &str) -> Arc<Notify> {
        let mut bells = lock(&self.bells);
        bells.get(table).and_then(Weak::upgrade).unwrap_or_else(|| {
            let bell = Arc::default();
            bells.retain(|_, known| known.strong_count() > 0);
            bells.insert(table.to_owned(), Arc::downgrade(&bell));
            bell
        })
    }
}

async fn read(body: Incoming, megabytes: usize, what: &str) -> Answer<Vec<u8>> {
    let too_large = || Response::refusal(413, format!("this passes the limit of {megabytes} MB for {what}"));
    if body.size_hint().lower() > (megabytes as u64) << 20 {
        return Err(too_large());
    }
    match timeout(PATIENCE, Limited::new(body, megabytes << 20).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes().into()),
        Ok(Err(error)) if error.is::<http_body_util::LengthLimitError>() => Err(too_large()),
        _ => Err(Response::refusal(400, "the request is shorter than it says")),
    }
}

fn to_http(response: Response, is_last: bool) -> hyper::http::Result<hyper::Response<Full<Bytes>>> {
    let head = hyper::Response::builder();
    if is_last { head.header("Connection", "close") } else { head }
        .status(response.status)
        .header("Content-Type", response.media_type)
        .header(
            "Cache-Control",
            if response.is_lasting { "private, max-age=86400, immutable" } else { "no-store" },
        )
        .header("Content-Security-Policy", POLICY)
        .header("Cross-Origin-Resource-Policy", "same-origin")
        .header("Referrer-Policy", "no-referrer")
        .header("X-Content-Type-Options", "nosniff")
        .body(response.body.into())
}
