//! The commands for how the board is shown.

use super::graphics::{PROTOCOLS, detect, named, variable};
use super::prompt::Prompt;
use super::words;
use crate::output::{Failure, Outcome, print};
use zrf_game::Error;
use zrf_picture::{View, limits};

const LEAST_SIZE: u32 = 16;

pub fn flip(prompt: &mut Prompt, _: &str) -> Outcome {
    let rules = prompt.game()?.rules();
    if !(View { flip: true, ..View::default() }).turns(rules) {
        return Err(Error::new("this game's rules prevent flipping", None).into());
    } else if !rules.looks.outlines.is_empty() {
        return Err(Error::new("the prompt cannot flip a board of outlines", None).into());
    }
    prompt.is_flipped ^= true;
    prompt.show()
}

pub fn pictures(prompt: &mut Prompt, text: &str) -> Outcome {
    let (mut protocol, mut size) = (prompt.pictures.protocol, prompt.pictures.size);
    for word in words::split(text) {
        match (named(word), word.parse::<u32>()) {
            (Some(chosen), _) => protocol = chosen,
            (_, Ok(pixels)) if (LEAST_SIZE..=limits::SIDE).contains(&pixels) => size = pixels,
            (_, Ok(_)) => {
                let message = format!("a picture has from {LEAST_SIZE} to {} pixels a side", limits::SIDE);
                return Err(Error::new(message, None).into());
            }
            _ if word.eq_ignore_ascii_case("on") => {
                let hint = "if it can, say how: `pictures kitty`, `pictures iterm` or `pictures sixel`";
                let unknown = || Error::new("this terminal is not known to show pictures", hint.to_owned());
                protocol = Some(protocol.or_else(|| detect(variable)).ok_or_else(unknown)?);
            }
            _ => return Err(Failure::Misused),
        }
    }
    (prompt.pictures.protocol, prompt.pictures.size) = (protocol, size);
    if !text.is_empty() && prompt.session.is_some() {
        return prompt.show();
    }
    match PROTOCOLS.iter().find(|(_, known)| protocol.is_some() && *known == protocol) {
        Some((name, _)) => print(format!("The board is drawn as a {name} picture of {size} pixels.")),
        None => print("The board is drawn as text."),
    }
}
