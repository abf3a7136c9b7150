//! One file as its author wrote it, with comments and line breaks, and with no include spliced in.

use zrf_syntax::{Token, limits, tokens};

const LINE_ENDS: [&str; 3] = ["\r", "\r\n", "\n"];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Fault {
    UnclosedString,
    TooDeep,
    TooLong,
}

/// What comes before an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    Space,
    Line,
    BlankLine,
}

pub(crate) struct Tree<'a> {
    pub items: Vec<Item<'a>>,
    pub is_balanced: bool,
    /// The commonest outside strings.
    pub line_end: &'static str,
}

pub(crate) struct Item<'a> {
    pub kind: Kind<'a>,
    pub gap: Gap,
    /// Its length on one line. `None` if it has a line break or comment inside.
    pub width: Option<usize>,
    /// Its line ends in a comment, which may speak of all that is on it.
    pub is_remarked_on: bool,
}

pub(crate) enum Kind<'a> {
    Atom(&'a str),
    Text(&'a str),
    Comment(&'a str),
    /// A `)` whose `(` is not in this file.
    Stray,
    List {
        items: Vec<Item<'a>>,
        is_closed: bool,
    },
}

impl<'a> Item<'a> {
    pub fn atom(&self) -> Option<&'a str> {
        if let Kind::Atom(word) = self.kind { Some(word) } else { None }
    }

    pub fn list(&self) -> Option<&[Item<'a>]> {
        if let Kind::List { items, .. } = &self.kind { Some(items) } else { None }
    }

    pub fn is_comment(&self) -> bool {
        matches!(self.kind, Kind::Comment(_))
    }
}

#[derive(Clone, Copy)]
struct Lexeme<'a> {
    /// `None` for a comment.
    token: Option<Token>,
    text: &'a str,
    gap: Gap,
    is_remarked_on: bool,
}

impl<'a> Lexeme<'a> {
    fn is_remark(&self) -> bool {
        self.token.is_none() && self.gap == Gap::Space
    }

    fn item(self, kind: Kind<'a>) -> Item<'a> {
        let width = match &kind {
            Kind::Comment(_) => None,
            Kind::List { items, .. } => items.iter().enumerate().try_fold(2, |width, (index, item)| {
                let is_on_the_line = index == 0 || item.gap == Gap::Space;
                Some(width + usize::from(index > 0) + item.width.filter(|_| is_on_the_line)?)
            }),
            _ => (!self.text.contains(['\r', '\n'])).then(|| self.text.chars().count()),
        };
        Item { kind, gap: self.gap, width, is_remarked_on: self.is_remarked_on }
    }
}

impl<'a> Tree<'a> {
    pub fn read(text: &'a str) -> Result<Tree<'a>, Fault> {
        let (mut lexemes, line_end) = lex(text)?;
        close_before_remarks(&mut lexemes);
        let mut is_remarked_on = false;
        for lexeme in lexemes.iter_mut().rev() {
            lexeme.is_remarked_on = is_remarked_on;
            let starts_line = lexeme.gap > Gap::Space && lexeme.token != Some(Token::Close);
            is_remarked_on = (is_remarked_on || lexeme.is_remark()) && !starts_line;
        }

        let (mut items, mut open, mut has_stray) = (Vec::new(), Vec::new(), false);
        let close = |(bracket, first): (Lexeme<'a>, usize), items: &mut Vec<Item<'a>>, is_closed| {
            bracket.item(Kind::List { items: items.split_off(first), is_closed })
        };
        for lexeme in lexemes {
            let item = match lexeme.token {
                Some(Token::Open) if open.len() >= limits::NESTING => return Err(Fault::TooDeep),
                Some(Token::Open) => {
                    open.push((lexeme, items.len()));
                    continue;
                }
                Some(Token::Close) => match open.pop() {
                    Some(list) => close(list, &mut items, true),
                    None => {
                        has_stray = true;
                        lexeme.item(Kind::Stray)
                    }
                },
                Some(Token::Atom) => lexeme.item(Kind::Atom(lexeme.text)),
                Some(Token::Text) => lexeme.item(Kind::Text(lexeme.text)),
                None => lexeme.item(Kind::Comment(lexeme.text)),
            };
            items.push(item);
        }
        let is_balanced = open.is_empty() && !has_stray;
        while let Some(list) = open.pop() {
            let item = close(list, &mut items, false);
            items.push(item);
        }
        Ok(Tree { items, is_balanced, line_end })
    }
}

/// The tokens and comments in order, and the commonest line end between them.
fn lex(text: &str) -> Result<(Vec<Lexeme<'_>>, &'static str), Fault> {
    let plain = as_the_reader_sees(text);
    let (mut lexemes, mut at, mut counts) = (Vec::new(), 0, [0; LINE_ENDS.len()]);
    // An empty token brings out the comments and line ends after the last real one.
    let end = (Some(Token::Atom), text.len()..text.len());
    for (token, next) in tokens(&plain).chain([end]) {
        let token = token.ok_or(Fault::UnclosedString)?;
        while at < next.end {
            let comment = plain.as_bytes()[at..next.start].iter().position(|&byte| byte == b';');
            let (token, bytes) = match comment.map(|offset| at + offset) {
                None => (Some(token), next.clone()),
                // It may be in some other code page, where what looks like a space or a control is a letter.
                Some(start) => {
                    let line = text[start..].split(['\r', '\n']).next().unwrap_or_default();
                    (None, start..start + line.trim_end_matches(|letter| letter <= ' ').len())
                }
            };
            let gap = match count_line_ends(&text.as_bytes()[at..bytes.start], &mut counts) {
                0 if at > 0 => Gap::Space,
                0 | 1 => Gap::Line,
                _ => Gap::BlankLine,
            };
            at = bytes.end;
            if !bytes.is_empty() {
                lexemes.push(Lexeme { token, text: &text[bytes], gap, is_remarked_on: false });
            }
            if lexemes.len() > limits::SOURCE_TOKENS {
                return Err(Fault::TooLong);
            }
        }
    }
    let commonest = (0..LINE_ENDS.len()).max_by_key(|&kind| counts[kind]).unwrap_or_default();
    Ok((lexemes, LINE_ENDS[commonest]))
}

/// Returns their number, and adds those of each of the [`LINE_ENDS`] to `counts`.
fn count_line_ends(mut gap: &[u8], counts: &mut [usize; LINE_ENDS.len()]) -> usize {
    let mut ends = 0;
    loop {
        let kind;
        (kind, gap) = match gap {
            [] => return ends,
            [b'\r', b'\n', rest @ ..] => (Some(1), rest),
            [b'\r', rest @ ..] => (Some(0), rest),
            [b'\n', rest @ ..] => (Some(2), rest),
            [_, rest @ ..] => (None, rest),
        };
        if let Some(kind) = kind {
            counts[kind] += 1;
            ends += 1;
        }
    }
}

/// What decoding makes of line ends and control characters, with every byte left in its place.
fn as_the_reader_sees(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '\r' | '\n' => plain.push('\n'),
            _ if letter.is_control() => plain.extend(std::iter::repeat_n(' ', letter.len_utf8())),
            _ => plain.push(letter),
        }
    }
    plain
}

/// Moves closing brackets in front of the comment that ends the line above, unless they have their own.
fn close_before_remarks(lexemes: &mut [Lexeme]) {
    let (mut depth, mut at) = (0_usize, 0);
    while let Some(lexeme) = lexemes.get(at) {
        if lexeme.is_remark() {
            let closers = lexemes[at + 1..].iter().take_while(|next| next.token == Some(Token::Close));
            let closers = closers.take(depth).count();
            if closers > 0 && !lexemes.get(at + 1 + closers).is_some_and(Lexeme::is_remark) {
                lexemes[at..=at + closers].rotate_left(1);
                continue;
            }
        }
        match lexemes[at].token {
            Some(Token::Open) => depth += 1,
            Some(Token::Close) => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += 1;
    }
}
