//! The terms that depend on where pieces bear: their freedom, threats, and attacks on royal pieces.

use std::sync::{Arc, OnceLock};

use zrf_rules::hints::Aspect;
use zrf_rules::{Id, PieceType, Player, Pos, Rules};
use zrf_vm::{Bits, Fault, Machine, Reach, Wide};

use super::runners::{Runners, Structure, is_runner};
use super::score::{Estimate, Score, score};
use crate::kinds::PieceKind;
use crate::study::Study;
use crate::study::topology::Topology;

/// For the square root of a piece's number of safe moves.
const FREEDOM: Estimate = score(19.0, 20.0);
const CHASED_BY_RUNNER: Score = score(-45, -35);
const UNDEFENDED: Score = score(-22, -18);
const SHELTER: Estimate = score(16.0, 0.0);
/// For each step between a piece and the enemy's royal piece.
const REMOTENESS: Score = score(-2, -2);
/// Where pieces can be dropped: for each weakness beside the enemy's royal piece, times the force in hand.
const SIEGE: i32 = 6;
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
    /// The types that it can hold in hand, each with its force.
    droppable: Vec<(PieceType, i32)>,
    royals: Vec<(PieceType, Vec<Court>)>,
}

/// The surroundings of a royal piece on one position.
struct Court {
    attacks: Vec<Pos>,
    /// Where attacks count against it, besides those.
    ring: Vec<Pos>,
}

pub(super) struct Activity {
    rules: Arc<Rules>,
    sides: [Ranks; 2],
    runners: Runners,
    /// By pair of positions. A row is made when a royal piece first stands there.
    steps: Vec<OnceLock<Vec<u8>>>,
    shelter: Score,
    /// In percent.
    danger: i32,
}

/// Buffers that one position's evaluations share. The size of the board decides which are used.
#[derive(Default)]
pub(super) struct Scratch(Buffers<u64>, Buffers<u128>, Buffers<Wide>);

struct Buffers<B> {
    reaches: [Vec<Reach<B>>; 2],
    structures: Vec<Option<Structure<B>>>,
}

impl<B> Default for Buffers<B> {
    fn default() -> Self {
        Buffers { reaches: Default::default(), structures: Vec::new() }
    }
}

/// One player's pieces, taken together.
struct Army<B> {
    pieces: B,
    commoners: B,
    attacks: B,
    /// Those of its commoners alone.
    guarded: B,
    royal: Option<Pos>,
    ring: B,
    /// The force that it has in hand.
    hand: i32,
}

impl Activity {
    pub fn new(study: &Study, player: Player) -> Option<Activity> {
        let rules = &study.rules;
        // Without a royal piece, these terms have cost more time than they were worth.
        if study.contestants.len() != 2 || !study.is_about_material() || !study.aims.has_royal() {
            return None;
        }
        let players = [player, rules.rival(player)];
        let sides = players.map(|player| Ranks::new(study, player));
        sides.iter().any(|side| side.officers.len() + side.royals.len() > 0).then(|| Activity {
            rules: rules.clone(),
            sides,
            runners: Runners::new(study, players),
            steps: rules.board.positions.ids().map(|_| OnceLock::new()).collect(),
            shelter: (SHELTER * study.weight(Aspect::Safety)).rounded(),
            danger: (100.0 * study.weight(Aspect::Safety)) as i32,
        })
    }

    /// `lead` is the player's lead by the other terms.
    pub fn of(&self, machine: &mut Machine, scratch: &mut Scratch, lead: i32) -> Result<Score, Fault> {
        match machine.pages() {
            1 => self.of_both(machine, &mut scratch.0, lead),
            2 => self.of_both(machine, &mut scratch.1, lead),
            _ => self.of_both(machine, &mut scratch.2, lead),
        }
    }

    fn of_both<B: Bits>(
        &self,
        machine: &mut Machine,
        buffers: &mut Buffers<B>,
        lead: i32,
    ) -> Result<Score, Fault> {
        let Buffers { reaches, structures } = buffers;
        for (ranks, reaches) in self.sides.iter().zip(&mut *reaches) {
            machine.reaches(ranks.player, &ranks.officers, reaches)?;
        }
        Ok(machine.program().tier().accelerate(
            #[inline(always)]
            || {
                let structure = self.runners.structure(machine, structures);
                let first = self.sides[0].muster(machine, &reaches[0], structure, 0);
                let second = self.sides[1].muster(machine, &reaches[1], structure, 1);
                self.runners.worth(machine, structure, &(first.pieces.clone() | second.pieces.clone()))
                    + self.of_side(0, &reaches[0], [&first, &second], structure, lead)
                    - self.of_side(1, &reaches[1], [&second, &first], structure, -lead)
            },
        ))
    }

    #[inline(always)]
    fn steps_from(&self, royal: Pos) -> &[u8] {
        let bounded = |steps: Option<u16>| steps.map_or(6, |steps| steps.min(12) as u8);
        self.steps[royal.index()]
            .get_or_init(|| Topology::steps_from(&self.rules, [royal]).into_iter().map(bounded).collect())
    }

    #[inline(always)]
    fn of_side<B: Bits>(
        &self,
        side: usize,
        reaches: &[Reach<B>],
        [own, enemy]: [&Army<B>; 2],
        structure: &Structure<B>,
        lead: i32,
    ) -> Score {
        let (runners, guarded) = (&structure.pieces[side], &structure.attacks[1 - side]);
        let steps = enemy.royal.map_or(&[][..], |royal| self.steps_from(royal));
        let remoteness = |at: Pos| steps.get(at.index()).map_or(0, |&steps| i32::from(steps) - 5);
        let (mut total, mut attackers, mut pressure) = (Score::default(), 0, 0);
        for reach in reaches {
            let safe =
                (reach.moves.clone() | reach.attacks.clone() & enemy.pieces.clone()) & !guarded.clone();
            total += self.sides[side].freedoms[reach.piece.index()][(safe.count() as usize).min(31)];
            total += REMOTENESS * remoteness(reach.at);
            if reach.attacks.meets(&enemy.ring) {
                attackers += 1;
                pressure += 11 + 5 * up_to(8, reach.attacks.clone() & enemy.ring.clone());
            }
        }
        if let Some(royal) = own.royal
            && lead > WINNING
        {
            total.late -= 9 * remoteness(royal);
        }
        total += CHASED_BY_RUNNER * up_to(3, own.commoners.clone() & !runners.clone() & guarded.clone());
        total += UNDEFENDED * up_to(3, own.commoners.clone() & enemy.attacks.clone() & !own.attacks.clone());
        total += self.shelter * up_to(3, own.ring.clone() & runners.clone());
        if attackers > 1 {
            let danger = (pressure * pressure / 40).min(600) * self.danger / 100;
            total += score(danger, danger / 5);
        }
        if !self.sides[side].droppable.is_empty() {
            total.early += SIEGE * own.siege_of(enemy) * self.danger / 100;
        }
        total
    }
}

impl<B: Bits> Army<B> {
    /// A piece in hand can land on any hole beside the enemy's royal piece, and is safe there if another bears on it.
    #[inline(always)]
    fn siege_of(&self, enemy: &Army<B>) -> i32 {
        let weak = enemy.ring.clone() & !enemy.guarded.clone();
        let holes = up_to(6, weak.clone() & !enemy.pieces.clone());
        let attacked =
            up_to(4, enemy.ring.clone() & self.attacks.clone()) + up_to(4, weak & self.attacks.clone());
        (holes + 2 * attacked) * (2 + self.hand.min(12))
    }
}

#[inline(always)]
fn up_to(most: u32, set: impl Bits) -> i32 {
    set.count().min(most) as i32
}

impl Ranks {
    fn new(study: &Study, player: Player) -> Ranks {
        let types = || study.rules.piece_types.ids().map(|piece| (piece, study.kinds.of(player, piece)));
        let mobile = || types().filter(|&(_, kind)| study.movements[kind].is_mobile());
        let is_officer =
            |&(_, kind): &(PieceType, PieceKind)| !study.aims.is_royal[kind] && !is_runner(study, kind);
        let royals = mobile().filter(|&(_, kind)| study.aims.is_royal[kind]);
        let has_hands = study.has_hands();
        Ranks {
            player,
            officers: mobile().filter(is_officer).map(|(piece, _)| piece).collect(),
            freedoms: types().map(|(_, kind)| freedoms(study, kind)).collect(),
            droppable: types()
                .filter(|&(piece, _)| has_hands && !study.rules.piece(piece).drops.is_empty())
                .map(|typed| (typed.0, if is_officer(&typed) { 3 } else { 1 }))
                .collect(),
            royals: royals.map(|(piece, kind)| (piece, courts(study, kind))).collect(),
        }
    }

    #[inline(always)]
    fn muster<B: Bits>(
        &self,
        machine: &Machine,
        reaches: &[Reach<B>],
        runners: &Structure<B>,
        side: usize,
    ) -> Army<B> {
        let (mut commoners, mut attacks) = (runners.pieces[side].clone(), runners.attacks[side].clone());
        for reach in reaches {
            commoners.insert(reach.at);
            attacks = attacks | reach.attacks.clone();
        }
        let mut army = Army {
            pieces: commoners.clone(),
            commoners,
            guarded: attacks.clone(),
            attacks,
            hand: self
                .droppable
                .iter()
                .map(|&(piece, force)| force * machine.reserve(self.player, piece).min(2) as i32)
                .sum(),
            royal: None,
            ring: B::none(machine.pages()),
        };
        for (piece, courts) in &self.royals {
            for at in machine.pieces::<B>(self.player, *piece).members() {
                let court = &courts[at.index()];
                let attacks = B::of(machine.pages(), court.attacks.iter().copied());
                army.ring = attacks.clone() | B::of(machine.pages(), court.ring.iter().copied());
                army.attacks = army.attacks | attacks;
                army.pieces.insert(at);
                army.royal = Some(at);
            }
        }
        army
    }
}

fn freedoms(study: &Study, kind: PieceKind) -> [Score; 32] {
    let usual = 0.75 * study.movements[kind].strength().unwrap_or(0.0);
    let weight = study.weight(Aspect::Mobility) * (study.values[kind] / 300.0).min(1.0);
    std::array::from_fn(|count| (FREEDOM * ((count as f32).sqrt() - usual.sqrt()) * weight).rounded())
}

fn courts(study: &Study, kind: PieceKind) -> Vec<Court> {
    let spots = &study.movements[kind].spots;
    let palace: Vec<Pos> = if spots.len() <= PALACE { spots.keys().copied().collect() } else { Vec::new() };
    let court = |at: Pos| Court {
        attacks: spots.get(&at).map_or(Vec::new(), |spot| spot.contact.clone()),
        ring: palace.iter().copied().chain([at]).collect(),
    };
    study.rules.board.positions.ids().map(court).collect()
}
