//! `zrf info`.

use serde_json::{Value, json};
use zrf_game::Game;
use zrf_rules::{Piece, prose};

use crate::args::{Common, GameArgs};
use crate::output::Outcome;

const WIDTH: usize = 88;

pub fn info(common: &Common, args: &GameArgs) -> Outcome {
    let (json, text) = describe_game(&args.open(common)?);
    common.answer(json, text)
}

/// As JSON, and as text.
pub fn describe_game(game: &Game) -> (Value, String) {
    let (rules, about) = (game.rules(), &game.rules().about);
    let players: Vec<&str> = rules.contestants().into_iter().map(|player| &rules.players[player]).collect();
    let pieces: Vec<(&str, &Piece)> =
        rules.piece_types.ids().map(|piece| (&rules.piece_types[piece], rules.piece(piece))).collect();
    let pieces = pieces
        .into_iter()
        .filter(|(_, piece)| !piece.is_dummy && (piece.appears || game.plug_in().is_some()));
    let pieces: Vec<(&str, String, String)> =
        pieces.map(|(name, piece)| (name, piece.summary(), prose(&piece.description))).collect();

    let shown_players: Vec<&str> = players.iter().map(|name| about.translated(name)).collect();
    let mut parts =
        vec![format!("{}\nPlayers: {}", about.translated(&about.title), shown_players.join(", "))];
    parts.extend(game.plug_in().map(|report| wrap(&format!("Note: {}.", report.message), "")));
    let [description, history, strategy] =
        [&about.description, &about.history, &about.strategy].map(|text| prose(text));
    for (heading, text) in [("", &description), ("History\n", &history), ("Strategy\n", &strategy)] {
        let indent = if heading.is_empty() { "" } else { "  " };
        if !text.is_empty() {
            parts.push(format!("{heading}{}", wrap(text, indent)));
        }
    }
    let entries = pieces.iter().map(|(name, help, _)| {
        let (name, help) = (about.translated(name), help.strip_prefix(&format!("{name}: ")).unwrap_or(help));
        wrap(&if help.is_empty() { name.to_owned() } else { format!("{name}: {help}") }, "  ")
    });
    if !pieces.is_empty() {
        parts.push(format!("Pieces\n{}", entries.collect::<Vec<_>>().join("\n")));
    }

    let pieces = pieces
        .iter()
        .map(|(name, help, description)| json!({"name": name, "help": help, "description": description}));
    let json = json!({
        "title": about.title,
        "players": players,
        "description": description,
        "history": history,
        "strategy": strategy,
        "pieces": Value::from_iter(pieces),
    });
    (json, parts.join("\n\n"))
}

fn wrap(text: &str, indent: &str) -> String {
    let options = textwrap::Options::new(WIDTH).initial_indent(indent).subsequent_indent(indent);
    textwrap::wrap(text, options).iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}
