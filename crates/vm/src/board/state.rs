//! The position as the hot path holds it, with a journal through which any change is undone.

use zrf_rules::code::End;
use zrf_rules::code::Layer;
use zrf_rules::{Id, PieceType, Player, Pos, Rules};

use super::cell::{Cell, Change, Occupant};
use super::history::History;
use super::layers::{Buried, Layers, Link};
use super::outcome::Outcome;
use super::pages::{bit_of, members, page_of};
use super::setup::{Partial, Setup};
use super::shape::{General, Shape};
use crate::limits;

/// The small part of the state, which is saved whole before each move.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Header {
    pub turn: u32,
    pub partial: Option<Partial>,
    pub last_from: Option<Pos>,
    pub last_to: Option<Pos>,
    pub clock: u16,
    pub passes: u16,
    /// How often the position had occurred as this turn began.
    pub occurrences: u16,
    /// Set by goals that are tested as a turn ends. Having no move is noticed later.
    pub outcome: Option<Outcome>,
    /// A bit for each of the first patterns of the goals that is known to have been absent as this turn began.
    pub absent_patterns: u32,
    /// What takes the attribute out of the repetition key, for the pieces that have it but can no longer castle.
    pub spent_rights: u64,
    /// How long `journal` and `captured` were as this turn began.
    turn_journal: u32,
    turn_captured: u32,
    /// How long `chain` was then, and is now.
    turn_chain: u32,
    chain: u32,
    /// The pieces, and the tallies that repetition compares; then the other tallies.
    board_key: u64,
    tally_key: u64,
}

impl Header {
    #[inline(always)]
    pub fn last(&self, end: End) -> Option<Pos> {
        match end {
            End::From => self.last_from,
            End::To => self.last_to,
        }
    }
}

/// A state that can be returned to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Checkpoint {
    header: Header,
    journal: u32,
    tally_journal: u32,
    captured: u32,
    history: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub header: Header,
    /// By position, and then [`Cell::OFF_BOARD`].
    cells: Vec<Cell>,
    /// By position and then by tally, a random multiplier that makes a key of what it holds.
    salts: Vec<u64>,
    /// The occupied positions, then each owner's, then the occupied ones again, then each type's.
    sets: Vec<u64>,
    pages: usize,
    players: usize,
    /// The reserves by piece type, then owner; and from `first_counter` on, the counters.
    tallies: Vec<i32>,
    first_counter: usize,
    /// In a game with stacks, the tallies from here on are links: the last that was made, and then one for each position.
    first_link: usize,
    layers: Layers,
    /// By tally, whether repetition compares it.
    is_compared: Vec<bool>,
    journal: Vec<(Pos, Cell)>,
    tally_journal: Vec<(u32, i32)>,
    captured: Vec<Cell>,
    /// The keys after the steps of random players' chains.
    chain: Vec<u64>,
    /// The repetition key at the start of each turn so far.
    history: History,
    /// Beside those, where the rules ask: the turn that led there.
    past_turns: Vec<Option<PastTurn>>,
}

/// What the rules on perpetual check and chase need to know of a turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PastTurn {
    pub mover: Player,
    pub gave_check: bool,
    pub last_from: Option<Pos>,
    pub last_to: Option<Pos>,
    /// Its stretch of the journal.
    changes: (u32, u32),
}

#[inline(always)]
fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// A well-spread hash of a value in a place. With it, keys need no table of random numbers.
#[inline(always)]
fn key_of(place: u64, value: u64) -> u64 {
    fold(fold(value ^ SCRAMBLE, (2 * place + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15)), 0xd6e8_feb8_6659_fd93)
}

const SCRAMBLE: u64 = 0x243f_6a88_85a3_08d3;

/// The places that are hashed besides the positions and tallies.
const TURN: u64 = 1 << 40;
const PARTIAL: u64 = TURN + 1;
const LAST_MOVE: u64 = TURN + 2;
const CAPTURED: u64 = TURN + 3;
const PASSES: u64 = TURN + 4;

impl State {
    pub fn new(rules: &Rules, setup: &Setup) -> State {
        let (positions, players, types) = (setup.board.len(), rules.players.len(), rules.piece_types.len());
        let pages = positions.div_ceil(64).max(1);
        let Setup { partial, last_from, last_to, clock, passes, .. } = *setup;
        let first_counter = players * types;
        let mut is_compared = vec![rules.repetition.includes_reserves; first_counter];
        for (id, counter) in rules.counter_names.ids().zip(&rules.counters) {
            is_compared
                .extend(counter.slots.clone().map(|_| rules.repetition.includes_counters.contains(&id)));
        }
        let cell = |&(owner, piece): &(Player, PieceType)| Cell::from(Occupant::new(rules, owner, piece));
        let mut state = State {
            header: Header {
                turn: setup.turn as u32,
                partial,
                last_from,
                last_to,
                clock,
                passes,
                ..Header::default()
            },
            cells: std::iter::repeat_n(Cell::EMPTY, positions).chain([Cell::OFF_BOARD]).collect(),
            salts: (0..=positions + is_compared.len()).map(|place| key_of(place as u64, 0) | 1).collect(),
            sets: vec![0; (2 + players + types) * pages],
            pages,
            players,
            tallies: vec![0; is_compared.len() + if rules.options.stacks { 1 + positions } else { 0 }],
            first_counter,
            first_link: is_compared.len(),
            layers: Layers::default(),
            is_compared,
            past_turns: Vec::new(),
            journal: Vec::new(),
            tally_journal: Vec::new(),
            captured: setup.captured.iter().map(cell).collect(),
            chain: Vec::new(),
            history: History::default(),
        };
        for (pos, occupant) in setup.pieces() {
            if rules.options.stacks {
                setup.stack(pos).for_each(|layer| state.push::<General>(pos, layer.into()));
            } else {
                state.put::<General>(pos, occupant.into());
            }
        }
        for (&(owner, piece), &count) in &setup.reserves {
            state.set_reserve(owner, piece, count);
        }
        for (slot, &value) in setup.counters.iter().enumerate() {
            state.set_counter(slot as u16, value);
        }
        state
    }

    pub fn to_setup(&self) -> Setup {
        let Header { turn, partial, last_from, last_to, clock, passes, .. } = self.header;
        let (reserves, counters) = self.tallies[..self.first_link].split_at(self.first_counter);
        let beneath = |pos: Pos| {
            let mut buried: Vec<Occupant> =
                self.layers.cells(self.link(pos)).filter_map(Cell::occupant).collect();
            buried.reverse();
            (!buried.is_empty()).then_some((pos, buried))
        };
        let held = reserves.iter().enumerate().filter(|(_, count)| **count > 0);
        let kind = |slot: usize| (Player::new(slot % self.players), PieceType::new(slot / self.players));
        Setup {
            board: self.cells[..self.cells.len() - 1].iter().map(|cell| cell.occupant()).collect(),
            beneath: (0..self.tallies.len().saturating_sub(self.first_link + 1))
                .map(Pos::new)
                .filter_map(beneath)
                .collect(),
            reserves: held.map(|(slot, &count)| (kind(slot), count as u32)).collect(),
            counters: counters.to_vec(),
            clock,
            passes,
            turn: turn as usize,
            partial,
            captured: self.captured_this_turn().iter().map(|cell| (cell.owner(), cell.piece())).collect(),
            last_from,
            last_to,
        }
    }

    #[inline(always)]
    pub fn cell(&self, pos: Pos) -> Cell {
        self.cells[pos.index()]
    }

    #[inline(always)]
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    #[inline(always)]
    pub fn pages<S: Shape>(&self) -> usize {
        if S::PAGES == 0 { self.pages } else { S::PAGES }
    }

    #[inline(always)]
    fn slot<S: Shape>(&self, set: usize, page: usize) -> usize {
        set * self.pages::<S>() + S::page(page)
    }

    #[inline(always)]
    pub fn occupied<S: Shape>(&self, page: usize) -> u64 {
        self.sets[self.slot::<S>(0, page)]
    }

    #[inline(always)]
    pub fn owned<S: Shape>(&self, owner: Player, page: usize) -> u64 {
        self.sets[self.slot::<S>(1 + owner.index(), page)]
    }

    #[inline(always)]
    pub fn typed<S: Shape>(&self, piece: PieceType, page: usize) -> u64 {
        self.sets[self.slot::<S>(2 + self.players + piece.index(), page)]
    }

    #[inline(always)]
    pub fn pieces<S: Shape>(&self, owner: Player, piece: PieceType, page: usize) -> u64 {
        self.owned::<S>(owner, page) & self.typed::<S>(piece, page)
    }

    /// The pieces on the board, of one owner or type where that is given.
    #[inline(always)]
    pub fn count<S: Shape>(&self, owner: Option<Player>, piece: Option<PieceType>) -> u32 {
        let mut count = 0;
        for page in 0..self.pages::<S>() {
            let owned = owner.map_or(self.occupied::<S>(page), |owner| self.owned::<S>(owner, page));
            count += (owned & piece.map_or(u64::MAX, |piece| self.typed::<S>(piece, page))).count_ones();
        }
        count
    }

    #[inline(always)]
    pub fn reserve(&self, owner: Player, piece: PieceType) -> u32 {
        self.tallies[piece.index() * self.players + owner.index()] as u32
    }

    #[inline(always)]
    pub fn set_reserve(&mut self, owner: Player, piece: PieceType, count: u32) {
        self.set_tally(piece.index() * self.players + owner.index(), count.try_into().unwrap_or(i32::MAX));
    }

    #[inline(always)]
    pub fn counter(&self, slot: u16) -> i32 {
        self.tallies[self.first_counter + slot as usize]
    }

    pub fn set_counter(&mut self, slot: u16, value: i32) {
        self.set_tally(self.first_counter + slot as usize, value);
    }

    #[inline(always)]
    fn set_tally(&mut self, tally: usize, value: i32) {
        let old = std::mem::replace(&mut self.tallies[tally], value);
        self.tally_journal.push((tally as u32, old));
        let salt = self.salts[self.cells.len() + tally];
        let key = |value: i32| fold(value as u64 ^ SCRAMBLE, salt);
        *if self.is_compared[tally] { &mut self.header.board_key } else { &mut self.header.tally_key } ^=
            key(old) ^ key(value);
    }

    /// Puts a piece, or nothing, on a position, and returns what was there.
    #[inline(always)]
    pub fn put<S: Shape>(&mut self, pos: Pos, new: Cell) -> Cell {
        let old = self.replace::<S>(pos, new);
        self.journal.push((pos, old));
        self.header.board_key ^= self.key_change(pos, old, new);
        old
    }

    #[inline(always)]
    fn link(&self, pos: Pos) -> Link {
        self.tallies.get(self.first_link + 1 + pos.index()).map_or(0, |&link| link as Link)
    }

    /// Returns what it was.
    #[inline(always)]
    fn relink(&mut self, tally: usize, link: Link) -> Link {
        let old = std::mem::replace(&mut self.tallies[tally], link as i32);
        self.tally_journal.push((tally as u32, old));
        old as Link
    }

    #[inline(always)]
    fn set_link(&mut self, pos: Pos, link: Link) {
        let old = self.relink(self.first_link + 1 + pos.index(), link);
        let key = |link| self.layers.get(link).map_or(0, |buried| fold(buried.key, self.salts[pos.index()]));
        self.header.board_key ^= key(old) ^ key(link);
    }

    /// Puts a piece on top of a stack.
    #[inline(always)]
    pub fn push<S: Shape>(&mut self, pos: Pos, top: Cell) {
        let (cell, below) = (self.put::<S>(pos, top), self.link(pos));
        if !cell.is_empty() {
            let (count, key) = self.layers.get(below).map_or((0, 0), |buried| (buried.count, buried.key));
            let buried =
                Buried { cell, below, count: count + 1, key: key_of(count.into(), key ^ cell.bits()) };
            let link = self.layers.add(self.tallies[self.first_link] as Link, buried);
            self.relink(self.first_link, link);
            self.set_link(pos, link);
        }
    }

    /// Takes off the top of a stack.
    #[inline(always)]
    pub fn pop<S: Shape>(&mut self, pos: Pos) -> Cell {
        let uncovered = self.layers.get(self.link(pos)).copied();
        uncovered.iter().for_each(|buried| self.set_link(pos, buried.below));
        self.put::<S>(pos, uncovered.map_or(Cell::EMPTY, |buried| buried.cell))
    }

    /// How many of the `top` pieces on a position are of some kind, as a side sees them.
    #[inline]
    pub fn count_layers(&self, pos: Pos, layer: Layer, top: u16, side: Player) -> i32 {
        let (cell, link) = (self.cell(pos), self.link(pos));
        let cells = || std::iter::once(cell).chain(self.layers.cells(link)).take(top.into());
        (match layer {
            _ if cell.is_empty() => 0,
            Layer::Any => self.layers.get(link).map_or(1, |buried| 1 + buried.count as usize).min(top.into()),
            Layer::Friend => cells().filter(|cell| cell.belongs_to(side)).count(),
            Layer::Enemy => cells().filter(|cell| !cell.belongs_to(side)).count(),
            Layer::Piece(piece) => cells().filter(|cell| cell.is(piece)).count(),
        }) as i32
    }

    /// By how much the keys differ with one cell or the other on a position.
    #[inline(always)]
    pub fn key_change(&self, pos: Pos, old: Cell, new: Cell) -> u64 {
        let salt = self.salts[pos.index()];
        fold(old.bits() ^ SCRAMBLE, salt) ^ fold(new.bits() ^ SCRAMBLE, salt)
    }

    /// By how much the keys would differ, were each piece on the image of its position, and of the image of its type.
    #[inline]
    pub fn key_change_of_image(&self, positions: &[Pos], types: &[PieceType]) -> u64 {
        let mut change = 0;
        for page in 0..self.pages {
            for at in members(page, self.occupied::<General>(page)) {
                let cell = self.cell(at);
                let image = cell.changed(Change::piece(types[cell.piece().index()]));
                change ^= self.key_change(at, cell, Cell::EMPTY)
                    ^ self.key_change(positions[at.index()], Cell::EMPTY, image);
            }
        }
        change
    }

    /// What the last move adds to a key, where it matters.
    #[inline(always)]
    pub fn last_move_key(&self) -> u64 {
        let [from, to] = [self.header.last_from, self.header.last_to]
            .map(|pos| pos.map_or(0, |pos| pos.index() as u64 + 1));
        key_of(LAST_MOVE, from << 32 | to)
    }

    /// An empty cell's codes name the sets of occupied positions, so those change, with no branch, just
    /// when one of the two cells is empty.
    #[inline(always)]
    fn replace<S: Shape>(&mut self, pos: Pos, new: Cell) -> Cell {
        let old = std::mem::replace(&mut self.cells[pos.index()], new);
        let ((old_owner, old_piece), (new_owner, new_piece), types) =
            (old.codes(), new.codes(), 1 + self.players);
        let slots = [old_owner, new_owner, types + old_piece, types + new_piece]
            .map(|set| self.slot::<S>(set, page_of(pos)));
        // With a slice, the vector's address and length are not read again after each write.
        let sets = &mut self.sets[..];
        for slot in slots {
            sets[slot] ^= bit_of(pos);
        }
        old
    }

    #[inline(always)]
    pub fn note_captured(&mut self, cell: Cell) {
        self.captured.push(cell);
    }

    #[inline(always)]
    pub fn captured_this_turn(&self) -> &[Cell] {
        &self.captured[self.header.turn_captured as usize..]
    }

    /// The positions that have changed this turn, with what they held. One may come more than once.
    #[inline(always)]
    pub fn touched_this_turn(&self) -> &[(Pos, Cell)] {
        &self.journal[self.header.turn_journal as usize..]
    }

    /// The last so many of those, whichever turn made them.
    #[inline(always)]
    pub fn last_touched(&self, changes: usize) -> &[(Pos, Cell)] {
        &self.journal[self.journal.len() - changes..]
    }

    #[inline(always)]
    pub fn touched_since(&self, before: &Checkpoint) -> &[(Pos, Cell)] {
        &self.journal[before.journal as usize..]
    }

    #[inline(always)]
    pub fn has_tallied_since(&self, before: &Checkpoint) -> bool {
        self.tally_journal.len() > before.tally_journal as usize
    }

    #[inline(always)]
    pub fn begin_turn(&mut self, turn: u32) {
        self.header.turn = turn;
        self.header.partial = None;
        self.header.turn_journal = self.journal.len() as u32;
        self.header.turn_captured = self.captured.len() as u32;
        self.header.turn_chain = self.header.chain;
    }

    /// Notes a step of a chain, and returns whether the chain has been here before, or is so long that it may as well have.
    pub fn chain_has_come_round(&mut self) -> bool {
        self.chain.truncate(self.header.chain as usize);
        let (key, earlier) = (self.state_key(false, false), &self.chain[self.header.turn_chain as usize..]);
        if earlier.len() >= limits::CHAIN_LENGTH || earlier.contains(&key) {
            return true;
        }
        self.chain.push(key);
        self.header.chain += 1;
        false
    }

    /// Adds the position to the history, and returns how often it has now occurred.
    #[inline(always)]
    pub fn record_occurrence(&mut self, key: u64) -> usize {
        let occurrences = self.history.push(key);
        self.header.occurrences = occurrences.try_into().unwrap_or(u16::MAX);
        occurrences
    }

    /// How often the pieces have stood like this as that turn began.
    #[inline(always)]
    pub fn occurrences_at(&self, turn: u32) -> usize {
        self.history.occurrences(self.header.board_key ^ key_of(TURN, turn.into()))
    }

    /// Notes the turn that brought about the position that was last recorded. It made that many `changes`.
    pub fn record_turn(&mut self, mover: Player, gave_check: bool, changes: usize) {
        let (Header { last_from, last_to, .. }, end) = (self.header, self.journal.len() as u32);
        self.past_turns.resize(self.history.len() - 1, None);
        self.past_turns.push(Some(PastTurn {
            mover,
            gave_check,
            last_from,
            last_to,
            changes: (end - changes as u32, end),
        }));
    }

    /// The turns since this position first arose.
    pub fn cycle(&self) -> impl DoubleEndedIterator<Item = &PastTurn> {
        let turns = self.history.first_occurrence_of_last() + 1..self.history.len();
        self.past_turns.get(turns).unwrap_or_default().iter().flatten()
    }

    /// Puts the pieces back as they were before a turn. This is a change like any other, which a rewind undoes.
    pub fn reverse(&mut self, turn: &PastTurn) {
        for index in (turn.changes.0..turn.changes.1).rev() {
            let (pos, old) = self.journal[index as usize];
            self.put::<General>(pos, old);
        }
    }

    #[inline(always)]
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            header: self.header,
            journal: self.journal.len() as u32,
            tally_journal: self.tally_journal.len() as u32,
            captured: self.captured.len() as u32,
            history: self.history.len() as u32,
        }
    }

    #[inline(always)]
    pub fn rewind<S: Shape>(&mut self, to: &Checkpoint) {
        while self.journal.len() > to.journal as usize
            && let Some((pos, old)) = self.journal.pop()
        {
            self.replace::<S>(pos, old);
        }
        while self.tally_journal.len() > to.tally_journal as usize
            && let Some((slot, old)) = self.tally_journal.pop()
        {
            self.tallies[slot as usize] = old;
        }
        self.captured.truncate(to.captured as usize);
        self.history.truncate(to.history as usize);
        self.header = to.header;
    }

    /// A hash of all that code can read, by which its answers are remembered.
    #[inline(always)]
    pub fn fingerprint(&self) -> u64 {
        let Header { last_from, last_to, passes, clock, board_key, tally_key, .. } = self.header;
        let [from, to] = [last_from, last_to].map(|pos| pos.map_or(0, |pos| pos.index() as u64 + 1));
        let rest = from << 48 | to << 32 | u64::from(passes) << 16 | u64::from(clock);
        board_key ^ tally_key ^ fold(rest ^ SCRAMBLE, 0xd6e8_feb8_6659_fd93)
    }

    /// What repetition compares: the pieces on the board, the turn, and any tallies that the rules add.
    #[inline(always)]
    pub fn repetition_key(&self) -> u64 {
        self.header.board_key ^ key_of(TURN, self.header.turn.into())
    }

    /// Adds all else that decides the moves and goals, but for the clock.
    #[inline]
    pub fn state_key(&self, reads_last_move: bool, reads_captures: bool) -> u64 {
        let code = |index: Option<usize>| index.map_or(0, |index| index as u64 + 1);
        let mut key =
            self.repetition_key() ^ self.header.tally_key ^ key_of(PASSES, self.header.passes.into());
        if let Some(Partial { at, move_type }) = self.header.partial {
            key ^= key_of(PARTIAL, code(move_type.map(Id::index)) << 32 | code(at.map(Id::index)));
        }
        if reads_last_move {
            key ^= self.last_move_key();
        }
        if reads_captures {
            for cell in self.captured_this_turn().iter() {
                key = key.wrapping_add(key_of(
                    CAPTURED,
                    (cell.owner().index() << 16 | cell.piece().index()) as u64,
                ));
            }
        }
        key
    }
}
