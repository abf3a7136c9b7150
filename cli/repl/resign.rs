//! Giving up. Neither the rules nor a saved game know of it, so only the session does.

use zrf_game::Error;

use super::session::Session;
use crate::output::{Outcome, print};

pub fn resign(session: &mut Session, _: &str) -> Outcome {
    session.check_not_resigned()?;
    let game = session.game()?;
    if game.outcome()?.is_some() {
        return Err(Error::new("the game is over", "`restart` begins another".to_owned()).into());
    }
    let (rules, turn) = (game.rules(), game.machine().turn());
    let (name, mut others) = (|player| rules.about.translated(&rules.players[player]), rules.contestants());
    let loser = if game.is_up_to_dice() { turn.side } else { turn.actor };
    others.retain(|&player| player != loser);
    let ending = match others[..] {
        [winner] => format!("{} resigned, and {} won.", name(loser), name(winner)),
        _ => format!("{} resigned.", name(loser)),
    };
    print(&ending)?;
    session.resignation = Some(ending);
    Ok(())
}
