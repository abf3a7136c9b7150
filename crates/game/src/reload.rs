//! A game under its rules as they are now.

use std::collections::HashMap;

use zrf_notation::{Style, find_move, read_position, write_position};

use crate::error::Error;
use crate::game::{Game, write_one};
use crate::loader::Loader;
use crate::record::{Record, START, Step};
use crate::titles::titled;

pub struct Reloaded {
    pub record: Record,
    /// How many of the moves that led to the position were played again, and how many were not.
    pub kept: usize,
    pub dropped: usize,
    /// What kept some moves from being played.
    pub obstacle: Option<String>,
}

impl Loader {
    /// Reads a game's rules again, and plays each of its lines for as long as that is still legal.
    pub fn reload(&self, old: &Record) -> Result<Reloaded, Error> {
        let (file, game) = (self.read_game(old.game().path())?, old.game());
        let (variants, title) = (file.variants(), &game.rules().about.title);
        let in_place = variants.get(game.variant()).map(|variant| (game.variant(), &variant.title));
        let variant = (in_place.filter(|(_, same)| *same == title).map(|(index, _)| index))
            .or_else(|| titled(variants, title))
            .or(in_place.map(|(index, _)| index))
            .unwrap_or(file.default_variant());
        let (mut new, mut earlier) = (Record::new(self.start(game.path(), file, variant)?)?, old.clone());
        (new.tags, new.seats, new.session) = (old.tags.clone(), old.seats.clone(), old.session.clone());
        let (mut images, mut obstacle) = (HashMap::from([(START, START)]), None);
        for id in old.all() {
            let node = old.node(id);
            let Some(&parent) = images.get(&node.parent) else { continue };
            earlier.go_to(node.parent)?;
            new.go_to(parent)?;
            match repeat(&mut new, earlier.examined(), &node.step)? {
                Some(why) => _ = obstacle.get_or_insert(why),
                None => {
                    let image = new.at();
                    (new.node_mut(image).comment, new.node_mut(image).glyphs) =
                        (node.comment.clone(), node.glyphs.clone());
                    images.insert(id, image);
                }
            }
        }
        new.go_to(old.back_from(old.at()).find_map(|id| images.get(&id).copied()).unwrap_or(START))?;
        let moves = || old.back_from(old.at()).filter(|&id| matches!(old.node(id).step, Step::Move(_)));
        let kept = moves().filter(|id| images.contains_key(id)).count();
        Ok(Reloaded { record: new, kept, dropped: moves().count() - kept, obstacle })
    }
}

/// Does what happened under other rules, going by the names. Returns what prevents it.
fn repeat(new: &mut Record, before: &mut Game, step: &Step) -> Result<Option<String>, Error> {
    match step {
        Step::Start => {}
        Step::Edit(setup, round) => {
            match read_position(new.game().rules(), &write_position(before.rules(), setup)) {
                Ok((setup, _)) => new.edit(setup, *round)?,
                Err(error) => {
                    return Ok(Some(format!("the position that was set up no longer fits ({error})")));
                }
            }
        }
        Step::Move(chosen) => {
            let mut write =
                |style| write_one(&mut before.machine, chosen, style).map_err(|fault| before.fault(fault));
            let (saved, plain, machine) = (write(Style::Saved)?, write(Style::Plain)?, &mut new.game.machine);
            let found = find_move(machine, &saved).or_else(|_| find_move(machine, &plain));
            if !found.is_ok_and(|found| new.play(found.chosen).is_ok()) {
                let subject =
                    if before.rules().hiding.is_some() { "a move".to_owned() } else { format!("`{plain}`") };
                return Ok(Some(format!("{subject} is no longer legal")));
            }
        }
    }
    Ok(None)
}
