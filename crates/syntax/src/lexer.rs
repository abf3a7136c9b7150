//! Tokens.

use logos::Logos;

/// The no-break space and byte-order mark that pasted text brings along count as white space.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[\x00-\x20\u{a0}\u{feff}]+")]
#[logos(skip(r";[^\n]*", allow_greedy = true))]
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
}

#[test]
fn tokens_may_touch() {
    let mut lexer = Token::lexer("(a;b)\n\"c;(\\\"\"d\"?3-e)\x1a");
    let mut found = Vec::new();
    while let Some(Ok(_)) = lexer.next() {
        found.push(lexer.slice());
    }
    assert_eq!(found, ["(", "a", "\"c;(\\\"", "\"d\"", "?3-e", ")"]);
}
