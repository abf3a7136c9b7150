//! A full disk, a read-only folder or a closed pipe ends each command cleanly, and loses nothing.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::games::{RACE, saved_race};
use crate::support::{Folder, Run};

fn contents(folder: &Folder) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let paths = fs::read_dir(folder.path(".")).unwrap().map(|entry| entry.unwrap().path());
    crate::support::sorted(paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect())
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// Runs each command that writes a file, in such a way that it cannot.
#[track_caller]
fn assert_no_write_does_harm(hinder: impl Fn(&Folder, &[&str]) -> Command, cause: &str) {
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
        ("playtest game.zrf --games 2 --player random --results old.json --force", "old.json"),
        ("playtest game.zrf --games 1 --seed 1 --save .", "./seed-1-game-1.zsg"),
        ("solve game.zrf --save old --force", "old.zsg"),
        ("man -o .", "./zrf.1"),
        ("repl game.zrf", "old.zsg"),
    ] {
        let run = Run::of(hinder(&folder, &words(line)), "save! old\n");
        set_mode(&folder, ".", 0o700);
        run.fails().reports(&[&format!("cannot write {file}: {cause}")]);
        assert!(contents(&folder) == before, "`{line}` changed the folder");
    }
}

fn set_mode(folder: &Folder, name: &str, mode: u32) {
    fs::set_permissions(folder.path(name), Permissions::from_mode(mode)).unwrap();
}

/// No file may grow past 0 bytes, which fails as a full disk does.
const NO_ROOM: &str = "trap '' XFSZ; ulimit -f 0";

#[test]
fn a_full_disk_keeps_the_old_file_and_leaves_no_other() {
    assert_no_write_does_harm(|folder, args| folder.command_after(NO_ROOM, args), "");
}

#[test]
fn a_solution_that_cannot_be_saved_is_still_printed() {
    let folder = Folder::with_game(RACE);
    let command = folder.command_after(NO_ROOM, &words("solve game.zrf --save found"));
    Run::of(command, "").fails().prints(&["White wins"]);
}

#[test]
fn a_read_only_folder_is_left_as_it_is() {
    const NOBODY: u32 = 65534;
    // Permissions do not bind root, so then another user runs zrf, from where that user can reach it.
    let (home, built) = (Folder::empty(), env!("CARGO_BIN_EXE_zrf"));
    let zrf = home.path("zrf");
    fs::hard_link(built, &zrf).or_else(|_| fs::copy(built, &zrf).map(drop)).unwrap();
    set_mode(&home, ".", 0o555);
    let is_root = fs::write(home.path("probe"), "").is_ok();
    set_mode(&home, ".", 0o755);
    let hinder = |folder: &Folder, args: &[&str]| {
        contents(folder).iter().for_each(|(path, _)| set_mode(folder, path.to_str().unwrap(), 0o644));
        set_mode(folder, ".", 0o555);
        let mut command = Command::new(&zrf);
        command.args(args).current_dir(folder.path(".")).env_remove("ZRF_LIBRARY");
        if is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    };
    assert_no_write_does_harm(hinder, "Permission denied");
}

#[test]
fn a_read_only_file_is_not_replaced_and_is_noticed_before_long_work() {
    let folder = Folder::with_game(RACE.replace("\n  ", "\n"));
    for name in ["old.json", "old.zsg"] {
        folder.write(name, "precious");
    }
    let before = contents(&folder);
    for (line, file) in [
        ("fmt game.zrf", "game.zrf"),
        ("playtest chess --player ai:1h --results old.json --force", "old.json"),
        ("solve chess --time 1h --save old --force", "old.zsg"),
    ] {
        set_mode(&folder, file, 0o444);
        folder.run(&words(line)).fails().reports(&[&format!("cannot write {file}: it is read-only")]);
    }
    assert!(contents(&folder) == before);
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
