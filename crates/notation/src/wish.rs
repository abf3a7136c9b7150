//! What a typed move asks for, whether or not the rules have such a move.

use zrf_rules::Castling;
use zrf_rules::letters;
use zrf_rules::{PieceType, Pos, Rules};
use zrf_vm::{Action, Move, Setup};

use crate::fen::pieces_in_place;
use crate::primitives::Written;
use crate::short::{ShortForms, squeeze};
use crate::{Style, write_moves};

/// The part of a move that a user drags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    Shift {
        from: Pos,
        to: Pos,
    },
    /// Of one type, or of any.
    Drop {
        piece: Option<PieceType>,
        to: Pos,
    },
    Castle {
        king: Pos,
        rook: Pos,
    },
}

impl Wish {
    pub fn is_met_by(self, chosen: &Move) -> bool {
        match (self, chosen.actions()) {
            (Wish::Shift { from, to }, _) => chosen.key_segment() == Some((Some(from), to)),
            (Wish::Drop { piece: wanted, to: at }, [Action::Drop { piece, to }, ..]) => {
                *to == at && wanted.is_none_or(|wanted| wanted == *piece)
            }
            (Wish::Drop { to: at, .. }, [Action::Copy { to, .. }, ..]) => *to == at,
            (
                Wish::Castle { king, rook },
                [Action::Shift { from, .. }, Action::Shift { from: second, .. }, ..],
            ) => (*from, *second) == (king, rook),
            _ => false,
        }
    }

    pub fn origin(self) -> Option<Pos> {
        match self {
            Wish::Shift { from, .. } | Wish::Castle { king: from, .. } => Some(from),
            Wish::Drop { .. } => None,
        }
    }

    pub fn destination(self) -> Option<Pos> {
        match self {
            Wish::Shift { to, .. } | Wish::Drop { to, .. } => Some(to),
            Wish::Castle { .. } => None,
        }
    }
}

/// All that a text may ask for, each with what it says after the destination.
pub fn read_wishes(rules: &Rules, before: &Setup, text: &str) -> Vec<(Wish, String)> {
    match Written::read(rules, text).ok().and_then(|written| written.actions.first().copied()) {
        Some(Action::Shift { from, to }) => return vec![(Wish::Shift { from, to }, String::new())],
        Some(Action::Create { piece, at, .. }) => {
            return vec![(Wish::Drop { piece: Some(piece), to: at }, String::new())];
        }
        _ => {}
    }
    let forms = |ignores_case| ShortForms { rules, before, letters: letters(rules), ignores_case };
    let text = squeeze(text);
    [false, true]
        .into_iter()
        .map(|case| forms(case).wishes(&text))
        .find(|all| !all.is_empty())
        .unwrap_or_default()
}

/// Whether a text may be read as this move, effects and all.
pub fn describes(rules: &Rules, before: &Setup, text: &str, chosen: &Move) -> bool {
    let (text, moves) = (squeeze(text), std::slice::from_ref(chosen));
    let is_written =
        |style| squeeze(&write_moves(rules, before, moves, style)[0]).eq_ignore_ascii_case(&text);
    let forms = ShortForms { rules, before, letters: letters(rules), ignores_case: true };
    forms.fit(&text, chosen).is_some() || is_written(Style::Plain) || is_written(Style::Saved)
}

impl ShortForms<'_> {
    fn wishes(&self, text: &str) -> Vec<(Wish, String)> {
        let (positions, side) = (&self.rules.board.positions, self.rules.turns[self.before.turn].side);
        let shift = |from| Action::Shift { from, to: from };
        let rights = self.rules.fen.castling.iter().filter(|right| {
            self.before.at(right.king).is_some_and(|king| king.owner == side)
                && self.castles(text, &Move::new([shift(right.king), shift(right.rook)]))
        });
        let readiness = |right: &&Castling| {
            pieces_in_place(right, self.before).map(|it| 1 + u8::from(it.has(right.attribute))).sum::<u8>()
        };
        if let Some(right) = rights.rev().max_by_key(readiness) {
            return vec![(Wish::Castle { king: right.king, rook: right.rook }, String::new())];
        }
        let mut ranked = Vec::new();
        for (split, _) in text.char_indices() {
            for to in positions.ids() {
                let Some(tail) = self.strip(&text[split..], &positions[to]) else { continue };
                if !tail.starts_with(|letter: char| letter.is_ascii_digit()) {
                    // In `e2-e4`, e2 is no destination, and in `c3-e5-g7` only e5 is.
                    let rank = |unsaid| (split == 0 && !tail.is_empty(), unsaid, split, tail.len());
                    let heads = self.heads(&text[..split], to).into_iter();
                    ranked.extend(heads.map(|(unsaid, wish)| (rank(unsaid), wish, tail)));
                }
            }
        }
        let best = ranked.iter().map(|(rank, ..)| *rank).min();
        // A bare position with more after it is more likely a slip than a move to there.
        ranked.retain(|(rank, _, tail)| Some(*rank) == best && (!rank.0 || tail.starts_with('=')));
        ranked.into_iter().map(|(_, wish, tail)| (wish, tail.to_owned())).collect()
    }

    /// What may be meant by the text before a destination, each with how much it leaves unsaid.
    fn heads(&self, text: &str, to: Pos) -> Vec<(u8, Wish)> {
        let (rules, side) = (self.rules, self.rules.turns[self.before.turn].side);
        let mut heads = Vec::new();
        // A capture may be asked for where there is nothing to take.
        let quiet = text.strip_suffix(['-', 'x', ':']).unwrap_or(text);
        for from in rules.board.positions.ids() {
            let is_own = self.before.at(from).is_some_and(|occupant| occupant.owner == side);
            let chosen = Move::new([Action::Shift { from, to }]);
            let is_named =
                [text, quiet].iter().any(|text| self.strip(text, &rules.board.positions[from]) == Some(""));
            let unsaid = [text, quiet].into_iter().filter_map(|text| self.head(text, &chosen)).min();
            let unsaid = if is_named {
                Some(0)
            } else if is_own {
                unsaid
            } else {
                None
            };
            heads.extend(unsaid.map(|unsaid| (unsaid, Wish::Shift { from, to })));
        }
        let is_marked = text.ends_with(['@', '*']);
        let can_drop = |piece| !rules.piece(piece).drops.is_empty();
        if matches!(text, "" | "@" | "*") {
            let is_held = |&(owner, piece): &_| owner == side && can_drop(piece);
            let unsaid = if is_marked || self.before.reserves.keys().any(is_held) { 0 } else { u8::MAX };
            heads.push((unsaid, Wish::Drop { piece: None, to }));
            // Where pieces are both dropped and moved, a bare position may mean either.
            let least =
                heads.iter().filter(|(_, wish)| wish.origin().is_some()).map(|(unsaid, _)| *unsaid).min();
            heads
                .iter_mut()
                .filter(|(rank, _)| unsaid == 0 && Some(*rank) == least)
                .for_each(|head| head.0 = 0);
        } else {
            for piece in rules.piece_types.ids().filter(|&piece| is_marked || can_drop(piece)) {
                let unsaid = self.head(text, &Move::new([Action::Drop { piece, to }]));
                heads.extend(unsaid.map(|unsaid| (unsaid, Wish::Drop { piece: Some(piece), to })));
            }
        }
        heads
    }
}
