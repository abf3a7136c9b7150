//! The reference as Markdown: one entry for an editor, or all the pages for `docs/`.

use crate::example::PRACTICE_TOPIC;
use crate::{Chapter, Entry, Part, Role, chapters, entries, lookup};

const NOTICE: &str = "<!-- Made from crates/reference/text. Edit that, as its README.md says. -->";

/// The path within `docs/` and the text of each page that is made from the reference.
pub fn pages() -> Vec<(String, String)> {
    let overviews = [("reference", contents()), ("extensions", extensions()), ("differences", differences())];
    let overviews = overviews.into_iter().map(|(name, text)| (name.to_owned(), text));
    let chapters =
        chapters().iter().map(|chapter| (format!("reference/{}", chapter.name), chapter_page(chapter)));
    overviews
        .chain(chapters)
        .map(|(name, text)| (format!("{name}.md"), format!("{NOTICE}\n{text}")))
        .collect()
}

impl Entry {
    /// The entry as Markdown, with no heading and no links.
    pub fn markdown(&self) -> String {
        let mut blocks = Vec::new();
        if !self.is_topic() {
            let kind = self.kind();
            blocks.push(format!("*{}{}*\n", kind[..1].to_uppercase(), &kind[1..]));
            blocks.push(fenced(&(self.syntax.join("\n") + "\n")));
        }
        blocks.extend(self.blocks(part_markdown, fenced));
        blocks.join("\n")
    }

    fn heading(&self) -> String {
        let names = || self.written_names().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
        self.title.map_or_else(names, str::to_owned)
    }

    /// Its place in `docs/reference/`. Headings such as `+` would give no anchor, so each has its own.
    fn address(&self) -> String {
        format!("{}.md#{}", self.chapter, self.anchor())
    }

    fn anchor(&self) -> String {
        let words = self.names.iter().find(|name| name.starts_with(char::is_alphabetic));
        let name = words.unwrap_or(&self.kinds[0]).replace(' ', "-");
        let anchor =
            name.strip_suffix('?').map_or_else(|| name.replace("?-", ""), |test| format!("{test}-test"));
        let mut earlier = entries().take_while(|&other| !std::ptr::eq(other, self));
        let is_taken = earlier.any(|other| other.chapter == self.chapter && other.names[0] == self.names[0]);
        if is_taken { format!("{anchor}-{}", self.kinds[0].replace(' ', "-")) } else { anchor }
    }

    fn link(&self, label: &str) -> String {
        format!("[{label}](reference/{})", self.address())
    }
}

fn part_markdown(part: &Part) -> String {
    match part {
        Part::Example(example) => fenced(&example.annotated()),
        Part::Paragraph(Role::ListItem, text) => format!("- {text}\n"),
        Part::Paragraph(role, text) => match role.label() {
            Some(label) => format!("**{label}** {text}\n"),
            None => format!("{text}\n"),
        },
    }
}

fn fenced(code: &str) -> String {
    format!("```lisp\n{code}```\n")
}

/// Turns each mention of a page, such as docs/limits.md, into a link from a page in `folder`.
fn with_page_links(text: &str, folder: &str) -> String {
    let mut pieces = text.split("docs/");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| match piece.split_once(".md") {
        Some((page, rest)) => format!("{text}[{page}.md]({folder}{page}.md){rest}"),
        None => format!("{text}docs/{piece}"),
    })
}

fn chapter_page(chapter: &Chapter) -> String {
    let practice = lookup(PRACTICE_TOPIC)[0].address();
    let mut page = format!(
        "# {}\n\nPart of the [reference](../reference.md). Each example changes the [practice game]({practice}).\n",
        chapter.title
    );
    for entry in &chapter.entries {
        let body = with_page_links(&entry.markdown(), "../");
        page += &format!("\n<a id=\"{}\"></a>\n\n## {}\n\n{body}", entry.anchor(), entry.heading());
        let links: Vec<String> =
            entry.related().iter().map(|(name, other)| format!("[`{name}`]({})", other.address())).collect();
        if !links.is_empty() {
            page += &format!("\nSee also {}.\n", links.join(", "));
        }
    }
    page
}

fn contents() -> String {
    let mut page = "# The language reference\n\n\
        Every keyword and option of ZRF 2.0 and of zrf's [extensions](extensions.md), which are marked †. \
        `zrf doc KEYWORD` prints the same entries. \
        If ZRF is new to you, begin with the [tutorial](tutorial.md). \
        If you know it from Zillions, see the [differences](differences.md).\n"
        .to_owned();
    for chapter in chapters() {
        let link = |entry: &Entry| entry.link(&entry.heading()) + if entry.is_extension { "†" } else { "" };
        let links: Vec<String> = chapter.entries.iter().map(link).collect();
        page +=
            &format!("\n## [{}](reference/{}.md)\n\n{}\n", chapter.title, chapter.name, links.join(" ·\n"));
    }
    page
}

fn row(entry: &Entry, text: &str) -> String {
    format!("| {} | {} |\n", entry.link(&entry.heading()), with_page_links(text, ""))
}

fn extensions() -> String {
    let overview = with_page_links(&lookup("extensions")[0].markdown(), "");
    let rows: String =
        entries().filter(|entry| entry.is_extension).map(|entry| row(entry, entry.summary())).collect();
    format!("# Extensions\n\n{overview}\n| Extension | In short |\n| --- | --- |\n{rows}")
}

fn differences() -> String {
    let table = |role| {
        let rows = entries().filter_map(|entry| {
            let notes = entry.paragraphs(role).collect::<Vec<_>>().join(" ");
            (!notes.is_empty()).then(|| row(entry, &notes))
        });
        format!("| Subject | What zrf does |\n| --- | --- |\n{}", rows.collect::<String>())
    };
    // The topic ends by pointing at this page.
    let topic = lookup("differences")[0].paragraphs(Role::Meaning);
    let overview: Vec<&str> = topic.filter(|text| !text.contains("docs/differences.md")).collect();
    format!(
        "# Differences from Zillions\n\n{}\n\n## Known differences\n\n{}\n## Guesses\n\n{}",
        overview.join("\n\n"),
        table(Role::Difference),
        table(Role::Guess)
    )
}
