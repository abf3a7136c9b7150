//! One file as it stands in the editor. Any text gives a tree.

use std::ops::Range;
use std::path::PathBuf;

use lsp_types::Position;
use zrf_rules::keywords::{Keyword, TopLevel};
use zrf_syntax::{File, Token, comments, decode, limits, tokens, unclosed_string};

use crate::text::Lines;

/// Trees are built afresh after each change, and take some hundred times the room of their text.
pub(crate) const MOST_BYTES: usize = 2 << 20;

/// Why a request is refused whose text is longer than [`MOST_BYTES`].
pub(crate) fn too_large() -> String {
    format!(
        "these rules pass the limit of {} MB for help with editing; they are still checked",
        MOST_BYTES >> 20
    )
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Atom,
    Text,
    List { is_closed: bool },
}

pub(crate) struct Node {
    pub shape: Shape,
    pub bytes: Range<usize>,
    pub parent: Option<usize>,
    /// Its place among its parent's items.
    pub index: usize,
    pub items: Vec<usize>,
}

pub(crate) struct Tree {
    pub path: PathBuf,
    pub text: String,
    /// In the order in which they begin.
    pub nodes: Vec<Node>,
    pub top: Vec<usize>,
    pub comments: Vec<Range<usize>>,
    lines: Lines,
}

impl Tree {
    pub fn new(File { path, bytes }: File) -> Tree {
        let text = decode(&bytes);
        let masked = without_unclosed_string(&text);
        let code = masked.as_deref().unwrap_or(&text);
        let (tokens, comments): (Vec<_>, _) = (tokens(code).collect(), comments(code));
        let lines = Lines::new(&text);
        let mut tree = Tree { path, text, nodes: Vec::new(), top: Vec::new(), comments, lines };
        tree.build(&tokens);
        tree
    }

    fn build(&mut self, tokens: &[(Option<Token>, Range<usize>)]) {
        let lacks_bracket = 0 < tokens.iter().fold(0_usize, |depth, (token, _)| match token {
            Some(Token::Open) => depth + 1,
            Some(Token::Close) => depth.saturating_sub(1),
            _ => depth,
        });
        let mut open: Vec<usize> = Vec::new();
        for (at, (token, bytes)) in tokens.iter().enumerate() {
            let shape = match token {
                Some(Token::Close) => {
                    if let Some(list) = open.pop() {
                        self.nodes[list].shape = Shape::List { is_closed: true };
                        self.nodes[list].bytes.end = bytes.end;
                    }
                    continue;
                }
                Some(Token::Open) if open.len() >= limits::NESTING => continue,
                Some(Token::Open) => Shape::List { is_closed: false },
                Some(Token::Atom) if !self.text[bytes.clone()].starts_with('"') => Shape::Atom,
                _ => Shape::Text,
            };
            // A missing bracket spoils no more than its own top-level form.
            if lacks_bracket && *token == Some(Token::Open) && self.text[..bytes.start].ends_with('\n') {
                let head = tokens.get(at + 1).and_then(|(_, head)| TopLevel::parse(&self.text[head.clone()]));
                if head.is_some_and(|head| head != TopLevel::Include) {
                    open.drain(..).for_each(|list| self.nodes[list].bytes.end = bytes.start - 1);
                }
            }
            let (node, parent) = (self.nodes.len(), open.last().copied());
            let siblings = parent.map_or(&mut self.top, |parent| &mut self.nodes[parent].items);
            let index = siblings.len();
            siblings.push(node);
            self.nodes.push(Node { shape, bytes: bytes.clone(), parent, index, items: Vec::new() });
            open.extend((*token == Some(Token::Open)).then_some(node));
        }
        open.into_iter().for_each(|list| self.nodes[list].bytes.end = self.text.len());
    }

    /// An atom, or a string without its quotation marks.
    pub fn word(&self, node: usize) -> Option<&str> {
        let Node { shape, bytes, .. } = &self.nodes[node];
        matches!(shape, Shape::Atom | Shape::Text).then(|| self.text[bytes.clone()].trim_matches('"'))
    }

    pub fn item(&self, list: usize, index: usize) -> Option<usize> {
        self.nodes[list].items.get(index).copied()
    }

    pub fn head(&self, list: usize) -> Option<&str> {
        self.word(self.item(list, 0).filter(|&head| self.nodes[head].shape == Shape::Atom)?)
    }

    /// The first item of a list that is a list with this head.
    pub fn part(&self, list: usize, head: &str) -> Option<usize> {
        self.nodes[list].items.iter().copied().find(|&item| self.head(item) == Some(head))
    }

    /// The lists round a node, innermost first.
    pub fn around(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.nodes[node].parent, |&list| self.nodes[list].parent)
    }

    /// The atom or string that an offset is in, or else just after.
    pub fn word_at(&self, offset: usize) -> Option<usize> {
        let begun = self.nodes.partition_point(|node| node.bytes.start <= offset);
        (begun.saturating_sub(2)..begun)
            .rfind(|&node| self.word(node).is_some() && offset <= self.nodes[node].bytes.end)
    }

    /// The innermost list in which something typed at an offset would stand.
    pub fn list_at(&self, offset: usize) -> Option<usize> {
        let last = self.nodes.partition_point(|node| node.bytes.start < offset).checked_sub(1)?;
        [last].into_iter().chain(self.around(last)).find(|&node| match &self.nodes[node] {
            Node { shape: Shape::List { is_closed }, bytes, .. } => {
                offset + usize::from(*is_closed) <= bytes.end
            }
            _ => false,
        })
    }

    pub fn has_game(&self) -> bool {
        self.top.iter().any(|&form| self.head(form) == Some(TopLevel::Game.word()))
    }

    pub fn offset(&self, position: Position) -> usize {
        self.lines.offset(&self.text, position)
    }

    pub fn range(&self, bytes: &Range<usize>) -> lsp_types::Range {
        self.lines.range(&self.text, bytes)
    }

    pub fn range_of(&self, node: usize) -> lsp_types::Range {
        self.range(&self.nodes[node].bytes)
    }
}

/// The text with a string that lacks its end disguised as one atom, which runs to the end of its line.
fn without_unclosed_string(text: &str) -> Option<String> {
    tokens(text).find(|(token, _)| token.is_none())?;
    let start = unclosed_string(text)?.0.start;
    let inside = text[start + 1..].split(['\n', '"']).next().unwrap_or_default().trim_end_matches(')');
    let end = start + 1 + inside.len();
    Some([&text[..start], &"_".repeat(end - start), &text[end..]].concat())
}
