//! `level` and `legend`: a board and its pieces, drawn as rows of characters.

use rustc_hash::FxHashMap;
use zrf_syntax::{Diagnostic, Form};

use super::args::{Args, expected_instead, lookup, unknown};
use super::board::Draft;
use super::size::rows;
use super::{Reader, Result};
use crate::keywords::{Keyword, Marker, Section};
use crate::{Board, Placement, Pos, Written};

/// What one character stands for.
#[derive(Clone, Copy, Default)]
struct Meaning<'f> {
    /// Its owner and type.
    piece: Option<&'f [Form; 2]>,
    zones: &'f [Form],
    is_hole: bool,
}

impl Reader<'_> {
    /// Gives the board the level's holes and zones.
    pub(super) fn shape_level(&self, sections: &Written, draft: &mut Draft) -> Result<()> {
        let mut members = FxHashMap::<_, Vec<Pos>>::default();
        for (at, meaning) in self.level(sections, &draft.board)? {
            draft.killed.extend(meaning.is_hole.then_some(at));
            for name in meaning.zones {
                let (zones, players) = (&draft.board.zones, &self.rules.players);
                let zone = lookup(zones, name)
                    .map_err(|_| unknown(name, "zone or player", zones.names().chain(players.names())))?;
                members.entry(zone).or_default().push(at);
            }
        }
        for (zone, positions) in members {
            self.rules.players.ids().for_each(|player| draft.board.add_to_zone(zone, player, &positions));
        }
        Ok(())
    }

    pub(super) fn set_up_level(&mut self, sections: &Written) -> Result<()> {
        for (at, meaning) in self.level(sections, &self.rules.board)? {
            if let Some([owner, piece]) = meaning.piece {
                let (owner, piece) =
                    (lookup(&self.rules.players, owner)?, lookup(&self.rules.piece_types, piece)?);
                self.rules.setup.push(Placement { owner, piece, at });
            }
        }
        Ok(())
    }

    /// The meaning of each position of the grid, which already has the level's size.
    fn level<'f>(&self, sections: &'f Written, board: &Board) -> Result<Vec<(Pos, Meaning<'f>)>> {
        let Some(level) = sections.get(Section::Level) else { return Ok(Vec::new()) };
        let legend = self.legend(sections.require(Section::Legend)?)?;
        let boards = board.grids.first().and_then(|grid| grid.boards()).unwrap_or_default();
        let (hole, mut cells) = (Meaning { is_hole: true, ..Meaning::default() }, Vec::new());
        for ((row, form), places) in rows(level)?.into_iter().zip(level.tail()).zip(boards.iter().flatten()) {
            let indent = row.len() - row.trim_start_matches(' ').len();
            let mut meanings = vec![hole; indent];
            for symbol in row[indent..].chars() {
                meanings.push(*legend.get(&symbol).ok_or_else(|| {
                    Diagnostic::error(
                        form.span,
                        format!("`{}` is not in the `legend`", symbol.escape_debug()),
                    )
                })?);
            }
            meanings.resize(places.len(), hole);
            cells.extend(places.iter().zip(meanings).filter_map(|(at, meaning)| Some(((*at)?, meaning))));
        }
        Ok(cells)
    }

    fn legend<'f>(&self, legend: &'f Form) -> Result<FxHashMap<char, Meaning<'f>>> {
        let mut meanings = FxHashMap::from_iter([(' ', Meaning::default())]);
        for entry in legend.tail() {
            let mut args = Args::inside(entry, "a character with its meaning, such as (\"K\" White King)")?;
            let form = args.next("the character")?;
            let symbol = form.word().and_then(|word| word.parse().ok());
            let symbol = symbol.ok_or_else(|| expected_instead(form, "one character"))?;
            let is_player = |form: &Form| lookup(&self.rules.players, form).is_ok();
            let meaning = match (args.rest(), args.rest().split_first_chunk()) {
                ([word], _) if word.atom() == Some(Marker::Off.word()) => {
                    Meaning { is_hole: true, ..Meaning::default() }
                }
                (_, Some((piece, zones))) if is_player(&piece[0]) => {
                    Meaning { piece: Some(piece), zones, is_hole: false }
                }
                (zones, _) => Meaning { zones, ..Meaning::default() },
            };
            meanings.insert(symbol, meaning);
        }
        Ok(meanings)
    }
}
