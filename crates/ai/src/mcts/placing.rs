//! Random play in games where pieces are placed and taken until the players pass. Plain random play would
//! go on for ever, each side filling its own last gaps and being taken. So a player leaves those alone,
//! and passes when nothing else is left.

use rand::RngExt;
use zrf_rules::{Board, Id, PieceType, Player, Pos};
use zrf_vm::{Fault, Machine, MoveId, Origin};

use crate::Generator;
use crate::study::Study;

pub(super) struct Placing {
    surroundings: Vec<Surroundings>,
    empty: Vec<Pos>,
    /// By position: its index in `empty`.
    places: Vec<Option<u32>>,
    piece: PieceType,
}

struct Surroundings {
    neighbours: Vec<Pos>,
    /// The other positions that are next to two of those.
    corners: Vec<Pos>,
    /// The enemies on those that do not yet cut the neighbours apart.
    harmless: usize,
}

impl Surroundings {
    fn new(board: &Board, at: Pos) -> Surroundings {
        let around = |at: Pos| {
            let mut around: Vec<Pos> =
                board.neighbours(at).filter(|&next| next != at && !board.is_dummy(next)).collect();
            around.sort_unstable();
            around.dedup();
            around
        };
        let neighbours = around(at);
        let mut second: Vec<Pos> = neighbours.iter().flat_map(|&next| around(next)).collect();
        second.retain(|&far| far != at && !neighbours.contains(&far));
        second.sort_unstable();
        let corners: Vec<Pos> =
            second.chunk_by(Pos::eq).filter(|ways| ways.len() > 1).map(|ways| ways[0]).collect();
        // A whole ring survives one cut.
        Surroundings { harmless: usize::from(corners.len() >= neighbours.len()), neighbours, corners }
    }

    #[inline(always)]
    fn is_gap_of(&self, machine: &Machine, player: Player) -> bool {
        let owner = |at: &Pos| machine.at(*at).map(|found| found.owner);
        self.neighbours.iter().all(|at| owner(at) == Some(player))
            && self.corners.iter().filter(|at| owner(at).is_some_and(|owner| owner != player)).count()
                <= self.harmless
    }
}

impl Placing {
    pub fn new(study: &Study) -> Option<Placing> {
        let board = &study.rules.board;
        let is_dropped = |&piece: &PieceType| !study.rules.piece(piece).drops.is_empty();
        let [piece] = study.rules.piece_types.ids().filter(is_dropped).collect::<Vec<_>>()[..] else {
            return None;
        };
        (study.ends_by_passing() && study.probe.captures > 0).then(|| Placing {
            surroundings: board.positions.ids().map(|at| Surroundings::new(board, at)).collect(),
            empty: Vec::new(),
            places: vec![None; board.positions.len()],
            piece,
        })
    }

    pub fn begin(&mut self, machine: &Machine) {
        machine.rules().board.positions.ids().for_each(|at| self.notice(machine, at));
    }

    #[inline(always)]
    fn notice(&mut self, machine: &Machine, at: Pos) {
        match (machine.at(at).is_none(), self.places[at.index()]) {
            (true, None) => {
                self.places[at.index()] = Some(self.empty.len() as u32);
                self.empty.push(at);
            }
            (false, Some(place)) => {
                self.swap(place as usize, self.empty.len() - 1);
                self.empty.pop();
                self.places[at.index()] = None;
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn swap(&mut self, first: usize, second: usize) {
        self.empty.swap(first, second);
        for place in [first, second] {
            self.places[self.empty[place].index()] = Some(place as u32);
        }
    }

    /// Returns whether there was a move to play.
    pub fn play(&mut self, machine: &mut Machine, generator: &mut Generator) -> Result<bool, Fault> {
        let mut choose = |count: usize| generator.random_range(0..count as u32) as usize;
        let has_played = self.place(machine, &mut choose)?
            || machine.play_id(MoveId::PASS)?
            || machine.play_random(&mut choose)?;
        if has_played {
            machine.last_changes().for_each(|at| self.notice(machine, at));
        }
        Ok(has_played)
    }

    fn place(
        &mut self,
        machine: &mut Machine,
        choose: &mut dyn FnMut(usize) -> usize,
    ) -> Result<bool, Fault> {
        let player = machine.turn().side;
        let choices = if machine.goal_outcome().is_none() { self.empty.len() } else { 0 };
        for untried in (1..=choices).rev() {
            let place = choose(untried);
            let at = self.empty[place];
            let drop = MoveId { segment: Some((Origin::Reserve(self.piece), at)), choice: 0 };
            if !self.surroundings[at.index()].is_gap_of(machine, player) && machine.play_id(drop)? {
                return Ok(true);
            }
            self.swap(place, untried - 1);
        }
        Ok(false)
    }
}
