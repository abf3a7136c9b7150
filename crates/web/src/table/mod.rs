//! One game in progress, with who plays it and how it is shown.

mod art;
mod chain;
mod commands;
mod company;
mod edit;
mod findings;
mod ids;
mod offers;
mod question;
mod reload;
mod settings;
mod solving;
mod state;
mod thinking;
mod visitors;
mod watch;
mod wave;

pub use art::{Art, solution_file};
pub use commands::obey;
pub use company::{Invitation, Visitor};
pub use ids::id;
pub use question::Question;
pub use settings::Settings;
pub use state::{Table, Witnessed};
pub use thinking::SharedTable;
pub use watch::{Stamp, stamp};
