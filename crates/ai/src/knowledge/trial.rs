//! A test of the evaluation. Goals that are worked through markers and dummies can make it worse than
//! useless, and that shows when a player who just follows it meets one who moves at random.

use rand::RngExt;
use zrf_rules::Player;
use zrf_vm::{Fault, Machine, Moves, Verdict};

use crate::Generator;
use crate::eval::Model;
use crate::eval::Position;
use crate::study::Study;
use crate::study::effort::Effort;

const GAMES: usize = 12;
/// So many more wins than losses, or the reverse, settle the matter.
const CLEAR_LEAD: i32 = 4;
/// The moves that are compared at each turn.
const CHOICES: usize = 8;

pub(super) fn evaluation_misleads<'a>(
    study: &Study,
    model: impl Fn(Player) -> &'a Model,
    start: &Machine,
    generator: &mut Generator,
    effort: &mut Effort,
) -> bool {
    let (mut lead, mut decided) = (0_i32, 0);
    for &player in study.contestants.iter().cycle().take(GAMES) {
        if lead.abs() >= CLEAR_LEAD || effort.is_spent() {
            break;
        }
        let mut position = Position::new(start.clone(), model(player));
        let verdict = play(&mut position, player, study.playout_cap, generator, effort);
        let gain =
            i32::from(verdict == Ok(Some(Verdict::Win))) - i32::from(verdict == Ok(Some(Verdict::Loss)));
        (lead, decided) = (lead + gain, decided + gain.abs());
    }
    decided >= 2 && lead <= decided / 4
}

fn play(
    position: &mut Position,
    player: Player,
    cap: usize,
    generator: &mut Generator,
    effort: &mut Effort,
) -> Result<Option<Verdict>, Fault> {
    let mut moves = Moves::default();
    for _ in 0..cap {
        let before = position.machine.work();
        position.machine.generate(&mut moves)?;
        if moves.is_empty() || effort.is_spent() {
            break;
        }
        let first = generator.random_range(0..moves.len() as u32) as usize;
        let (mut chosen, mut best) = (first, i32::MIN);
        let compared = if position.machine.turn().actor == player { moves.len().min(CHOICES) } else { 0 };
        for index in (0..compared).map(|nth| (first + nth * moves.len() / compared) % moves.len()) {
            position.play(&moves, index)?;
            let lead = position.terms()?.total;
            position.undo();
            (chosen, best) = if lead > best { (index, lead) } else { (chosen, best) };
        }
        position.play(&moves, chosen)?;
        effort.spend(compared + 1, moves.len(), position.machine.work().saturating_sub(before));
    }
    debug_assert!(position.is_up_to_date());
    Ok(position.machine.outcome()?.map(|outcome| outcome.verdict(player)))
}
