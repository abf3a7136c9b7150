//! Step 3 for code that has no ready-made moves: the positions on which a run might take, and what must hold for that.
//!
//! Flags and effects are ignored, so the paths that reach one instruction on one position are followed as one,
//! with only what they all know. That takes a few steps where a graph would take thousands, and errs towards
//! more threats.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxBuildHasher;
use zrf_rules::Pos;
use zrf_rules::code::{Effect, Place, Test};

use super::evaluate::known_answer;
use super::graph::implied;
use super::guards::{Guard, Needs, given};
use super::tables::{ANYTHING, ENEMY};
use crate::plain::{Block, Bytecode, Context, Event, Op, Registers};

/// For one run, and for a game. A step is about the time of one instruction.
const RUN_STEPS: i64 = 60_000;
const STEPS: i64 = 40_000_000;
/// What compiling an instruction took, so that a long file is not also given long for this.
const COMPILING_STEPS: i64 = 40;
const STATION_STEPS: i64 = 15;
const STRIKE_STEPS: i64 = 40;

/// A place in a run at which paths may meet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Station {
    pc: u32,
    here: Pos,
    mark: Option<Pos>,
    to: Option<Pos>,
}

pub(super) struct Footprints {
    /// By address, whether something jumps there.
    is_station: Vec<bool>,
    registers: Registers,
    /// What all the paths to each station know.
    stations: IndexMap<Station, Needs, FxBuildHasher>,
    /// Stations by their addresses, so that both arms of an `if` come before its end.
    pending: BinaryHeap<Reverse<(u32, usize)>>,
    strikes: Vec<(Pos, Needs)>,
    steps: i64,
}

impl Footprints {
    pub fn new(code: &Bytecode) -> Footprints {
        let mut is_station = vec![false; code.ops.len()];
        for mut op in code.ops.iter().copied() {
            op.target_mut().into_iter().for_each(|&mut to| is_station[to as usize] = true);
        }
        let (registers, stations, pending, strikes) = Default::default();
        Footprints {
            is_station,
            registers,
            stations,
            pending,
            strikes,
            steps: COMPILING_STEPS * code.ops.len() as i64,
        }
    }

    /// The possible victims, each with what it needs. `None` if there is no telling.
    pub fn of(&mut self, context: &Context, block: &Block, start: Pos) -> Option<Vec<(Pos, Guard)>> {
        if self.steps > STEPS {
            return None;
        }
        self.registers.begin(block.ops.start, context.side, start, RUN_STEPS);
        self.stations.clear();
        self.pending.clear();
        self.strikes.clear();
        self.arrive(context, block.ops.start, &Needs::new());
        let is_known = self.spread(context, start);
        self.steps += STATION_STEPS + RUN_STEPS - self.registers.fuel;
        is_known?;
        self.strikes.sort_unstable();
        self.strikes.dedup();
        Some(self.strikes.drain(..).map(|(at, needs)| (at, Guard::at_least(needs))).collect())
    }

    fn spread(&mut self, context: &Context, start: Pos) -> Option<()> {
        while let Some(next @ Reverse((_, index))) = self.pending.pop() {
            if self.pending.peek() != Some(&next) {
                self.follow(context, start, index)?;
            }
        }
        Some(())
    }

    /// Runs from one station to the next.
    fn follow(&mut self, context: &Context, start: Pos, index: usize) -> Option<()> {
        let (&Station { pc, here, mark, to }, known) = self.stations.get_index(index)?;
        let (mut known, cursor) = (Needs::from_slice(known), &mut self.registers.cursor);
        (cursor.here, cursor.mark, cursor.to, self.registers.pc) = (here, mark, to, pc as usize);
        self.registers.fuel -= STATION_STEPS + known.len() as i64;
        while self.registers.fuel >= 0 {
            if !self.step(context, start, &mut known)? {
                return Some(());
            }
            if self.is_station[self.registers.pc] {
                self.arrive(context, self.registers.pc, &known);
                return Some(());
            }
        }
        None
    }

    /// Runs one instruction, and leaves any jump that it may make for later. Returns whether the path goes on.
    fn step(&mut self, context: &Context, start: Pos, known: &mut Needs) -> Option<bool> {
        let next = self.registers.pc + 1;
        match context.program.code.ops[next - 1] {
            Op::Extension(_)
            | Op::GoLast { .. }
            | Op::Branch { at: Place::From, .. }
            | Op::Go { place: Place::From, .. }
            | Op::Mark(Place::From)
            | Op::Queue(_, Place::From) => return None,
            Op::BranchFlag { to, .. } | Op::Branch { test: Test::PositionFlag(_), to, .. } => {
                self.arrive(context, to as usize, known)
            }
            Op::Queue(Effect::Capture | Effect::Create(..), place) => {
                self.registers.locate(context, place).into_iter().for_each(|at| self.strike(at, known));
            }
            // Either may go on to carry off the piece that is here.
            Op::From => self.strike(self.registers.cursor.here, known),
            Op::Cascade => {
                self.strike(self.registers.cursor.here, known);
                self.strike(self.registers.destination(), known);
                self.registers.cursor.to = None;
            }
            Op::Add(_) => {
                self.strike(self.registers.destination(), known);
                self.registers.cursor.to = None;
            }
            Op::Queue(..) | Op::SetFlag(..) | Op::SetPositionFlag(..) => {}
            _ => match self.registers.step(context) {
                None => return Some(true),
                Some(Event::Ask { query, at, yes, no }) => {
                    let (sure, (if_yes, if_no)) = (known_answer(context, start, query, at), implied(query));
                    let given = |answer: bool| {
                        given(known, at, if answer { if_yes } else { if_no })
                            .filter(|_| sure != Some(!answer))
                    };
                    let (jumps_if, to) = if yes == next { (false, no) } else { (true, yes) };
                    given(jumps_if).into_iter().for_each(|known| self.arrive(context, to, &known));
                    return Some(given(!jumps_if).map(|more| *known = more).is_some());
                }
                Some(event) => return matches!(event, Event::Stop).then_some(false),
            },
        }
        (self.registers.pc, self.registers.fuel) = (next, self.registers.fuel - 1);
        Some(true)
    }

    fn strike(&mut self, at: Pos, known: &Needs) {
        if known.iter().all(|&(pos, contents)| pos != at || contents & ENEMY != 0) {
            self.strikes.push((at, Needs::from_slice(known)));
            self.registers.fuel -= STRIKE_STEPS;
        }
    }

    /// Adds a path to the station of the present registers, which is followed again if it now knows less.
    fn arrive(&mut self, context: &Context, pc: usize, known: &Needs) {
        if context.program.code.ops[pc] == Op::Stop {
            return;
        }
        let cursor = self.registers.cursor;
        let station = Station { pc: pc as u32, here: cursor.here, mark: cursor.mark, to: cursor.to };
        let entry = self.stations.entry(station);
        let index = entry.index();
        let is_news = match entry {
            Entry::Vacant(new) => {
                new.insert(Needs::from_slice(known));
                true
            }
            Entry::Occupied(mut old) => keep_common(old.get_mut(), known),
        };
        self.pending.extend(is_news.then_some(Reverse((pc as u32, index))));
    }
}

/// Returns whether that is less than was known.
fn keep_common(known: &mut Needs, other: &Needs) -> bool {
    let mut is_less = false;
    known.retain(|(pos, contents)| {
        let either = *contents | other.iter().find(|need| need.0 == *pos).map_or(ANYTHING, |need| need.1);
        is_less |= std::mem::replace(contents, either) != either;
        either != ANYTHING
    });
    is_less
}
