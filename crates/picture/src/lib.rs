//! Boards as SVG, PNG and GIF.
//!
//! A [`Gallery`] finds the picture of the board and of each piece, or draws one. A [`Layout`] says
//! where each position is. A [`Scene`] puts a [`Snapshot`] of a game together from those two, and
//! is written as SVG or painted by a [`Painter`]. A front end that moves the pieces itself takes the
//! scene's [`Layer`]s, the positions' shapes from [`View::layout`], and the game's [`sounds`].

mod animation;
mod bitmap;
mod board;
mod coordinates;
mod dice;
mod export;
mod figures;
mod flaw;
mod fonts;
mod gallery;
pub mod limits;
mod lookup;
mod markup;
mod overlay;
mod packs;
mod paint;
mod picture;
mod scene;
mod seeds;
mod sets;
mod sheet;
mod snapshot;
mod sounds;
mod stacks;
mod stand_ins;
mod svg;
mod tables;
pub mod terminal;

pub use animation::gif;
pub use export::bitmaps;
pub use flaw::Flaw;
pub use gallery::{Backdrop, Choices, Gallery, Sprite};
pub use lookup::own_pictures;
pub use paint::{Painter, Raster};
pub use picture::Picture;
pub use scene::{Layer, Scene, Standing, View};
pub use sets::{choose_set, count_sets, picture_names};
pub use snapshot::Snapshot;
pub use sounds::{Sound, sounds};
pub use zrf_rules::geometry::{Layout, Place, Point, Rect};
