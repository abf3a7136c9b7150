//! What a game brings besides its rules. These are the only files that are served, and pictures only
//! after they have been decoded.

use std::path::PathBuf;
use std::sync::Arc;

use zrf_game::{Error, Game, Loader};
use zrf_package::FilesRead;
use zrf_package::has_extension;
use zrf_picture::{Choices, Gallery, Sound, count_sets, sounds};
use zrf_rules::Rules;
use zrf_rules::keywords::Section;

use crate::Options;

pub struct Art {
    pub rules: Arc<Rules>,
    pub gallery: Gallery,
    pub sounds: Vec<(Section, Sound)>,
    pub variants: Vec<String>,
    pub has_solution: bool,
    /// Those on disk that it was made from.
    pub files: FilesRead,
}

impl Art {
    pub fn new(options: &Options, game: &Game, set: usize) -> Result<Art, Error> {
        let (mut loader, files) = ((options.loader)()?, FilesRead::default());
        loader.store = loader.store.noting(files.clone());
        // Another variant may have fewer sets.
        let number = (set < count_sets(game.rules())).then(|| (set + 1).to_string());
        let mut sounds = sounds(&loader.store, game, &options.packs);
        sounds.retain(|(section, sound)| *section != Section::Music && sound.media_type != "audio/midi");
        for (_, sound) in &mut sounds {
            sound.bytes = super::wave::expanded(&sound.bytes).unwrap_or(std::mem::take(&mut sound.bytes));
        }
        Ok(Art {
            files,
            rules: game.machine().program().rules().clone(),
            gallery: Gallery::new(
                &loader.store,
                game,
                Choices { packs: &options.packs, set: number.as_deref() },
            )?,
            sounds,
            variants: game.variant_titles()?,
            has_solution: solution_file(&loader, game).is_some(),
        })
    }
}

pub fn solution_file(loader: &Loader, game: &Game) -> Option<PathBuf> {
    let name = game.rules().about.solution.as_deref()?;
    loader.find_named(game.path(), name).filter(|path| has_extension(path, "zsg"))
}
