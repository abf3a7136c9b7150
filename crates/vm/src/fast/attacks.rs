//! Whether a side could take on a position, by the tables of threats.

use smallvec::SmallVec;
use zrf_rules::code::Query;
use zrf_rules::{PieceType, Player, Pos};

use super::compiled::{Compiled, Fast};
use super::reads::Reads;
use super::tables::Threat;
use crate::board::{Cell, General, Shape, bit_of, members, page_of};
use crate::execute::{Request, Vm, takes_on, with_victim};
use crate::fault::Result;
use crate::ir::SetId;
use crate::moves::Mover;

impl Threat {
    #[inline(always)]
    pub(super) fn takes(&self, code: &Compiled, victim: PieceType) -> bool {
        self.victims == SetId::ENEMY || code.sets.filter(self.victims).enemies.contains(victim)
    }
}

#[inline(always)]
pub(super) fn can_take<S: Shape>(
    vm: &mut Vm<Fast<S>>,
    request: &Request,
    target: Pos,
    victim: Cell,
) -> Result<bool> {
    let (code, state) = (vm.code, &*vm.state);
    let threats = &code.tables.side(request.side).threats;
    let mut is_in_doubt = threats.has_wild();
    let is_certain = threats.any::<S>(
        state,
        request.side,
        target,
        #[inline(always)]
        |_, threat| {
            let may_take = is_live::<S>(vm, request, threat, victim);
            is_in_doubt |= may_take;
            may_take && threat.is_certain
        },
    );
    if is_certain || !is_in_doubt {
        Ok(is_certain)
    } else {
        settle_doubt(&mut vm.general(), request, target, victim)
    }
}

#[inline(always)]
fn is_live<S: Shape>(vm: &Vm<Fast<S>>, request: &Request, threat: &Threat, victim: Cell) -> bool {
    vm.code.tables.satisfies::<S>(vm.state, threat.needs, None)
        && request.wanted.contains(threat.block_type)
        && threat.takes(vm.code, victim.piece())
}

/// Generates the moves of whatever might take on `target` in a way that no table holds.
#[inline(never)]
fn settle_doubt(vm: &mut Vm<Fast<General>>, request: &Request, target: Pos, victim: Cell) -> Result<bool> {
    with_victim(vm, target, victim, |vm| {
        let threats = &vm.code.tables.side(request.side).threats;
        let mut suspects: SmallVec<[Mover; 32]> =
            threats.wild_movers::<General>(vm.state, request.side).collect();
        threats.any::<General>(vm.state, request.side, target, |start, threat| {
            let mover = Mover { piece: vm.state.cell(start).piece(), at: Some(start) };
            if is_live(vm, request, threat, victim) && !suspects.contains(&mover) {
                suspects.push(mover);
            }
            false
        });
        for mover in suspects {
            if takes_on(vm, request, mover, target)? {
                return Ok(true);
            }
        }
        Ok(false)
    })
}

/// Notes which moves of a side could change the answer to its question about attack.
pub(super) fn note_threats(vm: &Vm<Fast<General>>, query: Query, side: Player, at: Pos, reads: &mut Reads) {
    let (state, tables, info) = (&*vm.state, &vm.code.tables, vm.game.player(side));
    let mut targets = SmallVec::<[Pos; 2]>::new();
    match query {
        Query::Attacked(_) => targets.push(at),
        Query::InCheck => {
            for &royal in &info.royals {
                reads.note_type(royal);
                targets.extend(
                    (0..vm.game.pages)
                        .flat_map(|page| members(page, state.pieces::<General>(side, royal, page))),
                );
            }
        }
        _ => *reads = Reads::EVERYTHING,
    }
    for (&target, &opponent) in
        targets.iter().flat_map(|target| info.opponents.iter().map(move |it| (target, it)))
    {
        let threats = &tables.side(opponent).threats;
        reads.note(page_of(target), bit_of(target));
        let is_in_doubt = threats.any::<General>(state, opponent, target, |attacker, threat| {
            reads.note(page_of(attacker), bit_of(attacker));
            tables.clauses[threat.needs.range()]
                .iter()
                .for_each(|clause| reads.note(clause.plane.page.into(), clause.mask));
            !threat.is_certain && tables.satisfies::<General>(state, threat.needs, None)
        });
        if is_in_doubt || threats.has_wild() {
            *reads = Reads::EVERYTHING;
        }
    }
}
