//! What the rules and the position say about one place on the board.

use zrf_game::{Error, Game};
use zrf_rules::{Holder, Id, Player, Pos, Rules, Zone};
use zrf_vm::inspect::Attack;

use crate::scene::piece_name;
use crate::scene::{Scene, contents};

/// Its piece, attributes, numbers, zones and links.
pub fn describe_position(game: &Game, at: Pos) -> Vec<String> {
    let (rules, setup) = (game.rules(), game.machine().setup());
    let kind = if rules.board.is_dummy(at) { ", and is a dummy position" } else { "" };
    let mut lines = vec![format!("{}{kind}.", contents(rules, at, setup.at(at)))];
    let mut add = |heading: &str, items: Vec<String>| {
        if !items.is_empty() {
            lines.push(format!("{heading}: {}", items.join(", ")));
        }
    };
    let buried = setup.beneath.get(&at).into_iter().flatten().rev();
    add("Beneath it, from the top", buried.map(|&it| piece_name(rules, it)).collect());
    let attributes = setup.at(at).into_iter().flat_map(|occupant| {
        rules.attributes.ids().map(move |it| format!("{} {}", &rules.attributes[it], occupant.has(it)))
    });
    add("Attributes", attributes.collect());
    let counters =
        rules.counter_names.names().zip(&rules.counters).filter(|(_, it)| it.holder == Holder::Position);
    let counters =
        counters.map(|(name, it)| format!("{name} {}", setup.counters[it.slots.start + at.index()]));
    let tables = rules
        .tables
        .names()
        .zip(&rules.table_values)
        .map(|(name, all)| format!("{name} {}", all[at.index()]));
    add("Numbers", counters.chain(tables).collect());
    let zone = |zone: Zone| {
        let players: Vec<Player> =
            rules.players.ids().filter(|&it| rules.board.zone(zone, it).contains(&at)).collect();
        (!players.is_empty()).then(|| format!("{} ({})", &rules.board.zones[zone], names(rules, &players)))
    };
    add("Zones", rules.board.zones.ids().filter_map(zone).collect());
    lines.extend(links(rules, at));
    lines
}

/// Where each direction leads, for each group of players who see the board alike.
pub fn links(rules: &Rules, from: Pos) -> Vec<String> {
    let board = &rules.board;
    let seen_by = |player| {
        let link = |way| {
            Some(format!("{} {}", &board.directions[way], &board.positions[board.step(player, from, way)?]))
        };
        let links: Vec<String> = board.directions.ids().filter_map(link).collect();
        if links.is_empty() { "none".to_owned() } else { links.join(", ") }
    };
    match &grouped(rules, seen_by)[..] {
        [(_, links)] => vec![format!("Links: {links}")],
        groups => groups.iter().map(|(players, links)| format!("Links for {players}: {links}")).collect(),
    }
}

/// The positions of one zone or of all, for each group of players who have the same.
pub fn zones(rules: &Rules, only: Option<Zone>) -> Vec<String> {
    let (board, mut lines) = (&rules.board, Vec::new());
    for zone in board.zones.ids().filter(|&zone| only.is_none_or(|only| only == zone)) {
        let members = |player| {
            board.zone(zone, player).iter().map(|&pos| &board.positions[pos]).collect::<Vec<_>>().join(" ")
        };
        let groups = grouped(rules, members).into_iter().filter(|(_, members)| !members.is_empty());
        let known = lines.len();
        lines.extend(
            groups.map(|(players, members)| format!("{} ({players}): {members}", &board.zones[zone])),
        );
        if lines.len() == known {
            lines.push(format!("{} has no positions.", &board.zones[zone]));
        }
    }
    lines
}

/// For each player who has turns, the pieces that could take on a position.
pub fn attackers(game: &Game, at: Pos) -> Result<Vec<String>, Error> {
    let (mut scene, rules, mut lines) = (Scene::new(game)?, game.rules(), Vec::new());
    for player in rules.players.ids().filter(|&player| !rules.is_neutral(player)) {
        let attacks = scene.inspect(|inspector| inspector.attacks(player, at))?;
        let (name, place) = (&rules.players[player], scene.name(at));
        let is_own = scene.setup.at(at).is_some_and(|occupant| occupant.owner == player);
        let verb = if is_own { "defend" } else { "attack" };
        let piece = |attack: &Attack| match (&rules.piece_types[attack.piece], attack.from) {
            (piece, Some(from)) => format!("the {piece} on {}", scene.name(from)),
            (piece, None) => format!("a dropped {piece}"),
        };
        let pieces: Vec<String> = attacks.iter().map(piece).collect();
        lines.push(match pieces.is_empty() {
            true => format!("{name} does not {verb} {place}."),
            false => format!("{name} {verb}s {place} with {}.", pieces.join(", ")),
        });
    }
    Ok(lines)
}

fn names(rules: &Rules, players: &[Player]) -> String {
    players.iter().map(|&player| &rules.players[player]).collect::<Vec<_>>().join(" ")
}

/// The players of whom the same is said, with what that is.
fn grouped(rules: &Rules, say: impl Fn(Player) -> String) -> Vec<(String, String)> {
    let mut groups: Vec<(Vec<Player>, String)> = Vec::new();
    for (player, text) in rules.players.ids().map(|player| (player, say(player))) {
        match groups.iter_mut().find(|(_, known)| *known == text) {
            Some((players, _)) => players.push(player),
            None => groups.push((vec![player], text)),
        }
    }
    groups.into_iter().map(|(players, text)| (names(rules, &players), text)).collect()
}
