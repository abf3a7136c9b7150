//! A hash of rules that is the same on every machine and in every release, so that files can store it.

use std::fmt;
use std::hash::Hasher;

use fnv::FnvHasher;

use crate::{Form, FormKind};

#[derive(Default)]
pub struct Fingerprint(FnvHasher);

impl Fingerprint {
    /// Adds a form, but for the lists in it that begin with one of the words `left_out`.
    pub fn add_form(&mut self, form: &Form, left_out: &[&str]) {
        match &form.kind {
            // A text is hashed by its words, since line ends differ between systems.
            FormKind::Atom(word) | FormKind::Text(word) => {
                word.split_whitespace().for_each(|it| self.add_text(it))
            }
            FormKind::List(_) if form.head().is_some_and(|head| left_out.contains(&head)) => return,
            FormKind::List(items) => {
                self.add_text("(");
                items.iter().for_each(|item| self.add_form(item, left_out));
                self.add_text(")");
            }
        }
        self.add_text(" ");
    }

    pub fn add_text(&mut self, text: &str) {
        self.0.write(text.as_bytes());
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:016x}", self.0.finish())
    }
}
