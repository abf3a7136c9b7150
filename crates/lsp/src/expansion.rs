//! What macros make of a project. Its trees are written out as one text with every bracket closed, which the
//! real reader can expand however broken the files are.

use zrf_rules::RulesFile;
use zrf_syntax::{Document, File, Form, NoFiles, ROOT, Span, Unexpanded, pretty};

use crate::names::Names;
use crate::sources::{At, Sources};
use zrf_rules::keywords::{Row, Slot, rows};

#[derive(Default)]
pub(crate) struct Mended {
    text: String,
    /// The node behind each word, by its offset.
    origins: Vec<(usize, At)>,
    written_files: Vec<usize>,
}

impl Mended {
    pub fn new(sources: &Sources) -> Mended {
        let mut mended = Mended::default();
        mended.write_file(sources, 0);
        mended
    }

    fn write_file(&mut self, sources: &Sources, file: usize) {
        if !self.written_files.contains(&file) {
            self.written_files.push(file);
            sources.files[file].tree.items(ROOT).for_each(|node| self.write(sources, At { file, node }));
        }
    }

    fn write(&mut self, sources: &Sources, at: At) {
        let parsed = sources.parsed(at);
        if let Some(word) = parsed.word(at.node) {
            let quote = if parsed.is_text(at.node) { "\"" } else { "" };
            self.origins.push((self.text.len(), at));
            self.text.extend([quote, &word.replace('"', ""), quote, " "]);
            return;
        }
        match parsed.head(at.node) {
            Some("include") => {
                if let Some(&file) = sources.includes.get(&at) {
                    self.write_file(sources, file);
                }
            }
            Some("define") if parsed.item(at.node, 1).and_then(|name| parsed.word(name)).is_none() => {}
            _ => {
                self.text.push('(');
                parsed.tree.items(at.node).for_each(|item| self.write(sources, at.with(item)));
                self.text.push(')');
            }
        }
    }

    /// Adds the names that only show once macros are expanded. Move code, which may be vast, is left as it is.
    pub fn declare(&self, names: &mut Names) {
        let Ok(document) = read(&self.text) else { return };
        let top_level = document.top_level().to_vec();
        let mut finder = Finder { document, origins: &self.origins, names };
        for form in &top_level {
            finder.document.begin_variant();
            finder.search(form, Slot::Top);
        }
    }

    /// What a call expands to, one form after another, or why it does not.
    pub fn expand(&self, sources: &Sources, call: At) -> Result<Vec<String>, String> {
        let mut wrapped = Mended { text: format!("{}(expansion ", self.text), ..Mended::default() };
        wrapped.write(sources, call);
        let mut document = read(&(wrapped.text + ")"))?;
        let wrapper = document.top_level().last().cloned().ok_or("there is nothing to expand")?;
        document.begin_variant();
        let expanded = document.expand(&wrapper).map_err(|error| error.message)?;
        Ok(expanded.tail().iter().map(pretty).collect())
    }
}

fn read(text: &str) -> Result<Document, String> {
    let file = File { path: Default::default(), bytes: text.into() };
    RulesFile::read(file, &NoFiles).map(RulesFile::into_document).map_err(|error| error.message)
}

struct Finder<'a> {
    document: Document,
    origins: &'a [(usize, At)],
    names: &'a mut Names,
}

impl Finder<'_> {
    fn search(&mut self, item: &Unexpanded, slot: Slot) {
        let head = item.form().head();
        let declares = |(_, row): &(_, &Row)| row.argument(1).is_some_and(Slot::declares);
        match (head, slot) {
            (Some("game" | "variant"), Slot::Top) | (Some("piece" | "board"), Slot::InGame) => {
                for (index, inner) in self.document.tail(item).unwrap_or_default().iter().enumerate() {
                    self.search(inner, slot.inside(head, index + 1));
                }
            }
            _ if slot == Slot::InBoard || rows(head.unwrap_or_default()).iter().any(declares) => {
                if let Ok(form) = self.document.expand(item) {
                    self.collect(&form, slot);
                }
            }
            _ => {}
        }
    }

    fn collect(&mut self, form: &Form, slot: Slot) {
        if let (Some(word), Slot::New(kind)) = (form.word(), slot)
            && let Some(at) = self.origin(form.span)
        {
            self.names.declare(kind, word, at);
        }
        let items = form.list().unwrap_or_default();
        if form.head() == Some("dimensions")
            && let Some(at) = self.origin(items[0].span)
        {
            self.names
                .declare_grid(form.tail().iter().filter_map(|labels| labels.list()?.first()?.word()), at);
        }
        if !matches!(slot, Slot::Name { .. } | Slot::Data(_)) {
            for (index, item) in items.iter().enumerate() {
                self.collect(item, slot.inside(form.head(), index));
            }
        }
    }

    fn origin(&self, span: Span) -> Option<At> {
        let offset = self.document.sources().locate(span).bytes.start;
        self.origins
            .binary_search_by_key(&offset, |&(offset, _)| offset)
            .ok()
            .map(|found| self.origins[found].1)
    }
}
