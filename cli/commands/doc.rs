//! `zrf doc`.

use clap::Args;
use rustyline::DefaultEditor;
use serde_json::{Value, json};
use zrf_game::Error;
use zrf_reference::{Claim, Entry, Example, Role, Unknown, entries, explain, index, lookup};

use crate::args::Common;
use crate::output::Outcome;

const USUAL_WIDTH: usize = 80;
/// Narrower leaves no room beside the indents, and wider is hard to read.
const WIDTHS: (usize, usize) = (30, 100);
const ADVICE: &str = "`zrf doc WORD` explains a keyword or a topic. A good start is `zrf doc blocks`.";

#[derive(Args)]
pub struct DocArgs {
    /// A keyword, an option or a topic [default: list them all]
    #[arg(value_name = "KEYWORD")]
    words: Vec<String>,
    /// Print its example as a whole rules file
    #[arg(long, requires = "words")]
    example: bool,
}

impl<'a> FromIterator<&'a str> for DocArgs {
    fn from_iter<Words: IntoIterator<Item = &'a str>>(words: Words) -> Self {
        DocArgs { words: words.into_iter().map(str::to_owned).collect(), example: false }
    }
}

pub fn doc(common: &Common, args: &DocArgs) -> Outcome {
    if args.words.is_empty() {
        let text = index(width()) + &textwrap::fill(ADVICE, width());
        return common.answer(entries().map(entry_json).collect(), text);
    }
    // An option's name has spaces, and should need no quotes.
    let word = args.words.join(" ");
    let (text, found) = (explain(&word, width()).map_err(unknown)?, lookup(&word));
    if !args.example {
        return common.answer(found.into_iter().map(entry_json).collect(), text);
    }
    let example = found.iter().find_map(|entry| entry.examples().next());
    let file =
        example.ok_or_else(|| Error::new(format!("the topic `{word}` has no example"), None))?.rules_file();
    common.answer(json!(file), &file)
}

fn unknown(unknown: Unknown) -> Error {
    let hint = unknown.hint().unwrap_or_else(|| "`zrf doc` lists them all".to_owned());
    Error::new(unknown.to_string(), Some(hint))
}

/// `COLUMNS` comes first, so that the width can be chosen for a pipe too.
fn width() -> usize {
    let chosen = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured = || DefaultEditor::new().ok()?.dimensions().map(|(columns, _)| columns.into());
    chosen.or_else(measured).unwrap_or(USUAL_WIDTH).clamp(WIDTHS.0, WIDTHS.1)
}

fn entry_json(entry: &Entry) -> Value {
    let paragraphs = |role| entry.paragraphs(role).collect::<Vec<_>>();
    json!({
        "names": entry.names,
        "kind": entry.kinds[0],
        "title": entry.title,
        "extension": entry.is_extension,
        "chapter": entry.chapter,
        "syntax": entry.syntax.join("\n"),
        "summary": entry.summary(),
        "pitfalls": paragraphs(Role::Pitfall),
        "differences": paragraphs(Role::Difference),
        "guesses": paragraphs(Role::Guess),
        "examples": entry.examples().map(example_json).collect::<Value>(),
        "markdown": entry.markdown(),
    })
}

fn example_json(example: &Example) -> Value {
    json!({"code": example.code, "claims": example.claims.iter().filter_map(Claim::sentence).collect::<Value>()})
}
