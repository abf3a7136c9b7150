//! `fen`, an extension.

use zrf_syntax::{Diagnostic, Form};

use super::args::{Args, expected_instead, keyword_of, lookup, text_of, word};
use super::{Reader, Result};
use crate::keywords::{FenItem, parts};
use crate::{Attribute, Castling, EnPassant, PieceType, Rectangle, limits};

impl Reader<'_> {
    pub(super) fn fen(&mut self, form: &Form) -> Result<()> {
        for item in form.tail() {
            let mut args = Args::of(item);
            match keyword_of(item)? {
                FenItem::Name => self.rules.fen.name = Some(text_of(item)),
                FenItem::Letters => {}
                FenItem::Castling => {
                    let attribute = args.name(&self.rules.attributes)?;
                    self.rules.fen.castling = match args.rest() {
                        [first, ..] if first.list().is_none() => self.castling_in_zones(attribute, args)?,
                        rights => self.each(rights, |reader, right| reader.castling(attribute, right)),
                    };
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

    /// These come first, as `start` needs them.
    pub(super) fn fen_letters(&mut self, form: &Form) {
        for item in parts(form, FenItem::Letters) {
            let letters = self.each(item.tail(), |reader, pair| reader.fen_letter(pair));
            self.rules.fen.letters.extend(letters);
        }
    }

    pub(super) fn fen_letter(&self, pair: &Form) -> Result<(PieceType, String)> {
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
        let (king, rook) = (args.name(positions)?, args.name(positions)?);
        let first_on = |at| self.rules.setup.iter().rfind(|it| it.at == at).map(|it| (it.owner, it.piece));
        args.end().map(|()| Castling { letter, attribute, king, rook, pieces: [king, rook].map(first_on) })
    }

    /// A right for each king and rook in their zones on one rank. Those with the outermost rooks come first.
    fn castling_in_zones(&self, attribute: Attribute, mut args: Args) -> Result<Vec<Castling>> {
        let (types, board) = (&self.rules.piece_types, &self.rules.board);
        let (king_type, king_zone) = (args.name(types)?, args.name(&board.zones)?);
        let (rook_type, rook_zone) = (args.name(types)?, args.name(&board.zones)?);
        args.end()?;
        let mut rights = Vec::new();
        for (player, letters) in self.rules.contestants().into_iter().zip([['K', 'Q'], ['k', 'q']]) {
            let drawn =
                |zone| board.zone(zone, player).iter().filter_map(|&at| Some((at, board.rectangle(at)?)));
            if drawn(king_zone).count() * drawn(rook_zone).count() > limits::CASTLING_RIGHTS {
                let message =
                    format!("castling passes the limit of {} pairs of positions", limits::CASTLING_RIGHTS);
                return Err(Diagnostic::error(args.span(), message));
            }
            for (letter, outward) in letters.into_iter().zip([1, -1]) {
                let mut rooks: Vec<_> = drawn(rook_zone).collect();
                rooks.sort_by_key(|(_, area)| -outward * i64::from(area.left));
                for (rook, there) in rooks {
                    let is_beside = |here: &Rectangle| {
                        here.top == there.top && there.left.cmp(&here.left) as i64 == outward
                    };
                    let pieces = [Some((player, king_type)), Some((player, rook_type))];
                    let kings = drawn(king_zone).filter(|(_, here)| is_beside(here));
                    rights.extend(kings.map(|(king, _)| Castling { letter, attribute, king, rook, pieces }));
                }
            }
        }
        Ok(rights)
    }
}
