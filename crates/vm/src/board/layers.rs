//! The pieces that lie beneath others, as linked lists that are never changed. To undo is to go back to an old link.

use super::cell::Cell;

/// One more than the index of a layer, or 0 for none.
pub(super) type Link = u32;

#[derive(Clone, Copy, Debug)]
pub(super) struct Buried {
    pub cell: Cell,
    pub below: Link,
    /// Of this piece with all below it: their number, and a hash.
    pub count: u32,
    pub key: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Layers(Vec<Buried>);

impl Layers {
    #[inline(always)]
    pub fn get(&self, link: Link) -> Option<&Buried> {
        self.0.get((link as usize).wrapping_sub(1))
    }

    /// Layers after `last` belong to moves that have been taken back, and give way.
    pub fn add(&mut self, last: Link, buried: Buried) -> Link {
        self.0.truncate(last as usize);
        self.0.push(buried);
        last + 1
    }

    /// From the top down.
    pub fn cells(&self, link: Link) -> impl Iterator<Item = Cell> {
        std::iter::successors(self.get(link), |buried| self.get(buried.below)).map(|buried| buried.cell)
    }
}
