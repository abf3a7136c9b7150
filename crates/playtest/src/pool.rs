//! Spreads numbered jobs over threads.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use zrf_game::Error;

use crate::{Forfeit, Score};

const TICK: Duration = Duration::from_millis(100);

/// How long work is run and watched. None of it changes what is played.
#[derive(Clone, Copy)]
pub struct Harness<'a> {
    pub threads: usize,
    /// Once it is raised, games under way are dropped, and those that are over are kept.
    pub stop: &'a AtomicBool,
    pub listen: &'a (dyn Fn(Notice) + Sync),
}

pub enum Notice<'a> {
    /// Comes some ten times a second. In a match it has the first contender's score.
    Progress {
        task: &'a str,
        done: u64,
        games: u64,
        score: Option<Score>,
    },
    /// The same for a run of learning.
    Learning {
        share: f32,
        games: u64,
    },
    Forfeit(&'a Forfeit),
    /// One line of the talk with an outside engine.
    Protocol {
        engine: &'a str,
        is_sent: bool,
        line: &'a str,
    },
}

impl Harness<'_> {
    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    /// Each thread makes itself a worker, and gives it batches of the numbers below `jobs` until one
    /// fails, or it is enough. Meanwhile this thread calls `tick`.
    pub(crate) fn spread<Worker: FnMut(Range<u64>) -> Result<(), Error>>(
        &self,
        jobs: u64,
        batch: u64,
        new_worker: impl Fn() -> Worker + Sync,
        tick: impl Fn(),
        is_enough: impl Fn() -> bool + Sync,
    ) -> Result<(), Error> {
        let (next, batches) = (AtomicU64::new(0), jobs.div_ceil(batch));
        let work = || {
            let mut worker = new_worker();
            let mut numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                .take_while(|&number| number < batches && !self.is_stopped() && !is_enough());
            numbers
                .try_for_each(|number| worker(number * batch..jobs.min((number + 1).saturating_mul(batch))))
        };
        thread::scope(|scope| {
            let (sender, outcomes) = mpsc::channel();
            for _ in 0..batches.min(self.threads as u64) {
                let (work, own) = (&work, sender.clone());
                if let Err(error) = thread::Builder::new().spawn_scoped(scope, move || own.send(work())) {
                    _ = sender.send(Err(Error::new(format!("cannot start a thread: {error}"), None)));
                }
            }
            drop(sender);
            loop {
                match outcomes.recv_timeout(TICK) {
                    Ok(Ok(())) => {}
                    Ok(failure) => {
                        next.store(batches, Relaxed);
                        return failure;
                    }
                    Err(RecvTimeoutError::Timeout) => tick(),
                    Err(RecvTimeoutError::Disconnected) => return Ok(()),
                }
            }
        })
    }
}
