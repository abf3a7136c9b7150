//! Completions, manual pages and signals.

use crate::support::{Folder, assert_contains};

#[test]
fn each_shell_gets_the_commands_and_their_options() {
    let folder = Folder::empty();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        folder.run(&["completions", shell]).succeeds().prints(&["playtest", "max-moves", "variant"]);
    }
    folder.run(&["completions", "csh"]).exits(2).reports(&["bash", "zsh"]);
}

#[test]
fn every_page_that_the_manual_names_is_written() {
    let folder = Folder::empty();
    let main = folder.run(&["man"]).succeeds().prints(&[".TH zrf 1", r"zrf\-solve(1)"]).stdout;
    folder.run(&["man", "-o", "share/man1"]).succeeds();
    assert_eq!(folder.read("share/man1/zrf.1"), main);
    for name in main.lines().filter_map(|line| line.strip_suffix("(1)")) {
        assert_contains(&folder.read(&format!("share/man1/{}.1", name.replace('\\', ""))), &[".SH SYNOPSIS"]);
    }
    assert_contains(&folder.read("share/man1/zrf-solve.1"), &[r"\-\-within"]);
    folder.run(&["man", "-o", "share/man1/zrf.1"]).fails().reports(&["cannot make share/man1/zrf.1"]);
}
