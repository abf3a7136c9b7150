//! Resigning, and what needs the consent of the other side.

use zrf_game::Error;
use zrf_session::{Ending, Seat};

use super::company::{Offer, Wish};
use super::{Table, Visitor};

/// The computer takes a draw if it expects to score no more than this, or after so many rounds, no more than half.
const DRAWING_CHANCE: f32 = 0.4;
const LONG_GAME: usize = 30;

impl Table {
    /// The visitor's seats, in a game that is still going on. It goes to its last position.
    fn contenders(&mut self, visitor: Visitor) -> Result<Vec<usize>, Error> {
        let (own, mut last) = (self.seats_of(visitor), self.session.clone());
        last.record.go_to(last.record.end())?;
        if own.is_empty() || last.conclusion()?.is_some() {
            return Err(Error::new(
                if own.is_empty() { "you have no side in this game" } else { "the game is over" },
                None,
            ));
        }
        if self.session.record.at() != last.record.at() {
            self.go_to(last.record.at())?;
        }
        Ok(own)
    }

    fn end(&mut self, ending: Ending) {
        self.begin_moment();
        (self.session.ending, self.offer) = (Some(ending), None);
    }

    pub(super) fn resign(&mut self, visitor: Visitor) -> Result<(), Error> {
        let own = self.contenders(visitor)?;
        self.end(Ending::Resigned {
            seat: self.session.seat_to_move().filter(|seat| own.contains(seat)).unwrap_or(own[0]),
        });
        Ok(())
    }

    /// Makes an offer, or agrees to one.
    pub(super) fn agree(&mut self, visitor: Visitor, wish: Wish) -> Result<(), Error> {
        let mut agreed = self
            .offer
            .take()
            .filter(|offer| offer.wish == wish)
            .map(|offer| offer.agreed)
            .unwrap_or_default();
        agreed.extend(self.contenders(visitor)?);
        agreed.dedup();
        let (session, record) = (&self.session, &self.session.record);
        let last_choice = record.back_from(record.at()).find(|&id| {
            record.node(id).is_choice && session.seat_of(record.node(id).player) == Some(agreed[0])
        });
        let enough = if session.game().round() > LONG_GAME { 0.52 } else { DRAWING_CHANCE };
        if wish == Wish::Draw && session.seats.contains(&Seat::Computer) && self.own_chance > enough {
            self.note = Some("The computer would rather play on.".to_owned());
        } else if (0..session.seats.len())
            .any(|seat| session.seats[seat] != Seat::Computer && !agreed.contains(&seat))
        {
            self.offer = Some(Offer { wish, agreed });
        } else if wish == Wish::Draw {
            self.end(Ending::Agreed);
        } else if let Some(last) = last_choice {
            self.session.record.delete(last)?;
            self.begin_moment();
        }
        Ok(())
    }
}
