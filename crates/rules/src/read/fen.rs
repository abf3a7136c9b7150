//! `fen`, an extension.

use zrf_syntax::Form;

use super::args::{Args, expected_instead, keyword_of, lookup, text_of, word};
use super::{Reader, Result};
use crate::keywords::FenItem;
use crate::{Attribute, Castling, EnPassant, PieceType};

impl Reader<'_> {
    pub(super) fn fen(&mut self, form: &Form) -> Result<()> {
        for item in form.tail() {
            let mut args = Args::of(item);
            match keyword_of(item)? {
                FenItem::Name => self.rules.fen.name = Some(text_of(item)),
                FenItem::Letters => {
                    let letters = self.each(args.rest(), |reader, pair| reader.fen_letter(pair));
                    self.rules.fen.letters.extend(letters);
                }
                FenItem::Castling => {
                    let attribute = args.name(&self.rules.attributes)?;
                    self.rules.fen.castling =
                        self.each(args.rest(), |reader, right| reader.castling(attribute, right));
                }
                FenItem::EnPassant => {
                    let piece = args.name(&self.rules.piece_types)?;
                    let directions = &self.rules.board.directions;
                    let forward = args.name(directions)?;
                    let crossing = args.optional().map(|name| lookup(directions, name)).transpose()?;
                    self.rules.fen.en_passant = Some(EnPassant { piece, forward, crossing });
                    args.end()?;
                }
            }
        }
        Ok(())
    }

    fn fen_letter(&self, pair: &Form) -> Result<(PieceType, String)> {
        let mut args = Args::inside(pair, "a piece and its letter, such as (Knight N)")?;
        let piece = args.name(&self.rules.piece_types)?;
        let form = args.next("the letter")?;
        let text = word(form)?;
        if !matches!(text.strip_prefix('+').unwrap_or(text).as_bytes(), [b'A'..=b'Z']) {
            return Err(expected_instead(form, "one capital letter, perhaps after `+`"));
        }
        args.end().map(|()| (piece, text.to_owned()))
    }

    fn castling(&self, attribute: Attribute, right: &Form) -> Result<Castling> {
        let mut args =
            Args::inside(right, "a letter with the king's and rook's positions, such as (K e1 h1)")?;
        let form = args.next("the letter")?;
        let letter = word(form)?.parse().map_err(|_| expected_instead(form, "one letter"))?;
        let positions = &self.rules.board.positions;
        let castling =
            Castling { letter, attribute, king: args.name(positions)?, rook: args.name(positions)? };
        args.end().map(|()| castling)
    }
}
