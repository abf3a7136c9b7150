//! The escape sequences that show a picture in a terminal.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::Raster;
use crate::animation::quantised;

/// The most that kitty takes in one sequence.
const KITTY_CHUNK: usize = 4096;

pub fn kitty(picture: &Raster) -> String {
    let data = STANDARD.encode(picture.to_png());
    let chunk = |start: usize| {
        let end = data.len().min(start + KITTY_CHUNK);
        // `q=2` stops the terminal's answer, which would be read as typing.
        let action = if start == 0 { "a=T,f=100,q=2," } else { "" };
        format!("\x1b_G{action}m={};{}\x1b\\", u8::from(end < data.len()), &data[start..end])
    };
    (0..data.len()).step_by(KITTY_CHUNK).map(chunk).collect()
}

pub fn iterm(picture: &Raster) -> String {
    let png = picture.to_png();
    format!("\x1b]1337;File=inline=1;size={}:{}\x07", png.len(), STANDARD.encode(&png))
}

pub fn sixel(picture: &Raster) -> String {
    let frame = quantised(picture.flattened());
    let width = usize::from(frame.width);
    let mut text = format!("\x1bPq\"1;1;{width};{}", frame.height);
    for (index, colour) in frame.palette.unwrap_or_default().chunks_exact(3).enumerate() {
        let percent = |part: usize| (u32::from(colour[part]) * 100 + 127) / 255;
        text += &format!("#{index};2;{};{};{}", percent(0), percent(1), percent(2));
    }
    let bands: Vec<String> = frame.buffer.chunks(6 * width).map(|band| sixel_band(band, width)).collect();
    text + &bands.join("-") + "\x1b\\"
}

/// Six rows of pixels, as one pass for each colour in them.
fn sixel_band(band: &[u8], width: usize) -> String {
    let mut columns_by_colour: BTreeMap<u8, Vec<u8>> = BTreeMap::new();
    for (index, &colour) in band.iter().enumerate() {
        columns_by_colour.entry(colour).or_insert_with(|| vec![0; width])[index % width] |=
            1 << (index / width);
    }
    let run = |run: &[u8]| match (char::from(b'?' + run[0]), run.len()) {
        (letter, count @ ..4) => letter.to_string().repeat(count),
        (letter, count) => format!("!{count}{letter}"),
    };
    let pass = |(colour, columns): (u8, Vec<u8>)| {
        format!("#{colour}{}", columns.chunk_by(u8::eq).map(run).collect::<String>())
    };
    columns_by_colour.into_iter().map(pass).collect::<Vec<_>>().join("$")
}

#[test]
fn sixels_are_columns_of_six_pixels() {
    let is_red = |x, y| x == 0 && y == 1 || y == 6;
    let colour = |x, y| image::Rgba(if is_red(x, y) { [255, 0, 0, 255] } else { [0, 0, 0, 255] });
    let text = sixel(&Raster(image::RgbaImage::from_fn(5, 7, colour)));
    assert_eq!(text, "\x1bPq\"1;1;5;7#0;2;0;0;0#1;2;100;0;0#0|!4~$#1A!4?-#1!5@\x1b\\");
}
