//! Between paths and the protocol's addresses.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// A buffer that is no file, such as `untitled:1`, gets its address for a name.
pub(crate) fn to_path(uri: &Uri) -> PathBuf {
    let Some(rest) = uri.as_str().strip_prefix("file:") else { return uri.as_str().into() };
    let rest = rest.strip_prefix("//").unwrap_or(rest);
    let rest = percent_decode_str(rest.strip_prefix("localhost").unwrap_or(rest)).decode_utf8_lossy();
    match rest.strip_prefix('/') {
        Some(on_drive) if cfg!(windows) => on_drive.into(),
        None if cfg!(windows) => format!("//{rest}").into(),
        _ => rest.as_ref().into(),
    }
}

pub(crate) fn from_path(path: &Path) -> Option<Uri> {
    let path = if path.is_absolute() { path.to_str()? } else { return None };
    let path = if cfg!(windows) { path.replace('\\', "/") } else { path.to_owned() };
    let rest = match path.strip_prefix("//") {
        Some(on_host) => on_host.to_owned(),
        None => format!("/{}", path.trim_start_matches('/')),
    };
    format!("file://{}", utf8_percent_encode(&rest, ESCAPED)).parse().ok()
}
