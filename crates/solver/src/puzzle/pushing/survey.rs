//! What can be told of one position of the model without searching it.

use super::model::{Cell, Kind, Model, WALL};

pub(super) const UNREACHABLE: u16 = u16::MAX;
/// The walker's region.
pub(super) const OWN: u16 = 1;

/// A push of the load on a cell, in a direction.
pub(super) type Push = (Cell, usize);

/// Buffers that are filled anew for each position. All are by cell.
#[derive(Default)]
pub(super) struct Survey {
    /// Ground that hangs together has one number, from [`OWN`]. All else has 0.
    pub regions: Vec<u16>,
    pub region_count: u16,
    /// The pushes to a target, in a relaxed game where the walker can get anywhere.
    pub distances: Vec<u16>,
    is_marked: Vec<bool>,
    queue: Vec<Cell>,
    pub loads: Vec<Cell>,
}

impl Survey {
    /// Finds the walker's region, and returns its first cell, which stands for all of it.
    pub fn walk(&mut self, model: &Model, board: &[Kind], walker: Cell) -> Cell {
        self.regions.clear();
        self.regions.resize(board.len(), 0);
        self.region_count = 0;
        self.flood(model, board, walker);
        self.loads.clear();
        self.loads.extend((0..board.len()).filter(|&cell| model.is_load(board[cell])));
        self.queue.iter().copied().min().unwrap_or(walker)
    }

    pub fn find_other_regions(&mut self, model: &Model, board: &[Kind]) {
        for cell in 0..board.len() {
            if self.regions[cell] == 0 && model.is_ground(board[cell]) {
                self.flood(model, board, cell);
            }
        }
    }

    fn flood(&mut self, model: &Model, board: &[Kind], start: Cell) {
        self.region_count += 1;
        self.regions[start] = self.region_count;
        self.queue.clear();
        self.queue.push(start);
        let mut done = 0;
        while let Some(&cell) = self.queue.get(done) {
            done += 1;
            for next in model.around(cell) {
                if self.regions[next] == 0 && model.is_ground(board[next]) {
                    self.regions[next] = self.region_count;
                    self.queue.push(next);
                }
            }
        }
    }

    /// Pulls a load away from the cells that are `wanted`, over those that are `open`.
    pub fn measure(&mut self, model: &Model, wanted: impl Fn(Cell) -> bool, open: impl Fn(Cell) -> bool) {
        let cells = model.start.len();
        self.distances.clear();
        self.distances.extend((0..cells).map(|cell| if wanted(cell) { 0 } else { UNREACHABLE }));
        self.queue.clear();
        self.queue.extend((0..cells).filter(|&cell| self.distances[cell] == 0));
        let mut done = 0;
        while let Some(&cell) = self.queue.get(done) {
            done += 1;
            for way in 0..model.directions {
                let origin = model.behind(cell, way);
                let stand = model.behind(origin, way);
                if self.distances[origin] == UNREACHABLE && stand != WALL && open(stand) {
                    self.distances[origin] = self.distances[cell] + 1;
                    self.queue.extend(open(origin).then_some(origin));
                }
            }
        }
    }

    /// Whether some loads hold each other fast for good, and one of them is not settled.
    pub fn is_frozen(&mut self, model: &Model, board: &[Kind], is_dead: impl Fn(Kind, Cell) -> bool) -> bool {
        self.is_marked.clear();
        self.is_marked.extend(board.iter().map(|&kind| !model.is_ground(kind)));
        self.queue.clone_from(&self.loads);
        loop {
            let before = self.queue.len();
            self.queue.retain(|&load| {
                self.is_marked[load] = !(0..model.directions).any(|way| {
                    let to = model.ahead(load, way);
                    !self.is_marked[to]
                        && !self.is_marked[model.behind(load, way)]
                        && !is_dead(board[load], to)
                });
                self.is_marked[load]
            });
            if self.queue.len() == before || self.queue.is_empty() {
                return self.queue.iter().any(|&load| model.is_unsettled(board, load));
            }
        }
    }

    /// The pushes that the walker can get to, and that leave their load alive.
    pub fn reachable_pushes(
        &self,
        model: &Model,
        board: &[Kind],
        is_dead: impl Fn(Kind, Cell) -> bool,
    ) -> impl Iterator<Item = Push> {
        let all = self.loads.iter().flat_map(|&load| (0..model.directions).map(move |way| (load, way)));
        all.filter(move |&(load, way)| {
            self.regions[model.behind(load, way)] == OWN
                && model
                    .push(board, load, way)
                    .is_some_and(|[_, moved]| !is_dead(moved, model.ahead(load, way)))
        })
    }

    /// The pushes that are worth trying. A region that is shut off must be opened some time. If the loads round it can
    /// only go inwards, and the walker can get to all those pushes, nothing else need come first.
    pub fn pushes(
        &mut self,
        model: &Model,
        board: &[Kind],
        is_dead: impl Fn(Kind, Cell) -> bool,
        found: &mut Vec<Push>,
    ) {
        let around = |load: Cell| (0..model.directions).map(move |way| (load, way));
        let regions = &self.regions;
        found.clear();
        found.extend(self.reachable_pushes(model, board, &is_dead));
        let mut fewest: Option<(usize, u16)> = None;
        for region in OWN + 1..=self.region_count {
            let borders = |cell: Cell| {
                model.is_load(board[cell]) && model.around(cell).any(|next| regions[next] == region)
            };
            let is_fixed = |cell: Cell| cell == WALL || regions[cell] == region || borders(cell);
            let is_harmless = |(load, way): Push| {
                let (stand, to) = (model.behind(load, way), model.ahead(load, way));
                is_fixed(stand)
                    || to == WALL
                    || borders(to)
                    || is_dead(board[load], to)
                    || regions[to] == region && regions[stand] == OWN
            };
            let fence = || self.loads.iter().copied().filter(|&load| borders(load));
            if fence().any(|load| model.is_unsettled(board, load))
                && fence().flat_map(around).all(is_harmless)
            {
                let count =
                    found.iter().filter(|&&(load, way)| regions[model.ahead(load, way)] == region).count();
                fewest = Some(fewest.map_or((count, region), |known| known.min((count, region))));
            }
        }
        found.retain(|&(load, way)| {
            fewest.is_none_or(|(_, region)| regions[model.ahead(load, way)] == region)
        });
    }
}
