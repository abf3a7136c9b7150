//! The built-in games: the files of this folder, as part of the program.

use include_dir::{Dir, include_dir};
use zrf_package::BuiltIn;

static RULES: Dir = include_dir!("$CARGO_MANIFEST_DIR");

pub fn files() -> Vec<BuiltIn> {
    below(&RULES)
}

fn below(folder: &'static Dir) -> Vec<BuiltIn> {
    let own = folder.files().map(|file| BuiltIn { path: file.path(), bytes: file.contents() });
    own.chain(folder.dirs().flat_map(below)).collect()
}
