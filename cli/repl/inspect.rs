//! Questions about the rules and the position.

use zrf_game::{Error, Game};
use zrf_rules::Pos;

use super::prompt::Prompt;
use super::words;
use crate::commands::{self, describe_game};
use crate::output::{Failure, Outcome, counted, print};

/// Lines of a trace that a person gets at a time.
const PAGE: usize = 40;

pub fn info(prompt: &mut Prompt, _: &str) -> Outcome {
    print(describe_game(prompt.game()?).1)
}

pub fn check(prompt: &mut Prompt, _: &str) -> Outcome {
    commands::check_rules(prompt.common, prompt.game()?.path())
}

pub fn doc(prompt: &mut Prompt, word: &str) -> Outcome {
    commands::doc(prompt.common, &word.split_whitespace().collect())
}

fn position(game: &Game, name: &str) -> Result<Pos, Error> {
    words::name(&game.rules().board.positions, name)
}

fn print_lines(lines: Vec<String>, if_none: &str) -> Outcome {
    if lines.is_empty() { print(if_none) } else { print(lines.join("\n")) }
}

pub fn look(prompt: &mut Prompt, name: &str) -> Outcome {
    let game = &prompt.game()?.as_seen()?;
    print(zrf_explain::describe_position(game, position(game, name)?).join("\n"))
}

pub fn links(prompt: &mut Prompt, name: &str) -> Outcome {
    let game = prompt.game()?;
    print(zrf_explain::links(game.rules(), position(game, name)?).join("\n"))
}

pub fn zones(prompt: &mut Prompt, name: &str) -> Outcome {
    let rules = prompt.game()?.rules();
    let only = (!name.is_empty()).then(|| words::name(&rules.board.zones, name)).transpose()?;
    print_lines(zrf_explain::zones(rules, only), "This game has no zones.")
}

pub fn attackers(prompt: &mut Prompt, name: &str) -> Outcome {
    let game = &prompt.game()?.as_seen()?;
    print(zrf_explain::attackers(game, position(game, name)?)?.join("\n"))
}

pub fn goals(prompt: &mut Prompt, _: &str) -> Outcome {
    let goals = zrf_explain::goals(&prompt.game()?.as_seen()?)?;
    print_lines(goals.iter().map(ToString::to_string).collect(), "This game has no end conditions.")
}

pub fn test(prompt: &mut Prompt, text: &str) -> Outcome {
    let game = &prompt.game()?.as_seen()?;
    let placed = text.split_once(char::is_whitespace);
    let placed = placed.and_then(|(first, rest)| Some((rest, Some(position(game, first).ok()?))));
    let (condition, at) = placed.unwrap_or((text, None));
    print(zrf_explain::ask(game, condition, at)?)
}

pub fn why(prompt: &mut Prompt, text: &str) -> Outcome {
    let game = prompt.game()?;
    let explanation = zrf_explain::why(game, text)?;
    print(&explanation)?;
    match explanation.points.iter().find_map(|point| point.block) {
        Some((at, number)) => {
            print(format!("`trace {} {number}` steps through the block.", &game.rules().board.positions[at]))
        }
        None => Ok(()),
    }
}

pub fn trace(prompt: &mut Prompt, text: &str) -> Outcome {
    let game = &prompt.game()?.as_seen()?;
    let lines = match words::split(text)[..] {
        [name] => zrf_explain::blocks(game, position(game, name)?)?,
        [name, number] => zrf_explain::trace(game, position(game, name)?, words::count(number)? as usize)?,
        _ => return Err(Failure::Misused),
    };
    prompt.unread = lines.into();
    page(prompt, if prompt.is_interactive { PAGE } else { usize::MAX })
}

pub fn more(prompt: &mut Prompt, count: &str) -> Outcome {
    if prompt.unread.is_empty() {
        return Err(Error::new("there is no more of a trace to print", None).into());
    }
    page(prompt, if count.is_empty() { PAGE } else { words::count(count)? as usize })
}

fn page(prompt: &mut Prompt, length: usize) -> Outcome {
    prompt.unread.drain(..length.min(prompt.unread.len())).try_for_each(print)?;
    match prompt.unread.len() {
        0 => Ok(()),
        left => print(format!("({} left: `more` goes on)", counted(left, "line"))),
    }
}
