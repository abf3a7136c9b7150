//! One file as it stands in the editor. Any text gives a tree.

use std::ops::Range;
use std::path::PathBuf;

use lsp_types::Position;
use zrf_rules::keywords::{Keyword, TopLevel};
use zrf_syntax::{File, NodeId, ROOT, Token, Tree, comments, decode, tokens, unclosed_string};

use crate::text::Lines;

/// Trees are built afresh after each change, and take some hundred times the room of their text.
pub(crate) const MOST_BYTES: usize = 2 << 20;

/// The end of a list whose closing bracket has not been met.
const UNENDED: usize = usize::MAX;

/// Why a request is refused whose text is longer than [`MOST_BYTES`].
pub(crate) fn too_large() -> String {
    format!(
        "these rules pass the limit of {} MB for help with editing; they are still checked",
        MOST_BYTES >> 20
    )
}

pub(crate) struct Parsed {
    pub path: PathBuf,
    pub text: String,
    /// Without the comments.
    pub tree: Tree,
    /// By node.
    pub bytes: Vec<Range<usize>>,
    pub comments: Vec<Range<usize>>,
    lines: Lines,
}

impl Parsed {
    pub fn new(File { path, bytes }: File) -> Parsed {
        let text = decode(&bytes);
        let masked = without_unclosed_string(&text);
        let code = masked.as_deref().unwrap_or(&text);
        let tokens: Vec<_> = tokens(code).filter(|(token, _)| *token != Token::Comment).collect();
        let (mut tree, mut bytes) = build(&text, &tokens, false);
        if bytes.iter().any(|bytes| bytes.end == UNENDED) {
            (tree, bytes) = build(&text, &tokens, true);
            bytes.iter_mut().for_each(|bytes| bytes.end = bytes.end.min(text.len()));
        }
        Parsed { path, tree, bytes, comments: comments(code), lines: Lines::new(&text), text }
    }

    pub fn is_text(&self, node: NodeId) -> bool {
        self.tree.kind(node) == Token::Text
    }

    /// An atom, or a string without its quotation marks.
    pub fn word(&self, node: NodeId) -> Option<&str> {
        let is_word = matches!(self.tree.kind(node), Token::Atom | Token::Text);
        is_word.then(|| self.text[self.bytes[node].clone()].trim_matches('"'))
    }

    pub fn item(&self, list: NodeId, index: usize) -> Option<NodeId> {
        self.tree.items(list).nth(index)
    }

    pub fn head(&self, list: NodeId) -> Option<&str> {
        self.word(self.item(list, 0).filter(|&head| list != ROOT && !self.is_text(head))?)
    }

    /// The first item of a list that is a list with this head.
    pub fn part(&self, list: NodeId, head: &str) -> Option<NodeId> {
        self.tree.items(list).find(|&item| self.head(item) == Some(head))
    }

    /// The atom or string that an offset is in, or else just after.
    pub fn word_at(&self, offset: usize) -> Option<NodeId> {
        let begun = self.bytes.partition_point(|bytes| bytes.start <= offset);
        (begun.saturating_sub(2)..begun)
            .rfind(|&node| self.word(node).is_some() && offset <= self.bytes[node].end)
    }

    /// The innermost list in which something typed at an offset would stand.
    pub fn list_at(&self, offset: usize) -> NodeId {
        let last = self.bytes.partition_point(|bytes| bytes.start < offset).saturating_sub(1);
        let holds_it = |&node: &NodeId| {
            let bracket = usize::from(self.tree.closer(node).is_some());
            self.tree.kind(node) == Token::Open && offset + bracket <= self.bytes[node].end
        };
        [last].into_iter().chain(self.tree.ancestors(last)).find(holds_it).unwrap_or(ROOT)
    }

    pub fn has_game(&self) -> bool {
        self.part(ROOT, TopLevel::Game.word()).is_some()
    }

    pub fn offset(&self, position: Position) -> usize {
        self.lines.offset(&self.text, position)
    }

    pub fn range(&self, bytes: &Range<usize>) -> lsp_types::Range {
        self.lines.range(&self.text, bytes)
    }

    pub fn range_of(&self, node: NodeId) -> lsp_types::Range {
        self.range(&self.bytes[node])
    }
}

/// The tree, and the bytes of each node. If it `recovers`, a missing bracket spoils only its own top-level form.
fn build(text: &str, tokens: &[(Token, Range<usize>)], recovers: bool) -> (Tree, Vec<Range<usize>>) {
    let (mut tree, mut spans) = (Tree::default(), vec![Range::default()]);
    for (at, (token, bytes)) in tokens.iter().enumerate() {
        if recovers && *token == Token::Open && text[..bytes.start].ends_with('\n') {
            let head = tokens.get(at + 1).and_then(|(_, head)| TopLevel::parse(&text[head.clone()]));
            if head.is_some_and(|head| head != TopLevel::Include) {
                tree.abandon_open_lists().into_iter().for_each(|list| spans[list].end = bytes.start - 1);
            }
        }
        match tree.push(if text[bytes.clone()].starts_with('"') { Token::Text } else { *token }) {
            Ok(list) if list < spans.len() => spans[list].end = bytes.end,
            Ok(_) => spans.push(bytes.start..if *token == Token::Open { UNENDED } else { bytes.end }),
            Err(_) => {}
        }
    }
    (tree, spans)
}

/// The text with a string that lacks its end disguised as one atom, which runs to the end of its line.
fn without_unclosed_string(text: &str) -> Option<String> {
    tokens(text).find(|(token, _)| *token == Token::LoneQuote)?;
    let start = unclosed_string(text)?.0.start;
    let inside = text[start + 1..].split(['\n', '"']).next().unwrap_or_default().trim_end_matches(')');
    let end = start + 1 + inside.len();
    Some([&text[..start], &"_".repeat(end - start), &text[end..]].concat())
}
