//! Position text, which is exact for any board.

use std::collections::BTreeMap;

use pest::Parser;
use zrf_rules::{CounterId, Holder, Id, Player, Pos, Rules};
use zrf_syntax::{did_you_mean, excerpt};
use zrf_vm::{Occupant, Partial, Setup};

use crate::{Error, Grammar, Rule, lookup, number};

/// The second has `beneath` and `step`. A text states it only if it needs them.
const VERSIONS: [&str; 2] = ["1", "2"];
/// Pieces in all the stacks of a position.
const BURIED: usize = 100_000;
const EXAMPLE: &str = "(position 1 (turn White) (pieces White King e1) (pieces Black King e8))";
const CLAUSES: [(&str, &str); 13] = [
    ("turn", "NUMBER-OR-PLAYER"),
    ("pieces", "PLAYER TYPE POSITION…"),
    ("attribute", "NAME true-or-false POSITION…"),
    ("beneath", "POSITION PLAYER TYPE COUNT [ATTRIBUTE…]"),
    ("reserve", "PLAYER TYPE COUNT"),
    ("last-from", "POSITION"),
    ("last-to", "POSITION"),
    ("partial", "POSITION [MOVE-TYPE]"),
    ("step", "[MOVE-TYPE]"),
    ("captured", "PLAYER TYPE"),
    ("counter", "NAME [PLAYER-OR-POSITION] NUMBER"),
    ("clock", "COUNT"),
    ("passes", "COUNT"),
];

/// A name as one word of a rules file or of position text.
pub fn quoted(name: &str) -> String {
    let is_bare =
        !name.is_empty() && !name.contains(|letter: char| letter.is_whitespace() || "();".contains(letter));
    if is_bare { name.to_owned() } else { format!("\"{name}\"") }
}

/// The name of the counter that has a slot, then that of its player or position if it has one.
pub fn slot_words(rules: &Rules, slot: usize) -> Vec<&str> {
    let index = rules.counters.partition_point(|counter| counter.slots.end <= slot);
    let offset = slot - rules.counters[index].slots.start;
    let holder = match rules.counters[index].holder {
        Holder::Game => None,
        Holder::Player => Some(&rules.players[Player::new(offset)]),
        Holder::Position => Some(&rules.board.positions[Pos::new(offset)]),
    };
    [&rules.counter_names[CounterId::new(index)]].into_iter().chain(holder).collect()
}

pub fn write_position(rules: &Rules, setup: &Setup) -> String {
    let place = |pos: Pos| &rules.board.positions[pos];
    let mut pieces: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    let mut attributes: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for (at, occupant) in setup.pieces() {
        pieces.entry((occupant.owner, occupant.piece)).or_default().push(place(at));
        let fresh = Occupant::new(rules, occupant.owner, occupant.piece);
        for attribute in
            rules.attributes.ids().filter(|&attribute| occupant.has(attribute) != fresh.has(attribute))
        {
            attributes.entry((attribute, occupant.has(attribute))).or_default().push(place(at));
        }
    }

    let is_second = !setup.beneath.is_empty() || setup.partial.is_some_and(|partial| partial.at.is_none());
    let mut text = format!("(position {}", VERSIONS[usize::from(is_second)]);
    let mut clause = |head: &[&str], tail: &[&str]| {
        let words: Vec<String> = head.iter().chain(tail).map(|word| quoted(word)).collect();
        text += &format!(" ({})", words.join(" "));
    };
    clause(&["turn", &(setup.turn + 1).to_string()], &[]);
    for (&(owner, piece), places) in &pieces {
        clause(&["pieces", &rules.players[owner], &rules.piece_types[piece]], places);
    }
    for (&(attribute, value), places) in &attributes {
        clause(&["attribute", &rules.attributes[attribute], &value.to_string()], places);
    }
    for (&at, buried) in &setup.beneath {
        for run in buried.chunk_by(Occupant::eq) {
            let (Occupant { owner, piece, .. }, count) = (run[0], run.len().to_string());
            let fresh = Occupant::new(rules, owner, piece);
            let changed = rules.attributes.ids().filter(|&it| run[0].has(it) != fresh.has(it));
            let changed: Vec<&str> = changed.map(|it| &rules.attributes[it]).collect();
            clause(
                &["beneath", place(at), &rules.players[owner], &rules.piece_types[piece], &count],
                &changed,
            );
        }
    }
    for (&(owner, piece), count) in &setup.reserves {
        clause(&["reserve", &rules.players[owner], &rules.piece_types[piece], &count.to_string()], &[]);
    }
    for (word, end) in [("last-from", setup.last_from), ("last-to", setup.last_to)] {
        end.into_iter().for_each(|pos| clause(&[word, place(pos)], &[]));
    }
    if let Some(Partial { at, move_type }) = setup.partial {
        let head = at.map_or(vec!["step"], |at| vec!["partial", place(at)]);
        clause(&head, move_type.map(|move_type| &rules.move_types[move_type]).as_slice());
    }
    for &(owner, piece) in &setup.captured {
        clause(&["captured", &rules.players[owner], &rules.piece_types[piece]], &[]);
    }
    for (slot, value) in
        setup.counters.iter().enumerate().filter(|&(slot, value)| *value != rules.counter_values[slot])
    {
        clause(&["counter"], &[&slot_words(rules, slot)[..], &[&value.to_string()]].concat());
    }
    for (word, count) in
        [("clock", setup.clock), ("passes", setup.passes)].into_iter().filter(|&(_, count)| count > 0)
    {
        clause(&[word, &count.to_string()], &[]);
    }
    text + ")"
}

pub(crate) fn read(rules: &Rules, text: &str) -> Result<Setup, Error> {
    let parsed = Grammar::parse(Rule::position, text)
        .map_err(|error| Error::syntax("position text", text, error, EXAMPLE))?;
    let mut clauses: Vec<Vec<&str>> = Vec::new();
    for part in parsed.flat_map(|position| position.into_inner()) {
        match part.as_rule() {
            Rule::number if !VERSIONS.contains(&part.as_str()) => {
                return Err(Error::new(format!(
                    "position text of version {} needs a later zrf",
                    excerpt(part.as_str())
                )));
            }
            Rule::clause => clauses.push(part.into_inner().map(|word| word.as_str()).collect()),
            _ => {}
        }
    }
    for head in clauses.iter_mut().map(|words| &mut words[0]) {
        *head =
            CLAUSES.iter().find(|(word, _)| word.eq_ignore_ascii_case(head)).map_or(*head, |known| known.0);
    }
    // Attributes belong to pieces, so those are placed first.
    clauses.sort_by_key(|words| words[0] != "pieces");
    let mut setup = Setup::empty(rules);
    clauses.iter().try_for_each(|words| apply_clause(rules, words, &mut setup))?;
    let reserves = setup.reserves.keys().map(|&(_, piece)| piece);
    if setup.pieces().map(|(_, it)| it.piece).chain(reserves).any(|piece| rules.is_stand_in(piece)) {
        return Err(Error::with_hint(
            "this is one player's view, and not a whole position",
            "--reveal prints the whole of it".to_owned(),
        ));
    }
    let side = rules.turns[setup.turn].side;
    match setup.partial {
        Some(Partial { at: Some(at), .. }) if setup.at(at).is_none_or(|occupant| occupant.owner != side) => {
            Err(Error::new(format!(
                "`partial` names {}, where {} has no piece",
                &rules.board.positions[at], &rules.players[side]
            )))
        }
        _ => Ok(setup),
    }
}

/// Does what one clause of position text says. `words` is not empty.
pub fn apply_clause(rules: &Rules, words: &[&str], setup: &mut Setup) -> Result<(), Error> {
    let place = |name: &str| lookup(&rules.board.positions, name);
    let kind = |owner: &str, piece: &str| {
        Ok::<_, Error>((lookup(&rules.players, owner)?, lookup(&rules.piece_types, piece)?))
    };
    match *words {
        ["turn", turn] => setup.turn = read_turn(rules, turn)?,
        ["pieces", owner, piece, ref places @ ..] => {
            let (owner, piece) = kind(owner, piece)?;
            for name in places {
                if setup.board[place(name)?.index()].replace(Occupant::new(rules, owner, piece)).is_some() {
                    return Err(Error::new(format!("there are two pieces on {name}")));
                }
            }
        }
        ["attribute", attribute, value @ ("true" | "false"), ref places @ ..] => {
            let attribute = lookup(&rules.attributes, attribute)?;
            for name in places {
                let occupant = setup.board[place(name)?.index()].as_mut();
                occupant
                    .ok_or_else(|| Error::new(format!("there is no piece on {name} to have an attribute")))?
                    .set(attribute, value == "true");
            }
        }
        ["beneath", name, owner, piece, count, ref changed @ ..] => {
            let ((owner, piece), at, count) = (kind(owner, piece)?, place(name)?, number::<usize>(count)?);
            let mut buried = Occupant::new(rules, owner, piece);
            for name in changed {
                let attribute = lookup(&rules.attributes, name)?;
                buried.set(attribute, !buried.has(attribute));
            }
            if !rules.options.stacks {
                return Err(Error::new("this game has no stacks, so no piece can lie beneath another"));
            } else if setup.at(at).is_none() {
                return Err(Error::new(format!("there is no piece on {name} for others to lie beneath")));
            } else if setup.beneath.values().map(Vec::len).sum::<usize>().saturating_add(count) > BURIED {
                return Err(Error::new(format!("the stacks pass the limit of {BURIED} pieces")));
            } else if count > 0 {
                setup.beneath.entry(at).or_default().extend(vec![buried; count]);
            }
        }
        ["reserve", owner, piece, count] => {
            let (owner, piece) = kind(owner, piece)?;
            setup.add_to_reserve(owner, piece, number(count)?);
        }
        ["last-from", name] => setup.last_from = Some(place(name)?),
        ["last-to", name] => setup.last_to = Some(place(name)?),
        ["partial", name, ref move_type @ ..] if move_type.len() < 2 => {
            let move_type = move_type.first().map(|name| lookup(&rules.move_types, name)).transpose()?;
            setup.partial = Some(Partial { at: Some(place(name)?), move_type });
        }
        ["step", ref move_type @ ..] if move_type.len() < 2 => {
            let move_type = move_type.first().map(|name| lookup(&rules.move_types, name)).transpose()?;
            setup.partial = Some(Partial { at: None, move_type });
        }
        ["captured", owner, piece] => setup.captured.push(kind(owner, piece)?),
        ["counter", name, ref holder @ .., value] => {
            let counter = &rules.counters[lookup(&rules.counter_names, name)?.index()];
            let offset = match (counter.holder, holder) {
                (Holder::Game, []) => 0,
                (Holder::Player, [player]) => lookup(&rules.players, player)?.index(),
                (Holder::Position, [at]) => place(at)?.index(),
                _ => {
                    return Err(Error::new(format!(
                        "counter `{name}` is not kept for what the position gives with it"
                    )));
                }
            };
            setup.counters[counter.slots.start + offset] = number(value)?;
        }
        ["clock", count] => setup.clock = number(count)?,
        ["passes", count] => setup.passes = number(count)?,
        _ => {
            let usage = CLAUSES
                .iter()
                .find(|(word, _)| *word == words[0])
                .map(|(word, usage)| format!("write ({word} {usage})"));
            let hint = usage.or_else(|| did_you_mean(words[0], CLAUSES.map(|(word, _)| word)));
            return Err(Error::with_hint(
                format!("cannot make out `({})` in the position", excerpt(&words.join(" "))),
                hint,
            ));
        }
    }
    Ok(())
}

/// An entry of the turn order, from 1, or a player's first turn.
fn read_turn(rules: &Rules, turn: &str) -> Result<usize, Error> {
    let count = rules.turns.len();
    if let Ok(number) = turn.parse::<usize>() {
        let index = number.checked_sub(1).filter(|&index| index < count);
        return index
            .ok_or_else(|| Error::new(format!("there is no turn {number}: the turn order has {count}")));
    }
    let player = lookup(&rules.players, turn)?;
    rules
        .turns
        .iter()
        .position(|turn| turn.actor == player)
        .ok_or_else(|| Error::new(format!("{turn} never has a turn")))
}
