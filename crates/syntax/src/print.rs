//! Lays out expanded forms for reading. Comments and the author's own layout are gone by then.

use std::fmt::Write;

use crate::{Form, FormKind};

const WIDTH: usize = 100;

/// Writes a form over as many indented lines as it needs.
pub fn pretty(form: &Form) -> String {
    let mut text = String::new();
    write_form(form, 0, &mut text);
    text
}

fn write_form(form: &Form, indent: usize, text: &mut String) {
    let items = match form.list() {
        Some(items) if room_after(form, WIDTH.saturating_sub(indent).max(WIDTH / 2)).is_none() => items,
        _ => return write!(text, "{form}").expect("writing to a string cannot fail"),
    };
    text.push('(');
    // Names run on along a line; each list gets a line of its own, except the condition of a test.
    let mut room = None;
    for (index, item) in items.iter().enumerate() {
        let is_condition = index == 1 && matches!(form.head(), Some("if" | "while"));
        let runs_on = item.list().is_none() || is_condition;
        room = if runs_on { room.and_then(|room| room_after(item, room)) } else { None };
        if room.is_some() {
            text.push(' ');
        } else {
            if index > 0 {
                text.push('\n');
                text.extend(std::iter::repeat_n(' ', indent + 2));
            }
            room = room_after(item, WIDTH.saturating_sub(indent + 2));
        }
        write_form(item, indent + 2, text);
        room = if item.list().is_none() { room } else { None };
    }
    text.push(')');
}

/// What is left of `room` after the form and a space, if they fit on one line.
fn room_after(form: &Form, room: usize) -> Option<usize> {
    match &form.kind {
        FormKind::Atom(name) => room.checked_sub(name.len() + 1),
        FormKind::Text(text) => room.checked_sub(text.len() + 3),
        FormKind::List(items) => {
            items.iter().try_fold(room.checked_sub(2)?, |room, item| room_after(item, room))
        }
    }
}
