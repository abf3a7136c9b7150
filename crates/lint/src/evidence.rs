//! What speaks for and against each stretch of text, over all its macro calls and variants.

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxBuildHasher;
use zrf_syntax::{Diagnostic, SourceMap, Span};

use crate::{Finding, Lint};

/// A message and its hint.
pub(crate) type Words = (String, String);

/// By lint and written text: the first complaint, or `None` once the text is cleared.
#[derive(Default)]
pub(crate) struct Evidence(IndexMap<(Lint, Span), Option<Diagnostic>, FxBuildHasher>);

impl Evidence {
    /// Complains, unless the same text is cleared somewhere.
    pub fn warn(&mut self, lint: Lint, span: Span, message: impl Into<String>, hint: impl Into<String>) {
        self.judge(lint, span, true, || (message.into(), hint.into()));
    }

    /// The text does its job here, so it is no mistake, however idle it is elsewhere.
    pub fn clear(&mut self, lint: Lint, span: Span) {
        self.0.insert((lint, span.as_written()), None);
    }

    pub fn judge(&mut self, lint: Lint, span: Span, is_suspect: bool, words: impl FnOnce() -> Words) {
        if !is_suspect {
            self.clear(lint, span);
        } else if let Entry::Vacant(entry) = self.0.entry((lint, span.as_written())) {
            let (message, hint) = words();
            entry.insert(Some(Diagnostic::warning(span, message).with_hint(hint)));
        }
    }

    pub fn complains(&self, lint: Lint, span: Span) -> bool {
        self.0.get(&(lint, span.as_written())).is_some_and(Option::is_some)
    }

    pub fn findings(self, sources: &SourceMap) -> Vec<Finding> {
        let finding = |((lint, _), complaint): (_, Option<Diagnostic>)| {
            Some(Finding { lint: Some(lint), report: sources.report(complaint?) })
        };
        self.0.into_iter().filter_map(finding).collect()
    }
}
