//! A full disk or a closed pipe ends each command cleanly, and loses nothing.
#![cfg(unix)]

use std::fs;

use crate::games::{RACE, saved_race};
use crate::support::{Folder, Run};

fn contents(folder: &Folder) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let paths = fs::read_dir(folder.path(".")).unwrap().map(|entry| entry.unwrap().path());
    crate::support::sorted(paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect())
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn a_failed_write_keeps_the_old_file_and_leaves_no_other() {
    let folder = Folder::with_game(RACE.replace("\n  ", "\n"));
    folder.write("game.zsg", saved_race("game.zrf", &["1. Man a1 - a2"]));
    for ending in ["png", "gif", "json", "zsg"] {
        folder.write(&format!("old.{ending}"), "precious");
    }
    let before = contents(&folder);
    for (line, file) in [
        ("render game.zrf -o old.png", "old.png"),
        ("render game.zsg -o old.gif", "old.gif"),
        ("pack game.zrf -o new.zip", "new.zip"),
        ("new fresh", "fresh.zrf"),
        ("fmt game.zrf", "game.zrf"),
        ("generate a-maze 7 --seed 1 -o new.zrf", "new.zrf"),
        ("playtest game.zrf --games 2 --player random --results old.json", "old.json"),
        ("repl game.zrf", "old.zsg"),
    ] {
        // No file may grow past 0 bytes, which fails as a full disk does.
        let command = folder.command_after("trap '' XFSZ; ulimit -f 0", &words(line));
        Run::of(command, "save! old\n").fails().reports(&[&format!("cannot write {file}")]);
        assert!(contents(&folder) == before, "`{line}` changed the folder");
    }
}

const PRINTING: [&str; 9] = [
    "list",
    "show game.zrf",
    "check game.zrf",
    "moves game.zrf",
    "best game.zrf --depth 1",
    "playtest game.zrf --games 2 --player random",
    "expand game.zrf",
    "doc add",
    "repl game.zrf",
];

#[test]
fn a_closed_pipe_is_no_fault() {
    let folder = Folder::with_game(RACE);
    folder.write("input", "moves\n");
    for line in PRINTING {
        let (_, writer) = std::io::pipe().unwrap();
        let mut command = folder.command(&words(line));
        command.stdin(fs::File::open(folder.path("input")).unwrap());
        let status = command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(0), "{line}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn output_to_a_full_disk_is_an_error() {
    let folder = Folder::with_game(RACE);
    for line in PRINTING {
        let command = folder.command_after("exec >/dev/full", &words(line));
        Run::of(command, "moves\n").fails().reports(&["cannot write the output"]);
    }
}
