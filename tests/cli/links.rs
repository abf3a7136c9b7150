//! The links of the manual.

use std::collections::HashSet;
use std::fs;

use crate::transcripts::{pages, passages, project};

/// What stands between each `before` and the next `after`, outside fenced blocks.
fn between<'a>(page: &'a str, before: &'a str, after: char) -> impl Iterator<Item = &'a str> {
    let rests = passages(page).into_iter().flat_map(move |passage| passage.prose.split(before).skip(1));
    rests.filter_map(move |rest| rest.split(after).next())
}

/// Those that the page states, and those that GitHub makes of its headings.
fn anchors(page: &str) -> HashSet<String> {
    let mut anchors = HashSet::new();
    for id in between(page, "<a id=\"", '"') {
        assert!(anchors.insert(id.to_owned()), "the anchor {id} comes twice");
    }
    let of_heading = |heading: &str| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "")
    };
    anchors.extend(between(page, "\n#", '\n').map(of_heading));
    anchors
}

#[test]
fn every_link_leads_to_a_file_or_a_heading() {
    let generated = zrf_reference::pages().into_iter().map(|(path, _)| format!("docs/{path}"));
    let mut broken = Vec::new();
    for name in pages().into_iter().chain(generated).chain(["rules/images/README.md".to_owned()]) {
        let (path, page) = (project(&name), fs::read_to_string(project(&name)).unwrap());
        let links = between(&page, "](", ')').chain(between(&page, "src=\"", '"'));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.parent().unwrap().join(file) };
            let has_anchor = || anchors(&fs::read_to_string(&target).unwrap()).contains(anchor);
            if !target.exists() || !anchor.is_empty() && !has_anchor() {
                broken.push(format!("{name}: {link}"));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
