//! One game in progress, with who plays it and how it is shown.

mod art;
mod commands;
mod edit;
mod ids;
mod question;
mod record;
mod reload;
mod settings;
mod state;
mod thinking;
mod watch;

pub use art::{Art, solution_file};
pub use commands::obey;
pub use ids::id;
pub use question::Question;
pub use record::{Entry, Record, Step};
pub use settings::Settings;
pub use state::{Next, Table};
pub use thinking::SharedTable;
pub use watch::stamp;
