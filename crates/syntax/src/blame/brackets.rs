//! Tries each way of adding or removing one bracket, and keeps the one that leaves the least odd text.
//!
//! One bracket changes the contents of only the lists around it, so only those are judged afresh.

use std::cell::Cell;
use std::iter::once;

use super::layout::{Item, Layout};
use crate::ROOT;

/// Items looked at, after which the best repair so far has to do.
const EFFORT: usize = 30_000_000;

// Handicaps, which settle near ties in favour of the commoner slips.
const MID_LINE: i64 = 1;
const OPENING: i64 = 2;
/// A macro's name that stands bare has probably lost its bracket.
const BARE_MACRO: i64 = 10;

/// `list` and `before` are items; `after` and `closer` are tokens.
#[derive(Clone, Copy)]
pub(super) enum Repair {
    Close { list: usize, after: usize, before: Option<usize> },
    Unopen(usize),
    Unclose { list: usize, closer: usize },
    Open(usize),
}

pub(super) fn best_repair(layout: &Layout) -> Option<Repair> {
    let mut search = Search { layout, effort: Cell::new(0), best: None };
    let outermost = layout.items[ROOT].children.iter().rev();
    for &top in outermost.take(if layout.stray.is_some() { usize::MAX } else { 1 }) {
        if layout.stray.is_some() {
            search.try_opening(top, 0);
        }
        search.visit(top, 0);
    }
    // A stray bracket that is simply surplus changes nothing, and the reader has words for that.
    search.best.filter(|&(change, _)| layout.stray.is_none() || change < 0).map(|(_, repair)| repair)
}

struct Search<'a> {
    layout: &'a Layout<'a>,
    effort: Cell<usize>,
    best: Option<(i64, Repair)>,
}

impl<'a> Search<'a> {
    /// Tries the repairs inside a list. `outside` is what any of them changes further out.
    fn visit(&mut self, list: usize, outside: i64) {
        let Item { is_list, children, closer, .. } = &self.layout.items[list];
        if !is_list || self.is_spent() {
            return;
        }
        let inside = if self.layout.stray.is_some() {
            let change = outside + self.lengthened(list);
            closer.iter().for_each(|&closer| self.offer(change, Repair::Unclose { list, closer }));
            let change = change + self.kept_whole(list);
            children.iter().for_each(|&child| self.try_opening(child, change));
            change
        } else {
            self.try_closing(list, outside);
            outside
        };
        for &child in children.iter().filter(|&&child| self.layout.items[child].is_list) {
            if self.is_spent() {
                return;
            }
            let further = match self.layout.stray {
                Some(_) => inside,
                None => inside + self.handed_up(list, self.split(child).0.len()),
            };
            self.visit(child, further);
        }
    }

    fn is_spent(&self) -> bool {
        self.effort.get() > EFFORT
    }

    fn offer(&mut self, change: i64, repair: Repair) {
        if self.best.is_none_or(|(best, _)| change < best) {
            self.best = Some((change, repair));
        }
    }

    fn items(&self, indexes: &'a [usize]) -> impl Iterator<Item = &'a Item> + use<'a> {
        self.effort.set(self.effort.get() + indexes.len() + 1);
        let items = &self.layout.items;
        indexes.iter().map(move |&index| &items[index])
    }

    fn oddity<'i>(&self, list: usize, items: impl Iterator<Item = &'i Item>, closer: Option<usize>) -> i64 {
        self.layout.oddity((list != ROOT).then(|| &self.layout.items[list]), items, closer)
    }

    fn as_read(&self, list: usize) -> i64 {
        let Item { children, closer, .. } = &self.layout.items[list];
        self.oddity(list, self.items(children), *closer)
    }

    /// An item's siblings: those up to and including it, and those after it.
    fn split(&self, item: usize) -> (&'a [usize], &'a [usize]) {
        let siblings = &self.layout.items[self.layout.items[item].parent].children;
        siblings.split_at(siblings.partition_point(|&sibling| sibling <= item))
    }

    /// The change in a list's parent when the list keeps only its first items, and hands it the rest
    /// along with its closing bracket.
    fn handed_up(&self, list: usize, kept: usize) -> i64 {
        let Item { children, closer, parent, .. } = &self.layout.items[list];
        let items = self.items(self.split(list).0).chain(self.items(&children[kept..]));
        self.oddity(*parent, items, *closer) - self.as_read(*parent)
    }

    fn try_closing(&mut self, list: usize, outside: i64) {
        let layout = self.layout;
        let item @ Item { children, closer, parent, .. } = &layout.items[list];
        let outside = outside - self.as_read(list);
        for kept in (0..=children.len()).rev() {
            if self.is_spent() {
                return;
            }
            let before = children.get(kept).copied();
            let next = before.map(|item| layout.items[item].token).or(*closer).unwrap_or(layout.tokens);
            let is_mid_line = next < layout.tokens && !layout.starts_line(next);
            let own = self.oddity(list, self.items(&children[..kept]), None);
            let change = outside + own + self.handed_up(list, kept) + MID_LINE * i64::from(is_mid_line);
            if next - 1 > item.token {
                self.offer(change, Repair::Close { list, after: next - 1, before });
            }
        }
        // Without its opening bracket, the list's first word is an item like the others.
        let head = item.word.as_deref().map(|word| Item {
            is_list: false,
            shape: layout.word_shape(Some(word)),
            children: Vec::new(),
            word: item.word.clone(),
            ..*item
        });
        let earlier = self.split(list).0.split_last().map_or(&[][..], |(_, earlier)| earlier);
        let items = self.items(earlier).chain(&head).chain(self.items(children));
        let is_call = item.word.as_deref().is_some_and(|word| layout.is_macro(word));
        let change = self.oddity(*parent, items, *closer) - self.as_read(*parent);
        self.offer(outside + change + OPENING + BARE_MACRO * i64::from(is_call), Repair::Unopen(list));
    }

    /// The change when a list takes over the items that follow it, and its parent's closing bracket.
    /// The parent is counted as gone: see [`kept_whole`](Self::kept_whole).
    fn lengthened(&self, list: usize) -> i64 {
        let Item { children, parent, .. } = &self.layout.items[list];
        let (earlier, later) = self.split(list);
        let own = self.oddity(list, self.items(children).chain(self.items(later)), self.end_of(*parent));
        own - self.as_read(list) + self.shortened(*parent, self.items(earlier))
    }

    /// What a list comes to that has these items in place of its own, and then those that follow it.
    fn shortened<'i>(&self, list: usize, items: impl Iterator<Item = &'i Item>) -> i64
    where
        'a: 'i,
    {
        if list == ROOT {
            return self.oddity(ROOT, items, None) - self.as_read(ROOT);
        }
        let later = self.items(self.split(list).1).map(|item| -> &'i Item { item });
        self.oddity(list, items.chain(later), self.end_of(self.layout.items[list].parent))
    }

    /// Takes back the cost of a lengthened list, for a repair further in that shortens it as well.
    fn kept_whole(&self, list: usize) -> i64 {
        -self.shortened(list, self.items(&self.layout.items[list].children))
    }

    fn end_of(&self, list: usize) -> Option<usize> {
        if list == ROOT { self.layout.stray } else { self.layout.items[list].closer }
    }

    fn try_opening(&mut self, first: usize, outside: i64) {
        if self.is_spent() {
            return;
        }
        let layout = self.layout;
        let item = &layout.items[first];
        let word = if !item.is_list { item.word.clone() } else { None };
        let is_call = word.as_deref().is_some_and(|word| layout.is_macro(word));
        let shape = layout.list_shape(word.as_deref());
        let list = Item { is_list: true, shape, word, children: Vec::new(), ..*item };
        let (earlier, later) = self.split(first);
        let items = once(item).filter(|_| list.word.is_none()).chain(self.items(later));
        let own = layout.oddity(Some(&list), items, self.end_of(item.parent));
        let earlier = self.items(&earlier[..earlier.len() - 1]).map(|item| -> &Item { item });
        let change = outside + own + self.shortened(item.parent, earlier.chain([&list]));
        self.offer(change + OPENING - BARE_MACRO * i64::from(is_call), Repair::Open(first));
    }
}
