//! What stays the same from move to move: names, texts, and where the positions are.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use zrf_picture::{Place, count_sets};
use zrf_rules::goal::{Award, Goal};
use zrf_rules::keywords::Keyword;
use zrf_rules::{Flipping, Id, PieceType, Player, Pos, Rules, Turn, prose};

use super::{area, reports};
use crate::table::Table;
use crate::table::Visitor;

const FORMATS: [&str; 4] = ["zsg", "pgn", "pdn", "sgf"];

/// Changes whenever the stage does.
pub fn key(table: &Table, visitor: Visitor) -> String {
    format!("{}-{}", table.edition, table.view(visitor).flip)
}

pub fn stage(table: &Table, visitor: Visitor) -> Value {
    let (game, art) = (table.session.game(), &table.art);
    let (rules, about, interface) = (game.rules(), &game.rules().about, game.rules().interface);
    let layout = table.view(visitor).layout(&art.gallery);
    let place = |(pos, place): (Pos, &Place)| {
        json!({
            "at": pos.index(),
            "name": about.translated(&rules.board.positions[pos]),
            "area": area(place.area),
            "outline": place.outline.as_ref().map(|all| all.iter().map(|it| json!([it.x, it.y])).collect::<Value>()),
        })
    };
    let members = art.gallery.members();
    let piece = |piece: PieceType| {
        let it = rules.piece(piece);
        let owners = members.iter().filter(|member| member.1 == piece).map(|(owner, _)| owner.index());
        json!({
            "name": about.translated(&rules.piece_types[piece]),
            "help": it.summary(),
            "description": prose(&it.description),
            "isDummy": it.is_dummy,
            "opens": it.opens,
            "owners": owners.collect::<Value>(),
        })
    };
    let name = |player: Player| about.translated(&rules.players[player]);
    let turn = |turn: &Turn| {
        let side = (turn.side != turn.actor).then(|| format!(" for {}", name(turn.side)));
        let only = turn.move_type.map(|only| format!(" ({})", &rules.move_types[only]));
        format!("{}{}{}", name(turn.actor), side.unwrap_or_default(), only.unwrap_or_default())
    };
    let set =
        |set: usize| rules.looks.piece_sets.get(set).cloned().unwrap_or_else(|| format!("Set {}", set + 1));
    json!({
        "key": key(table, visitor),
        "edition": table.edition,
        "title": about.translated(&about.title),
        "fileStem": game.path().file_stem().unwrap_or_default().to_string_lossy(),
        "variants": art.variants,
        "variant": game.variant(),
        "description": prose(&about.description),
        "history": prose(&about.history),
        "strategy": prose(&about.strategy),
        "players": rules.players.ids().map(name).collect::<Value>(),
        "contestants": rules.contestants().into_iter().map(Id::index).collect::<Value>(),
        "dice": rules.players.ids().filter(|&player| rules.is_random(player)).map(Id::index).collect::<Value>(),
        "turns": rules.turns.iter().map(turn).collect::<Value>(),
        "pieces": rules.piece_types.ids().map(piece).collect::<Value>(),
        "places": layout.places().map(place).collect::<Value>(),
        "hasPoints": !rules.looks.lines.is_empty(),
        "goals": goals(rules).into_iter().map(Id::index).collect::<Value>(),
        "sets": (0..count_sets(rules)).map(set).collect::<Value>(),
        "sounds": art.sounds.iter().map(|(section, _)| section.word()).collect::<Value>(),
        "hasSolution": art.has_solution,
        "isSelectionScreen": rules.options.selection_screen,
        "warnings": reports(&if visitor == Visitor::Host { [game.warnings(), &art.gallery.warnings()].concat() } else { Vec::new() }),
        "formats": FORMATS.into_iter().filter(|&it| ["zsg", "pgn"].contains(&it) || rules.notation.names(it).next().is_some()).collect::<Value>(),
        "options": {
            "canFlip": interface.flipping != Flipping::Never,
            "animateCaptures": interface.animate_captures,
            "animateDrops": interface.animate_drops,
            "smartMoves": interface.smart_moves,
            "showMovesList": interface.show_moves_list,
            "highlightGoals": interface.highlight_goals,
            "progressiveLevels": interface.progressive_levels,
            "silentDice": interface.silent_random_moves,
        },
    })
}

/// The positions that an `absolute-config` asks a winner to fill.
fn goals(rules: &Rules) -> BTreeSet<Pos> {
    let mut positions = BTreeSet::new();
    for condition in rules.end_conditions.iter().filter(|condition| condition.result == Award::Win) {
        condition.goal.leaves(&mut |leaf| {
            let Goal::AbsoluteConfig(_, areas) = leaf else { return };
            for player in rules.contestants().into_iter().filter(|&player| condition.applies_to(player)) {
                positions.extend(areas.iter().flat_map(|area| area.positions(&rules.board, player)));
            }
        });
    }
    positions
}
