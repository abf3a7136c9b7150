//! The conditions of move code.

use zrf_syntax::{Diagnostic, Form};

use super::args::{Args, head_of, unknown};
use super::{Reader, Result};
use crate::MoveType;
use crate::code::{Condition, End, Query, Test};
use crate::keywords::{Keyword, LogicWord, TestWord};

/// Each built-in test has a form with this prefix that is its negation.
const NOT: &str = "not-";

impl Reader<'_> {
    pub(super) fn next_condition(&mut self, args: &mut Args) -> Result<Condition> {
        self.condition(args.next("a condition")?)
    }

    fn condition(&mut self, form: &Form) -> Result<Condition> {
        let name = head_of(form).word().unwrap_or_default();
        let mut args = Args::of(form);
        let condition = if let Some(word) = LogicWord::parse(name) {
            match word {
                LogicWord::True => Condition::Constant(true),
                LogicWord::False => Condition::Constant(false),
                LogicWord::Not => Condition::Not(Box::new(self.next_condition(&mut args)?)),
                LogicWord::And => return Ok(Condition::All(self.each(args.rest(), Self::condition))),
                LogicWord::Or => return Ok(Condition::Any(self.each(args.rest(), Self::condition))),
            }
        } else if let Some(word) = TestWord::parse(name) {
            self.test(word, &mut args)?
        } else if let Some(word) = name.strip_prefix(NOT).and_then(TestWord::parse) {
            Condition::Not(Box::new(self.test(word, &mut args)?))
        } else if let Some(attribute) = self.rules.attributes.find(name) {
            Condition::Test(Test::State(Query::Attribute(attribute)), self.optional_place(&mut args)?)
        } else {
            return Err(self.unknown_condition(head_of(form)));
        };
        args.end()?;
        Ok(condition)
    }

    fn unknown_condition(&self, name: &Form) -> Diagnostic {
        let negations: Vec<String> = TestWord::WORDS.iter().map(|word| format!("{NOT}{word}")).collect();
        let words = LogicWord::WORDS.iter().chain(TestWord::WORDS).chain(&self.macros).copied();
        let known = words.chain(negations.iter().map(String::as_str)).chain(self.rules.attributes.names());
        let word = name.word().unwrap_or_default();
        let hint = if self.macros.contains(&word) {
            Some(format!("to call the macro, write ({word})"))
        } else if let Some(attribute) =
            word.strip_prefix(NOT).filter(|rest| self.rules.attributes.find(rest).is_some())
        {
            Some(format!("an attribute has no `not-` form: write (not {attribute})"))
        } else {
            self.rules.flags.find(word).map(|_| format!("to read the flag, write (flag? {word})"))
        };
        unknown(name, "condition or attribute", known).with_hint(hint)
    }

    fn test(&mut self, word: TestWord, args: &mut Args) -> Result<Condition> {
        let test = match word {
            TestWord::Flag => return Ok(Condition::Flag(args.new_name(&mut self.rules.flags)?)),
            TestWord::OnBoard => Test::OnBoard,
            TestWord::Marked => Test::Marked,
            TestWord::GoalPosition => Test::GoalPosition,
            TestWord::InZone => Test::InZone(args.name(&self.rules.board.zones)?),
            TestWord::PositionFlag => Test::PositionFlag(args.new_name(&mut self.rules.position_flags)?),
            TestWord::Position => match self.position(args.next("the position")?)? {
                Some(pos) => Test::Position(pos),
                None => return self.optional_place(args).map(|_| Condition::Constant(false)),
            },
            TestWord::Empty => Test::State(Query::Empty),
            TestWord::Friend => Test::State(Query::Friend),
            TestWord::Enemy => Test::State(Query::Enemy),
            TestWord::Neutral => Test::State(Query::Neutral),
            TestWord::Piece => Test::State(Query::Piece(args.name(&self.rules.piece_types)?)),
            TestWord::LastFrom => Test::State(Query::Last(End::From)),
            TestWord::LastTo => Test::State(Query::Last(End::To)),
            TestWord::AdjacentToEnemy => Test::State(Query::AdjacentToEnemy),
            TestWord::Attacked => Test::State(Query::Attacked(self.attack_type(args)?)),
            TestWord::Defended => Test::State(Query::Defended(self.attack_type(args)?)),
        };
        Ok(Condition::Test(test, self.optional_place(args)?))
    }

    /// The optional move type of `attacked?`, which stands before its optional place.
    fn attack_type(&self, args: &mut Args) -> Result<Option<MoveType>> {
        let move_types = &self.rules.move_types;
        match args.rest() {
            [_, _, ..] => args.name(move_types).map(Some),
            _ => Ok(args.next_if(|name| move_types.find(name).filter(|_| self.named_place(name).is_none()))),
        }
    }
}
