//! Giving up.

use zrf_game::Error;
use zrf_session::Ending;

use super::prompt::Prompt;
use crate::output::{Outcome, print};

pub fn resign(prompt: &mut Prompt, _: &str) -> Outcome {
    prompt.check_not_resigned()?;
    if prompt.game()?.outcome()?.is_some() {
        return Err(Error::new("the game is over", "`restart` begins another".to_owned()).into());
    }
    let session = prompt.session_to_change()?;
    let seat =
        session.seat_to_move().or_else(|| session.seat_of(session.game().machine().turn().side)).unwrap_or(0);
    // The game ends here, and not after the moves that were taken back.
    let at = session.record.at();
    session.record.node_mut(at).children.clear();
    session.record.promote(at);
    session.ending = Some(Ending::Resigned { seat });
    prompt.ending()?.map_or(Ok(()), print)
}
