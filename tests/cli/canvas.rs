//! Bitmaps to give to `zrf`, and the pictures that it gives back.

use std::fs;
use std::io::{Cursor, Read, Write};

use image::{ImageFormat, Rgb, RgbImage};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::support::Folder;

pub type Colour = Rgb<u8>;

pub const RED: Colour = Rgb([255, 0, 0]);
pub const GREEN: Colour = Rgb([0, 255, 0]);
pub const BLUE: Colour = Rgb([0, 0, 255]);
pub const YELLOW: Colour = Rgb([255, 255, 0]);
pub const MAGENTA: Colour = Rgb([255, 0, 255]);

/// Two squares of 20 pixels, with White's Man on the left one. It has two sets of pictures.
pub const PAIR: &str = r#"(game
  (title "Pair")
  (players White Black)
  (turn-order White Black)
  (board
    (image "Images\board.bmp")
    (grid
      (start-rectangle 0 0 20 20)
      (dimensions ("a/b" (20 0)) ("1" (0 20)))
      (directions (e 1 0) (w -1 0))))
  (piece
    (name Man)
    (image White "Images\man.bmp" "Images\Other\man.bmp")
    (moves (e add) (w add)))
  (board-setup (White (Man a1)))
  (option "pass turn" forced)
  (win-condition (Black) (absolute-config Man (a1))))"#;

/// The middles of the two squares.
pub const LEFT: (u32, u32) = (10, 10);
pub const RIGHT: (u32, u32) = (30, 10);

pub fn encoded(image: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// A BMP file of one colour.
pub fn plain(width: u32, height: u32, colour: Colour) -> Vec<u8> {
    encoded(&RgbImage::from_pixel(width, height, colour), ImageFormat::Bmp)
}

impl Folder {
    /// The rules as `game.zrf`, with a blue board and a red Man.
    pub fn with_pictures(rules: &str) -> Folder {
        let folder = Folder::with_game(rules);
        folder.write("Images/board.bmp", plain(40, 20, BLUE));
        folder.write("Images/man.bmp", plain(20, 20, RED));
        folder
    }

    /// What `render` draws for a game, given with its options. No picture may be missing.
    #[track_caller]
    pub fn render(&self, game: &[&str]) -> RgbImage {
        let answer = self.json(&[&["render", "-o", "out.png"], game].concat());
        assert_eq!(answer["substitutes"], serde_json::json!([]));
        self.picture("out.png")
    }

    pub fn picture(&self, name: &str) -> RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    pub fn write_archive(&self, name: &str, files: &[(&str, Vec<u8>)]) {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in files {
            zip.start_file(*name, SimpleFileOptions::default()).unwrap();
            zip.write_all(bytes).unwrap();
        }
        self.write(name, zip.finish().unwrap().into_inner());
    }

    pub fn read_archive(&self, name: &str) -> Vec<(String, Vec<u8>)> {
        let mut zip = ZipArchive::new(fs::File::open(self.path(name)).unwrap()).unwrap();
        let count = zip.len();
        let member = |index| {
            let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
            file.read_to_end(&mut bytes).unwrap();
            (String::from_utf8(file.name_raw().to_vec()).unwrap(), bytes)
        };
        (0..count).map(member).collect()
    }
}
