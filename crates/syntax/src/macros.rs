//! `define`: collects macros, and makes a copy of a macro's body for one call.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::form::too_deep;
use crate::source::CallId;
use crate::{Diagnostic, Form, FormKind, Span, limits};

/// The bytes of a name or string that count as just one item.
const SHORT_TEXT: usize = 64;

/// One `define`.
pub struct Macro {
    pub name: Arc<str>,
    pub span: Span,
    pub body: Vec<Form>,
}

pub(crate) type Macros = FxHashMap<Arc<str>, Rc<Macro>>;

/// Moves every `define`, at any depth, from `forms` into `macros`.
pub(crate) fn collect(forms: Vec<Form>, macros: &mut Vec<Rc<Macro>>) -> Result<Vec<Form>, Diagnostic> {
    let mut kept = Vec::with_capacity(forms.len());
    for form in forms {
        let defines = form.head() == Some("define");
        let Form { kind: FormKind::List(items), span } = form else {
            kept.push(form);
            continue;
        };
        let mut items = collect(items.into(), macros)?;
        if !defines {
            kept.push(Form { kind: FormKind::List(items.into()), span });
            continue;
        }
        let Some(name) = items.get(1).and_then(Form::word).map(Arc::<str>::from) else {
            return Err(Diagnostic::error(span, "`define` needs a name, as in (define step (n add))"));
        };
        macros.push(Rc::new(Macro { name, span, body: items.split_off(2) }));
    }
    Ok(kept)
}

/// One call of a macro, inside those that enclose it. The outermost is a file.
pub(crate) struct Scope {
    /// Those of the file, then those of each game that it extends.
    pub macros: Rc<[Rc<Macros>]>,
    pub arguments: Vec<Form>,
    pub outer: Option<Rc<Scope>>,
    pub depth: usize,
}

impl Scope {
    pub fn of_file(macros: Rc<[Rc<Macros>]>) -> Rc<Scope> {
        Rc::new(Scope { macros, arguments: Vec::new(), outer: None, depth: 0 })
    }

    pub fn called_by(&self, form: &Form) -> Option<&Rc<Macro>> {
        let name = form.head()?;
        self.macros.iter().find_map(|macros| macros.get(name))
    }

    /// An argument that the call leaves out comes from the enclosing call, and so on outwards.
    fn argument(&self, digits: &str) -> Option<&Form> {
        let index = digits.parse::<usize>().ok()?.checked_sub(1)?;
        std::iter::successors(Some(self), |scope| scope.outer.as_deref())
            .find_map(|scope| scope.arguments.get(index))
    }
}

/// Copies a macro's body with its arguments filled in.
pub(crate) struct Substitution<'a> {
    pub scope: &'a Scope,
    pub call: CallId,
    pub call_span: Span,
    pub items_made: &'a mut usize,
}

impl Substitution<'_> {
    pub fn body(&mut self, body: &[Form]) -> Result<Vec<Form>, Diagnostic> {
        self.spend(1)?;
        self.list(body, 0, false)
    }

    fn list(&mut self, forms: &[Form], depth: usize, is_argument: bool) -> Result<Vec<Form>, Diagnostic> {
        if depth > limits::NESTING {
            return Err(too_deep(self.call_span));
        }
        self.spend(forms.len())?;
        let mut copies = Vec::with_capacity(forms.len());
        for form in forms {
            copies.push(self.form(form, depth, is_argument)?);
        }
        Ok(copies)
    }

    /// An argument is copied as it is, and keeps the span at which the caller wrote it.
    fn form(&mut self, form: &Form, depth: usize, is_argument: bool) -> Result<Form, Diagnostic> {
        let kind = match &form.kind {
            FormKind::List(items) => FormKind::List(self.list(items, depth + 1, is_argument)?.into()),
            FormKind::Atom(word) if !is_argument && word.contains('$') => {
                match word.strip_prefix('$').and_then(|digits| self.scope.argument(digits)) {
                    Some(argument) => return self.form(argument, depth, true),
                    None => FormKind::Atom(self.paste(word)?),
                }
            }
            FormKind::Text(text) if !is_argument && text.contains('$') => FormKind::Text(self.paste(text)?),
            plain @ (FormKind::Atom(text) | FormKind::Text(text)) => {
                // The copies share their bytes, but not once they are joined into one description.
                self.spend(text.len().saturating_sub(SHORT_TEXT))?;
                plain.clone()
            }
        };
        Ok(Form { kind, span: if is_argument { form.span } else { form.span.within(self.call) } })
    }

    /// Fills in the parameters inside a name or string. One that nobody supplies stays as it is.
    fn paste(&mut self, text: &str) -> Result<Rc<str>, Diagnostic> {
        let mut parts = text.split('$');
        let mut pasted = parts.next().unwrap_or_default().to_owned();
        let mut paid = SHORT_TEXT;
        for part in parts {
            let rest = part.trim_start_matches(|letter: char| letter.is_ascii_digit());
            let digits = &part[..part.len() - rest.len()];
            match self.scope.argument(digits) {
                Some(Form { kind: FormKind::Atom(word) | FormKind::Text(word), .. }) => pasted += word,
                Some(list) => pasted += &list.to_string(),
                None => pasted.extend(["$", digits]),
            }
            pasted += rest;
            // Text that doubles with each call must meet the limit too.
            self.spend(pasted.len().saturating_sub(paid))?;
            paid = paid.max(pasted.len());
        }
        Ok(pasted.into())
    }

    fn spend(&mut self, items: usize) -> Result<(), Diagnostic> {
        *self.items_made += items;
        if *self.items_made > limits::EXPANDED_ITEMS {
            let message = format!("macros expand past the limit of {} items", limits::EXPANDED_ITEMS);
            return Err(Diagnostic::error(self.call_span, message));
        }
        Ok(())
    }
}
