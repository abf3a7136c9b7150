//! `dice` and `deal`. The dice that are left to play are counters, one for each face.

use std::collections::BTreeSet;

use zrf_syntax::{Diagnostic, Form};

use super::args::{Args, count, declare_named, expected_instead, lookup, unknown};
use super::{Reader, Result};
use crate::code::{Number, Operator, Place};
use crate::keywords::{DiceWord, Keyword};
use crate::{CounterId, Deal, Dice, Face, Holder, Id, Player, limits};

const MOST_PIPS: u32 = 1000;

fn counter_name(pips: i32) -> String {
    format!("dice-{pips}")
}

/// Every way in which so many dice can fall.
fn throws(dice: u32, faces: &[i32]) -> Vec<Vec<i32>> {
    (0..dice).fold(vec![Vec::new()], |throws, _| {
        throws.iter().flat_map(|throw| faces.iter().map(|face| [throw, &[*face][..]].concat())).collect()
    })
}

impl Reader<'_> {
    pub(super) fn dice(&mut self, form: &Form) -> Result<()> {
        let mut args = Args::of(form);
        let player = self.next_random_player(&mut args)?;
        let number = count(args.next("the number of dice")?)?;
        let listed = Args::inside(args.next("the list of faces")?, "a list of faces, such as (1 2 3 4 5 6)")?;
        let face = |face: &Form| match count(face)? {
            pips @ ..=MOST_PIPS => Ok(pips as i32),
            _ => Err(expected_instead(face, &format!("a face of at most {MOST_PIPS} pips"))),
        };
        let faces = listed.rest().iter().map(face).collect::<Result<Vec<_>>>()?;
        let (most_dice, most_faces, most_throws) = (limits::DICE, limits::FACES, limits::THROWS);
        if !(1..=most_dice).contains(&(number as usize))
            || !(1..=most_faces).contains(&faces.len())
            || faces.len().saturating_pow(number) > most_throws
        {
            let message = format!(
                "there can be 1 to {most_dice} dice of 1 to {most_faces} faces, with a limit of {most_throws} ways to fall"
            );
            return Err(Diagnostic::error(form.span, message));
        }
        let (mut words, mut shown_on, positions) = (Vec::new(), None, &self.rules.board.positions);
        for item in args.rest() {
            match item.atom().and_then(DiceWord::parse) {
                Some(word) => words.push(word),
                None => {
                    let unknown =
                        |_| unknown(item, "rule of dice, or position", DiceWord::WORDS.iter().copied());
                    shown_on = Some(lookup(positions, item).map_err(unknown)?);
                }
            }
        }
        let mut throws = throws(number, &faces);
        for throw in &mut throws {
            throw.sort_unstable_by(|a, b| b.cmp(a));
            if words.contains(&DiceWord::Summed) {
                *throw = vec![throw.iter().sum()];
            }
        }
        let shown: BTreeSet<i32> = throws.iter().flatten().copied().collect();
        let faces = shown.into_iter().rev().map(|pips| {
            let counter = self.add_counter(&counter_name(pips), Holder::Game, form.span)?;
            self.rules.repetition.includes_counters.push(counter);
            Ok(Face { pips, slot: self.rules.counters[counter.index()].slots.start })
        });
        self.rules.dice = Some(Dice {
            faces: faces.collect::<Result<_>>()?,
            dash: declare_named(&mut self.rules.move_names, "-", form.span)?,
            doubles: words.contains(&DiceWord::Doubles),
            must_use_all: words.contains(&DiceWord::UseAll),
            player,
            throws,
            shown_on,
        });
        Ok(())
    }

    pub(super) fn deal(&mut self, form: &Form) -> Result<()> {
        let mut args = Args::of(form);
        let (dealer, zone) = (self.next_random_player(&mut args)?, args.name(&self.rules.board.zones)?);
        if self.rules.dice.as_ref().is_some_and(|dice| dice.player == dealer) {
            return Err(Diagnostic::error(form.span, "one player cannot both throw the dice and deal"));
        }
        let owners = args.rest().iter().map(|name| lookup(&self.rules.players, name));
        let mut deck = Vec::from_iter(owners.collect::<Result<BTreeSet<_>>>()?);
        if deck.is_empty() {
            deck.push(dealer);
        }
        self.rules.deal = Some(Deal { dealer, zone, deck });
        Ok(())
    }

    fn next_random_player(&self, args: &mut Args) -> Result<Player> {
        let form = args.next("the random player")?;
        let player = lookup(&self.rules.players, form)?;
        if !self.rules.is_random(player) {
            return Err(expected_instead(form, "a random player, whose name begins with `?`"));
        }
        if !self.rules.turns.iter().any(|turn| turn.actor == player && turn.move_type.is_none()) {
            let hint = "put it in `turn-order`, with no move type".to_owned();
            return Err(Diagnostic::error(form.span, "this player has no turn for that").with_hint(hint));
        }
        Ok(player)
    }

    fn faces(&self, form: &Form) -> Result<&[Face]> {
        let dice = self
            .rules
            .dice
            .as_ref()
            .ok_or_else(|| Diagnostic::error(form.span, "this game has no `dice`"))?;
        Ok(&dice.faces)
    }

    fn counter_of(&self, face: &Face) -> CounterId {
        CounterId::new(self.rules.counters.partition_point(|counter| counter.slots.end <= face.slot))
    }

    /// The counter of the unspent dice that show a face.
    pub(super) fn next_face(&self, args: &mut Args) -> Result<CounterId> {
        let form = args.next("the face")?;
        let pips = count(form)?;
        let face = self.faces(form)?.iter().find(|face| face.pips as u32 == pips);
        let face = face.ok_or_else(|| Diagnostic::error(form.span, format!("no throw shows {pips}")))?;
        Ok(self.counter_of(face))
    }

    pub(super) fn pips(&self, form: &Form) -> Result<Number> {
        let of_face = |face: &Face| {
            let factors =
                vec![Number::Counter(self.counter_of(face), Place::Here), Number::Constant(face.pips)];
            Number::Arithmetic(Operator::Multiply, factors)
        };
        Ok(Number::Arithmetic(Operator::Add, self.faces(form)?.iter().map(of_face).collect()))
    }
}
