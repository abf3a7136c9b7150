//! What macros make of a project. Its trees are written out as one text with every bracket closed, which the
//! real reader can expand however broken the files are.

use zrf_rules::RulesFile;
use zrf_syntax::{Document, File, Form, NoFiles, Span, Unexpanded, pretty};

use crate::names::Names;
use crate::place::Place;
use crate::project::{At, Project};
use crate::tree::Shape;

#[derive(Default)]
pub(crate) struct Mended {
    text: String,
    /// The node behind each word, by its offset.
    origins: Vec<(usize, At)>,
    written_files: Vec<usize>,
}

impl Mended {
    pub fn new(project: &Project) -> Mended {
        let mut mended = Mended::default();
        mended.write_file(project, 0);
        mended
    }

    fn write_file(&mut self, project: &Project, file: usize) {
        if !self.written_files.contains(&file) {
            self.written_files.push(file);
            project.trees[file].top.iter().for_each(|&node| self.write(project, At { file, node }));
        }
    }

    fn write(&mut self, project: &Project, at: At) {
        let tree = project.tree(at);
        let node = &tree.nodes[at.node];
        if let Some(word) = tree.word(at.node) {
            let quote = if node.shape == Shape::Text { "\"" } else { "" };
            self.origins.push((self.text.len(), at));
            self.text.extend([quote, &word.replace('"', ""), quote, " "]);
            return;
        }
        match tree.head(at.node) {
            Some("include") => {
                project.includes.get(&at).into_iter().for_each(|&file| self.write_file(project, file))
            }
            Some("define") if tree.item(at.node, 1).and_then(|name| tree.word(name)).is_none() => {}
            _ => {
                self.text.push('(');
                node.items.iter().for_each(|&item| self.write(project, at.with(item)));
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
            finder.search(form, Place::Top);
        }
    }

    /// What a call expands to, one form after another, or why it does not.
    pub fn expand(&self, project: &Project, call: At) -> Result<Vec<String>, String> {
        let mut wrapped = Mended { text: format!("{}(expansion ", self.text), ..Mended::default() };
        wrapped.write(project, call);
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
    fn search(&mut self, item: &Unexpanded, place: Place) {
        let head = item.form().head();
        match (head, place) {
            (Some("game" | "variant"), Place::Top) | (Some("piece" | "board"), Place::InGame) => {
                for (index, inner) in self.document.tail(item).unwrap_or_default().iter().enumerate() {
                    self.search(inner, place.inside(head, index + 1));
                }
            }
            (Some("players" | "counter" | "clock" | "condition"), Place::InGame)
            | (Some("name" | "attribute"), Place::InPiece)
            | (_, Place::InBoard) => {
                if let Ok(form) = self.document.expand(item) {
                    self.collect(&form, place);
                }
            }
            _ => {}
        }
    }

    fn collect(&mut self, form: &Form, place: Place) {
        if let (Some(word), Place::New(kind)) = (form.word(), place)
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
        if !matches!(place, Place::Names(..) | Place::Data) {
            for (index, item) in items.iter().enumerate() {
                self.collect(item, place.inside(form.head(), index));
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
