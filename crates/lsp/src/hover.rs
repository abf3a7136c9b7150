//! What is said of the word under the cursor.

use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind};
use zrf_reference::{Entry, lookup};
use zrf_syntax::excerpt;

use crate::names::{Kind, Meaning};
use crate::place::Place;
use crate::project::{At, Project};

/// Lines of an expansion that are shown.
const LONGEST_EXPANSION: usize = 60;

pub(crate) fn hover(project: &Project, at: At) -> Option<Hover> {
    let text = match project.meaning(at) {
        Meaning::Keyword(word) => entry_for(word, project.place(at))?.markdown(),
        Meaning::Name(Kind::Macro, name) => of_macro(project, at, name),
        Meaning::Name(kind, name) => of_name(project, kind, name),
        Meaning::Parameter(word, define) => {
            let tree = project.tree(define);
            let name = tree.word(tree.item(define.node, 1)?)?;
            paragraphs([Some(format!("`{word}`, in the macro `{name}`")), comment_on(project, define)])
        }
        Meaning::Number | Meaning::Text | Meaning::Unknown => return None,
    };
    Some(Hover {
        contents: HoverContents::Markup(markdown(text)),
        range: Some(project.tree(at).range_of(at.node)),
    })
}

/// Of a keyword's entries in the reference, the one for its meaning in this place.
pub(crate) fn entry_for(word: &str, place: Place) -> Option<&'static Entry> {
    let (mut entries, groups) = (lookup(word), place.keywords());
    entries.retain(|entry| !entry.is_topic());
    let fitting = groups.iter().find_map(|(noun, _)| entries.iter().find(|entry| entry.kinds.contains(noun)));
    fitting.or(entries.first()).copied()
}

pub(crate) fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

/// The comment lines just above a form.
pub(crate) fn comment_on(project: &Project, form: At) -> Option<String> {
    let tree = project.tree(form);
    let (above, _) = tree.text[..tree.nodes[form.node].bytes.start].rsplit_once('\n')?;
    let lines = above.rsplit('\n').map_while(|line| line.trim_start().strip_prefix(';'));
    let mut lines: Vec<&str> = lines.map(|line| line.trim_start_matches(';').trim()).collect();
    lines.reverse();
    Some(lines.join("\n")).filter(|text| !text.trim().is_empty())
}

fn of_macro(project: &Project, at: At, name: &str) -> String {
    let node = &project.tree(at).nodes[at.node];
    let call = node.parent.filter(|_| node.index == 0);
    let expansion = call.map(|call| match project.mended.expand(project, at.with(call)) {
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
    let comment = project.macros.get(name).and_then(|&define| comment_on(project, define));
    paragraphs([Some(format!("*macro* `{name}`")), comment, expansion])
}

/// Its kind, a piece's help, and the line that first declares it.
fn of_name(project: &Project, kind: Kind, name: &str) -> String {
    let first = project.declarations(kind, name).first().map(|at| (project.tree(*at), at.node));
    let help = first.and_then(|(tree, node)| {
        let help = tree.part(tree.around(node).nth(1).filter(|_| kind == Kind::Piece)?, "help")?;
        Some(tree.word(tree.item(help, 1)?)?.to_owned())
    });
    let declaration = first.and_then(|(tree, node)| {
        let list = &tree.text[tree.nodes[tree.nodes[node].parent?].bytes.clone()];
        Some(format!("```lisp\n{}\n```", excerpt(&list.split_whitespace().collect::<Vec<_>>().join(" "))))
    });
    paragraphs([Some(format!("*{}* `{name}`", kind.noun())), help.or(declaration)])
}

fn paragraphs(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}
