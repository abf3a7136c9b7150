//! The declarations of numbers: `counter`, `clock` and the board's `numbers`.

use zrf_syntax::Span;
use zrf_syntax::{Diagnostic, Form};

use super::args::declare_named;
use super::args::{Args, expected_instead, lookup, number, word};
use super::{Reader, Result, Written};
use crate::keywords::{BoardItem, CounterWord, Keyword, Section, parts};
use crate::{Clock, Counter, CounterId, Holder, Id, limits};

/// The counter that an `elimination-condition` brings with it.
const ELIMINATED: &str = "eliminated";

impl Reader<'_> {
    pub(super) fn declare_numbers(&mut self, sections: &Written) -> Result<()> {
        let board = sections.require(Section::Board)?;
        for form in parts(board, BoardItem::Numbers) {
            self.extension(form, BoardItem::Numbers);
            self.table(form)?;
        }
        sections.all(Section::Counter).try_for_each(|form| self.counter(form))?;
        if let Some(form) = sections.get(Section::EliminationCondition) {
            self.declare_eliminated(form)?;
        }
        if let Some(form) = sections.get(Section::Clock) {
            let mut args = Args::of(form);
            let name = word(args.next("the clock's name")?)?.to_owned();
            self.check_is_free(&name, form.span)?;
            let reset_by = self.each(args.rest(), |reader, piece| lookup(&reader.rules.piece_types, piece));
            self.rules.clock = Some(Clock { name, reset_by });
        }
        Ok(())
    }

    /// Counters, tables, the clock and the numbers that code sets are all read by bare name.
    pub(super) fn check_is_free(&self, name: &str, span: Span) -> Result<()> {
        let rules = &self.rules;
        let (kind, hint) = match rules.counter_names.find(name) {
            Some(_) => ("a counter", Some("`set-counter` changes a counter".to_owned())),
            None if rules.tables.find(name).is_some() => ("a table of numbers", None),
            None if rules.clock.as_ref().is_some_and(|clock| clock.name == name) => ("the clock", None),
            None => return Ok(()),
        };
        Err(Diagnostic::error(span, format!("`{name}` is already {kind}")).with_hint(hint))
    }

    fn table(&mut self, form: &Form) -> Result<()> {
        let mut args = Args::of(form);
        let table = args.new_name(&mut self.rules.tables)?.index();
        self.rules.table_values.resize(self.rules.tables.len(), vec![0; self.rules.board.positions.len()]);
        for (index, value) in
            self.each(args.rest(), |reader, pair| reader.value(pair, Holder::Position)).into_iter().flatten()
        {
            self.rules.table_values[table][index] = value;
        }
        Ok(())
    }

    fn declare_eliminated(&mut self, form: &Form) -> Result<()> {
        let players = self.rules.players.len();
        if players > limits::GROUPED_PLAYERS {
            let message =
                format!("a game that players leave has a limit of {} players", limits::GROUPED_PLAYERS);
            return Err(Diagnostic::error(form.span, message));
        }
        let counter = self.add_counter(ELIMINATED, Holder::Player, form.span)?;
        self.rules.repetition.includes_counters.push(counter);
        self.rules.eliminated = Some(counter);
        Ok(())
    }

    /// All its values start at 0.
    pub(super) fn add_counter(&mut self, name: &str, holder: Holder, span: Span) -> Result<CounterId> {
        self.check_is_free(name, span)?;
        let (first, length) = (
            self.rules.counter_values.len(),
            match holder {
                Holder::Game => 1,
                Holder::Player => self.rules.players.len(),
                Holder::Position => self.rules.board.positions.len(),
            },
        );
        if first + length > limits::COUNTER_VALUES {
            let message = format!("the counters pass the limit of {} values", limits::COUNTER_VALUES);
            return Err(Diagnostic::error(span, message));
        }
        let counter = declare_named(&mut self.rules.counter_names, name, span)?;
        self.rules.counters.push(Counter { holder, slots: first..first + length });
        self.rules.counter_values.resize(first + length, 0);
        Ok(counter)
    }

    fn counter(&mut self, form: &Form) -> Result<()> {
        let mut args = Args::of(form);
        let name = word(args.next("the counter")?)?;
        let holder = match args.next_if(CounterWord::parse) {
            None => Holder::Game,
            Some(CounterWord::PerPlayer) => Holder::Player,
            Some(CounterWord::PerPosition) => Holder::Position,
        };
        let first = self.rules.counter_values.len();
        self.add_counter(name, holder, form.span)?;
        self.rules.counter_values[first..].fill(args.next_if(|digits| digits.parse().ok()).unwrap_or(0));
        for (index, value) in
            self.each(args.rest(), |reader, pair| reader.value(pair, holder)).into_iter().flatten()
        {
            self.rules.counter_values[first + index] = value;
        }
        Ok(())
    }

    /// The index of a player or position, and its number. A killed position has none.
    fn value(&self, pair: &Form, holder: Holder) -> Result<Option<(usize, i32)>> {
        let (index, value) = match (pair.list(), holder) {
            (Some([player, value]), Holder::Player) => {
                (Some(lookup(&self.rules.players, player)?.index()), value)
            }
            (Some([position, value]), Holder::Position) => (self.position(position)?.map(Id::index), value),
            (_, Holder::Game) => {
                return Err(expected_instead(pair, "`per-player`, `per-position` or a starting value"));
            }
            _ => return Err(expected_instead(pair, "a name with its number, such as (a1 4)")),
        };
        Ok(index.zip(Some(number(value)?)))
    }
}
