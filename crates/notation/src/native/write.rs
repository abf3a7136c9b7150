//! One move, in the form that the rules declare.

use zrf_rules::notation::MoveForm;
use zrf_rules::{Id, PieceType, Pos, Rules, letters};
use zrf_vm::{Action, Move, Setup, victims};

use crate::grid::Squares;
use crate::short::promotion;

pub(super) struct Scribe<'a> {
    rules: &'a Rules,
    before: &'a Setup,
    legal: &'a [Move],
    squares: Option<Squares>,
    letters: Vec<Option<String>>,
}

/// The positions of the king and the rook, and whether it is on the king's side, if the move is castling.
pub fn castling(rules: &Rules, chosen: &Move) -> Option<(Pos, Pos, bool)> {
    let [Action::Shift { from: king, .. }, Action::Shift { from: rook, .. }, ..] = *chosen.actions() else {
        return None;
    };
    let right = rules.fen.castling.iter().find(|right| (right.king, right.rook) == (king, rook))?;
    Some((king, rook, right.letter.eq_ignore_ascii_case(&'K')))
}

impl<'a> Scribe<'a> {
    pub fn new(rules: &'a Rules, before: &'a Setup, legal: &'a [Move]) -> Scribe<'a> {
        Scribe { rules, before, legal, squares: Squares::new(rules), letters: letters(rules) }
    }

    /// `None` for a move that the form cannot state.
    pub fn write(&self, chosen: &Move) -> Option<String> {
        let (from, to) =
            chosen.key_segment().filter(|_| !chosen.has_name() && !self.rules.is_random(self.side()))?;
        let piece = match chosen.actions()[0] {
            Action::Drop { piece, .. } => piece,
            _ => self.before.at(from?)?.piece,
        };
        match self.rules.notation.moves? {
            MoveForm::San => self.san(chosen, piece, from, to),
            MoveForm::Usi => {
                let origin =
                    from.map_or_else(|| Some(format!("{}*", self.letter(piece)?)), |from| self.usi(from))?;
                Some(
                    origin + &self.usi(to)? + if promotion(self.before, chosen).is_some() { "+" } else { "" },
                )
            }
            MoveForm::Wxf => self.wxf(piece, from?, to),
            MoveForm::Numbered(first) => {
                let dark = self.squares.as_ref()?.numbered(first);
                let number = |at: Pos| Some(1 + dark.iter().position(|&square| square == at)?);
                Some(format!(
                    "{}{}{}",
                    number(from?)?,
                    if self.takes(chosen) || chosen.is_partial() || self.before.partial.is_some() {
                        'x'
                    } else {
                        '-'
                    },
                    number(to)?
                ))
            }
            MoveForm::Arrow if self.before.partial.is_some() => Some(format!("/{}", self.name(to))),
            MoveForm::Arrow => Some(format!("{}-{}", self.name(from?), self.name(to))),
            MoveForm::Column => Some((self.squares.as_ref()?.place(to)?.0 + 1).to_string()),
            MoveForm::Square => Some(self.name(to).to_owned()),
        }
    }

    fn side(&self) -> zrf_rules::Player {
        self.rules.turns[self.before.turn].side
    }

    fn name(&self, at: Pos) -> &str {
        &self.rules.board.positions[at]
    }

    fn letter(&self, piece: PieceType) -> Option<&str> {
        self.letters[piece.index()].as_deref()
    }

    fn takes(&self, chosen: &Move) -> bool {
        victims(chosen.actions()).any(|at| self.before.at(at).is_some_and(|it| it.owner != self.side()))
    }

    fn san(&self, chosen: &Move, piece: PieceType, from: Option<Pos>, to: Pos) -> Option<String> {
        let (letter, target) = (self.letter(piece)?, self.name(to));
        let Some(from) = from else { return Some(format!("{letter}@{target}")) };
        if let Some((.., is_short)) = castling(self.rules, chosen) {
            return Some(if is_short { "O-O" } else { "O-O-O" }.to_owned());
        }
        let parts = |at: Pos| {
            self.name(at).split_at(self.name(at).trim_end_matches(|it: char| it.is_ascii_digit()).len())
        };
        let is_rival =
            |&other: &Pos| other != from && self.before.at(other).is_some_and(|it| it.piece == piece);
        let others = self
            .legal
            .iter()
            .filter(|other| castling(self.rules, other).is_none())
            .filter_map(Move::key_segment);
        let rivals: Vec<_> = others
            .filter_map(|(origin, end)| origin.filter(|_| end == to))
            .filter(is_rival)
            .map(parts)
            .collect();
        let ((file, rank), takes) = (parts(from), self.takes(chosen));
        let origin = match () {
            _ if rivals.is_empty() && !(letter == "P" && takes) => "",
            _ if rivals.iter().all(|rival| rival.0 != file) => file,
            _ if rivals.iter().all(|rival| rival.1 != rank) => rank,
            _ => self.name(from),
        };
        let promoted =
            promotion(self.before, chosen).and_then(|new| self.letter(new)).map(|new| format!("={new}"));
        Some(format!(
            "{}{origin}{}{target}{}",
            if letter == "P" { "" } else { letter },
            if takes { "x" } else { "" },
            promoted.unwrap_or_default()
        ))
    }

    fn usi(&self, at: Pos) -> Option<String> {
        self.squares.as_ref()?.usi(at).map(|(file, rank)| format!("{file}{rank}"))
    }

    /// Each player counts the files from their own right. Of two like pieces on a file, `+` is the one in front.
    fn wxf(&self, piece: PieceType, from: Pos, to: Pos) -> Option<String> {
        let (squares, is_first) = (self.squares.as_ref()?, self.side() == self.rules.turns[0].side);
        let (files, ranks) = squares.size();
        let own = |at: Pos| {
            squares.place(at).map(
                |(file, rank)| if is_first { (files - file, ranks - rank) } else { (file + 1, rank + 1) },
            )
        };
        let ((file, rank), (new_file, new_rank)) = (own(from)?, own(to)?);
        let second = self.rules.notation.letters.iter().find(|(own, _)| *own == piece);
        let letter = second.map(|(_, letter)| letter.as_str()).or(self.letter(piece))?;
        let way = match new_rank.cmp(&rank) {
            std::cmp::Ordering::Equal => '.',
            std::cmp::Ordering::Greater => '+',
            std::cmp::Ordering::Less => '-',
        };
        let end = if new_file == file { new_rank.abs_diff(rank) } else { new_file };
        let alike = self
            .before
            .pieces()
            .filter(|&(at, it)| at != from && (it.owner, it.piece) == (self.side(), piece));
        let twins: Vec<usize> = alike
            .filter_map(|(at, _)| own(at))
            .filter(|place| place.0 == file)
            .map(|place| place.1)
            .collect();
        Some(match twins[..] {
            [other] => format!("{}{letter}{way}{end}", if rank > other { '+' } else { '-' }),
            _ => format!("{letter}{file}{way}{end}"),
        })
    }

    /// Other ways in which people write a move of WXF: by its file though it has a twin, and with the sign after the letter.
    pub fn also(&self, chosen: &Move, text: &str) -> Vec<String> {
        let read = || {
            let (sign, rest) = text.split_at_checked(1).filter(|(sign, _)| matches!(*sign, "+" | "-"))?;
            let (squares, (letter, way)) = (self.squares.as_ref()?, rest.split_at_checked(1)?);
            let (file, _) = squares.place(chosen.key_segment()?.0?)?;
            let file =
                if self.side() == self.rules.turns[0].side { squares.size().0 - file } else { file + 1 };
            Some(vec![format!("{letter}{sign}{way}"), format!("{letter}{file}{way}")])
        };
        read().unwrap_or_default()
    }
}
