//! Dealing from a deck.

use zrf_rules::{Deal, PieceType, Player, Pos};

use crate::execute::{Executor, Vm};
use crate::fault::{Result, fault};
use crate::limits;
use crate::moves::{Action, MoveList};

/// Each kind of piece that is left, with its number.
fn deck<'a, E: Executor>(vm: &'a Vm<E>, deal: &'a Deal) -> impl Iterator<Item = (Player, PieceType, u32)> {
    let kinds =
        deal.deck.iter().flat_map(|&owner| vm.game.rules.piece_types.ids().map(move |piece| (owner, piece)));
    kinds.map(|(owner, piece)| (owner, piece, vm.state.reserve(owner, piece))).filter(|kind| kind.2 > 0)
}

/// Where this turn deals its next piece, if it has both a place and a piece.
pub(super) fn next_place<E: Executor>(vm: &Vm<E>) -> Option<Pos> {
    let deal = vm.game.rules.deal.as_ref()?;
    let mut places = vm.game.rules.board.zone(deal.zone, vm.turn().side).iter().copied();
    deck(vm, deal).next().and(places.find(|&at| vm.state.cell(at).is_empty()))
}

/// Adds a move for each piece of the deck, so that like pieces weight the draw.
pub(super) fn add<E: Executor>(vm: &Vm<E>, list: &mut MoveList) -> Result<()> {
    let (Some(deal), Some(at)) = (&vm.game.rules.deal, next_place(vm)) else { return Ok(()) };
    for (owner, piece, count) in deck(vm, deal) {
        if list.len() + count as usize > limits::MOVES {
            return fault(None, format!("the deck passes the limit of {} pieces", limits::MOVES));
        }
        list.push([Action::Create { owner, piece, at }, Action::Stock { owner, piece, count: -1 }]);
        list.handles.extend(std::iter::repeat_n(list.handles[list.len() - 1], count as usize - 1));
    }
    Ok(())
}
