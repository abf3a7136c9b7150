//! What a player sees of a position.

use zrf_rules::{FormulaId, Hiding, Holder, Id, Player, Pos, Rules};

use crate::board::{Occupant, Partial, Setup};
use crate::execute::{Executor, Request, Vm};
use crate::fault::Result;
use crate::moves::{MoveTypes, victims};

/// How much of a position is hidden, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Hidden {
    Nothing,
    Type,
    Owner,
    All,
}

/// The position as all of some players see it, with stand-ins for whatever any of them does not.
pub(crate) fn view<E: Executor>(vm: &mut Vm<E>, viewers: &[Player]) -> Result<Setup> {
    let (rules, mut setup) = (&*vm.game.rules, vm.state.to_setup());
    let Some(hiding) = &rules.hiding else { return Ok(setup) };
    let mut hidden = vec![Hidden::Nothing; setup.board.len()];
    for &viewer in viewers {
        let reach = if hiding.shows_reach { reach(vm, viewer)? } else { vec![false; hidden.len()] };
        for (at, hidden) in rules.board.positions.ids().zip(&mut hidden) {
            *hidden = (*hidden).max(hidden_from(vm, hiding, viewer, at, reach[at.index()])?);
        }
    }
    mask(rules, hiding, &hidden, &mut setup);
    Ok(setup)
}

/// By position, whether a move of the player's could end or take there, if it were their turn.
fn reach<E: Executor>(vm: &mut Vm<E>, player: Player) -> Result<Vec<bool>> {
    let mut reach = vec![false; vm.game.rules.board.positions.len()];
    vm.with_list(|vm, list| {
        E::generate(vm, &Request::new(player, MoveTypes::only(None)), list)?;
        list.spell_out();
        let struck = list.handles.iter().flat_map(|&handle| victims(vm.actions(list, handle)));
        struck.for_each(|at| reach[at.index()] = true);
        Ok(reach)
    })
}

fn hidden_from<E: Executor>(
    vm: &mut Vm<E>,
    hiding: &Hiding,
    viewer: Player,
    at: Pos,
    is_reached: bool,
) -> Result<Hidden> {
    let is_empty = vm.state.cell(at).is_empty();
    let mut holds =
        |test: Option<FormulaId>| test.map_or(Ok(0), |it| E::evaluate(vm, it, viewer, at)).map(|it| it != 0);
    Ok(match () {
        _ if !is_reached && holds(hiding.positions)? => Hidden::All,
        _ if is_empty => Hidden::Nothing,
        _ if holds(hiding.owners)? => Hidden::Owner,
        _ if holds(hiding.types)? => Hidden::Type,
        _ => Hidden::Nothing,
    })
}

fn mask(rules: &Rules, hiding: &Hiding, hidden: &[Hidden], setup: &mut Setup) {
    let Hiding { unseen, face_down, nobody, .. } = *hiding;
    for (at, &hidden) in rules.board.positions.ids().zip(hidden).filter(|(_, it)| **it != Hidden::Nothing) {
        if hidden == Hidden::All {
            setup.set(at, Some(Occupant::new(rules, nobody, unseen)));
            for counter in rules.counters.iter().filter(|counter| counter.holder == Holder::Position) {
                let slot = usize::from(counter.slot(nobody, at));
                setup.counters[slot] = rules.counter_values[slot];
            }
        } else {
            for piece in setup.beneath.get_mut(&at).into_iter().flatten().chain(&mut setup.board[at.index()])
            {
                *piece = Occupant::new(
                    rules,
                    if hidden == Hidden::Owner { nobody } else { piece.owner },
                    face_down,
                );
            }
        }
    }
    // What is left of a deck would tell what has been dealt.
    let deck = rules.deal.as_ref().map_or(&[][..], |deal| &deal.deck);
    let left = setup
        .reserves
        .extract_if(.., |(owner, _), _| deck.contains(owner))
        .fold(0, |sum: u32, it| sum.saturating_add(it.1));
    setup.add_to_reserve(nobody, face_down, left);
    let is_seen = |at: &Pos| hidden[at.index()] != Hidden::All;
    setup.last_to = setup.last_to.filter(is_seen);
    setup.last_from = setup.last_to.and(setup.last_from.filter(is_seen));
    setup.partial = setup.partial.map(|partial| Partial { at: partial.at.filter(is_seen), ..partial });
    // The clock would tell of captures and moves in the dark.
    (setup.clock, setup.captured) = (0, Vec::new());
}
