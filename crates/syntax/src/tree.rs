//! The syntax tree, which the compiler, the formatter and the language server share. Any tokens give a tree,
//! and none is lost: a comment is a node, and so is a bracket that closes nothing.
//!
//! A node knows its tokens by their numbers, so whoever builds the tree keeps what it needs to know of each.
//! The compiler's tokens come from many files, because the brackets of an included file need not balance.

use crate::lexer::Token;
use crate::limits;

/// Nodes are numbered in the order in which they begin.
pub type NodeId = usize;

/// The list of all that stands outside any brackets.
pub const ROOT: NodeId = 0;

struct Node {
    /// [`Token::Open`] for a list, and [`Token::Close`] for a bracket that closes nothing.
    kind: Token,
    token: u32,
    closer: Option<u32>,
    parent: u32,
    index: u32,
    /// The node after its last descendant, or `u32::MAX` while more may come.
    end: u32,
}

/// A bracket was left out, because it passes [`limits::NESTING`].
#[derive(Debug)]
pub struct TooDeep;

pub struct Tree {
    nodes: Vec<Node>,
    /// The lists that have not ended, each with the number of its items so far.
    open: Vec<(NodeId, u32)>,
    tokens: u32,
}

impl Default for Tree {
    fn default() -> Tree {
        let root = Node { kind: Token::Open, token: 0, closer: None, parent: 0, index: 0, end: u32::MAX };
        Tree { nodes: vec![root], open: vec![(ROOT, 0)], tokens: 0 }
    }
}

impl Tree {
    /// Adds the next token, and returns the node that it begins or ends.
    pub fn push(&mut self, kind: Token) -> Result<NodeId, TooDeep> {
        let (token, node, depth) = (self.tokens, self.nodes.len(), self.open.len() - 1);
        self.tokens += 1;
        if kind == Token::Open && depth >= limits::NESTING {
            return Err(TooDeep);
        }
        let (parent, index) = self.open[depth];
        if kind == Token::Close && parent != ROOT {
            (self.nodes[parent].closer, self.nodes[parent].end) = (Some(token), node as u32);
            self.open.pop();
            return Ok(parent);
        }
        self.open[depth].1 += u32::from(is_item(kind));
        let end = if kind == Token::Open { u32::MAX } else { node as u32 + 1 };
        self.nodes.push(Node { kind, token, closer: None, parent: parent as u32, index, end });
        if kind == Token::Open {
            self.open.push((node, 0));
        }
        Ok(node)
    }

    /// Ends the lists that are still open, though their brackets are missing, and returns them.
    pub fn abandon_open_lists(&mut self) -> Vec<NodeId> {
        let lists: Vec<NodeId> = self.open.drain(1..).map(|(list, _)| list).collect();
        for &list in &lists {
            self.nodes[list].end = self.nodes.len() as u32;
        }
        lists
    }

    /// All but the root.
    pub fn nodes(&self) -> std::ops::Range<NodeId> {
        ROOT + 1..self.nodes.len()
    }

    pub fn kind(&self, node: NodeId) -> Token {
        self.nodes[node].kind
    }

    /// The number of its first token.
    pub fn token(&self, node: NodeId) -> usize {
        self.nodes[node].token as usize
    }

    /// The number of the token that closes a list, if one does.
    pub fn closer(&self, list: NodeId) -> Option<usize> {
        self.nodes[list].closer.map(|token| token as usize)
    }

    pub fn parent(&self, node: NodeId) -> NodeId {
        self.nodes[node].parent as usize
    }

    /// Its place among its parent's [`items`](Self::items).
    pub fn index(&self, node: NodeId) -> usize {
        self.nodes[node].index as usize
    }

    /// The lists round a node, innermost first, without the root.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(self.parent(node)), |&list| Some(self.parent(list)))
            .take_while(|&list| list != ROOT)
    }

    pub fn descendants(&self, node: NodeId) -> std::ops::Range<NodeId> {
        node + 1..self.nodes.len().min(self.nodes[node].end as usize)
    }

    pub fn children(&self, list: NodeId) -> impl Iterator<Item = NodeId> {
        let inside = self.descendants(list);
        let next = move |child: NodeId| inside.contains(&child).then_some(child);
        std::iter::successors(next(list + 1), move |&child| next(self.descendants(child).end))
    }

    /// The children that mean something: names, strings and lists.
    pub fn items(&self, list: NodeId) -> impl Iterator<Item = NodeId> {
        self.children(list).filter(|&child| is_item(self.kind(child)))
    }

    /// The innermost list that the last token left open.
    pub fn unclosed(&self) -> Option<NodeId> {
        self.open[1..].last().map(|&(list, _)| list)
    }

    /// The first bracket that closes nothing.
    pub fn stray(&self) -> Option<NodeId> {
        self.children(ROOT).find(|&child| self.kind(child) == Token::Close)
    }
}

fn is_item(kind: Token) -> bool {
    !matches!(kind, Token::Comment | Token::Close)
}

#[test]
fn broken_text_loses_no_token() {
    let mut tree = Tree::default();
    for (token, _) in crate::lexer::tokens("(a ;b\n c)) (d (e)") {
        tree.push(token).unwrap();
    }
    let children = |list| Vec::from_iter(tree.children(list).map(|child| tree.token(child)));
    let (stray, unclosed) = (tree.stray().unwrap(), tree.unclosed().unwrap());
    assert_eq!([children(ROOT), children(1), children(unclosed)], [&[0, 5, 6][..], &[1, 2, 3], &[7, 8]]);
    assert_eq!((tree.closer(1), tree.token(stray), tree.closer(unclosed)), (Some(4), 5, None));
    assert_eq!(Vec::from_iter(tree.items(1).map(|item| tree.index(item))), [0, 1]);
}
