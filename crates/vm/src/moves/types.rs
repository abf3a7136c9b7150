//! Move types, and the sets of them that turns and priorities allow.

use zrf_rules::{Id, MoveType};

/// A run of move types, with or without the blocks that have none. Those with a priority are numbered
/// by it, so every filter is one run. It is one word, for a processor stalls on reading whole what it wrote in parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MoveTypes(u64);

/// An optional move type, with none sorting last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BlockType(u16);

impl BlockType {
    pub fn of(move_type: Option<MoveType>) -> BlockType {
        BlockType(move_type.map_or(u16::MAX, |move_type| move_type.index() as u16))
    }

    /// The last types share one.
    pub fn bit(self) -> u64 {
        1 << if self.0 == u16::MAX { 63 } else { self.0.min(62) }
    }

    pub fn move_type(self) -> Option<MoveType> {
        (self.0 != u16::MAX).then(|| MoveType::new(self.0 as usize))
    }
}

impl MoveTypes {
    #[inline(always)]
    fn new(first: u16, last: u16, has_untyped: bool) -> MoveTypes {
        MoveTypes(u64::from(first) | u64::from(last) << 16 | u64::from(has_untyped) << 63)
    }

    #[inline(always)]
    fn parts(self) -> (u16, u16, bool) {
        (self.0 as u16, (self.0 >> 16) as u16, self.0 >> 63 != 0)
    }

    /// That type, or with none, all.
    #[inline(always)]
    pub fn only(move_type: Option<MoveType>) -> MoveTypes {
        match BlockType::of(move_type) {
            BlockType(u16::MAX) => MoveTypes::new(0, u16::MAX, true),
            BlockType(index) => MoveTypes::new(index, index, false),
        }
    }

    #[inline(always)]
    pub fn or_untyped(self) -> MoveTypes {
        MoveTypes(self.0 | 1 << 63)
    }

    /// Takes off the types of the highest rank, and leaves the rest if there are any.
    #[inline(always)]
    pub fn split_top_rank(self, priorities: usize) -> (MoveTypes, Option<MoveTypes>) {
        let (first, last, has_untyped) = self.parts();
        if first as usize >= priorities || first == last && !has_untyped {
            return (self, None);
        }
        let (next, last) = if first < last { (first + 1, last) } else { (u16::MAX, u16::MAX) };
        (MoveTypes::new(first, first, false), Some(MoveTypes::new(next, last, has_untyped)))
    }

    /// As the bits of [`BlockType::bit`].
    #[inline(always)]
    pub fn bits(self) -> u64 {
        let (first, last, has_untyped) = self.parts();
        ((2_u64 << last.min(62)) - (1 << first.min(62))) | u64::from(has_untyped) << 63
    }

    /// Whether it is sure to have all the types of some such bits.
    #[inline(always)]
    pub fn contains_all(self, bits: u64) -> bool {
        bits & (!self.bits() | 1 << 62) == 0
    }

    #[inline(always)]
    pub fn contains(self, block: BlockType) -> bool {
        let (first, last, has_untyped) = self.parts();
        (block.0.wrapping_sub(first) <= last - first) | (has_untyped & (block.0 == u16::MAX))
    }
}
