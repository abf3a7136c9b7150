//! Reads a file of `text/`, whose format `text/README.md` describes.

use crate::{Chapter, Claim, Entry, Example, Part, Role};

const MARKS: [(&str, Role); 4] =
    [("- ", Role::ListItem), ("! ", Role::Pitfall), ("~ ", Role::Difference), ("? ", Role::Guess)];

/// The text is part of the program, so a fault in it is a bug, which any test finds.
pub(crate) fn chapter(name: &'static str, text: &'static str) -> Chapter {
    let mut lines = (1..).zip(text.lines());
    let title = lines.next().and_then(|(_, first)| first.strip_prefix("# "));
    let title = title.unwrap_or_else(|| panic!("{name}.txt must begin with `# Title`"));
    let mut entries: Vec<Entry> = Vec::new();
    let mut follows_blank = true;
    for (line, text) in lines {
        if let Some(header) = text.strip_prefix("=== ") {
            entries.push(Entry { chapter: name, line, ..header_of(header) });
        } else if !text.is_empty() {
            let added = entries.last_mut().and_then(|entry| add_line(entry, text, line, follows_blank));
            added.unwrap_or_else(|| panic!("{name}.txt:{line}: this line belongs to nothing"));
        }
        follows_blank = text.is_empty();
    }
    Chapter { name, title, entries }
}

fn header_of(header: &'static str) -> Entry {
    let list = |text: &'static str| text.split(", ").collect();
    match header.split(" | ").collect::<Vec<_>>()[..] {
        [name, "topic", title] => {
            Entry { names: vec![name], kinds: vec!["topic"], title: Some(title), ..Entry::default() }
        }
        [names, kinds] => Entry { names: list(names), kinds: list(kinds), ..Entry::default() },
        [names, kinds, "extension"] => {
            Entry { names: list(names), kinds: list(kinds), is_extension: true, ..Entry::default() }
        }
        _ => panic!("`=== {header}` is not `=== NAMES | KINDS`"),
    }
}

fn add_line(entry: &mut Entry, text: &'static str, line: usize, follows_blank: bool) -> Option<()> {
    let last = if !follows_blank { entry.parts.last_mut() } else { None };
    if let Some(syntax) = text.strip_prefix(": ") {
        entry.syntax.push(syntax);
    } else if let Some(claim) = text.strip_prefix("> ") {
        let Part::Example(example) = last? else { return None };
        let (directive, argument) = claim.split_once(' ')?;
        example.claims.push(Claim { directive, argument, line });
    } else if let Some(code) = text.strip_prefix("    ") {
        match last {
            Some(Part::Example(example)) => example.code.extend([code, "\n"]),
            _ => entry.parts.push(Part::Example(Example { code: format!("{code}\n"), claims: Vec::new() })),
        }
    } else if let Some((role, rest)) =
        MARKS.iter().find_map(|&(mark, role)| Some((role, text.strip_prefix(mark)?)))
    {
        entry.parts.push(Part::Paragraph(role, rest.to_owned()));
    } else if let Some(Part::Paragraph(_, paragraph)) = last {
        paragraph.extend([" ", text.trim_start()]);
    } else {
        entry.parts.push(Part::Paragraph(Role::Meaning, text.to_owned()));
    }
    Some(())
}
