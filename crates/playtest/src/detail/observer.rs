//! Goes through a game once it is over, so that no player's clock pays for it.

use std::hash::Hasher;

use fnv::FnvHasher;
use zrf_game::Error;
use zrf_rules::{Id, PieceType, Player};
use zrf_vm::{Action, Fault, Machine, Move, Moves, victims};

use super::inventory::Index;
use super::{Counts, Inventory};
use crate::record::{End, Record};

pub(crate) struct Observer<'a> {
    index: &'a Index,
    /// At the start, between games.
    machine: Machine,
    players: Vec<Player>,
    legal: Moves,
    /// In any game so far. Finding a move's block is slow, so only those that are still missing are tried.
    was_played: Vec<bool>,
}

impl<'a> Observer<'a> {
    pub fn new(inventory: &'a Inventory, start: &Machine) -> Observer<'a> {
        Observer {
            index: &inventory.index,
            machine: start.clone(),
            players: start.rules().contestants(),
            legal: Moves::default(),
            was_played: vec![false; inventory.moves.len()],
        }
    }

    pub fn review(&mut self, record: &Record, counts: &mut Counts) -> Result<(), Error> {
        let before = self.machine.moves_played();
        let replayed = self.replay(&record.moves, counts);
        self.machine.undo_to(before);
        replayed.map_err(|fault| record.game.fault(fault))?;
        counts.was_played.clone_from(&self.was_played);
        if let End::ByTheRules(_) = record.end
            && let Some(goal) = zrf_explain::deciding_condition(&record.game)?
        {
            counts.goals[goal] += 1;
        }
        Ok(())
    }

    fn replay(&mut self, moves: &[Move], counts: &mut Counts) -> Result<(), Fault> {
        let (mut hasher, mut is_seen) = (FnvHasher::default(), vec![false; self.index.pieces.len()]);
        self.machine.setup().pieces().for_each(|(_, found)| is_seen[found.piece.index()] = true);
        for (number, chosen) in moves.iter().enumerate() {
            if !self.machine.is_up_to_dice() {
                self.machine.generate(&mut self.legal)?;
                counts.count_choice(number, self.legal.len() as u64);
            }
            self.count_effects(chosen, counts);
            self.find_blocks(chosen)?;
            self.machine.play(chosen)?;
            let arrivals = self.machine.last_changes().filter_map(|at| self.machine.at(at));
            arrivals.for_each(|found| is_seen[found.piece.index()] = true);
            hasher.write(&chosen.key().to_le_bytes());
        }
        counts.count_game(hasher.finish());
        let seen = self
            .index
            .pieces
            .iter()
            .zip(is_seen)
            .filter_map(|(&piece, is_seen)| if is_seen { piece } else { None });
        seen.for_each(|piece| counts.pieces[piece].games += 1);
        Ok(())
    }

    fn count_effects(&self, chosen: &Move, counts: &mut Counts) {
        let (machine, index, turn) = (&self.machine, self.index, self.machine.turn());
        let Some((from, to)) = chosen.key_segment() else { return };
        let mover = match chosen.actions()[0] {
            Action::Drop { piece, .. } => Some(piece),
            _ => from.and_then(|from| machine.at(from)).map(|found| found.piece),
        };
        let mover = mover.and_then(|piece| index.pieces[piece.index()]);
        mover.inspect(|&mover| counts.pieces[mover].moves += 1);
        let seat = self.players.iter().position(|&player| player == turn.actor);
        seat.zip(index.places[to.index()]).inspect(|&(seat, place)| counts.arrivals[seat][place] += 1);

        let mut struck: Vec<_> = victims(chosen.actions()).collect();
        struck.sort_unstable();
        struck.dedup();
        for at in struck {
            // Replacing a marker, or a piece of one's own, is book-keeping.
            let victim = machine
                .at(at)
                .filter(|found| found.owner != turn.side && self.players.contains(&found.owner));
            if let (Some(victim), Some(place)) =
                (victim.and_then(|found| index.pieces[found.piece.index()]), index.places[at.index()])
            {
                counts.pieces[victim].is_taken += 1;
                counts.captures[place] += 1;
                mover.inspect(|&mover| counts.pieces[mover].takes += 1);
            }
        }
    }

    /// Marks each block that makes this move.
    fn find_blocks(&mut self, chosen: &Move) -> Result<(), Fault> {
        if chosen.is_pass() || !self.was_played.contains(&false) {
            return Ok(());
        }
        let (rules, turn) = (self.machine.rules(), self.machine.turn());
        let only = self.machine.partial().map_or(turn.move_type, |partial| partial.move_type);
        let has_missing = |piece: PieceType| {
            let blocks = rules.piece(piece).moves.iter().chain(&rules.piece(piece).drops);
            (blocks.zip(&self.index.moves[piece.index()]))
                .any(|(block, &entry)| !self.was_played[entry] && (only.is_none() || only == block.move_type))
        };
        for run in self.machine.inspect().runs_of(turn.side, has_missing)? {
            if run.moves.iter().any(|made| effects(made) == effects(chosen)) {
                let earlier = if run.is_drop { rules.piece(run.piece).moves.len() } else { 0 };
                self.was_played[self.index.moves[run.piece.index()][earlier + run.block]] = true;
            }
        }
        Ok(())
    }
}

/// Whether a chain goes on is not for the block alone to say.
fn effects(chosen: &Move) -> &[Action] {
    &chosen.actions()[..chosen.actions().len() - usize::from(chosen.is_partial())]
}
