//! Draws a position as text. The layout comes from the rectangles or outlines in the rules file, so
//! it fits any geometry and knows no game.

mod canvas;
mod ink;
mod labels;
mod layout;
mod outlines;
mod symbols;
mod text;

pub use text::text_board;
