//! The syntax tree of one file, with the line breaks of its author and the width of each item.

use zrf_syntax::{NodeId, ROOT, Token, Tree, limits, tokens};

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

pub(crate) struct Measured<'a> {
    pub items: Vec<Item<'a>>,
    pub is_balanced: bool,
    /// The commonest outside strings.
    pub line_end: &'static str,
}

pub(crate) struct Item<'a> {
    /// [`Token::Open`] for a list, and [`Token::Close`] for a `)` whose `(` is not in this file.
    pub token: Token,
    pub text: &'a str,
    pub items: Vec<Item<'a>>,
    pub is_closed: bool,
    pub gap: Gap,
    /// Its length on one line. `None` if it has a line break or comment inside.
    pub width: Option<usize>,
    /// Its line ends in a comment, which may speak of all that is on it.
    pub is_remarked_on: bool,
}

impl<'a> Item<'a> {
    fn new(tree: &Tree, lexemes: &[Lexeme<'a>], node: NodeId) -> Item<'a> {
        let Lexeme { token, text, gap, is_remarked_on } = lexemes[tree.token(node)];
        let items: Vec<Item> = tree.children(node).map(|child| Item::new(tree, lexemes, child)).collect();
        let width = match token {
            Token::Open if items.iter().skip(1).any(|item| item.gap > Gap::Space) => None,
            Token::Open => {
                let inside: Option<usize> = items.iter().map(|item| item.width).sum();
                inside.map(|inside| "()".len() + inside + items.len().saturating_sub(1))
            }
            _ if token == Token::Comment || text.contains(['\r', '\n']) => None,
            _ => Some(text.chars().count()),
        };
        Item { token, text, items, is_closed: tree.closer(node).is_some(), gap, width, is_remarked_on }
    }

    pub fn atom(&self) -> Option<&'a str> {
        (self.token == Token::Atom).then_some(self.text)
    }

    pub fn list(&self) -> Option<&[Item<'a>]> {
        (self.token == Token::Open).then_some(&self.items)
    }

    pub fn is_comment(&self) -> bool {
        self.token == Token::Comment
    }
}

#[derive(Clone, Copy)]
struct Lexeme<'a> {
    token: Token,
    text: &'a str,
    gap: Gap,
    is_remarked_on: bool,
}

impl Lexeme<'_> {
    /// Whether it is a comment that follows something on its line.
    fn is_remark(&self) -> bool {
        self.token == Token::Comment && self.gap == Gap::Space
    }
}

impl<'a> Measured<'a> {
    pub fn read(text: &'a str) -> Result<Measured<'a>, Fault> {
        let (mut lexemes, line_end) = lex(text)?;
        close_before_remarks(&mut lexemes);
        let mut is_remarked_on = false;
        for lexeme in lexemes.iter_mut().rev() {
            lexeme.is_remarked_on = is_remarked_on;
            let starts_line = lexeme.gap > Gap::Space && lexeme.token != Token::Close;
            is_remarked_on = (is_remarked_on || lexeme.is_remark()) && !starts_line;
        }
        let mut tree = Tree::default();
        for lexeme in &lexemes {
            tree.push(lexeme.token).map_err(|_| Fault::TooDeep)?;
        }
        let items = tree.children(ROOT).map(|node| Item::new(&tree, &lexemes, node)).collect();
        Ok(Measured { items, is_balanced: tree.unclosed().is_none() && tree.stray().is_none(), line_end })
    }
}

/// The tokens and comments in order, and the commonest line end between them.
fn lex(text: &str) -> Result<(Vec<Lexeme<'_>>, &'static str), Fault> {
    let plain = as_the_reader_sees(text);
    let (mut lexemes, mut at, mut counts) = (Vec::new(), 0, [0; LINE_ENDS.len()]);
    for (token, bytes) in tokens(&plain) {
        let own = match token {
            Token::LoneQuote => return Err(Fault::UnclosedString),
            _ if lexemes.len() == limits::SOURCE_TOKENS => return Err(Fault::TooLong),
            // It may be in some other code page, where what looks like a space or a control is a letter.
            Token::Comment => text[bytes.clone()].trim_end_matches(|letter| letter <= ' '),
            _ => &text[bytes.clone()],
        };
        let gap = match count_line_ends(&text.as_bytes()[at..bytes.start], &mut counts) {
            0 if at > 0 => Gap::Space,
            0 | 1 => Gap::Line,
            _ => Gap::BlankLine,
        };
        lexemes.push(Lexeme { token, text: own, gap, is_remarked_on: false });
        at = bytes.end;
    }
    count_line_ends(&text.as_bytes()[at..], &mut counts);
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
            let closers = lexemes[at + 1..].iter().take_while(|next| next.token == Token::Close);
            let closers = closers.take(depth).count();
            if closers > 0 && !lexemes.get(at + 1 + closers).is_some_and(Lexeme::is_remark) {
                lexemes[at..=at + closers].rotate_left(1);
                continue;
            }
        }
        match lexemes[at].token {
            Token::Open => depth += 1,
            Token::Close => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += 1;
    }
}
