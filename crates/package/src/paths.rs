//! Paths as rules files write them: Windows style, in any letter case.

use std::path::{Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// The steps of a path that a file names. No such path is absolute: a drive or leading slash is dropped.
pub fn steps(name: &str) -> impl Iterator<Item = &str> {
    name.split(['\\', '/', ':'])
        .skip(name.matches(':').count().min(1))
        .map(str::trim)
        .filter(|step| !step.is_empty() && *step != ".")
}

/// The last step of a path that a file names.
pub fn file_name(name: &str) -> &str {
    steps(name).last().unwrap_or_default()
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Whether one step of a path names something private, or one of the shadows that macOS adds to an archive.
pub fn is_hidden(step: &str) -> bool {
    step.starts_with('.') && step != ".." || step == "__MACOSX"
}

/// The form in which names are compared. macOS stores an accent apart from its letter.
pub(crate) fn folded(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}

pub(crate) fn archive_around(path: &Path) -> Option<&Path> {
    path.ancestors().skip(1).find(|above| has_extension(above, "zip") && above.is_file())
}

/// The folder above, by the text of the path where that can tell.
pub(crate) fn parent(path: &Path) -> PathBuf {
    match path.components().next_back() {
        Some(Component::Normal(_)) => path.parent().unwrap_or(path).to_owned(),
        _ => path.join(".."),
    }
}

/// The way from `folder` to `target`, with slashes. There is none between two Windows drives.
pub fn relative_path(folder: &Path, target: &Path) -> Option<String> {
    let (folder, target) = (real_path(folder)?, real_path(target)?);
    let shared = folder.components().zip(target.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Some(".."));
    let down = target.components().skip(shared).map(|step| step.as_os_str().to_str());
    let steps: Option<Vec<&str>> = up.chain(down).collect();
    if shared > 0 { Some(steps?.join("/")) } else { None }
}

/// The absolute path with links resolved. It may end inside an archive.
pub(crate) fn real_path(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(Path::new(".").join(path)).ok()?;
    path.ancestors().find_map(|real| Some(real.canonicalize().ok()?.join(path.strip_prefix(real).ok()?)))
}

#[test]
fn no_path_in_a_file_is_absolute() {
    for name in [r"\Images\a.bmp", r"C:\Images\\a.bmp ", "/Images/./a.bmp"] {
        assert_eq!(steps(name).collect::<Vec<_>>(), ["Images", "a.bmp"]);
    }
}
