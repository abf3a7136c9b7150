//! Positions that are told by the shape of the board or by the setup, and so suit a board of any size.

use zrf_syntax::{Diagnostic, Form};

use super::args::{Args, declare_named, keyword_of, lookup, unknown, word};
use super::{Reader, Result};
use crate::graph::steps_from;
use crate::keywords::RegionWord;
use crate::{Direction, Id, Player, Pos, Table};

impl Reader<'_> {
    pub(super) fn fill_regions(&mut self) {
        for (zone, players, form) in std::mem::take(&mut self.regions) {
            for player in players {
                let region = self.region(&form, player);
                if let Some(positions) = self.note(region) {
                    self.rules.board.add_to_zone(zone, player, &positions);
                }
            }
        }
    }

    /// Its directions are as the player sees them.
    fn region(&mut self, form: &Form, player: Player) -> Result<Vec<Pos>> {
        if form.list().is_none() {
            return Ok(self.position(form)?.into_iter().collect());
        }
        let (word, mut args) = (keyword_of(form)?, Args::of(form));
        self.extension(form, word);
        let origins = match word {
            RegionWord::Starts => return self.starts(args, player),
            RegionWord::Edge => self.rules.board.positions.ids().collect(),
            RegionWord::Shift | RegionWord::Reach => {
                self.region(args.next("a position or region")?, player)?
            }
        };
        let board = &self.rules.board;
        let mut directions: Vec<Direction> = vec![args.name(&board.directions)?];
        while !args.rest().is_empty() {
            directions.push(args.name(&board.directions)?);
        }
        let step = |from: Pos, direction: &Direction| board.step(player, from, *direction);
        let steps = |from: Pos| directions.iter().filter_map(move |direction| step(from, direction));
        let origins = origins.into_iter();
        Ok(match word {
            RegionWord::Edge => {
                origins.filter(|&at| !board.is_dummy(at) && steps(at).next().is_none()).collect()
            }
            RegionWord::Shift => origins.filter_map(|at| directions.iter().try_fold(at, step)).collect(),
            _ => {
                let next = |from| steps(Pos::new(from)).map(Id::index);
                let distances = steps_from(board.positions.len(), origins.map(Id::index), next);
                board.positions.ids().filter(|at| distances[at.index()].is_some()).collect()
            }
        })
    }

    /// The table of distances from a position, or from a zone that is the same for all who have it.
    pub(super) fn distance_table(&mut self, target: &Form) -> Result<Table> {
        // No name in a file can clash with this one, since none holds a quotation mark.
        let name = format!("distance \"{}\"", word(target)?);
        if let Some(table) = self.rules.tables.find(&name) {
            return Ok(table);
        }
        let board = &self.rules.board;
        let origins = match (lookup(&board.zones, target), self.position(target)) {
            (Ok(zone), _) => {
                let mut parts =
                    self.rules.players.ids().map(|it| board.zone(zone, it)).filter(|it| !it.is_empty());
                let first = parts.next().unwrap_or_default();
                if parts.any(|other| other != first) {
                    let message = "`distance` needs a zone that is the same for all players who have it";
                    return Err(Diagnostic::error(target.span, message)
                        .with_hint("give each player's part a name of its own".to_owned()));
                }
                first.to_vec()
            }
            (_, Ok(position)) => position.into_iter().collect(),
            _ => {
                return Err(unknown(
                    target,
                    "position or zone",
                    board.zones.names().chain(board.positions.names()),
                ));
            }
        };
        let next = |from| board.neighbours(Pos::new(from)).map(Id::index);
        let distances = steps_from(board.positions.len(), origins.into_iter().map(Id::index), next);
        let values = distances.into_iter().map(|steps| steps.map_or(-1, i32::from)).collect();
        let table = declare_named(&mut self.rules.tables, &name, target.span)?;
        self.rules.table_values.push(values);
        Ok(table)
    }

    fn starts(&self, mut args: Args, player: Player) -> Result<Vec<Pos>> {
        let owner = if args.rest().len() > 1 { args.name(&self.rules.players)? } else { player };
        let piece = args.name(&self.rules.piece_types)?;
        args.end()?;
        let placed = self.rules.setup.iter().filter(|it| (it.owner, it.piece) == (owner, piece));
        Ok(placed.map(|placement| placement.at).collect())
    }
}
