//! Builds lists from tokens.

use crate::{Diagnostic, Form, Kind, SourceMap, Span, limits};

#[derive(Default)]
pub(crate) struct Reader {
    /// The finished top-level forms, then the items so far of each open list.
    items: Vec<Form>,
    /// Each open bracket, and where its items begin.
    open: Vec<(Span, usize)>,
    first_stray: Option<Span>,
}

impl Reader {
    pub fn push(&mut self, form: Form) {
        self.items.push(form);
    }

    pub fn open(&mut self, span: Span) -> Result<(), Diagnostic> {
        if self.open.len() >= limits::NESTING {
            return Err(too_deep(span));
        }
        self.open.push((span, self.items.len()));
        Ok(())
    }

    pub fn close(&mut self, close: Span, sources: &mut SourceMap) {
        let Some((span, first)) = self.open.pop() else {
            self.first_stray.get_or_insert(close);
            return;
        };
        sources.extend(span, close);
        let items = self.items.drain(first..).collect();
        self.items.push(Form { kind: Kind::List(items), span });
    }

    /// The first bracket that does not balance: an error if it opens, and a warning if it closes.
    pub fn imbalance(&self) -> Option<Diagnostic> {
        match self.open.last() {
            Some(&(span, _)) => Some(Diagnostic::error(span, "this bracket is never closed")),
            None => self.first_stray.map(|span| {
                Diagnostic::warning(span, "this `)` closes nothing").with_hint("remove it".to_owned())
            }),
        }
    }

    pub fn finish(self) -> Vec<Form> {
        self.items
    }
}

pub(crate) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("brackets pass the limit of {} levels", limits::NESTING))
}
