//! One picture, of a piece or a board.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::RgbaImage;
use resvg::usvg::roxmltree::Document;

use crate::{bitmap, markup};
use zrf_rules::geometry::Rect;

pub struct Picture {
    /// What the picture covers, in its own units.
    pub(crate) frame: Rect,
    pub(crate) content: Content,
    /// Whether it takes the shape of its position, as a wall does that lies either way.
    pub(crate) stretches: bool,
}

pub(crate) enum Content {
    Bitmap(RgbaImage),
    /// SVG elements. They are always our own, never a stranger's.
    Drawing(String),
}

impl Picture {
    pub(crate) fn bitmap(image: RgbaImage) -> Picture {
        Picture {
            frame: Rect::sized(image.width() as f32, image.height() as f32),
            content: Content::Bitmap(image),
            stretches: false,
        }
    }

    pub(crate) fn drawing(frame: Rect, elements: String) -> Picture {
        Picture { frame, content: Content::Drawing(elements), stretches: false }
    }

    /// Reads a built-in SVG file.
    pub(crate) fn from_svg(text: &str) -> Option<Picture> {
        let document = Document::parse(text).ok()?;
        let root = document.root_element();
        let numbers: Vec<f32> = root.attribute("viewBox")?.split([' ', ',']).flat_map(str::parse).collect();
        let [x, y, width, height] = numbers[..] else { return None };
        let placing = ["viewBox", "width", "height", "preserveAspectRatio"];
        let inherited = root.attributes().filter(|it| !placing.contains(&it.name()));
        let style: Vec<String> =
            inherited.map(|it| format!(r#"{}="{}""#, it.name(), markup::escaped(it.value()))).collect();
        let children = root.children().filter(|child| child.is_element());
        let body: String = children.flat_map(|child| [&text[child.range()], "\n"]).collect();
        let picture = Picture::drawing(Rect { x, y, width, height }, markup::group(&style.join(" "), &body));
        Some(Picture { stretches: root.attribute("preserveAspectRatio") == Some("none"), ..picture })
    }

    pub(crate) fn is_bitmap(&self) -> bool {
        matches!(self.content, Content::Bitmap(_))
    }

    /// The picture as an SVG file of its own.
    pub fn to_svg(&self) -> String {
        markup::document(self.frame, (self.frame.width, self.frame.height), &self.elements())
    }

    pub(crate) fn elements(&self) -> String {
        match &self.content {
            Content::Drawing(elements) => elements.clone(),
            Content::Bitmap(image) => format!(
                "<image {} xlink:href=\"data:image/png;base64,{}\"/>\n",
                markup::placed(self.frame),
                STANDARD.encode(bitmap::png(image))
            ),
        }
    }
}
