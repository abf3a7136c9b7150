//! Writes moves in the notation of saved games.

use std::collections::HashMap;

use zrf_rules::code::Onward;
use zrf_rules::{Id, MoveType, Pos, Rules};
use zrf_vm::Word;
use zrf_vm::{Action, Move, Occupant, Setup, takes};

use crate::position::slot_words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Every effect, as a saved game has it.
    Saved,
    /// For people: the move's name if it has one, and else without `partial N`, and without effects on attributes and dummies.
    Plain,
    /// As the game's own players write it, where the rules say how and nothing is hidden. Otherwise plain.
    Native,
}

/// How much a text says, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    Plain,
    /// As Zillions writes it.
    Saved,
    /// It also has the move's name and the changes to counters and reserves, and names a piece that stays put, as `Man a1 - a1`.
    Explicit,
}

/// Writes the distinct moves of one position. Those that would read alike get more detail.
pub fn write_moves(rules: &Rules, before: &Setup, moves: &[Move], style: Style) -> Vec<String> {
    let writer = Writer { rules, before };
    let first = if style == Style::Saved { Detail::Saved } else { Detail::Plain };
    let mut texts: Vec<String> = moves.iter().map(|chosen| writer.write(chosen, first)).collect();
    for detail in [Detail::Saved, Detail::Explicit].into_iter().filter(|&detail| detail > first) {
        let mut uses: HashMap<&str, usize> = HashMap::new();
        texts.iter().for_each(|text| *uses.entry(text).or_default() += 1);
        let alike: Vec<usize> = (0..texts.len()).filter(|&index| uses[texts[index].as_str()] > 1).collect();
        for index in alike {
            texts[index] = writer.write(&moves[index], detail);
        }
    }
    texts
}

/// Zillions numbers the types with a priority from the lowest, then the others in order.
pub(crate) fn type_number(rules: &Rules, move_type: Option<MoveType>) -> usize {
    match move_type.map(Id::index) {
        None => 0,
        Some(index) if index < rules.priorities => rules.priorities - index,
        Some(index) => index + 1,
    }
}

pub(crate) struct Writer<'a> {
    pub rules: &'a Rules,
    pub before: &'a Setup,
}

impl<'a> Writer<'a> {
    pub fn write(&self, chosen: &Move, detail: Detail) -> String {
        let actions = chosen.actions();
        if chosen.has_name()
            && (detail == Detail::Plain || detail == Detail::Saved && self.rules.saves_names())
        {
            return self.name(actions);
        }
        let is_shown = |action: &Action| match *action {
            Action::Shift { from, to } if from == to => detail == Detail::Explicit,
            Action::Name { .. } if chosen.key_segment().is_none() => true,
            Action::Count { .. } | Action::Stock { .. } | Action::Name { .. } => detail == Detail::Explicit,
            _ => detail > Detail::Plain || self.is_visible(*action, actions),
        };
        let is_promotion = |action: &Action| matches!(action, Action::Promote { .. });
        let mut shown: Vec<Action> = actions
            .iter()
            .copied()
            .filter(|action| is_shown(action) && !matches!(action, Action::Continue(_)))
            .collect();
        // The first word stands for the whole name.
        let mut is_named = false;
        shown.retain(|action| !matches!(action, Action::Name(_)) || !std::mem::replace(&mut is_named, true));
        shown.sort_by_key(is_promotion);
        if shown.is_empty() {
            let Some(&key) = actions.first() else { return "Pass".to_owned() };
            // A piece that stays put while counters change is just chosen, as a pit is for sowing. One change is short enough to tell.
            if let (Action::Shift { from, to }, Detail::Plain) = (key, detail)
                && from == to
                && actions.iter().any(|action| matches!(action, Action::Count { .. }))
                && let Some(occupant) = self.before.at(from)
            {
                let rules = self.rules;
                let piece =
                    format!("{} {}", &rules.piece_types[occupant.piece], &rules.board.positions[from]);
                let mut counts = actions.iter().filter(|action| matches!(action, Action::Count { .. }));
                return match (counts.next(), counts.next()) {
                    (Some(&only), None) => {
                        format!("{piece} {}", self.primitive(only, actions, None, false, detail))
                    }
                    _ => piece,
                };
            }
            shown.push(key);
        }

        let mut words = Vec::new();
        if let (Some(&Action::Continue(Onward { move_type, .. })), true) =
            (actions.last(), detail > Detail::Plain)
        {
            words.push(format!("partial {}", type_number(self.rules, move_type)));
        }
        let mut previous = None;
        for &action in &shown {
            // After the short form, `= King`, there is no list to join.
            let is_short = self.new_value(action).is_some()
                && previous.and_then(Action::segment).map(|(_, to)| to) == action.effect_at();
            words.push(self.primitive(action, actions, previous, is_short, detail));
            let ends_on_origin = detail == Detail::Explicit && matches!(action, Action::Copy { .. });
            previous = if !is_short && !ends_on_origin { Some(action) } else { None };
        }
        words.join(" ")
    }

    /// Words are set apart by spaces, but not from a sign such as `/`.
    fn name(&self, actions: &[Action]) -> String {
        let mut name = String::new();
        for action in actions {
            let word = match *action {
                Action::Name(Word::Text(text)) => self.rules.move_names[text].to_owned(),
                Action::Name(Word::Position(at)) => self.rules.board.positions[at].to_owned(),
                Action::Name(Word::Number(number)) => number.to_string(),
                _ => continue,
            };
            if name.ends_with(char::is_alphanumeric) && word.starts_with(char::is_alphanumeric) {
                name.push(' ');
            }
            name += &word;
        }
        name
    }

    fn primitive(
        &self,
        action: Action,
        all: &[Action],
        previous: Option<Action>,
        is_short: bool,
        detail: Detail,
    ) -> String {
        let rules = self.rules;
        let name = |pos: Pos| &rules.board.positions[pos];
        let mover =
            |from: Pos| self.before.at(from).map_or("?", |occupant| &rules.piece_types[occupant.piece]);
        let side = rules.turns[self.before.turn].side;
        match action {
            Action::Shift { from, to } => {
                // Zillions also writes `x` for a piece that is only pushed.
                let is_capture = |victim| detail > Detail::Plain || takes(rules, all, to, victim);
                let sign = if from != to && self.before.at(to).is_some_and(is_capture) { 'x' } else { '-' };
                format!("{} {} {sign} {}", mover(from), name(from), name(to))
            }
            Action::Copy { from, to } => {
                let owner = self.before.at(from).map_or(side, |occupant| occupant.owner);
                let copy = format!("{} {} {}", &rules.players[owner], mover(from), name(to));
                if detail == Detail::Explicit {
                    // The origin comes last, or this would read like a piece that stays put and creates another.
                    format!("{copy} {} {1} - {1}", mover(from), name(from))
                } else {
                    copy
                }
            }
            Action::Drop { piece, to } => {
                format!("{} {} {}", &rules.players[side], &rules.piece_types[piece], name(to))
            }
            Action::Create { owner, piece, at } => {
                format!("{} {} {}", &rules.players[owner], &rules.piece_types[piece], name(at))
            }
            Action::Promote { at, .. } | Action::ChangeType { at, .. } | Action::ChangeOwner { at, .. } => {
                let value = self.new_value(action);
                match is_short {
                    true => format!("= {}", value.unwrap_or_default()),
                    false if previous.and_then(|previous| self.new_value(previous)) == value => {
                        name(at).to_owned()
                    }
                    false => format!("= {} on {}", value.unwrap_or_default(), name(at)),
                }
            }
            Action::Flip { at } => format!("flip {}", name(at)),
            Action::SetAttribute { attribute, value, at } => {
                format!("@ {} {} {}", name(at), attribute.index(), u8::from(value))
            }
            Action::Capture { at } => format!("x {}", name(at)),
            Action::Count { slot, adds, value } => {
                format!(
                    "@ {} {} {value}",
                    slot_words(rules, slot.into()).join(" "),
                    if adds { '+' } else { '=' }
                )
            }
            Action::Stock { owner, piece, count } => {
                format!("@ {} {} + {count}", &rules.players[owner], &rules.piece_types[piece])
            }
            Action::Name(_) => format!("@ {}", self.name(all)),
            Action::Lift { count, at } => format!("lift {count} {}", name(at)),
            Action::Put { count, at } => format!("put {count} {}", at.map_or("off", name)),
            Action::Continue(_) => String::new(),
        }
    }

    fn new_value(&self, action: Action) -> Option<&'a str> {
        match action {
            Action::Promote { piece, .. } | Action::ChangeType { piece, .. } => {
                Some(&self.rules.piece_types[piece])
            }
            Action::ChangeOwner { owner, .. } => Some(&self.rules.players[owner]),
            _ => None,
        }
    }

    fn is_visible(&self, action: Action, all: &[Action]) -> bool {
        let rules = self.rules;
        let is_dummy = |occupant: Option<Occupant>| {
            occupant.is_some_and(|occupant| rules.piece(occupant.piece).is_dummy)
        };
        let is_arrival = |at: Pos| all.iter().any(|other| other.segment().is_some_and(|(_, to)| to == at));
        match action {
            _ if all.first() == Some(&action) => true,
            Action::Lift { .. } | Action::Put { .. } => true,
            Action::SetAttribute { .. } | Action::Continue(_) => false,
            Action::Shift { from, to } | Action::Copy { from, to } => {
                let is_hidden = rules.board.is_dummy(from) && rules.board.is_dummy(to);
                !is_hidden && !is_dummy(self.before.at(from))
            }
            Action::Drop { piece, to: at } | Action::Create { piece, at, .. } => {
                !rules.piece(piece).is_dummy && !rules.board.is_dummy(at)
            }
            _ => action.effect_at().is_some_and(|at| {
                !rules.board.is_dummy(at) && (is_arrival(at) || !is_dummy(self.before.at(at)))
            }),
        }
    }
}
