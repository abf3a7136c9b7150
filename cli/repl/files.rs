//! Opening, reopening and saving games.

use std::path::Path;

use zrf_game::{Error, Game, with_zsg_ending};

use super::session::Session;
use super::words;
use crate::output::{Outcome, counted, print};
use crate::reports;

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
    session.undone.push(abandoned);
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
        ("", Some(last)) => last.clone(),
        ("", None) => return Err(Error::new("`save` needs a file name the first time", None).into()),
        _ => with_zsg_ending(&words::path(name)),
    };
    let is_own = |own: &Path| own.canonicalize().ok() == path.canonicalize().ok();
    if path.exists() && !session.own_files.iter().any(|own| is_own(own)) {
        let hint = format!("choose another name, or replace it with `save! {name}`");
        return Err(Error::new(format!("{} is there already", path.display()), hint).into());
    }
    write(session, &path)
}

pub fn save_anyway(session: &mut Session, name: &str) -> Outcome {
    write(session, &words::path(name))
}

fn write(session: &mut Session, path: &Path) -> Outcome {
    let path = Game::save_as_zsg(session.game()?, path)?;
    let left_out =
        if session.resignation.is_some() { " A saved game cannot record the resignation." } else { "" };
    print(format!("Saved {}.{left_out}", path.display()))?;
    session.own_files.push(path);
    Ok(())
}
