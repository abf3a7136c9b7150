//! The `console` blocks of the manual, which have commands after `$ `, lines for the prompt after `> `, and
//! what they print. With `UPDATE_DOCS=1`, that output is written afresh.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Folder, Run, edited, sorted};

const TYPED: &str = "> ";

/// The tutorial has a test of its own, which writes the reader's file as it goes.
#[test]
fn every_page_shows_what_is_printed() {
    let has_transcript = |name: &String| fs::read_to_string(project(name)).unwrap().contains("```console");
    let mut names: Vec<String> = pages().into_iter().filter(has_transcript).collect();
    names.retain(|name| name != "docs/tutorial.md");
    assert!(!names.is_empty());
    names.iter().for_each(|name| check_transcripts(name, |_, _| {}));
}

/// The README, and the pages in docs/.
pub fn pages() -> Vec<String> {
    let files = fs::read_dir(project("docs")).unwrap().map(|file| file.unwrap().file_name());
    let files = files.map(|name| format!("docs/{}", name.display())).filter(|name| name.ends_with(".md"));
    sorted(files.chain(["README.md".to_owned()]).collect())
}

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Some prose, and the fenced block that follows it.
pub struct Passage<'a> {
    pub prose: &'a str,
    pub language: &'a str,
    pub block: &'a str,
}

pub fn passages(page: &str) -> Vec<Passage<'_>> {
    let pieces: Vec<&str> = page.split("```").collect();
    let passages = pieces.chunks(2).map(|pair| {
        let (language, block) = pair.get(1).and_then(|fenced| fenced.split_once('\n')).unwrap_or_default();
        Passage { prose: pair[0], language, block }
    });
    passages.collect()
}

/// Runs a page's blocks in one folder, which `prepare` may change before each passage.
pub fn check_transcripts(name: &str, mut prepare: impl FnMut(&Passage, &Folder)) {
    let (page, folder) = (fs::read_to_string(project(name)).unwrap(), Folder::empty());
    assert!(page.contains("```console\n$ zrf "), "{name} has no transcript");
    let (mut fresh, mut stale) = (page.clone(), String::new());
    for passage in passages(&page) {
        prepare(&passage, &folder);
        if passage.language == "console" {
            let found = transcript(&folder, passage.block);
            if timeless(&found) != timeless(passage.block) {
                let shown = format!("{}```console\n{}```", passage.prose, passage.block);
                fresh = edited(&fresh, &shown, &format!("{}```console\n{found}```", passage.prose));
                stale += &format!("\nshown:\n{}\nfound:\n{found}", passage.block);
            }
        }
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return drop(
            zrf_package::write_atomically(&project(name), fresh.as_bytes(), zrf_package::Existing::Replace)
                .unwrap(),
        );
    }
    assert!(stale.is_empty(), "{stale}\nRun this test with UPDATE_DOCS=1, and read {name} again.");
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
            assert!(!line.starts_with("$ "), "only `zrf` can be run, not: {line}");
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
pub fn arguments(command: &str) -> Vec<&str> {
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
