//! Finds the quick form of each instruction.

use zrf_rules::code::{Place, Query, Set, Test};
use zrf_rules::{Direction, Id, Pos, Rules};

use super::{Link, NOWHERE, Probe, Quick, QuickCode};
use crate::plain::{Add, Bytecode, Extension, Op};
use crate::sets::bit_on;
use crate::specialised::graph::implied;
use crate::specialised::tables::ANYTHING;

/// Tests of one piece's type in a row, from which they become one look-up.
const SWITCH_CASES: usize = 4;
/// The entries of all those look-ups.
const SWITCH_ENTRIES: usize = 1 << 20;

impl QuickCode {
    pub fn new(rules: &Rules, code: &Bytecode) -> QuickCode {
        let (board, mut links) = (&rules.board, Vec::new());
        let mut add_row = |step: &dyn Fn(Pos) -> Option<Pos>| {
            links.extend(board.positions.ids().map(|pos| step(pos).map_or(NOWHERE, |to| to.index() as u16)));
        };
        add_row(&Some);
        for direction in board.directions.ids() {
            add_row(&|pos| board.link(pos, direction));
            add_row(&|pos| board.back_link(pos, direction));
        }
        let rows_of = |side| {
            let both =
                |direction: Direction| [1, 2].map(|way| way + 2 * board.seen_by(side, direction).index());
            let rows = [0].into_iter().chain(board.directions.ids().flat_map(both));
            rows.map(|row| (row * board.positions.len()) as u32).collect()
        };
        let rows = rules.players.ids().map(rows_of).collect();
        let is_narrow = board.positions.len() <= 128;
        let around =
            |pos| [0, 1].map(|page| board.neighbours(pos).fold(0, |set, next| set | bit_on(page, next)));
        let neighbours = board.positions.ids().filter(|_| is_narrow).map(around).collect();
        let mut quick = QuickCode {
            ops: Vec::with_capacity(code.ops.len()),
            links,
            rows,
            addresses: Vec::new(),
            neighbours,
        };
        let mut is_in_switch = vec![false; code.ops.len()];
        for pc in 0..code.ops.len() {
            let fused =
                whole_loop(&code.ops, pc).or_else(|| quick.switch(rules, &code.ops, pc, &mut is_in_switch));
            quick.ops.push(fused.or_else(|| single(code, pc, is_narrow)).unwrap_or(Quick::None));
        }
        quick
    }

    /// Tests of types on one position, each of which is where the last goes if it fails.
    fn switch(
        &mut self,
        rules: &Rules,
        ops: &[Op],
        first: usize,
        is_in_switch: &mut [bool],
    ) -> Option<Quick> {
        let Op::Branch { test: Test::State(Query::Piece(_)), at: place, .. } = ops[first] else {
            return None;
        };
        let (mut cases, mut pc) = (smallvec::SmallVec::<[_; SWITCH_CASES]>::new(), first);
        while let Op::Branch { test: Test::State(Query::Piece(piece)), at, when, to } = ops[pc]
            && at == place
            && !std::mem::replace(&mut is_in_switch[pc], true)
        {
            let (yes, no) = if when { (to as usize, pc + 1) } else { (pc + 1, to as usize) };
            cases.push((piece, yes as u32));
            pc = no;
        }
        let table = self.addresses.len();
        let link = link(place).filter(|_| cases.len() >= SWITCH_CASES && table < SWITCH_ENTRIES)?;
        self.addresses.resize(table + 1 + rules.piece_types.len(), pc as u32);
        cases.iter().rev().for_each(|&(piece, yes)| self.addresses[table + 1 + piece.index()] = yes);
        Some(Quick::Switch(link, table as u32))
    }
}

fn link(place: Place) -> Option<Link> {
    let row = |row: usize| Link { row: row as u16, fixed: NOWHERE };
    match place {
        Place::Here => Some(row(0)),
        Place::At(pos) => Some(Link { row: 0, fixed: pos.index() as u16 }),
        Place::Step(direction) => Some(row(1 + 2 * direction.index())),
        Place::StepBack(direction) => Some(row(2 + 2 * direction.index())),
        _ => None,
    }
}

/// The row of a step to a neighbour.
fn step_row(place: Place) -> Option<u16> {
    link(place).map(|link| link.row).filter(|&row| row > 0)
}

fn probe(test: Test, goes_on: bool) -> Option<Probe> {
    match test {
        Test::State(query @ (Query::Empty | Query::Friend | Query::Enemy)) => {
            Some(Probe { contents: implied(query).0, piece: 0, goes_on })
        }
        Test::State(Query::Piece(piece)) => {
            Some(Probe { contents: ANYTHING, piece: piece.index() as u16 + 1, goes_on })
        }
        _ => None,
    }
}

/// Where a jump ends up.
fn past_jumps(ops: &[Op], mut to: u32) -> u32 {
    while let Op::Jump(further) = ops[to as usize] {
        to = further;
    }
    to
}

fn whole_loop(ops: &[Op], pc: usize) -> Option<Quick> {
    if let [Op::Branch { test, at, when, to }, Op::Add(Add::PLAIN), Op::Go { place, .. }, Op::Loop(top), ..] =
        ops[pc..]
        && (test, at, when) == (Test::State(Query::Empty), Place::Here, false)
        && (top as usize, to as usize) == (pc, pc + 4)
    {
        return step_row(place).map(Quick::Slide);
    }
    let [Op::Branch { test, at, when, to: end }, Op::Go { place, .. }, third, ..] = ops[pc..] else {
        return None;
    };
    let step = step_row(place)?;
    let comes_round = |to: u32| ops[past_jumps(ops, to) as usize] == Op::Loop(pc as u32);
    match third {
        Op::Loop(top) if top as usize == pc && end as usize == pc + 3 => Some(Quick::Ray {
            tested: link(at).filter(|link| link.fixed == NOWHERE)?,
            probe: probe(test, !when)?,
            step,
        }),
        Op::Branch { test: sought, at: Place::Here, when: goes_on, to }
            if (test, at, when) == (Test::OnBoard, place, false) && comes_round(to) =>
        {
            Some(Quick::Seek { step, probe: probe(sought, goes_on)?, end })
        }
        _ => None,
    }
}

fn single(code: &Bytecode, pc: usize, is_narrow: bool) -> Option<Quick> {
    let ops = &code.ops[..];
    if let [Op::Extension(Extension::Save), Op::Go { place, .. }, Op::Extension(Extension::Call(to)), ..] =
        ops[pc..]
    {
        return Some(Quick::Call(link(place)?, code.formula_at(to)));
    }
    Some(match ops[pc] {
        Op::Add(Add { promotions: 0, .. }) => Quick::Add,
        Op::From | Op::Cascade | Op::Go { place: Place::From | Place::To, .. } => Quick::Plain,
        Op::Extension(Extension::Next { end }) => Quick::Next(end),
        Op::Extension(
            Extension::Save
            | Extension::Restore { .. }
            | Extension::Begin(Set::Board | Set::Zone(_) | Set::Neighbours)
            | Extension::Abandon
            | Extension::Push(_)
            | Extension::Load(_)
            | Extension::Store(_)
            | Extension::Table(..)
            | Extension::Apply(_)
            | Extension::Compare { .. },
        ) => Quick::Plain,
        Op::Jump(to) => Quick::Jump(past_jumps(ops, to)),
        Op::Loop(to) => Quick::Loop(to),
        Op::Go { place: Place::Mark, or } => Quick::Back(or),
        Op::Go { place, or } => Quick::Go(link(place)?, or),
        Op::Mark(place) => Quick::Mark(link(place)?),
        Op::To => Quick::To,
        Op::Queue(effect, place) => Quick::Queue(link(place)?, effect),
        Op::SetFlag(flag, value) => Quick::SetFlag(flag, value),
        Op::SetPositionFlag(flag, value, place) => Quick::SetPositionFlag(link(place)?, flag, value),
        Op::BranchFlag { flag, when, to } => Quick::Flag(flag, when, past_jumps(ops, to)),
        Op::Branch { test, at, when, to } => {
            let (link, to) = (link(at)?, past_jumps(ops, to));
            match test {
                Test::State(query @ (Query::Empty | Query::Friend | Query::Enemy)) => {
                    Quick::Holds(link, implied(query).0, when, to)
                }
                Test::State(Query::Piece(piece)) => Quick::Is(link, piece, when, to),
                Test::State(Query::Attribute(attribute)) => Quick::Has(link, attribute, when, to),
                Test::State(Query::Last(end)) => Quick::WasLast(link, end, when, to),
                Test::State(Query::AdjacentToEnemy) if is_narrow && at == Place::Here => {
                    Quick::NextToEnemy(when, to)
                }
                Test::OnBoard => Quick::OnBoard(link, when, to),
                Test::InZone(zone) => Quick::InZone(link, zone, when, to),
                Test::Marked => Quick::Marked(link, when, to),
                Test::PositionFlag(flag) => Quick::PositionFlag(link, flag, when, to),
                _ => return None,
            }
        }
        _ => return None,
    })
}
