//! What the page asks and is answered, however that travels.

use serde_json::{Value, json};
use zrf_game::Error;

pub struct Request {
    pub is_post: bool,
    /// Without the query.
    pub path: String,
    pub body: Vec<u8>,
    /// Whether it may come from another computer, and so gets only what its link gives.
    pub is_remote: bool,
}

pub struct Response {
    pub status: u16,
    pub media_type: &'static str,
    /// Whether the content of its address never changes.
    pub is_lasting: bool,
    pub body: Vec<u8>,
}

/// The error is a refusal, ready to send.
pub type Answer<T = Response> = Result<T, Response>;

impl Response {
    /// The status of a pulse that has nothing new.
    pub const NO_NEWS: u16 = 204;

    pub(crate) fn new(media_type: &'static str, body: impl Into<Vec<u8>>) -> Response {
        Response { status: 200, media_type, is_lasting: false, body: body.into() }
    }

    pub(crate) fn lasting(self) -> Response {
        Response { is_lasting: true, ..self }
    }

    pub(crate) fn refusal(status: u16, message: impl ToString) -> Response {
        Response { status, ..Error::new(message, None).into() }
    }

    pub(crate) fn not_found() -> Response {
        Response::refusal(404, "there is nothing at this address")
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
