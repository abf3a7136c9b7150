//! Messages on standard input and output. One that is malformed is answered, and the next is read.

use std::io::{self, BufRead, Read, Write};

use serde_json::{Value, json};

/// The next message, or why it is none. At the end of the input there is neither.
pub(crate) fn receive(input: &mut impl BufRead) -> io::Result<Option<serde_json::Result<Value>>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, digits)) = header.split_once("content-length:") {
            length = digits.trim().parse().ok();
        } else if let (true, Some(length)) = (header.trim().is_empty(), length) {
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body)?;
            return Ok(Some(serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(&body)))));
        }
    }
}

pub(crate) fn send(mut message: Value) -> io::Result<()> {
    message["jsonrpc"] = json!("2.0");
    let (body, mut output) = (message.to_string(), io::stdout().lock());
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}

/// An editor's buffer may hold half of a UTF-16 pair. JSON can spell that, but a Rust string cannot hold it.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(escape) = rest.find('\\') {
        mended += &rest[..escape];
        rest = &rest[escape..];
        let (length, is_lone) = match unit(rest) {
            Some(0xd800..0xdc00) if matches!(unit(&rest[6..]), Some(0xdc00..0xe000)) => (12, false),
            Some(0xd800..0xe000) => (6, true),
            _ => (1 + usize::from(rest.starts_with(r"\\")), false),
        };
        mended += if is_lone { "\u{fffd}" } else { &rest[..length] };
        rest = &rest[length..];
    }
    mended + rest
}

#[test]
fn only_a_lone_surrogate_is_replaced() {
    let mended = without_lone_surrogates(r#""\ud83d\ude00 \ud83d \\ud83d \ude00""#);
    assert_eq!(serde_json::from_str::<String>(&mended).unwrap(), "😀 \u{fffd} \\ud83d \u{fffd}");
}
