//! Where things came from: files, places in them, and the macro calls and includes on the way.

use std::cell::Cell;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files::{File, Files};

/// The decoded text of one file.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

/// A stretch of source text and the macro call that produced it. A [`SourceMap`] makes it readable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    site: u32,
    pub(crate) call: CallId,
}

impl Span {
    /// The same text, whichever macro call it came through.
    pub fn as_written(self) -> Span {
        self.within(CallId::NONE)
    }

    pub(crate) fn within(self, call: CallId) -> Span {
        Span { call, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CallId(u32);

impl CallId {
    const NONE: CallId = CallId(u32::MAX);
}

/// One reading of a file: a file included twice has two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FileId(u32);

#[derive(Clone, Debug)]
struct Site {
    file: FileId,
    bytes: Range<u32>,
}

#[derive(Clone, Debug)]
struct Call {
    name: Arc<str>,
    span: Span,
}

/// A stretch of one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub source: Arc<Source>,
    pub bytes: Range<usize>,
}

impl Location {
    pub fn text(&self) -> &str {
        &self.source.text[self.bytes.clone()]
    }

    /// The line and column at which it starts, both from 1.
    pub fn line_and_column(&self) -> (usize, usize) {
        let before = &self.source.text[..self.bytes.start];
        let line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + 1, line.chars().count() + 1)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (line, column) = self.line_and_column();
        write!(out, "{}:{line}:{column}", self.source.path.display())
    }
}

/// Everything that the spans of one document refer to.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    files: Vec<(Arc<Source>, Option<Span>)>,
    sites: Vec<Site>,
    calls: Vec<Call>,
}

impl SourceMap {
    pub(crate) fn add_file(&mut self, source: Arc<Source>, included_at: Option<Span>) -> FileId {
        self.files.push((source, included_at));
        FileId(self.files.len() as u32 - 1)
    }

    pub(crate) fn add_span(&mut self, file: FileId, bytes: Range<usize>) -> Span {
        self.sites.push(Site { file, bytes: bytes.start as u32..bytes.end as u32 });
        Span { site: self.sites.len() as u32 - 1, call: CallId::NONE }
    }

    /// Some bytes of a span, counted from its start.
    pub(crate) fn narrow(&mut self, span: Span, part: Range<usize>) -> Span {
        let Site { file, bytes } = self.site(span).clone();
        let start = bytes.start as usize;
        self.add_span(file, start + part.start..start + part.end).within(span.call)
    }

    pub(crate) fn add_call(&mut self, name: Arc<str>, span: Span) -> CallId {
        self.calls.push(Call { name, span });
        CallId(self.calls.len() as u32 - 1)
    }

    pub(crate) fn call_count(&self) -> usize {
        self.calls.len()
    }

    pub(crate) fn forget_calls_after(&mut self, count: usize) {
        self.calls.truncate(count);
    }

    /// Stretches an opening bracket's span over its whole list, unless that ends in another file.
    pub(crate) fn extend(&mut self, open: Span, close: Span) {
        let close = self.site(close).clone();
        let open = &mut self.sites[open.site as usize];
        if open.file == close.file {
            open.bytes.end = close.bytes.end;
        }
    }

    /// The paths of the files that were included.
    pub fn included(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().skip(1).map(|(source, _)| source.path.as_path())
    }

    /// The main file and its includes as they were read, to be read again. There must be a main file.
    pub fn as_read(&self) -> (File, impl Files) {
        let included = AsRead { sources: self, next: Cell::new(0) };
        (included.next_file().expect("a document has a main file"), included)
    }

    /// The macro calls through which a span came, innermost first.
    pub fn calls(&self, span: Span) -> impl Iterator<Item = Location> {
        let caller = |span: Span| self.calls.get(span.call.0 as usize).map(|call| call.span);
        std::iter::successors(caller(span), move |&span| caller(span)).map(|span| self.locate(span))
    }

    /// The outermost call through which a span came of a macro that `is_wanted`, with the macro's name.
    pub fn call_of(&self, span: Span, is_wanted: impl Fn(&str) -> bool) -> Option<(&str, Span)> {
        let call = |span: Span| self.calls.get(span.call.0 as usize);
        let calls = std::iter::successors(call(span), |inner| call(inner.span));
        calls.filter(|call| is_wanted(&call.name)).last().map(|call| (&*call.name, call.span))
    }

    fn site(&self, span: Span) -> &Site {
        &self.sites[span.site as usize]
    }

    pub fn locate(&self, span: Span) -> Location {
        let Site { file, bytes } = self.site(span);
        Location {
            source: self.files[file.0 as usize].0.clone(),
            bytes: bytes.start as usize..bytes.end as usize,
        }
    }

    /// The call that a span came through, with the macro's name, or else the include.
    pub(crate) fn origin(&self, span: Span) -> Option<(Option<&str>, Span)> {
        match self.calls.get(span.call.0 as usize) {
            Some(call) => Some((Some(&call.name), call.span)),
            None => Some((None, self.files[self.site(span).file.0 as usize].1?)),
        }
    }
}

/// The same text asks for the same includes in the same order, so no name has to be looked up.
struct AsRead<'a> {
    sources: &'a SourceMap,
    next: Cell<usize>,
}

impl AsRead<'_> {
    fn next_file(&self) -> Option<File> {
        let (source, _) = self.sources.files.get(self.next.replace(self.next.get() + 1))?;
        Some(File { path: source.path.clone(), bytes: source.text.clone().into_bytes() })
    }
}

impl Files for AsRead<'_> {
    fn include(&self, _: &str, _: &Path) -> Result<File, String> {
        self.next_file().ok_or_else(|| "it was not read before".to_owned())
    }
}

#[test]
fn a_span_is_eight_bytes() {
    assert_eq!(size_of::<Span>(), 8);
}
