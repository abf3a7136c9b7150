//! Which moves cannot give check, as the tables of threats tell without playing them.

use smallvec::SmallVec;
use zrf_rules::{Player, Pos};

use super::compiled::Fast;
use crate::board::{Folded, Shape, members};
use crate::execute::Vm;
use crate::moves::{Action, MoveList};

/// Visits the index of each move that may leave a royal piece of `rival` attacked.
#[inline(always)]
pub(crate) fn possible_checks<S: Shape>(
    vm: &Vm<Fast<S>>,
    rival: Player,
    list: &MoveList,
    mut visit: impl FnMut(usize),
) {
    let (side, tables, state) = (vm.turn().side, &vm.code.tables, &*vm.state);
    let (info, threats) = (vm.game.player(rival), &tables.side(side).threats);
    let mut is_known = info.opponents[..] == [side] && !threats.has_wild() && !vm.game.rules.options.stacks;
    // The positions that decide the threats of pieces that stay where they are.
    let (mut royals, mut watched) = (SmallVec::<[Pos; 2]>::new(), Folded::default());
    for &piece in &info.royals {
        royals.extend(
            (0..state.pages::<S>()).flat_map(|page| members(page, state.pieces::<S>(rival, piece, page))),
        );
    }
    for &royal in &royals {
        watched.insert(royal);
        is_known &= !threats.any::<S>(state, side, royal, |_, threat| {
            let needs = &tables.clauses[threat.needs.range()];
            needs.iter().for_each(|clause| watched.add(clause.plane.page.into(), clause.mask));
            tables.satisfies::<S>(state, threat.needs, None)
        });
    }
    let is_harmless = |actions: &[Action]| match *actions {
        [Action::Shift { from, to }, ref rest @ ..] => {
            rest.iter().all(|action| matches!(action, Action::SetAttribute { .. }))
                && !watched.contains(from)
                && !watched.contains(to)
                && !state.cell(from).is_empty()
                && !royals.iter().any(|&royal| threats.could_come_from(state.cell(from).piece(), to, royal))
        }
        _ => false,
    };
    for (index, &handle) in list.handles.iter().enumerate() {
        if !is_known || !is_harmless(vm.actions(list, handle)) {
            visit(index);
        }
    }
}
