//! Text as people save it: any of the usual encodings, with any line ending.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// Words beyond ASCII that are enough to tell a code page by.
const SAMPLE_WORDS: usize = 2000;

/// Decodes UTF-8, UTF-16 or the likeliest code page, and ends every line with `\n`. It never fails.
///
/// Control characters, such as a final Ctrl-Z, become spaces, so no file can steer a terminal.
pub fn decode(bytes: &[u8]) -> String {
    decode_as(bytes, encoding_of(bytes))
}

/// As [`decode`], where the encoding is known.
pub fn decode_as(bytes: &[u8], encoding: &'static Encoding) -> String {
    let (text, _) = encoding.decode_with_bom_removal(bytes);
    let plain = |letter: char| match letter {
        '\r' | '\n' => '\n',
        '\t' => '\t',
        _ if letter.is_control() => ' ',
        _ => letter,
    };
    text.replace("\r\n", "\n").chars().map(plain).collect()
}

/// The encoding in which [`decode`] reads these bytes.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding;
    }
    // Rules are mostly ASCII, so in UTF-16 most pairs of bytes hold a zero.
    let head = &bytes[..bytes.len().min(512)];
    let mostly_zero =
        |side: usize| head.chunks_exact(2).filter(|pair| pair[side] == 0).count() > head.len() / 4;
    match (mostly_zero(0), mostly_zero(1)) {
        (false, true) => UTF_16LE,
        (true, false) => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => code_page_of(bytes),
    }
}

fn code_page_of(bytes: &[u8]) -> &'static Encoding {
    let words = bytes.split(u8::is_ascii_whitespace).filter(|word| !word.is_ascii());
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&words.take(SAMPLE_WORDS).collect::<Vec<_>>().join(&b' '), true);
    detector.guess(None, Utf8Detection::Deny)
}

#[cfg(test)]
mod tests {
    use super::decode;

    const TEXT: &str = "(title \"Schöndorf’s\")\n";

    #[test]
    fn every_encoding_gives_the_same_text() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let marked = format!("\u{feff}{TEXT}");
        let files: [Vec<u8>; 7] = [
            TEXT.into(),
            marked.clone().into(),
            b"(title \"Sch\xf6ndorf\x92s\")\n".into(),
            utf16(TEXT, u16::to_le_bytes),
            utf16(TEXT, u16::to_be_bytes),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
        ];
        for file in files {
            assert_eq!(decode(&file), TEXT);
        }
    }

    #[test]
    fn a_code_page_is_told_from_the_words() {
        let text = "(title \"Русские шашки\")";
        assert_eq!(decode(&encoding_rs::WINDOWS_1251.encode(text).0), text);
    }

    #[test]
    fn line_endings_may_be_mixed() {
        assert_eq!(decode(b"a\r\nb\rc\n\r\nd"), "a\nb\nc\n\nd");
    }
}
