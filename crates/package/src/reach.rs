//! How far a path that a file names may lead. Files come from strangers, so each reaches only its own game.

use std::path::{Path, PathBuf};

use crate::paths::{archive_around, has_extension, is_hidden, parent, real_path};

/// What a file wants another for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// An include, or the rules of a saved game.
    Rules,
    /// A rules file or saved game that is opened from a game.
    Game,
    /// A picture or sound. Whoever reads it must check that it is one.
    Media,
}

/// Why a name leads to no file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Missing {
    Absent,
    /// There is a file at `path`, which is not to be read.
    OutOfReach {
        path: PathBuf,
        why: &'static str,
    },
}

/// Refuses `target` unless the file `namer` may reach it. Links count as the place that they lead to.
pub(crate) fn check(namer: &Path, target: &Path, purpose: Purpose) -> Result<(), &'static str> {
    if let Some(archive) = archive_around(namer) {
        return require(target.starts_with(archive), "it lies outside the archive");
    }
    let (Some(folder), Some(target)) = (real_path(&parent(namer)), real_path(target)) else {
        return Err("its place cannot be worked out");
    };
    require(!passes_hidden(&folder, &target), HIDDEN)?;
    let ends_in = |endings: [&str; 2]| endings.iter().any(|ending| has_extension(&target, ending));
    let is_near = target.starts_with(folder.parent().unwrap_or(&folder));
    match purpose {
        Purpose::Rules => require(
            target.starts_with(&folder) || ends_in(["zrf", "inc"]),
            "outside the folder of the rules, only .zrf and .inc files can be included",
        ),
        Purpose::Game if !ends_in(["zrf", "zsg"]) => Err("it is neither a rules file nor a saved game"),
        Purpose::Game | Purpose::Media => require(is_near, "it lies more than one folder above the rules"),
    }
}

pub(crate) const HIDDEN: &str = "its path goes through a hidden name";

/// Whether `target` is really in `folder` or below it, and not hidden there.
pub(crate) fn is_within(folder: &Path, target: &Path) -> bool {
    let (Some(folder), Some(target)) = (real_path(folder), real_path(target)) else { return false };
    target.starts_with(&folder) && !passes_hidden(&folder, &target)
}

/// A game may itself lie in a hidden folder, so only the way down from what the two share counts.
fn passes_hidden(folder: &Path, target: &Path) -> bool {
    let shared = folder.iter().zip(target).take_while(|(a, b)| a == b).count();
    target.iter().skip(shared).any(|step| is_hidden(&step.to_string_lossy()))
}

fn require(holds: bool, why: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(why) }
}
