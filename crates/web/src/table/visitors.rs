//! Who is at a table, and what each of them sees and may move.

use zrf_game::{Error, Game, Viewer};
use zrf_picture::View;
use zrf_session::{Next, Seat};

use super::{Invitation, Table, Visitor};
use crate::secret;

/// A side whose pieces start above this share of the board's height has it turned round.
const FAR_SIDE: f32 = 0.35;

impl Table {
    pub fn guest_with(&self, given: &str) -> Option<Visitor> {
        self.invitations.iter().position(|it| secret::matches(&it.secret, given)).map(Visitor::Guest)
    }

    fn invitation(&self, visitor: Visitor) -> Option<&Invitation> {
        if let Visitor::Guest(index) = visitor { self.invitations.get(index) } else { None }
    }

    pub fn seats_of(&self, visitor: Visitor) -> Vec<usize> {
        match visitor {
            Visitor::Host => (0..self.session.seats.len())
                .filter(|&seat| self.session.seats[seat] == Seat::Person)
                .collect(),
            guest => self.invitation(guest).and_then(|it| it.seat).into_iter().collect(),
        }
    }

    /// Whether guests are playing, so that nobody may change the game or ask the computer.
    pub fn is_match(&mut self) -> bool {
        let is_over = self.session.ending.is_some()
            || self.is_browsing
            || self.is_analysing
            || matches!(self.session.conclusion(), Ok(Some(_)));
        self.session.seats.contains(&Seat::Guest) && !is_over
    }

    /// Gives the seats out. Links hold for as long as the guests' seats stay the same.
    pub(super) fn reseat(&mut self, seats: Vec<Seat>) -> Result<(), Error> {
        if seats.len() != self.session.seats.len() {
            return Err(Error::new(format!("this game has {} seats", self.session.seats.len()), None));
        }
        let guests: Vec<Option<usize>> =
            (0..seats.len()).filter(|&seat| seats[seat] == Seat::Guest).map(Some).collect();
        if !self.invitations.iter().map(|it| it.seat).filter(Option::is_some).eq(guests.iter().copied()) {
            let watchers = (!guests.is_empty()).then_some(None);
            let invite = |seat: Option<usize>| Invitation {
                secret: secret::token(),
                seat,
                flip: seat.is_some_and(|seat| self.starts_far(seat)),
            };
            self.invitations = guests.iter().copied().chain(watchers).map(invite).collect();
        }
        (self.session.seats, self.present, self.offer) = (seats, None, None);
        self.face_host();
        Ok(())
    }

    pub(super) fn seat_guests(&mut self) {
        self.invitations.retain(|it| it.seat.is_none_or(|seat| seat < self.session.seats.len()));
        self.invitations
            .iter()
            .filter_map(|it| it.seat)
            .for_each(|seat| self.session.seats[seat] = Seat::Guest);
    }

    pub(super) fn face_host(&mut self) {
        if let ([only], 2) = (&self.seats_of(Visitor::Host)[..], self.session.seats.len()) {
            self.settings.flip = self.starts_far(*only);
        }
    }

    fn starts_far(&self, seat: usize) -> bool {
        let (rules, layout, board) =
            (&self.art.rules, View::default().layout(&self.art.gallery), self.art.gallery.board.area);
        let start = if self.session.game().restarted().is_up_to_dice() {
            self.session.game().machine().setup()
        } else {
            zrf_vm::Setup::initial(rules)
        };
        let own = start.pieces().filter(|(_, it)| it.owner == rules.contestants()[seat]);
        let heights: Vec<f32> =
            own.filter_map(|(at, _)| Some(layout.place(at)?.area.centre().y - board.y)).collect();
        heights.iter().sum::<f32>() < FAR_SIDE * board.height * heights.len() as f32
    }

    pub fn view(&self, visitor: Visitor) -> View {
        let flip = self.invitation(visitor).map_or(self.settings.flip, |it| it.flip);
        View { flip, coordinates: self.settings.coordinates, ..View::default() }
    }

    /// The game with only what the visitor may see.
    pub fn seen_by(&mut self, visitor: Visitor) -> &mut Game {
        let (has_guests, players) = (!self.invitations.is_empty(), self.session.rules().contestants());
        let viewer = match self.seats_of(visitor)[..] {
            _ if self.art.rules.hiding.is_none() => Viewer::Referee,
            _ if visitor == Visitor::Host
                && !has_guests
                && (self.is_analysing || self.is_editing || self.session.is_watched()) =>
            {
                Viewer::Referee
            }
            [only] => Viewer::Player(players[only]),
            ref own => self
                .present
                .filter(|seat| own.contains(seat) && self.awaited().is_none())
                .map_or(Viewer::Onlooker, |seat| Viewer::Player(players[seat])),
        };
        let game = self.session.record.examined();
        game.show_to(viewer);
        game
    }

    /// Of several people at one screen, the seat of one who is to move and does not have it.
    pub fn awaited(&self) -> Option<usize> {
        let own = self.seats_of(Visitor::Host);
        let is_shared =
            own.len() > 1 && self.art.rules.hiding.is_some() && !self.is_analysing && !self.is_editing;
        self.session
            .seat_to_move()
            .filter(|&seat| is_shared && own.contains(&seat) && self.present != Some(seat))
    }

    /// What the game waits for, or `None` if that is somebody else.
    pub fn next(&mut self, visitor: Visitor) -> Result<Option<Next>, Error> {
        let (next, own, is_host) = (self.session.awaits()?, self.seats_of(visitor), visitor == Visitor::Host);
        let is_own = |seat: Option<usize>| seat.is_some_and(|seat| own.contains(&seat));
        Ok(match next {
            Next::Nothing => Some(next),
            Next::Computer if self.is_analysing => is_host.then_some(Next::Person),
            _ if self.is_analysing || self.is_browsing && !self.invitations.is_empty() => {
                (is_host && self.is_analysing).then_some(next)
            }
            Next::Person => (is_own(self.session.seat_to_move()) && !(is_host && self.awaited().is_some()))
                .then_some(next),
            Next::Throw => is_own(self.session.thrower()).then_some(next),
            Next::Computer => is_host.then_some(next),
            Next::Chance | Next::Pass => (is_host || !own.is_empty()).then_some(next),
        })
    }
}
