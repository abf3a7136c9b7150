//! Tokens, parameters and comments, for tools that judge the text as it was written.

use std::ops::Range;

use logos::Logos;

use crate::lexer::Token;

/// The tokens of a decoded text. `None` stands for a string that is never closed.
pub fn tokens(text: &str) -> impl Iterator<Item = (Option<Token>, Range<usize>)> {
    Token::lexer(text).spanned().map(|(token, bytes)| (token.ok(), bytes))
}

/// The highest `$n` in a name or string, or 0.
pub fn highest_parameter(word: &str) -> usize {
    let digits = |part: &str| part.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok();
    word.split('$').skip(1).filter_map(digits).max().unwrap_or(0)
}

/// The comments of a file, each from its `;` to the end of its line.
pub fn comments(text: &str) -> Vec<Range<usize>> {
    let (mut comments, mut at) = (Vec::new(), 0);
    let tokens = Token::lexer(text).spanned().map(|(_, bytes)| bytes);
    for token in tokens.chain(std::iter::once(text.len()..text.len())) {
        for line in text[at..token.start].split_inclusive('\n') {
            comments.extend(line.find(';').map(|start| at + start..at + line.trim_end().len()));
            at += line.len();
        }
        at = token.end;
    }
    comments
}

#[test]
fn a_semicolon_in_a_string_starts_no_comment() {
    let text = "; one\n(a \"b ; c\") ;; two \"\n;three";
    let found: Vec<&str> = comments(text).into_iter().map(|bytes| &text[bytes]).collect();
    assert_eq!(found, ["; one", ";; two \"", ";three"]);
}
