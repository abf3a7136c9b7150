//! The language reference: that it is complete, that its examples do as they say, and that the pages in
//! `docs/` are made from it. With `UPDATE_DOCS=1` the pages are written afresh.

use std::fs;
use std::path::Path;

use zrf_reference::{Entry, Example, Role, entries, lookup, pages};
use zrf_rules::keywords::{GROUPS, Keyword, TestWord};
use zrf_vm::Tier;

use crate::cases::{Case, Step};
use crate::{failures, script};

fn case(entry: &Entry, example: &Example) -> Case {
    let steps = example.claims.iter().map(|claim| Step {
        line: claim.line,
        directive: claim.directive.to_owned(),
        argument: claim.argument.to_owned(),
    });
    Case {
        path: format!("crates/reference/text/{}.txt", entry.chapter),
        line: entry.line,
        name: entry.names[0].to_owned(),
        rules: example.rules_file(),
        steps: steps.collect(),
        ..Case::default()
    }
}

fn keyword_entries() -> impl Iterator<Item = &'static Entry> {
    entries().filter(|entry| !entry.is_topic())
}

#[track_caller]
fn assert_none(problems: impl IntoIterator<Item = String>) {
    let problems: Vec<String> = problems.into_iter().collect();
    assert!(problems.is_empty(), "{} problems:\n\n{}\n", problems.len(), problems.join("\n"));
}

#[test]
fn every_example_does_what_it_claims() {
    let cases = entries().flat_map(|entry| entry.examples().map(|example| case(entry, example)));
    assert_none(cases.flat_map(|case| failures(&case)));
}

#[test]
fn every_keyword_has_an_entry_for_each_of_its_meanings() {
    let keywords = GROUPS.iter().flat_map(|group| group.rows.iter().map(|row| (&group.noun, &row.word)));
    let has_entry = |noun, word| {
        lookup(word).iter().any(|entry| entry.names.contains(&word) && entry.kinds.contains(noun))
    };
    let missing = keywords.filter(|&(noun, word)| !has_entry(noun, word));
    assert_none(missing.map(|(noun, word)| format!("crates/reference/text has no `=== {word} | {noun}`")));
    for word in TestWord::WORDS {
        assert!(lookup(&format!("not-{word}"))[0].names.contains(word), "not-{word}");
    }
}

#[test]
fn every_entry_is_of_real_keywords() {
    let is_real = |entry: &Entry, name: &str| {
        GROUPS
            .iter()
            .any(|group| entry.kinds.contains(&group.noun) && group.rows.iter().any(|row| row.word == name))
    };
    let unreal =
        keyword_entries().flat_map(|entry| entry.names.iter().filter(move |name| !is_real(entry, name)));
    assert_none(unreal.map(|name| format!("`{name}` is no keyword of the kinds that its entry gives")));
}

#[test]
fn every_keyword_entry_has_syntax_a_meaning_and_an_example_of_it() {
    let shows_keyword = |entry: &Entry, example: &Example| {
        let code = Case { rules: example.code.clone(), ..Case::default() };
        code.words().any(|word| entry.names.contains(&word.strip_prefix("not-").unwrap_or(word)))
    };
    let lacking = keyword_entries().filter(|entry| {
        entry.syntax.is_empty()
            || entry.paragraphs(Role::Meaning).next().is_none()
            || !entry.examples().any(|example| shows_keyword(entry, example))
    });
    assert_none(lacking.map(|entry| format!("the entry of {:?} is not complete", entry.names)));
}

#[test]
fn a_strict_check_agrees_on_which_entries_are_extensions() {
    let is_standard = |entry: &Entry, example: &Example| {
        let mut case = case(entry, example);
        case.steps.push(Step { line: entry.line, directive: "extensions".into(), argument: "none".into() });
        !script::run(&case, Tier::Plain).is_err_and(|(_, problem)| !problem.contains("plug-in"))
    };
    let wrong = keyword_entries()
        .filter(|entry| entry.examples().any(|example| is_standard(entry, example) == entry.is_extension));
    assert_none(
        wrong.map(|entry| {
            format!("{:?} and its example are not both extensions or both standard", entry.names)
        }),
    );
}

#[test]
fn the_pages_are_up_to_date() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let pages = pages();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        for (path, text) in &pages {
            zrf_package::write_atomically(&docs.join(path), text.as_bytes(), zrf_package::Existing::Replace)
                .unwrap();
        }
    }
    let stale =
        pages.iter().filter(|(path, text)| fs::read_to_string(docs.join(path)).ok().as_ref() != Some(text));
    assert_none(stale.map(|(path, _)| {
        format!("docs/{path} is stale: edit crates/reference/text, and run `UPDATE_DOCS=1 cargo test --test language reference`")
    }));
    for file in fs::read_dir(docs.join("reference")).unwrap() {
        let path = format!("reference/{}", file.unwrap().file_name().display());
        assert!(pages.iter().any(|(other, _)| *other == path), "docs/{path} is no longer made: delete it");
    }
}
