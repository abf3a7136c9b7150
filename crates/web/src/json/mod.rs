//! What the page is sent. `page/types.js` describes the same shapes.

mod library;
mod moves;
mod reports;
mod stage;
mod state;

use serde_json::{Value, json};
use zrf_picture::Rect;
use zrf_rules::Rules;

pub use library::{library, listed};
pub use reports::{explanation, reports};
pub use stage::stage;
pub use state::state;

fn area(Rect { x, y, width, height }: Rect) -> Value {
    json!([x, y, width, height])
}

/// A move with each name in it translated. `partial N` is there only to tell it from one that ends the turn.
fn worded(rules: &Rules, text: &str) -> String {
    let words: Vec<&str> = text.split(' ').map(|word| rules.about.translated(word)).collect();
    match &words[..] {
        ["partial", _, rest @ ..] => format!("{}, and move on", rest.join(" ")),
        _ => words.join(" "),
    }
}
