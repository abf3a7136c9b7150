//! Questions about the rules and the position.

use super::session::Session;
use crate::commands::describe_game;
use crate::output::{Outcome, print};

pub fn info(session: &mut Session, _: &str) -> Outcome {
    print(describe_game(session.game()?).1)
}
