//! A game's sounds and music, found as its pictures are.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use zrf_game::Game;
use zrf_package::{Store, has_extension};
use zrf_rules::keywords::Section;

use crate::lookup::{file_of, most_alike};

/// Only files of these kinds count, so that a stranger's rules cannot have just any file served or shared.
const KINDS: [(&str, &str); 5] = [
    ("wav", "audio/wav"),
    ("mid", "audio/midi"),
    ("midi", "audio/midi"),
    ("rmi", "audio/midi"),
    ("mp3", "audio/mpeg"),
];

pub struct Sound {
    pub ending: &'static str,
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

impl Sound {
    /// The sound that the rules file `main` calls so: in the last pack that has it, or else the game's
    /// own or the library's.
    pub fn find(store: &Store, main: &Path, packs: &[PathBuf], name: &str) -> Option<Sound> {
        let endings = KINDS.map(|(ending, _)| ending);
        let in_pack = |pack: &PathBuf| most_alike(store.files_in(pack).ok()?, name, &endings);
        let path = packs
            .iter()
            .rev()
            .find_map(in_pack)
            .or_else(|| file_of(store, main, name, &endings, &BTreeSet::new()))?;
        let (ending, media_type) = KINDS.into_iter().find(|(ending, _)| has_extension(&path, ending))?;
        Some(Sound { ending, media_type, bytes: store.read(&path).ok()?.bytes })
    }
}

/// Each sound that can be found, with the section that names it. The others are silent.
pub fn sounds(store: &Store, game: &Game, packs: &[PathBuf]) -> Vec<(Section, Sound)> {
    let named = game.rules().about.audio.iter().filter(|(_, name)| !name.trim().is_empty());
    named
        .filter_map(|(section, name)| Some((*section, Sound::find(store, game.path(), packs, name)?)))
        .collect()
}
