//! `start`: the setup, as FEN.

use zrf_syntax::{Diagnostic, Form, excerpt};

use super::args::{Args, word};
use super::{Reader, Result};
use crate::{Grid, PieceType, Placement, Player, Pos, Reserve, letters};

impl Reader<'_> {
    pub(super) fn start(&mut self, form: &Form) -> Result<()> {
        let mut args = Args::of(form);
        let string = args.next("a FEN")?;
        args.end()?;
        // Letters that go by a piece's name depend on which pieces appear, so those that are used here are fixed.
        let known = self.rules.piece_types.ids().zip(letters(&self.rules));
        self.rules.fen.letters = known.filter_map(|(piece, letter)| Some((piece, letter?))).collect();
        let field = word(string)?.split_whitespace().next().unwrap_or_default();
        let (boards, hand) = field.strip_suffix(']').and_then(|it| it.split_once('[')).unwrap_or((field, ""));
        let error = |message: String| Diagnostic::error(string.span, message);
        self.place_fen(boards).map_err(error)?;
        let mut rest = hand.trim_start_matches('-');
        while !rest.is_empty() {
            let (owner, piece) = self.next_piece(&mut rest).map_err(error)?;
            self.add_reserve(Reserve { owner, piece, count: 1 }, string)?;
        }
        Ok(())
    }

    /// The other fields are set by other sections, so they can only agree.
    pub(super) fn check_start(&self, form: &Form) -> Result<()> {
        let Some(string) = form.tail().first() else { return Ok(()) };
        let is_set_up = |&(at, wanted): &(Pos, Option<(Player, PieceType)>)| {
            self.rules.setup.iter().any(|it| it.at == at && wanted == Some((it.owner, it.piece)))
        };
        let stand = self.rules.fen.castling.iter().filter(|right| right.ends().iter().all(is_set_up));
        let mut rights: String = stand.map(|right| right.letter).collect();
        if rights.is_empty() {
            rights.push('-');
        }
        let wanted = ["w", &rights, "-", "0", "1"];
        let given: Vec<&str> = word(string)?.split_whitespace().skip(1).collect();
        if wanted.starts_with(&given) {
            return Ok(());
        }
        let message =
            format!("this game begins with `{}`, not `{}`", wanted.join(" "), excerpt(&given.join(" ")));
        let hint =
            "leave those fields out: `turn-order` says who begins, and the pieces' attributes who may castle";
        Err(Diagnostic::error(string.span, message).with_hint(hint.to_owned()))
    }

    fn place_fen(&mut self, text: &str) -> std::result::Result<(), String> {
        let boards =
            self.rules.board.main_grid().and_then(Grid::boards).ok_or("FEN needs a rectangular board")?;
        let (ranks, wanted) = (text.split(['/', '|']), boards.iter().map(Vec::len).sum::<usize>());
        if ranks.clone().count() != wanted {
            return Err(format!("the FEN has {} ranks, but the board has {wanted}", ranks.count()));
        }
        for (rank, places) in ranks.zip(boards.iter().flatten()) {
            let (mut rest, mut file) = (rank, 0usize);
            while !rest.is_empty() {
                let after = rest.trim_start_matches(|it: char| it.is_ascii_digit());
                if after.len() < rest.len() {
                    file =
                        file.saturating_add(rest[..rest.len() - after.len()].parse().unwrap_or(usize::MAX));
                    rest = after;
                    continue;
                }
                match (rest.strip_prefix('*'), places.get(file)) {
                    (Some(after), Some(None) | None) => rest = after,
                    (_, place) => {
                        let (owner, piece) = self.next_piece(&mut rest)?;
                        if place == Some(&None) {
                            return Err(format!(
                                "the rank `{}` has a piece on a hole in the board",
                                excerpt(rank)
                            ));
                        }
                        self.rules
                            .setup
                            .extend(place.and_then(|at| Some(Placement { owner, piece, at: (*at)? })));
                    }
                }
                file = file.saturating_add(1);
            }
            if file != places.len() {
                return Err(format!(
                    "the rank `{}` has {file} files, but the board has {}",
                    excerpt(rank),
                    places.len()
                ));
            }
        }
        Ok(())
    }

    fn next_piece(&self, text: &mut &str) -> std::result::Result<(Player, PieceType), String> {
        let end = text
            .char_indices()
            .nth(if text.starts_with('+') { 2 } else { 1 })
            .map_or(text.len(), |(end, _)| end);
        let (letter, known) = (&text[..end], &self.rules.fen.letters);
        *text = &text[end..];
        let piece = known.iter().find(|(_, known)| known.eq_ignore_ascii_case(letter));
        let owner = self.rules.contestants().get(usize::from(letter.contains(char::is_lowercase))).copied();
        owner.zip(piece.map(|(piece, _)| *piece)).ok_or_else(|| {
            let named =
                known.iter().map(|(piece, letter)| format!("{letter} {}", &self.rules.piece_types[*piece]));
            let named = named.collect::<Vec<_>>().join(", ");
            format!("no piece has the letter `{}`: the letters are {named}", letter.escape_debug())
        })
    }
}
