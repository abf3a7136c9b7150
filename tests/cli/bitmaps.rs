//! The kinds of picture file that games bring, whole and damaged.

use image::{ImageFormat, RgbImage};
use serde_json::json;

use crate::canvas::{BLUE, GREEN, LEFT, PAIR, RED, RIGHT, encoded, plain};
use crate::support::{Folder, edited};

const SIDE: usize = 16;
/// Entry 0 is green and entry 1 red, each as blue, green, red and a spare byte.
const PALETTE: [u8; 8] = [0, 255, 0, 0, 0, 0, 255, 0];

/// A square BMP file. The rows run from the bottom up.
fn bmp(bits: u16, compression: u32, palette: &[u8], rows: &[u8]) -> Vec<u8> {
    let numbers = |values: &[u32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>();
    let (start, length) = (54 + palette.len() as u32, rows.len() as u32);
    let header =
        numbers(&[start + length, 0, start, 40, SIDE as u32, SIDE as u32, 1 | u32::from(bits) << 16]);
    let layout = numbers(&[compression, length, 0, 0, palette.len() as u32 / 4, 0]);
    [b"BM", &header[..], &layout, palette, rows].concat()
}

/// The lower half of one row, and the upper half of another.
fn halves(lower: &[u8], upper: &[u8]) -> Vec<u8> {
    [lower.repeat(SIDE / 2), upper.repeat(SIDE / 2)].concat()
}

fn direct(bits: u16, green: &[u8], red: &[u8]) -> Vec<u8> {
    bmp(bits, 0, &[], &halves(&green.repeat(SIDE), &red.repeat(SIDE)))
}

fn run_length(bits: u16, compression: u32, red: u8) -> Vec<u8> {
    let rows = halves(&[SIDE as u8, 0, 0, 0], &[SIDE as u8, red, 0, 0]);
    bmp(bits, compression, &PALETTE, &[&rows[..], &[0, 1]].concat())
}

/// A file with no palette, under a header of another size.
fn with_header_of(size: u8, file: &[u8]) -> Vec<u8> {
    let mut header = file[..54].to_vec();
    header.resize(14 + usize::from(size), 0);
    (header[10], header[14]) = (14 + size, size);
    [&header, &file[54..]].concat()
}

fn with_core_header(file: &[u8]) -> Vec<u8> {
    let mut file = with_header_of(12, file);
    file[18..26].copy_from_slice(&[SIDE as u8, 0, SIDE as u8, 0, 1, 0, 24, 0]);
    file
}

#[test]
fn the_last_row_needs_no_padding() {
    let (folder, whole) = (Folder::with_pictures(PAIR), plain(15, 15, RED));
    folder.write("Images/man.bmp", &whole[..whole.len() - 3]);
    assert_eq!(folder.render(&["game.zrf"]).pixels().filter(|&&pixel| pixel == RED).count(), 15 * 15);
}

#[test]
fn a_piece_whose_picture_is_blank_is_not_drawn() {
    let folder = Folder::with_pictures(&edited(PAIR, r"Images\man.bmp", ""));
    assert_eq!(folder.render(&["game.zrf"])[LEFT], BLUE);
}

#[test]
fn every_kind_is_read_with_green_clear() {
    let true_colour = direct(24, &[0, 255, 0], &[0, 0, 255]);
    let image = RgbImage::from_fn(16, 16, |_, y| if y < 8 { RED } else { GREEN });
    let kinds = [
        ("1-bit", bmp(1, 0, &PALETTE, &halves(&[0; 4], &[255, 255, 0, 0]))),
        ("4-bit", bmp(4, 0, &PALETTE, &halves(&[0; 8], &[0x11; 8]))),
        ("8-bit", bmp(8, 0, &PALETTE, &halves(&[0; 16], &[1; 16]))),
        ("4-bit RLE", run_length(4, 2, 0x11)),
        ("8-bit RLE", run_length(8, 1, 1)),
        ("16-bit", direct(16, &0x03e0_u16.to_le_bytes(), &0x7c00_u16.to_le_bytes())),
        ("32-bit, fourth byte 255", direct(32, &[0, 255, 0, 255], &[0, 0, 255, 255])),
        ("32-bit, fourth byte 0", direct(32, &[0, 255, 0, 0], &[0, 0, 255, 0])),
        ("32-bit, fourth byte mixed", direct(32, &[0, 255, 0, 200], &[0, 0, 255, 7])),
        ("wrong size in the header", [b"BM\x01\0\0\0", &true_colour[6..]].concat()),
        ("OS/2, first header", with_core_header(&true_colour)),
        ("OS/2, short second header", with_header_of(16, &true_colour)),
        ("OS/2, long second header", with_header_of(64, &true_colour)),
        ("24-bit", true_colour),
        ("PNG under a BMP's name", encoded(&image, ImageFormat::Png)),
        ("GIF under a BMP's name", encoded(&image, ImageFormat::Gif)),
    ];
    let folder = Folder::with_pictures(PAIR);
    // The piece keeps its size, in the middle of its square.
    let is_piece = |x, y| (2..18).contains(&x) && (2..10).contains(&y);
    let expected = RgbImage::from_fn(40, 20, |x, y| if is_piece(x, y) { RED } else { BLUE });
    for (kind, bytes) in kinds {
        folder.write("Images/man.bmp", bytes);
        assert!(folder.render(&["game.zrf"]) == expected, "{kind}");
    }
}

#[test]
fn run_length_rows_may_include_their_padding() {
    let folder = Folder::with_pictures(PAIR);
    for mut bytes in [run_length(4, 2, 0x11), run_length(8, 1, 1)] {
        // Each row still codes 16 pixels.
        bytes[18] = 15;
        folder.write("Images/man.bmp", bytes);
        let picture = folder.render(&["game.zrf"]);
        assert_eq!(picture.pixels().filter(|&&pixel| pixel == RED).count(), 15 * 8);
    }
}

#[test]
fn green_stays_in_a_board() {
    let folder = Folder::with_pictures(PAIR);
    folder.write("Images/board.bmp", plain(40, 20, GREEN));
    assert_eq!(folder.render(&["game.zrf"])[RIGHT], GREEN);
}

#[test]
fn a_damaged_picture_gets_one_warning_and_a_substitute() {
    let whole = plain(20, 20, RED);
    let sized = |side: u32| [&whole[..18], &side.to_le_bytes(), &side.to_le_bytes(), &whole[26..]].concat();
    let cases = [
        (Vec::new(), "not a BMP, PNG or GIF"),
        (b"Dear reader".to_vec(), "not a BMP, PNG or GIF"),
        (whole[..30].to_vec(), "damaged"),
        (whole[..200].to_vec(), "damaged"),
        (sized(30_000), "limit of 8192"),
    ];
    let folder = Folder::with_pictures(&edited(PAIR, "(Man a1)", "(Man a1 b1)"));
    for (bytes, cause) in cases {
        folder.write("Images/man.bmp", bytes);
        let run = folder.run(&["render", "game.zrf", "-o", "out.png", "--json"]).succeeds().reports(&[cause]);
        assert_eq!(run.stderr.matches(r"Images\man.bmp").count(), 1, "{}", run.stderr);
        assert_eq!(run.json()["substitutes"], json!([r"Images\man.bmp"]));
        let picture = folder.picture("out.png");
        assert_eq!(picture[(0, 0)], BLUE);
        assert!(picture[LEFT] != BLUE && picture[LEFT] != RED);
    }
}
