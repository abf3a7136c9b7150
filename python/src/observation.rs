//! A player's view as planes of numbers.

use zrf_rules::{Holder, Id, PieceType, Player, Pos, Rules};
use zrf_vm::{Occupant, Setup};

/// The pieces under the top of a stack that get planes of their own.
const LAYERS: usize = 4;

/// One that has the same value everywhere.
enum Constant {
    Reserve(Player, PieceType),
    Counter(usize),
    Turn(usize),
}

pub struct Planes {
    /// The planes, and then the ranks and files, or else the positions.
    pub shape: Vec<usize>,
    pub names: Vec<String>,
    /// By position, its place in a plane.
    cells: Vec<Option<usize>>,
    /// By player, the plane of the first type of piece.
    owners: Vec<Option<usize>>,
    kinds: usize,
    /// Where each part begins.
    attributes: usize,
    marks: usize,
    /// With the first slot of a counter that each position has.
    local: Vec<(usize, usize)>,
    constants: Vec<(usize, Constant)>,
}

/// The grid's shape and cells, if every position that is played on is in it. Several boards lie side by side.
fn on_grid(rules: &Rules) -> Option<(Vec<usize>, Vec<Option<usize>>)> {
    let (boards, mut cells) = (rules.board.main_grid()?.boards()?, vec![None; rules.board.positions.len()]);
    let (ranks, files) = (boards.first()?.len(), boards.len() * boards[0].first()?.len());
    let places = (0..ranks).flat_map(|rank| boards.iter().flat_map(move |board| &board[rank]));
    places.zip(0..).for_each(|(at, cell)| at.iter().for_each(|at| cells[at.index()] = Some(cell)));
    rules
        .board
        .positions
        .ids()
        .all(|at| cells[at.index()].is_some() || rules.board.is_dummy(at))
        .then(|| (vec![ranks, files], cells))
}

impl Planes {
    pub fn new(rules: &Rules) -> Planes {
        let count = rules.board.positions.len();
        let (area, cells) = on_grid(rules).unwrap_or_else(|| (vec![count], (0..count).map(Some).collect()));
        let (start, mut names, mut owners, mut held) =
            (Setup::initial(rules), Vec::new(), Vec::new(), Vec::new());
        let named = |owner, piece| format!("{} {}", &rules.players[owner], &rules.piece_types[piece]);
        for owner in rules.players.ids() {
            let has_pieces = !rules.is_random(owner)
                || start.pieces().any(|(_, it)| it.owner == owner)
                || start.reserves.keys().any(|kind| kind.0 == owner);
            owners.push(has_pieces.then_some(names.len()));
            for piece in rules.piece_types.ids().filter(|_| has_pieces) {
                names.push(named(owner, piece));
                held.extend(
                    (!rules.piece(piece).drops.is_empty() || start.reserves.contains_key(&(owner, piece)))
                        .then_some((owner, piece)),
                );
            }
        }
        let kinds = names.len();
        for layer in (0..=LAYERS).filter(|_| rules.options.stacks) {
            let depth = if layer == 0 { "count beneath".to_owned() } else { format!("{layer} beneath") };
            names.extend((0..kinds).map(|kind| format!("{}: {depth}", names[kind])).collect::<Vec<_>>());
        }
        let attributes = names.len();
        names.extend(rules.attributes.names().map(str::to_owned));
        let marks = names.len();
        names.extend(["last from", "last to", "chain"].map(str::to_owned));
        let mut add = |name: String| {
            names.push(name);
            names.len() - 1
        };
        let (mut local, mut constants) = (Vec::new(), Vec::new());
        constants.extend(held.into_iter().map(|(owner, piece)| {
            (add(format!("{} in reserve", named(owner, piece))), Constant::Reserve(owner, piece))
        }));
        for counter in &rules.counters {
            let name = |slot| zrf_notation::slot_words(rules, slot);
            match counter.holder {
                Holder::Position => {
                    local.push((add(name(counter.slots.start)[0].to_owned()), counter.slots.start))
                }
                _ => constants.extend(
                    counter.slots.clone().map(|slot| (add(name(slot).join(" ")), Constant::Counter(slot))),
                ),
            }
        }
        constants.extend(
            (0..rules.turns.len()).map(|turn| (add(format!("turn {}", turn + 1)), Constant::Turn(turn))),
        );
        Planes {
            shape: [vec![names.len()], area].concat(),
            names,
            cells,
            owners,
            kinds,
            attributes,
            marks,
            local,
            constants,
        }
    }

    pub fn size(&self) -> usize {
        self.shape.iter().product()
    }

    /// `out` must be all zeros.
    pub fn write(&self, view: &Setup, out: &mut [f32]) {
        let area = out.len() / self.names.len();
        let mut add = |plane: Option<usize>, at: Option<Pos>, value: f32| {
            if let (Some(plane), Some(cell)) = (plane, at.and_then(|at| self.cells[at.index()])) {
                out[plane * area + cell] += value;
            }
        };
        let kind = |it: &Occupant, block: usize| {
            Some(block * self.kinds + self.owners[it.owner.index()]? + it.piece.index())
        };
        for (at, occupant) in view.pieces() {
            add(kind(&occupant, 0), Some(at), 1.0);
            for plane in (self.attributes..self.marks)
                .filter(|plane| occupant.attributes >> (plane - self.attributes) & 1 == 1)
            {
                add(Some(plane), Some(at), 1.0);
            }
        }
        for (&at, pile) in &view.beneath {
            for (depth, occupant) in pile.iter().rev().enumerate() {
                add(kind(occupant, 1), Some(at), 1.0);
                add(kind(occupant, 2 + depth).filter(|_| depth < LAYERS), Some(at), 1.0);
            }
        }
        for (plane, at) in
            (self.marks..).zip([view.last_from, view.last_to, view.partial.and_then(|partial| partial.at)])
        {
            add(Some(plane), at, 1.0);
        }
        for &(plane, first) in &self.local {
            (0..self.cells.len())
                .for_each(|at| add(Some(plane), Some(Pos::new(at)), view.counters[first + at] as f32));
        }
        for (plane, constant) in &self.constants {
            let value = match *constant {
                Constant::Reserve(owner, piece) => {
                    view.reserves.get(&(owner, piece)).map_or(0.0, |&count| count as f32)
                }
                Constant::Counter(slot) => view.counters[slot] as f32,
                Constant::Turn(turn) => f32::from(view.turn == turn),
            };
            if value != 0.0 {
                out[plane * area..][..area].fill(value);
            }
        }
    }
}
