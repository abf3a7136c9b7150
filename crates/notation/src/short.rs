//! The short forms that people type. Position names can be anything, so a text is not parsed by
//! itself: it is held against each legal move.

use zrf_rules::{Id, PieceType, Pos, Rules};
use zrf_vm::{Action, Move, Setup};

/// How much of a move a text leaves unsaid. Of the moves that fit, the least wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Unsaid {
    mover: u8,
    pub promotion: bool,
    captures: bool,
    further_segments: bool,
}

impl Unsaid {
    /// The same, of a move that also promotes.
    pub fn promoting(self) -> Unsaid {
        Unsaid { promotion: true, ..self }
    }
}

/// A bare destination means a drop before a pawn's move, and that before any other piece's.
const NAMED: u8 = 0;
const UNLETTERED: u8 = 1;
const UNNAMED: u8 = 2;

pub(crate) struct ShortForms<'a> {
    pub rules: &'a Rules,
    pub before: &'a Setup,
    pub letters: Vec<Option<String>>,
    pub ignores_case: bool,
}

/// Drops spaces, and the marks for check and praise.
pub(crate) fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<String>().trim_end_matches(['+', '#', '!', '?']).to_owned()
}

/// The type that the key segment's piece becomes, if that is a new one.
pub fn promotion(before: &Setup, chosen: &Move) -> Option<PieceType> {
    let (from, to) = chosen.key_segment()?;
    let new = chosen.actions().iter().rev().find_map(|action| match *action {
        Action::Promote { piece, at } | Action::ChangeType { piece, at } if at == to => Some(piece),
        _ => None,
    });
    new.filter(|&new| from.and_then(|from| before.at(from)).is_none_or(|old| old.piece != new))
}

impl ShortForms<'_> {
    pub fn fit(&self, text: &str, chosen: &Move) -> Option<Unsaid> {
        if self.castles(text, chosen) {
            return Some(Unsaid { mover: NAMED, promotion: false, captures: false, further_segments: false });
        }
        let (_, to) = chosen.key_segment()?;
        let fit_at = |(split, _)| {
            let tail = self.strip(&text[split..], self.name(to))?;
            let mover = self.head(&text[..split], chosen)?;
            Some(Unsaid { mover, ..self.tail(tail, chosen)? })
        };
        text.char_indices().filter_map(fit_at).min()
    }

    /// If the text begins with this move's origin and destination, the text from that destination on.
    pub fn after_hop<'t>(&self, text: &'t str, chosen: &Move) -> Option<&'t str> {
        let (Some(from), to) = chosen.key_segment()? else { return None };
        let rest = self.strip(text, self.name(from))?;
        let rest = rest.strip_prefix(['-', 'x', ':']).unwrap_or(rest);
        self.strip(rest, self.name(to)).filter(|more| !more.is_empty()).map(|_| rest)
    }

    /// Whether the text begins by naming the type of this move's piece.
    pub fn begins_with_mover(&self, text: &str, chosen: &Move) -> bool {
        let mover = chosen.key_segment().and_then(|(from, _)| self.before.at(from?));
        mover.is_some_and(|mover| self.piece_names(mover.piece).any(|name| self.strip(text, name).is_some()))
    }

    /// What stands before the destination.
    pub fn head(&self, text: &str, chosen: &Move) -> Option<u8> {
        let (from, piece, is_placed) = match *chosen.actions().first()? {
            Action::Drop { piece, .. } => (None, piece, true),
            Action::Copy { from, .. } => (Some(from), self.before.at(from)?.piece, true),
            Action::Shift { from, .. } => (Some(from), self.before.at(from)?.piece, false),
            _ => return None,
        };
        let names = self.piece_names(piece).chain(self.free_initial(piece));
        let named = names.filter_map(|name| self.strip(text, name)).map(|rest| (rest, NAMED));
        let is_unlettered = self.letters[piece.index()].as_deref() == Some("P");
        let fit = |(rest, unsaid): (&str, u8)| {
            if is_placed && matches!(rest, "" | "@" | "*") {
                return Some(NAMED);
            }
            let origin = self.name(from?);
            let takes =
                self.captures(chosen).next().is_some() || self.before.at(chosen.key_segment()?.1).is_some();
            let is_origin = |part: &str| {
                let rest = self.strip(rest, part);
                rest.is_some_and(|rest| matches!(rest, "" | "-") || takes && matches!(rest, "x" | ":"))
            };
            let file = origin.trim_end_matches(|letter: char| letter.is_ascii_digit());
            if is_origin(origin) {
                Some(if is_placed { UNLETTERED } else { NAMED })
            } else if unsaid != NAMED && !rest.starts_with(file) && self.begins_with_piece(rest) {
                // The H of `Hc3` is a Horse, even where only a piece on the h-file can go there.
                None
            } else {
                ["", file, &origin[file.len()..]].into_iter().any(is_origin).then_some(unsaid)
            }
        };
        named.chain([(text, if is_unlettered { UNLETTERED } else { UNNAMED })]).filter_map(fit).min()
    }

    /// What stands after the destination: captures and a promotion, in any order.
    fn tail(&self, mut text: &str, chosen: &Move) -> Option<Unsaid> {
        let mut captures: Vec<&str> = self.captures(chosen).map(|at| self.name(at)).collect();
        captures.sort_by_key(|name| std::cmp::Reverse(name.len()));
        let mut promotion = promotion(self.before, chosen);
        while !text.is_empty() {
            let captured = text.strip_prefix('x').and_then(|rest| {
                captures.iter().enumerate().find_map(|(index, name)| Some((index, self.strip(rest, name)?)))
            });
            if let Some((index, rest)) = captured {
                captures.remove(index);
                text = rest;
            } else if text == "=" && promotion.is_none() {
                break;
            } else {
                let rest = text.strip_prefix('=').unwrap_or(text);
                text =
                    self.piece_names(promotion.take()?).find_map(|name| strip_ignoring_case(rest, name))?;
            }
        }
        let further_segments = chosen.actions().get(1).is_some_and(|second| second.segment().is_some());
        Some(Unsaid {
            mover: NAMED,
            promotion: promotion.is_some(),
            captures: !captures.is_empty(),
            further_segments,
        })
    }

    /// `O-O` is the move of the king and rook that the `fen` section lists under K, and `O-O-O` under Q.
    pub fn castles(&self, text: &str, chosen: &Move) -> bool {
        let letter = match text.to_ascii_uppercase().replace('0', "O").as_str() {
            "O-O" => 'K',
            "O-O-O" => 'Q',
            _ => return false,
        };
        let [Action::Shift { from: king, .. }, Action::Shift { from: rook, .. }, ..] = *chosen.actions()
        else {
            return false;
        };
        let mut rights = self.rules.fen.castling.iter();
        rights.any(|right| {
            right.letter.eq_ignore_ascii_case(&letter) && (right.king, right.rook) == (king, rook)
        })
    }

    fn captures(&self, chosen: &Move) -> impl Iterator<Item = Pos> {
        chosen
            .actions()
            .iter()
            .filter_map(|action| if let Action::Capture { at } = *action { Some(at) } else { None })
    }

    fn piece_names(&self, piece: PieceType) -> impl Iterator<Item = &str> {
        let notation = self.rules.piece(piece).notation.as_deref().filter(|notation| !notation.is_empty());
        [Some(&self.rules.piece_types[piece]), notation, self.letters[piece.index()].as_deref()]
            .into_iter()
            .flatten()
    }

    /// The first letter of a type's name, unless that is some type's own letter.
    fn free_initial(&self, piece: PieceType) -> Option<&str> {
        let initial =
            self.rules.piece_types[piece].get(..1).filter(|it| it.starts_with(char::is_uppercase))?;
        self.letters.iter().flatten().all(|letter| letter != initial).then_some(initial)
    }

    fn begins_with_piece(&self, text: &str) -> bool {
        let letters = self.letters.iter().flatten().map(String::as_str);
        let initials = self.rules.piece_types.ids().filter_map(|piece| self.free_initial(piece));
        letters.chain(initials).any(|letter| text.starts_with(letter))
    }

    fn name(&self, pos: Pos) -> &str {
        &self.rules.board.positions[pos]
    }

    pub fn strip<'t>(&self, text: &'t str, prefix: &str) -> Option<&'t str> {
        if self.ignores_case { strip_ignoring_case(text, prefix) } else { text.strip_prefix(prefix) }
    }
}

fn strip_ignoring_case<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}
