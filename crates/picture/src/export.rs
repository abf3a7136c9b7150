//! A set of pictures as the bitmaps of an image pack.

use std::collections::{BTreeMap, HashMap};

use zrf_game::Error;
use zrf_package::steps;

use crate::packs::Subject;
use crate::paint::{at_size, to_image};
use crate::sets::wanted;
use crate::{Gallery, Picture, Raster, bitmap};
use zrf_rules::geometry::{Layout, Rect};

/// BMP files of the board and pieces, at the size of the game's rectangles. They have the names of the
/// game's first set, so that the pack replaces that one, here or in Zillions.
pub fn bitmaps(gallery: &Gallery) -> Result<BTreeMap<String, Vec<u8>>, Error> {
    let rules = &gallery.rules;
    let layout = Layout::new(rules);
    let names: HashMap<Subject, &str> = wanted(rules, 0).into_iter().collect();
    let path = |name: &str| {
        let path = steps(name).filter(|step| *step != "..").collect::<Vec<_>>().join("/");
        format!("{}.bmp", path.rsplit_once('.').map_or(&*path, |(stem, _)| stem))
    };
    let pixels = |picture: &Picture, area: Rect| {
        at_size(picture, (area.width.round() as u32, area.height.round() as u32)).map(to_image)
    };
    let mut files = BTreeMap::new();
    // A board drawn from the geometry has a margin of its own, which no reader of the file would know.
    if let Some(name) = names.get(&Subject::Board)
        && !gallery.board.is_drawn
    {
        let board = Raster(pixels(&gallery.board.picture, gallery.board.area)?);
        files.insert(path(name), bitmap::bmp(&board.flattened()));
    }
    // Not the median: where thin slots lie between the cells, they are the greater number.
    let mut sides: Vec<f32> = layout.places().map(|(_, place)| place.area.shorter_side()).collect();
    sides.sort_by(f32::total_cmp);
    let cell = sides.get(3 * sides.len() / 4).copied().unwrap_or(layout.cell);
    for (owner, piece) in gallery.members() {
        let Some(sprite) = gallery.piece(owner, piece) else { continue };
        let by_words = format!("{}_{}.bmp", &rules.players[owner], &rules.piece_types[piece])
            .replace(['/', '\\', ':'], "-");
        let name = names.get(&Subject::Piece(owner, piece)).copied().unwrap_or(&by_words);
        files
            .insert(path(name), bitmap::bmp(&pixels(&sprite.picture, sprite.area(Rect::sized(cell, cell)))?));
    }
    Ok(files)
}
