//! A game as people play it: its record, who has each seat, the clocks, and the endings that no rules know of. The prompt
//! and the page are shells round it. It knows no terminal, socket, thread or file, and is told the time.

mod clocks;
mod ending;
mod session;
mod wanted;

pub use clocks::{Clocks, Millis};
pub use ending::{Conclusion, Ending};
pub use session::{Next, Seat, Session};
pub use wanted::wanted;
