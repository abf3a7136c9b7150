//! Random play in games where stones are put anywhere, and never move, until one side joins its edges. It makes no
//! difference to go on until the board is full, so the VM is not needed. A player answers a threat to cut two stones
//! that have two ways to join.

use rand::{RngExt, SeedableRng};
use zrf_rules::{Id, Player, Pos};
use zrf_vm::Machine;

use crate::random::Generator;
use crate::study::Study;

const EMPTY: u8 = 2;
/// Full boards on which just one side must turn out to cross.
const TRIALS: usize = 12;

/// Two stones, either of which may be an edge, that a position and `other` both touch.
struct Bridge {
    ends: [usize; 2],
    other: usize,
}

pub(super) struct Filling {
    players: [Player; 2],
    /// By position, and then for each side's two edges, which always hold a stone of that side.
    neighbours: Vec<Vec<usize>>,
    owners: Vec<u8>,
    /// By position.
    bridges: Vec<Vec<Bridge>>,
    /// The empty positions, and some that have been filled since.
    open: Vec<usize>,
    is_reached: Vec<bool>,
}

impl Filling {
    pub fn new(study: &Study) -> Option<Filling> {
        let ([first, second], probe, board) = (&study.crossings[..], &study.probe, &study.rules.board) else {
            return None;
        };
        // A swap makes a few positions irregular.
        let is_plain =
            study.only_places() && study.rules.end_conditions.len() == 1 && 4 * probe.irregular < probe.moves;
        let is_alternating =
            study.rules.turns.len() - study.rules.repeat_from == 2 && study.rules.next_turn.is_none();
        if !is_plain
            || !is_alternating
            || first.player == second.player
            || probe.flips > 0
            || study.ends_by_passing()
        {
            return None;
        }
        let mut neighbours: Vec<Vec<usize>> =
            board.positions.ids().map(|at| board.neighbours(at).map(Id::index).collect()).collect();
        let (count, edges) = (neighbours.len(), first.edges.iter().chain(&second.edges));
        for (edge, members) in (count..).zip(edges) {
            members.iter().for_each(|at| neighbours[at.index()].push(edge));
            neighbours.push(members.iter().map(|at| at.index()).collect());
        }
        for around in &mut neighbours {
            around.sort_unstable();
            around.dedup();
        }
        let bridges_over = |at: usize| {
            let bridge = |&other: &usize| {
                let shared: Vec<usize> =
                    neighbours[at].iter().copied().filter(|it| neighbours[other].contains(it)).collect();
                Some(Bridge { ends: shared.try_into().ok().filter(|_| other < count)?, other })
            };
            neighbours[at].iter().filter_map(bridge).collect()
        };
        let mut filling = Filling {
            players: [first.player, second.player],
            owners: [vec![EMPTY; count], vec![0, 0, 1, 1]].concat(),
            bridges: (0..count).map(bridges_over).collect(),
            open: Vec::new(),
            is_reached: vec![false; count + 4],
            neighbours,
        };
        let generator = &mut Generator::seed_from_u64(0);
        let has_one_winner = (0..TRIALS).all(|_| {
            filling.owners[..count].fill_with(|| generator.random_range(0..2));
            filling.crosses(0) != filling.crosses(1)
        });
        has_one_winner.then_some(filling)
    }

    /// Fills the board, tells `note` of each stone, and returns the winner.
    pub fn run(
        &mut self,
        machine: &Machine,
        generator: &mut Generator,
        mut note: impl FnMut(Player, Pos),
    ) -> Player {
        let side_of = |player: Player| u8::from(player != self.players[0]);
        self.open.clear();
        for at in 0..self.bridges.len() {
            self.owners[at] = machine.at(Pos::new(at)).map_or(EMPTY, |stone| side_of(stone.owner));
            self.open.extend((self.owners[at] == EMPTY).then_some(at));
        }
        let (mut side, mut last) =
            (side_of(machine.turn().actor), machine.last_segment().map(|(_, to)| to.index()));
        while let Some(at) =
            last.and_then(|last| self.answer(last, side)).or_else(|| self.any_empty(generator))
        {
            self.owners[at] = side;
            note(self.players[usize::from(side)], Pos::new(at));
            (side, last) = (1 - side, Some(at));
        }
        self.players[usize::from(!self.crosses(0))]
    }

    fn answer(&self, cut: usize, side: u8) -> Option<usize> {
        let is_threatened = |bridge: &&Bridge| {
            (self.owners[bridge.other] == EMPTY)
                & (self.owners[bridge.ends[0]] == side)
                & (self.owners[bridge.ends[1]] == side)
        };
        self.bridges[cut].iter().find(is_threatened).map(|bridge| bridge.other)
    }

    fn any_empty(&mut self, generator: &mut Generator) -> Option<usize> {
        while !self.open.is_empty() {
            let at = self.open.swap_remove(generator.random_range(0..self.open.len() as u32) as usize);
            if self.owners[at] == EMPTY {
                return Some(at);
            }
        }
        None
    }

    fn crosses(&mut self, side: u8) -> bool {
        let start = self.bridges.len() + 2 * usize::from(side);
        self.is_reached.fill(false);
        self.open.clear();
        self.open.push(start);
        while let Some(at) = self.open.pop() {
            for &next in self.neighbours[at].iter().filter(|&&next| self.owners[next] == side) {
                if !std::mem::replace(&mut self.is_reached[next], true) {
                    self.open.push(next);
                }
            }
        }
        self.is_reached[start + 1]
    }
}
