//! Ways to turn or mirror the board, perhaps with the sides exchanged, under which random games go the same way.
//! That proves nothing, but it is enough to make one position teach of its images.

use rand::seq::IndexedRandom;
use rustc_hash::FxHashMap;
use zrf_rules::{Holder, Id, Player, Pos, Rules};
use zrf_vm::{Fault, Machine, Move, Occupant, Setup};

use super::inputs::{Inputs, Number};
use crate::random::Generator;

const GAMES: usize = 6;
const LONGEST_GAME: usize = 300;

pub(super) struct Symmetry {
    positions: Vec<Pos>,
    /// The players who change sides.
    pub exchanged: Option<[Player; 2]>,
}

impl Symmetry {
    /// The first of them changes nothing.
    pub fn all(start: &Machine, generator: &mut Generator) -> Vec<Symmetry> {
        let rules = start.rules();
        let sides = [None, rules.contestants().try_into().ok()];
        let candidates = rules.board.images_of_grid().flat_map(|positions| {
            sides.map(|exchanged| Symmetry { positions: positions.clone(), exchanged })
        });
        let mut holds =
            |symmetry: &Symmetry| (0..GAMES).all(|_| symmetry.holds_in_a_game(start, generator) == Ok(true));
        candidates.enumerate().filter(|(index, it)| *index == 0 || holds(it)).map(|(_, it)| it).collect()
    }

    fn at(&self, pos: Pos) -> Pos {
        self.positions[pos.index()]
    }

    fn player(&self, player: Player) -> Player {
        match self.exchanged {
            Some([first, second] | [second, first]) if first == player => second,
            _ => player,
        }
    }

    /// The sides change by half a round. A turn before the rounds begin has no image then.
    pub fn turn(&self, rules: &Rules, turn: usize) -> Option<usize> {
        let round = rules.turns.len() - rules.repeat_from;
        match self.exchanged {
            None => Some(turn),
            Some(_) => Some(rules.repeat_from + (turn.checked_sub(rules.repeat_from)? + round / 2) % round),
        }
    }

    fn slot(&self, rules: &Rules, slot: usize) -> usize {
        let counter = &rules.counters[rules.counters.partition_point(|counter| counter.slots.end <= slot)];
        let offset = slot - counter.slots.start;
        counter.slots.start
            + match counter.holder {
                Holder::Game => 0,
                Holder::Player => self.player(Player::new(offset)).index(),
                Holder::Position => self.at(Pos::new(offset)).index(),
            }
    }

    /// By input, its image.
    pub fn of_inputs(&self, rules: &Rules, inputs: &Inputs) -> Vec<u16> {
        let (kinds, mut images) = (inputs.kinds, Vec::new());
        for kind in kinds.all() {
            let image = kinds.of(self.player(kinds.owner(kind)), kinds.piece(kind));
            images.extend(self.positions.iter().filter_map(|&at| inputs.of_piece(image, at)));
        }
        let indexes: FxHashMap<Number, usize> = inputs.numbers.iter().copied().zip(0..).collect();
        for number in &inputs.numbers {
            let image = match *number {
                Number::Reserve(owner, piece) => Number::Reserve(self.player(owner), piece),
                Number::Counter(slot) => Number::Counter(self.slot(rules, slot)),
                Number::Buried(owner, at) => Number::Buried(self.player(owner), self.at(at)),
            };
            images.extend(inputs.rows_of_number(indexes[&image]));
        }
        images.into_iter().map(|row| row as u16).collect()
    }

    fn of_setup(&self, rules: &Rules, setup: &Setup) -> Option<Setup> {
        let mut image =
            Setup { turn: self.turn(rules, setup.turn)?, clock: setup.clock, ..Setup::empty(rules) };
        for (at, _) in setup.pieces() {
            setup.stack(at).for_each(|it| {
                image.land(rules, self.at(at), Occupant { owner: self.player(it.owner), ..it })
            });
        }
        setup
            .reserves
            .iter()
            .for_each(|(&(owner, piece), &count)| image.add_to_reserve(self.player(owner), piece, count));
        setup
            .counters
            .iter()
            .enumerate()
            .for_each(|(slot, &value)| image.counters[self.slot(rules, slot)] = value);
        Some(image)
    }

    fn holds_in_a_game(&self, start: &Machine, generator: &mut Generator) -> Result<bool, Fault> {
        let (rules, mut real) = (start.rules(), start.clone());
        while real.turn_index() < rules.repeat_from && real.moves_played() < LONGEST_GAME {
            let Some(chosen) = real.weighted_moves()?.choose(generator).cloned() else { break };
            real.play(&chosen)?;
        }
        let Some(image) = self.of_setup(rules, &real.setup()) else { return Ok(false) };
        let mut image = Machine::from_setup(start.program().clone(), &image);
        for _ in 0..LONGEST_GAME {
            let (moves, images) = (real.legal_moves()?, image.legal_moves()?);
            if moves.len() != images.len() {
                return Ok(false);
            }
            let Some(chosen) = moves.choose(generator) else { break };
            real.play(chosen)?;
            if !self.follows(&mut image, &images, chosen, &real)? {
                return Ok(false);
            }
        }
        let (player, ends) = (rules.contestants()[0], [real.outcome()?, image.outcome()?]);
        Ok(ends[0].map(|it| it.verdict(player)) == ends[1].map(|it| it.verdict(self.player(player))))
    }

    /// Plays the image of a move that has led to `real`, if there is one.
    fn follows(
        &self,
        image: &mut Machine,
        moves: &[Move],
        chosen: &Move,
        real: &Machine,
    ) -> Result<bool, Fault> {
        let Some(wanted) = self.of_setup(real.rules(), &real.setup()) else { return Ok(false) };
        let segment = chosen.key_segment().map(|(from, to)| (from.map(|from| self.at(from)), self.at(to)));
        for candidate in moves.iter().filter(|candidate| candidate.key_segment() == segment) {
            image.play(candidate)?;
            let found = image.setup();
            if (found.board, found.counters, found.turn)
                == (wanted.board.clone(), wanted.counters.clone(), wanted.turn)
            {
                return Ok(true);
            }
            image.undo();
        }
        Ok(false)
    }
}
