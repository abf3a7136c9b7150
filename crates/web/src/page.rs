//! The files of the page.

use include_dir::{Dir, include_dir};

use crate::message::Response;

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/page");

pub fn file(path: &str) -> Option<Response> {
    let path = if path.is_empty() { "index.html" } else { path };
    let media_type = match path.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    Some(Response::new(media_type, PAGE.get_file(path)?.contents()))
}
