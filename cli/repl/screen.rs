//! Who is at the screen, in a game with hidden information.

use zrf_game::{Error, Viewer};
use zrf_session::Seat;

use super::prompt::Prompt;
use crate::output::{Outcome, print, print_board};

/// Erases the screen and what has scrolled off it.
const ERASE: &str = "\x1b[H\x1b[2J\x1b[3J";

impl Prompt<'_> {
    /// The view stays with one person until they hand the screen over. A script that has several seats sees as the mover.
    pub fn choose_viewer(&mut self) {
        let Some(session) = &mut self.session else { return };
        let seated = session.rules().contestants().into_iter().zip(&session.seats);
        let people: Vec<_> =
            seated.filter(|(_, seat)| **seat != Seat::Computer).map(|(player, _)| player).collect();
        let game = session.record.examined();
        let actor = game.machine().turn().actor;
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
        let game = self.session.as_mut().filter(|it| !it.is_computers_turn())?.record.examined();
        let is_away =
            matches!(game.viewer(), Viewer::Player(present) if present != game.machine().turn().actor);
        (is_away && game.hides() && !game.is_up_to_dice() && matches!(game.outcome(), Ok(None)))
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

pub fn reveal(prompt: &mut Prompt, _: &str) -> Outcome {
    if prompt.game()?.rules().hiding.is_none() {
        return Err(Error::new("nothing is hidden in this game", None).into());
    }
    prompt.is_revealed ^= true;
    prompt.choose_viewer();
    prompt.show()
}
