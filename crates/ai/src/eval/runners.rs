//! *Runners* are weak pieces that only go forward, as pawns do. They seldom move, so what follows from
//! where they stand is remembered.

use std::hash::Hasher;

use rustc_hash::FxHasher;
use zrf_rules::hints::Aspect;
use zrf_rules::{Id, PieceType, Player, Pos};
use zrf_vm::Machine;

use super::placement::promotion_prospects;
use super::score::{Estimate, Score, score};
use super::sets::{members, set_of};
use crate::kinds::Kind;
use crate::study::Knowledge;
use crate::study::movement::Movement;

const SUPPORTED: Score = score(7, 9);
const DOUBLED: Score = score(-10, -20);
/// The share of what promotion gains, one move before it, for a runner that no enemy runner can stop.
const FREE: Estimate = score(0.09, 0.17);
/// One whose way is wider than this fans out, and has no file of its own.
const WIDEST_PATH: u32 = 12;
const REMEMBERED: usize = 512;

/// What lies ahead of a runner on one position.
#[derive(Clone, Copy, Default)]
struct Course {
    attacks: u128,
    steps: u128,
    path: u128,
    /// Where an enemy runner could yet block it or take it.
    stoppers: u128,
    if_free: Score,
}

/// By side, each type with its courses.
pub(super) struct Runners {
    players: [Player; 2],
    types: [Vec<(PieceType, Vec<Course>)>; 2],
}

/// Both sides' runners as they stand.
#[derive(Clone, Copy, Default)]
pub(super) struct Structure {
    pub pieces: [u128; 2],
    pub attacks: [u128; 2],
    free: [u128; 2],
    /// For the first side.
    worth: Score,
    key: u64,
}

#[derive(Default)]
pub(super) struct Structures(Vec<Structure>);

pub(super) fn is_runner(knowledge: &Knowledge, kind: Kind) -> bool {
    let movement = &knowledge.movements[kind];
    !knowledge.aims.is_royal[kind]
        && movement.is_one_way()
        && movement.strength().is_some_and(|strength| strength < 3.0)
}

impl Runners {
    pub fn new(knowledge: &Knowledge, players: [Player; 2]) -> Runners {
        let rules = &knowledge.rules;
        let courses = |kind: Kind| {
            let prospects = promotion_prospects(knowledge, kind);
            rules
                .board
                .positions
                .ids()
                .map(|at| Course::new(knowledge, kind, at, prospects[at.index()]))
                .collect()
        };
        let types = players.map(|player| {
            let kinds = rules.piece_types.ids().map(|piece| (piece, knowledge.kinds.of(player, piece)));
            kinds
                .filter(|&(_, kind)| is_runner(knowledge, kind))
                .map(|(piece, kind)| (piece, courses(kind)))
                .collect()
        });
        Runners { players, types }
    }

    #[inline(always)]
    pub fn structure<'s>(&self, machine: &Machine, known: &'s mut Structures) -> &'s Structure {
        let mut hasher = FxHasher::default();
        for (player, types) in self.players.into_iter().zip(&self.types) {
            for &(piece, _) in types {
                // The hasher never carries a difference downwards by itself.
                let pieces = machine.pieces(player, piece);
                hasher.write_u128(pieces);
                hasher.write_u64(hasher.finish());
            }
        }
        known.0.resize(REMEMBERED, Structure::default());
        let key = hasher.finish();
        let structure = &mut known.0[key as usize % REMEMBERED];
        if structure.key != key {
            *structure = self.survey(machine, key);
        }
        structure
    }

    fn each(&self, machine: &Machine, side: usize, among: u128, mut visit: impl FnMut(u128, &Course)) {
        for (piece, courses) in &self.types[side] {
            members(machine.pieces(self.players[side], *piece) & among)
                .for_each(|at| visit(1 << at, &courses[at]));
        }
    }

    #[inline(never)]
    fn survey(&self, machine: &Machine, key: u64) -> Structure {
        let mut found = Structure { key, ..Structure::default() };
        for side in 0..2 {
            self.each(machine, side, u128::MAX, |bit, course| {
                found.pieces[side] |= bit;
                found.attacks[side] |= course.attacks;
            });
        }
        for (side, sign) in [(0, 1), (1, -1)] {
            found.worth +=
                SUPPORTED * (sign * (found.pieces[side] & found.attacks[side]).count_ones() as i32);
            self.each(machine, side, u128::MAX, |bit, course| {
                if course.path & found.pieces[side] != 0 {
                    found.worth += DOUBLED * sign;
                } else if course.path != 0 && course.stoppers & found.pieces[1 - side] == 0 {
                    found.free[side] |= bit;
                }
            });
        }
        found
    }

    /// For the first side.
    #[inline(always)]
    pub fn worth(&self, machine: &Machine, structure: &Structure, occupied: u128) -> Score {
        let mut total = structure.worth;
        for (side, sign) in [(0, 1), (1, -1)].into_iter().filter(|&(side, _)| structure.free[side] != 0) {
            self.each(machine, side, structure.free[side], |_, course| {
                let is_blocked = course.steps & !occupied == 0;
                total += score(course.if_free.early, course.if_free.late >> u8::from(is_blocked)) * sign;
            });
        }
        total
    }
}

/// The positions that a piece can walk to from `from` on an empty board.
fn path(movement: &Movement, from: Pos) -> u128 {
    let (mut path, mut open) = (0, vec![from]);
    while let Some(at) = open.pop() {
        for to in movement.spots.get(&at).map_or(&[][..], |spot| spot.open()) {
            if path & set_of([to]) == 0 {
                path |= set_of([to]);
                open.push(*to);
            }
        }
    }
    path
}

impl Course {
    fn new(knowledge: &Knowledge, kind: Kind, at: Pos, prospect: f32) -> Course {
        let (kinds, movement) = (knowledge.kinds, &knowledge.movements[kind]);
        let Some(spot) = movement.spots.get(&at) else { return Course::default() };
        let (course, own) = (
            Course { attacks: set_of(&spot.contact), steps: set_of(spot.open()), ..Course::default() },
            path(movement, at),
        );
        if own.count_ones() > WIDEST_PATH || prospect == 0.0 {
            return course;
        }
        let enemy =
            &knowledge.movements[kinds.of(knowledge.rules.rival(kinds.owner(kind)), kinds.piece(kind))];
        let attacking =
            enemy.spots.iter().filter(|(_, spot)| set_of(&spot.contact) & (own | set_of([&at])) != 0);
        Course {
            path: own,
            stoppers: own | set_of(attacking.map(|(at, _)| at)),
            if_free: (FREE * prospect * knowledge.weight(Aspect::Promotion)).rounded(),
            ..course
        }
    }
}
