//! Plays the games of one playtest on many threads, and adds them up.

use crate::detail::{Counts, Inventory, Observer};
use crate::record::{End, Record};
use crate::referee::Referee;
use crate::tournament::Tournament;
use crate::{Ending, Forfeit, Notice, Playtest, Tally, dice};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use zrf_game::Error;
use zrf_vm::{Machine, Playout};

/// Random games are handed out in batches of at most this many, so that threads seldom meet.
const LARGEST_BATCH: u64 = 2048;
/// The hot path cannot be interrupted, so a longer game is left to the referee.
const LONGEST_PLAYOUT: u64 = 1 << 21;

impl Tournament<'_> {
    /// With an inventory, it looks at every move.
    pub fn play(&self, task: &str, inventory: Option<&Inventory>) -> Result<(Tally, Option<Counts>), Error> {
        let (playtest, seats) = (self.playtest, self.players.len());
        let is_quick = playtest.is_all_random() && playtest.save_in.is_none() && inventory.is_none();
        let batch = if is_quick { (playtest.games / 256).clamp(1, LARGEST_BATCH) } else { 1 };
        let blank = || (Tally::new(seats), inventory.map(|inventory| Counts::new(inventory, seats)));
        let total = Mutex::new(blank());
        let lock = || total.lock().unwrap_or_else(PoisonError::into_inner);
        let new_worker = || {
            let (mut machine, mut referee) = (self.start.machine().clone(), Referee::new(self));
            let mut observer = inventory.map(|inventory| Observer::new(inventory, self.start.machine()));
            move |numbers: Range<u64>| {
                let (mut tally, mut counts) = blank();
                for number in numbers.take_while(|_| !self.harness.is_stopped()) {
                    let is_done = is_quick && self.play_out(&mut machine, number, &mut tally)?;
                    if !is_done && let Some(record) = referee.play(number)? {
                        self.keep(&record, number, &mut tally)?;
                        if let (Some(observer), Some(counts)) = (&mut observer, &mut counts) {
                            observer.review(&record, counts)?;
                        }
                    }
                }
                let mut total = lock();
                total.0.add(&tally);
                total.1.iter_mut().zip(&counts).for_each(|(total, counts)| total.add(counts));
                Ok(())
            }
        };
        let is_match = playtest.is_match();
        self.harness.spread(
            playtest.games,
            batch,
            new_worker,
            || {
                let tally = lock().0.clone();
                let (done, games, score) =
                    (tally.games(), playtest.games, is_match.then(|| tally.of_contender(0)));
                (self.harness.listen)(Notice::Progress { task, done, games, score });
            },
            || playtest.sprt.is_some_and(|sprt| sprt.verdict(lock().0.of_contender(0)).is_some()),
        )?;
        Ok(lock().clone())
    }

    /// A random game that never leaves the VM's hot path. Returns false if it is too long for that.
    fn play_out(&self, machine: &mut Machine, number: u64, tally: &mut Tally) -> Result<bool, Error> {
        let &Playtest { max_moves, seed, .. } = self.playtest;
        let playout = machine.playout(max_moves.min(LONGEST_PLAYOUT), &mut dice(seed, number));
        let Playout { moves, turns, outcome } = playout.map_err(|fault| self.start.fault(fault))?;
        if outcome.is_none() && (LONGEST_PLAYOUT..max_moves).contains(&moves) {
            return Ok(false);
        }
        let ending = outcome.map_or(Ending::Stopped, |outcome| outcome.cause.into());
        let name = outcome.and_then(|outcome| outcome.name(self.start.rules()));
        tally.count(self.seating(number).1, (moves, turns), (ending, name), |seat| {
            Some(outcome?.verdict(self.players[seat]))
        });
        Ok(true)
    }

    fn keep(&self, record: &Record, number: u64, tally: &mut Tally) -> Result<(), Error> {
        let (seating, moves) = (self.seating(number).1, record.moves.len() as u64);
        let name = match record.end {
            End::ByTheRules(outcome) => outcome.name(self.start.rules()),
            _ => None,
        };
        tally.count(seating, (moves, record.turns), (record.end.ending(), name), |seat| {
            record.end.verdict(seat, self.players[seat])
        });
        if let End::Forfeit { seat, reason, .. } = &record.end {
            let contender = seating.contender(*seat);
            let forfeit = Forfeit {
                game: number + 1,
                player: self.playtest.contenders[contender].name.clone(),
                seat: self.start.rules().players[self.players[*seat]].to_owned(),
                moves,
                reason: reason.clone(),
            };
            (self.harness.listen)(Notice::Forfeit(&forfeit));
            tally.forfeited[contender] += 1;
            tally.forfeits.push(forfeit);
        }
        let Playtest { save_in: Some(folder), games, existing, .. } = self.playtest else { return Ok(()) };
        let (prefix, digits) = (self.playtest.save_prefix(), games.to_string().len());
        record.game.save(&folder.join(format!("{prefix}{:0digits$}.zsg", number + 1)), *existing).map(drop)
    }
}
