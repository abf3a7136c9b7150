//! The pictures that image packs lay over a game's own.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zrf_game::Error;
use zrf_game::words::first_few;
use zrf_package::Store;
use zrf_syntax::Report;

use crate::lookup::{Lookup, ends_in};
use crate::packs::{Matcher, Subject};
use crate::{Picture, bitmap};

/// Unmatched files that a warning names.
const NAMED: usize = 20;

/// What the packs hold for a game.
#[derive(Default)]
pub(crate) struct Overlay {
    pub pictures: BTreeMap<Subject, Arc<Picture>>,
    pub unmatched: Vec<PathBuf>,
    pub warnings: Vec<Report>,
}

impl Overlay {
    pub fn add(
        &mut self,
        store: &Store,
        pack: &Path,
        matcher: &Matcher,
        lookup: &mut Lookup,
    ) -> Result<(), Error> {
        let mut files = store.files_in(pack)?;
        files.retain(|file| ends_in(file, &bitmap::EXTENSIONS));
        if files.is_empty() {
            return Err(Error::new(
                format!("the image pack {} holds no BMP, PNG or GIF file", pack.display()),
                None,
            ));
        }
        let matches = matcher.assign(pack, files);
        let mut read = HashMap::new();
        for (&subject, file) in &matches.files {
            let picture = read.entry((file, subject.role())).or_insert_with(|| {
                let warn = |cause: &String| {
                    self.warnings
                        .push(Report::warning(format!("cannot use the picture {}: {cause}", file.display())))
                };
                lookup.read(file, subject.role()).inspect_err(warn).ok().map(Arc::new)
            });
            self.pictures.extend(picture.clone().map(|picture| (subject, picture)));
        }
        if !matches.unmatched.is_empty() {
            let inside = |file: &PathBuf| file.strip_prefix(pack).unwrap_or(file).display().to_string();
            let names = first_few(matches.unmatched.iter().map(inside), NAMED);
            let message =
                format!("in {}, these match nothing in this game: {}", pack.display(), names.join(", "));
            self.warnings.push(Report::warning(message));
        }
        self.unmatched.extend(matches.unmatched);
        Ok(())
    }
}
