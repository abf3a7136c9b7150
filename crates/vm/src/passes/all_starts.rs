//! Finds the set of all the starts on which a drop block makes its move, so that its guard is worked out for the
//! whole board at once. A guard that is only a row of tests is left to the tables, which do that by sweeps.

use zrf_rules::Flag;

use super::precondition::{Event, Preconditions};
use crate::dataflow::Bound;
use crate::dataflow::cursor::{self, Extent};
use crate::ir::{
    Block, Condition, Module, Node, NodeMut, Op, Registers, Set, SetId, Sets, Statement, renumber,
};
use crate::moves::Source;

pub(super) fn run(module: &mut Module, block: &mut Block) {
    // With check, the tables have to say where a drop may take.
    if block.source == Source::Drops && !module.game.has_check() {
        block.all_starts = starts(module, block).filter(|&set| has_alternatives(&module.sets, set));
    }
}

fn starts(module: &mut Module, block: &mut Block) -> Option<SetId> {
    let count = renumber(NodeMut::Body(&mut block.body));
    let findings = cursor::analyse(module, &block.body, Extent::Block(count));
    let may_promote = |op: &Op| matches!(op, Op::Add { promotions, .. } if !promotions.is_empty());
    if !findings.lands_on_anchor
        || Bound::of(module, &block.body, Some(block.piece))?.constant() != Some(1)
        || module.game.rules.options.recycle_promotions && Node::Body(&block.body).any_op(may_promote)
    {
        return None;
    }
    let (mut going, mut adding, mut flags) = (SetId::ALL, SetId::NONE, Vec::<(Flag, SetId)>::new());
    // Each trip begins on the start, so its sets are sets of starts.
    for trip in block.body.split_inclusive(|statement| findings.notes[statement.id as usize].ends_on_anchor) {
        let (written, known) = (guard_flags(trip), flags.clone());
        let stays = !Node::Body(trip).any_op(|op| matches!(op, Op::Go { .. }));
        let reads_own =
            |node: Node| matches!(node, Node::Condition(&Condition::Flag(flag)) if written.contains(&flag));
        let may_read = stays && !Node::Body(trip).any(reads_own);
        let mut preconditions = Preconditions { sets: &mut module.sets, flags: may_read.then_some(&known) };
        let mut when = |event| preconditions.of_code(trip, event, SetId::NONE);
        let (adds, stops) = (when(Event::Adds)?, when(Event::Stops)?);
        let changes = written
            .iter()
            .map(|&flag| Some((flag, when(Event::Sets(flag, true))?, when(Event::Sets(flag, false))?)));
        for (flag, raised, lowered) in changes.collect::<Option<Vec<_>>>()? {
            if raised != SetId::NONE && lowered != SetId::NONE && module.sets.not(raised) != lowered {
                return None;
            }
            let before = known.iter().find(|it| it.0 == flag).map_or(SetId::NONE, |it| it.1);
            let kept = module.sets.without(before, lowered);
            flags.retain(|it| it.0 != flag);
            flags.push((flag, module.sets.or(kept, raised)));
        }
        let adds = module.sets.and(going, adds);
        (adding, going) = (module.sets.or(adding, adds), module.sets.without(going, stops));
    }
    (module.sets.reads(adding) - Registers::BOARD - Registers::LAST_MOVE).is_empty().then_some(adding)
}

/// The flags that the guard of some code sets.
fn guard_flags(body: &[Statement]) -> Vec<Flag> {
    fn gather(node: Node, flags: &mut Registers) {
        match node {
            Node::Op(&Op::SetFlag(flag, _)) => *flags |= Registers::flag(flag),
            Node::Op(Op::Deferred { .. }) => {}
            _ => node.for_each_child(|child| gather(child, flags)),
        }
    }
    let mut flags = Registers::NONE;
    gather(Node::Body(body), &mut flags);
    flags.flags().collect()
}

fn has_alternatives(sets: &Sets, set: SetId) -> bool {
    match &sets[set] {
        _ if sets.is_static(set) => false,
        Set::Or(_) | Set::Reach { .. } => true,
        Set::Not(inner) => matches!(sets[*inner], Set::And(_)) || has_alternatives(sets, *inner),
        Set::And(parts) => parts.iter().any(|&part| has_alternatives(sets, part)),
        Set::Via(routes, inner) => !sets.is_one_path(*routes) || has_alternatives(sets, *inner),
        _ => false,
    }
}
