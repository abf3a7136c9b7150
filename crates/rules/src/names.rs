//! Each kind of name has its own name space and its own index type.

use std::marker::PhantomData;
use std::ops::Index;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::limits;

/// An index into one name space.
pub trait Id: Copy {
    /// What messages call it.
    const NOUN: &'static str;
    const LIMIT: usize;

    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($name:ident($int:ty), $noun:literal, $limit:ident;)*) => {$(
        #[doc = concat!("Names one ", $noun, " of a game.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name($int);

        const _: () = assert!(limits::$limit < <$int>::MAX as usize);

        impl Id for $name {
            const NOUN: &'static str = $noun;
            const LIMIT: usize = limits::$limit;

            #[inline(always)]
            fn new(index: usize) -> Self {
                Self(index as $int)
            }

            #[inline(always)]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    Player(u8), "player", PLAYERS;
    Pos(u16), "position", POSITIONS;
    Direction(u16), "direction", DIRECTIONS;
    Zone(u16), "zone", ZONES;
    PieceType(u16), "piece type", PIECE_TYPES;
    MoveType(u16), "move type", MOVE_TYPES;
    MoveName(u16), "move name", MOVE_TYPES;
    EndingName(u8), "ending name", NUMBERS;
    Attribute(u8), "attribute", ATTRIBUTES;
    Flag(u8), "flag", FLAGS;
    PositionFlag(u8), "position flag", POSITION_FLAGS;
    FormulaId(u16), "condition", CONDITIONS;
    CounterId(u8), "counter", NUMBERS;
    Table(u8), "table of numbers", NUMBERS;
    Variable(u8), "number", NUMBERS;
}

/// The names of one kind, in the order in which they were declared.
#[derive(Clone, Debug)]
pub struct Names<I> {
    names: IndexSet<Box<str>, FxBuildHasher>,
    id: PhantomData<I>,
}

impl<I> Default for Names<I> {
    fn default() -> Self {
        Self { names: IndexSet::default(), id: PhantomData }
    }
}

impl<I: Id> Names<I> {
    pub fn find(&self, name: &str) -> Option<I> {
        self.names.get_index_of(name).map(I::new)
    }

    /// As [`find`](Self::find), but a typed name may differ in letter case if only one name fits.
    pub fn find_loosely(&self, name: &str) -> Option<I> {
        self.find(name).or_else(|| {
            let mut fitting = self.ids().filter(|&id| self[id].eq_ignore_ascii_case(name));
            fitting.next().filter(|_| fitting.next().is_none())
        })
    }

    /// Finds or adds a name. `None` means that there is no room for it.
    pub(crate) fn declare(&mut self, name: &str) -> Option<I> {
        self.find(name)
            .or_else(|| (self.len() < I::LIMIT).then(|| I::new(self.names.insert_full(name.into()).0)))
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + Clone + use<I> {
        (0..self.len()).map(I::new)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.names.iter().map(|name| &**name)
    }
}

impl<I: Id> Index<I> for Names<I> {
    type Output = str;

    fn index(&self, id: I) -> &str {
        &self.names[id.index()]
    }
}
