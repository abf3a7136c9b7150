//! Moves as engines write them: `e2e4`, `b7a8q` and `P@d4`, or in GTP a vertex such as `D4`.

use std::collections::HashMap;
use std::collections::HashSet;

use zrf_rules::{Id, Pos, Rules, letters};
use zrf_syntax::excerpt;
use zrf_vm::{Action, Fault, Machine, Move, Setup};

use crate::error::Error;
use crate::find::find_move;
use crate::native::castling;
use crate::short::promotion;
use crate::write::{Style, write_moves};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    XBoard,
    Uci,
    /// Castling is the king taking its rook.
    Uci960,
    Gtp,
}

/// The variant's name: the one that the rules declare, or else one made of the title.
pub fn xboard_variant(rules: &Rules) -> String {
    let from_title = || {
        let words = rules.about.title.split(|letter: char| !letter.is_ascii_alphanumeric());
        let words: Vec<&str> = ["zrf"].into_iter().chain(words.filter(|word| !word.is_empty())).collect();
        words.join("-").to_ascii_lowercase()
    };
    rules.fen.name.clone().unwrap_or_else(from_title)
}

impl Dialect {
    /// The text of one legal move.
    pub fn write(self, machine: &mut Machine, chosen: &Move) -> Result<String, Fault> {
        let found = self.write_all(machine)?.into_iter().find(|(legal, _)| legal == chosen);
        Ok(found.map(|(_, text)| text).unwrap_or_default())
    }

    /// The texts of the turns in a line of legal moves. The legs of a chain stand between commas.
    pub fn write_line(self, machine: &mut Machine, line: &[Move]) -> Result<Vec<String>, Fault> {
        let (before, mut turns) = (machine.moves_played(), Vec::<String>::new());
        let written = line.iter().try_for_each(|chosen| {
            let text = self.write(machine, chosen)?;
            match turns.last_mut().filter(|_| machine.partial().is_some()) {
                Some(_) if chosen.is_pass() => {}
                Some(turn) => turn.extend([",", &text]),
                None => turns.push(text),
            }
            machine.play(chosen)
        });
        machine.undo_to(before);
        written.map(|()| turns)
    }

    /// Where coordinates cannot tell two moves apart, the later is written as in a saved game.
    fn write_all(self, machine: &mut Machine) -> Result<Vec<(Move, String)>, Fault> {
        let (moves, before, rules) = (machine.legal_moves()?, machine.setup(), machine.rules());
        let (actor, royals) = (machine.turn().actor, machine.program().royals(machine.turn().actor));
        let king = before
            .pieces()
            .find(|(_, it)| rules.fen.name.is_some() && it.owner == actor && royals.contains(&it.piece));
        let (king, ranks_from_zero) = (king.map(|(at, _)| at), self.counts_from_zero(rules));
        let writer = Coordinates {
            dialect: self,
            rules,
            before: &before,
            letters: letters(rules),
            king,
            ranks_from_zero,
            squares: self.squares(rules),
        };
        let (mut written, mut seen, mut in_full) = (Vec::new(), HashSet::new(), None);
        for (index, chosen) in moves.iter().enumerate() {
            let text = writer.write(chosen).filter(|text| seen.insert(text.clone())).unwrap_or_else(|| {
                let text =
                    &in_full.get_or_insert_with(|| write_moves(rules, &before, &moves, Style::Saved))[index];
                if self == Dialect::XBoard { text.clone() } else { text.replace(' ', "_") }
            });
            written.push((chosen.clone(), text));
        }
        Ok(written)
    }

    /// XBoard counts the ranks of a board of just ten from 0.
    fn counts_from_zero(self, rules: &Rules) -> bool {
        let has = |name| rules.board.positions.find(name).is_some();
        let last_rank = || self.squares(rules).values().map(|&(_, rank)| rank).max();
        self == Dialect::XBoard
            && last_rank().map_or(has("a10") && !has("a11") && !has("a0"), |rank| rank == 10)
    }

    /// Each position's file from 0, and its rank from 1 at the bottom, in a game that engines know. In any other
    /// the positions go by their names.
    fn squares(self, rules: &Rules) -> HashMap<Pos, (usize, usize)> {
        let is_known =
            if self == Dialect::Gtp { rules.notation.komi.is_some() } else { rules.fen.name.is_some() };
        let mut squares = HashMap::new();
        for board in
            rules.board.main_grid().filter(|_| is_known).and_then(|grid| grid.boards()).unwrap_or_default()
        {
            for (row, rank) in board.iter().rev().zip(1..) {
                squares.extend(row.iter().enumerate().filter_map(|(file, at)| Some(((*at)?, (file, rank)))));
            }
        }
        squares
    }

    /// The moves of one turn, whose legs stand between commas. A chain that could go on is ended by a pass.
    pub fn find_turn(self, machine: &mut Machine, text: &str) -> Result<Vec<Move>, Error> {
        let (before, mut moves) = (machine.moves_played(), Vec::new());
        let mut play = |machine: &mut Machine, leg: &str| {
            if !moves.is_empty() && machine.partial().is_none() {
                return Err(Error::new(format!("the turn is over before `{}`", excerpt(leg))));
            }
            let chosen = self.find_leg(machine, leg)?;
            machine.play(&chosen)?;
            moves.push(chosen);
            Ok(())
        };
        let played = (text.split(',').try_for_each(|leg| play(machine, leg)))
            .and_then(|()| if machine.partial().is_some() { play(machine, "pass") } else { Ok(()) });
        machine.undo_to(before);
        played.map(|()| moves)
    }

    /// Our own notations are understood too.
    fn find_leg(self, machine: &mut Machine, text: &str) -> Result<Move, Error> {
        // Either sign declines a promotion.
        let text = text.trim().trim_end_matches(['=', '.']);
        let is_pass = ["@@@@", "0000", "pass"].iter().any(|pass| pass.eq_ignore_ascii_case(text));
        match self
            .write_all(machine)?
            .into_iter()
            .find(|(chosen, written)| written.eq_ignore_ascii_case(text) || is_pass && chosen.is_pass())
        {
            Some((chosen, _)) => Ok(chosen),
            None if self == Dialect::Gtp
                || self.counts_from_zero(machine.rules())
                    && !text.contains(' ')
                    && !text.starts_with('O') =>
            {
                Err(Error::new(format!("`{}` is not a legal move", excerpt(text))))
            }
            None => find_move(machine, text).map(|found| found.chosen),
        }
    }

    /// Whether a text names squares of this board, and so is an attempt at a move, legal or not.
    pub fn is_well_formed(self, rules: &Rules, text: &str) -> bool {
        let writer = Coordinates {
            dialect: self,
            rules,
            before: &Setup::empty(rules),
            letters: Vec::new(),
            king: None,
            squares: self.squares(rules),
            ranks_from_zero: self.counts_from_zero(rules),
        };
        let squares: Vec<String> =
            rules.board.positions.ids().filter_map(|at| Some(writer.square(at)?.to_lowercase())).collect();
        let after_square = |text: &str| {
            squares
                .iter()
                .filter_map(|square| text.strip_prefix(square))
                .min_by_key(|rest| rest.len())
                .map(str::to_owned)
        };
        text.to_lowercase().split(',').all(|leg| {
            let after_origin = if self == Dialect::Gtp {
                Some(leg.to_owned())
            } else {
                leg.split_once('@').map(|(_, to)| to.to_owned()).or_else(|| after_square(leg))
            };
            after_origin.and_then(|rest| after_square(&rest)).is_some_and(|rest| rest.is_empty())
        })
    }
}

struct Coordinates<'a> {
    dialect: Dialect,
    rules: &'a Rules,
    before: &'a Setup,
    letters: Vec<Option<String>>,
    /// In the variants that engines know, a pass is this piece staying put.
    king: Option<Pos>,
    ranks_from_zero: bool,
    squares: HashMap<Pos, (usize, usize)>,
}

impl Coordinates<'_> {
    fn write(&self, chosen: &Move) -> Option<String> {
        let Some((from, to)) = chosen.key_segment() else {
            return match (self.dialect, self.king) {
                _ if !chosen.is_pass() => None,
                (Dialect::Gtp, _) => Some("pass".to_owned()),
                (_, Some(king)) => Some(self.square(king)?.repeat(2)),
                (Dialect::XBoard, _) => Some("@@@@".to_owned()),
                _ => Some("0000".to_owned()),
            };
        };
        if self.dialect == Dialect::Gtp {
            return if chosen.has_name() { Some("swap-pieces".to_owned()) } else { self.square(to) };
        }
        let Some(from) = from else {
            let Action::Drop { piece, .. } = chosen.actions()[0] else { return None };
            return Some(format!("{}@{}", self.letters[piece.index()].as_ref()?, self.square(to)?));
        };
        // Where the king has more than one home, its step does not show that it castles.
        let is_shuffled = self.rules.fen.castling.len() > 4;
        match (castling(self.rules, chosen), self.dialect) {
            (Some((.., is_short)), Dialect::XBoard) if is_shuffled => {
                return Some(if is_short { "O-O" } else { "O-O-O" }.to_owned());
            }
            (Some((king, rook, _)), dialect) if is_shuffled || dialect == Dialect::Uci960 => {
                return Some(self.square(king)? + &self.square(rook)?);
            }
            _ => {}
        }
        let suffix = match promotion(self.before, chosen) {
            Some(piece) => self.letters[piece.index()].as_ref()?.get(..1)?.to_ascii_lowercase(),
            None => String::new(),
        };
        Some(self.square(from)? + &self.square(to)? + &suffix)
    }

    /// Engines count files and ranks as FEN does, whatever the positions are called. Several boards lie on one another.
    fn square(&self, at: Pos) -> Option<String> {
        let Some(&(file, rank)) = self.squares.get(&at) else {
            let name = &self.rules.board.positions[at];
            let file = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
            return Some(match name[file.len()..].parse::<u32>() {
                Ok(rank @ 1..) if self.ranks_from_zero => format!("{file}{}", rank - 1),
                _ => name.to_owned(),
            });
        };
        match self.dialect {
            // Go's files have no I.
            Dialect::Gtp => Some(format!("{}{rank}", ('A'..='Z').filter(|&letter| letter != 'I').nth(file)?)),
            _ => Some(format!("{}{}", ('a'..='z').nth(file)?, rank - usize::from(self.ranks_from_zero))),
        }
    }
}
