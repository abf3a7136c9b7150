//! What the compiler reads: the names, strings and lists of the syntax tree, which macros copy and fill in.

use std::fmt;
use std::rc::Rc;

use crate::{Diagnostic, Span, limits};

/// A name, a string or a list.
#[derive(Clone, Debug)]
pub struct Form {
    pub kind: FormKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum FormKind {
    /// Numbers are atoms too, since a name may be all digits.
    Atom(Rc<str>),
    /// A string, without its quotation marks.
    Text(Rc<str>),
    List(Box<[Form]>),
}

impl Form {
    pub fn atom(&self) -> Option<&str> {
        match &self.kind {
            FormKind::Atom(name) => Some(name),
            _ => None,
        }
    }

    /// An atom or a string: either may serve as a name.
    pub fn word(&self) -> Option<&str> {
        match &self.kind {
            FormKind::Atom(word) | FormKind::Text(word) => Some(word),
            FormKind::List(_) => None,
        }
    }

    pub fn list(&self) -> Option<&[Form]> {
        match &self.kind {
            FormKind::List(items) => Some(items),
            _ => None,
        }
    }

    /// The atom with which a list begins.
    pub fn head(&self) -> Option<&str> {
        self.list()?.first()?.atom()
    }

    /// The items of a list after its first.
    pub fn tail(&self) -> &[Form] {
        self.list().and_then(|items| items.get(1..)).unwrap_or_default()
    }
}

/// Writes the form on one line.
impl fmt::Display for Form {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.kind {
            FormKind::Atom(name) => out.write_str(name),
            FormKind::Text(text) => write!(out, "\"{text}\""),
            FormKind::List(items) => {
                out.write_str("(")?;
                for (index, item) in items.iter().enumerate() {
                    write!(out, "{}{item}", if index == 0 { "" } else { " " })?;
                }
                out.write_str(")")
            }
        }
    }
}

pub(crate) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("brackets pass the limit of {} levels", limits::NESTING))
}
