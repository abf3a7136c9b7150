//! The `zrf` commands in the `sh` blocks of the manual, which show no output. Each must succeed.

use std::fs;

use crate::support::{Folder, Run};
use crate::transcripts::{arguments, pages, passages, project};

/// A command that has all the words of a row is not run, for the reason beside them. Its options must
/// still be ones that `zrf` takes.
const NOT_RUN: [(&[&str], &str); 7] = [
    (&["serve"], "it runs until it is stopped"),
    (&["xboard:"], "it needs another program"),
    (&["tune"], "it is long"),
    (&["learn"], "it is long"),
    (&["playtest", "--player ai"], "it is long"),
    (&["merge"], "it needs the results of long playtests"),
    (&["~/"], "it would write to the home folder"),
];

#[test]
fn every_command_in_the_manual_works() {
    let mut count = 0;
    for name in pages() {
        let (page, folder) = (fs::read_to_string(project(&name)).unwrap(), Folder::empty());
        let blocks = passages(&page).into_iter().filter(|passage| passage.language == "sh");
        for line in blocks.flat_map(|passage| passage.block.lines()).filter(|line| line.starts_with("zrf ")) {
            println!("{name}: {line}");
            run(&folder, line["zrf ".len()..].split(" #").next().unwrap());
            count += 1;
        }
    }
    assert!(count > 30, "only {count} commands were found");
}

/// A prompt gets no input, and so ends at once. Output is never redirected.
fn run(folder: &Folder, line: &str) {
    let command = line.split(['>', '|']).next().unwrap();
    let (command, input) =
        command.split_once('<').map_or((command, None), |(left, file)| (left, Some(file.trim())));
    let mut args = arguments(command);
    if let Some((_, reason)) =
        NOT_RUN.iter().find(|(words, _)| words.iter().all(|word| command.contains(word)))
    {
        println!("  not run: {reason}");
        args.push("--help");
    } else {
        let words = args.windows(2).map(|pair| (pair[0], pair[1])).chain(input.map(|name| ("<", name)));
        for (before, name) in words.filter(|&(before, name)| before != "-o" && !folder.path(name).exists()) {
            provide(folder, before, name);
        }
    }
    Run::of(folder.command(&args), &input.map(|name| folder.read(name)).unwrap_or_default()).succeeds();
}

/// Makes a file of the reader's own, if that is what a word names after the one `before` it.
fn provide(folder: &Folder, before: &str, name: &str) {
    let rules = include_str!("../../examples/hexapawn.zrf");
    if name.starts_with("examples/") {
        folder.write(name, fs::read(project(name)).unwrap());
    } else if name.ends_with(".zrf") {
        folder.write(name, rules);
    } else if name.ends_with('/') {
        folder.write(&format!("{name}game.zrf"), rules);
    } else if before == "--images" {
        folder.run(&["pack", "tic-tac-toe", "--pictures-only", "-o", name]).succeeds();
    } else if name.ends_with(".zip") {
        folder.run(&["pack", "tic-tac-toe", "-o", name]).succeeds();
    } else if name.ends_with(".zsg") {
        folder.repl(&["tic-tac-toe"], &format!("b2\nsave {name}\n")).succeeds();
    }
}
