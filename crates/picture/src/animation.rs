//! A game as an animated GIF.

use std::time::Duration;

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use image::{RgbaImage, imageops};
use zrf_game::Error;

use crate::{Painter, Scene};

/// The last position stays so many times as long as the others.
const FINAL_PAUSE: u16 = 4;

/// One frame for each scene, shown for `delay`. `size` is the longer side, in pixels.
pub fn gif(
    scenes: impl ExactSizeIterator<Item = Scene>,
    size: Option<u32>,
    delay: Duration,
) -> Result<Vec<u8>, Error> {
    let failed = |error| Error::new(format!("cannot make the animation: {error}"), None);
    // Browsers slow down anything quicker than two hundredths of a second.
    let delay = u16::try_from(delay.as_millis() / 10).unwrap_or(u16::MAX).max(2);
    let (count, mut painter, mut bytes) = (scenes.len(), Painter::default(), Vec::new());
    let mut images =
        scenes.map(|scene| painter.paint(&scene, size).map(|raster| raster.flattened())).peekable();
    let (width, height) =
        images.peek().and_then(|first| first.as_ref().ok()).map_or((1, 1), RgbaImage::dimensions);
    let mut encoder = Encoder::new(&mut bytes, width as u16, height as u16, &[]).map_err(failed)?;
    encoder.set_repeat(Repeat::Infinite).map_err(failed)?;
    let mut shown: Option<RgbaImage> = None;
    for (index, image) in images.enumerate() {
        let image = image?;
        let mut frame = shown.map_or_else(|| quantised(image.clone()), |shown| change(&shown, &image));
        frame.delay = if index + 1 == count { delay.saturating_mul(FINAL_PAUSE) } else { delay };
        frame.dispose = DisposalMethod::Keep;
        encoder.write_frame(&frame).map_err(failed)?;
        shown = Some(image);
    }
    encoder.into_inner().map_err(failed)?;
    Ok(bytes)
}

/// The picture in at most 256 colours.
pub(crate) fn quantised(mut image: RgbaImage) -> Frame<'static> {
    // The quantiser looks at one pixel in so many, and needs some tens of thousands to learn from.
    let speed = (image.width() * image.height() / 30_000).clamp(1, 30);
    Frame::from_rgba_speed(image.width() as u16, image.height() as u16, &mut image, speed as i32)
}

/// Only the pixels that differ, which keeps the file small and the rest of the board still.
fn change(before: &RgbaImage, after: &RgbaImage) -> Frame<'static> {
    let changed: Vec<(u32, u32)> = (after.enumerate_pixels().zip(before.pixels()))
        .filter(|((_, _, new), old)| new != old)
        .map(|((x, y, _), _)| (x, y))
        .collect();
    let span = |along: fn(&(u32, u32)) -> u32| {
        let least = changed.iter().map(along).min().unwrap_or(0);
        (least, changed.iter().map(along).max().unwrap_or(0) - least + 1)
    };
    let ((left, width), (top, height)) = (span(|at| at.0), span(|at| at.1));
    if changed.is_empty() {
        return quantised(imageops::crop_imm(after, 0, 0, 1, 1).to_image());
    }
    // The palette is learnt from the changed pixels alone, laid in rows, with a clear one after them.
    let mut strip = RgbaImage::new(width, changed.len() as u32 / width + 1);
    strip.pixels_mut().zip(&changed).for_each(|(pixel, &(x, y))| *pixel = after[(x, y)]);
    let mut frame = quantised(strip);
    let mut indices = vec![frame.transparent.unwrap_or(0); (width * height) as usize];
    for (&(x, y), &index) in changed.iter().zip(frame.buffer.iter()) {
        indices[((y - top) * width + x - left) as usize] = index;
    }
    (frame.left, frame.top, frame.height) = (left as u16, top as u16, height as u16);
    Frame { buffer: indices.into(), ..frame }
}
