//! Positions by file and rank, for the notations that count them.

use zrf_rules::{Id, Pos, Rules};

/// A board that is one rectangle. Files count from the left and ranks from the top, both from 0.
pub struct Squares {
    ranks: Vec<Vec<Option<Pos>>>,
    /// By position.
    places: Vec<Option<(usize, usize)>>,
}

impl Squares {
    pub fn new(rules: &Rules) -> Option<Squares> {
        let [ranks] = <[_; 1]>::try_from(rules.board.main_grid()?.boards()?).ok()?;
        let mut places = vec![None; rules.board.positions.len()];
        for (rank, row) in ranks.iter().enumerate() {
            row.iter()
                .enumerate()
                .for_each(|(file, at)| at.iter().for_each(|at| places[at.index()] = Some((file, rank))));
        }
        Some(Squares { ranks, places })
    }

    /// The numbers of files and of ranks.
    pub fn size(&self) -> (usize, usize) {
        (self.ranks.first().map_or(0, Vec::len), self.ranks.len())
    }

    pub fn at(&self, file: usize, rank: usize) -> Option<Pos> {
        *self.ranks.get(rank)?.get(file)?
    }

    pub fn place(&self, at: Pos) -> Option<(usize, usize)> {
        self.places[at.index()]
    }

    /// The file and the rank in shogi: a number from the right, and a letter from the top.
    pub fn usi(&self, at: Pos) -> Option<(usize, char)> {
        let (file, rank) = self.place(at)?;
        Some((self.size().0 - file, ('a'..='z').nth(rank)?))
    }

    /// The squares of the colour of `first`, as a draughts player counts them from there.
    pub fn numbered(&self, first: Pos) -> Vec<Pos> {
        let colour = |at: Pos| self.place(at).map(|(file, rank)| (file + rank) % 2);
        let mut dark: Vec<Pos> = self
            .ranks
            .iter()
            .flatten()
            .flatten()
            .copied()
            .filter(|&at| colour(at) == colour(first))
            .collect();
        if dark.last() == Some(&first) {
            dark.reverse();
        }
        dark
    }
}
