//! Who is at the screen, in a game with hidden information.

use zrf_game::{Error, Viewer};

use super::session::Session;
use crate::output::{Outcome, print, print_board};

/// Erases the screen and what has scrolled off it.
const ERASE: &str = "\x1b[H\x1b[2J\x1b[3J";

impl Session<'_> {
    /// The view stays with one person until they hand the screen over. A script that has several seats sees as the mover.
    pub fn choose_viewer(&mut self) {
        let Some(game) = &mut self.game else { return };
        let (rules, actor) = (game.rules(), game.machine().turn().actor);
        let mut people = rules.contestants();
        people.retain(|&player| !self.computer.seats.iter().any(|seat| *seat == rules.players[player]));
        game.show_to(match (&people[..], game.viewer()) {
            _ if self.is_revealed || people.is_empty() => Viewer::Referee,
            (&[only], _) => Viewer::Player(only),
            _ if !self.is_interactive => Viewer::Mover,
            (_, Viewer::Player(present)) if people.contains(&present) => Viewer::Player(present),
            _ => Viewer::Player(if people.contains(&actor) { actor } else { people[0] }),
        });
    }

    /// The name of a person who is to move and does not have the screen.
    pub fn awaited(&mut self) -> Option<String> {
        let game = self.game.as_mut().filter(|game| game.hides() && !game.is_up_to_dice())?;
        let is_away =
            matches!(game.viewer(), Viewer::Player(present) if present != game.machine().turn().actor);
        (is_away && !self.computer.is_to_move(game) && matches!(game.outcome(), Ok(None)))
            .then(|| game.to_move().to_owned())
    }

    /// The first Enter erases the screen, and the second shows it to the next person.
    pub fn hand_over(&mut self, name: &str) -> Outcome {
        print_board(ERASE.to_owned())?;
        self.is_blank ^= true;
        if self.is_blank {
            return print(format!("{name}: press Enter when only you can see the screen."));
        }
        let game = self.game()?;
        game.show_to(Viewer::Player(game.machine().turn().actor));
        self.show()
    }

    pub fn check_revealed(&mut self) -> Result<(), Error> {
        let hint = "`reveal` shows everything".to_owned();
        if self.game()?.hides() { Err(Error::new("that would tell of what is hidden", hint)) } else { Ok(()) }
    }
}

pub fn reveal(session: &mut Session, _: &str) -> Outcome {
    if session.game()?.rules().hiding.is_none() {
        return Err(Error::new("nothing is hidden in this game", None).into());
    }
    session.is_revealed ^= true;
    session.choose_viewer();
    session.show()
}
