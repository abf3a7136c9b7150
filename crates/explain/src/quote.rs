//! Source text, cut down to a line.

use zrf_game::Game;
use zrf_rules::PieceType;
use zrf_rules::keywords::{InstructionWord, Keyword, Section};
use zrf_syntax::{Form, Location, SourceMap, Span};

/// Characters of the code that is quoted, and of each call around it.
const LONGEST_CODE: usize = 160;
const LONGEST_CALL: usize = 70;
/// Of more calls than this, the innermost and the outermost are quoted.
const MOST_CALLS: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    /// Told from the folder of the rules file.
    pub file: String,
    pub line: usize,
    /// Without comments and line breaks, and cut short if it is long.
    pub code: String,
}

/// The code, then the macro calls through which it came.
pub(crate) fn quote(game: &Game, span: Span) -> Vec<SourceLine> {
    quote_from(game, game.sources(), span, 0)
}

/// As [`quote`], for a piece's code. The calls that only bring the piece into the game are left out.
pub(crate) fn quote_within(game: &Game, span: Span, piece: PieceType) -> Vec<SourceLine> {
    let calls = |span| game.sources().calls(span).collect::<Vec<_>>().into_iter().rev();
    let of_piece = game.rules().piece(piece).span.into_iter().flat_map(calls);
    quote_from(game, game.sources(), span, of_piece.zip(calls(span)).take_while(|(a, b)| a == b).count())
}

fn quote_from(game: &Game, sources: &SourceMap, span: Span, left_out: usize) -> Vec<SourceLine> {
    let mut calls: Vec<Location> = sources.calls(span).collect();
    calls.truncate(calls.len() - left_out);
    if calls.len() > MOST_CALLS {
        calls.drain(MOST_CALLS / 2..calls.len() - MOST_CALLS / 2);
    }
    let calls = calls.iter().map(|call| line(game, call, LONGEST_CALL));
    [line(game, &sources.locate(span), LONGEST_CODE)].into_iter().chain(calls).collect()
}

/// The last section of a kind that `wanted` accepts. The rules keep no spans of these.
pub(crate) fn quote_section(game: &Game, kind: Section, wanted: impl Fn(&Form) -> bool) -> Vec<SourceLine> {
    let Ok(mut file) = game.rules_file() else { return Vec::new() };
    let layers: Vec<Form> = file.expand(Some(game.variant())).flatten().collect();
    let mut sections = layers.iter().flat_map(Form::tail);
    let found = sections.rfind(|form| form.head() == Some(kind.word()) && wanted(form));
    found.map(|form| quote_from(game, file.sources(), form.span, 0)).unwrap_or_default()
}

/// An option, set by `option` or by an older keyword of its own.
pub(crate) fn quote_option(game: &Game, name: &str) -> Vec<SourceLine> {
    let is_named = |form: &Form| {
        form.tail().first().and_then(Form::word).is_some_and(|it| it.eq_ignore_ascii_case(name))
    };
    let mut lines = quote_section(game, Section::Option, is_named);
    if let Some(older) = Section::parse(&name.replace(' ', "-"))
        && lines.is_empty()
    {
        lines = quote_section(game, older, |_| true);
    }
    lines
}

pub(crate) fn line(game: &Game, location: &Location, longest: usize) -> SourceLine {
    let path = &location.source.path;
    let file = game.path().parent().and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path);
    let file = file.to_string_lossy().replace('\\', "/");
    SourceLine { file, line: location.line_and_column().0, code: shorten(location.text(), longest) }
}

/// Code without its comments and line breaks, in at most `longest` characters. An `if` or `while` is known
/// by its condition, so its body is left out.
pub fn shorten(code: &str, longest: usize) -> String {
    let uncommented = code.lines().map(|line| line.split(';').next().unwrap_or_default());
    let words: Vec<&str> = uncommented.flat_map(str::split_whitespace).take(longest).collect();
    let mut code = words.join(" ").replace("( ", "(").replace(" )", ")");
    let head = code.strip_prefix('(').and_then(|rest| rest.split([' ', '(']).next());
    if let Some(word @ (InstructionWord::If | InstructionWord::While)) = head.and_then(InstructionWord::parse)
    {
        let end = end_of_item(&code, 1 + word.word().len());
        if code[end..].len() > 1 {
            code.replace_range(end.., " …)");
        }
    }
    if let Some((end, _)) = code.char_indices().nth(longest - 1)
        && code.chars().count() > longest
    {
        code.replace_range(end.., "…");
    }
    code
}

/// Where the first name or list after `start` ends.
fn end_of_item(code: &str, start: usize) -> usize {
    let (start, mut depth) = (code.len() - code[start..].trim_start().len(), 0);
    for (offset, letter) in code[start..].char_indices() {
        match letter {
            ' ' | '(' | ')' if depth == 0 && (offset > 0 || letter == ')') => return start + offset,
            '(' => depth += 1,
            ')' if depth == 1 => return start + offset + 1,
            ')' => depth -= 1,
            _ => {}
        }
    }
    code.len()
}

#[test]
fn a_statement_is_cut_down_to_what_identifies_it() {
    assert_eq!(shorten("(verify ; why\n  (and a\n b ) )", 40), "(verify (and a b))");
    assert_eq!(shorten("(while (empty? n) add n)", 40), "(while (empty? n) …)");
    assert_eq!(shorten("(if empty?(add Queen))", 40), "(if empty? …)");
    assert_eq!(shorten("(if(empty? n))", 40), "(if(empty? n))");
    assert_eq!(shorten("(n n n n add)", 6), "(n n …");
}
