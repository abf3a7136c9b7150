//! Game trees and their properties.

use std::iter::Peekable;
use std::str::Chars;

use super::points::TAGS;
use crate::script::{Flaw, Item, Script};

pub(crate) fn read(text: &str) -> Result<Vec<Script>, Flaw> {
    let (mut rest, mut scripts) = (text.chars().peekable(), Vec::<Script>::new());
    let (mut line, mut depth, mut nodes, mut name, mut is_named) = (1, 0, 0, String::new(), false);
    // A node's properties may come in any order, but its remarks are about the position after its move.
    let mut remarks = Vec::new();
    while let Some(sign) = rest.next() {
        line += usize::from(sign == '\n');
        if sign == '(' && depth == 0 && rest.clone().find(|it| !it.is_whitespace()) == Some(';') {
            scripts.push(Script::default());
            (depth, nodes) = (1, 0);
            continue;
        }
        let Some(script) = scripts.last_mut().filter(|_| depth > 0) else { continue };
        if matches!(sign, '(' | ')' | ';') {
            script.items.append(&mut remarks);
        }
        match sign {
            '(' | ')' => {
                depth += if sign == '(' { 1 } else { -1 };
                script.items.extend(
                    (depth > 0).then_some((line, if sign == '(' { Item::Branch } else { Item::Close })),
                );
            }
            ';' => nodes += 1,
            'A'..='Z' => {
                name.truncate(if std::mem::take(&mut is_named) { 0 } else { name.len() });
                name.push(sign);
            }
            '[' => {
                let (start, value) = (line, value(&mut rest, &mut line));
                let value = value.ok_or((start, format!("the value of `{name}` has no `]` to end it")))?;
                is_named = true;
                match item(&name, &value) {
                    Some(remark @ (Item::Comment(_) | Item::Glyph(_) | Item::ToMove(_))) => {
                        remarks.push((start, remark))
                    }
                    Some(item) => script.items.push((start, item)),
                    None if nodes == 1 => script.tags.push((
                        TAGS.iter().find(|it| it.0 == name).map_or(name.as_str(), |it| it.1).to_owned(),
                        value,
                    )),
                    None => {}
                }
            }
            _ => {}
        }
    }
    if depth > 0 { Err((line, "the file ends before the `)` of its game".to_owned())) } else { Ok(scripts) }
}

fn value(rest: &mut Peekable<Chars>, line: &mut usize) -> Option<String> {
    let mut value = String::new();
    loop {
        let (sign, is_escaped) = match rest.next()? {
            ']' => return Some(value),
            '\\' => (rest.next()?, true),
            sign => (sign, false),
        };
        *line += usize::from(sign == '\n');
        value.extend((!is_escaped || sign != '\n').then_some(sign));
    }
}

fn item(name: &str, value: &str) -> Option<Item> {
    let twice = if value == "2" { 2 } else { 0 };
    Some(match name {
        "B" | "W" => Item::Stone(usize::from(name == "W"), value.trim().to_owned()),
        "AB" | "AW" | "AE" => {
            Item::Stones((name != "AE").then_some(usize::from(name == "AW")), value.to_owned())
        }
        "PL" => Item::ToMove(usize::from(matches!(value.trim(), "W" | "w" | "2"))),
        "C" => Item::Comment(value.trim().to_owned()),
        "TE" => Item::Glyph(1 + twice),
        "BM" => Item::Glyph(2 + twice),
        "IT" => Item::Glyph(5),
        "DO" => Item::Glyph(6),
        _ => return None,
    })
}
