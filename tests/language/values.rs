//! The keys of `value`: what a rules file says that no move depends on.

use zrf_rules::keywords::Keyword;
use zrf_rules::looks::{Colour, Point};
use zrf_rules::{Rectangle, Rules, prose};

/// Line breaks in prose show as `\n`. `None` for an unknown key, or one that the rules leave unset.
pub fn value(rules: &Rules, key: &str) -> Option<String> {
    let Rules { about, interface, board, looks, .. } = rules;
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
        ["hints"] => hints(rules).join(" | "),
        ["piece-sets"] => looks.piece_sets.join(" | "),
        ["player", name, "colour"] => colour(last(&looks.player_colours, rules.players.find(name)?)?),
        ["colour", name] => colour(last(&looks.position_colours, board.positions.find(name)?)?),
        ["symbol", name] => last(&looks.position_symbols, board.positions.find(name)?)?.clone(),
        ["outline", name] => points(last::<_, Vec<Point>>(&looks.outlines, board.positions.find(name)?)?),
        ["lines"] => looks.lines.iter().map(|line| points(line)).collect::<Vec<_>>().join(" | "),
        ["label", text] => points(&[looks.labels.iter().find(|(_, other)| other == text)?.0]),
        ["piece", name, ref item @ ..] => {
            let piece = rules.piece(rules.piece_types.find(name)?);
            match *item {
                ["notation"] => piece.notation.clone()?,
                ["help"] => piece.help.clone(),
                ["description"] => shown(&piece.description),
                ["dummy"] => piece.is_dummy.to_string(),
                ["open"] => piece.opens.clone()?,
                ["figure"] => piece.looks.figure.clone()?,
                ["symbol"] => last(&piece.looks.symbols, None)?.clone(),
                ["symbol", player] => last(&piece.looks.symbols, Some(rules.players.find(player)?))?.clone(),
                ["colour"] => colour(last(&piece.looks.colours, None)?),
                ["colour", player] => colour(last(&piece.looks.colours, Some(rules.players.find(player)?))?),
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
        ["prevent", "flipping"] => (interface.flipping as u8).to_string(),
        ["progressive", "levels"] => interface.progressive_levels.to_string(),
        ["silent", "?", "moves"] => interface.silent_random_moves.to_string(),
        ["selection", "screen"] => rules.options.selection_screen.to_string(),
        [sound] => about.audio.iter().find(|(section, _)| section.word() == sound)?.1.clone(),
        _ => return None,
    })
}

/// Of several looks for one thing, the later counts.
fn last<K: PartialEq, V>(entries: &[(K, V)], key: K) -> Option<&V> {
    entries.iter().rfind(|(other, _)| *other == key).map(|(_, value)| value)
}

fn colour([red, green, blue]: &Colour) -> String {
    format!("{red} {green} {blue}")
}

fn points(points: &[Point]) -> String {
    points.iter().map(|(x, y)| format!("({x} {y})")).collect::<Vec<_>>().join(" ")
}

fn hints(rules: &Rules) -> Vec<String> {
    let hints = &rules.hints;
    let values = hints.values.iter().map(|&(piece, value)| format!("{} {value}", &rules.piece_types[piece]));
    let weights = hints.weights.iter().map(|(aspect, weight)| format!("{} {weight}", aspect.word()));
    let terms = hints.terms.iter().map(|_| "term".to_owned());
    values.chain(weights).chain(terms).chain(hints.method.map(|method| method.word().to_owned())).collect()
}
