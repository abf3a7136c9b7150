//! A file that has been read, whose macros are expanded on demand: a variant can expand to
//! millions of items, so only the parts that are needed are.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use crate::form::too_deep;
use crate::macros::{Macro, Scope, Substitution};
use crate::module::{Module, Modules};
use crate::{Diagnostic, File, Files, Form, FormKind, Grammar, Report, Source, SourceMap, Span, limits};

/// A form that is not itself a macro call, but may hold some.
#[derive(Clone)]
pub struct Unexpanded {
    form: Form,
    scope: Rc<Scope>,
}

impl Unexpanded {
    /// The form with its inner calls still in place.
    pub fn form(&self) -> &Form {
        &self.form
    }

    /// The same form, which can call the macros of `base` too, unless it has its own of their names.
    pub fn built_on(&self, base: &Unexpanded) -> Unexpanded {
        let Scope { macros, arguments, outer, depth } = &*self.scope;
        let macros = macros.iter().chain(base.scope.macros.iter().filter(|it| !Rc::ptr_eq(it, &macros[0])));
        let scope = Scope {
            macros: macros.cloned().collect(),
            arguments: arguments.clone(),
            outer: outer.clone(),
            depth: *depth,
        };
        Unexpanded { form: self.form.clone(), scope: Rc::new(scope) }
    }

    /// The macros that it can call.
    pub fn macro_names(&self) -> impl Iterator<Item = &str> {
        self.scope.macros.iter().flat_map(|macros| macros.keys()).map(|name| &**name)
    }
}

#[derive(Default)]
pub struct Document {
    modules: Modules,
    top_level: Vec<Unexpanded>,
    items_made: usize,
    /// The macro calls made before the present variant.
    earlier_calls: usize,
}

impl Document {
    /// Reads a file with all that it includes and extends, and collects its macros.
    pub fn read(main: File, files: &dyn Files, grammar: &dyn Grammar) -> Result<Document, Box<Report>> {
        let mut document = Document::default();
        let module = document.modules.read(main, None, files, grammar);
        match module
            .and_then(|Module { forms, macros }| document.items(forms, &Scope::of_file([macros].into())))
        {
            Ok(top_level) => Ok(Document { top_level, ..document }),
            Err(error) => Err(Box::new(document.sources().report(error))),
        }
    }

    /// The top-level forms of the file that an `extends` section names. There are none if a macro made the section.
    pub fn extended(&mut self, section: &Form) -> Result<Option<Vec<Unexpanded>>, Diagnostic> {
        let Some(module) = self.modules.extended(section) else { return Ok(None) };
        self.items(module.forms.clone(), &Scope::of_file([module.macros.clone()].into())).map(Some)
    }

    /// Some bytes of a string, or all of it if a macro has put it together.
    pub fn part_of(&mut self, string: &Form, bytes: Range<usize>) -> Span {
        if self.sources().locate(string.span).text() != string.to_string() {
            return string.span;
        }
        let quote = usize::from(string.atom().is_none());
        self.modules.sources.narrow(string.span, bytes.start + quote..bytes.end + quote)
    }

    /// The top-level forms other than `define`.
    pub fn top_level(&self) -> &[Unexpanded] {
        &self.top_level
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.modules.warnings
    }

    pub fn sources(&self) -> &SourceMap {
        &self.modules.sources
    }

    /// The main file, then each that it includes or extends.
    pub fn texts(&self) -> &[Arc<Source>] {
        &self.modules.texts
    }

    pub fn into_sources(self) -> SourceMap {
        self.modules.sources
    }

    /// Every `define` in file order, those that a later one replaces included.
    pub fn definitions(&self) -> impl Iterator<Item = &Macro> {
        self.modules.definitions.iter().map(|defined| &**defined)
    }

    /// Starts counting afresh towards the limit on expanded size, which holds for each variant.
    pub fn begin_variant(&mut self) {
        self.items_made = 0;
        self.earlier_calls = self.modules.sources.call_count();
    }

    /// Frees what was noted of macro calls since [`begin_variant`](Self::begin_variant), so no span
    /// made since then may be used again. Returns the number of items that they produced.
    pub fn abandon_variant(&mut self) -> usize {
        self.modules.sources.forget_calls_after(self.earlier_calls);
        self.items_made
    }

    /// The items of a list after its first, with only the calls among those items expanded.
    pub fn tail(&mut self, list: &Unexpanded) -> Result<Vec<Unexpanded>, Diagnostic> {
        self.items(list.form.tail().to_vec(), &list.scope)
    }

    fn items(&mut self, forms: Vec<Form>, scope: &Rc<Scope>) -> Result<Vec<Unexpanded>, Diagnostic> {
        let mut items = Vec::new();
        self.splice_calls(forms, scope, &mut items)?;
        // A list whose keyword comes from a macro has to be expanded to tell what it is.
        for Unexpanded { form, scope } in items.iter_mut().filter(|item| item.form.head().is_none()) {
            self.expand_inside(form, scope, 0)?;
        }
        Ok(items)
    }

    /// The form with every call inside it expanded.
    pub fn expand(&mut self, unexpanded: &Unexpanded) -> Result<Form, Diagnostic> {
        let mut form = unexpanded.form.clone();
        self.expand_inside(&mut form, &unexpanded.scope, 0)?;
        Ok(form)
    }

    fn splice_calls(
        &mut self,
        forms: Vec<Form>,
        scope: &Rc<Scope>,
        spliced: &mut Vec<Unexpanded>,
    ) -> Result<(), Diagnostic> {
        for form in forms {
            match scope.called_by(&form) {
                Some(called) => {
                    let (body, scope) = self.call(called, form, scope)?;
                    self.splice_calls(body, &scope, spliced)?;
                }
                None => spliced.push(Unexpanded { form, scope: scope.clone() }),
            }
        }
        Ok(())
    }

    fn expand_inside(&mut self, form: &mut Form, scope: &Rc<Scope>, depth: usize) -> Result<(), Diagnostic> {
        let FormKind::List(items) = &mut form.kind else { return Ok(()) };
        if depth >= limits::NESTING {
            return Err(too_deep(form.span));
        }
        if items.iter().all(|item| scope.called_by(item).is_none()) {
            return items.iter_mut().try_for_each(|item| self.expand_inside(item, scope, depth + 1));
        }
        let mut spliced = Vec::with_capacity(items.len());
        self.splice_calls(std::mem::take(items).into(), scope, &mut spliced)?;
        for Unexpanded { form, scope } in &mut spliced {
            self.expand_inside(form, scope, depth + 1)?;
        }
        *items = spliced.into_iter().map(|item| item.form).collect();
        Ok(())
    }

    fn call(
        &mut self,
        called: &Macro,
        call: Form,
        outer: &Rc<Scope>,
    ) -> Result<(Vec<Form>, Rc<Scope>), Diagnostic> {
        let depth = outer.depth + 1;
        if depth > limits::MACRO_DEPTH {
            let message = format!("macro calls pass the limit of {} levels", limits::MACRO_DEPTH);
            let hint = format!("`{}` seems to call itself; a macro has no way to stop doing so", called.name);
            return Err(Diagnostic::error(call.span, message).with_hint(hint));
        }
        let arguments = match call.kind {
            FormKind::List(items) => items.into_iter().skip(1).collect(),
            _ => Vec::new(),
        };
        let scope = Scope { macros: outer.macros.clone(), arguments, outer: Some(outer.clone()), depth };
        let body = Substitution {
            scope: &scope,
            call: self.modules.sources.add_call(called.name.clone(), call.span),
            call_span: call.span,
            items_made: &mut self.items_made,
        }
        .body(&called.body)?;
        Ok((body, Rc::new(scope)))
    }
}
