//! `notation`, an extension.

use super::args::{Args, expected_instead, keyword_of, word};
use super::{Reader, Result};
use crate::counter::Holder;
use crate::keywords::NotationItem;
use crate::notation::MoveForm;
use zrf_syntax::Form;

const FORMS: &str = "\"san\", \"usi\", \"wxf\", \"numbered\", \"arrow\", \"column\" or \"square\"";
const FORMATS: [&str; 4] = ["pgn", "pdn", "sgf", "kif"];

impl Reader<'_> {
    pub(super) fn notation(&mut self, form: &Form) -> Result<()> {
        for item in form.tail() {
            let mut args = Args::of(item);
            match keyword_of(item)? {
                NotationItem::Moves => {
                    let named = args.next("the form of the moves")?;
                    self.rules.notation.moves = Some(match word(named)? {
                        "san" => MoveForm::San,
                        "usi" => MoveForm::Usi,
                        "wxf" => MoveForm::Wxf,
                        "numbered" => MoveForm::Numbered(args.name(&self.rules.board.positions)?),
                        "arrow" => MoveForm::Arrow,
                        "column" => MoveForm::Column,
                        "square" => MoveForm::Square,
                        _ => return Err(expected_instead(named, FORMS)),
                    });
                    args.end()?;
                }
                NotationItem::Letters => {
                    self.rules.notation.letters =
                        self.each(item.tail(), |reader, pair| reader.fen_letter(pair))
                }
                NotationItem::KnownAs => {
                    let format = args.next("a format")?;
                    if !FORMATS.contains(&word(format)?) {
                        return Err(expected_instead(format, "\"pgn\", \"pdn\", \"sgf\" or \"kif\""));
                    }
                    for name in args.rest() {
                        self.rules.notation.names.push((word(format)?.to_owned(), word(name)?.to_owned()));
                    }
                }
                NotationItem::KomiIn => {
                    let counter = args.name(&self.rules.counter_names)?;
                    if self.rules.counters[crate::names::Id::index(counter)].holder != Holder::Player {
                        return Err(expected_instead(item, "a counter that is kept `per-player`"));
                    }
                    self.rules.notation.komi = Some(counter);
                    args.end()?;
                }
            }
        }
        Ok(())
    }
}
