//! Opening, reopening and saving games.

use std::fs;
use std::path::Path;

use zrf_game::{Error, Game, with_zsg_ending};
use zrf_package::{Existing, has_extension};

use super::session::{OwnFile, Session};
use super::words;
use crate::output::{Outcome, as_typed, counted, print};
use crate::reports;
use zrf_package::folders;

impl Session<'_> {
    /// Takes up a game that has just been opened, from `file` if a user named one.
    pub fn begin(&mut self, game: Game, file: Option<&Path>) -> Outcome {
        // A script can play its game again.
        if self.is_interactive {
            keep_unsaved(self)?;
        }
        // Whoever was playing against the computer goes on doing so.
        if self.computer.seats.iter().any(|seat| game.rules().players.find(seat).is_none()) {
            self.computer.oppose(&game, game.rules().contestants().get(..1).unwrap_or_default());
        }
        let is_same = |old: &Game| old.path() == game.path() && old.variant() == game.variant();
        self.is_flipped &= self.game.as_ref().is_some_and(is_same);
        self.game = Some(game);
        self.game_to_change()?;
        // Another game must not replace the last one's file unasked.
        self.own_files =
            Vec::from_iter(file.filter(|file| has_extension(file, "zsg")).map(OwnFile::as_it_is));
        self.carry_on()?;
        self.is_unsaved = false;
        if self.is_interactive { self.show() } else { Ok(()) }
    }
}

pub fn load(session: &mut Session, name: &str) -> Outcome {
    let mut path = words::path(name);
    let loader = session.common.loader()?;
    // `save` adds the ending, so the same name should load.
    let saved = with_zsg_ending(&path);
    if saved.is_file() && !path.exists() && (path.components().count() > 1 || loader.locate(&path).is_err()) {
        path = saved;
    }
    let game = loader.open(&path, None)?;
    reports::print_briefly(game.warnings());
    session.begin(game, Some(&path))
}

pub fn variant(session: &mut Session, wanted: &str) -> Outcome {
    let loader = session.common.loader()?;
    let game = session.game()?;
    if wanted.is_empty() {
        let line = |(index, title): (usize, String)| {
            format!("{} {:>2} {title}\n", if index == game.variant() { '*' } else { ' ' }, index + 1)
        };
        return print(game.variant_titles()?.into_iter().enumerate().map(line).collect::<String>());
    }
    let game = loader.open(game.path(), Some(wanted.trim_matches('"')))?;
    reports::print_briefly(game.warnings());
    session.begin(game, None)
}

pub fn restart(session: &mut Session, _: &str) -> Outcome {
    let abandoned = session.game()?.clone();
    session.begin(abandoned.restarted(), None)?;
    session.undone.push(abandoned.into_undone());
    Ok(())
}

pub fn reload(session: &mut Session, _: &str) -> Outcome {
    let old = session.before_reload.clone().map_or_else(|| session.game().map(|game| game.clone()), Ok)?;
    let reloaded = session.common.loader()?.reload(&old)?;
    reports::print_briefly(reloaded.game.warnings());
    let kept = format!("Reloaded {}, with {}.", old.path().display(), counted(reloaded.kept, "move"));
    *session.game_to_change()? = reloaded.game;
    print(kept)?;
    match reloaded.obstacle {
        Some(obstacle) => {
            session.before_reload = Some(old);
            print(format!("Dropped {}: {obstacle}.", counted(reloaded.dropped, "move")))?;
        }
        None => session.carry_on()?,
    }
    session.show_change()
}

pub fn save(session: &mut Session, name: &str) -> Outcome {
    session.game()?;
    let path = match (name, session.own_files.last()) {
        ("", Some(last)) => last.path.clone(),
        ("", None) => return Err(Error::new("`save` needs a file name the first time", None).into()),
        _ => with_zsg_ending(&words::path(name)),
    };
    if session.common.force {
        return write(session, &path, Existing::Replace);
    }
    if !path.exists() {
        return write(session, &path, Existing::Keep);
    }
    let problem = match session
        .own_files
        .iter()
        .rfind(|own| own.path.canonicalize().ok() == path.canonicalize().ok())
    {
        Some(own) if own.bytes == fs::read(&path).ok() => return write(session, &path, Existing::Replace),
        Some(_) => "has been changed by something else since",
        None => "is there already",
    };
    let hint = format!("choose another name, or replace it with `save! {}`", as_typed(&path));
    Err(Error::new(format!("{} {problem}", path.display()), hint).into())
}

pub fn save_anyway(session: &mut Session, name: &str) -> Outcome {
    write(session, &with_zsg_ending(&words::path(name)), Existing::Replace)
}

fn write(session: &mut Session, path: &Path, existing: Existing) -> Outcome {
    let path = session.game()?.save(path, existing)?;
    session.own_files.push(OwnFile::as_it_is(&path));
    session.is_unsaved = false;
    let left_out =
        if session.resignation.is_some() { " A saved game cannot record the resignation." } else { "" };
    print(format!("Saved {}.{left_out}", path.display()))
}

/// Puts a game that is about to be dropped among the user's kept games. If that fails, a second try drops it.
pub fn keep_unsaved(session: &mut Session) -> Result<(), Error> {
    let is_unsaved = std::mem::take(&mut session.is_unsaved);
    let Some(game) = session.game.as_ref().filter(|game| is_unsaved && !game.is_at_start()) else {
        return Ok(());
    };
    let keep = || {
        let folder = folders::kept_games()
            .ok_or_else(|| Error::new("there is no home folder to keep the game in", None))?;
        fs::create_dir_all(&folder).map_err(|error| {
            Error::new(format!("cannot make {}: {}", folder.display(), error.kind()), None)
        })?;
        game.save(&with_zsg_ending(&folder.join(game.path().file_stem().unwrap_or_default())), Existing::Keep)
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
