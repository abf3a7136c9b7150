//! How large rules files, packages, saved games and pictures may be.

use super::{assert_refused, assert_stops, capped, numbered};
use crate::canvas::{PAIR, RED, plain};
use crate::games::{RACE, race_including, race_with, saved_race};
use crate::support::{Folder, edited};

#[test]
fn too_many_tokens() {
    let folder = Folder::with_game("()".repeat(2_000_001));
    for command in ["moves", "fmt"] {
        assert_stops(&folder, &[command, "game.zrf"], &["limit of 4000000 tokens", "game.zrf"]);
    }
}

#[test]
fn too_many_comments_to_format() {
    let folder = Folder::with_game(";\n".repeat(15_000_000));
    assert_stops(&folder, &["fmt", "game.zrf"], &["limit of 4000000 tokens", "game.zrf"]);
}

#[test]
fn a_missing_bracket_in_a_very_long_list() {
    assert_refused(&format!("(game {}", "(a b) ".repeat(300_000)), &["never closed", "game.zrf:1:"]);
}

#[test]
fn formatting_never_makes_a_file_too_large_to_read() {
    let folder = Folder::with_game("(".repeat(250) + &"a\n".repeat(200_000) + &")".repeat(250));
    assert_stops(&folder, &["fmt", "game.zrf"], &["limit of 32 MB"]);
}

#[test]
fn one_file_included_again_and_again() {
    for (size, limit) in [(0, "limit of 10000 includes"), (1 << 20, "limit of 64 MB")] {
        let folder = Folder::with_game("(include \"part.inc\")\n".repeat(10_001) + RACE);
        folder.write("part.inc", ";".repeat(size));
        assert_stops(&folder, &["moves", "game.zrf"], &[limit, "game.zrf:"]);
    }
}

#[test]
fn an_enormous_path() {
    assert_refused(&race_including(&"a/".repeat(300_000)), &["limit of 1000 bytes", "game.zrf:1:1"]);
}

#[test]
fn macros_that_multiply_a_long_text() {
    let doubling: String =
        (1..=16).map(|level| format!("(define m{level} (m{0}) (m{0}))", level - 1)).collect();
    let rules =
        format!("{}(define m0 \"{}\")\n{doubling}", race_with("(history (m16))"), "x".repeat(1 << 20));
    assert_refused(&rules, &["limit of 12000000", "game.zrf:"]);
}

#[test]
fn many_variants_with_runaway_macros_are_still_listed() {
    let runaway = format!("(define big \"{}\" (big) (big))", "x".repeat(200_000));
    let folder = Folder::with_game(runaway + RACE + &numbered("(variant (title \"v#\") (big))", 4000));
    capped(&folder, &["list", "game.zrf"]).succeeds().prints(&["Race", "v3999"]);
}

#[test]
fn too_many_files_in_a_package() {
    let (folder, names) = (Folder::empty(), numbered("# ", 50_001));
    folder.write_zip("pack.zip", &Vec::from_iter(names.split_whitespace().map(|name| (name, ""))));
    assert_stops(&folder, &["moves", "pack.zip"], &["limit of 50000", "pack.zip"]);
}

#[test]
fn a_package_that_states_a_huge_size_or_hides_one() {
    let folder = Folder::empty();
    folder.write_zip("pack.zip", &[("game.zrf", RACE)]);
    let mut zip = std::fs::read(folder.path("pack.zip")).unwrap();
    let unpacked_size = zip.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap() + 24;
    for (size, cause) in [(3_000_000_000_u32, "limit of 512 MB"), (100, "game.zrf")] {
        zip[unpacked_size..][..4].copy_from_slice(&size.to_le_bytes());
        folder.write("pack.zip", &zip);
        assert_stops(&folder, &["moves", "pack.zip"], &[cause, "cannot read pack.zip"]);
    }
}

#[test]
fn enormous_saved_games() {
    let folder = Folder::with_game(RACE);
    for (line, cause) in [
        ("x".repeat(9 << 20), "limit of 8 MB"),
        ("x\n".repeat(200_000), "limit of 200000 lines"),
        (format!("1. {}", "x".repeat((1 << 20) + 1)), "the move passes the limit of 1 MB"),
        (format!("; zrf 1 position {}", "p".repeat((1 << 20) + 1)), "the position passes the limit of 1 MB"),
        (format!("1. a{}b", " ".repeat(300_000)), "game.zsg:4:4"),
    ] {
        folder.write("game.zsg", saved_race("game.zrf", &[&line]));
        assert_stops(&folder, &["moves", "game.zsg"], &[cause]);
    }
}

#[test]
fn too_large_a_picture_to_write() {
    let folder = Folder::with_game(RACE);
    capped(&folder, &["render", "game.zrf", "-o", "out.png", "--size", "8193"]).exits(2).reports(&["8192"]);
}

#[test]
fn bitmaps_that_are_each_within_their_limit() {
    let (folder, mut bitmap) = (Folder::with_game(PAIR), plain(20, 20, RED));
    bitmap[18..26].copy_from_slice(&[8000_u32.to_le_bytes(); 2].concat());
    ["Images/board.bmp", "Images/man.bmp"].iter().for_each(|name| folder.write(name, &bitmap));
    capped(&folder, &["render", "game.zrf", "-o", "out.png"]).succeeds().reports(&["limit of 100000000"]);
}

#[test]
fn pieces_that_all_cover_the_whole_picture() {
    let stacked = edited(PAIR, r#"("a/b" (20 0))"#, &format!(r#"("a{}" (0 0))"#, numbered("/f#r", 600)));
    let folder =
        Folder::with_pictures(&edited(&stacked, "(Man a1)", &format!("(Man{})", numbered(" f#r1", 600))));
    assert_stops(
        &folder,
        &["render", "game.zrf", "-o", "out.png", "--size", "2000"],
        &["limit of 500000000"],
    );
}

#[test]
fn too_many_frames() {
    let rules = edited(&race_with("(option \"pass turn\" true) (repetition (count 100000))"), "a1 b1", "a1");
    let folder = Folder::with_game(rules);
    folder.write("game.zsg", saved_race("game.zrf", &["1. Pass"; 5000]));
    assert_stops(&folder, &["render", "game.zsg", "-o", "out.gif"], &["limit of 5000 frames"]);
}
