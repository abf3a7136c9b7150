//! As much HTTP as the page needs: one request on each connection, with every size bounded.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

use serde_json::{Value, json};
use zrf_game::Error;

const HEAD_BYTES: usize = 64 << 10;
const HEADERS: usize = 100;
/// How long a connection may stay silent.
const PATIENCE: Duration = Duration::from_secs(30);
/// What is read and thrown away after a refusal. A browser shows no answer until it has sent all.
const DRAINED_BYTES: u64 = 1 << 30;

/// The page may use only what this server sends, and run no script that is written into it.
const POLICY: &str = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; \
                      form-action 'none'; frame-ancestors 'none'";

pub struct Request<'a> {
    pub method: String,
    /// Without the query.
    pub path: String,
    headers: Vec<(String, String)>,
    body: &'a mut dyn Read,
}

pub struct Response {
    status: u16,
    media_type: &'static str,
    is_lasting: bool,
    body: Vec<u8>,
}

/// The error is a refusal, ready to send.
pub type Answer<T = Response> = Result<T, Response>;

impl Request<'_> {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(found, _)| found.eq_ignore_ascii_case(name)).map(|(_, value)| &**value)
    }

    /// `limit` is in megabytes, and `what` is what the refusal calls the body.
    pub fn body(&mut self, limit: usize, what: &str) -> Answer<Vec<u8>> {
        let length = self.header("Content-Length").and_then(|length| length.parse::<u64>().ok());
        let length = length.ok_or_else(|| Response::refusal(411, "the request does not state its length"))?;
        if length > (limit as u64) << 20 {
            return Err(Response::refusal(413, format!("this passes the limit of {limit} MB for {what}")));
        }
        let mut body = Vec::new();
        match self.body.take(length).read_to_end(&mut body) {
            Ok(read) if read as u64 == length => Ok(body),
            _ => Err(Response::refusal(400, "the request is shorter than it says")),
        }
    }
}

impl Response {
    pub fn new(media_type: &'static str, body: impl Into<Vec<u8>>) -> Response {
        Response { status: 200, media_type, is_lasting: false, body: body.into() }
    }

    /// For an address whose content never changes.
    pub fn lasting(self) -> Response {
        Response { is_lasting: true, ..self }
    }

    pub fn refusal(status: u16, message: impl ToString) -> Response {
        Response { status, ..Error::new(message, None).into() }
    }

    pub fn not_found() -> Response {
        Response::refusal(404, "there is nothing at this address")
    }

    fn write(&self, mut stream: &TcpStream) -> io::Result<()> {
        let reason = if self.status == 200 { "OK" } else { "Refused" };
        let caching = if self.is_lasting { "private, max-age=86400, immutable" } else { "no-store" };
        let head = format!(
            "HTTP/1.1 {} {reason}\r\nContent-Type: {}\r\nContent-Length: {}\r\nCache-Control: {caching}\r\n\
             Content-Security-Policy: {POLICY}\r\nCross-Origin-Resource-Policy: same-origin\r\n\
             X-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n",
            self.status,
            self.media_type,
            self.body.len()
        );
        stream.write_all(&[head.as_bytes(), &self.body].concat())
    }
}

impl From<Value> for Response {
    fn from(value: Value) -> Response {
        Response::new("application/json", value.to_string())
    }
}

impl From<Error> for Response {
    fn from(error: Error) -> Response {
        Response { status: 422, ..json!({"reports": crate::json::reports(&error.reports)}).into() }
    }
}

/// A failure to write means that the page has gone, so there is nobody to tell.
pub fn converse(stream: TcpStream, answer: impl FnOnce(&mut Request) -> Answer) {
    _ = stream.set_read_timeout(Some(PATIENCE));
    _ = stream.set_write_timeout(Some(PATIENCE));
    _ = stream.set_nodelay(true);
    let mut reader = BufReader::new(&stream);
    // Browsers open connections ahead of need, and would take a refusal for the answer to their next request.
    let Some(head) = read_head(&mut reader) else { return };
    let (Ok(response) | Err(response)) =
        parse(&head, &mut reader).and_then(|mut request| answer(&mut request));
    _ = response.write(&stream);
    _ = stream.shutdown(Shutdown::Write);
    _ = io::copy(&mut reader.take(DRAINED_BYTES), &mut io::sink());
}

/// Up to the blank line, or just past the limit.
fn read_head(reader: impl BufRead) -> Option<Vec<u8>> {
    let (mut reader, mut head) = (reader.take(HEAD_BYTES as u64 + 1), Vec::new());
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
        if reader.read_until(b'\n', &mut head).ok()? == 0 {
            break;
        }
    }
    (!head.is_empty()).then_some(head)
}

fn parse<'a>(head: &[u8], body: &'a mut dyn Read) -> Answer<Request<'a>> {
    let too_large = || {
        let limit = format!("the limit of {} kB and {HEADERS} headers", HEAD_BYTES >> 10);
        Response::refusal(431, format!("the head of this request passes {limit}"))
    };
    let mut headers = [httparse::EMPTY_HEADER; HEADERS];
    let mut parsed = httparse::Request::new(&mut headers);
    match parsed.parse(head) {
        _ if head.len() > HEAD_BYTES => return Err(too_large()),
        Err(httparse::Error::TooManyHeaders) => return Err(too_large()),
        Ok(httparse::Status::Complete(_)) => {}
        _ => return Err(Response::refusal(400, "this is not an HTTP request")),
    }
    let header = |it: &httparse::Header| (it.name.to_owned(), String::from_utf8_lossy(it.value).into_owned());
    Ok(Request {
        method: parsed.method.unwrap_or_default().to_owned(),
        path: parsed.path.and_then(|path| path.split('?').next()).unwrap_or_default().to_owned(),
        headers: parsed.headers.iter().map(header).collect(),
        body,
    })
}
