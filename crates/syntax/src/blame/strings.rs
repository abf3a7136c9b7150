//! A missing quotation mark turns all that follows inside out: code is read as strings, and strings
//! as code. So the fault is in the first string that ends where one should begin.

use std::ops::Range;

use crate::lexer::{Token, tokens};

/// The quotation mark that seems to lack its partner, with a message and a hint.
pub fn unclosed_string(text: &str) -> Option<(Range<usize>, &'static str, &'static str)> {
    let (_, bytes) = tokens(text).find(|(token, bytes)| {
        *token == Token::LoneQuote || *token == Token::Text && holds_code(text, bytes)
    })?;
    let (before, after) = (&text[..bytes.start], &text[bytes.start + 1..]);
    let mark = bytes.start..bytes.start + 1;
    Some(if before.ends_with('\\') {
        (mark, "this `\"` has no partner", "a backslash does not escape it: write ` for a quotation mark")
    } else if before.ends_with(is_in_word) || after.starts_with(')') {
        (mark, "this `\"` ends a string that never began", "put a `\"` where the text starts")
    } else {
        (mark, "this string is never closed", "put a `\"` where the text ends")
    })
}

fn is_in_word(letter: char) -> bool {
    !letter.is_whitespace() && !"()\";".contains(letter)
}

fn holds_code(text: &str, bytes: &Range<usize>) -> bool {
    let inside = &text[bytes.start + 1..bytes.end - 1];
    let last_word = inside.split_whitespace().next_back().unwrap_or_default();
    let ends_in_keyword = last_word.starts_with('(') && !last_word.contains(')');
    let runs_into_word = text[bytes.end..].starts_with(is_in_word);
    let follows_gap = inside.ends_with(|letter: char| letter.is_whitespace() || letter == '(');
    follows_gap && (ends_in_keyword || runs_into_word)
}
