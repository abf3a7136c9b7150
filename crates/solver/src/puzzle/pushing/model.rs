//! A small model of a puzzle in which one piece walks about and pushes others. It is found by trying the real rules on
//! a few made-up boards. It may be wrong, so it proves nothing, and its solutions are played on the real board.

use zrf_rules::code::{Condition, Part, Set, Test};
use zrf_rules::goal::Goal;
use zrf_rules::{Direction, Id, PieceType, Pos};
use zrf_vm::{Machine, Occupant, Setup};

use crate::puzzle::distance::wanted_goals;
use crate::search::Search;

/// What a cell holds, or under the walker, what it will hold once that has left.
pub(super) type Kind = u8;
/// A position that the walker could get to. [`WALL`] stands for all others.
pub(super) type Cell = usize;

pub(super) const WALL: Cell = 0;
const KINDS: usize = 16;

type ByKind<T> = [T; KINDS];
type Pushed = Option<[Kind; 2]>;
const CELLS: usize = 4_000;
const DIRECTIONS: usize = 8;
/// What [`WALL`] holds.
const SOLID: Kind = KINDS as Kind - 1;

pub(super) struct Model {
    /// By cell.
    pub positions: Vec<Pos>,
    pub start: Vec<Kind>,
    pub walker: Cell,
    /// By cell, then direction.
    ahead: Vec<[u16; DIRECTIONS]>,
    behind: Vec<[u16; DIRECTIONS]>,
    pub directions: usize,
    /// By kind.
    is_ground: [bool; KINDS],
    is_load: [bool; KINDS],
    /// By the ground under the walker, the load and the ground beyond: what the load's cell and the next then hold.
    pushes: Box<ByKind<ByKind<ByKind<Pushed>>>>,
    /// By kind and by cell. A load is where the goal wants it if either holds.
    settled_kinds: [bool; KINDS],
    settled_cells: Vec<bool>,
    /// By ground: whether a load that is pushed onto it becomes a settled kind.
    settles: [bool; KINDS],
}

/// Three positions in a line, on which things are tried.
struct Bench<'a> {
    machine: &'a Machine,
    setup: Setup,
    places: [Pos; 3],
    kinds: Vec<Option<Occupant>>,
}

impl Bench<'_> {
    fn kind(&mut self, occupant: Option<Occupant>) -> Kind {
        if !self.kinds.contains(&occupant) && self.kinds.len() < usize::from(SOLID) {
            self.kinds.push(occupant);
        }
        self.kinds.iter().position(|known| *known == occupant).map_or(SOLID, |kind| kind as Kind)
    }

    /// What the three positions hold once the walker on the first has gone to the second, if it can.
    fn attempt(&self, held: [Option<Occupant>; 3]) -> Option<[Option<Occupant>; 3]> {
        let (mut setup, places) = (self.setup.clone(), self.places);
        places.into_iter().zip(held).for_each(|(at, occupant)| setup.set(at, occupant));
        let mut machine = Machine::from_setup(self.machine.program().clone(), &setup);
        let moves = machine.legal_moves().ok()?;
        machine.play(moves.iter().find(|it| it.key_segment() == Some((Some(places[0]), places[1])))?).ok()?;
        machine.last_changes().all(|at| places.contains(&at)).then(|| places.map(|at| machine.at(at)))
    }
}

impl Model {
    pub fn new(search: &Search) -> Option<Model> {
        let (machine, rules) = (&search.machine, search.machine.rules());
        let moves = machine.clone().legal_moves().ok()?;
        let origin = moves.first()?.key_segment()?.0?;
        let is_a_step = |chosen: &zrf_vm::Move| {
            chosen.key_segment().is_some_and(|(from, _)| from == Some(origin)) && !chosen.is_partial()
        };
        if rules.turns.len() > 1
            || rules.board.positions.len() > CELLS
            || rules.options.stacks
            || !moves.iter().all(is_a_step)
        {
            return None;
        }
        let mut setup = machine.setup();
        let walker = setup.lift(origin);
        let line = |way| {
            rules.board.positions.ids().find_map(|at| {
                let next = rules.board.link(at, way)?;
                Some([at, next, rules.board.link(next, way)?])
            })
        };
        let bench =
            |way| Some(Bench { machine, setup: setup.clone(), places: line(way)?, kinds: Vec::new() });
        let is_walked =
            |&way: &Direction| bench(way).is_some_and(|bench| bench.attempt([walker, None, None]).is_some());
        let ways: Vec<Direction> = rules.board.directions.ids().filter(is_walked).take(DIRECTIONS).collect();
        let mut bench = bench(*ways.first()?)?;
        bench.kind(None);
        let mut board: Vec<Kind> = setup.board.iter().map(|&occupant| bench.kind(occupant)).collect();
        board[origin.index()] = bench.kind(bench.attempt([walker, None, None])?[0]);

        let mut model = Model {
            positions: vec![origin; 2],
            start: vec![SOLID, board[origin.index()]],
            walker: 1,
            ahead: Vec::new(),
            behind: Vec::new(),
            directions: ways.len(),
            is_ground: [false; KINDS],
            is_load: [false; KINDS],
            pushes: Box::new([[[None; KINDS]; KINDS]; KINDS]),
            settled_kinds: [false; KINDS],
            settled_cells: Vec::new(),
            settles: [false; KINDS],
        };
        model.learn_moves(&mut bench, walker);
        model.map(machine, &board, &ways);
        model.learn_goal(search, &bench.kinds).then_some(model)
    }

    /// Moves may bring new kinds onto the board, so it goes on until none has.
    fn learn_moves(&mut self, bench: &mut Bench, walker: Option<Occupant>) {
        let mut tried = 0;
        while std::mem::replace(&mut tried, bench.kinds.len()) < bench.kinds.len() {
            let kinds: Vec<(Option<Occupant>, usize)> = bench.kinds.iter().copied().zip(0..).collect();
            // The walker may look different on each ground.
            let form_on = |&(ground, kind): &(_, usize)| {
                let [_, form, None] = bench.attempt([walker, ground, None])? else { return None };
                (bench.attempt([form, None, None])?[0] == ground).then_some((ground, kind, form))
            };
            let grounds: Vec<_> = kinds.iter().filter_map(form_on).collect();
            for &(_, under, form) in &grounds {
                self.is_ground[under] = true;
                for (&(load, pushed), &(beyond, onto, _)) in
                    kinds.iter().flat_map(|load| grounds.iter().map(move |it| (load, it)))
                {
                    let Some([_, new_form, moved]) =
                        bench.attempt([form, load, beyond]).filter(|after| after[2] != beyond)
                    else {
                        continue;
                    };
                    let Some([ground, ..]) = bench.attempt([new_form, None, None]) else { continue };
                    self.pushes[under][pushed][onto] = Some([bench.kind(ground), bench.kind(moved)]);
                    self.is_load[pushed] = true;
                }
            }
        }
    }

    fn map(&mut self, machine: &Machine, board: &[Kind], ways: &[Direction]) {
        let mut cells = vec![WALL; board.len()];
        cells[self.positions[1].index()] = 1;
        self.ahead.push([0; DIRECTIONS]);
        while let Some(&at) = self.positions.get(self.ahead.len()) {
            let mut ahead = [0; DIRECTIONS];
            for (ahead, &way) in ahead.iter_mut().zip(ways) {
                let is_open = |to: &Pos| self.is_ground(board[to.index()]) || self.is_load(board[to.index()]);
                let Some(to) = machine.rules().board.link(at, way).filter(is_open) else { continue };
                if cells[to.index()] == WALL {
                    cells[to.index()] = self.positions.len();
                    self.positions.push(to);
                    self.start.push(board[to.index()]);
                }
                *ahead = cells[to.index()] as u16;
            }
            self.ahead.push(ahead);
        }
        self.behind = vec![[0; DIRECTIONS]; self.ahead.len()];
        for (cell, ahead) in self.ahead.iter().enumerate() {
            for (way, &to) in ahead.iter().enumerate().filter(|&(_, &to)| to != 0) {
                self.behind[usize::from(to)][way] = cell as u16;
            }
        }
    }

    /// Returns whether the goal is to bring every load somewhere.
    fn learn_goal(&mut self, search: &Search, kinds: &[Option<Occupant>]) -> bool {
        let (rules, mut places, mut unwanted) = (search.machine.rules(), Vec::new(), Vec::<PieceType>::new());
        for (goal, player) in wanted_goals(rules, search.solver) {
            goal.leaves(&mut |leaf| match leaf {
                Goal::PiecesRemaining(0, Some(piece)) | Goal::TotalPieceCount(0, Some(piece)) => {
                    unwanted.push(*piece)
                }
                Goal::AbsoluteConfig(_, areas) => {
                    places.extend(areas.iter().flat_map(|area| area.positions(&rules.board, player)))
                }
                Goal::Formula(formula) => rules.formulas[formula.index()].walk(&mut |part, _| {
                    if let Part::Condition(
                        Condition::Exists(Set::Zone(zone), _) | Condition::Test(Test::InZone(zone), _),
                    ) = part
                    {
                        places.extend(rules.board.zone(*zone, player));
                    }
                }),
                _ => {}
            });
        }
        let is_unwanted =
            |kind: usize| kinds.get(kind).copied().flatten().is_some_and(|it| unwanted.contains(&it.piece));
        let every = || (0..KINDS).flat_map(|load| (0..KINDS).map(move |ground| (load, ground)));
        for (load, ground) in every() {
            if let Some([_, moved]) = self.pushes[0][load][ground].map(|kinds| kinds.map(usize::from)) {
                self.settles[ground] |= !is_unwanted(moved) && (is_unwanted(load) || is_unwanted(ground));
                self.settled_kinds[moved] |=
                    !is_unwanted(moved) && (is_unwanted(load) || is_unwanted(ground));
            }
        }
        self.settled_cells = self.positions.iter().map(|at| places.contains(at)).collect();
        self.settled_cells[WALL] = false;
        let cells = || 0..self.start.len();
        cells().any(|cell| self.is_unsettled(&self.start, cell))
            && cells().any(|cell| self.is_target(&self.start, cell))
    }

    pub fn ahead(&self, cell: Cell, way: usize) -> Cell {
        self.ahead[cell][way % DIRECTIONS].into()
    }

    pub fn behind(&self, cell: Cell, way: usize) -> Cell {
        self.behind[cell][way % DIRECTIONS].into()
    }

    pub fn around(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.ahead[cell][..self.directions].iter().map(|&next| next.into())
    }

    /// What a load leaves behind when it is pushed.
    pub fn ground_under(&self, load: Kind) -> Kind {
        let mut pushes = self.pushes.iter().flat_map(|by_load| by_load[usize::from(load) % KINDS]).flatten();
        pushes.next().map_or(load, |[left, _]| left)
    }

    pub fn is_ground(&self, kind: Kind) -> bool {
        self.is_ground[usize::from(kind) % KINDS]
    }

    pub fn is_load(&self, kind: Kind) -> bool {
        self.is_load[usize::from(kind) % KINDS]
    }

    pub fn is_settled(&self, kind: Kind, cell: Cell) -> bool {
        self.settled_kinds[usize::from(kind) % KINDS] || self.settled_cells[cell]
    }

    pub fn is_unsettled(&self, board: &[Kind], cell: Cell) -> bool {
        self.is_load(board[cell]) && !self.is_settled(board[cell], cell)
    }

    /// Whether a load that came here would be settled.
    pub fn is_target(&self, board: &[Kind], cell: Cell) -> bool {
        self.is_ground(board[cell])
            && (self.settles[usize::from(board[cell]) % KINDS] || self.settled_cells[cell])
    }

    /// What a load's cell and the next would hold after a push, if it can be made.
    pub fn push(&self, board: &[Kind], load: Cell, way: usize) -> Option<[Kind; 2]> {
        let [under, pushed, onto] = [self.behind(load, way), load, self.ahead(load, way)]
            .map(|cell| usize::from(board[cell]) % KINDS);
        self.pushes[under][pushed][onto]
    }
}
