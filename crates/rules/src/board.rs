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

impl Dimension {
    /// Which of a grid's dimensions runs across, which down, and which third one holds further boards.
    pub(crate) fn axes(dimensions: &[Dimension]) -> Option<(usize, usize, Option<usize>)> {
        let step =
            |axis: usize| (dimensions[axis].shift.0.unsigned_abs(), dimensions[axis].shift.1.unsigned_abs());
        let mut axes: Vec<usize> = (0..dimensions.len()).collect();
        axes.sort_by_key(|&axis| step(axis).0.max(step(axis).1));
        let (&[first, second], others @ ([] | [_])) = axes.split_first_chunk()? else { return None };
        let (across, down) = if step(first).0 >= step(first).1 { (first, second) } else { (second, first) };
        Some((across, down, others.first().copied()))
    }
}

#[derive(Clone, Debug)]
pub struct Grid {
    pub dimensions: Vec<Dimension>,
    /// One for each combination of labels, the last dimension running fastest. A killed one is `None`.
    pub cells: Vec<Option<Pos>>,
    /// Whether these are the squares of a `lattice`, between which lie other positions.
    pub has_edges: bool,
}

impl Grid {
    /// How far apart in `cells` two neighbours along a dimension are.
    pub fn stride(&self, dimension: usize) -> usize {
        self.dimensions[dimension + 1..].iter().map(|later| later.labels.len()).product()
    }

    /// The cells as they are drawn: each board's ranks from the top, each from the left.
    pub fn boards(&self) -> Option<Vec<Vec<Vec<Option<Pos>>>>> {
        let (across, down, layers) = Dimension::axes(&self.dimensions).filter(|_| !self.has_edges)?;
        let offsets = |axis: usize, is_reversed: bool| {
            let mut offsets: Vec<usize> =
                (0..self.dimensions[axis].labels.len()).map(|index| index * self.stride(axis)).collect();
            if is_reversed {
                offsets.reverse();
            }
            offsets
        };
        let files = offsets(across, self.dimensions[across].shift.0 < 0);
        let ranks = offsets(down, self.dimensions[down].shift.1 < 0);
        let rank = |first: usize| files.iter().map(|file| self.cells[first + file]).collect();
        let board = |first: usize| ranks.iter().map(|offset| rank(first + offset)).collect();
        Some(layers.map_or(vec![0], |axis| offsets(axis, false)).into_iter().map(board).collect())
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

    /// The ways to mirror and turn the main grid, each as the image of every position. The first changes nothing.
    pub fn images_of_grid(&self) -> impl Iterator<Item = Vec<Pos>> {
        (0..8).filter_map(|way| self.turned(way))
    }

    /// The bits of `way` mirror the files, mirror the ranks, and exchange the two.
    fn turned(&self, way: u8) -> Option<Vec<Pos>> {
        let mut images: Vec<Pos> = self.positions.ids().collect();
        if way == 0 {
            return Some(images);
        }
        for board in self.main_grid()?.boards()? {
            let (ranks, files) = (board.len(), board.first()?.len());
            if way & 4 != 0 && ranks != files {
                return None;
            }
            for (rank, file) in (0..ranks).flat_map(|rank| (0..files).map(move |file| (rank, file))) {
                let across = if way & 1 == 0 { file } else { files - 1 - file };
                let down = if way & 2 == 0 { rank } else { ranks - 1 - rank };
                if let Some(at) = board[rank][file] {
                    images[at.index()] =
                        if way & 4 == 0 { board[down][across] } else { board[across][down] }?;
                }
            }
        }
        Some(images)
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

    pub(crate) fn add_to_zone(&mut self, zone: Zone, player: Player, positions: &[Pos]) {
        let members = &mut self.zone_members[zone.index()][player.index()];
        members.extend(positions);
        members.sort_unstable();
        members.dedup();
    }

    /// The player's positions of a zone, in order.
    pub fn zone(&self, zone: Zone, player: Player) -> &[Pos] {
        &self.zone_members[zone.index()][player.index()]
    }
}
