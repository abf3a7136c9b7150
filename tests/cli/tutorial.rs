//! docs/tutorial.md against its stages in examples/tutorial.
//!
//! A link to a stage makes that file the reader's `raid.zrf` from there on. A `lisp` block quotes the
//! stage. `<!-- with: OLD => NEW -->` puts a mistake into the file for the next `console` block.

use std::fs;

use crate::support::{edited, sorted};
use crate::transcripts::{Passage, check_transcripts, passages, project};

const STAGE_LINK: &str = "](../examples/tutorial/";

fn stage(name: &str) -> String {
    fs::read_to_string(project("examples/tutorial").join(name)).unwrap()
}

impl Passage<'_> {
    fn stage(&self) -> Option<&str> {
        self.prose.rsplit_once(STAGE_LINK)?.1.split(')').next()
    }

    fn mistake(&self) -> Option<(&str, &str)> {
        self.prose.split_once("<!-- with: ")?.1.split_once(" -->")?.0.split_once(" => ")
    }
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
    let mut rules = String::new();
    check_transcripts("docs/tutorial.md", |passage, folder| {
        if let Some(name) = passage.stage() {
            rules = stage(name);
        }
        folder.write(
            "raid.zrf",
            passage.mistake().map_or(rules.clone(), |(old, new)| edited(&rules, old, new)),
        );
    });
}
