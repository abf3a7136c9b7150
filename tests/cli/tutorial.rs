//! docs/tutorial.md against its stages in examples/tutorial. With `UPDATE_DOCS=1`, the output that the
//! page shows is written afresh.
//!
//! A link to a stage makes that file the reader's `raid.zrf` from there on. A `lisp` block quotes the
//! stage. A `console` block has commands after `$ `, lines for the prompt after `> `, and what they print.
//! `<!-- with: OLD => NEW -->` puts a mistake into the file for the next `console` block.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Folder, Run, edited, sorted};

const STAGE_LINK: &str = "](../examples/tutorial/";
const TYPED: &str = "> ";

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn stage(name: &str) -> String {
    fs::read_to_string(project("examples/tutorial").join(name)).unwrap()
}

/// Some prose, and the fenced block that follows it.
struct Passage<'a> {
    prose: &'a str,
    language: &'a str,
    block: &'a str,
}

impl Passage<'_> {
    fn stage(&self) -> Option<&str> {
        self.prose.rsplit_once(STAGE_LINK)?.1.split(')').next()
    }

    fn mistake(&self) -> Option<(&str, &str)> {
        self.prose.split_once("<!-- with: ")?.1.split_once(" -->")?.0.split_once(" => ")
    }
}

fn passages(page: &str) -> Vec<Passage<'_>> {
    let pieces: Vec<&str> = page.split("```").collect();
    let passages = pieces.chunks(2).map(|pair| {
        let (language, block) = pair.get(1).and_then(|fenced| fenced.split_once('\n')).unwrap_or_default();
        Passage { prose: pair[0], language, block }
    });
    passages.collect()
}

/// A line of code without its indent, and without the brackets that close what stands around it.
fn gist(line: &str) -> &str {
    line.trim().trim_end_matches(')')
}

fn gists(code: &str) -> Vec<&str> {
    code.lines().map(gist).filter(|line| !line.is_empty()).collect()
}

#[test]
fn the_code_shown_is_just_what_each_stage_adds() {
    let page = fs::read_to_string(project("docs/tutorial.md")).unwrap();
    let mut stages: Vec<(String, String)> = Vec::new();
    for passage in passages(&page) {
        stages.extend(passage.stage().map(|name| (name.to_owned(), String::new())));
        if passage.language == "lisp" {
            let (name, shown) = stages.last_mut().expect("code is shown before any stage");
            let (code, quoted) = (stage(name), gists(passage.block));
            assert!(
                gists(&code).windows(quoted.len()).any(|lines| lines == quoted),
                "{name} lacks:\n{}",
                passage.block
            );
            let (opened, closed) = (passage.block.matches('(').count(), passage.block.matches(')').count());
            assert_eq!(opened, closed, "these brackets do not balance:\n{}", passage.block);
            *shown += passage.block;
        }
    }
    let mut before = String::new();
    for (name, shown) in &stages {
        let code = stage(name);
        for line in gists(&code) {
            assert!(
                gists(&before).contains(&line) || gists(shown).contains(&line),
                "{name}: `{line}` is never shown"
            );
        }
        before = code;
    }
    let files = fs::read_dir(project("examples/tutorial")).unwrap();
    let files = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    assert_eq!(stages.into_iter().map(|(name, _)| name).collect::<Vec<_>>(), sorted(files.collect()));
}

#[test]
fn the_commands_print_what_is_shown() {
    let path = project("docs/tutorial.md");
    let (page, folder) = (fs::read_to_string(&path).unwrap(), Folder::empty());
    let (mut rules, mut fresh) = (String::new(), page.clone());
    let mut stale = String::new();
    for passage in passages(&page) {
        rules = passage.stage().map_or(rules, stage);
        if passage.language == "console" {
            folder.write(
                "raid.zrf",
                passage.mistake().map_or(rules.clone(), |(old, new)| edited(&rules, old, new)),
            );
            let found = transcript(&folder, passage.block);
            if timeless(&found) != timeless(passage.block) {
                let shown = format!("{}```console\n{}```", passage.prose, passage.block);
                fresh = edited(&fresh, &shown, &format!("{}```console\n{found}```", passage.prose));
                stale += &format!("\nshown:\n{}\nfound:\n{found}", passage.block);
            }
        }
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return zrf_package::write_atomically(&path, fresh.as_bytes()).unwrap();
    }
    assert!(
        stale.is_empty(),
        "{stale}\nRun `UPDATE_DOCS=1 cargo test --test cli tutorial`, and read the page again."
    );
}

/// Runs a block's commands, and gives the block as it should be.
fn transcript(folder: &Folder, block: &str) -> String {
    let (mut transcript, mut args, mut typed, mut printed) =
        (String::new(), Vec::new(), String::new(), (0, 0));
    for line in block.lines() {
        if let Some(command) = line.strip_prefix("$ zrf ") {
            (args, typed, printed) = (arguments(command), String::new(), (0, 0));
        } else if let Some(input) = line.strip_prefix(TYPED) {
            typed.extend([input, "\n"]);
        } else {
            continue;
        }
        // A session is run again for each line, which shows what that line added.
        let Run { stdout, stderr, .. } = Run::of(folder.command(&args), &typed);
        let output = format!("{line}\n{}{}", &stderr[printed.1..], &stdout[printed.0..]);
        transcript.extend(output.lines().flat_map(|line| [line.trim_end(), "\n"]));
        printed = (stdout.len(), stderr.len());
    }
    transcript
}

/// Splits a command at spaces, but not within double quotes.
fn arguments(command: &str) -> Vec<&str> {
    let parts = command.split('"').enumerate();
    parts
        .flat_map(|(index, part)| part.split(move |letter| index % 2 == 0 && letter == ' '))
        .filter(|word| !word.is_empty())
        .collect()
}

/// The words of a text but for its timings, such as the number in `0.01 s`.
fn timeless(text: &str) -> Vec<&str> {
    let words: Vec<&str> = text.split([' ', '\n']).collect();
    let is_timing = |index: usize| words.get(index + 1) == Some(&"s") && words[index].parse::<f64>().is_ok();
    (0..words.len()).filter(|&index| !is_timing(index)).map(|index| words[index]).collect()
}
