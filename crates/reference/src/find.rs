//! Finds entries by what a user types.

use std::fmt;

use zrf_rules::keywords::{Comparison, Keyword, NewTest};
use zrf_syntax::{excerpt, nearest};

use crate::{Entry, entries};

const MOST_SUGGESTIONS: usize = 6;

/// Every keyword, option and topic, each once, sorted.
pub fn names() -> Vec<&'static str> {
    let mut names: Vec<&str> = entries().flat_map(|entry| entry.names.iter().copied()).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// The entries for a word: one for each of its meanings, and none if it has none.
///
/// Letter case, quotes and brackets do not matter, a hyphen may stand for a space, a test's `?` may be
/// left out, and its `not-` form finds it too.
pub fn lookup(word: &str) -> Vec<&'static Entry> {
    let word = key(word);
    let positive = word.strip_prefix("not-").unwrap_or_default();
    let is_bare = Comparison::parse(positive).is_some() || NewTest::parse(positive).is_some();
    let negated = if is_bare { positive.to_owned() } else { format!("{}?", positive.trim_end_matches('?')) };
    let spellings = [word.clone(), format!("{word}?"), negated];
    let named = |spelling: String| -> Vec<&Entry> {
        entries().filter(|entry| entry.names.iter().any(|name| key(name) == spelling)).collect()
    };
    spellings.into_iter().map(named).find(|found| !found.is_empty()).unwrap_or_default()
}

impl Entry {
    /// The other entries that its text names, each with that name.
    pub fn related(&self) -> Vec<(&str, &'static Entry)> {
        let mut related: Vec<(&str, &Entry)> = Vec::new();
        for code in self.prose().flat_map(|(_, text)| text.split('`').skip(1).step_by(2)) {
            let name = code.trim_matches('"');
            // These are values or placeholders far more often than they are the keywords of the same spelling.
            if self.names.contains(&name) || ["true", "false", "default", "name", "/", "-"].contains(&name) {
                continue;
            }
            let named = entries().filter(|entry| entry.names.contains(&name));
            if let Some(entry) =
                named.min_by_key(|entry| (entry.chapter != self.chapter, entry.names[0] != name))
                && !related.iter().any(|&(_, other)| std::ptr::eq(entry, other))
            {
                related.push((code, entry));
            }
        }
        related
    }
}

fn key(word: &str) -> String {
    word.trim_matches([' ', '"', '(', ')']).to_lowercase().replace([' ', '_'], "-")
}

/// A word that has no entry.
#[derive(Debug)]
pub struct Unknown {
    pub word: String,
    /// A near spelling, the names that contain the word, and then the entries that speak of it most.
    pub suggestions: Vec<&'static str>,
}

impl Unknown {
    pub fn new(word: &str) -> Unknown {
        let (names, wanted) = (names(), key(word));
        let stem = wanted.strip_prefix("not-").unwrap_or(&wanted);
        let mut found = Vec::from_iter(nearest(stem, names.iter().copied()));
        if stem.len() >= 3 {
            found.extend(names.iter().filter(|name| key(name).contains(stem)));
            found.extend(mentions(stem));
        }
        let mut suggestions = Vec::new();
        for name in found {
            if suggestions.len() < MOST_SUGGESTIONS
                && !suggestions.iter().any(|&other| key(other) == key(name))
            {
                suggestions.push(name);
            }
        }
        Unknown { word: excerpt(word), suggestions }
    }

    /// What to try instead, if anything is near.
    pub fn hint(&self) -> Option<String> {
        let quoted: Vec<String> = self.suggestions.iter().map(|name| format!("`{name}`")).collect();
        Some(match quoted.split_last()? {
            (only, []) => format!("did you mean {only}?"),
            (last, others) => format!("did you mean {} or {last}?", others.join(", ")),
        })
    }
}

impl fmt::Display for Unknown {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "`{}` is no keyword or topic of the rules language", self.word)
    }
}

impl std::error::Error for Unknown {}

fn mentions(stem: &str) -> Vec<&'static str> {
    let count = |entry: &Entry| -> usize {
        let texts = entry.prose().map(|(_, text)| text).chain(entry.title);
        texts.map(|text| key(text).matches(stem).count()).sum()
    };
    let mut found: Vec<_> = entries().map(|entry| (count(entry), entry.names[0])).collect();
    found.retain(|&(count, _)| count > 0);
    found.sort_by_key(|&(count, _)| std::cmp::Reverse(count));
    found.into_iter().map(|(_, name)| name).collect()
}
