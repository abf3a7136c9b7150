//! Finds the footprints of every side's lists of blocks and makes tables of them, as far as the game's budget reaches.

use zrf_rules::code::{Effect, Then};
use zrf_rules::{Id, Player, Pos};
use zrf_syntax::Span;

use super::data::{List, Plan, Side, Tables, Treatment, Way};
use super::groups::Packer;
use super::sweeps::Sweeper;
use super::terms::{self, Candidate, is_mild, is_occupancy, occupancy};
use super::threats::{Sightings, Threat};
use crate::board::members;
use crate::dataflow::footprint::{
    self, Digests, Footprint, Guard, Obstacle, PossibleMove, Question, Stray, footprint,
};
use crate::execute::{Game, drop_starts};
use crate::ir::{Block, Module, Node, Op, Registers, Set, SetId};
use crate::moves::lands_on;
use crate::moves::{Action, Mover, Site, Slice, Source, victims};
use crate::passes::{Pass, Passes};

/// The budget, which is never measured by the clock, so that the result is always the same.
/// It is larger in a game with check, where one piece that has no tables slows down every move.
const STEPS: [i64; 2] = [2_000_000, 7_000_000];
const BYTES: usize = 64 << 20;
/// The steps after which a run's loops are no longer followed round by round: at first, and once that has
/// happened twice to its block.
const PATIENCE: [i64; 2] = [3_000, 150];
/// So many movers show what the rest of their list would cost.
const SAMPLE: usize = 8;

type Blame = Option<(Obstacle, Span)>;

/// What the analyses of a whole block have found.
pub(crate) struct Outline {
    pub index: u32,
    pub has_bound: bool,
    pub leaves_start: bool,
    pub reads_last_move: bool,
    pub treatment: Treatment,
}

/// How the runs of one block have gone, for one side.
#[derive(Default)]
struct Record {
    digests: Digests,
    is_mild: bool,
    overruns: u8,
    failures: u8,
}

/// What is found out about one list.
#[derive(Default)]
struct Findings {
    sightings: Sightings,
    is_unruly: bool,
    hides_last_move: bool,
}

pub(crate) struct Builder<'g> {
    game: &'g Game,
    passes: Passes,
    tables: Tables,
    packer: Packer,
    /// By side.
    sightings: Vec<Sightings>,
}

impl<'g> Builder<'g> {
    pub fn new(game: &'g Game, passes: Passes) -> Builder<'g> {
        let (players, types) = (&game.rules.players, game.rules.piece_types.len());
        let sides =
            players.ids().map(|_| Side { lists: vec![[None; 2]; types], ..Side::default() }).collect();
        let tables = Tables { sides, only_fill_up: true, ..Tables::default() };
        Builder {
            game,
            passes,
            tables,
            packer: Packer::default(),
            sightings: players.ids().map(|_| Sightings::default()).collect(),
        }
    }

    pub fn finish(mut self) -> Tables {
        for (side, sightings) in self.tables.sides.iter_mut().zip(self.sightings) {
            side.threats = sightings.index(self.game.rules.board.positions.len());
            side.last_move_groups.sort_by_key(|reader| reader.0);
        }
        self.tables
    }

    fn steps_left(&self) -> i64 {
        if self.tables.bytes() > BYTES {
            0
        } else {
            STEPS[usize::from(self.game.has_check())] - self.packer.steps
        }
    }

    /// Adds one side's tables for the blocks of one list, which is not empty.
    pub fn add(&mut self, module: &mut Module, side: Player, blocks: &[Block], outlines: &mut [Outline]) {
        let (piece, source) = (blocks[0].piece, blocks[0].source);
        let types = blocks.iter().fold(0, |types, block| types | block.block_type.bit());
        let mut list = List { piece, source, plans: self.tables.plans.len() as u32, stride: 1, types };
        let is_wanted = self.passes.has(Pass::PartialEvaluation) && self.game.rules.piece(piece).appears;
        let readers = self.tables.side(side).last_move_groups.len();
        let planned = if is_wanted { self.plan_list(module, side, list, blocks, outlines) } else { None };
        let findings = planned.unwrap_or_else(|| {
            self.tables.plans.truncate(list.plans as usize);
            self.tables.sides[side.index()].last_move_groups.truncate(readers);
            let open = Slice::push(&mut self.tables.open, outlines.iter().map(|outline| outline.index));
            self.tables.plans.push(Plan { groups: Slice::default(), open });
            list.stride = 0;
            let mut findings = Findings::default();
            for (block, outline) in blocks.iter().zip(outlines.iter_mut()) {
                self.leave_open(block, outline, Some((Obstacle::Budget, block.span)), &mut findings);
            }
            findings.sightings.wild.extend(self.starts(source).map(|at| (piece, at)));
            findings
        });
        let own = &mut self.tables.sides[side.index()];
        own.lists[piece.index()][source as usize] = Some(list);
        if source == Source::Moves { &mut own.mobile } else { &mut own.droppable }.push(list);
        if findings.is_unruly {
            own.unruly.push(list);
        }
        if findings.hides_last_move {
            own.last_move_lists.push(list);
        }
        let Sightings { known, wild } = findings.sightings;
        self.sightings[side.index()].known.extend(known);
        self.sightings[side.index()].wild.extend(wild);
    }

    /// Where the movers of a list stand. Its drops are one mover, which stands nowhere.
    fn starts(&self, source: Source) -> impl ExactSizeIterator<Item = Option<Pos>> + use<> {
        let count = if source == Source::Moves { self.game.rules.board.positions.len() } else { 1 };
        (0..count).map(move |start| (source == Source::Moves).then(|| Pos::new(start)))
    }

    fn leave_open(&mut self, block: &Block, outline: &mut Outline, obstacle: Blame, findings: &mut Findings) {
        let obstacle =
            if block.shared_flags.is_empty() { obstacle } else { Some((Obstacle::SharedFlags, block.span)) };
        outline.treatment.worsen(Way::Code, obstacle);
        findings.is_unruly |= !block.shared_flags.is_empty() || !outline.leaves_start;
        findings.hides_last_move |= outline.reads_last_move;
        self.tables.only_fill_up &= !self.may_run(block);
    }

    fn may_run(&self, block: &Block) -> bool {
        self.game.turns.iter().any(|turn| turn.move_types.contains(block.block_type))
    }

    /// `None` if the budget does not reach.
    fn plan_list(
        &mut self,
        module: &mut Module,
        side: Player,
        list: List,
        blocks: &[Block],
        outlines: &mut [Outline],
    ) -> Option<Findings> {
        let (budget, starts, mut findings) =
            (self.steps_left(), self.starts(list.source), Findings::default());
        let mut records: Vec<_> =
            blocks.iter().map(|it| Record { is_mild: is_mild(self.game, it), ..Record::default() }).collect();
        let (mut sweeper, count) =
            (Sweeper::new(self.game.pages).filter(|_| self.passes.has(Pass::AllStarts)), starts.len());
        for (done, at) in starts.enumerate() {
            let spent = budget - self.steps_left();
            if spent >= budget || done >= SAMPLE && spent / done as i64 * count as i64 > 2 * budget {
                return None;
            }
            let (mover, mut candidates, mut open) = (Mover { piece: list.piece, at }, Vec::new(), Vec::new());
            for ((block, outline), record) in blocks.iter().zip(&mut *outlines).zip(&mut records) {
                match self.follow(module, side, mover, block, outline.has_bound, record) {
                    Ok(runs) => {
                        for (start, footprint) in runs {
                            self.sight(module, mover, block, &footprint, &mut findings.sightings);
                            self.note(block, outline, &footprint, module, &mut findings);
                            let (site, is_mild) = (Site { block: outline.index, start }, record.is_mild);
                            let candidate = |possible| Candidate {
                                possible,
                                site,
                                block_type: block.block_type,
                                is_mild,
                                may_repeat: false,
                            };
                            candidates.extend(footprint.moves.into_iter().map(candidate));
                        }
                    }
                    Err(obstacle) => {
                        self.leave_open(block, outline, obstacle, &mut findings);
                        findings.sightings.wild.push((list.piece, at));
                        open.push(outline.index);
                    }
                }
            }
            candidates.iter_mut().for_each(|candidate| candidate.may_repeat = !open.is_empty());
            terms::compare(module, &mut candidates, &mut self.packer.steps);
            let terms = terms::terms(module, side, mover, candidates);
            let groups = self.packer.pack(&self.game.rules, side, &mut self.tables, &terms);
            self.index_last_move(module, side, mover, groups);
            if let Some(sweeper) = &mut sweeper {
                if open.is_empty() {
                    terms.into_iter().for_each(|term| sweeper.add(at, term))
                } else {
                    sweeper.exclude(at)
                }
            }
            let open = Slice::push(&mut self.tables.open, open);
            self.tables.plans.push(Plan { groups, open });
        }
        let rules = &self.game.rules;
        let lookups = match list.source {
            Source::Moves => {
                rules.setup.iter().filter(|placed| (placed.owner, placed.piece) == (side, list.piece)).count()
            }
            Source::Drops => self.tables.plan(&list, None).groups.range().len(),
        };
        let swept = sweeper.and_then(|sweeper| sweeper.finish(rules, side, &mut self.tables, list, lookups));
        self.tables.sides[side.index()].swept.extend(swept);
        Some(findings)
    }

    /// The footprint of each run of a block, unless one of them has to be left to the code.
    fn follow(
        &mut self,
        module: &mut Module,
        side: Player,
        mover: Mover,
        block: &Block,
        has_bound: bool,
        record: &mut Record,
    ) -> Result<Vec<(Pos, Footprint)>, Blame> {
        if record.failures >= 2 || !block.shared_flags.is_empty() {
            return Err(None);
        }
        let mut runs = Vec::new();
        let drops = mover.at.is_none().then(|| drop_starts(&self.game.rules, block.starts, side));
        for start in mover.at.into_iter().chain(drops.into_iter().flatten()) {
            let patience = PATIENCE[usize::from(record.overruns >= 2)];
            let mut found = match block.all_starts {
                Some(set) => drop_within(block, set, start),
                None => footprint(module, block, side, start, patience, &mut record.digests),
            };
            self.packer.steps += 5 + found.steps;
            record.overruns += u8::from(found.steps > PATIENCE[0] && record.overruns < 2);
            if !has_bound && found.moves.iter().any(|it| it.content == footprint::Content::Doubtful(None)) {
                found.is_open = true;
                found.blame(Obstacle::NoBound, block.span);
            }
            if found.is_open || self.steps_left() <= 0 {
                record.failures += 1;
                return Err(found
                    .obstacle
                    .filter(|_| found.is_open)
                    .or(Some((Obstacle::Budget, block.span))));
            }
            runs.push((start, found));
        }
        Ok(runs)
    }

    fn note(
        &mut self,
        block: &Block,
        outline: &mut Outline,
        found: &Footprint,
        module: &Module,
        findings: &mut Findings,
    ) {
        for possible in &found.moves {
            let way = match possible.content {
                footprint::Content::Ready(_) => Way::Tables,
                footprint::Content::Deferred => Way::TablesAndEffects,
                footprint::Content::Doubtful(_) => Way::TablesAndCode,
            };
            outline.treatment.worsen(way, found.obstacle);
            findings.is_unruly |= possible.stray == Stray::Any;
            let is_indexed = |&(question, ..): &(Question, Pos, bool)| match question {
                Question::In(set) => {
                    matches!(module.sets[set], Set::Last(_))
                        || !module.sets.reads(set).meets(Registers::LAST_MOVE)
                }
                Question::Invariant(it) | Question::After(it) => {
                    !module.invariants[it as usize].meets(Registers::LAST_MOVE)
                }
                Question::Ask(_) => true,
            };
            findings.hides_last_move |= outline.reads_last_move
                && (way != Way::Tables || !possible.guard.answers.iter().all(is_indexed));
            if self.tables.only_fill_up && self.may_run(block) {
                let removes =
                    |op: &Op| matches!(op, Op::Queue(Effect::Capture, _) | Op::After(_) | Op::Cascade);
                self.tables.only_fill_up = block.source == Source::Drops
                    && possible.guard.cell(possible.to) == SetId::EMPTY
                    && !possible.is_partial
                    && !Node::Body(&block.body).any_op(removes);
            }
        }
    }

    /// Notes where a run could take.
    fn sight(
        &mut self,
        module: &mut Module,
        mover: Mover,
        block: &Block,
        found: &Footprint,
        sightings: &mut Sightings,
    ) {
        let (has_check, mut is_wild) = (self.game.has_check(), found.strikes_anywhere);
        let mut add = |target: Pos, guard: &Guard, is_sure: bool, lands: bool| {
            let victims = module.sets.and(guard.cell(target), SetId::ENEMY);
            let is_plain = is_sure && guard.cells.iter().all(|cell| cell.0 == target || is_occupancy(cell.1));
            let is_shared = |answer: &(Question, Pos, bool)| {
                matches!(answer.0, Question::Invariant(_) | Question::After(_))
            };
            let (is_certain, is_direct) = (
                is_plain && guard.answers.is_empty(),
                is_plain && lands && guard.answers.iter().all(is_shared),
            );
            // Without check, only a search asks, and it makes nothing of the others.
            if victims == SetId::NONE || Some(target) == mover.at || !has_check && !is_direct {
                return;
            }
            let Some(start) = mover.at else { return is_wild = true };
            let needs = self.packer.clauses(&mut self.tables, &occupancy(&module.sets, guard, target));
            let threat =
                Threat { needs, victims, block_type: block.block_type, is_certain, is_direct, next: 0 };
            sightings.known.push(((target, mover.piece, start), threat));
            self.packer.steps += 4;
        };
        for PossibleMove { to, guard, content, stray, .. } in &found.moves {
            let footprint::Content::Ready(actions) = content else {
                if !has_check && *stray == Stray::No {
                    add(*to, guard, true, true);
                }
                continue;
            };
            let counts = |&target: &Pos| !self.game.rules.options.direct_attacks || lands_on(actions, target);
            victims(actions).filter(counts).for_each(|target| add(target, guard, true, target == *to));
            for action in actions {
                if let Action::Shift { from, .. } = *action {
                    add(from, guard, false, false);
                }
            }
        }
        found.strikes.iter().for_each(|(target, guard)| add(*target, guard, guard.is_exact, guard.is_exact));
        if is_wild {
            sightings.wild.push((mover.piece, mover.at));
        }
    }

    fn index_last_move(&mut self, module: &Module, side: Player, mover: Mover, groups: Slice) {
        for index in groups.range() {
            let group = &self.tables.groups[index];
            for check in &self.tables.checks[group.checks.range()] {
                if let Question::In(set) = check.question
                    && let Set::Last(end) = module.sets[set]
                {
                    let asked = check
                        .at
                        .into_iter()
                        .chain(members(group.page.into(), if check.at.is_none() { group.keys } else { 0 }));
                    self.tables.sides[side.index()]
                        .last_move_groups
                        .extend(asked.map(|at| (at, end, mover, index as u32)));
                }
            }
        }
    }
}

/// The footprint of a drop that makes its move on just the starts of a set.
fn drop_within(block: &Block, set: SetId, start: Pos) -> Footprint {
    let (mut guard, body) = (Guard::default(), Node::Body(&block.body));
    guard.answers.push((Question::In(set), start, true));
    let is_partial = body.any_op(|op| matches!(op, Op::Add { then: Then::Continue(_), .. }));
    let possible = PossibleMove {
        to: start,
        guard,
        content: footprint::Content::Deferred,
        stray: Stray::No,
        is_partial,
    };
    Footprint {
        moves: vec![possible],
        obstacle: Some((Obstacle::Effects, block.span)),
        ..Footprint::default()
    }
}

impl Treatment {
    fn worsen(&mut self, way: Way, obstacle: Blame) {
        if way > self.way {
            *self = Treatment { way, obstacle };
        }
    }
}
