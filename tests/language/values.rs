//! The keys of `value`: what a rules file says that no move depends on.

use zrf_rules::keywords::Keyword;
use zrf_rules::{Rectangle, Rules, prose};

/// Line breaks in prose show as `\n`. `None` for an unknown key, or one that the rules leave unset.
pub fn value(rules: &Rules, key: &str) -> Option<String> {
    let Rules { about, interface, board, .. } = rules;
    let shown = |text: &str| prose(text).replace('\n', "\\n");
    let choice = |choice: Option<bool>| choice.map_or("default".to_owned(), |is_on| is_on.to_string());
    Some(match key.split_whitespace().collect::<Vec<_>>()[..] {
        ["title"] => about.title.clone(),
        ["description"] => shown(&about.description),
        ["history"] => shown(&about.history),
        ["strategy"] => shown(&about.strategy),
        ["solution"] => about.solution.clone()?,
        ["engine"] => about.engine.clone()?.0,
        ["translate", name] => about.translated(name).to_owned(),
        ["fen", "name"] => rules.fen.name.clone()?,
        ["board", "image"] => board.images.join(" | "),
        ["positions"] => board.positions.len().to_string(),
        ["rectangle", name] => match board.rectangle(board.positions.find(name)?) {
            Some(Rectangle { left, top, right, bottom }) => format!("{left} {top} {right} {bottom}"),
            None => "hidden".to_owned(),
        },
        ["piece", name, ref item @ ..] => {
            let piece = rules.piece(rules.piece_types.find(name)?);
            match *item {
                ["notation"] => piece.notation.clone()?,
                ["help"] => piece.help.clone(),
                ["description"] => shown(&piece.description),
                ["dummy"] => piece.is_dummy.to_string(),
                ["open"] => piece.opens.clone()?,
                ["image", player] => {
                    piece.images.iter().find(|(owner, _)| &rules.players[*owner] == player)?.1.join(" | ")
                }
                _ => return None,
            }
        }
        ["animate", "captures"] => choice(interface.animate_captures),
        ["animate", "drops"] => choice(interface.animate_drops),
        ["smart", "moves"] => choice(interface.smart_moves),
        ["show", "moves", "list"] => choice(interface.show_moves_list),
        ["highlight", "goals"] => interface.highlight_goals.to_string(),
        ["prevent", "flipping"] => interface.prevent_flipping.to_string(),
        ["progressive", "levels"] => interface.progressive_levels.to_string(),
        ["silent", "?", "moves"] => interface.silent_random_moves.to_string(),
        ["selection", "screen"] => rules.options.selection_screen.to_string(),
        [sound] => about.audio.iter().find(|(section, _)| section.word() == sound)?.1.clone(),
        _ => return None,
    })
}
