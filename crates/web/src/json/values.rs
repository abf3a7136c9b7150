//! What several answers have in them.

use serde_json::{Value, json};
use zrf_picture::Rect;
use zrf_rules::Rules;

pub fn area(Rect { x, y, width, height }: Rect) -> Value {
    json!([x, y, width, height])
}

/// A move with each name in it translated. `partial N` is there only to tell it from one that ends the turn.
pub fn worded(rules: &Rules, text: &str) -> String {
    let words: Vec<&str> = text.split(' ').map(|word| rules.about.translated(word)).collect();
    match &words[..] {
        ["partial", _, rest @ ..] => format!("{}, and move on", rest.join(" ")),
        _ => words.join(" "),
    }
}
