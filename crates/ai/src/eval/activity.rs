//! The terms that depend on where pieces bear: their freedom, threats, and attacks on royal pieces.

use zrf_rules::hints::Aspect;
use zrf_rules::{Id, PieceType, Player, Pos};
use zrf_vm::{Machine, Reach};

use super::runners::{Runners, Structure, Structures, is_runner};
use super::score::{Estimate, Score, score};
use super::sets::{members, set_of};
use crate::kinds::Kind;
use crate::study::Knowledge;

/// For the square root of a piece's number of safe moves.
const FREEDOM: Estimate = score(19.0, 20.0);
const CHASED_BY_RUNNER: Score = score(-45, -35);
const UNDEFENDED: Score = score(-22, -18);
const SHELTER: Estimate = score(16.0, 0.0);
/// For each step between a piece and the enemy's royal piece.
const REMOTENESS: Score = score(-2, -2);
/// A royal piece that has no more positions than this is in a palace, all of which is its ring.
const PALACE: usize = 12;
/// The lead with which a royal piece should come and help to finish the job.
const WINNING: i32 = 350;

/// One player's types of piece, by their parts.
struct Ranks {
    player: Player,
    officers: Vec<PieceType>,
    /// By type, the worth of each number of safe moves.
    freedoms: Vec<[Score; 32]>,
    royals: Vec<(PieceType, Vec<Court>)>,
}

/// The surroundings of a royal piece on one position.
#[derive(Clone, Copy)]
struct Court {
    attacks: u128,
    /// Where attacks count against it.
    ring: u128,
}

pub(super) struct Activity {
    sides: [Ranks; 2],
    runners: Runners,
    /// By pair of positions.
    steps: Vec<[u8; 128]>,
    shelter: Score,
    /// In percent.
    danger: i32,
}

/// Buffers that one position's evaluations share.
#[derive(Default)]
pub(super) struct Scratch {
    reaches: [Vec<Reach>; 2],
    structures: Structures,
}

/// One player's pieces, taken together.
#[derive(Clone, Copy, Default)]
struct Army {
    pieces: u128,
    commoners: u128,
    attacks: u128,
    royal: Option<usize>,
    ring: u128,
}

impl Activity {
    pub fn new(knowledge: &Knowledge, player: Player) -> Option<Activity> {
        let rules = &knowledge.rules;
        if !knowledge.knows_reaches || knowledge.contestants.len() != 2 || !knowledge.is_about_material() {
            return None;
        }
        let players = [player, rules.rival(player)];
        let sides = players.map(|player| Ranks::new(knowledge, player));
        let step = |from, to: usize| {
            let to = Some(Pos::new(to)).filter(|to| to.index() < rules.board.positions.len());
            to.and_then(|to| knowledge.geometry.between(from, to)).map_or(6, |steps| steps.min(12) as u8)
        };
        sides.iter().any(|side| side.officers.len() + side.royals.len() > 0).then(|| Activity {
            sides,
            runners: Runners::new(knowledge, players),
            steps: rules.board.positions.ids().map(|from| std::array::from_fn(|to| step(from, to))).collect(),
            shelter: (SHELTER * knowledge.weight(Aspect::Safety)).rounded(),
            danger: (100.0 * knowledge.weight(Aspect::Safety)) as i32,
        })
    }

    /// `lead` is the player's lead by the other terms.
    pub fn of(&self, machine: &mut Machine, scratch: &mut Scratch, lead: i32) -> Score {
        machine.program().tier().accelerate(
            #[inline(always)]
            || self.of_both(machine, scratch, lead),
        )
    }

    #[inline(always)]
    fn of_both(
        &self,
        machine: &mut Machine,
        Scratch { reaches, structures }: &mut Scratch,
        lead: i32,
    ) -> Score {
        let structure = self.runners.structure(machine, structures);
        let mut armies = [Army::default(); 2];
        for (side, ranks) in self.sides.iter().enumerate() {
            machine.reaches(ranks.player, &ranks.officers, &mut reaches[side]);
            armies[side] =
                ranks.muster(machine, &reaches[side], (structure.pieces[side], structure.attacks[side]));
        }
        self.runners.worth(machine, structure, armies[0].pieces | armies[1].pieces)
            + self.of_side(0, &reaches[0], (&armies, structure), lead)
            - self.of_side(1, &reaches[1], (&armies, structure), -lead)
    }

    #[inline(always)]
    fn of_side(
        &self,
        side: usize,
        reaches: &[Reach],
        (armies, structure): (&[Army; 2], &Structure),
        lead: i32,
    ) -> Score {
        let (own, enemy, guarded) = (&armies[side], &armies[1 - side], structure.attacks[1 - side]);
        let steps = enemy.royal.map_or(&[5; 128], |royal| &self.steps[royal]);
        let remoteness = |at: usize| i32::from(steps[at % 128]) - 5;
        let (mut total, mut attackers, mut pressure) = (Score::default(), 0, 0);
        for reach in reaches {
            let safe = (reach.moves | reach.attacks & enemy.pieces) & !guarded;
            total += self.sides[side].freedoms[reach.piece.index()][(safe.count_ones() as usize).min(31)];
            total += REMOTENESS * remoteness(reach.at.index());
            if reach.attacks & enemy.ring != 0 {
                attackers += 1;
                pressure += 11 + 5 * up_to(8, reach.attacks & enemy.ring);
            }
        }
        if let Some(royal) = own.royal.filter(|_| lead > WINNING) {
            total.late -= 9 * remoteness(royal);
        }
        total += CHASED_BY_RUNNER * up_to(3, own.commoners & !structure.pieces[side] & guarded);
        total += UNDEFENDED * up_to(3, own.commoners & enemy.attacks & !own.attacks);
        total += self.shelter * up_to(3, own.ring & structure.pieces[side]);
        if attackers > 1 {
            let danger = (pressure * pressure / 40).min(600) * self.danger / 100;
            total += score(danger, danger / 5);
        }
        total
    }
}

#[inline(always)]
fn up_to(most: u32, set: u128) -> i32 {
    set.count_ones().min(most) as i32
}

impl Ranks {
    fn new(knowledge: &Knowledge, player: Player) -> Ranks {
        let types =
            || knowledge.rules.piece_types.ids().map(|piece| (piece, knowledge.kinds.of(player, piece)));
        let mobile = || types().filter(|&(_, kind)| knowledge.movements[kind].is_mobile());
        let is_officer =
            |&(_, kind): &(PieceType, Kind)| !knowledge.aims.is_royal[kind] && !is_runner(knowledge, kind);
        let royals = mobile().filter(|&(_, kind)| knowledge.aims.is_royal[kind]);
        Ranks {
            player,
            officers: mobile().filter(is_officer).map(|(piece, _)| piece).collect(),
            freedoms: types().map(|(_, kind)| freedoms(knowledge, kind)).collect(),
            royals: royals.map(|(piece, kind)| (piece, courts(knowledge, kind))).collect(),
        }
    }

    #[inline(always)]
    fn muster(&self, machine: &Machine, reaches: &[Reach], (runners, runner_attacks): (u128, u128)) -> Army {
        let mut army = Army { commoners: runners, attacks: runner_attacks, ..Army::default() };
        for reach in reaches {
            army.commoners |= 1 << (reach.at.index() % 128);
            army.attacks |= reach.attacks;
        }
        army.pieces = army.commoners;
        for (piece, courts) in &self.royals {
            for at in members(machine.pieces(self.player, *piece)) {
                (army.royal, army.ring) = (Some(at), courts[at].ring);
                army.pieces |= 1 << at;
                army.attacks |= courts[at].attacks;
            }
        }
        army
    }
}

fn freedoms(knowledge: &Knowledge, kind: Kind) -> [Score; 32] {
    let usual = 0.75 * knowledge.movements[kind].strength().unwrap_or(0.0);
    let weight = knowledge.weight(Aspect::Mobility) * (knowledge.values[kind] / 300.0).min(1.0);
    std::array::from_fn(|count| (FREEDOM * ((count as f32).sqrt() - usual.sqrt()) * weight).rounded())
}

fn courts(knowledge: &Knowledge, kind: Kind) -> Vec<Court> {
    let spots = &knowledge.movements[kind].spots;
    let palace = set_of(spots.keys().filter(|_| spots.len() <= PALACE));
    let court = |at: Pos| {
        let attacks = spots.get(&at).map_or(0, |spot| set_of(&spot.contact));
        Court { attacks, ring: palace | attacks | set_of([&at]) }
    };
    knowledge.rules.board.positions.ids().map(court).collect()
}
