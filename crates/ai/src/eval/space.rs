//! The terms that come from spreading over the board: who is first to each empty position, and how many stones a chain
//! still needs.

use zrf_rules::hints::Aspect;
use zrf_rules::{PieceType, Player, Rules};
use zrf_vm::{Bits, Machine, Wide};

use crate::settings::Feature;
use crate::study::Study;
use crate::study::crossings::Crossing;

/// For an empty position that a side is first to: by its pieces' own moves, and by single steps.
const TERRITORY: (i32, i32) = (50, 25);
/// Divided by one more than the stones that are needed.
const CONNECTION: i32 = 700;
/// More stones than this are as good as no way at all.
const HOPELESS: i32 = 20;

/// Larger boards get no such terms.
type Large = Wide<[u64; 8]>;

pub(super) enum Space {
    Small(Maps<u128>),
    Large(Box<Maps<Large>>),
}

pub(super) struct Maps<B> {
    rules: std::sync::Arc<Rules>,
    sides: [Player; 2],
    /// Each is the positions from which a link of one direction leads so many positions on.
    links: Vec<(i32, B)>,
    board: B,
    /// The types that claim territory, and whether they ride along lines.
    claimants: Vec<PieceType>,
    ride: bool,
    /// By side: each crossing's edges, and the types that do not count in its chain.
    crossings: [Vec<([B; 2], Vec<PieceType>)>; 2],
    weight: f32,
}

impl Space {
    pub fn new(study: &Study, player: Player) -> Option<Space> {
        if study.contestants.len() != 2 || !study.is_about_room() && study.crossings.is_empty() {
            return None;
        }
        match study.start.board.len() {
            0..=128 => Some(Space::Small(Maps::new(study, player))),
            129..=512 => Some(Space::Large(Box::new(Maps::new(study, player)))),
            _ => None,
        }
    }

    pub fn of(&self, machine: &Machine, left_out: &[Feature]) -> i32 {
        match self {
            Space::Small(maps) => maps.of(machine, left_out),
            Space::Large(maps) => maps.of(machine, left_out),
        }
    }
}

impl<B: Bits> Maps<B> {
    fn new(study: &Study, player: Player) -> Maps<B> {
        let (rules, board) = (&study.rules, &study.rules.board);
        let (sides, pages) = ([player, rules.rival(player)], board.positions.len().div_ceil(64));
        let movement = |piece: PieceType| &study.movements[study.kinds.of(player, piece)];
        let claimants: Vec<PieceType> = rules
            .piece_types
            .ids()
            .filter(|&piece| study.is_about_room() && movement(piece).is_mobile())
            .collect();
        let mut spots = claimants.iter().flat_map(|&piece| movement(piece).spots.values());
        let edges = |it: &Crossing| (it.edges.clone().map(|edge| B::of(pages, edge)), it.excluded.clone());
        Maps {
            links: crate::study::topology::shifts(board),
            board: B::of(pages, board.positions.ids().filter(|&at| !board.is_dummy(at))),
            ride: spots.any(|spot| spot.open().len() > 2 * board.directions.len()),
            crossings: sides
                .map(|side| study.crossings.iter().filter(|it| it.player == side).map(edges).collect()),
            weight: study.weight(Aspect::Goals),
            rules: rules.clone(),
            claimants,
            sides,
        }
    }

    fn of(&self, machine: &Machine, left_out: &[Feature]) -> i32 {
        let pieces = |owner: Player, types: &mut dyn Iterator<Item = PieceType>| {
            types.fold(B::none(machine.pages()), |all, piece| all | machine.pieces(owner, piece))
        };
        let taken = |all: B, owner| all | pieces(owner, &mut self.rules.piece_types.ids());
        let empty = self.board.clone() & !self.rules.players.ids().fold(B::none(machine.pages()), taken);
        let mut total = 0;
        if !self.claimants.is_empty() && !left_out.contains(&Feature::Territory) {
            let sources = self.sides.map(|side| pieces(side, &mut self.claimants.iter().copied()));
            total += TERRITORY.0 * self.territory(sources.clone(), &empty, self.ride);
            total += if self.ride { TERRITORY.1 * self.territory(sources, &empty, false) } else { 0 };
        }
        for (side, sign) in [(0, 1), (1, -1)].into_iter().filter(|_| !left_out.contains(&Feature::Connection))
        {
            let needed = self.crossings[side].iter().map(|(edges, excluded)| {
                let own = pieces(
                    self.sides[side],
                    &mut self.rules.piece_types.ids().filter(|it| !excluded.contains(it)),
                );
                self.stones_needed(edges, &own, &empty)
            });
            total += needed.min().map_or(0, |needed| sign * CONNECTION / (needed + 1));
        }
        (total as f32 * self.weight) as i32
    }

    /// The open positions that are one move from some of `from`.
    fn spread(&self, from: &B, open: &B, rides: bool) -> B {
        self.links.iter().fold(B::none(from.pages()), |mut reached, (by, origins)| {
            let mut front = from.clone();
            loop {
                front = (front & origins.clone()).shifted(*by, |_, bits| bits) & open.clone();
                reached = reached | front.clone();
                if !rides || front.is_empty() {
                    return reached;
                }
            }
        })
    }

    /// How many more empty positions the first side reaches sooner than the second does.
    fn territory(&self, mut fronts: [B; 2], empty: &B, rides: bool) -> i32 {
        let (mut unclaimed, mut lead) = (empty.clone(), 0);
        while fronts.iter().any(|front| !front.is_empty()) {
            fronts = fronts.map(|front| self.spread(&front, empty, rides) & unclaimed.clone());
            lead += fronts[0].count() as i32 - fronts[1].count() as i32;
            unclaimed = unclaimed & !(fronts[0].clone() | fronts[1].clone());
        }
        lead
    }

    fn stones_needed(&self, [start, end]: &[B; 2], own: &B, empty: &B) -> i32 {
        let mut reached = start.clone() & own.clone();
        for needed in 0..HOPELESS {
            let mut front = reached.clone();
            while !front.is_empty() {
                front = self.spread(&front, &(own.clone() & !reached.clone()), false);
                reached = reached | front.clone();
            }
            if reached.meets(end) {
                return needed;
            }
            reached = self.spread(&reached, empty, false) | start.clone() & empty.clone() | reached;
        }
        HOPELESS
    }
}
