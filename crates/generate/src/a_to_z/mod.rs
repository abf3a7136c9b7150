//! A-to-Z: a walk from corner to corner that meets no letter twice.

mod board;
mod make;
mod plant;
mod routes;
mod rules;

pub use board::Board;
pub use make::generate;
pub use routes::Analysis;
pub use rules::rules_file;
