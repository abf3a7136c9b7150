//! `zrf render`.

use std::fs;
use std::io::Cursor;

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, ImageFormat, Pixel, RgbImage};
use serde_json::json;

use crate::canvas::{BLUE, LEFT, MAGENTA, PAIR, RED, RIGHT, YELLOW, encoded, plain};
use crate::support::{Folder, assert_contains, edited};

fn svg(folder: &Folder, game: &[&str]) -> String {
    folder.run(&[&["render", "-o", "out.svg"], game].concat()).succeeds();
    folder.read("out.svg")
}

#[test]
fn every_built_in_game_has_its_pictures() {
    let folder = Folder::empty();
    for game in folder.json(&["list"]).as_array().unwrap() {
        let name = game["name"].as_str().unwrap();
        let run = folder.run(&["render", name, "-o", "out.svg", "--json"]).succeeds();
        assert_eq!((&run.json()["substitutes"], &*run.stderr), (&json!([]), ""), "{name}");
    }
}

#[test]
fn pieces_stand_at_their_rectangles() {
    let folder = Folder::with_pictures(PAIR);
    let with_man_in = |half| RgbImage::from_fn(40, 20, |x, _| if x / 20 == half { RED } else { BLUE });
    assert!(folder.render(&["game.zrf"]) == with_man_in(0));
    assert!(folder.render(&["game.zrf", "--moves", "a1-b1"]) == with_man_in(1));
    assert!(folder.render(&["game.zrf", "--flip"]) == with_man_in(1));
    let large = folder.render(&["game.zrf", "--size", "80"]);
    assert_eq!((large.dimensions(), large[(39, 39)], large[(40, 0)]), ((80, 40), RED, BLUE));
}

#[test]
fn flipping_obeys_the_rules() {
    let board = RgbImage::from_fn(40, 20, |x, _| if x < 20 { YELLOW } else { BLUE });
    for (option, left, right) in [("false", BLUE, RED), ("true", RED, BLUE), ("2", YELLOW, RED)] {
        let option = format!(r#"(option "prevent flipping" {option}) (board-setup"#);
        let folder = Folder::with_pictures(&edited(PAIR, "(board-setup", &option));
        folder.write("Images/board.bmp", encoded(&board, ImageFormat::Bmp));
        let picture = folder.render(&["game.zrf", "--flip"]);
        assert_eq!((picture[LEFT], picture[RIGHT]), (left, right), "{option}");
    }
}

#[test]
fn the_last_move_is_marked_on_request() {
    let picture = Folder::with_pictures(PAIR).render(&["game.zrf", "--moves", "a1-b1", "--last-move"]);
    assert!(picture[LEFT] != BLUE);
    assert_eq!(picture[RIGHT], RED);
}

#[test]
fn coordinates_follow_the_flip() {
    let folder = Folder::empty();
    let labels = |options: &[&str]| -> String {
        let text = svg(&folder, &[&["chess", "--coordinates"], options].concat());
        text.lines().filter_map(|line| line.strip_suffix("</text>")?.chars().last()).collect()
    };
    assert_eq!(labels(&[]), "abcdefgh87654321");
    assert_eq!(labels(&["--flip"]), "hgfedcba12345678");
}

#[test]
fn coordinates_include_the_names_of_a_games_own_notation() {
    let labels = |game: &str| -> Vec<String> {
        let text = svg(&Folder::empty(), &[game, "--coordinates"]);
        text.lines()
            .filter_map(|line| Some(line.strip_suffix("</text>")?.rsplit_once('>')?.1.to_owned()))
            .collect()
    };
    assert!(labels("minishogi").concat().ends_with("54321abcde"));
    assert_eq!(labels("english-draughts")[16..], (1..=32).map(|it| it.to_string()).collect::<Vec<_>>());
}

#[test]
fn another_set_is_chosen_by_number_or_name() {
    let named = edited(PAIR, "(board-setup", r#"(looks (piece-sets "Wood" "Glass")) (board-setup"#);
    let folder = Folder::with_pictures(&named);
    folder.write("Images/Other/man.bmp", plain(20, 20, YELLOW));
    for (set, colour) in [("1", RED), ("2", YELLOW), ("GLASS", YELLOW), ("gl", YELLOW)] {
        assert_eq!(folder.render(&["game.zrf", "--pieces", set])[LEFT], colour, "{set}");
    }
    folder.run(&["render", "game.zrf", "-o", "x.png", "--pieces", "3"]).fails().reports(&["1 Wood, 2 Glass"]);
}

#[test]
fn pictures_are_found_in_a_package_in_any_case() {
    let folder = Folder::empty();
    let (board, man) = (plain(40, 20, BLUE), plain(20, 20, RED));
    let files = [("Rules/pair.zrf", PAIR.into()), ("IMAGES/BOARD.BMP", board), ("elsewhere/Man.bmp", man)];
    folder.write_archive("pair.zip", &files);
    let picture = folder.render(&["pair.zip"]);
    assert_eq!((picture[LEFT], picture[RIGHT]), (RED, BLUE));
}

#[test]
fn a_namesake_from_another_set_does_not_stand_in() {
    let folder = Folder::empty();
    let (board, man) = (plain(40, 20, BLUE), plain(20, 20, RED));
    let files = [("pair.zrf", PAIR.into()), ("Images/board.bmp", board), ("Images/Other/man.bmp", man)];
    folder.write_archive("pair.zip", &files);
    assert_eq!(
        folder.json(&["render", "pair.zip", "-o", "out.png"])["substitutes"],
        json!([r"Images\man.bmp"])
    );
}

#[test]
fn positions_off_the_picture_are_hidden() {
    let hidden = "(positions (x -90 0 -70 20) (y -90 20 -70 40) (z -90 40 -70 60)) (grid";
    let rules = edited(&edited(PAIR, "(grid", hidden), "(Man a1)", "(Man a1 x)");
    for make in [Folder::with_pictures, |rules: &str| Folder::with_game(rules)] {
        assert_eq!(svg(&make(&rules), &["game.zrf"]), svg(&make(PAIR), &["game.zrf"]));
    }
}

#[test]
fn a_wall_fills_its_slot_either_way() {
    let moves = "Roamer@a1; Roamer@c1; Roamer@e1; Roamer@a7; Roamer@c7; Roamer@e7; Wall@d34; a7-a6; Wall@ef5";
    let text = svg(&Folder::empty(), &["entrapment", "--moves", moves]);
    assert_contains(&text, &[r#"width="44" height="16"/>"#, r#"width="16" height="44"/>"#]);
}

#[test]
fn stock_names_get_our_art_unless_the_library_has_them() {
    let rules = edited(PAIR, r"Images\man.bmp", r"images\Chess\SHaag\WKing.bmp");
    let folder = Folder::with_pictures(&rules);
    assert!(folder.render(&["game.zrf"])[LEFT] != BLUE);
    folder.write("Zillions/Images/Chess/SHaag/WKing.bmp", plain(20, 20, MAGENTA));
    assert_eq!(folder.render(&["game.zrf", "--library", "Zillions"])[LEFT], MAGENTA);
}

#[test]
fn missing_pictures_get_one_warning_and_substitutes() {
    let folder = Folder::with_game(PAIR);
    let run = folder.run(&["render", "game.zrf", "-o", "out.png", "--json"]).succeeds();
    assert_eq!(run.json()["substitutes"], json!([r"Images\board.bmp", r"Images\man.bmp"]));
    assert_eq!(run.stderr.matches("warning").count(), 1, "{}", run.stderr);
    let start = folder.picture("out.png");
    folder.run(&["render", "game.zrf", "-o", "out.png", "--moves", "a1-b1"]).succeeds();
    assert!(start != folder.picture("out.png"), "the piece cannot be seen");
}

#[test]
fn text_from_the_rules_stays_text() {
    let rules = edited(PAIR, "\"Pair\"", "\"</title><script>a & b</script>\"");
    let looks = r#"(looks (label (20 30) "<b>river</b>") (outline b1 (20 0) (40 0) (30 20))) (grid"#;
    let rules = edited(&edited(&rules, "(grid", looks), "\"a/b\"", "\"a/b/<i>\"");
    let folder = Folder::with_game(rules);
    let text = svg(&folder, &["game.zrf", "--coordinates"]);
    assert_contains(&text, &["&lt;script&gt;a &amp; b", ">&lt;b&gt;river&lt;/b&gt;</text>", "&lt;i&gt;"]);
    assert_contains(&text, &[r#"<polygon points="20,0 40,0 30,20""#]);
    assert!(["<script", "<b>", "<i>"].iter().all(|tag| !text.contains(tag)), "{text}");
    // The painter parses the same elements.
    folder.run(&["render", "game.zrf", "--coordinates", "-o", "out.png"]).succeeds();
}

#[test]
fn an_svg_holds_each_bitmap_once() {
    let folder = Folder::with_pictures(&edited(PAIR, "(Man a1)", "(Man a1 b1)"));
    let text = svg(&folder, &["game.zrf"]);
    assert_eq!((text.matches("data:image/png").count(), text.matches("<use ").count()), (2, 3));
}

#[test]
fn a_saved_game_becomes_an_animation() {
    let folder = Folder::with_pictures(&edited(PAIR, "(turn-order White Black)", "(turn-order White)"));
    folder.repl(&["game.zrf"], "a1-b1\nb1-a1\nsave game.zsg\n").succeeds();
    folder.run(&["render", "game.zsg", "-o", "out.gif", "--delay", "300ms"]).succeeds();
    let decoder = GifDecoder::new(Cursor::new(fs::read(folder.path("out.gif")).unwrap())).unwrap();
    let seen = |frame: image::Frame| {
        let colours = [LEFT, RIGHT].map(|at| frame.buffer()[at].to_rgb());
        (colours, std::time::Duration::from(frame.delay()).as_millis())
    };
    let frames: Vec<_> = decoder.into_frames().map(|frame| seen(frame.unwrap())).collect();
    assert_eq!(frames, [([RED, BLUE], 300), ([BLUE, RED], 300), ([RED, BLUE], 1200)]);
}

#[test]
fn a_contact_sheet_names_each_piece() {
    let text = svg(&Folder::empty(), &["janus", "--sheet"]);
    assert_contains(&text, &[">King</text>", ">Janus</text>"]);
    assert_eq!(text.matches("<symbol ").count(), 14);
}

#[test]
fn an_unknown_format_is_wrong_usage() {
    let folder = Folder::empty();
    folder.run(&["render", "chess", "-o", "out.jpg"]).exits(2).reports(&[".png, .svg or .gif"]);
    assert!(!folder.path("out.jpg").exists());
}
