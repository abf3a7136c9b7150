//! The language's conformance cases, `tests/cases/language/*.txt`, run on every tier.
//!
//! ```text
//! === A man steps to the right
//! (game (row) (man (r add)))
//! > moves Man a - b
//! > play Man a - b
//! > board White Man b
//! ```
//!
//! `=== NAME` begins a case, and its rules file follows. `--- PATH` begins a further file for it to
//! include. A line that begins with `>` is a step of its script, and one that begins with `> |` goes on
//! with the step before. Every case can use the macros of `prelude.txt`, and those above the first case
//! of its own file. Comments begin with `;`, on lines that are not steps.
//!
//! Lists are separated by `|`, and `none` is the empty one. Moves are written as in saved games. A
//! script starts in the default variant, unless its first step opens another.
//!
//! | Action | |
//! | --- | --- |
//! | `variant TITLE` | Starts that variant afresh. |
//! | `with SECTION…` | Starts afresh, in a variant made of these sections. |
//! | `game NAME`, `game NAME: TITLE` | Starts a built-in game, or that variant of it. |
//! | `position TEXT` | Sets up FEN or position text. |
//! | `play MOVE \| …` | Plays each in turn. They must be legal. |
//! | `type MOVE …` | The same, in the short forms of the prompt, separated by spaces. |
//! | `undo` | Takes back a move. |
//! | `reload` | Saves the game, and opens what was saved. |
//!
//! | Expectation | |
//! | --- | --- |
//! | `moves MOVE \| …` | All the legal moves, in any order. |
//! | `odds MOVE \| …` | The same, each as often as a random player counts it. |
//! | `reaches a b …` | The positions where the legal moves' first segments end. |
//! | `targets a = b c …` | The same, for the moves of the piece on a. |
//! | `legal MOVE …`, `illegal MOVE …` | The prompt accepts each of these short forms, or none. |
//! | `board White Man a b \| …` | All the pieces on the board. |
//! | `reserves White Man 2 \| …` | All the pieces off it. |
//! | `attribute NAME a b …` | The positions of all the pieces that have it. |
//! | `counters 3 0 …` | The values of all counters, as declared, each by player or by position. |
//! | `status LINE \| …` | The lines beneath the board. |
//! | `shown 0 4 …` | The number that the looks give each position. |
//! | `turn White`, `turn White for Black` | Who chooses, and whose pieces move. |
//! | `result White wins` | Or `Black Grey win`, `draw`, `none`, or in a puzzle `White loses`. |
//! | `perft 3 9 …` | The counts from depth 1 on. |
//! | `variants TITLE \| …` | The menu, in order. |
//! | `extensions WORD …` | The words that a strict check of the open variant reports, each once. |
//! | `value KEY = TEXT` | Something read from the rules that play does not show: see `values.rs`. |
//! | `warning TEXT`, `error TEXT` | Opening the game, or else finding its moves, reports this text. |
//!
//! A warning or error that the steps right after it do not expect fails the case. To run only some
//! cases, set `CASE` to part of their name or of their file's.

mod cases;
mod passes;
#[cfg(feature = "cli")]
mod reference;
mod script;
mod values;

use std::collections::HashSet;
use std::panic::catch_unwind;

use zrf_rules::keywords::{GROUPS, Keyword, TestWord};
use zrf_vm::Tier;

use cases::Case;

/// A case's failures, as lines for the report.
fn failures(case: &Case) -> Vec<String> {
    let mut found: Vec<(script::Failure, Vec<Tier>)> = Vec::new();
    for tier in [Tier::Fast, Tier::Portable, Tier::Plain] {
        let panicked = |_| Err((case.line, "panicked".to_owned()));
        let Err(failure) = catch_unwind(|| script::run(case, tier)).unwrap_or_else(panicked) else {
            continue;
        };
        match found.iter_mut().find(|(other, _)| *other == failure) {
            Some((_, tiers)) => tiers.push(tier),
            None => found.push((failure, vec![tier])),
        }
    }
    let Case { path, name, .. } = case;
    found
        .iter()
        .map(|((line, problem), tiers)| format!("{path}:{line}: {name} {tiers:?}\n  {problem}"))
        .collect()
}

#[test]
fn every_case_holds_on_every_tier() {
    let wanted = std::env::var("CASE").unwrap_or_default();
    let mut cases = cases::all();
    cases.retain(|case| case.name.contains(&wanted) || case.path.contains(&wanted));
    assert!(!cases.is_empty(), "there is no case to run");
    let failures: Vec<String> = cases.iter().flat_map(failures).collect();
    assert!(failures.is_empty(), "{} failures:\n\n{}\n", failures.len(), failures.join("\n\n"));
}

#[test]
fn every_keyword_is_in_some_case() {
    let cases = cases::all();
    let used: HashSet<&str> = cases.iter().flat_map(Case::words).collect();
    let keywords = GROUPS.iter().flat_map(|group| group.rows).map(|row| row.word.to_owned());
    let negations = TestWord::WORDS.iter().map(|word| format!("not-{word}"));
    let missing: Vec<String> = keywords.chain(negations).filter(|word| !used.contains(&**word)).collect();
    assert!(missing.is_empty(), "no case uses {missing:?}");
}

#[test]
fn a_faulty_case_fails() {
    let prelude = cases::prelude();
    for (text, problem) in [
        ("(game (row))\n> mvoes none", "unknown directive"),
        ("(game (row) (man (r add)))\n> play Man a - b", "expects nothing"),
        ("(game (row) (man (r add)))\n> moves none", "found    Man a - b"),
        ("(game (row))\n> play Man a - b\n> moves none", "not legal"),
        ("(game (row) (option \"ko\" true))\n> moves none", "unexpected"),
        ("(game (row))\n> moves none\n> with (option \"ko\" true)", "unexpected"),
        ("(game (row))\n> warning ko", "no warning"),
        ("(game (row))\n> error ko", "no error"),
    ] {
        let report = failures(&cases::parse("faulty.txt", &format!("=== Faulty\n{text}"), &prelude)[0]);
        assert!(report.concat().contains(problem), "{text}\ngave {report:?}");
    }
}
