//! How each kind of piece gets about, found by trying it on every position that it can reach: on an
//! empty board, on one full of enemies, and on boards as crowded as those of real games.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rand::seq::SliceRandom;
use rustc_hash::FxBuildHasher;
use zrf_rules::graph::steps_from;
use zrf_rules::{Id, PieceType, Player, Pos, Rules};
use zrf_vm::{Action, Fault, Machine, Moves, Occupant, Setup, victims};

use super::effort::Effort;
use super::probe::Probe;
use crate::Generator;
use crate::kinds::{PieceKind, PieceKinds};

const CROWDED_BOARDS: usize = 20;
/// Taking counts for twice as much as moving.
const TAKING_SHARE: f32 = 2.0 / 3.0;

/// What a piece can do from one position.
#[derive(Clone, Default)]
pub(crate) struct Spot {
    /// Where it goes on an empty board, once that has been tried.
    pub open: Option<Vec<Pos>>,
    /// Where it takes on a board full of enemies.
    pub contact: Vec<Pos>,
    /// Where it has been seen to go, on any board.
    pub destinations: Vec<Pos>,
    /// What it has been seen to become.
    pub promotions: Vec<PieceType>,
    /// On crowded boards: the sum of its strengths, and their number.
    strength: (f32, u32),
}

#[derive(Clone, Default)]
pub(crate) struct Movement {
    pub spots: IndexMap<Pos, Spot, FxBuildHasher>,
}

#[derive(Clone, Copy, PartialEq)]
enum Scene {
    Empty,
    Enemies,
    Crowded,
}

/// The boards on which the pieces are tried.
struct Boards {
    empty: Machine,
    crowded: Vec<(Machine, Vec<Occupant>)>,
    visible: Vec<Pos>,
}

/// By kind.
pub(super) fn survey(
    start: &Machine,
    probe: &Probe,
    generator: &mut Generator,
    effort: &mut Effort,
) -> Vec<Movement> {
    let (rules, kinds, setup) = (start.rules(), PieceKinds::new(start.rules()), start.setup());
    let can_move = |&kind: &PieceKind| {
        let piece = rules.piece(kinds.piece(kind));
        (piece.appears || probe.is_seen[kind])
            && !piece.moves.is_empty()
            && rules.turns.iter().any(|turn| turn.side == kinds.owner(kind) && !rules.is_random(turn.actor))
    };
    let mut movers: Vec<PieceKind> = kinds.all().filter(can_move).collect();
    movers.sort_by_key(|&kind| Reverse(probe.is_seen[kind]));
    let mut movements = kinds.table(Movement::default());
    if movers.is_empty() {
        return movements;
    }
    let mut boards = Boards::new(start, probe, generator);
    for (done, &kind) in movers.iter().enumerate() {
        if effort.is_spent() {
            break;
        }
        let occupant = Occupant::new(rules, kinds.owner(kind), kinds.piece(kind));
        let homes = setup.pieces().filter(|(_, found)| kinds.holding(Some(*found)) == kind);
        let movement = &mut movements[kind];
        movement.spots.extend(homes.map(|(at, _)| (at, Spot::default())));
        if movement.spots.is_empty() || !rules.piece(occupant.piece).drops.is_empty() {
            movement.spots.extend(boards.visible.iter().map(|&at| (at, Spot::default())));
        }
        // Code that fails on these artificial boards is not run again.
        _ = effort.share(movers.len() - done, |effort| movement.explore(occupant, &mut boards, effort));
    }
    let mut seen: Vec<_> = probe.steps.iter().collect();
    seen.sort_unstable();
    for &(kind, from, to) in seen {
        insert(&mut movements[kind].spots.entry(from).or_default().destinations, to);
        movements[kind].spots.entry(to).or_default();
    }
    movements
}

fn insert<T: PartialEq>(set: &mut Vec<T>, item: T) {
    if !set.contains(&item) {
        set.push(item);
    }
}

impl Boards {
    /// Dummy positions hold a game's own bookkeeping, and are left as they are.
    fn new(start: &Machine, probe: &Probe, generator: &mut Generator) -> Boards {
        let board = &start.rules().board;
        let visible: Vec<Pos> = board.positions.ids().filter(|&at| !board.is_dummy(at)).collect();
        let laid_out = |setup: &Setup, contents: &[Option<Occupant>]| {
            let mut real = Machine::from_setup(start.program().clone(), setup);
            let mut setup = Setup { partial: None, last_from: None, last_to: None, ..setup.clone() };
            visible.iter().zip(contents).for_each(|(at, &occupant)| setup.board[at.index()] = occupant);
            real.rearranged(&setup)
        };
        let shuffled = |(index, sample): (usize, &Setup)| {
            let mut contents: Vec<_> = visible.iter().map(|&at| sample.at(at)).collect();
            // The samples are early positions, and where pieces get taken, most of a game is played with fewer.
            if probe.captures > 0 && index % 2 == 1 {
                contents.shuffle(generator);
                contents.iter_mut().step_by(2).for_each(|occupant| *occupant = None);
            }
            contents.shuffle(generator);
            (laid_out(sample, &contents), contents.into_iter().flatten().collect())
        };
        let crowded = probe.samples.iter().cycle().take(CROWDED_BOARDS).enumerate().map(shuffled).collect();
        Boards { empty: laid_out(&start.setup(), &vec![None; visible.len()]), crowded, visible }
    }

    /// Filled with the commonest kind that is not the owner's.
    fn full_of_enemies(&mut self, owner: Player) -> Option<Machine> {
        let mut enemies: Vec<Occupant> = self.crowded.first()?.1.clone();
        enemies.retain(|found| found.owner != owner);
        enemies.sort_by_key(|found| (found.piece, found.owner));
        let enemy = enemies.chunk_by(|a, b| a.piece == b.piece).max_by_key(|alike| alike.len())?[0];
        let mut setup = self.empty.setup();
        self.visible.iter().for_each(|at| setup.board[at.index()] = Some(enemy));
        Some(self.empty.rearranged(&setup))
    }
}

impl Movement {
    fn explore(&mut self, occupant: Occupant, boards: &mut Boards, effort: &mut Effort) -> Result<(), Fault> {
        let size = boards.visible.len().max(1) as f32;
        effort
            .share(2, |effort| self.try_all(occupant, &mut boards.empty, Scene::Empty, [1.0; 2], effort))?;
        if !effort.is_spent()
            && let Some(mut full) = boards.full_of_enemies(occupant.owner)
        {
            effort.share(2, |effort| self.try_all(occupant, &mut full, Scene::Enemies, [1.0; 2], effort))?;
        }
        for (machine, pieces) in &mut boards.crowded {
            let enemies = pieces.iter().filter(|found| found.owner != occupant.owner).count();
            let shares = [1.0 - pieces.len() as f32 / size, enemies as f32 / size];
            self.try_all(occupant, machine, Scene::Crowded, shares.map(|share| share.max(0.02)), effort)?;
        }
        Ok(())
    }

    /// `shares` are those of the positions that are empty and that hold enemies.
    fn try_all(
        &mut self,
        occupant: Occupant,
        machine: &mut Machine,
        scene: Scene,
        [empty, enemies]: [f32; 2],
        effort: &mut Effort,
    ) -> Result<(), Fault> {
        let (mut moves, mut index) = (Moves::default(), 0);
        let (mut quiet, mut taken, mut arrivals) = (Vec::new(), Vec::new(), Vec::new());
        while let Some((&at, spot)) = self.spots.get_index_mut(index)
            && !effort.is_spent()
        {
            index += 1;
            let before = machine.work();
            machine.try_piece(occupant, at, &mut moves)?;
            effort.spend(1, moves.len(), machine.work().saturating_sub(before));
            for actions in (0..moves.len()).map(|index| machine.actions(&moves, index)) {
                let is_enemy =
                    |&on: &Pos| on != at && machine.at(on).is_some_and(|it| it.owner != occupant.owner);
                let before = taken.len();
                taken.extend(victims(actions).filter(is_enemy));
                let Some(to) = destination(actions, at) else { continue };
                if taken.len() == before {
                    quiet.push(to);
                }
                match promotion(actions, to).filter(|&piece| piece != occupant.piece) {
                    Some(piece) => insert(&mut spot.promotions, piece),
                    None => arrivals.push(to),
                }
                spot.destinations.push(to);
            }
            for set in [&mut quiet, &mut taken, &mut spot.destinations] {
                set.sort_unstable();
                set.dedup();
            }
            match scene {
                Scene::Empty => spot.open = Some(quiet.clone()),
                Scene::Enemies => spot.contact.clone_from(&taken),
                Scene::Crowded => {
                    spot.strength.0 += (1.0 - TAKING_SHARE) * quiet.len() as f32 / empty
                        + TAKING_SHARE * taken.len() as f32 / enemies;
                    spot.strength.1 += 1;
                }
            }
            quiet.clear();
            taken.clear();
            arrivals.drain(..).for_each(|to| _ = self.spots.entry(to).or_default());
        }
        Ok(())
    }

    pub fn is_mobile(&self) -> bool {
        self.spots.values().any(|spot| !spot.destinations.is_empty())
    }

    /// The positions that it bears on in a typical game, on average. Odd positions, such as a hand from
    /// which it can go anywhere, count for no more than thrice the median.
    pub fn strength(&self) -> Option<f32> {
        let tried = self.spots.values().filter(|spot| spot.strength.1 > 0);
        let mut strengths: Vec<f32> = tried.map(|spot| spot.strength.0 / spot.strength.1 as f32).collect();
        strengths.sort_by(f32::total_cmp);
        let cap = 3.0 * strengths.get(strengths.len() / 2)? + 2.0;
        Some(strengths.iter().map(|strength| strength.min(cap)).sum::<f32>() / strengths.len() as f32)
    }

    /// By position, the moves that it needs to reach one of the targets. Plain moves are a better
    /// measure than the lucky ones, which count only where there are no others.
    pub fn steps_to(&self, rules: &Rules, targets: &[Pos]) -> Vec<Option<u16>> {
        let count = rules.board.positions.len();
        let by = |edges: fn(&Spot) -> &[Pos]| {
            let mut origins = vec![Vec::new(); count];
            for (from, spot) in &self.spots {
                edges(spot).iter().for_each(|to| origins[to.index()].push(from.index()));
            }
            steps_from(count, targets.iter().map(|at| at.index()), |to| origins[to].clone())
        };
        let (plain, lucky) = (by(Spot::open), by(|spot| &spot.destinations));
        plain
            .into_iter()
            .zip(lucky)
            .map(|(plain, lucky)| plain.or(lucky.map(|steps| steps.saturating_mul(2))))
            .collect()
    }

    /// Whether it mostly cannot come back to where it has been, as a pawn cannot.
    pub fn is_one_way(&self) -> bool {
        let returns =
            |from: Pos, to: &Pos| self.spots.get(to).is_some_and(|spot| spot.open().contains(&from));
        let mobile = || self.spots.iter().filter(|(_, spot)| !spot.open().is_empty());
        let committal = mobile().filter(|(from, spot)| !spot.open().iter().all(|to| returns(**from, to)));
        2 * committal.count() > mobile().count()
    }
}

impl Spot {
    pub fn open(&self) -> &[Pos] {
        self.open.as_deref().unwrap_or_default()
    }
}

fn destination(actions: &[Action], at: Pos) -> Option<Pos> {
    let own = |action: &Action| action.segment().filter(|&(from, to)| from == Some(at) && to != at);
    actions.iter().find_map(own).map(|(_, to)| to)
}

/// What the piece that arrives on `to` becomes.
#[inline]
pub(crate) fn promotion(actions: &[Action], to: Pos) -> Option<PieceType> {
    actions.iter().rev().find_map(|action| match *action {
        Action::Promote { piece, at } | Action::ChangeType { piece, at } if at == to => Some(piece),
        _ => None,
    })
}
