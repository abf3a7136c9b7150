//! The reference for the rules language of zrf: one source for `zrf doc`, editors and the pages in `docs/`.
//!
//! ```
//! let entry = zrf_reference::lookup("not-empty?")[0];
//! assert_eq!(entry.names, ["empty?"]);
//! println!("{}", entry.text(80));
//! ```
//!
//! The entries are in `text/`, and `text/README.md` says how to add one.

mod entry;
mod example;
mod find;
mod markdown;
mod parse;
mod terminal;

use std::sync::LazyLock;

pub use entry::{Chapter, Entry, Part, Role};
pub use example::{Claim, Example};
pub use find::{Unknown, lookup, names};
pub use markdown::pages;
pub use terminal::{explain, index};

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
