//! What is said of the word under the cursor.

use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind};
use zrf_reference::{Entry, lookup};
use zrf_syntax::excerpt;

use crate::project::Meaning;
use crate::project::Project;
use crate::sources::At;
use zrf_rules::keywords::NameKind;
use zrf_rules::keywords::Slot;

/// Lines of an expansion that are shown.
const LONGEST_EXPANSION: usize = 60;

pub(crate) fn hover(project: &Project, at: At) -> Option<Hover> {
    let text = match project.meaning(at) {
        Meaning::Keyword(word) => entry_for(word, project.sources.slot(at))?.markdown(),
        Meaning::Name(NameKind::Macro, name) => of_macro(project, at, name),
        Meaning::Name(kind, name) => of_name(project, kind, name),
        Meaning::Parameter(word, define) => {
            let parsed = project.parsed(define);
            let name = parsed.word(parsed.item(define.node, 1)?)?;
            paragraphs([Some(format!("`{word}`, in the macro `{name}`")), comment_on(project, define)])
        }
        Meaning::Number | Meaning::Text | Meaning::Unknown => return None,
    };
    Some(Hover {
        contents: HoverContents::Markup(markdown(text)),
        range: Some(project.parsed(at).range_of(at.node)),
    })
}

/// Of a keyword's entries in the reference, the one for its meaning in this place.
pub(crate) fn entry_for(word: &str, slot: Slot) -> Option<&'static Entry> {
    let (mut entries, groups) = (lookup(word), slot.groups());
    entries.retain(|entry| !entry.is_topic());
    let fitting =
        groups.iter().find_map(|group| entries.iter().find(|entry| entry.kinds.contains(&group.noun)));
    fitting.or(entries.first()).copied()
}

pub(crate) fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

/// The comment lines just above a form.
pub(crate) fn comment_on(project: &Project, form: At) -> Option<String> {
    let parsed = project.parsed(form);
    let (above, _) = parsed.text[..parsed.bytes[form.node].start].rsplit_once('\n')?;
    let lines = above.rsplit('\n').map_while(|line| line.trim_start().strip_prefix(';'));
    let mut lines: Vec<&str> = lines.map(|line| line.trim_start_matches(';').trim()).collect();
    lines.reverse();
    Some(lines.join("\n")).filter(|text| !text.trim().is_empty())
}

fn of_macro(project: &Project, at: At, name: &str) -> String {
    let tree = &project.parsed(at).tree;
    let call = if tree.index(at.node) == 0 { tree.ancestors(at.node).next() } else { None };
    let expansion = call.map(|call| match project.mended.expand(&project.sources, at.with(call)) {
        Ok(forms) => {
            let mut lines = forms.iter().flat_map(|form| form.lines());
            let shown: Vec<&str> = lines.by_ref().take(LONGEST_EXPANSION).collect();
            let rest = match lines.count() {
                0 => String::new(),
                more => format!("\n; and {more} more lines"),
            };
            format!("This call expands to:\n```lisp\n{}{rest}\n```", shown.join("\n"))
        }
        Err(why) => format!("This call cannot be expanded: {why}."),
    });
    let comment = project.sources.macros.get(name).and_then(|&define| comment_on(project, define));
    paragraphs([Some(format!("*macro* `{name}`")), comment, expansion])
}

/// Its kind, a piece's help, and the line that first declares it.
fn of_name(project: &Project, kind: NameKind, name: &str) -> String {
    let first = project.declarations(kind, name).first().map(|at| (project.parsed(*at), at.node));
    let help = first.and_then(|(parsed, node)| {
        let help =
            parsed.part(parsed.tree.ancestors(node).nth(1).filter(|_| kind == NameKind::Piece)?, "help")?;
        Some(parsed.word(parsed.item(help, 1)?)?.to_owned())
    });
    let declaration = first.and_then(|(parsed, node)| {
        let list = &parsed.text[parsed.bytes[parsed.tree.ancestors(node).next()?].clone()];
        Some(format!("```lisp\n{}\n```", excerpt(&list.split_whitespace().collect::<Vec<_>>().join(" "))))
    });
    paragraphs([Some(format!("*{}* `{name}`", kind.noun())), help.or(declaration)])
}

fn paragraphs(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}
