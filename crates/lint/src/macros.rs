//! Lints on macros as they are written.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use zrf_syntax::{Document, Form, Macro, excerpt, highest_parameter};

use crate::Lint;
use crate::evidence::Evidence;
use crate::tree::visit_forms;

pub(crate) fn check(document: &Document, evidence: &mut Evidence) {
    let mut macros: FxHashMap<&str, &Macro> = FxHashMap::default();
    for later in document.definitions() {
        if let Some(earlier) = macros.insert(&later.name, later) {
            defined_twice(earlier, later, document, evidence);
        }
    }
    let reach = reach(&macros);
    let bodies = document.definitions().flat_map(|defined| &defined.body);
    for form in bodies.chain(document.top_level().iter().map(|item| item.form())) {
        visit_forms(form, &mut |call| unused_argument(call, &reach, evidence));
    }
}

/// To define an included macro again is the way to change it, so only the same file counts.
fn defined_twice(earlier: &Macro, later: &Macro, document: &Document, evidence: &mut Evidence) {
    let [first, second] = [earlier, later].map(|defined| document.sources().locate(defined.span));
    let text = |defined: &Macro| defined.body.iter().map(Form::to_string).collect::<Vec<_>>();
    if Arc::ptr_eq(&first.source, &second.source) && text(earlier) != text(later) {
        let (name, line) = (excerpt(&later.name), second.line_and_column().0);
        let message = format!("the macro `{name}` is defined again on line {line}, so this is never used");
        let hint = "the last definition holds everywhere, even above it: rename or remove one";
        evidence.warn(Lint::GivenTwice, earlier.span, message, hint);
    }
}

/// How many arguments each macro can use. It hands down those that its own calls leave out.
fn reach<'a>(macros: &FxHashMap<&'a str, &'a Macro>) -> FxHashMap<&'a str, usize> {
    let mut reach = FxHashMap::default();
    let mut callers: FxHashMap<&str, Vec<(&str, usize)>> = FxHashMap::default();
    for (&name, defined) in macros {
        let mut own = 0;
        let mut visit = |form: &'a Form| {
            own = own.max(form.word().map_or(0, highest_parameter));
            match form.head() {
                // Any macro may be meant, and a call with arguments of its own is unlikely to need more.
                Some(head) if head.contains('$') && form.tail().is_empty() => own = usize::MAX,
                Some(head) => callers.entry(head).or_default().push((name, form.tail().len())),
                None => {}
            }
        };
        defined.body.iter().for_each(|form| visit_forms(form, &mut visit));
        reach.insert(name, own);
    }
    let mut pending: Vec<&str> = reach.keys().copied().collect();
    pending.sort_unstable_by_key(|name| reach[name]);
    while let Some(called) = pending.pop() {
        let needed = reach[called];
        for &(caller, given) in callers.get(called).into_iter().flatten() {
            if given < needed && reach[caller] < needed {
                reach.insert(caller, needed);
                pending.push(caller);
            }
        }
    }
    reach
}

fn unused_argument(call: &Form, reach: &FxHashMap<&str, usize>, evidence: &mut Evidence) {
    let Some((name, &used)) = call.head().and_then(|name| reach.get_key_value(name)) else { return };
    let Some(extra) = call.tail().get(used) else { return };
    // To pass on a parameter that turns out not to be needed is harmless.
    if extra.word().is_none_or(|word| highest_parameter(word) == 0) {
        let name = excerpt(name);
        let hint =
            format!("`{name}` has no `${}`: use it there, or check the brackets of this call", used + 1);
        evidence.warn(
            Lint::UnusedArgument,
            extra.span,
            format!("the macro `{name}` ignores this argument"),
            hint,
        );
    }
}
