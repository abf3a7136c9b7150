//! The `repetition` section, an extension.

use zrf_syntax::Form;

use super::args::{Args, count, expected_instead, keyword_of, lookup};
use super::{Reader, Result};
use crate::keywords::{Keyword, RepetitionItem};

impl Reader<'_> {
    pub(super) fn repetition(&mut self, form: &Form) -> Result<()> {
        for item in form.tail() {
            let (mut args, repetition) = (Args::of(item), &mut self.rules.repetition);
            match keyword_of(item)? {
                RepetitionItem::Count => {
                    let number = args.next("a count")?;
                    repetition.count = count(number)?;
                    if repetition.count == 1 {
                        return Err(expected_instead(number, "2 or more, or 0 for never"));
                    }
                    args.end()?;
                }
                RepetitionItem::Includes => {
                    for name in args.rest() {
                        match lookup(&self.rules.counter_names, name) {
                            Err(_) if name.atom() == Some(RepetitionItem::Reserves.word()) => {
                                repetition.includes_reserves = true
                            }
                            counter => repetition.includes_counters.push(counter?),
                        }
                    }
                }
                RepetitionItem::Banned => {
                    repetition.is_banned = true;
                    args.end()?;
                }
                RepetitionItem::Reserves => return Err(expected_instead(item, "(includes reserves)")),
            }
        }
        Ok(())
    }
}
