//! Counts, lists and names as text, for every front end.

use std::fmt::Display;

/// A number with its noun, as in "1 move" and "2 moves".
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// As in "a, b and c". Those past `most` are only counted.
pub fn listed(items: impl IntoIterator<Item = impl Display>, most: usize) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > most {
        let rest = items.drain(most - 1..).count();
        items.push(format!("{rest} more"));
    }
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// The first `most` items, and then one that says how many more there are.
pub fn first_few(mut items: impl Iterator<Item = String>, most: usize) -> Vec<String> {
    let mut few: Vec<String> = items.by_ref().take(most).collect();
    let more = items.count();
    if more > 0 {
        few.push(format!("and {more} more"));
    }
    few
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[test]
fn a_long_list_ends_by_counting_the_rest() {
    let letters = || "abcd".chars().map(String::from);
    assert_eq!(listed(letters(), 4), "a, b, c and d");
    assert_eq!(listed(letters(), 3), "a, b and 2 more");
    assert_eq!(first_few(letters(), 4), ["a", "b", "c", "d"]);
    assert_eq!(first_few(letters(), 3), ["a", "b", "c", "and 1 more"]);
}
