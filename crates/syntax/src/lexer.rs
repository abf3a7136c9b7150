//! Tokens.

use std::ops::Range;

use logos::Logos;

/// The no-break space and byte-order mark that pasted text brings along count as white space.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[\x00-\x20\u{a0}\u{feff}]+")]
pub enum Token {
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    /// There are no escapes: a backslash is a plain character.
    #[regex(r#""[^"]*""#)]
    Text,
    #[regex(r#"[^\x00-\x20\u{a0}\u{feff}()";]+"#)]
    Atom,
    /// From a `;` to the end of its line.
    #[regex(r";[^\n]*", allow_greedy = true)]
    Comment,
    /// A quotation mark that no other follows.
    #[token("\"")]
    LoneQuote,
}

/// The tokens of a decoded text, with their bytes. Only white space lies between them.
pub fn tokens(text: &str) -> impl Iterator<Item = (Token, Range<usize>)> {
    Token::lexer(text).spanned().map(|(token, bytes)| (token.unwrap_or(Token::LoneQuote), bytes))
}

/// The comments of a decoded text, without the white space at their ends.
pub fn comments(text: &str) -> Vec<Range<usize>> {
    let found = tokens(text).filter(|(token, _)| *token == Token::Comment);
    found.map(|(_, bytes)| bytes.start..bytes.start + text[bytes].trim_end().len()).collect()
}

/// The highest `$n` in a name or string, or 0.
pub fn highest_parameter(word: &str) -> usize {
    let digits = |part: &str| part.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok();
    word.split('$').skip(1).filter_map(digits).max().unwrap_or(0)
}

#[test]
fn tokens_may_touch() {
    let text = "(a;b)\n\"c;(\\\"\"d\"?3-e)\x1a\"f";
    let found: Vec<&str> = tokens(text).map(|(_, bytes)| &text[bytes]).collect();
    assert_eq!(found, ["(", "a", ";b)", "\"c;(\\\"", "\"d\"", "?3-e", ")", "\"", "f"]);
}

#[test]
fn a_semicolon_in_a_string_starts_no_comment() {
    let text = "; one \n(a \"b ; c\") ;; two \"\n;three";
    let found: Vec<&str> = comments(text).into_iter().map(|bytes| &text[bytes]).collect();
    assert_eq!(found, ["; one", ";; two \"", ";three"]);
}
