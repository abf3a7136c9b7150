//! The editor's buffers, laid over the files on disk.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{TextDocumentItem, Uri};
use zrf_package::{Package, Store, is_hidden, steps};
use zrf_syntax::{File, Files};

use crate::parsed::{MOST_BYTES, Parsed};
use crate::sources::Sources;
use crate::uri;

#[derive(Clone)]
pub(crate) struct Buffer {
    pub uri: Uri,
    pub version: i32,
    pub text: Arc<str>,
    /// Where the last change began, from 1.
    pub edited_line: usize,
    /// The file as part of which it is read: itself, unless it has no game and one that has includes it.
    pub main: PathBuf,
}

impl Buffer {
    pub fn new(TextDocumentItem { uri, version, text, .. }: TextDocumentItem) -> Buffer {
        Buffer { main: uri::to_path(&uri), uri, version, text: text.into(), edited_line: 0 }
    }

    pub fn change(&mut self, version: i32, text: String) {
        self.edited_line =
            1 + self.text.lines().zip(text.lines()).take_while(|(old, new)| old == new).count();
        (self.version, self.text) = (version, text.into());
    }
}

/// Cheap to copy, so that a check can go on with the texts that it began with.
#[derive(Clone)]
pub(crate) struct Workspace {
    pub store: Arc<Store>,
    pub buffers: HashMap<PathBuf, Buffer>,
}

impl Workspace {
    pub fn read(&self, path: &Path) -> Option<File> {
        self.unsaved(path).or_else(|| self.store.read(path).ok())
    }

    fn unsaved(&self, path: &Path) -> Option<File> {
        Some(File { path: path.to_owned(), bytes: self.buffers.get(path)?.text.as_bytes().to_vec() })
    }

    /// What a main file can include.
    pub fn files_for<'a>(&'a self, main: &'a Path) -> impl Files + 'a {
        Overlay { workspace: self, main }
    }

    /// `None` if the editor cannot open it, as with a built-in file.
    pub fn uri(&self, path: &Path) -> Option<Uri> {
        let open = self.buffers.get(path).map(|buffer| buffer.uri.clone());
        open.or_else(|| if path.is_file() { uri::from_path(path) } else { None })
    }

    /// Works out each buffer's main file afresh.
    pub fn find_main_files(&mut self) {
        let paths: Vec<PathBuf> = self.buffers.keys().cloned().collect();
        for path in paths {
            let main = self.includer_of(&path).unwrap_or_else(|| path.clone());
            self.buffers.entry(path).and_modify(|buffer| buffer.main = main);
        }
    }

    fn includer_of(&self, path: &Path) -> Option<PathBuf> {
        let file = self.read(path)?;
        if file.bytes.len() <= MOST_BYTES && Parsed::new(file).has_game() {
            return None;
        }
        let includes_it = |main: &PathBuf| {
            let sources = self.read(main).map(|file| Sources::read(file, &self.files_for(main)));
            sources.is_some_and(|sources| {
                sources.files.iter().any(Parsed::has_game) && sources.file(path) > Some(0)
            })
        };
        let mut open: Vec<PathBuf> = self.buffers.keys().cloned().collect();
        open.sort();
        let on_disk = || self.store.possible_includers(path).into_iter().find(includes_it);
        open.into_iter().find(includes_it).or_else(|| path.is_absolute().then(on_disk)?)
    }
}

struct Overlay<'a> {
    workspace: &'a Workspace,
    main: &'a Path,
}

impl Files for Overlay<'_> {
    fn include(&self, name: &str, from: &Path) -> Result<File, String> {
        // A new buffer may have no file yet.
        let beside = steps(name).fold(from.with_file_name(""), |path, step| path.join(step));
        if let Some(file) = self.workspace.unsaved(&beside)
            && !steps(name).any(is_hidden)
        {
            return Ok(file);
        }
        let file = Package { store: &self.workspace.store, main: self.main }.include(name, from)?;
        Ok(self.workspace.unsaved(&file.path).unwrap_or(file))
    }

    fn built_in(&self, name: &str) -> Option<File> {
        Package { store: &self.workspace.store, main: self.main }.built_in(name)
    }
}
