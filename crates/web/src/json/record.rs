//! The tree of moves, as one visitor has seen them.

use serde_json::{Value, json};
use zrf_game::{Error, Step};
use zrf_notation::Style;
use zrf_rules::Id;
use zrf_vm::Move;

use super::values::worded;
use crate::table::{Table, Witnessed};

/// Brings up to date what the game's present viewer has seen of its moves, and returns where that is in `witnessed`.
pub fn witness(table: &mut Table) -> Result<usize, Error> {
    let (record, viewer) = (&table.session.record, table.session.game().viewer());
    let index =
        table.witnessed.iter().position(|(known, _)| *known == viewer).unwrap_or(table.witnessed.len());
    table.witnessed.extend((index == table.witnessed.len()).then(|| (viewer, Witnessed::new())));
    let (seen, mut earlier) = (&mut table.witnessed[index].1, None);
    for id in record.all() {
        if let Step::Move(chosen) = &record.node(id).step
            && !seen.contains_key(&id)
        {
            let earlier = earlier.get_or_insert_with(|| record.clone());
            earlier.go_to(record.node(id).parent)?;
            let game = earlier.examined();
            let text = worded(record.game().rules(), &game.describe(chosen, Style::Native)?.text);
            let witnessed = if game.hides() {
                game.examine(|machine| viewer.witness(machine, chosen))?
            } else {
                Some(chosen.clone())
            };
            seen.insert(id, (text, witnessed));
        }
    }
    Ok(index)
}

/// Each node after its parent, and each line before its variations.
pub fn nodes(table: &Table, seen: &Witnessed, with_review: bool) -> Value {
    let record = &table.session.record;
    let node = |id| {
        let node = record.node(id);
        json!({
            "id": id,
            "parent": node.parent,
            "children": node.children,
            "player": node.player.index(),
            "round": node.round,
            "text": seen.get(&id).map(|(text, _)| text),
            "isPass": seen.get(&id).and_then(|(_, chosen)| chosen.as_ref()).is_some_and(Move::is_pass),
            "comment": node.comment,
            "glyphs": node.glyphs,
            "review": table.review.get(&id).filter(|_| with_review),
        })
    };
    record.all().into_iter().map(node).collect()
}

/// The last one that was not a pass, since the position was last edited.
pub fn last_move<'a>(table: &Table, seen: &'a Witnessed) -> Option<&'a Move> {
    let record = &table.session.record;
    record.back_from(record.at()).map_while(|id| seen.get(&id)?.1.as_ref()).find(|chosen| !chosen.is_pass())
}
