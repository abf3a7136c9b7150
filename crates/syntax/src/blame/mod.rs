//! Where a bracket or quotation mark went wrong. The reader notices only at the end of the file, or
//! at some later bracket, so this looks for the one change that best explains the text.

mod brackets;
mod layout;
mod strings;

pub use layout::{Grammar, Shape};
pub use strings::unclosed_string;

use self::brackets::Repair;
use self::layout::Layout;
use crate::lexer::Token;
use crate::{Diagnostic, Severity, SourceMap, Span, Tree, excerpt};

/// The complaint about tokens whose brackets do not balance. Surplus closing brackets are only a
/// warning, since real files have them. `None` if no likely place was found.
pub(crate) fn unbalanced(
    tree: &Tree,
    tokens: &[(Token, Span)],
    severity: Severity,
    grammar: &dyn Grammar,
    sources: &SourceMap,
) -> Option<Diagnostic> {
    let layout = Layout::new(tree, tokens, grammar, sources, severity == Severity::Warning);
    let span = |item: usize| tokens[layout.items[item].token].1;
    let line = |span: Span| sources.locate(span).line_and_column().0;
    let name = |item: usize| match (&layout.items[item].word, tokens[layout.items[item].token].0) {
        (Some(word), Token::Open) => format!("`({}`", excerpt(word)),
        (Some(word), _) => format!("`{}`", excerpt(word)),
        (None, Token::Open) => "the `(`".to_owned(),
        (None, _) => "the string".to_owned(),
    };
    let named = |item: usize| format!("{} on line {}", name(item), line(span(item)));
    let (span, message, hint) = match brackets::best_repair(&layout)? {
        Repair::Close { list, after, before } => {
            let next = before.map(|item| format!(", before {}", named(item))).unwrap_or_default();
            let hint = format!("{} is never closed, and seems meant to end here{next}", named(list));
            (tokens[after].1, "a `)` is missing, probably after this", hint)
        }
        Repair::Unopen(list) => {
            let hint = "remove it, or add the `)` that it lacks".to_owned();
            (span(list), "this `(` is never closed, and is probably one too many", hint)
        }
        Repair::Unclose { list, closer } => {
            let stray = line(tokens[layout.stray?].1);
            let hint = format!("it ends {} early, so a `)` on line {stray} closes nothing", named(list));
            (tokens[closer].1, "this `)` is probably one too many", hint)
        }
        Repair::Open(item) => {
            let hint = format!("without it, a `)` on line {} closes nothing", line(tokens[layout.stray?].1));
            (span(item), "a `(` is missing, probably before this", hint)
        }
    };
    Some(Diagnostic { severity, ..Diagnostic::error(span, message).with_hint(hint) })
}
