//! The conditions of move code.

use zrf_syntax::{Diagnostic, Form, excerpt};

use super::args::{Args, head_of, unknown};
use super::{Reader, Result};
use crate::MoveType;
use crate::code::{Comparison, Condition, End, Instruction, Place, Query, Set, Statement, Test};
use crate::keywords::{Keyword, LogicWord, NewTest, TestWord};

/// Each built-in test has a form with this prefix that is its negation.
const NOT: &str = "not-";

impl Reader<'_> {
    pub(super) fn next_condition(&mut self, args: &mut Args) -> Result<Condition> {
        self.condition(args.next("a condition")?)
    }

    pub(super) fn condition(&mut self, form: &Form) -> Result<Condition> {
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
            return self.new_condition(name, form).unwrap_or_else(|| Err(self.unknown_condition(form)));
        };
        args.end()?;
        Ok(condition)
    }

    /// Whether a word begins a condition.
    pub(super) fn is_condition(&self, name: &str) -> bool {
        let is_test = |name: &str| {
            TestWord::parse(name).is_some()
                || NewTest::parse(name).is_some()
                || self.rules.conditions.find(name).is_some()
        };
        is_test(name)
            || name.strip_prefix(NOT).is_some_and(is_test)
            || LogicWord::parse(name).is_some()
            || Comparison::parse(name).is_some()
            || self.rules.attributes.find(name).is_some()
    }

    /// A named condition or an extension, if `name` is one or its `not-` form.
    fn new_condition(&mut self, name: &str, form: &Form) -> Option<Result<Condition>> {
        let mut args = Args::of(form);
        let condition = if let Some(named) = self.rules.conditions.find(name) {
            self.optional_place(&mut args).map(|at| Condition::Named(named, at))
        } else if let Some(word) = NewTest::parse(name) {
            self.extension(form, word);
            self.new_test(word, &mut args)
        } else if let Some(comparison) = Comparison::parse(name) {
            self.extension(form, comparison);
            let left = self.next_number(&mut args);
            left.and_then(|left| {
                Ok(Condition::Compare(comparison, Box::new([left, self.next_number(&mut args)?])))
            })
        } else {
            let positive = name.strip_prefix(NOT).filter(|rest| !rest.starts_with(NOT))?;
            return Some(
                self.new_condition(positive, form)?.map(|positive| Condition::Not(Box::new(positive))),
            );
        };
        Some(condition.and_then(|condition| args.end().map(|()| condition)))
    }

    fn new_test(&mut self, word: NewTest, args: &mut Args) -> Result<Condition> {
        Ok(match word {
            NewTest::Can => {
                let outer = std::mem::replace(&mut self.is_in_condition, true);
                let body = self.statements(args.take_rest());
                self.is_in_condition = outer;
                Condition::Can(body)
            }
            NewTest::Any => Condition::Exists(self.set(args)?, self.optional_condition(args)?),
            NewTest::As => Condition::As(self.who(args)?, Box::new(self.next_condition(args)?)),
            NewTest::Partner => {
                let at = self.optional_place(args)?;
                self.is_partner(at)
            }
            NewTest::Layer => self.layer_test(args)?,
            NewTest::InCheck => Condition::Test(Test::State(Query::InCheck), Place::Here),
            NewTest::CanMove => Condition::Test(Test::State(Query::CanMove), Place::Here),
        })
    }

    pub(super) fn optional_condition(&mut self, args: &mut Args) -> Result<Box<Condition>> {
        args.optional().map_or(Ok(Condition::Constant(true)), |form| self.condition(form)).map(Box::new)
    }

    fn unknown_condition(&self, form: &Form) -> Diagnostic {
        let name = head_of(form);
        let negations: Vec<String> = TestWord::WORDS.iter().map(|word| format!("{NOT}{word}")).collect();
        let words =
            LogicWord::WORDS.iter().chain(TestWord::WORDS).chain(NewTest::WORDS).chain(&self.macros).copied();
        let words = words.chain(self.rules.conditions.names());
        let known = words.chain(negations.iter().map(String::as_str)).chain(self.rules.attributes.names());
        let word = name.word().unwrap_or_default();
        let hint = if self.macros.contains(&word) {
            Some(format!("to call the macro, write ({word})"))
        } else if let Some(attribute) =
            word.strip_prefix(NOT).filter(|rest| self.rules.attributes.find(rest).is_some())
        {
            Some(format!("an attribute has no `not-` form: write (not {attribute})"))
        } else if self.rules.piece_types.find(word).is_some() {
            Some(format!("to test for that type of piece, write (piece? {word})"))
        } else if let Some(hint) = comparison_hint(form) {
            Some(hint)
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
            TestWord::Enemy => return self.optional_place(args).map(|at| self.is_enemy(at)),
            TestWord::Neutral => Test::State(Query::Neutral),
            TestWord::Piece => Test::State(Query::Piece(args.name(&self.rules.piece_types)?)),
            TestWord::LastFrom => Test::State(Query::Last(End::From)),
            TestWord::LastTo => Test::State(Query::Last(End::To)),
            TestWord::AdjacentToEnemy if !self.rules.teams.is_empty() => {
                let any = Condition::Exists(Set::Neighbours, Box::new(self.is_enemy(Place::Here)));
                let steps = [Instruction::Go(self.optional_place(args)?), Instruction::Verify(any)];
                return Ok(Condition::Can(
                    steps.map(|instruction| Statement { instruction, span: args.span() }).into(),
                ));
            }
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

/// For a comparison that is written as in other languages.
fn comparison_hint(form: &Form) -> Option<String> {
    let spelt = |sign: &Form| match sign.atom()? {
        "==" => Some("="),
        "!=" | "<>" | "/=" => Some("not-="),
        other => Comparison::parse(other).map(Keyword::word),
    };
    let [first, second, last] = form.list()? else { return None };
    let (sign, left) = spelt(first).map(|sign| (sign, second)).or_else(|| Some((spelt(second)?, first)))?;
    Some(format!("to compare them, write {}", excerpt(&format!("({sign} {left} {last})"))))
}
