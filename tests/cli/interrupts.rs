//! Ctrl-C in the commands that take long. Those that have found something tell it, and none leaves half a file.
#![cfg(target_os = "linux")]

use std::fs;
use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::games::RACE;
use crate::support::{Folder, assert_contains, sorted};

/// Turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(120);

fn wait_until(mut holds: impl FnMut() -> bool) -> bool {
    let began = Instant::now();
    while began.elapsed() < PATIENCE {
        if holds() {
            return true;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    false
}

/// Sends Ctrl-C once the process `is_ready`, and returns how it ended and all that it printed.
fn interrupt(folder: &Folder, line: &str, is_ready: impl Fn(u32) -> bool) -> (ExitStatus, String) {
    // Tests that run in the background ignore Ctrl-C, and so would zrf. A handler is not inherited.
    signal_hook::flag::register_conditional_default(Signal::SIGINT as i32, Arc::new(true.into())).unwrap();
    let (mut output, writer) = std::io::pipe().unwrap();
    let args: Vec<&str> = line.split(' ').chain(["--threads", "1", "--seed", "1"]).collect();
    let mut child = folder
        .command(&args)
        .stdin(Stdio::null())
        .stdout(writer.try_clone().unwrap())
        .stderr(writer)
        .spawn()
        .unwrap();
    let id = child.id();
    let has_ended = wait_until(|| is_ready(id))
        && kill(Pid::from_raw(id as i32), Signal::SIGINT).is_ok()
        && wait_until(|| child.try_wait().unwrap().is_some());
    _ = child.kill();
    let (status, mut text) = (child.wait().unwrap(), String::new());
    output.read_to_string(&mut text).unwrap();
    assert!(has_ended, "`{line}` did not stop:\n{text}");
    (status, text)
}

fn catches_ctrl_c(id: u32) -> bool {
    let status = fs::read_to_string(format!("/proc/{id}/status")).unwrap();
    let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
    u64::from_str_radix(caught.trim(), 16).unwrap() & 1 << (Signal::SIGINT as u32 - 1) != 0
}

/// Whether it has had a tenth of a second of the processor, however busy that is.
fn is_at_work(id: u32) -> bool {
    let figures = fs::read_to_string(format!("/proc/{id}/stat")).unwrap();
    figures.split(' ').nth(13).unwrap().parse::<u32>().unwrap() >= 10
}

fn names(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path(".")).unwrap();
    sorted(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect())
}

#[test]
fn a_search_tells_what_it_has_found() {
    let folder = Folder::empty();
    for (line, code, said) in [
        ("best chess --time 1h", 0, "Score: "),
        ("solve chess --time 1h", 1, "it was stopped. There is no forced win for White within"),
        ("tune chess --games 1000000", 0, "Interrupted"),
    ] {
        let (status, text) = interrupt(&folder, line, |id| catches_ctrl_c(id) && is_at_work(id));
        assert_eq!(status.code(), Some(code), "{line}: {text}");
        assert_contains(&text, &[said]);
    }
}

#[test]
fn a_playtest_keeps_the_games_that_are_over() {
    let folder = Folder::with_game(RACE);
    let line = "playtest game.zrf --games 1000000000 --results r.json --save games";
    let has_saved_some = |_| fs::read_dir(folder.path("games")).is_ok_and(|games| games.count() > 3);
    let (status, text) = interrupt(&folder, line, has_saved_some);
    assert!(status.success() && text.contains("Interrupted after"), "{text}");
    assert!(folder.json(&["merge", "r.json"])["games"].as_u64() >= Some(2));
}

#[test]
fn a_playtest_with_no_game_over_keeps_the_earlier_results() {
    let folder = Folder::empty();
    folder.write("r.json", "precious");
    let (status, text) =
        interrupt(&folder, "playtest chess --player ai:1h --results r.json --force", catches_ctrl_c);
    assert_eq!(status.code(), Some(1), "{text}");
    assert_eq!(folder.read("r.json"), "precious");
}

#[test]
fn work_that_is_no_use_in_part_ends_at_once_and_keeps_the_old_file() {
    let folder = Folder::empty();
    folder.run(&["playtest", "chess", "--games", "1", "--seed", "1", "--save", "."]).succeeds();
    ["old.gif", "old.zrf"].iter().for_each(|name| folder.write(name, "precious"));
    let before = names(&folder);
    for line in [
        "perft chess 12",
        "generate a-maze 15 --difficulty 30 -o old.zrf --force",
        "render seed-1-game-1.zsg --size 2000 -o old.gif",
    ] {
        let (status, text) = interrupt(&folder, line, is_at_work);
        assert_eq!((status.signal(), text.as_str()), (Some(Signal::SIGINT as i32), ""), "{line}");
        assert_eq!(names(&folder), before);
        assert_eq!([folder.read("old.gif"), folder.read("old.zrf")], ["precious"; 2]);
    }
}

#[test]
fn no_draft_is_left_by_a_command_that_is_busy_writing() {
    let folder = Folder::empty();
    (1000..3000).for_each(|number| folder.write(&format!("{number}.zrf"), "( a )"));
    let before = names(&folder);
    for _ in 0..5 {
        folder.write("1000.zrf", "( a )");
        interrupt(&folder, "fmt .", |_| folder.read("1000.zrf") == "(a)\n");
        assert_eq!(names(&folder), before);
    }
}
