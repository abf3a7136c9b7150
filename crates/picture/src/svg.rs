//! A scene as an SVG file that needs no other.

use std::collections::HashMap;
use std::sync::Arc;

use crate::markup::{document, escaped, placed, view_box};
use crate::{Layer, Picture, Scene};

impl Scene {
    /// `size` is the longer side, in pixels.
    pub fn to_svg(&self, size: Option<u32>) -> String {
        let mut numbers: HashMap<*const Picture, usize> = HashMap::new();
        let (mut symbols, mut body) = (String::new(), String::new());
        for layer in &self.layers {
            match layer {
                Layer::Shapes(elements) => body += elements,
                Layer::Picture { picture, area, is_turned, .. } => {
                    let next = numbers.len();
                    let number = *numbers.entry(Arc::as_ptr(picture)).or_insert_with(|| {
                        symbols += &symbol(picture, &format!("p{next}"));
                        next
                    });
                    let centre = area.centre();
                    let turn =
                        is_turned.then(|| format!(r#" transform="rotate(180 {} {})""#, centre.x, centre.y));
                    body += &format!(
                        "<use xlink:href=\"#p{number}\" {}{}/>\n",
                        placed(*area),
                        turn.unwrap_or_default()
                    );
                }
            }
        }
        let (width, height) = self.pixels(size);
        let all = format!("<title>{}</title>\n<defs>\n{symbols}</defs>\n{body}", escaped(&self.title));
        document(self.frame, (width as f32, height as f32), &all)
    }
}

/// The ids inside a picture are made its own, since two pictures may use the same.
fn symbol(picture: &Picture, id: &str) -> String {
    let own = |elements: String, mark: &str| elements.replace(mark, &format!("{mark}{id}-"));
    let elements = [" id=\"", "=\"url(#", "href=\"#"].into_iter().fold(picture.elements(), own);
    format!(
        "<symbol id=\"{id}\" viewBox=\"{}\" preserveAspectRatio=\"none\">\n{elements}</symbol>\n",
        view_box(picture.frame)
    )
}
