//! The text of the reference, which is read on first use.

use std::sync::LazyLock;

use crate::{Chapter, Entry, parse};

macro_rules! chapters {
    ($($name:literal),*) => {
        vec![$(parse::chapter($name, include_str!(concat!("../text/", $name, ".txt")))),*]
    };
}

/// The whole reference, in reading order.
pub fn chapters() -> &'static [Chapter] {
    static CHAPTERS: LazyLock<Vec<Chapter>> = LazyLock::new(|| {
        chapters![
            "files",
            "games",
            "boards",
            "pieces",
            "moves",
            "conditions",
            "goals",
            "options",
            "numbers",
            "looks",
            "hints"
        ]
    });
    &CHAPTERS
}

/// Every keyword's entry and every topic, in reading order.
pub fn entries() -> impl Iterator<Item = &'static Entry> {
    chapters().iter().flat_map(|chapter| &chapter.entries)
}
