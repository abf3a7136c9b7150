//! The tree that the reader builds.

use std::fmt;
use std::rc::Rc;

use crate::Span;

/// A name, a string or a list.
#[derive(Clone, Debug)]
pub struct Form {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// Numbers are atoms too, since a name may be all digits.
    Atom(Rc<str>),
    /// A string, without its quotation marks.
    Text(Rc<str>),
    List(Box<[Form]>),
}

impl Form {
    pub fn atom(&self) -> Option<&str> {
        match &self.kind {
            Kind::Atom(name) => Some(name),
            _ => None,
        }
    }

    /// An atom or a string: either may serve as a name.
    pub fn word(&self) -> Option<&str> {
        match &self.kind {
            Kind::Atom(word) | Kind::Text(word) => Some(word),
            Kind::List(_) => None,
        }
    }

    pub fn list(&self) -> Option<&[Form]> {
        match &self.kind {
            Kind::List(items) => Some(items),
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
            Kind::Atom(name) => out.write_str(name),
            Kind::Text(text) => write!(out, "\"{text}\""),
            Kind::List(items) => {
                out.write_str("(")?;
                for (index, item) in items.iter().enumerate() {
                    write!(out, "{}{item}", if index == 0 { "" } else { " " })?;
                }
                out.write_str(")")
            }
        }
    }
}
