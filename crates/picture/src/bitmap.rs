//! Bitmap files, read and written.

use std::borrow::Cow;
use std::io::Cursor;

use image::codecs::bmp::BmpEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{
    DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageFormat, ImageReader, Rgba, RgbaImage,
};

use crate::limits::{PIXELS_READ, SIDE};

/// The endings of the files that can be read.
pub(crate) const EXTENSIONS: [&str; 3] = ["bmp", "png", "gif"];

/// The colour that is transparent in a piece.
const GREEN: [u8; 3] = [0, 255, 0];

/// Reads a file of any kind, whatever its name says. `pixels_read` counts towards the game's limit.
pub(crate) fn decode(bytes: &[u8], pixels_read: &mut u64) -> Result<RgbaImage, String> {
    let bytes =
        &*if bytes.starts_with(b"BM") { Cow::Owned(regular_bmp(bytes)) } else { Cow::Borrowed(bytes) };
    let reader =
        ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|error| error.to_string())?;
    let format =
        reader.format().filter(ImageFormat::reading_enabled).ok_or("it is not a BMP, PNG or GIF file")?;
    let damaged = |error: image::ImageError| format!("it is damaged ({error})");
    let decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if width == 0 || height == 0 {
        return Err("it has no pixels".to_owned());
    }
    if width.max(height) > SIDE {
        return Err(format!("it passes the limit of {SIDE} pixels on a side"));
    }
    let pixels = *pixels_read + u64::from(width) * u64::from(height);
    if pixels > PIXELS_READ {
        return Err(format!("it passes the limit of {PIXELS_READ} pixels in a game's pictures"));
    }
    *pixels_read = pixels;
    let padded = if format == ImageFormat::Bmp { with_padded_rows(bytes, width) } else { None };
    let image = match padded {
        Some(padded) => {
            image::load_from_memory_with_format(&padded, format).map(|it| it.crop_imm(0, 0, width, height))
        }
        None => DynamicImage::from_decoder(decoder),
    };
    let mut image = image.map_err(damaged)?.into_rgba8();
    // Zillions ignores the fourth byte of a BMP, and real files have anything in it.
    if format == ImageFormat::Bmp {
        image.pixels_mut().for_each(|pixel| pixel[3] = 255);
    }
    Ok(image)
}

/// Where a BMP has these numbers.
const PIXELS_START: usize = 10;
const HEADER_SIZE: usize = 14;
const WIDTH: usize = 18;
const COMPRESSION: usize = 30;
/// The size of the header that Windows writes.
const INFO_HEADER: usize = 40;

fn field(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// The same picture as the decoder expects it: with a header of Windows, and its last row padded.
fn regular_bmp(bytes: &[u8]) -> Vec<u8> {
    let mut regular = with_info_header(bytes).unwrap_or_else(|| bytes.to_vec());
    regular.extend([0; 3]);
    regular
}

/// OS/2's second header begins as that of Windows does, but is of another size.
fn with_info_header(bytes: &[u8]) -> Option<Vec<u8>> {
    let size = field(bytes, HEADER_SIZE).filter(|size| matches!(size, 16 | 64))? as usize;
    let start = field(bytes, PIXELS_START)?.checked_sub(size as u32)?.checked_add(INFO_HEADER as u32)?;
    let (header, rest) = bytes.split_at_checked(HEADER_SIZE + size)?;
    let mut regular = header.to_vec();
    regular.resize(HEADER_SIZE + INFO_HEADER, 0);
    regular[PIXELS_START..WIDTH]
        .copy_from_slice([start, INFO_HEADER as u32].map(u32::to_le_bytes).as_flattened());
    regular.extend(rest);
    Some(regular)
}

/// Some programs run-length code each row's padding along with it, which the decoder takes for an overrun.
/// For a BMP with such coding, this is the same file with the padding counted in its width.
fn with_padded_rows(bytes: &[u8], width: u32) -> Option<Vec<u8>> {
    let is_run_length =
        field(bytes, HEADER_SIZE)? >= INFO_HEADER as u32 && matches!(field(bytes, COMPRESSION)?, 1 | 2);
    is_run_length
        .then(|| [&bytes[..WIDTH], &width.next_multiple_of(8).to_le_bytes(), &bytes[WIDTH + 4..]].concat())
}

pub(crate) fn clear_green(image: &mut RgbaImage) {
    image.pixels_mut().filter(|pixel| pixel.0[..3] == GREEN).for_each(|pixel| *pixel = Rgba([0; 4]));
}

pub(crate) fn png(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Default, FilterType::Adaptive);
    let (width, height) = image.dimensions();
    let written = if image.pixels().all(|pixel| pixel[3] == 255) {
        let colours: Vec<u8> =
            image.pixels().flat_map(|&Rgba([red, green, blue, _])| [red, green, blue]).collect();
        encoder.write_image(&colours, width, height, ExtendedColorType::Rgb8)
    } else {
        encoder.write_image(image, width, height, ExtendedColorType::Rgba8)
    };
    written.expect("a picture within the limits can be written to memory");
    bytes
}

/// A 24-bit file as Zillions reads it, green where the picture is mostly clear.
pub(crate) fn bmp(image: &RgbaImage) -> Vec<u8> {
    let keyed =
        |&Rgba([red, green, blue, alpha]): &Rgba<u8>| if alpha < 128 { GREEN } else { [red, green, blue] };
    let colours: Vec<u8> = image.pixels().flat_map(keyed).collect();
    let mut bytes = Vec::new();
    BmpEncoder::new(&mut bytes)
        .encode(&colours, image.width(), image.height(), ExtendedColorType::Rgb8)
        .expect("a picture within the limits can be written to memory");
    bytes
}
