//! A game's sounds and music, found as its pictures are.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use zrf_game::Game;
use zrf_package::Store;
use zrf_rules::keywords::Section;

use crate::lookup::{file_of, most_alike};

const ENDINGS: [&str; 5] = ["wav", "mid", "midi", "rmi", "mp3"];

pub struct Sound {
    pub ending: &'static str,
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

impl Sound {
    /// The sound that the rules file `main` calls so: in the last pack that has it, or else the game's
    /// own or the library's.
    pub fn find(store: &Store, main: &Path, packs: &[PathBuf], name: &str) -> Option<Sound> {
        let in_pack = |pack: &PathBuf| most_alike(store.files_in(pack).ok()?, name, &ENDINGS);
        let own = || file_of(store, main, name, &ENDINGS, &BTreeSet::new()).ok();
        Sound::read(store.read(&packs.iter().rev().find_map(in_pack).or_else(own)?).ok()?.bytes)
    }

    /// It goes by the content, so that a stranger's rules cannot have just any file served or shared.
    fn read(bytes: Vec<u8>) -> Option<Sound> {
        let (ending, media_type) = match (bytes.get(..4)?, bytes.get(8..12)?) {
            (b"RIFF", b"WAVE") => ("wav", "audio/wav"),
            (b"RIFF", b"RMID") => ("rmi", "audio/midi"),
            (b"MThd", _) => ("mid", "audio/midi"),
            // A tag, or the start of a frame of layer 3.
            ([b'I', b'D', b'3', 2..=4] | [0xff, 0xe2 | 0xe3 | 0xf2 | 0xf3 | 0xfa | 0xfb, ..], _) => {
                ("mp3", "audio/mpeg")
            }
            _ => return None,
        };
        Some(Sound { ending, media_type, bytes })
    }
}

/// Each sound that can be found, with the section that names it. The others are silent.
pub fn sounds(store: &Store, game: &Game, packs: &[PathBuf]) -> Vec<(Section, Sound)> {
    let named = game.rules().about.audio.iter().filter(|(_, name)| !name.trim().is_empty());
    named
        .filter_map(|(section, name)| Some((*section, Sound::find(store, game.path(), packs, name)?)))
        .collect()
}
