//! Our own figures, tinted for a player.

use std::collections::HashMap;

use zrf_package::Store;
use zrf_rules::looks::Colour;

use crate::Picture;
use crate::markup::{PAPER, hex, is_dark, mixed};
use zrf_rules::geometry::Rect;

pub(crate) const FRAME: Rect = Rect { x: 0.0, y: 0.0, width: 100.0, height: 100.0 };
/// The figure for a picture that is meant to show nothing.
pub(crate) const NOTHING: &str = "nothing";

/// The SVG text of each figure, by name.
pub(crate) struct Figures(HashMap<&'static str, &'static str>);

impl Figures {
    pub fn new(store: &Store) -> Figures {
        Figures(store.built_in_texts("images/figures").collect())
    }

    /// The figure of that name, if there is one.
    pub fn named(&self, name: &str) -> Option<&'static str> {
        self.0.get_key_value(name).map(|(name, _)| *name)
    }

    pub fn tinted(&self, figure: &str, body: Colour) -> Option<Picture> {
        if figure == NOTHING {
            return Some(Picture::drawing(FRAME, String::new()));
        }
        let outline = mixed(body, [0x10, 0x0e, 0x0c], 0.9);
        let detail = if is_dark(body) { mixed(body, PAPER, 0.88) } else { outline };
        // By way of marks, lest a player's colour be taken for one of the placeholders.
        let marked = self.0.get(figure)?.replace("#010101", "\u{1}").replace("#020202", "\u{2}");
        let text = marked.replace("#fefefe", &hex(body));
        Picture::from_svg(&text.replace('\u{1}', &hex(outline)).replace('\u{2}', &hex(detail)))
    }
}
