//! The language server. [`serve`] is the way in.
//!
//! Diagnostics come from the same code as `zrf check --quick`, on a thread of their own. All else has to work
//! in a half-typed file, so it reads the text into the forgiving syntax tree and never compiles the rules.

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
mod parsed;
mod project;
mod server;
mod sources;
mod text;
mod transport;
mod uri;
mod workspace;

pub use server::serve;
