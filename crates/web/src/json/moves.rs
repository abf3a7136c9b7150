//! Moves as a hand makes them, and as an eye follows them.

use serde_json::{Value, json};
use zrf_picture::{Gallery, Layout};
use zrf_rules::Rules;
use zrf_rules::{Id, Player, Pos};
use zrf_vm::{Action, Move, Setup, victims};

use super::area;

pub struct Board<'a> {
    pub rules: &'a Rules,
    pub gallery: &'a Gallery,
    pub layout: &'a Layout,
    pub setup: &'a Setup,
    /// Whose pieces move.
    pub side: Player,
}

impl Board<'_> {
    pub fn legal_move(&self, chosen: &Move, text: String) -> Value {
        let (from, to) = self.gesture(chosen);
        let dropped = match chosen.actions().first() {
            Some(&Action::Drop { piece, .. }) => Some(piece),
            _ => None,
        };
        let made = chosen.actions().iter().rev().find_map(|action| match *action {
            Action::Promote { piece, at } | Action::ChangeType { piece, at } if Some(at) == to => Some(piece),
            Action::Create { piece, at, .. } if Some(at) == to => Some(piece),
            _ => None,
        });
        let mover = if dropped.is_none() { from.or(to).and_then(|pos| self.setup.at(pos)) } else { None };
        let owner = mover.map_or(self.side, |it| it.owner);
        let becomes = made.or(dropped).or(mover.map(|it| it.piece));
        let sprite = becomes.and_then(|piece| self.gallery.piece(owner, piece));
        let place = to.and_then(|to| self.layout.place(to));
        let taken =
            victims(chosen.actions()).filter(|&pos| self.setup.at(pos).is_some() && self.is_shown(pos));
        json!({
            "text": text,
            "from": from.map(Id::index),
            "to": to.map(Id::index),
            "also": from.zip(to).and_then(|(from, to)| self.other_target(chosen, from, to)).map(Id::index),
            "dropped": dropped.map(Id::index),
            "isFromHand": dropped.is_some_and(|piece| self.rules.reserves.iter().all(|it| it.piece != piece)),
            "result": becomes.zip(sprite).zip(place).map(|((piece, sprite), place)| {
                json!({"owner": owner.index(), "piece": piece.index(), "area": area(sprite.area(place.area))})
            }),
            "slides": slides(chosen).collect::<Vec<_>>(),
            "takes": taken.map(Id::index).collect::<Value>(),
        })
    }

    /// A drag between two positions, or else a click on one: that in the move's name, or the first that shows of
    /// those that the move touches. A choice, or a move that touches none, has no gesture, and gets a button.
    fn gesture(&self, chosen: &Move) -> (Option<Pos>, Option<Pos>) {
        if let Some((Some(from), to)) = chosen.key_segment()
            && from != to
            && self.is_shown(from)
            && self.is_shown(to)
        {
            return (Some(from), Some(to));
        }
        if chosen.key_segment().is_none() {
            return (None, None);
        }
        let named = chosen.actions().iter().rev().map(|action| match *action {
            Action::Name(zrf_vm::Word::Position(at)) => Some(at),
            _ => None,
        });
        let touched = chosen.actions().iter().flat_map(|action| match action.segment() {
            Some((from, to)) => [Some(to), from],
            None => [action.effect_at(), None],
        });
        (None, named.chain(touched).flatten().find(|&pos| self.is_shown(pos)))
    }

    /// Where else a hand may put the piece: on the rook that it castles with, or on the same square of its own board.
    fn other_target(&self, chosen: &Move, from: Pos, to: Pos) -> Option<Pos> {
        if let Some((_, rook, _)) = zrf_notation::castling(self.rules, chosen) {
            return Some(rook);
        }
        let grid = self.rules.board.main_grid().filter(|grid| grid.dimensions.len() == 3)?;
        let indexes =
            |pos| Some(Vec::from_iter(grid.indexes(grid.cells.iter().position(|&cell| cell == Some(pos))?)));
        let (start, mut end) = (indexes(from)?, indexes(to)?);
        let boards = (0..3)
            .max_by_key(|&axis| grid.dimensions[axis].shift.0.abs() + grid.dimensions[axis].shift.1.abs())?;
        end[boards] = start[boards];
        let cell = (0..grid.cells.len()).find(|&cell| Vec::from_iter(grid.indexes(cell)) == end)?;
        grid.cells[cell].filter(|&twin| twin != to && twin != from)
    }

    fn is_shown(&self, pos: Pos) -> bool {
        self.layout.place(pos).is_some()
    }
}

fn slides(chosen: &Move) -> impl Iterator<Item = [usize; 2]> {
    let segments = chosen.actions().iter().filter_map(|action| action.segment());
    segments.filter_map(|(from, to)| from.filter(|&from| from != to).map(|from| [from.index(), to.index()]))
}

/// The pieces that slide, and the kind of sound. Only the page knows whether one landed on another.
pub fn motion(chosen: &Move, is_undone: bool) -> Value {
    let slides: Vec<_> =
        slides(chosen).map(|[from, to]| if is_undone { [to, from] } else { [from, to] }).collect();
    let has = |wanted: fn(&Action) -> bool| chosen.actions().iter().any(wanted);
    let sound = if chosen.is_pass() || is_undone {
        None
    } else if has(|action| matches!(action, Action::Capture { .. })) {
        Some("capture")
    } else if has(|action| matches!(action, Action::Drop { .. })) {
        Some("drop")
    } else if slides.is_empty() || has(|action| matches!(action, Action::Promote { .. })) {
        Some("change")
    } else {
        Some("move")
    };
    json!({"slides": slides, "sound": sound})
}
