//! `board-setup`.

use zrf_syntax::{Diagnostic, Form};

use super::args::{Args, count, lookup, quoted};
use super::{Reader, Result};
use crate::keywords::{Keyword, Marker};
use crate::{Placement, Player, Pos, Reserve, limits};

impl Reader<'_> {
    pub(super) fn setup(&mut self, form: &Form) {
        self.each(form.tail(), |reader, side| {
            let mut args = Args::inside(side, "a player with pieces, such as (White (King e1))")?;
            let owner = args.name(&reader.rules.players)?;
            reader.each(args.rest(), |reader, pieces| reader.set_up_pieces(owner, pieces));
            Ok(())
        });
    }

    fn set_up_pieces(&mut self, owner: Player, form: &Form) -> Result<()> {
        let mut args = Args::inside(form, "a piece with its positions, such as (King e1)")?;
        let piece = args.name(&self.rules.piece_types)?;
        while let Some(item) = args.optional() {
            let is_reserve = item.atom() == Some(Marker::Off.word())
                && (self.rules.board.positions.find(Marker::Off.word()).is_none()
                    || args.rest().first().is_some_and(|next| count(next).is_ok()));
            if is_reserve {
                let count = count(args.next("the number of pieces off the board")?)?;
                self.add_reserve(Reserve { owner, piece, count }, item)?;
                continue;
            }
            let position = self.position(item);
            match self.note(position) {
                Some(Some(at)) => self.rules.setup.push(Placement { owner, piece, at }),
                Some(None) => {
                    let message =
                        format!("position {} was killed, so no piece is set up there", quoted(item));
                    self.report(Diagnostic::warning(item.span, message));
                }
                None => {}
            }
        }
        Ok(())
    }

    pub(super) fn add_reserve(&mut self, mut reserve: Reserve, form: &Form) -> Result<()> {
        let reserves = &mut self.rules.reserves;
        if let Some(earlier) =
            reserves.iter().position(|other| (other.owner, other.piece) == (reserve.owner, reserve.piece))
        {
            reserve.count = reserve.count.saturating_add(reserves.remove(earlier).count);
        }
        if reserve.count > limits::RESERVE {
            let message = format!("this reserve passes the limit of {} pieces", limits::RESERVE);
            return Err(Diagnostic::error(form.span, message));
        }
        reserves.push(reserve);
        Ok(())
    }

    /// A position by name, or `None` if it was killed.
    pub(super) fn position(&self, form: &Form) -> Result<Option<Pos>> {
        if form.word().is_some_and(|name| self.killed.contains(name)) {
            return Ok(None);
        }
        let positions = &self.rules.board.positions;
        lookup(positions, form).map(Some).map_err(|error| {
            let ends = form.word().and_then(|name| name.split_once('-').or(name.split_once("..")));
            let range =
                ends.filter(|&(first, last)| positions.find(first).and(positions.find(last)).is_some());
            error.with_hint(range.map(|(first, last)| {
                format!("there are no ranges: list each position from {first} to {last}")
            }))
        })
    }
}
