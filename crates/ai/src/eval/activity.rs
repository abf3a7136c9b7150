//! The terms that depend on where pieces bear: their freedom, threats, attacks on royal pieces, and
//! *runners*, which only go forward and promote, with nothing in their way.

use zrf_rules::hints::Aspect;
use zrf_rules::{Id, Player, Pos};
use zrf_vm::{Machine, Reach};

use super::placement::promotion_prospects;
use super::score::{Estimate, Score, score};
use crate::kinds::{Kind, Kinds};
use crate::study::Knowledge;
use crate::study::movement::Movement;

/// For the square root of a piece's number of safe moves.
const FREEDOM: Estimate = score(19.0, 20.0);
const CHASED_BY_RUNNER: Score = score(-45, -35);
const UNDEFENDED: Score = score(-22, -18);
const SHELTER: Estimate = score(16.0, 0.0);
const RUNNER_SUPPORTED: Score = score(7, 9);
const RUNNER_DOUBLED: Score = score(-10, -20);
/// The share of what promotion gains, one move before it, for a runner that no enemy runner can stop.
const RUNNER_FREE: Estimate = score(0.09, 0.17);
/// For each step between a piece and the enemy's royal piece.
const REMOTENESS: Score = score(-2, -2);
/// A royal piece that has no more positions than this is in a palace, all of which is its ring.
const PALACE: usize = 12;

#[derive(Clone, Default)]
enum Role {
    #[default]
    Still,
    /// The worth of each number of safe moves.
    Officer(Box<[Score; 32]>),
    /// By position.
    Runner(Vec<Course>),
    /// By position, the ring in which attacks count against it.
    Royal(Vec<u128>),
}

#[derive(Clone, Copy, Default)]
struct Course {
    path: u128,
    /// Where an enemy runner could yet block it or take it.
    stoppers: u128,
    if_free: Score,
}

pub(super) struct Activity {
    players: [Player; 2],
    kinds: Kinds,
    roles: Vec<Role>,
    /// By pair of positions.
    steps: Vec<[u8; 128]>,
    shelter: Score,
    /// In percent.
    danger: i32,
}

/// One player's pieces, taken together.
#[derive(Clone, Copy, Default)]
struct Army {
    pieces: u128,
    attacks: u128,
    runners: u128,
    runner_attacks: u128,
    royal: Option<Pos>,
    ring: u128,
}

fn set_of(positions: impl IntoIterator<Item = Pos>) -> u128 {
    positions.into_iter().fold(0, |set, at| set | 1 << at.index())
}

impl Activity {
    pub fn new(knowledge: &Knowledge, player: Player) -> Option<Activity> {
        let (rules, kinds) = (&knowledge.rules, knowledge.kinds);
        if !knowledge.knows_reaches || knowledge.contestants.len() != 2 || !knowledge.is_about_material() {
            return None;
        }
        let mut roles = kinds.table(Role::Still);
        for kind in kinds.all().filter(|&kind| knowledge.movements[kind].is_mobile()) {
            roles[kind] = Role::new(knowledge, kind);
        }
        let step = |from, to: usize| {
            let to = Some(Pos::new(to)).filter(|to| to.index() < rules.board.positions.len());
            to.and_then(|to| knowledge.geometry.between(from, to)).map_or(6, |steps| steps.min(12) as u8)
        };
        let has_work = roles.iter().any(|role| matches!(role, Role::Officer(_) | Role::Royal(_)));
        has_work.then(|| Activity {
            players: [player, rules.rival(player)],
            kinds,
            roles,
            steps: rules.board.positions.ids().map(|from| std::array::from_fn(|to| step(from, to))).collect(),
            shelter: (SHELTER * knowledge.weight(Aspect::Safety)).rounded(),
            danger: (100.0 * knowledge.weight(Aspect::Safety)) as i32,
        })
    }

    /// `lead` is the player's lead by the other terms.
    pub fn of(&self, machine: &mut Machine, reaches: &mut [Vec<Reach>; 2], lead: i32) -> Score {
        let armies = [0, 1].map(|side| {
            machine.reaches(self.players[side], &mut reaches[side]);
            self.army(self.players[side], &reaches[side])
        });
        self.of_side(0, &reaches[0], &armies, lead) - self.of_side(1, &reaches[1], &armies, -lead)
    }

    #[inline(always)]
    fn army(&self, owner: Player, reaches: &[Reach]) -> Army {
        let mut army = Army::default();
        for reach in reaches {
            let bit = 1 << (reach.at.index() % 128);
            army.pieces |= bit;
            army.attacks |= reach.attacks;
            match &self.roles[self.kinds.of(owner, reach.piece)] {
                Role::Runner(_) => {
                    army.runners |= bit;
                    army.runner_attacks |= reach.attacks;
                }
                Role::Royal(rings) => (army.royal, army.ring) = (Some(reach.at), rings[reach.at.index()]),
                _ => {}
            }
        }
        army
    }

    #[inline(always)]
    fn of_side(&self, side: usize, reaches: &[Reach], armies: &[Army; 2], lead: i32) -> Score {
        let (own, enemy) = (&armies[side], &armies[1 - side]);
        let remoteness = |at: Pos| {
            enemy.royal.map_or(0, |royal| i32::from(self.steps[royal.index()][at.index() % 128]) - 5)
        };
        let (mut total, mut attackers, mut pressure) = (Score::default(), 0, 0);
        for reach in reaches {
            let bit = 1 << (reach.at.index() % 128);
            match &self.roles[self.kinds.of(self.players[side], reach.piece)] {
                Role::Officer(freedom) => {
                    let safe = (reach.moves | reach.attacks & enemy.pieces) & !enemy.runner_attacks;
                    total +=
                        freedom[(safe.count_ones() as usize).min(31)] + REMOTENESS * remoteness(reach.at);
                    if reach.attacks & enemy.ring != 0 {
                        attackers += 1;
                        pressure += 11 + 5 * (reach.attacks & enemy.ring).count_ones() as i32;
                    }
                    total += CHASED_BY_RUNNER * i32::from(enemy.runner_attacks & bit != 0);
                }
                Role::Runner(courses) => {
                    let course = &courses[reach.at.index()];
                    if course.path & own.runners != 0 {
                        total += RUNNER_DOUBLED;
                    } else if course.stoppers & enemy.runners == 0 {
                        let is_blocked = reach.moves == 0;
                        total += score(course.if_free.early, course.if_free.late >> u8::from(is_blocked));
                    }
                    total += RUNNER_SUPPORTED * i32::from(own.runner_attacks & bit != 0);
                }
                // The side that is winning needs its royal piece to finish the job.
                Role::Royal(_) if lead > 350 => total.late -= 9 * remoteness(reach.at),
                _ => {}
            }
        }
        let royal = own.royal.map_or(0, |at| 1 << (at.index() % 128));
        total += UNDEFENDED * (own.pieces & !royal & enemy.attacks & !own.attacks).count_ones().min(3) as i32;
        total += self.shelter * (own.ring & own.runners).count_ones().min(3) as i32;
        if attackers > 1 {
            let danger = (pressure * pressure / 40).min(600) * self.danger / 100;
            total += score(danger, danger / 5);
        }
        total
    }
}

impl Role {
    fn new(knowledge: &Knowledge, kind: Kind) -> Role {
        let (board, movement) = (&knowledge.rules.board, &knowledge.movements[kind]);
        if knowledge.aims.is_royal[kind] {
            let palace = set_of(movement.spots.keys().copied().filter(|_| movement.spots.len() <= PALACE));
            let steps =
                |at: Pos| movement.spots.get(&at).map_or(0, |spot| set_of(spot.contact.iter().copied()));
            return Role::Royal(board.positions.ids().map(|at| palace | steps(at) | set_of([at])).collect());
        }
        if is_runner(knowledge, kind) {
            let prospects = promotion_prospects(knowledge, kind);
            return Role::Runner(
                board
                    .positions
                    .ids()
                    .map(|at| Course::new(knowledge, kind, at, prospects[at.index()]))
                    .collect(),
            );
        }
        let usual = 0.75 * movement.strength().unwrap_or(0.0);
        let weight = knowledge.weight(Aspect::Mobility) * (knowledge.values[kind] / 300.0).min(1.0);
        let worth = |count: usize| (FREEDOM * ((count as f32).sqrt() - usual.sqrt()) * weight).rounded();
        Role::Officer(Box::new(std::array::from_fn(worth)))
    }
}

fn is_runner(knowledge: &Knowledge, kind: Kind) -> bool {
    let movement = &knowledge.movements[kind];
    movement.is_one_way() && movement.strength().is_some_and(|strength| strength < 3.0)
}

/// The positions that a piece can walk to from `from` on an empty board.
fn path(movement: &Movement, from: Pos) -> u128 {
    let (mut path, mut open) = (0, vec![from]);
    while let Some(at) = open.pop() {
        for &to in movement.spots.get(&at).map_or(&[][..], |spot| spot.open()) {
            if path & set_of([to]) == 0 {
                path |= set_of([to]);
                open.push(to);
            }
        }
    }
    path
}

impl Course {
    fn new(knowledge: &Knowledge, kind: Kind, at: Pos, prospect: f32) -> Course {
        let (kinds, own) = (knowledge.kinds, path(&knowledge.movements[kind], at));
        // A runner that fans out has no file of its own.
        if own.count_ones() > 12 || prospect == 0.0 {
            return Course::default();
        }
        let rival = kinds.of(knowledge.rules.rival(kinds.owner(kind)), kinds.piece(kind));
        let enemy = &knowledge.movements[rival];
        let attacking = enemy
            .spots
            .iter()
            .filter(|(_, spot)| set_of(spot.contact.iter().copied()) & (own | set_of([at])) != 0);
        let stoppers = own | set_of(attacking.map(|(at, _)| *at));
        Course {
            path: own,
            stoppers,
            if_free: (RUNNER_FREE * prospect * knowledge.weight(Aspect::Promotion)).rounded(),
        }
    }
}
