//! Finds labels for the edges of a board, where position names are made of a column's and a row's.

use zrf_rules::{Board, Pos};

use crate::layout::{Spot, TextGrid};

pub(crate) struct Labels<'a> {
    pub rows: Vec<&'a str>,
    pub columns: Vec<&'a str>,
    /// For a rhombus: the columns are the places in a row, and lean with the board.
    pub is_slanted: bool,
}

impl<'a> Labels<'a> {
    /// Labels that spell the names of all the `chosen` positions, if there are such.
    pub fn find(board: &'a Board, layout: &TextGrid, chosen: impl Fn(Pos) -> bool) -> Option<Labels<'a>> {
        let rows: Vec<Vec<Spot>> = layout
            .by_row()
            .map(|row| row.iter().copied().filter(|spot| chosen(spot.pos)).collect())
            .collect();
        Labels::of_rows(board, layout, &rows, false)
    }

    /// Labels for a board whose rows are alike, but each shifted by the same amount, as in Hex.
    pub fn find_slanted(board: &'a Board, layout: &TextGrid) -> Option<Labels<'a>> {
        let rows: Vec<&[Spot]> = layout.by_row().collect();
        let shift = |pair: &[&[Spot]]| pair[1][0].column as isize - pair[0][0].column as isize;
        let is_rhombus = rows.len() > 2
            && rows.windows(2).all(|pair| pair[0].len() == pair[1].len() && shift(pair) == shift(&rows));
        let upright =
            |row: &&[Spot]| row.iter().enumerate().map(|(column, &spot)| Spot { column, ..spot }).collect();
        Labels::of_rows(
            board,
            layout,
            &is_rhombus.then(|| rows.iter().map(upright).collect::<Vec<_>>())?,
            true,
        )
    }

    fn of_rows(
        board: &'a Board,
        layout: &TextGrid,
        rows: &[Vec<Spot>],
        is_slanted: bool,
    ) -> Option<Labels<'a>> {
        [false, true].into_iter().find_map(|row_first| {
            let mut labels =
                Labels { rows: vec![""; rows.len()], columns: vec![""; layout.column_count()], is_slanted };
            // The fullest rows show best where a name divides.
            let mut by_length: Vec<&Vec<Spot>> = rows.iter().filter(|row| !row.is_empty()).collect();
            by_length.sort_by_key(|row| std::cmp::Reverse(row.len()));
            let is_labelled = !by_length.is_empty()
                && by_length.into_iter().all(|row| labels.add_row(board, row, row_first));
            is_labelled.then_some(labels)
        })
    }

    /// Takes the longest label that the row's names share, and that agrees with the columns so far.
    fn add_row(&mut self, board: &'a Board, row: &[Spot], row_first: bool) -> bool {
        let first = &board.positions[row[0].pos];
        let column_of = |spot: &Spot, label: &str| {
            let name = &board.positions[spot.pos];
            let column = if row_first { name.strip_prefix(label) } else { name.strip_suffix(label) }?;
            (!column.is_empty() && ["", column].contains(&self.columns[spot.column])).then_some(column)
        };
        let parts = (0..=first.len()).rev().filter_map(|length| {
            if row_first { first.get(..length) } else { first.get(first.len() - length..) }
        });
        let found = parts.into_iter().find_map(|label| {
            Some((label, row.iter().map(|spot| column_of(spot, label)).collect::<Option<Vec<_>>>()?))
        });
        let Some((label, columns)) = found else { return false };
        self.rows[row[0].row] = label;
        row.iter().zip(columns).for_each(|(spot, column)| self.columns[spot.column] = column);
        true
    }
}
