//! The reference for the rules language of zrf: one source for `zrf doc`, editors and the pages in `docs/`.
//!
//! ```
//! let entry = zrf_reference::lookup("not-empty?")[0];
//! assert_eq!(entry.names, ["empty?"]);
//! println!("{}", entry.text(80));
//! ```
//!
//! The entries are in `text/`, and `text/README.md` says how to add one.

mod chapters;
mod entry;
mod example;
mod find;
mod markdown;
mod parse;
mod terminal;

pub use chapters::{chapters, entries};
pub use entry::{Chapter, Entry, Part, Role};
pub use example::{Claim, Example};
pub use find::{Unknown, lookup, names};
pub use markdown::pages;
pub use terminal::{explain, index};
