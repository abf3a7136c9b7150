//! How much a search may do, and keeping it to that.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use zrf_vm::Machine;

/// The search ends at the first limit that it meets. With none, it goes on until it is stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Budget {
    /// Never passed.
    pub time: Option<Duration>,
    /// What a usual move should take, where time that is saved can be spent later.
    pub usual_time: Option<Duration>,
    /// In turns.
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
}

/// Kept in hand on a clock, for the delay in passing a move on.
const LAG: Duration = Duration::from_millis(15);
/// The moves that a game is always expected to have left.
const HORIZON: u32 = 22;
/// In instructions, some tens of microseconds.
const LOOK_EVERY: u64 = 8_000;

impl Budget {
    pub fn of_time(time: Duration) -> Budget {
        Budget { time: Some(time), ..Budget::default() }
    }

    pub fn of_nodes(nodes: u64) -> Budget {
        Budget { nodes: Some(nodes), ..Budget::default() }
    }

    /// A share of a clock that gains `increment` after each move, and is refilled after `moves_to_go`.
    pub fn of_clock(left: Duration, increment: Duration, moves_to_go: Option<u32>) -> Budget {
        let left = left.saturating_sub(LAG);
        let usual = (left / moves_to_go.map_or(HORIZON, |moves| moves.clamp(1, HORIZON) + 1))
            .saturating_add(increment / 4 * 3);
        let most = usual.saturating_mul(4).min(left / 2);
        Budget { time: Some(most), usual_time: Some(usual.min(most)), ..Budget::default() }
    }

    /// About as many nodes as the search could reach, at most.
    pub(crate) fn reach(&self) -> u64 {
        let by_time = self.time.map(|time| (time.as_secs_f64() * 2e6) as u64);
        let by_depth = self.depth.map(|depth| 16_u64.saturating_pow(depth).saturating_mul(64));
        [by_time, by_depth, self.nodes].into_iter().flatten().min().unwrap_or(u64::MAX)
    }
}

/// One search's budget, as its threads share it.
pub(crate) struct Watch<'a> {
    pub budget: Budget,
    began: Instant,
    interrupt: &'a AtomicBool,
    is_over: AtomicBool,
    nodes: AtomicU64,
}

impl<'a> Watch<'a> {
    pub fn new(budget: Budget, began: Instant, interrupt: &'a AtomicBool) -> Watch<'a> {
        Watch { budget, began, interrupt, is_over: AtomicBool::new(false), nodes: AtomicU64::new(0) }
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    /// Whether this share of the usual time has gone.
    pub fn has_spent(&self, share: f32) -> bool {
        self.budget.usual_time.is_some_and(|usual| self.elapsed().as_secs_f32() > share * usual.as_secs_f32())
    }

    pub fn end(&self) {
        self.is_over.store(true, Relaxed);
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }
}

/// One thread's count of its work. The clock is read by work and not by nodes, since one node of a
/// slow game can cost as much as a million of a quick one.
pub(crate) struct Meter<'a> {
    pub watch: &'a Watch<'a>,
    /// Not yet added to the watch's.
    nodes: u64,
    nodes_allowed: u64,
    work_at_last_look: u64,
    last_look: Duration,
    pub is_over: bool,
}

impl<'a> Meter<'a> {
    pub fn new(watch: &'a Watch<'a>, machine: &Machine) -> Meter<'a> {
        Meter {
            watch,
            nodes: 0,
            nodes_allowed: watch.budget.nodes.unwrap_or(u64::MAX),
            work_at_last_look: machine.work(),
            last_look: watch.elapsed(),
            is_over: false,
        }
    }

    /// Counts a move that was played.
    #[inline(always)]
    pub fn count(&mut self, machine: &Machine) {
        self.nodes += 1;
        let work = machine.work().wrapping_sub(self.work_at_last_look);
        if work.saturating_add(20 * self.nodes) >= LOOK_EVERY || self.nodes >= self.nodes_allowed {
            self.work_at_last_look = machine.work();
            self.look();
        }
    }

    #[inline(never)]
    fn look(&mut self) {
        let (watch, now) = (self.watch, self.watch.elapsed());
        let total = self.total();
        self.nodes_allowed = watch.budget.nodes.map_or(u64::MAX, |most| most.saturating_sub(total));
        // The next look may be as long in coming as this one was.
        let next_look = now + now.saturating_sub(std::mem::replace(&mut self.last_look, now));
        self.is_over |= self.nodes_allowed == 0
            || watch.budget.time.is_some_and(|time| next_look >= time)
            || watch.is_over.load(Relaxed)
            || watch.interrupt.load(Relaxed);
    }

    /// The nodes of all threads.
    pub fn total(&mut self) -> u64 {
        let own = std::mem::take(&mut self.nodes);
        self.nodes_allowed = self.nodes_allowed.saturating_sub(own);
        self.watch.nodes.fetch_add(own, Relaxed) + own
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.total();
    }
}

#[test]
fn a_clock_is_never_overdrawn() {
    for (left, increment, moves) in
        [(0, 0, None), (10, 5000, None), (1000, 0, Some(1)), (60_000, 100, Some(0))]
    {
        let budget = Budget::of_clock(Duration::from_millis(left), Duration::from_millis(increment), moves);
        assert!(budget.usual_time <= budget.time && budget.time <= Some(Duration::from_millis(left / 2)));
    }
}
