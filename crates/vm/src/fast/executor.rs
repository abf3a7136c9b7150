//! The fast tier as the rules of play see it.

use zrf_rules::{FormulaId, Player, Pos};

use super::compiled::{Cache, Compiled, Fast};
use super::goals::{Hints, Test};
use super::interpret::{GeneralVm, evaluate};
use super::runs::MoverRuns;
use super::sets::Evaluator;
use super::{attacks, generate};
use crate::board::{Cell, General, Shape, State};
use crate::execute::{Executor, Found, Met, Request, Vm};
use crate::fault::Result;
use crate::moves::{MoveList, Mover, Templates, Tickets};

impl<S: Shape> Executor for Fast<S> {
    type Shape = S;
    type Code = Compiled;
    type Cache = Cache;
    type General = Fast<General>;

    #[inline(always)]
    fn templates(code: &Compiled) -> &Templates {
        &code.tables.templates
    }

    #[inline(always)]
    fn generate(vm: &mut Vm<Self>, request: &Request, list: &mut MoveList) -> Result<Found> {
        generate::generate(vm, request, list)
    }

    #[inline(always)]
    fn redeem(vm: &mut Vm<Self>, request: &Request, tickets: Tickets, list: &mut MoveList) -> Result<()> {
        MoverRuns { request, mover: tickets.mover, list }.redeem(&mut vm.general(), tickets)
    }

    #[inline(always)]
    fn moves_of(
        vm: &mut Vm<Self>,
        request: &Request,
        mover: Mover,
        to: Option<Pos>,
        list: &mut MoveList,
    ) -> Result<()> {
        generate::moves_of(&mut vm.general(), request, mover, to, list)
    }

    #[inline(always)]
    fn can_take(vm: &mut Vm<Self>, request: &Request, target: Pos, victim: Cell) -> Result<bool> {
        attacks::can_take(vm, request, target, victim)
    }

    #[inline(always)]
    fn evaluate(vm: &mut Vm<Self>, formula: FormulaId, side: Player, at: Pos) -> Result<i32> {
        evaluate(&mut vm.general(), formula, side, at)
    }

    #[inline(always)]
    fn goals_met(vm: &mut Vm<Self>, mover: Player) -> Result<Met> {
        let (code, mut met) = (vm.code, Met::None);
        if !code.goals.find_patterns::<S>(&code.sets, vm.state, &mut vm.cache.hints) {
            return Ok(met);
        }
        for watched in &code.goals.watched {
            let player = watched.claim.1;
            if watched.is_for_mover && player != mover {
                continue;
            }
            let first = watched.first.at_a_glance::<S>(vm.game, &code.sets, vm.state, player);
            if first != Some(false) && !vm.has_left(player) {
                let undecided = if first.is_none() { Some(&watched.first) } else { None };
                let rest = undecided.into_iter().chain(&watched.rest);
                if all_hold(&mut vm.general(), rest, player)? {
                    met = if met == Met::None { Met::One(watched.claim) } else { Met::Perhaps };
                }
            }
        }
        Ok(met)
    }
}

impl Compiled {
    /// Spares the first turn of each playout a search of the whole board.
    pub fn prepare(&self, state: &mut State) {
        self.goals.find_patterns::<General>(&self.sets, state, &mut Hints::default());
    }
}

#[inline(never)]
fn all_hold<'t>(vm: &mut GeneralVm, tests: impl Iterator<Item = &'t Test>, player: Player) -> Result<bool> {
    for test in tests {
        if !holds(vm, test, player)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn holds(vm: &mut GeneralVm, test: &Test, player: Player) -> Result<bool> {
    let at = vm.state.header.last_to.unwrap_or_default();
    Ok(match test {
        Test::All(parts) | Test::Any(parts) => {
            let decisive = matches!(test, Test::Any(_));
            for part in parts {
                let known = part.at_a_glance::<General>(vm.game, &vm.code.sets, vm.state, player);
                if known.map_or_else(|| holds(vm, part, player), Ok)? == decisive {
                    return Ok(decisive);
                }
            }
            !decisive
        }
        Test::Not(inner) => !holds(vm, inner, player)?,
        Test::In(set) => {
            let mut sets =
                Evaluator { mark: Some(at), ..Evaluator::new(vm.game, &vm.code.sets, vm.state, player) };
            let holds = sets.contains(*set, at);
            vm.scratch.work += sets.steps as u64;
            holds
        }
        Test::Formula(formula) => evaluate(vm, *formula, player, at)? != 0,
        _ => test.at_a_glance::<General>(vm.game, &vm.code.sets, vm.state, player) == Some(true),
    })
}
