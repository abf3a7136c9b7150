//! `--images`.

use std::collections::BTreeSet;

use image::RgbImage;
use serde_json::json;

use crate::canvas::{BLUE, LEFT, MAGENTA, PAIR, RED, RIGHT, YELLOW, plain};
use crate::support::{Folder, pieces};

/// The side of a position in all these games.
const CELL: u32 = 48;

/// The top left corner of a position, as the built-in rules files place it.
fn corner(game: &str, position: &str) -> (u32, u32) {
    let (margin, pitch, ranks) = if ["xiangqi", "janggi"].contains(&game) { (6, 50, 10) } else { (5, 49, 8) };
    let (board, square) = (u32::from(position.starts_with('B')), position.trim_start_matches(['A', 'B']));
    let (file, rank) = (u32::from(square.as_bytes()[0] - b'a'), square[1..].parse::<u32>().unwrap());
    (margin + pitch * (9 * board + file), margin + pitch * (ranks - rank))
}

/// Each file is for a piece, as in `White King`. Just their positions must change, whether the files are
/// in a zip or in a folder.
#[track_caller]
fn assert_changes_exactly(game: &[&str], files: &[(&str, (u32, u32), &str)]) {
    let folder = Folder::empty();
    let bitmaps = Vec::from_iter(files.iter().map(|&(name, (x, y), _)| (name, plain(x, y, MAGENTA))));
    folder.write_archive("pack.zip", &bitmaps);
    bitmaps.iter().for_each(|(name, bytes)| folder.write(&format!("pack/{name}"), bytes));
    let standing = pieces(&folder.show(game));
    let mut corners = BTreeSet::new();
    for (_, _, piece) in files {
        let positions = Vec::from_iter(standing.iter().filter_map(|it| it.strip_suffix(piece)));
        assert!(!positions.is_empty(), "there is no {piece}");
        corners.extend(positions.iter().map(|position| corner(game[0], position.trim())));
    }
    let with = |pack| folder.render(&[game, &["--images", pack]].concat());
    let (before, after) = (folder.render(game), with("pack.zip"));
    for &(x, y) in &corners {
        assert_eq!(after[(x + CELL / 2, y + CELL / 2)], MAGENTA, "at {x}, {y}");
    }
    let is_held = |x: u32, y: u32| {
        corners.iter().any(|&(left, top)| (left..left + CELL).contains(&x) && (top..top + CELL).contains(&y))
    };
    assert_eq!(changes(&before, &after).find(|&(x, y)| !is_held(x, y)), None);
    assert!(with("pack") == after, "a folder differs from a zip");
}

fn changes<'a>(before: &'a RgbImage, after: &'a RgbImage) -> impl Iterator<Item = (u32, u32)> + 'a {
    assert_eq!(before.dimensions(), after.dimensions());
    let pairs = before.enumerate_pixels().zip(after.pixels());
    pairs.filter(|((_, _, old), new)| old != new).map(|((x, y, _), _)| (x, y))
}

#[test]
fn chess_changes_just_what_the_pack_holds() {
    let files = [
        ("WKing.bmp", (48, 48), "White King"),
        ("Images/Chess/bknight.BMP", (13, 13), "Black Knight"),
        ("IMAGES/CHESS/SHAAG/WPAWN.BMP", (130, 130), "White Pawn"),
        ("black_queen.bmp", (30, 90), "Black Queen"),
    ];
    assert_changes_exactly(&["chess"], &files);
}

#[test]
fn janus_changes_just_what_the_pack_holds() {
    let files = [
        ("wjanus.bmp", (64, 64), "White Janus"),
        ("My Set/BArchbishop.bmp", (20, 20), "Black Janus"),
        ("Chess/BRook.bmp", (100, 60), "Black Rook"),
    ];
    assert_changes_exactly(&["janus"], &files);
}

#[test]
fn alice_changes_just_what_the_pack_holds() {
    let files = [("chess/WKNIGHT.bmp", (96, 96), "White Knight"), ("bking.bmp", (9, 9), "Black King")];
    assert_changes_exactly(&["alice", "--moves", "Ag1-Bf3"], &files);
}

#[test]
fn xiangqi_changes_just_what_the_pack_holds() {
    let files = [
        ("RGeneral.bmp", (48, 48), "Red General"),
        ("set/red_chariot.bmp", (100, 100), "Red Chariot"),
        ("Images/Chinese Chess/BLACK-KNIGHT.BMP", (17, 17), "Black Horse"),
        ("black/mandarin.bmp", (40, 44), "Black Adviser"),
    ];
    assert_changes_exactly(&["xiangqi"], &files);
}

#[test]
fn janggi_changes_just_what_the_pack_holds() {
    let files = [
        ("images/janggi/cgeneral.bmp", (70, 70), "Cho General"),
        ("red_chariot.bmp", (25, 25), "Han Chariot"),
        ("Korean/BlueCannon.BMP", (48, 48), "Cho Cannon"),
        ("HAN ELEPHANT.bmp", (120, 100), "Han Elephant"),
    ];
    assert_changes_exactly(&["janggi", "--pieces", "western"], &files);
}

#[test]
fn files_that_match_nothing_are_named() {
    let folder = Folder::with_pictures(PAIR);
    let files =
        [("man.bmp", plain(5, 5, YELLOW)), ("logo.bmp", plain(5, 5, RED)), ("ReadMe.txt", Vec::new())];
    folder.write_archive("pack.zip", &files);
    let run = folder.run(&["render", "game.zrf", "-o", "out.png", "--images", "pack.zip", "--json"]);
    let run = run.succeeds().reports(&["match nothing in this game: logo.bmp\n"]);
    assert_eq!(run.json()["unmatched"].as_array().unwrap().len(), 1);
}

#[test]
fn a_later_pack_lies_on_top_and_no_file_changes() {
    let folder = Folder::with_pictures(PAIR);
    folder.write("first/man.bmp", plain(7, 7, YELLOW));
    folder.write("first/board.bmp", plain(200, 100, YELLOW));
    folder.write("second/man.bmp", plain(7, 7, MAGENTA));
    let picture = folder.render(&["game.zrf", "--images", "first", "--images", "second"]);
    assert_eq!((picture.dimensions(), picture[LEFT], picture[RIGHT]), ((40, 20), MAGENTA, YELLOW));
    let picture = folder.render(&["game.zrf"]);
    assert_eq!((picture[LEFT], picture[RIGHT]), (RED, BLUE));
}

#[test]
fn a_pack_supplies_what_is_missing() {
    let folder = Folder::with_game(PAIR);
    folder.write("pack/man.bmp", plain(7, 7, YELLOW));
    let answer = folder.json(&["render", "game.zrf", "-o", "out.png", "--images", "pack"]);
    assert_eq!(answer["substitutes"], json!([r"Images\board.bmp"]));
}

#[test]
fn a_damaged_file_leaves_the_picture_beneath() {
    let folder = Folder::with_pictures(PAIR);
    folder.write("pack/man.bmp", "BM and no more");
    let run = folder.run(&["render", "game.zrf", "-o", "out.png", "--images", "pack"]);
    run.succeeds().reports(&["man.bmp", "damaged"]);
    assert_eq!(folder.picture("out.png")[LEFT], RED);
}

#[test]
fn a_pack_must_hold_pictures() {
    let folder = Folder::with_pictures(PAIR);
    folder.write("words/ReadMe.txt", "");
    for (pack, cause) in [("words", "holds no BMP"), ("absent.zip", "cannot read absent.zip")] {
        folder.run(&["render", "game.zrf", "-o", "out.png", "--images", pack]).fails().reports(&[cause]);
    }
}
