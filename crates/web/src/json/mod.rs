//! What the page is sent. `page/types.js` describes the same shapes.

mod library;
mod moves;
mod record;
mod reports;
mod stage;
mod state;
mod territory;
mod values;

pub use library::{library, listed};
pub use reports::{explanation, reports};
pub use stage::stage;
pub use state::state;

use values::area;
