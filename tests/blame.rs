//! How often a bracket or quotation mark that is removed or added at a seeded place is blamed there.
//!
//! To measure it on other people's games: `ZRF_GAMES=folder cargo test --test blame -- --ignored --nocapture`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use zrf_package::{Package, Store, has_extension};
use zrf_rules::RulesFile;
use zrf_syntax::{File, Report, comments, decode};

/// How many lines away still counts as near.
const NEAR: usize = 3;

/// Each slip: its name, the mark that it starts from, and what that becomes.
const SLIPS: [(&str, char, &str); 5] = [
    ("missing )", ')', ""),
    ("surplus )", ')', "))"),
    ("missing (", '(', ""),
    ("surplus (", '(', "(("),
    ("missing \"", '"', ""),
];

#[derive(Clone, Copy, Default)]
struct Tally {
    tried: usize,
    exact: usize,
    near: usize,
}

fn complaints(store: &Store, path: &Path, text: &str) -> Vec<Report> {
    let file = File { path: path.to_owned(), bytes: text.into() };
    RulesFile::read(file, &Package { store, main: path })
        .map_or_else(|error| vec![*error], |file| file.warnings())
}

/// Where a mark stands outside comments and strings, each with the lines that may be blamed for it:
/// its own, or for a quotation mark those of its string.
fn marks(text: &str, wanted: char) -> Vec<(usize, (usize, usize))> {
    let mut comments = comments(text).into_iter().peekable();
    let (mut marks, mut string, mut line) = (Vec::new(), None, 1);
    for (at, letter) in text.char_indices() {
        line += usize::from(letter == '\n');
        while comments.next_if(|comment| comment.end <= at).is_some() {}
        match (letter, string) {
            _ if comments.peek().is_some_and(|comment| comment.contains(&at)) => {}
            ('"', None) => string = Some((at, line)),
            ('"', Some((start, first))) => {
                marks.extend([start, at].map(|at| (at, (first, line))).into_iter().filter(|_| wanted == '"'));
                string = None;
            }
            (_, None) if letter == wanted => marks.push((at, (line, line))),
            _ => {}
        }
    }
    marks
}

fn measure(paths: &[PathBuf], trials: usize) -> [Tally; 5] {
    let store = Store::default();
    let mut tallies = [Tally::default(); 5];
    for path in paths {
        let text = decode(&store.read(path).unwrap().bytes);
        if !complaints(&store, path, &text).is_empty() {
            continue;
        }
        for ((name, mark, becomes), tally) in SLIPS.into_iter().zip(&mut tallies) {
            let marks = marks(&text, mark);
            for trial in 0..trials.min(marks.len()) {
                let mut seed = DefaultHasher::new();
                (name, trial, text.len()).hash(&mut seed);
                let (at, (first, last)) = marks[seed.finish() as usize % marks.len()];
                let broken = format!("{}{becomes}{}", &text[..at], &text[at + 1..]);
                let blamed =
                    complaints(&store, path, &broken).into_iter().next().and_then(|report| report.location);
                let line =
                    blamed.filter(|blamed| blamed.source.path == *path).map(|at| at.line_and_column().0);
                let distance = line.map_or(usize::MAX, |line| line.abs_diff(line.clamp(first, last)));
                tally.tried += 1;
                tally.exact += usize::from(distance == 0);
                tally.near += usize::from(distance <= NEAR);
                if distance > NEAR {
                    eprintln!("{}:{first}: {name} blamed on {line:?}", path.display());
                }
            }
        }
    }
    for ((name, ..), Tally { tried, exact, near }) in SLIPS.into_iter().zip(tallies) {
        let share = |count: usize| 100.0 * count as f64 / tried as f64;
        println!("{name}: {:.1}% on the line, {:.1}% within {NEAR}, of {tried}", share(exact), share(near));
    }
    tallies
}

fn rules_files(folder: &Path) -> Vec<PathBuf> {
    let paths = Store::default().files_in(folder).unwrap();
    paths.into_iter().filter(|path| has_extension(path, "zrf")).collect()
}

#[test]
fn slips_in_the_built_in_games_are_blamed_where_they_are() {
    for Tally { tried, exact, near } in measure(&rules_files(Path::new("rules")), 12) {
        assert!(
            tried > 100 && exact * 100 >= tried * 85 && near * 100 >= tried * 92,
            "{exact} and {near} of {tried}"
        );
    }
}

#[test]
#[ignore = "needs a folder of games in ZRF_GAMES"]
fn slips_in_other_games_are_mostly_blamed_nearby() {
    let folder = PathBuf::from(std::env::var_os("ZRF_GAMES").expect("ZRF_GAMES names a folder"));
    for Tally { tried, near, .. } in measure(&rules_files(&folder), 2) {
        assert!(near * 2 > tried, "{near} of {tried}");
    }
}
