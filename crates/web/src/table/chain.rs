//! A drag from the start of a chain of moves straight to its end.

use zrf_game::{Error, Game};
use zrf_rules::Pos;
use zrf_vm::Move;

/// Steps that are tried.
const MOST_STEPS: usize = 2000;

/// The steps by which the piece on `from` comes to `to`, if there is just one way.
pub fn only_chain(game: &Game, from: Pos, to: Pos) -> Result<Option<Vec<Move>>, Error> {
    let (mut game, mut open, mut found) = (game.clone(), vec![(from, Vec::<Move>::new())], Vec::new());
    for _ in 0..MOST_STEPS {
        let Some((at, steps)) = open.pop() else { return Ok(found.pop().filter(|_| found.is_empty())) };
        steps.iter().try_for_each(|step| game.play(step.clone()))?;
        if at == to && !steps.is_empty() {
            found.push(steps.clone());
        } else if steps.is_empty() || game.machine().partial().is_some() {
            let onward = |step: Move| {
                Some((
                    step.key_segment().filter(|(start, _)| *start == Some(at))?.1,
                    [&steps[..], &[step]].concat(),
                ))
            };
            open.extend(game.legal_moves()?.into_iter().filter_map(onward));
        }
        steps.iter().for_each(|_| _ = game.undo());
    }
    Ok(None)
}
