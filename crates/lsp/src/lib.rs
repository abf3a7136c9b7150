//! The language server. [`serve`] is the way in.
//!
//! Diagnostics come from the same code as `zrf check --quick`, on a thread of their own. All else has to work
//! in a half-typed file, so it reads the text with a forgiving parser and never compiles the rules.

mod client;
mod completion;
mod diagnostics;
mod expansion;
mod formatting;
mod highlight;
mod hover;
mod names;
mod navigation;
mod outline;
mod place;
mod project;
mod server;
mod text;
mod transport;
mod tree;
mod uri;
mod workspace;

pub use server::serve;
