//! A contact sheet: every piece of a set, with its name.

use zrf_rules::{PieceType, Player};

use crate::markup::{INK, PAPER, TILE, fill, rectangle, size_to_fit, text};
use crate::{Gallery, Layer, Scene};
use zrf_rules::geometry::{Point, Rect};

const MOST_COLUMNS: usize = 10;
const CELL: f32 = 76.0;
const CAPTION: f32 = 22.0;
const MARGIN: f32 = 6.0;

impl Scene {
    /// One column for each type, with its owners' pictures above its name.
    pub fn contact_sheet(gallery: &Gallery) -> Scene {
        let rules = &gallery.rules;
        let mut members = gallery.members();
        members.sort_by_key(|&(owner, piece)| (piece, owner));
        let types: Vec<&[(Player, PieceType)]> = members.chunk_by(|a, b| a.1 == b.1).collect();
        let columns = types.len().div_ceil(types.len().div_ceil(MOST_COLUMNS).max(1)).max(1);
        let (mut shapes, mut pictures, mut top) = (String::new(), Vec::new(), MARGIN);
        for band in types.chunks(columns) {
            let height = CELL * band.iter().map(|owners| owners.len()).max().unwrap_or(0) as f32;
            for (column, owners) in band.iter().enumerate() {
                let x = MARGIN + CELL * column as f32;
                let sprites = owners.iter().filter_map(|&(owner, piece)| gallery.piece(owner, piece));
                for (row, sprite) in sprites.enumerate() {
                    let tile = Rect { x, y: top + CELL * row as f32, width: CELL, height: CELL }.grown(-2.0);
                    shapes += &rectangle(tile, &fill(TILE));
                    let area = tile.grown(-2.0).fitting(sprite.picture.frame);
                    pictures.push(Layer::Picture {
                        picture: sprite.picture,
                        area,
                        is_turned: false,
                        on: None,
                    });
                }
                let name = rules.about.translated(&rules.piece_types[owners[0].1]);
                let centre = Point { x: x + CELL / 2.0, y: top + height + 0.4 * CAPTION };
                shapes += &text(name, centre, size_to_fit(name, CELL, 11.0), &fill(INK));
            }
            top += height + CAPTION;
        }
        let frame = Rect::sized(2.0 * MARGIN + CELL * columns as f32, top);
        let layers =
            [Layer::Shapes(rectangle(frame, &fill(PAPER)) + &shapes)].into_iter().chain(pictures).collect();
        Scene { title: rules.about.title.clone(), frame, scale: 1.0, layers }
    }
}
