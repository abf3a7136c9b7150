//! What a piece gains by where it stands.

use zrf_rules::hints::Aspect;
use zrf_rules::{Id, Pos};

use super::score::{Estimate, score};
use crate::kinds::PieceKind;
use crate::study::Study;
use crate::study::aims::{Destination, Interest};
use crate::study::movement::Spot;
use crate::study::topology::Topology;

/// The share of a piece's value that follows its freedom on an empty board, up to that of a minor piece.
const FREEDOM: Estimate = score(0.13, 0.13);
const MINOR_PIECE: f32 = 350.0;
/// For a piece that cannot go back, the share that follows how much it can take from there.
const CONTACT: Estimate = score(0.4, 0.2);
const CONTACT_IN_CENTRE: Estimate = score(30.0, 0.0);
const ADVANCE: Estimate = score(16.0, 12.0);
/// For a piece that cannot go back, while it keeps the enemy from promoting.
const BACK_ROW: Estimate = score(25.0, 25.0);
const ROYAL_ADVANCE: Estimate = score(-220.0, 0.0);
const ROYAL_IN_CENTRE: Estimate = score(-70.0, 55.0);
/// The share of what promotion gains that a piece has one move before it.
const PROMOTION: Estimate = score(0.05, 0.08);
/// For the piece that wins by arriving: one move before it, and for each move of its way.
const ARRIVAL: (f32, f32) = (160.0, 5.0);
/// Where many must arrive: for each move of the way, and for being there.
const GATHERING: (f32, f32) = (24.0, 30.0);
/// The most that a piece loses, as a share of its value, by being near a place where it would lose the game. Any
/// more, and its owner would rather be rid of it.
const SHUNNING: f32 = 0.5;
/// Where pieces change hands: for one that never does, and the cost of offering such a place.
const PERMANENCE: (f32, f32) = (900.0, 280.0);

/// By position, the worth to its owner. `advancement` is [`Topology::advancement`].
pub(super) fn of_piece(study: &Study, kind: PieceKind, advancement: &[f32]) -> Vec<Estimate> {
    let mut table = vec![Estimate::default(); advancement.len()];
    let (movement, centrality) = (&study.movements[kind], &study.topology.centrality);
    if !movement.is_mobile() || study.aims.is_misere {
        return table;
    }
    let (value, weight) = (study.values[kind].min(MINOR_PIECE), study.weight(Aspect::Placement));
    let (freedom, contact) =
        (deviation(study, kind, Spot::open), deviation(study, kind, |spot| &spot.contact));
    let is_one_way = movement.is_one_way();
    for (&at, spot) in &movement.spots {
        let (entry, advance) = (&mut table[at.index()], advancement[at.index()]);
        if study.aims.is_royal[kind] {
            *entry += (ROYAL_ADVANCE * advance.min(0.5) + ROYAL_IN_CENTRE * centrality[at.index()])
                * study.weight(Aspect::Safety);
            continue;
        }
        if is_one_way {
            let central = spot.contact.iter().map(|on| centrality[on.index()].powi(2)).sum::<f32>();
            *entry += CONTACT * value * contact(spot)
                + CONTACT_IN_CENTRE * (central / spot.contact.len().max(1) as f32);
        } else {
            *entry += FREEDOM * value * freedom(spot);
        }
        if study.is_about_material() {
            *entry += ADVANCE * advance.min(0.8);
        }
        *entry = *entry * weight;
    }
    if is_one_way && study.is_about_material() && !study.aims.has_royal() {
        for at in back_row(study, kind).into_iter().filter(|at| advancement[at.index()] < 0.5) {
            table[at.index()] += BACK_ROW * study.weight(Aspect::Safety);
        }
    }
    for (entry, prospect) in table.iter_mut().zip(promotion_prospects(study, kind)) {
        *entry += PROMOTION * prospect * study.weight(Aspect::Promotion);
    }
    table
}

/// Where the enemy's pieces of the same type promote, at the end of their way.
fn back_row(study: &Study, kind: PieceKind) -> Vec<Pos> {
    let kinds = study.kinds;
    let enemy = &study.movements[kinds.of(study.rules.rival(kinds.owner(kind)), kinds.piece(kind))].spots;
    let thresholds = enemy.values().filter(|spot| !spot.promotions.is_empty());
    let mut row: Vec<Pos> = thresholds.flat_map(|spot| spot.open().iter().copied()).collect();
    row.retain(|at| enemy.get(at).is_none_or(|spot| spot.open().is_empty()));
    row.sort_unstable();
    row.dedup();
    row
}

/// How far a measure of a spot lies above its mean, as a share of that.
fn deviation(study: &Study, kind: PieceKind, measure: fn(&Spot) -> &[Pos]) -> impl Fn(&Spot) -> f32 {
    let tried = || study.movements[kind].spots.values().filter(|spot| spot.open.is_some());
    let mean = tried().map(|spot| measure(spot).len() as f32).sum::<f32>() / tried().count().max(1) as f32;
    move |spot| match spot.open.is_some() && mean > 0.0 {
        true => (measure(spot).len() as f32 / mean - 1.0).clamp(-0.8, 0.6),
        false => 0.0,
    }
}

/// By position: what promoting would gain, less for each move that it is away.
pub(super) fn promotion_prospects(study: &Study, kind: PieceKind) -> Vec<f32> {
    let (kinds, movement) = (study.kinds, &study.movements[kind]);
    let gain = |spot: &Spot| {
        let values = spot.promotions.iter().map(|&piece| study.values[kinds.of(kinds.owner(kind), piece)]);
        values.fold(0.0, f32::max) - study.values[kind]
    };
    let best = movement.spots.values().map(gain).fold(0.0, f32::max);
    let thresholds: Vec<Pos> =
        movement.spots.iter().filter(|(_, spot)| gain(spot) > best / 2.0).map(|(at, _)| *at).collect();
    let steps = movement.steps_to(&study.rules, &thresholds);
    steps.into_iter().map(|steps| steps.map_or(0.0, |steps| best / f32::from(steps + 1).powf(1.5))).collect()
}

/// By position: how far a piece of the kind has come towards meeting the goal.
pub(super) fn progress(study: &Study, destination: &Destination, kind: PieceKind) -> Vec<f32> {
    let (rules, targets) = (&study.rules, destination.areas.concat());
    let movement = &study.movements[kind];
    let steps = match movement.spots.values().any(|spot| spot.open.is_some()) {
        false if movement.is_mobile() => Topology::steps_from(rules, targets),
        _ => movement.steps_to(rules, &targets),
    };
    let farthest = steps.iter().flatten().max().map_or(0.0, |&steps| f32::from(steps));
    let is_alone =
        study.start.pieces().filter(|(_, found)| study.kinds.holding(Some(*found)) == kind).count() <= 1;
    let of_steps = |steps: f32| match destination.parts {
        1 if is_alone => 2.0 * ARRIVAL.0 / (steps + 0.5) + 3.0 * ARRIVAL.1 * (farthest - steps),
        1 => ARRIVAL.0 / (steps * steps).max(0.5) + ARRIVAL.1 * (farthest - steps),
        // A straggler's step is worth more than a leader's.
        _ => {
            GATHERING.0 * (farthest - steps) * (0.75 + 0.25 * steps / farthest.max(1.0))
                + GATHERING.1 * f32::from(steps == 0.0)
        }
    };
    let mut progress: Vec<f32> =
        steps.into_iter().map(|steps| steps.map_or(0.0, |steps| of_steps(steps.into()))).collect();
    let Interest { player, sense } = destination.interest;
    if destination.parts == 1 && (player == study.kinds.owner(kind)) == (sense < 0.0) {
        let most = progress.iter().copied().fold(1.0, f32::max);
        let scale = (SHUNNING * study.values[kind] / most).min(1.0);
        progress.iter_mut().for_each(|progress| *progress *= scale);
    }
    progress
}

/// By position, where pieces change hands: the worth of having one that will not.
pub(super) fn permanence(study: &Study) -> Vec<f32> {
    let (board, tenure) = (&study.rules.board, &study.probe.tenure);
    let usual = study.probe.flips as f32 / tenure.iter().map(|(held, _)| *held as f32).sum::<f32>().max(1.0);
    // A place that was seldom held is taken to be like the others.
    let safety = |at: Pos| {
        let (held, lost) = tenure[at.index()];
        (1.0 - (lost as f32 + 0.3) / (usual * held as f32 + 0.3)).max(0.0)
    };
    let is_forever = |at: Pos| tenure[at.index()].1 == 0 && safety(at) > 0.6;
    let worth = |at: Pos| match is_forever(at) {
        true => PERMANENCE.0,
        false if board.neighbours(at).any(is_forever) => -PERMANENCE.1 * (1.0 - safety(at)),
        false => 0.1 * PERMANENCE.0 * safety(at),
    };
    board.positions.ids().map(worth).collect()
}
