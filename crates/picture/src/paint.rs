//! A scene as pixels.

use std::collections::HashMap;
use std::sync::Arc;

use image::imageops::{self, FilterType};
use image::{Rgba, RgbaImage};
use resvg::tiny_skia::{ColorU8, Pixmap, PixmapPaint, PremultipliedColorU8, Transform};
use resvg::usvg::{Options, Resolvers, Tree};
use zrf_game::Error;

use crate::fonts::Fonts;
use crate::limits::{PIXELS_PAINTED, SIDE};
use crate::picture::Content;
use crate::{Layer, Picture, Scene, bitmap, markup};
use zrf_rules::geometry::Rect;

/// Pixels kept from one scene for the next.
const KEPT_PIXELS: u64 = 32_000_000;

/// A finished picture.
pub struct Raster(pub(crate) RgbaImage);

impl Raster {
    pub fn to_png(&self) -> Vec<u8> {
        bitmap::png(&self.0)
    }

    /// The pixels on white, for formats that have nothing between clear and solid.
    pub(crate) fn flattened(&self) -> RgbaImage {
        let mut image = self.0.clone();
        for pixel in image.pixels_mut().filter(|pixel| pixel[3] < 255) {
            let [red, green, blue] =
                markup::mixed([255; 3], [pixel[0], pixel[1], pixel[2]], f32::from(pixel[3]) / 255.0);
            *pixel = Rgba([red, green, blue, 255]);
        }
        image
    }
}

/// A picture at one size, upright or turned.
type Key = (usize, (u32, u32), bool);

/// Paints scenes. It keeps each picture at the size it was needed, so later scenes are quick.
#[derive(Default)]
pub struct Painter {
    /// Holding the picture keeps its address, which is in the key, from being used again.
    kept: HashMap<Key, (Arc<Picture>, Pixmap)>,
    kept_pixels: u64,
}

impl Painter {
    /// `size` is the longer side, in pixels.
    pub fn paint(&mut self, scene: &Scene, size: Option<u32>) -> Result<Raster, Error> {
        let (width, height) = scene.pixels(size);
        let mut canvas = blank((width, height))?;
        let areas = scene.layers.iter().filter_map(|layer| match layer {
            Layer::Picture { area, .. } => on_canvas(*area, scene.frame, &canvas),
            _ => None,
        });
        if areas.map(|(_, _, size)| u64::from(size.0) * u64::from(size.1)).sum::<u64>() > PIXELS_PAINTED {
            let message = format!(
                "the pieces overlap so much that they pass the limit of {PIXELS_PAINTED} pixels painted"
            );
            return Err(Error::new(message, "ask for a smaller picture".to_owned()));
        }
        for layer in &scene.layers {
            match layer {
                Layer::Shapes(elements) => draw(elements, scene.frame, &mut canvas)?,
                Layer::Picture { picture, area, is_turned, .. } => {
                    let Some((x, y, size)) = on_canvas(*area, scene.frame, &canvas) else { continue };
                    let pixels = self.pixels(picture, size, *is_turned)?;
                    canvas.draw_pixmap(
                        x,
                        y,
                        pixels.as_ref(),
                        &PixmapPaint::default(),
                        Transform::identity(),
                        None,
                    );
                }
            }
        }
        Ok(Raster(to_image(canvas)))
    }

    fn pixels(
        &mut self,
        picture: &Arc<Picture>,
        size: (u32, u32),
        is_turned: bool,
    ) -> Result<&Pixmap, Error> {
        let key = (Arc::as_ptr(picture).addr(), size, is_turned);
        if !self.kept.contains_key(&key) {
            if self.kept_pixels > KEPT_PIXELS {
                *self = Painter::default();
            }
            let mut pixmap = at_size(picture, size)?;
            if is_turned {
                pixmap.pixels_mut().reverse();
            }
            self.kept_pixels += u64::from(size.0) * u64::from(size.1);
            self.kept.insert(key, (picture.clone(), pixmap));
        }
        Ok(&self.kept[&key].1)
    }
}

/// The corner and size of an area in whole pixels, unless none of it shows.
fn on_canvas(area: Rect, frame: Rect, canvas: &Pixmap) -> Option<(i32, i32, (u32, u32))> {
    let span = |from: f32, to: f32, origin: f32, whole: f32, pixels: u32| {
        let [from, to] = [from, to].map(|at| ((at - origin) * pixels as f32 / whole).round());
        (from < to && to > 0.0 && from < pixels as f32).then_some((from as i32, (to - from) as u32))
    };
    let (x, width) = span(area.x, area.right(), frame.x, frame.width, canvas.width())?;
    let (y, height) = span(area.y, area.bottom(), frame.y, frame.height, canvas.height())?;
    Some((x, y, (width, height)))
}

pub(crate) fn at_size(picture: &Picture, size: (u32, u32)) -> Result<Pixmap, Error> {
    let mut pixmap = blank(size)?;
    match &picture.content {
        Content::Drawing(elements) => draw(elements, picture.frame, &mut pixmap)?,
        Content::Bitmap(image) => resample(image, &mut pixmap),
    }
    Ok(pixmap)
}

pub(crate) fn to_image(pixmap: Pixmap) -> RgbaImage {
    RgbaImage::from_raw(pixmap.width(), pixmap.height(), pixmap.take_demultiplied()).unwrap_or_default()
}

fn blank((width, height): (u32, u32)) -> Result<Pixmap, Error> {
    let pixmap = if width.max(height) <= SIDE { Pixmap::new(width.max(1), height.max(1)) } else { None };
    pixmap.ok_or_else(|| {
        Error::new(
            format!("a picture of {width} by {height} passes the limit of {SIDE} pixels on a side"),
            None,
        )
    })
}

fn draw(elements: &str, frame: Rect, canvas: &mut Pixmap) -> Result<(), Error> {
    let text = markup::document(frame, (canvas.width() as f32, canvas.height() as f32), elements);
    let tree =
        Tree::from_str(&text, &Options::default(), &Resolvers { font: &Fonts, ..Resolvers::default() })
            .map_err(|error| Error::new(format!("cannot draw the picture: {error}"), None))?;
    resvg::render(&tree, Transform::identity(), &mut canvas.as_mut());
    Ok(())
}

/// Colours are weighted by their opacity first, so that clear pixels leave no fringe.
fn resample(image: &RgbaImage, target: &mut Pixmap) {
    let mut weighted = image.clone();
    for Rgba(pixel) in weighted.pixels_mut() {
        let colour = ColorU8::from_rgba(pixel[0], pixel[1], pixel[2], pixel[3]).premultiply();
        *pixel = [colour.red(), colour.green(), colour.blue(), colour.alpha()];
    }
    if weighted.dimensions() != (target.width(), target.height()) {
        weighted = imageops::resize(&weighted, target.width(), target.height(), FilterType::CatmullRom);
    }
    for (pixel, &Rgba([red, green, blue, alpha])) in target.pixels_mut().iter_mut().zip(weighted.pixels()) {
        *pixel = PremultipliedColorU8::from_rgba(red.min(alpha), green.min(alpha), blue.min(alpha), alpha)
            .unwrap_or(PremultipliedColorU8::TRANSPARENT);
    }
}
