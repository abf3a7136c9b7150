//! `hide`, and the stand-ins that a player's view needs. No word of a file has brackets, so their names are free.

use zrf_syntax::Form;

use super::args::{Args, declare_named, keyword_of};
use super::{Reader, Result};
use crate::keywords::{HideItem, Keyword, SightWord};
use crate::looks::{Colour, PieceLooks};
use crate::{Hiding, Piece, PieceType, Player};

const BACK: Colour = [0x3d, 0x6b, 0x5a];

impl Reader<'_> {
    /// It comes before the board, which has tables for each player.
    pub(super) fn declare_nobody(&mut self, form: &Form) -> Result<Player> {
        let nobody = declare_named(&mut self.rules.players, "(nobody)", form.span)?;
        self.rules.looks.player_colours.push((nobody, BACK));
        Ok(nobody)
    }

    pub(super) fn hide(&mut self, form: &Form, nobody: Player) -> Result<()> {
        let players = &self.rules.players;
        let initial =
            |owner| players[owner].trim_start_matches('?').to_lowercase().chars().take(1).collect::<String>();
        let owners = self.rules.contestants().into_iter().map(|owner| (Some(owner), initial(owner) + "?"));
        let backs = [(None, "?".to_owned())].into_iter().chain(owners).collect();
        let mut hiding = Hiding {
            unseen: self.stand_in("(unseen)", "fog", vec![(None, "~".to_owned())], form)?,
            face_down: self.stand_in("(face down)", "back", backs, form)?,
            nobody,
            positions: None,
            shows_reach: false,
            types: None,
            owners: None,
        };
        Args::of(form).next("what is hidden")?;
        for item in form.tail() {
            let (kind, mut args) = (keyword_of(item)?, Args::of(item));
            let condition = Some(self.condition_formula(args.next("a condition")?)?);
            match kind {
                HideItem::Positions => {
                    hiding.positions = condition;
                    hiding.shows_reach = args.next_if(SightWord::parse).is_some();
                }
                HideItem::Types => hiding.types = condition,
                HideItem::Owners => hiding.owners = condition,
            }
            args.end()?;
        }
        self.rules.hiding = Some(hiding);
        Ok(())
    }

    fn stand_in(
        &mut self,
        name: &str,
        figure: &str,
        symbols: Vec<(Option<Player>, String)>,
        form: &Form,
    ) -> Result<PieceType> {
        let piece = declare_named(&mut self.rules.piece_types, name, form.span)?;
        let looks = PieceLooks { symbols, figure: Some(figure.to_owned()), ..PieceLooks::default() };
        self.rules.pieces.resize(self.rules.piece_types.len(), Piece { looks, ..Piece::default() });
        Ok(piece)
    }
}
