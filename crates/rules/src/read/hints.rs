//! The `hints` section.

use zrf_syntax::Form;

use super::args::{Args, expected_instead, keyword_of, number};
use super::{Reader, Result};
use crate::keywords::HintItem;

/// Values and weights lie within this, so that no sum of them overflows.
const LARGEST: i32 = 10_000;

impl Reader<'_> {
    pub(super) fn hints(&mut self, form: &Form) -> Result<()> {
        self.each(form.tail(), Self::hint);
        Ok(())
    }

    fn hint(&mut self, form: &Form) -> Result<()> {
        let mut args = Args::of(form);
        match keyword_of(form)? {
            HintItem::Value => {
                let value = (args.name(&self.rules.piece_types)?, amount(&mut args)?);
                self.rules.hints.values.push(value);
            }
            HintItem::Weight => {
                let weight = (keyword_of(args.next("what to weigh")?)?, amount(&mut args)?);
                self.rules.hints.weights.push(weight);
            }
            HintItem::Term => {
                let term = self.number_formula(args.next("a number")?)?;
                self.rules.hints.terms.push(term);
            }
            HintItem::Search => {
                self.rules.hints.method = Some(keyword_of(args.next("`alpha-beta` or `mcts`")?)?)
            }
        }
        args.end()
    }
}

fn amount(args: &mut Args) -> Result<i32> {
    let form = args.next("a number")?;
    let within = Some(number(form)?).filter(|amount| (-LARGEST..=LARGEST).contains(amount));
    within.ok_or_else(|| expected_instead(form, &format!("a number from -{LARGEST} to {LARGEST}")))
}
