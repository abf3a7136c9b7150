//! Reads the files of cases.

use std::fs;
use std::path::{Path, PathBuf};

const FOLDER: &str = "tests/cases/language";
const PRELUDE: &str = "prelude.txt";

#[derive(Default)]
pub struct Case {
    pub path: String,
    pub line: usize,
    pub name: String,
    pub prelude: String,
    pub rules: String,
    /// The path and text of each further file.
    pub files: Vec<(String, String)>,
    pub steps: Vec<Step>,
}

pub struct Step {
    pub line: usize,
    pub directive: String,
    pub argument: String,
}

impl Case {
    /// The atoms and strings of the case's own rules, without comments.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let sections = self.steps.iter().filter(|step| step.directive == "with").map(|step| &step.argument);
        let texts = self.files.iter().map(|(_, text)| text).chain([&self.rules]).chain(sections);
        let code = texts.flat_map(|text| text.lines()).filter_map(|line| line.split(';').next());
        code.flat_map(|line| line.split('"').enumerate()).flat_map(|(index, part)| {
            let is_string = index % 2 == 1;
            part.split(move |letter| !is_string && " ()".contains(letter))
        })
    }
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(FOLDER)
}

pub fn prelude() -> String {
    fs::read_to_string(folder().join(PRELUDE)).unwrap()
}

pub fn all() -> Vec<Case> {
    let entries = fs::read_dir(folder()).unwrap();
    let mut names: Vec<String> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name.ends_with(".txt") && name != PRELUDE);
    names.sort();
    let prelude = prelude();
    let read = |name: &String| {
        parse(&format!("{FOLDER}/{name}"), &fs::read_to_string(folder().join(name)).unwrap(), &prelude)
    };
    names.iter().flat_map(read).collect()
}

pub fn parse(path: &str, text: &str, prelude: &str) -> Vec<Case> {
    let mut prelude = prelude.to_owned();
    let mut cases: Vec<Case> = Vec::new();
    for (line, text) in (1..).zip(text.lines()) {
        if let Some(name) = text.strip_prefix("===") {
            let (path, name) = (path.to_owned(), name.trim().to_owned());
            cases.push(Case { path, line, name, prelude: prelude.clone(), ..Case::default() });
            continue;
        }
        let Some(case) = cases.last_mut() else {
            assert!(!text.starts_with('>'), "{path}:{line}: this step belongs to no case");
            prelude.extend([text, "\n"]);
            continue;
        };
        if let Some(name) = text.strip_prefix("---") {
            case.files.push((name.trim().to_owned(), String::new()));
        } else if let Some(step) = text.strip_prefix('>').map(str::trim) {
            let (directive, argument) = step.split_once(' ').unwrap_or((step, ""));
            match case.steps.last_mut() {
                Some(previous) if directive == "|" => previous.argument.extend([" ", step]),
                _ => case.steps.push(Step { line, directive: directive.into(), argument: argument.into() }),
            }
        } else {
            case.files.last_mut().map_or(&mut case.rules, |(_, file)| file).extend([text, "\n"]);
        }
    }
    assert!(!cases.is_empty(), "{path} has no case");
    cases
}
