//! The reference as plain text.

use textwrap::{Options, WordSplitter};

use crate::{Entry, Part, Role, Unknown, chapters, lookup};

/// Stands for a space at which no line may break.
const JOINER: &str = "\u{a0}";

/// Every meaning of a word, wrapped to `width` columns.
pub fn explain(word: &str, width: usize) -> Result<String, Unknown> {
    let texts: Vec<String> = lookup(word).iter().map(|entry| entry.text(width)).collect();
    if texts.is_empty() { Err(Unknown::new(word)) } else { Ok(texts.join("\n\n")) }
}

/// The topics and keywords of each chapter, wrapped to `width` columns.
pub fn index(width: usize) -> String {
    let mut text = String::new();
    for chapter in chapters() {
        text.extend([chapter.title, "\n"]);
        for entry in &chapter.entries {
            if let Some(title) = entry.title {
                text += &wrapped(title, width, &format!("  {:<13}", entry.names[0]), &" ".repeat(15));
            }
        }
        for (label, is_extension) in [("  Keywords:    ", false), ("  Extensions:  ", true)] {
            let listed = chapter
                .entries
                .iter()
                .filter(|entry| !entry.is_topic() && entry.is_extension == is_extension);
            // An option's name must not be broken at its spaces.
            let names: Vec<String> =
                listed.flat_map(Entry::written_names).map(|name| name.replace(' ', JOINER)).collect();
            if !names.is_empty() {
                text += &wrapped(&names.join(" "), width, label, &" ".repeat(label.len()));
            }
        }
        text.push('\n');
    }
    text
}

impl Entry {
    /// The entry as plain text. Prose is wrapped to `width` columns, and code is left as it is.
    pub fn text(&self, width: usize) -> String {
        let names = self.written_names().collect::<Vec<_>>().join(", ");
        let heading = self.title.map_or_else(|| format!("{names} ({})", self.kind()), str::to_owned);
        let mut blocks = vec![wrapped(&heading, width, "", "")];
        if !self.syntax.is_empty() {
            blocks.push(code(&self.syntax.join("\n"), width));
        }
        blocks.extend(self.blocks(|part| part_text(part, width), |text| code(text, width)));
        let related: Vec<&str> = self.related().into_iter().map(|(name, _)| name).collect();
        if !related.is_empty() {
            blocks.push(wrapped(&format!("See also: {}", related.join(", ")), width, "  ", "  "));
        }
        blocks.join("\n")
    }
}

fn part_text(part: &Part, width: usize) -> String {
    match part {
        Part::Example(example) => code(&example.annotated(), width),
        Part::Paragraph(Role::ListItem, text) => wrapped(text, width, "  - ", "    "),
        Part::Paragraph(role, text) => {
            let labelled = role.label().map_or_else(|| text.clone(), |label| format!("{label} {text}"));
            wrapped(&labelled, width, "  ", "  ")
        }
    }
}

/// Indents code. Only a line that is all comment can be wrapped without harm.
fn code(code: &str, width: usize) -> String {
    let line = |line: &str| match line.strip_prefix("; ") {
        Some(comment) => wrapped(&keep_items_whole(comment, width), width, "    ; ", "    ;   "),
        None if line.is_empty() => "\n".to_owned(),
        None => format!("    {line}\n"),
    };
    code.lines().map(line).collect()
}

/// Lets a list of moves break only after its commas, where each item fits a line.
fn keep_items_whole(list: &str, width: usize) -> String {
    let whole = |item: &str| if 2 * item.len() < width { item.replace(' ', JOINER) } else { item.to_owned() };
    list.split(", ").map(whole).collect::<Vec<_>>().join(", ")
}

fn wrapped(text: &str, width: usize, first: &str, rest: &str) -> String {
    let options = Options::new(width).initial_indent(first).subsequent_indent(rest);
    textwrap::fill(text, options.word_splitter(WordSplitter::NoHyphenation).break_words(false))
        .replace(JOINER, " ")
        + "\n"
}
