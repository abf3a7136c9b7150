//! `zrf doc`.

use crate::support::{Folder, Run};

fn doc(args: &[&str]) -> Run {
    doc_at("80", args)
}

fn doc_at(columns: &str, args: &[&str]) -> Run {
    let folder = Folder::empty();
    let mut command = folder.command(&[&["doc"], args].concat());
    command.env("COLUMNS", columns);
    Run::of(command, "")
}

#[test]
fn the_index_has_every_keyword_and_topic() {
    let index = doc(&[]).succeeds().prints(&["How a move block runs", "\"pass turn\""]);
    index.prints(&zrf_reference::names());
}

#[test]
fn an_entry_has_syntax_meaning_pitfalls_and_an_example() {
    doc(&["verify"]).succeeds().prints(&[
        "verify (instruction)",
        "    (verify condition)",
        "  Stops the block unless",
        "  Take care: It stops the whole block",
        "    ; Legal moves: Man a1 - b1",
        "  See also: if, while",
    ]);
    doc(&["after"]).succeeds().prints(&["after (instruction, an extension)"]);
}

#[test]
fn a_word_is_found_however_it_is_typed() {
    for (typed, heading) in [
        (&["VERIFY"][..], "verify ("),
        (&["(verify"], "verify ("),
        (&["not-empty?"], "empty? ("),
        (&["Not-Empty"], "empty? ("),
        (&["empty"], "empty? ("),
        (&["not-any?"], "any? ("),
        (&["not-="], "=, <"),
        (&["not-as"], "as, "),
        (&["piece"], "piece, name ("),
        (&["piece?"], "piece? ("),
        (&["pass", "turn"], "\"pass turn\""),
        (&["\"pass turn\""], "\"pass turn\""),
        (&["discard-cascades"], "\"discard cascades\""),
        (&["-"], "+, -"),
        (&["macros"], "Macros"),
    ] {
        let run = doc(typed).succeeds();
        assert!(run.stdout.starts_with(heading), "{typed:?} gave {}", run.stdout);
    }
}

#[test]
fn every_meaning_of_a_word_is_given() {
    doc(&["dummy"]).succeeds().prints(&["dummy (part of a board)", "dummy (part of a piece)"]);
}

#[test]
fn an_unknown_word_gets_suggestions() {
    doc(&["varify"]).fails().reports(&["`varify` is no keyword", "did you mean `verify`?"]);
    doc(&["not-emty?"]).fails().reports(&["`empty?`"]);
    doc(&["recycle"]).fails().reports(&["`recycle captures`", "`recycle promotions`"]);
    doc(&["dicey"]).fails().reports(&["`dice`"]);
    doc(&["not-verify"]).fails().reports(&["`verify`"]);
    doc(&["xyzzy"]).fails().reports(&["`zrf doc` lists them all"]);
    doc(&[""]).fails();
}

#[test]
fn prose_is_wrapped_to_the_width() {
    for (columns, least, most) in [("50", 45, 50), ("1", 25, 30), ("5000", 95, 100)] {
        let widest =
            doc_at(columns, &["turns"]).succeeds().lines().iter().map(|line| line.chars().count()).max();
        assert!((least..=most).contains(&widest.unwrap()), "{widest:?} in {columns} columns");
    }
}

#[test]
fn json_has_the_parts_of_each_entry() {
    let found = doc(&["opposite", "--json"]).succeeds().json();
    assert_eq!(found[0]["syntax"], "(opposite direction)");
    assert_eq!(found[0]["extension"], false);
    assert_eq!(found[0]["guesses"].as_array().unwrap().len(), 1);
    assert_eq!(found[0]["examples"][0]["claims"][0], "Legal moves: Man b2 - c3, Man b2 - a1");
    assert_eq!(
        doc(&["--json"]).succeeds().json().as_array().unwrap().len(),
        zrf_reference::entries().count()
    );
}

#[test]
fn an_example_can_be_played() {
    let folder = Folder::with_game(doc(&["capture", "--example"]).succeeds().stdout);
    assert_eq!(folder.moves(&["game.zrf"]), ["Man a1 - a3 x a2"]);
    doc(&["turns", "--example"]).fails().reports(&["no example"]);
    doc(&["--example"]).exits(2);
}
