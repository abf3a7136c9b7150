//! Conditions and numbers that stand outside any piece: `condition`, `may-pass`, and those of goals and looks.

use zrf_syntax::{Diagnostic, Form};

use super::args::{Args, too_many};
use super::{Reader, Result, Written};
use crate::code::{Condition, Formula, FormulaBody};
use crate::keywords::{Keyword, LogicWord, Section, TestWord};
use crate::{FormulaId, Id};

impl Reader<'_> {
    /// All the names come first, since the conditions may use each other.
    pub(super) fn named_conditions(&mut self, sections: &Written) -> Result<()> {
        for form in sections.all(Section::Condition) {
            let named = Args::of(form).new_name(&mut self.rules.conditions)?;
            let name = &self.rules.conditions[named];
            if TestWord::parse(name).is_some()
                || LogicWord::parse(name).is_some()
                || self.rules.attributes.find(name).is_some()
            {
                return Err(Diagnostic::error(
                    form.span,
                    format!("`{name}` is already a test or an attribute"),
                ));
            }
            self.declare_mentioned(form)?;
            self.formula(FormulaBody::Condition(Condition::Constant(false)), form)?;
        }
        for (index, form) in sections.all(Section::Condition).enumerate() {
            let mut args = Args::of(form);
            args.optional();
            let condition =
                self.next_condition(&mut args).and_then(|condition| args.end().map(|()| condition));
            if let Some(condition) = self.note(condition) {
                self.rules.formulas[index].body = FormulaBody::Condition(condition);
            }
        }
        Ok(())
    }

    pub(super) fn may_pass(&mut self, form: &Form) -> Result<()> {
        let mut args = Args::of(form);
        self.rules.may_pass = Some(self.condition_formula(args.next("a condition")?)?);
        args.end()
    }

    pub(super) fn cannot_win(&mut self, form: &Form) -> Result<()> {
        let mut args = Args::of(form);
        self.rules.cannot_win = Some(self.condition_formula(args.next("a condition")?)?);
        args.end()
    }

    pub(super) fn score(&mut self, form: &Form) -> Result<()> {
        let mut args = Args::of(form);
        self.rules.score = Some(self.number_formula(args.next("a number")?)?);
        args.end()
    }

    pub(super) fn stake(&mut self, form: &Form) -> Result<()> {
        let mut args = Args::of(form);
        self.rules.stake = Some(self.number_formula(args.next("a number")?)?);
        args.end()
    }

    pub(super) fn condition_formula(&mut self, form: &Form) -> Result<FormulaId> {
        let condition = self.condition(form)?;
        self.formula(FormulaBody::Condition(condition), form)
    }

    pub(super) fn number_formula(&mut self, form: &Form) -> Result<FormulaId> {
        let number = self.number(form)?;
        self.formula(FormulaBody::Number(number), form)
    }

    fn formula(&mut self, body: FormulaBody, form: &Form) -> Result<FormulaId> {
        if self.rules.formulas.len() >= FormulaId::LIMIT {
            return Err(too_many::<FormulaId>(form.span));
        }
        // `attacked?` needs some piece to stand in.
        if self.rules.piece_types.is_empty() || self.rules.board.positions.is_empty() {
            return Err(Diagnostic::error(
                form.span,
                "this needs a game with at least one piece type and position",
            ));
        }
        self.rules.formulas.push(Formula { body, span: form.span });
        Ok(FormulaId::new(self.rules.formulas.len() - 1))
    }
}
