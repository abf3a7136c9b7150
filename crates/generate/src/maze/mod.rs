//! Area mazes: a walk over tiles whose areas go up and down in turn.

mod lattice;
mod make;
mod rules;
mod solve;
mod tiling;

pub use lattice::Shape;
pub use make::generate;
pub use rules::rules_file;
pub use solve::Analysis;
pub use tiling::Maze;
