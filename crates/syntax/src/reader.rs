//! Builds lists from tokens.

use crate::{Diagnostic, Form, Kind, SourceMap, Span, limits};

#[derive(Default)]
pub(crate) struct Reader {
    /// The finished top-level forms, then the items so far of each open list.
    items: Vec<Form>,
    /// Each open bracket, and where its items begin.
    open: Vec<(Span, usize)>,
    stray_closers: Vec<Span>,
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
            return self.stray_closers.push(close);
        };
        sources.extend(span, close);
        let items = self.items.drain(first..).collect();
        self.items.push(Form { kind: Kind::List(items), span });
    }

    pub fn finish(
        self,
        sources: &SourceMap,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<Form>, Diagnostic> {
        if let Some(&(span, first)) = self.open.last() {
            // A form that starts in the first column was probably meant to follow the unclosed one.
            let swallowed = self.items[first..].iter().find(|item| {
                matches!(item.head(), Some("define" | "game" | "variant")) && sources.starts_a_line(item.span)
            });
            let hint = swallowed.map(|item| {
                format!(
                    "a `)` is probably missing before line {}",
                    sources.locate(item.span).line_and_column().0
                )
            });
            return Err(Diagnostic::error(span, "this bracket is never closed").with_hint(hint));
        }
        warnings.extend(
            self.stray_closers.iter().map(|&span| Diagnostic::warning(span, "this `)` closes nothing")),
        );
        Ok(self.items)
    }
}

pub(crate) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("brackets pass the limit of {} levels", limits::NESTING))
}
