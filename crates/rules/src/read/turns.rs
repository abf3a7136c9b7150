//! `players`, `turn-order`, `next-turn` and `move-priorities`.

use zrf_syntax::{Diagnostic, Form};

use super::args::{Args, declare, lookup};
use super::{Reader, Result};
use crate::code::{Instruction, Number, Place, Statement, Tally};
use crate::keywords::NewInstruction;
use crate::keywords::{Keyword, Marker};
use crate::{Holder, Rules};
use crate::{Turn, limits};

impl Reader<'_> {
    pub(super) fn players(&mut self, form: &Form) -> Result<()> {
        Args::of(form).next("a player's name")?;
        form.tail().iter().try_for_each(|name| declare(&mut self.rules.players, name).map(drop))
    }

    pub(super) fn priorities(&mut self, form: &Form) -> Result<()> {
        form.tail().iter().try_for_each(|name| declare(&mut self.rules.move_types, name).map(drop))?;
        self.rules.priorities = self.rules.move_types.len();
        Ok(())
    }

    pub(super) fn turn_order(&mut self, form: &Form) -> Result<()> {
        for entry in form.tail() {
            if entry.atom() == Some(Marker::Repeat.word()) {
                self.rules.repeat_from = self.rules.turns.len();
            } else {
                let turn = self.turn(entry)?;
                self.rules.turns.push(turn);
            }
        }
        if self.rules.turns.len() > limits::TURNS {
            let message = format!("the turn order passes the limit of {} turns", limits::TURNS);
            return Err(Diagnostic::error(form.span, message));
        }
        if self.rules.repeat_from == self.rules.turns.len() {
            return Err(Diagnostic::error(form.span, "the turn order needs at least one turn to repeat"));
        }
        Ok(())
    }

    /// It is kept in a counter until the turn ends, so that any step of the turn can say it.
    pub(super) fn next_turn(&mut self, args: &mut Args) -> Result<Instruction> {
        let (span, turns) = (args.span(), self.rules.turns.len());
        let counter = match self.rules.next_turn {
            Some(counter) => counter,
            None => self.add_counter(NewInstruction::NextTurn.word(), Holder::Player, span)?,
        };
        self.rules.next_turn = Some(counter);
        let set = |value| {
            Instruction::Tally(Tally::SetCounter(counter), Number::Constant(value).into(), Place::Here)
        };
        match args.next_if(|digits| digits.parse::<usize>().ok()) {
            Some(number) if (1..=turns).contains(&number) => Ok(set(number as i32)),
            Some(number) => {
                Err(Diagnostic::error(span, format!("there is no turn {number}: the turn order has {turns}")))
            }
            None if args.rest().is_empty() => Ok(set(Rules::OWN_TURN)),
            None => Ok(Instruction::As(
                self.who(args)?,
                vec![Statement { instruction: set(Rules::OWN_TURN), span }],
            )),
        }
    }

    fn turn(&mut self, entry: &Form) -> Result<Turn> {
        let players = &self.rules.players;
        let Ok(mut args) = Args::inside(entry, "a turn") else {
            let actor = lookup(players, entry)?;
            return Ok(Turn { actor, side: actor, move_type: None });
        };
        let actor = args.name(players)?;
        let side = match args.rest().len() {
            0 | 1 => args.next_if(|name| players.find(name)).unwrap_or(actor),
            _ => args.name(players)?,
        };
        let move_type = args.optional().map(|name| declare(&mut self.rules.move_types, name)).transpose()?;
        args.end()?;
        Ok(Turn { actor, side, move_type })
    }
}
