//! *Runners* are weak pieces that only go forward, as pawns do. They seldom move, so what follows from
//! where they stand is remembered.

use std::hash::Hasher;

use rustc_hash::FxHasher;
use zrf_rules::hints::Aspect;
use zrf_rules::{Id, PieceType, Player, Pos};
use zrf_vm::{Bits, Machine};

use super::placement::promotion_prospects;
use super::score::{Estimate, Score, score};
use crate::kinds::PieceKind;
use crate::study::Study;
use crate::study::movement::Movement;

const SUPPORTED: Score = score(7, 9);
const DOUBLED: Score = score(-10, -20);
/// The share of what promotion gains, one move before it, for a runner that no enemy runner can stop.
const FREE: Estimate = score(0.09, 0.17);
/// One whose way is wider than this fans out, and has no file of its own.
const WIDEST_PATH: usize = 12;
const REMEMBERED: usize = 512;

/// What lies ahead of a runner on one position.
#[derive(Default)]
struct Course {
    attacks: Vec<Pos>,
    steps: Vec<Pos>,
    path: Vec<Pos>,
    /// Where an enemy runner could yet block it or take it.
    stoppers: Vec<Pos>,
    if_free: Score,
}

/// By side, each type with its courses.
pub(super) struct Runners {
    players: [Player; 2],
    types: [Vec<(PieceType, Vec<Course>)>; 2],
}

/// Both sides' runners as they stand.
#[derive(Clone)]
pub(super) struct Structure<B> {
    pub pieces: [B; 2],
    pub attacks: [B; 2],
    free: [B; 2],
    /// For the first side.
    worth: Score,
    key: u64,
}

pub(super) fn is_runner(study: &Study, kind: PieceKind) -> bool {
    let movement = &study.movements[kind];
    !study.aims.is_royal[kind]
        && movement.is_one_way()
        && movement.strength().is_some_and(|strength| strength < 3.0)
}

impl Runners {
    pub fn new(study: &Study, players: [Player; 2]) -> Runners {
        let rules = &study.rules;
        let courses = |kind: PieceKind| {
            let prospects = promotion_prospects(study, kind);
            let enemy = study.kinds.of(rules.rival(study.kinds.owner(kind)), study.kinds.piece(kind));
            let mut attackers = vec![Vec::new(); rules.board.positions.len()];
            for (&from, spot) in &study.movements[enemy].spots {
                spot.contact.iter().for_each(|to| attackers[to.index()].push(from));
            }
            rules
                .board
                .positions
                .ids()
                .map(|at| Course::new(study, kind, at, prospects[at.index()], &attackers))
                .collect()
        };
        let types = players.map(|player| {
            let kinds = rules.piece_types.ids().map(|piece| (piece, study.kinds.of(player, piece)));
            kinds
                .filter(|&(_, kind)| is_runner(study, kind))
                .map(|(piece, kind)| (piece, courses(kind)))
                .collect()
        });
        Runners { players, types }
    }

    #[inline(always)]
    pub fn structure<'s, B: Bits>(
        &self,
        machine: &Machine,
        known: &'s mut Vec<Option<Structure<B>>>,
    ) -> &'s Structure<B> {
        let mut hasher = FxHasher::default();
        for (player, types) in self.players.into_iter().zip(&self.types) {
            for &(piece, _) in types {
                let pieces: B = machine.pieces(player, piece);
                for page in 0..pieces.pages() {
                    // The hasher never carries a difference downwards by itself.
                    hasher.write_u64(pieces.page(page));
                    hasher.write_u64(hasher.finish());
                }
            }
        }
        known.resize(REMEMBERED, None);
        let key = hasher.finish();
        let slot = &mut known[key as usize % REMEMBERED];
        slot.take_if(|structure| structure.key != key);
        slot.get_or_insert_with(|| self.survey(machine, key))
    }

    fn each<B: Bits>(&self, machine: &Machine, side: usize, among: &B, mut visit: impl FnMut(Pos, &Course)) {
        for (piece, courses) in &self.types[side] {
            let runners = machine.pieces::<B>(self.players[side], *piece) & among.clone();
            runners.members().for_each(|at| visit(at, &courses[at.index()]));
        }
    }

    #[inline(never)]
    fn survey<B: Bits>(&self, machine: &Machine, key: u64) -> Structure<B> {
        let (none, all) = (|| [0, 1].map(|_| B::none(machine.pages())), !B::none(machine.pages()));
        let mut found =
            Structure { key, pieces: none(), attacks: none(), free: none(), worth: Score::default() };
        for side in 0..2 {
            self.each(machine, side, &all, |at, course| {
                found.pieces[side].insert(at);
                course.attacks.iter().for_each(|&to| found.attacks[side].insert(to));
            });
        }
        let meets = |positions: &[Pos], set: &B| positions.iter().any(|&at| set.contains(at));
        for (side, sign) in [(0, 1), (1, -1)] {
            let supported = found.pieces[side].clone() & found.attacks[side].clone();
            found.worth += SUPPORTED * (sign * supported.count() as i32);
            self.each(machine, side, &all, |at, course| {
                if meets(&course.path, &found.pieces[side]) {
                    found.worth += DOUBLED * sign;
                } else if !course.path.is_empty() && !meets(&course.stoppers, &found.pieces[1 - side]) {
                    found.free[side].insert(at);
                }
            });
        }
        found
    }

    /// For the first side.
    #[inline(always)]
    pub fn worth<B: Bits>(&self, machine: &Machine, structure: &Structure<B>, occupied: &B) -> Score {
        let mut total = structure.worth;
        for (side, sign) in
            [(0, 1), (1, -1)].into_iter().filter(|&(side, _)| !structure.free[side].is_empty())
        {
            self.each(machine, side, &structure.free[side], |_, course| {
                let is_blocked = course.steps.iter().all(|&to| occupied.contains(to));
                total += score(course.if_free.early, course.if_free.late >> u8::from(is_blocked)) * sign;
            });
        }
        total
    }
}

/// The positions that a piece can walk to from `from` on an empty board, unless its way fans out.
fn path(movement: &Movement, from: Pos) -> Option<Vec<Pos>> {
    let (mut path, mut open) = (Vec::new(), vec![from]);
    while let Some(at) = open.pop()
        && path.len() <= WIDEST_PATH
    {
        for &to in movement.spots.get(&at).map_or(&[][..], |spot| spot.open()) {
            if !path.contains(&to) {
                path.push(to);
                open.push(to);
            }
        }
    }
    (path.len() <= WIDEST_PATH).then_some(path)
}

impl Course {
    /// `attackers` has, for each position, those from which the enemy's runners attack it.
    fn new(study: &Study, kind: PieceKind, at: Pos, prospect: f32, attackers: &[Vec<Pos>]) -> Course {
        let movement = &study.movements[kind];
        let Some(spot) = movement.spots.get(&at) else { return Course::default() };
        let course =
            Course { attacks: spot.contact.clone(), steps: spot.open().to_vec(), ..Course::default() };
        let Some(path) = path(movement, at).filter(|_| prospect != 0.0) else { return course };
        let attacking = path.iter().chain([&at]).flat_map(|on| &attackers[on.index()]);
        Course {
            stoppers: path.iter().chain(attacking).copied().collect(),
            path,
            if_free: (FREE * prospect * study.weight(Aspect::Promotion)).rounded(),
            ..course
        }
    }
}
