//! The forms of one variant.

use zrf_syntax::{Fingerprint, Form, Span};

use crate::keywords::{PieceItem, Section};

/// The text from which a variant's rules were read.
#[derive(Clone, Debug)]
pub struct Written {
    /// The `game` or `variant` form.
    pub span: Span,
    /// The sections that hold, with their macros expanded, inherited ones first.
    pub forms: Vec<(Section, Form)>,
    /// Each section that a later one in the same form replaces, with that one.
    pub replaced: Vec<(Section, Span, Span)>,
    /// Each piece of the variant that replaces one of its game, with the parts that that one had.
    pub overriding: Vec<(Span, Vec<PieceItem>)>,
    /// Each `extends`, `also` and `betza`, which `forms` has written out.
    pub(crate) shorthand: Vec<(Span, &'static str)>,
    /// The parts that `also` has added to sections.
    pub(crate) added: Vec<Span>,
    /// Those that the variant can call.
    pub(crate) macros: Vec<String>,
}

impl Written {
    pub(crate) fn new(span: Span) -> Written {
        let (forms, replaced, overriding, shorthand, added, macros) = Default::default();
        Written { span, forms, replaced, overriding, shorthand, added, macros }
    }

    pub fn all(&self, wanted: Section) -> impl DoubleEndedIterator<Item = &Form> {
        self.forms.iter().filter(move |(section, _)| *section == wanted).map(|(_, form)| form)
    }

    pub fn get(&self, wanted: Section) -> Option<&Form> {
        self.all(wanted).next_back()
    }

    /// Tells these rules from others. What only describes or shows the game is left out.
    pub fn fingerprint(&self) -> String {
        const DECORATION: [&str; 5] = ["description", "help", "image", "looks", "start-rectangle"];
        let mut fingerprint = Fingerprint::default();
        for (_, form) in self.forms.iter().filter(|(section, _)| section.decides_play()) {
            fingerprint.add_form(form, &DECORATION);
        }
        fingerprint.to_string()
    }
}
