//! Who could take a piece. Play asks only whether anyone could.

use zrf_rules::code::Query;
use zrf_rules::{PieceType, Player, Pos};
use zrf_syntax::Span;

use crate::board::{General, State};
use crate::execute::any_takes;
use crate::execute::{Game, Request, Scratch, Vm, drop_starts, stand_in, takes_on};
use crate::fault::{Fault, Result};
use crate::machine::Machine;
use crate::moves::{BlockType, Move, MoveList, MoveTypes, Mover};
use crate::plain::{Attack, Interpreter, Plain, blocks_of};
use crate::play::candidates::step;
use crate::program::plain_vm;

impl Machine {
    /// The pieces of one player that could take on a position, if another's piece stood there.
    pub fn attacks(&mut self, taker: Player, target: Pos) -> std::result::Result<Vec<Attack>, Fault> {
        self.look_plainly(|vm| {
            let (rules, cell) = (&vm.game.rules, vm.state.cell(target));
            let piece = cell.occupant().map(|occupant| occupant.piece).or(rules.piece_types.ids().next());
            piece.map_or(Ok(Vec::new()), |piece| behind(vm, Query::Defended(None), (taker, piece), target))
        })
    }

    /// The attacks on the royal pieces of the player to move, once a move is made. A pass asks about now.
    pub fn checks_after(&mut self, chosen: &Move) -> std::result::Result<Vec<Attack>, Fault> {
        self.look_plainly(|vm| {
            vm.with_move(chosen.actions(), step)?;
            checks(vm, vm.turn().actor)
        })
    }
}

/// For a tracer. Play stops at the first attacker, so a fault beyond it is none of the traced run's.
pub(super) fn attackers(
    game: &Game,
    state: &State,
    query: Query,
    asker: (Player, PieceType),
    at: Pos,
) -> Vec<Attack> {
    behind(&mut plain_vm(game, &mut state.clone(), &mut Scratch::default()), query, asker, at)
        .unwrap_or_default()
}

/// The attacks that make a query true. It may leave a stand-in on the board.
fn behind(vm: &mut Vm<Plain>, query: Query, asker: (Player, PieceType), at: Pos) -> Result<Vec<Attack>> {
    let (takers, move_type) = match query {
        Query::Attacked(move_type) => (&vm.game.player(asker.0).opponents[..], move_type),
        Query::Defended(move_type) => (&[asker.0][..], move_type),
        _ => return checks(vm, asker.0),
    };
    let Some(victim) = stand_in(vm, query, asker, at) else { return Ok(Vec::new()) };
    vm.state.put::<General>(at, victim);
    attacks_on(vm, takers, at, MoveTypes::only(move_type))
}

fn checks(vm: &mut Vm<Plain>, player: Player) -> Result<Vec<Attack>> {
    let (info, mut attacks) = (vm.game.player(player), Vec::new());
    for at in vm.game.rules.board.positions.ids() {
        let cell = vm.state.cell(at);
        if cell.belongs_to(player) && info.royals.contains(&cell.piece()) {
            attacks.extend(attacks_on(vm, &info.opponents, at, MoveTypes::only(None))?);
        }
    }
    Ok(attacks)
}

fn attacks_on(
    vm: &mut Vm<Plain>,
    takers: &[Player],
    target: Pos,
    move_types: MoveTypes,
) -> Result<Vec<Attack>> {
    let (victim, mut attacks) = (vm.state.cell(target).occupant(), Vec::new());
    for &owner in takers {
        let request = Request::new(owner, move_types);
        for mover in vm.movers(&request) {
            if takes_on(vm, &request, mover, target)? {
                let block = block_that_takes(vm, &request, mover, target)?;
                attacks.push(Attack { owner, piece: mover.piece, from: mover.at, target, victim, block });
            }
        }
    }
    Ok(attacks)
}

fn block_that_takes(
    vm: &mut Vm<Plain>,
    request: &Request,
    mover: Mover,
    target: Pos,
) -> Result<Option<Span>> {
    let (rules, was_testing) = (&*vm.game.rules, std::mem::replace(&mut vm.scratch.in_attack_test, true));
    let mut found = None;
    for block in
        blocks_of(rules, mover).iter().filter(|it| request.wanted.contains(BlockType::of(it.move_type)))
    {
        let mut list = MoveList::default();
        for start in
            mover.at.map_or_else(|| drop_starts(rules, block.starts, request.side).collect(), |at| vec![at])
        {
            Interpreter::new(vm, &mut list).run(block, request.side, mover, start)?;
        }
        if any_takes(vm, &list, target) {
            found = Some(block.span);
            break;
        }
    }
    vm.scratch.in_attack_test = was_testing;
    Ok(found)
}
