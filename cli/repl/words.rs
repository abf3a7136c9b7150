//! Reading a command's arguments.

use std::path::PathBuf;

use zrf_game::Error;
use zrf_rules::{Id, Names};
use zrf_syntax::{did_you_mean, excerpt};

/// Words are set apart by spaces, or stand in double quotation marks.
pub fn split(text: &str) -> Vec<&str> {
    let parts = text.split('"').enumerate();
    parts
        .flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() })
        .collect()
}

pub fn name<I: Id>(names: &Names<I>, word: &str) -> Result<I, Error> {
    let word = word.trim_matches('"');
    names.find_loosely(word).ok_or_else(|| {
        Error::new(format!("unknown {} `{}`", I::NOUN, excerpt(word)), did_you_mean(word, names.names()))
    })
}

pub fn count(word: &str) -> Result<u32, Error> {
    word.parse().map_err(|_| Error::new(format!("`{}` is not a count, or is too large", excerpt(word)), None))
}

/// All of the text is one path, in which a leading `~` is the home folder.
pub fn path(text: &str) -> PathBuf {
    let path = PathBuf::from(text.trim_matches('"'));
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(inside), Some(home)) => home.join(inside),
        _ => path,
    }
}

/// The options of a command, which are written as on the command line.
pub fn options<T: clap::Parser>(command: &str, text: &str) -> Result<T, Error> {
    T::try_parse_from(split(text)).map_err(|error| {
        let text = error.to_string();
        let first = text.lines().next().unwrap_or_default().trim_start_matches("error: ");
        Error::new(first, format!("`help {command}` lists the options"))
    })
}

#[test]
fn quotation_marks_keep_a_name_whole() {
    assert_eq!(split(r#" White  "Flying Dragon" a1"#), ["White", "Flying Dragon", "a1"]);
}
