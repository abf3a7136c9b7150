//! A file with its includes and its macros, and the files that its games extend. Each has macros of its own.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::include::{self, Spent};
use crate::macros::{self, Macro, Macros};
use crate::{Diagnostic, File, Files, Form, Grammar, Source, SourceMap, Span, excerpt};

const EXTENDS: &str = "extends";

pub(crate) struct Module {
    /// The top-level forms other than `define`.
    pub forms: Vec<Form>,
    pub macros: Rc<Macros>,
}

/// The file that `(extends "name")` means in the file `from`. Without `.zrf`, a built-in game comes first.
pub fn find_extended(name: &str, from: &Path, files: &dyn Files) -> Result<File, String> {
    if name.to_ascii_lowercase().ends_with(".zrf") {
        return files.include(name, from);
    }
    let name = format!("{name}.zrf");
    files.built_in(&name).map_or_else(|| files.include(&name, from), Ok)
}

/// All that has been read.
#[derive(Default)]
pub(crate) struct Modules {
    pub sources: SourceMap,
    pub texts: Vec<Arc<Source>>,
    /// Those of the main module, in file order.
    pub definitions: Vec<Rc<Macro>>,
    pub warnings: Vec<Diagnostic>,
    /// By the file that holds an `extends`, and the name in it.
    extended: FxHashMap<(PathBuf, String), Rc<Module>>,
    open: Vec<PathBuf>,
    spent: Spent,
}

impl Modules {
    pub fn read(
        &mut self,
        file: File,
        named_at: Option<Span>,
        files: &dyn Files,
        grammar: &dyn Grammar,
    ) -> Result<Module, Diagnostic> {
        self.open.push(file.path.clone());
        let Modules { sources, spent, warnings, .. } = self;
        let (forms, texts) = include::read((file, named_at), files, grammar, sources, spent, warnings)?;
        self.texts.extend(texts);
        let mut definitions = Vec::new();
        let forms = macros::collect(forms, &mut definitions)?;
        // The last of a name wins.
        let macros: Macros =
            definitions.iter().map(|defined| (defined.name.clone(), defined.clone())).collect();
        if named_at.is_none() {
            self.definitions = definitions;
        }
        if !macros.contains_key(EXTENDS) {
            for section in forms.iter().flat_map(Form::tail).filter(|it| it.head() == Some(EXTENDS)) {
                self.read_extended(section, files, grammar)?;
            }
        }
        self.open.pop();
        Ok(Module { forms, macros: Rc::new(macros) })
    }

    /// The module that an `extends` names.
    pub fn extended(&self, section: &Form) -> Option<Rc<Module>> {
        self.extended.get(&self.key(section)?).cloned()
    }

    fn key(&self, section: &Form) -> Option<(PathBuf, String)> {
        let name = section.tail().first()?.word()?.to_owned();
        Some((self.sources.locate(section.span).source.path.clone(), name))
    }

    fn read_extended(
        &mut self,
        section: &Form,
        files: &dyn Files,
        grammar: &dyn Grammar,
    ) -> Result<(), Diagnostic> {
        let Some((from, name)) = self.key(section).filter(|key| !self.extended.contains_key(key)) else {
            return Ok(());
        };
        let (error, shown) = (|message: String| Diagnostic::error(section.span, message), excerpt(&name));
        let file = find_extended(&name, &from, files)
            .map_err(|why| error(format!("cannot extend \"{shown}\": {why}")))?;
        if self.open.contains(&file.path) {
            return Err(error(format!("\"{shown}\" ends up extending itself")));
        }
        self.spent.admit(&file, &name, &self.open).map_err(error)?;
        let module = self.read(file, Some(section.span), files, grammar)?;
        self.extended.insert((from, name), Rc::new(module));
        Ok(())
    }
}
