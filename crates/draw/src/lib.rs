//! Draws a position as text. The layout comes from the rectangles in the rules file, so it fits any
//! geometry and knows no game.

mod labels;
mod layout;
mod symbols;
mod text;

pub use text::text_board;
