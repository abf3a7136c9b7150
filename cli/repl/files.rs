//! Opening, reopening and saving games.

use std::fs;
use std::path::Path;

use zrf_game::{Error, Game, with_zsg_ending};
use zrf_package::{Existing, has_extension};

use super::computer;
use super::prompt::{OwnFile, Prompt};
use super::words;
use crate::output::{Outcome, as_typed, counted, print};
use crate::reports;
use zrf_exchange::How;
use zrf_game::{Record, Reloaded, START};
use zrf_session::Session;

impl Prompt<'_> {
    /// A session in which whoever was playing against the computer goes on doing so.
    pub fn seat(&mut self, record: Record) -> Session {
        let (mut session, sides) =
            (Session::new(record, self.seed), self.session.as_ref().map(computer::sides).unwrap_or_default());
        self.seed = self.seed.wrapping_add(1);
        let (players, mut people) = (&session.rules().players, session.rules().contestants());
        match sides.iter().all(|side| players.find(side).is_some()) {
            true => people.retain(|&player| !sides.iter().any(|side| *side == players[player])),
            false => people.truncate(1),
        }
        session.oppose(&people);
        session
    }

    /// Takes up a game that has just been opened, from `file` if a user named one.
    pub fn begin(&mut self, session: Session, file: Option<&Path>) -> Outcome {
        // A script can play its game again.
        if self.is_interactive {
            keep_unsaved(self)?;
        }
        let is_same =
            |old: &Game| old.path() == session.game().path() && old.variant() == session.game().variant();
        self.is_flipped &= self.session.as_ref().map(Session::game).is_some_and(is_same);
        (self.session, self.abandoned) = (Some(session), None);
        // Another game must not replace the last one's file unasked.
        self.own_files =
            Vec::from_iter(file.filter(|file| has_extension(file, "zsg")).map(OwnFile::as_it_is));
        self.carry_on()?;
        self.is_unsaved = false;
        if self.is_interactive { self.show() } else { Ok(()) }
    }
}

pub fn load(prompt: &mut Prompt, name: &str) -> Outcome {
    let mut path = words::path(name);
    let loader = prompt.common.loader()?;
    // `save` adds the ending, so the same name should load.
    let saved = with_zsg_ending(&path);
    if saved.is_file() && !path.exists() && (path.components().count() > 1 || loader.locate(&path).is_err()) {
        path = saved;
    }
    let (record, warnings) = zrf_exchange::open(&loader, &path, How::default())?;
    reports::print_briefly(&[record.game().warnings(), &warnings].concat());
    let session = prompt.seat(record);
    prompt.begin(session, Some(&path))
}

pub fn variant(prompt: &mut Prompt, wanted: &str) -> Outcome {
    let loader = prompt.common.loader()?;
    let game = prompt.game()?;
    if wanted.is_empty() {
        let line = |(index, title): (usize, String)| {
            format!("{} {:>2} {title}\n", if index == game.variant() { '*' } else { ' ' }, index + 1)
        };
        return print(game.variant_titles()?.into_iter().enumerate().map(line).collect::<String>());
    }
    let game = loader.open(game.path(), Some(wanted.trim_matches('"')))?;
    reports::print_briefly(game.warnings());
    let session = prompt.seat(Record::new(game)?);
    prompt.begin(session, None)
}

pub fn restart(prompt: &mut Prompt, _: &str) -> Outcome {
    let abandoned = prompt.session()?.clone();
    let session = prompt.seat(Record::new(abandoned.game().restarted())?);
    prompt.begin(session, None)?;
    prompt.abandoned = Some(abandoned);
    Ok(())
}

pub fn reload(prompt: &mut Prompt, _: &str) -> Outcome {
    let loader = prompt.common.loader()?;
    let Reloaded { record, kept, dropped, obstacle } = prompt.session()?.reload(&loader)?;
    prompt.session_to_change()?;
    reports::print_briefly(record.game().warnings());
    print(format!("Reloaded {}, with {}.", record.game().path().display(), counted(kept, "move")))?;
    match obstacle {
        Some(obstacle) if dropped > 0 => print(format!("Dropped {}: {obstacle}.", counted(dropped, "move")))?,
        Some(obstacle) => print(format!("A variation was cut short: {obstacle}."))?,
        None => prompt.carry_on()?,
    }
    prompt.show_change()
}

pub fn save(prompt: &mut Prompt, name: &str) -> Outcome {
    prompt.game()?;
    let path = match (name, prompt.own_files.last()) {
        ("", Some(last)) => last.path.clone(),
        ("", None) => return Err(Error::new("`save` needs a file name the first time", None).into()),
        _ => with_zsg_ending(&words::path(name)),
    };
    if prompt.common.force {
        return write(prompt, &path, Existing::Replace);
    }
    if !path.exists() {
        return write(prompt, &path, Existing::Keep);
    }
    let problem =
        match prompt.own_files.iter().rfind(|own| own.path.canonicalize().ok() == path.canonicalize().ok()) {
            Some(own) if own.bytes == fs::read(&path).ok() => return write(prompt, &path, Existing::Replace),
            Some(_) => "has been changed by something else since",
            None => "is there already",
        };
    let hint = format!("choose another name, or replace it with `save! {}`", as_typed(&path));
    Err(Error::new(format!("{} {problem}", path.display()), hint).into())
}

pub fn save_anyway(prompt: &mut Prompt, name: &str) -> Outcome {
    write(prompt, &with_zsg_ending(&words::path(name)), Existing::Replace)
}

fn write(prompt: &mut Prompt, path: &Path, existing: Existing) -> Outcome {
    let record = prompt.session()?.to_record();
    let path = record.save(record.at(), path, existing)?;
    prompt.own_files.push(OwnFile::as_it_is(&path));
    prompt.is_unsaved = false;
    print(format!("Saved {}.", path.display()))
}

/// Puts a game that is about to be dropped among the user's kept games. If that fails, a second try drops it.
pub fn keep_unsaved(prompt: &mut Prompt) -> Result<(), Error> {
    let is_unsaved = std::mem::take(&mut prompt.is_unsaved);
    let Some(record) =
        prompt.session.as_ref().filter(|it| is_unsaved && it.record.end() != START).map(Session::to_record)
    else {
        return Ok(());
    };
    let keep = || {
        let folder = prompt
            .common
            .kept_games()
            .ok_or_else(|| Error::new("there is no home folder to keep the game in", None))?;
        fs::create_dir_all(&folder).map_err(|error| {
            Error::new(format!("cannot make {}: {}", folder.display(), error.kind()), None)
        })?;
        record.save(
            record.at(),
            &with_zsg_ending(&folder.join(record.game().path().file_stem().unwrap_or_default())),
            Existing::Keep,
        )
    };
    let path = keep().map_err(|mut error| {
        error.reports[0].hint = Some(
            "the game is not saved: `save FILE` saves it, and the same command again drops it".to_owned(),
        );
        error
    })?;
    reports::say(&format!("The unsaved game is kept. To go on with it: zrf play {}", as_typed(&path)));
    Ok(())
}
