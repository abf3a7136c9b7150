//! The board as a graph of named positions.

use crate::{Direction, Id, Names, Player, Pos, Zone};

/// A position's place in the board's picture, in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rectangle {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

#[derive(Clone, Debug)]
pub struct Dimension {
    pub labels: Vec<String>,
    /// The pixels across and down from one label to the next.
    pub shift: (i32, i32),
}

#[derive(Clone, Debug)]
pub struct Grid {
    pub dimensions: Vec<Dimension>,
    /// One for each combination of labels, the last dimension running fastest. A killed one is `None`.
    pub cells: Vec<Option<Pos>>,
}

impl Grid {
    /// How far apart in `cells` two neighbours along a dimension are.
    pub fn stride(&self, dimension: usize) -> usize {
        self.dimensions[dimension + 1..].iter().map(|later| later.labels.len()).product()
    }

    /// Which label of each dimension one of the `cells` has.
    pub fn indexes(&self, cell: usize) -> impl Iterator<Item = usize> {
        let dimensions = self.dimensions.iter().enumerate();
        dimensions.map(move |(axis, dimension)| cell / self.stride(axis) % dimension.labels.len())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Board {
    pub positions: Names<Pos>,
    pub directions: Names<Direction>,
    pub zones: Names<Zone>,
    pub grids: Vec<Grid>,
    /// The board's picture, then its alternatives.
    pub images: Vec<String>,
    /// `None` for a dummy position.
    pub(crate) rectangles: Vec<Option<Rectangle>>,
    /// By direction, then position.
    pub(crate) links: Vec<Vec<Option<Pos>>>,
    pub(crate) back_links: Vec<Vec<Option<Pos>>>,
    /// By player, then direction.
    pub(crate) symmetry: Vec<Vec<Direction>>,
    /// By zone, then player. Each is sorted.
    pub(crate) zone_members: Vec<Vec<Vec<Pos>>>,
}

impl Board {
    /// The largest grid, and of equals the first.
    pub fn main_grid(&self) -> Option<&Grid> {
        self.grids.iter().rev().max_by_key(|grid| grid.cells.len())
    }

    /// Where the position is drawn. Dummy positions are not.
    pub fn rectangle(&self, pos: Pos) -> Option<Rectangle> {
        self.rectangles[pos.index()]
    }

    pub fn is_dummy(&self, pos: Pos) -> bool {
        self.rectangle(pos).is_none()
    }

    /// Where a link leads, with no symmetry applied.
    #[inline]
    pub fn link(&self, from: Pos, direction: Direction) -> Option<Pos> {
        self.links[direction.index()][from.index()]
    }

    /// Where a link leads back from, with no symmetry applied.
    #[inline]
    pub fn back_link(&self, from: Pos, direction: Direction) -> Option<Pos> {
        self.back_links[direction.index()][from.index()]
    }

    /// The direction that `player` means by one.
    #[inline]
    pub fn seen_by(&self, player: Player, direction: Direction) -> Direction {
        self.symmetry[player.index()][direction.index()]
    }

    /// A step in the direction as `player` sees it.
    #[inline]
    pub fn step(&self, player: Player, from: Pos, direction: Direction) -> Option<Pos> {
        self.link(from, self.seen_by(player, direction))
    }

    /// The step of `(opposite direction)`.
    #[inline]
    pub fn step_back(&self, player: Player, from: Pos, direction: Direction) -> Option<Pos> {
        self.back_link(from, self.seen_by(player, direction))
    }

    /// The positions that some link leads to. One may come more than once.
    pub fn neighbours(&self, from: Pos) -> impl Iterator<Item = Pos> {
        self.links.iter().filter_map(move |links| links[from.index()])
    }

    /// The player's positions of a zone, in order.
    pub fn zone(&self, zone: Zone, player: Player) -> &[Pos] {
        &self.zone_members[zone.index()][player.index()]
    }
}
