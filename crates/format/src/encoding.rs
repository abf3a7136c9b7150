//! Text that goes back into the bytes that it came from.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

const MARK: &str = "\u{feff}";

/// How a file's text is stored.
pub(crate) struct Stored {
    encoding: &'static Encoding,
    has_mark: bool,
}

impl Stored {
    /// The text with its line ends and control characters as they are. `None` if decoding would lose bytes.
    pub fn read(bytes: &[u8]) -> Option<(Stored, String)> {
        let encoding = zrf_syntax::encoding_of(bytes);
        let text = encoding.decode_without_bom_handling_and_without_replacement(bytes)?;
        let unmarked = text.strip_prefix(MARK);
        let (stored, text) = (Stored { encoding, has_mark: unmarked.is_some() }, unmarked.unwrap_or(&text));
        (stored.write(text) == bytes).then(|| (stored, text.to_owned()))
    }

    pub fn write(&self, text: &str) -> Vec<u8> {
        let text = [if self.has_mark { MARK } else { "" }, text].concat();
        if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.encoding.encode(&text).0.into_owned()
        }
    }
}
