//! Collects the threats of step 3.

use zrf_rules::{PieceType, Pos};

use super::{BYTES, Builder};
use crate::Action;
use crate::moves::{self, Kind};
use crate::plain::Context;
use crate::specialised::guards::{Guard, Occupancy};
use crate::specialised::residual::moves_only_own_piece;
use crate::specialised::tables::ENEMY;
use crate::specialised::threats::{Sightings, Threat};

impl Builder<'_> {
    /// Notes where a template could take.
    pub(super) fn sight(
        &mut self,
        context: &Context,
        at: Option<Pos>,
        (kind, actions): (Kind, &[Action]),
        guards: Option<&[Guard]>,
        sightings: &mut Sightings,
    ) {
        let (is_firm, unknown) = (moves_only_own_piece(at, actions), [Guard::default()]);
        for target in moves::victims(actions).filter(|&target| Some(target) != at) {
            for guard in guards.unwrap_or(&unknown).iter().filter(|guard| guard.allows(target) & ENEMY != 0) {
                let is_certain = is_firm && guards.is_some() && guard.is_told_by_occupancy(target);
                self.add_threat(context.piece, at, (target, kind, guard), is_certain, sightings);
            }
        }
        for action in actions {
            if let Action::Shift { from, .. } = *action
                && Some(from) != at
            {
                for guard in guards.unwrap_or(&unknown).iter().filter(|guard| guard.allows(from) & ENEMY != 0)
                {
                    self.add_threat(context.piece, at, (from, kind, guard), false, sightings);
                }
            }
        }
    }

    /// Notes where runs, given by block and start, could take with moves that are not ready-made.
    pub(super) fn sight_code(
        &mut self,
        context: &Context,
        at: Option<Pos>,
        runs: impl Iterator<Item = (usize, Pos)>,
        sightings: &mut Sightings,
    ) {
        let blocks = &self.program.code.list(context.piece, context.source).blocks;
        for (block, start) in runs.take(if self.needs_threats { usize::MAX } else { 0 }) {
            // A search makes nothing of threats that are not certain.
            let is_worthwhile = self.evaluator.has_check && sightings.bytes() + self.other_bytes < 2 * BYTES;
            let Some(Some(strikes)) =
                is_worthwhile.then(|| self.footprints.of(context, &blocks[block], start))
            else {
                return sightings.anything(context.piece, at);
            };
            for (target, guard) in strikes.iter().filter(|strike| Some(strike.0) != at) {
                self.add_threat(context.piece, at, (*target, blocks[block].kind, guard), false, sightings);
            }
        }
    }

    fn add_threat(
        &mut self,
        piece: PieceType,
        at: Option<Pos>,
        (target, kind, guard): (Pos, Kind, &Guard),
        is_certain: bool,
        sightings: &mut Sightings,
    ) {
        let Some(start) = at else { return sightings.anything(piece, None) };
        let is_of_use = is_certain || self.evaluator.has_check;
        let occupancy = if is_of_use { guard.occupancy_besides(target) } else { Occupancy::new() };
        let needs = self.packer.clauses(&mut self.tables, &occupancy);
        sightings.add((target, piece, start), Threat::new(needs, is_certain, kind, guard.type_at(target)));
        self.packer.steps += 20;
    }
}
