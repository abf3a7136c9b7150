//! What the reference is made of.

use crate::Example;
use crate::example::{PRACTICE, PRACTICE_TOPIC};

/// One file of `text/`, and one page of `docs/reference/`.
#[derive(Debug)]
pub struct Chapter {
    pub name: &'static str,
    pub title: &'static str,
    pub entries: Vec<Entry>,
}

/// A topic, or one or more keywords that are best explained together.
#[derive(Debug, Default)]
pub struct Entry {
    pub names: Vec<&'static str>,
    /// The groups of the table of keywords that it covers, by their nouns, the main one first.
    pub kinds: Vec<&'static str>,
    /// Only a topic has one.
    pub title: Option<&'static str>,
    pub is_extension: bool,
    pub syntax: Vec<&'static str>,
    pub parts: Vec<Part>,
    pub chapter: &'static str,
    /// Where it begins in its chapter's file.
    pub line: usize,
}

#[derive(Debug)]
pub enum Part {
    /// Text in which backquotes enclose code.
    Paragraph(Role, String),
    Example(Example),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Meaning,
    ListItem,
    Pitfall,
    /// Something that Zillions is known to do otherwise.
    Difference,
    /// A choice made where Zillions' behaviour is not documented.
    Guess,
}

impl Role {
    pub(crate) fn label(self) -> Option<&'static str> {
        match self {
            Role::Meaning | Role::ListItem => None,
            Role::Pitfall => Some("Take care:"),
            Role::Difference => Some("Unlike Zillions:"),
            Role::Guess => Some("Our guess:"),
        }
    }
}

impl Entry {
    pub fn is_topic(&self) -> bool {
        self.title.is_some()
    }

    /// The paragraphs that have this role.
    pub fn paragraphs(&self, wanted: Role) -> impl Iterator<Item = &str> {
        self.prose().filter(move |&(role, _)| role == wanted).map(|(_, text)| text)
    }

    pub fn examples(&self) -> impl Iterator<Item = &Example> {
        self.parts.iter().filter_map(|part| match part {
            Part::Example(example) => Some(example),
            Part::Paragraph(..) => None,
        })
    }

    /// Its first sentence.
    pub fn summary(&self) -> &str {
        let first = self.paragraphs(Role::Meaning).next().unwrap_or_default();
        first.find(". ").map_or(first, |end| &first[..=end])
    }

    /// What it is, as in "instruction, an extension".
    pub fn kind(&self) -> String {
        format!("{}{}", self.kinds[0], if self.is_extension { ", an extension" } else { "" })
    }

    /// Its names as a rules file writes them: those of options in quotes.
    pub(crate) fn written_names(&self) -> impl Iterator<Item = String> {
        let written =
            |name: &&str| if name.contains(' ') { format!("\"{name}\"") } else { (*name).to_owned() };
        self.names.iter().map(written)
    }

    /// Its parts as blocks of text, with each list as one. `write_code` is for the practice game.
    pub(crate) fn blocks(
        &self,
        write: impl Fn(&Part) -> String,
        write_code: impl Fn(&str) -> String,
    ) -> Vec<String> {
        let is_item = |part: &Part| matches!(part, Part::Paragraph(Role::ListItem, _));
        let runs = self.parts.chunk_by(|a, b| is_item(a) && is_item(b));
        let practice = (self.names == [PRACTICE_TOPIC]).then(|| write_code(PRACTICE));
        runs.map(|run| run.iter().map(&write).collect()).chain(practice).collect()
    }

    pub(crate) fn prose(&self) -> impl Iterator<Item = (Role, &str)> {
        self.parts.iter().filter_map(|part| match part {
            Part::Paragraph(role, text) => Some((*role, &**text)),
            Part::Example(_) => None,
        })
    }
}
