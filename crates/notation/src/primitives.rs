//! Reads a move in the notation of saved games into what it says to do, legal or not.

use zrf_rules::code::Onward;
use zrf_rules::{Attribute, Id, PieceType, Pos, Rules};
use zrf_syntax::excerpt;
use zrf_vm::{Action, Move, Setup};

use crate::Error;
use crate::write::type_number;

/// A move as it is written. A drop reads as a `Create`, and a promotion as a `ChangeType`.
pub(crate) struct Written {
    /// The number after `partial`, or 0 if it has none.
    pub partial: Option<usize>,
    pub actions: Vec<Action>,
    /// The origin of each movement, with the type that is said to be there.
    pub movers: Vec<(Pos, PieceType)>,
}

/// The move that a line of a saved game spells out, with no test of whether the rules allow it.
pub fn literal_move(rules: &Rules, before: &Setup, text: &str) -> Result<Move, Error> {
    if text.trim().eq_ignore_ascii_case("pass") {
        return Ok(Move::default());
    }
    Ok(Written::read(rules, text)?.to_move(rules, before))
}

impl Written {
    pub fn read(rules: &Rules, text: &str) -> Result<Written, Error> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let mut written = Written { partial: None, actions: Vec::new(), movers: Vec::new() };
        let mut rest = &words[..];
        if let ["partial", after @ ..] = rest {
            let number = after.first().and_then(|word| word.parse().ok());
            written.partial = number.or(Some(0));
            rest = &after[usize::from(number.is_some())..];
        }
        let reader = Reader { rules };
        while !rest.is_empty() || written.actions.is_empty() {
            let unreadable =
                || Error::new(format!("cannot make out `{}` as part of a move", excerpt(&rest.join(" "))));
            rest = reader.primitive(rest, &mut written).ok_or_else(unreadable)?;
        }
        Ok(written)
    }

    pub fn to_move(&self, rules: &Rules, before: &Setup) -> Move {
        let side = rules.turns[before.turn].side;
        let mut movers = self.movers.iter();
        let mut actions = self.actions.clone();
        for (index, action) in actions.iter_mut().enumerate() {
            match *action {
                Action::Shift { to, .. } => {
                    if let Some(&(_, piece)) = movers.next().filter(|(from, _)| before.at(*from).is_none()) {
                        *action = Action::Create { owner: side, piece, at: to };
                    }
                }
                Action::Create { owner, piece, at } if index == 0 && owner == side => {
                    *action = Action::Drop { piece, to: at }
                }
                _ => {}
            }
        }
        actions.sort_by_key(|action| action.segment().is_none());
        if let Some(number) = self.partial {
            let named =
                rules.move_types.ids().find(|&move_type| type_number(rules, Some(move_type)) == number);
            actions.push(Action::Continue(Onward { move_type: named, is_free: false }));
        }
        Move::new(actions)
    }
}

struct Reader<'a> {
    rules: &'a Rules,
}

type Words<'w> = &'w [&'w str];

impl Reader<'_> {
    /// Reads one primitive and returns the words after it. A name may belong to two name spaces, so
    /// each reading is tried in turn.
    fn primitive<'w>(&self, words: Words<'w>, written: &mut Written) -> Option<Words<'w>> {
        if let Some((action, rest)) = self.simple(words) {
            if let Action::Shift { from, .. } = action {
                written.movers.push((from, self.rules.piece_types.find_loosely(words[0])?));
            }
            written.actions.push(action);
            return Some(rest);
        }
        match *words {
            ["=", value, "on", ref rest @ ..] => self.list(rest, written, |at| self.change(value, at)),
            ["=", value, ref rest @ ..] => {
                let destination = written.actions.iter().rev().find_map(|action| match *action {
                    Action::Shift { to, .. } | Action::Create { at: to, .. } => Some(to),
                    _ => None,
                });
                written.actions.push(self.change(value, destination?)?);
                Some(rest)
            }
            ["flip", ref rest @ ..] => self.list(rest, written, |at| Some(Action::Flip { at })),
            ["x", ref rest @ ..] => self.list(rest, written, |at| Some(Action::Capture { at })),
            _ => None,
        }
    }

    /// A primitive of fixed length.
    fn simple<'w>(&self, words: Words<'w>) -> Option<(Action, Words<'w>)> {
        let Rules { players, piece_types, attributes, .. } = self.rules;
        let attribute = || {
            let ["@", at, number, value @ ("0" | "1"), ref rest @ ..] = *words else { return None };
            // The numbering changes as pieces are added, so an old one is no reason to refuse the line.
            let attribute =
                Attribute::new(number.parse::<usize>().ok()?.min(attributes.len().saturating_sub(1)));
            Some((Action::SetAttribute { attribute, value: value == "1", at: self.position(at)? }, rest))
        };
        let movement = || {
            let [piece, from, "-" | "x", to, ref rest @ ..] = *words else { return None };
            piece_types.find_loosely(piece)?;
            Some((Action::Shift { from: self.position(from)?, to: self.position(to)? }, rest))
        };
        let creation = || {
            let [owner, piece, at, ref rest @ ..] = *words else { return None };
            let (owner, piece) = (players.find_loosely(owner)?, piece_types.find_loosely(piece)?);
            Some((Action::Create { owner, piece, at: self.position(at)? }, rest))
        };
        let carrying = || {
            let [verb @ ("lift" | "put"), count, at, ref rest @ ..] = *words else { return None };
            let (count, place) =
                (count.parse().ok().filter(|_| self.rules.options.stacks)?, self.position(at));
            let put = (place.is_some() || at == "off").then_some(Action::Put { count, at: place });
            Some((if verb == "lift" { Action::Lift { count, at: place? } } else { put? }, rest))
        };
        attribute().or_else(carrying).or_else(creation).or_else(movement)
    }

    /// One position, then more for as long as they do not begin another primitive.
    fn list<'w>(
        &self,
        mut words: Words<'w>,
        written: &mut Written,
        action: impl Fn(Pos) -> Option<Action>,
    ) -> Option<Words<'w>> {
        let mut at = self.position(words.first()?)?;
        loop {
            written.actions.push(action(at)?);
            words = &words[1..];
            let begins_primitive =
                matches!(words, ["x" | "flip" | "=", _, ..]) || self.simple(words).is_some();
            match words.first().and_then(|word| self.position(word)) {
                Some(next) if !begins_primitive => at = next,
                _ => return Some(words),
            }
        }
    }

    fn change(&self, value: &str, at: Pos) -> Option<Action> {
        let Rules { players, piece_types, .. } = self.rules;
        let to_owner = |owner| Action::ChangeOwner { owner, at };
        let to_type = |piece| Action::ChangeType { piece, at };
        (piece_types.find(value).map(to_type))
            .or_else(|| players.find_loosely(value).map(to_owner))
            .or_else(|| piece_types.find_loosely(value).map(to_type))
    }

    fn position(&self, name: &str) -> Option<Pos> {
        self.rules.board.positions.find_loosely(name)
    }
}
