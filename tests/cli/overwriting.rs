//! Nobody's work is replaced or dropped unasked.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::canvas::PAIR;
use crate::games::{RACE, saved_race};
use crate::support::{Folder, assert_contains};

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn earlier_work_is_replaced_only_with_force() {
    for (line, file) in [
        ("playtest game.zrf --games 1 --results run.json", "run.json"),
        ("playtest game.zrf --games 1 --ladder 0 --report run.html", "run.html"),
        ("playtest game.zrf --games 1 --seed 7 --save games", "games/seed-7-game-1.zsg"),
        ("solve game.zrf --save found", "found.zsg"),
        ("generate a-maze 7 -o maze.zrf", "maze.zrf"),
    ] {
        let folder = Folder::with_game(RACE);
        folder.write(file, "precious");
        folder.run(&words(line)).fails().reports(&["already exists", "--force"]);
        assert_eq!(folder.read(file), "precious");
        folder.run(&words(&format!("{line} --force"))).succeeds();
        assert_ne!(folder.read(file), "precious");
    }
}

#[test]
fn nothing_replaces_a_file_that_the_command_reads() {
    let folder = Folder::with_game(RACE);
    folder.write_zip("pack.zip", &[("game.zrf", RACE), ("ReadMe.txt", "by the author")]);
    folder.write("game.zsg", saved_race("game.zrf", &[]));
    folder.write("pair.zrf", PAIR);
    folder.run(&words("render game.zrf -o board.png")).succeeds();
    folder.write("Images/board.png", std::fs::read(folder.path("board.png")).unwrap());
    folder.run(&words("playtest game.zrf --games 1 --results run.json")).succeeds();
    for line in [
        "pack pack.zip -o ./pack.zip",
        "solve game.zsg --save game.zsg",
        "merge run.json --results run.json",
        "render pair.zrf -o Images/board.png",
    ] {
        folder.run(&words(&format!("{line} --force"))).fails().reports(&["this command reads it"]);
    }
}

#[test]
fn a_prompt_does_not_save_over_what_another_has_saved_since() {
    let folder = Folder::with_game(RACE);
    let mut command = folder.command(&["repl", "game.zrf"]);
    let mut first =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (first.stdin.take().unwrap(), BufReader::new(first.stdout.take().unwrap()));
    writeln!(input, "save shared").unwrap();
    output.read_line(&mut String::new()).unwrap();

    folder.repl(&["shared.zsg"], "b2\nsave\n").succeeds();
    writeln!(input, "a2\nsave").unwrap();
    drop(input);
    assert_contains(
        str::from_utf8(&first.wait_with_output().unwrap().stderr).unwrap(),
        &["has been changed"],
    );
    assert_contains(&folder.read("shared.zsg"), &["b1 - b2"]);
}

#[test]
fn quitting_keeps_an_unsaved_game() {
    let folder = Folder::empty();
    folder.repl(&["chess"], "quit\n").succeeds();
    folder.repl(&["chess"], "e4\nsave mine\nquit\n").succeeds();
    assert!(!folder.path("kept").exists());
    for (first, file) in [("e4", "chess.zsg"), ("d4", "chess-2.zsg")] {
        folder.repl(&["chess"], &format!("{first}\nquit\n")).succeeds().reports(&["zrf play", file]);
        assert_eq!(folder.fen(&[&format!("kept/{file}")]), folder.fen(&["chess", "--moves", first]));
    }
}

#[test]
fn fmt_leaves_the_shadows_of_macos_alone() {
    let folder = Folder::with_game(RACE);
    for shadow in ["__MACOSX/._game.zrf", "._game.zrf"] {
        folder.write(shadow, "\0\x05\x16\x07   Mac OS X");
        folder.run(&["fmt", "."]).succeeds();
        assert_eq!(folder.read(shadow), "\0\x05\x16\x07   Mac OS X");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn undo_and_redo_take_memory_in_step_with_the_game() {
    let folder = Folder::empty();
    folder.write(
        "game.zrf",
        crate::support::edited(RACE, "(step n)))", "(step n) (step s))) (repetition (count 0))"),
    );
    let lines = "a1-a2\nc3-c2\na2-a1\nc2-c3\n".repeat(1000) + "undo 4000\nredo 4000\nsave game\n";
    crate::support::Run::of(folder.command_after("ulimit -d 600000", &["repl", "game.zrf"]), &lines)
        .succeeds();
    assert_eq!(folder.json(&["replay", "game.zsg"])["played"], 4000);
}
