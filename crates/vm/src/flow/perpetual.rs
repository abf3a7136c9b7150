//! Repetitions that one player forces, by checking or by chasing a piece.

use smallvec::SmallVec;
use zrf_rules::goal::Chase;
use zrf_rules::{Player, Pos};

use crate::fault::Result;
use crate::list::MoveList;
use crate::moves::{MoveTypes, victims};
use crate::runner::{Request, Runner};
use crate::shape::General;
use crate::state::PastTurn;
use crate::{Action, Move};

#[derive(Clone, Copy, PartialEq, Eq)]
struct Threat {
    attacker: Pos,
    victim: Pos,
}

impl Runner<'_, General> {
    /// Whether the player, and nobody else, gave check with every move since this position first arose.
    pub(super) fn checks_perpetually(&self, player: Player) -> bool {
        let mut others = self.program.player(player).opponents.iter();
        self.has_checked_throughout(player) && !others.any(|&other| self.has_checked_throughout(other))
    }

    fn has_checked_throughout(&self, player: Player) -> bool {
        let mut own = self.state.cycle().filter(|turn| turn.mover == player).peekable();
        own.peek().is_some() && own.all(|turn| turn.gave_check)
    }

    /// The same for chasing one piece. Perpetual check by anyone comes first.
    pub(super) fn chases_perpetually(&mut self, chase: Chase, player: Player) -> Result<bool> {
        if self.has_checked_throughout(player) || !self.has_chased_throughout(chase, player)? {
            return Ok(false);
        }
        for &other in &self.program.player(player).opponents {
            if self.has_checked_throughout(other) || self.has_chased_throughout(chase, other)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Goes back through the turns, following the pieces on which each of the player's made a new threat.
    fn has_chased_throughout(&mut self, chase: Chase, player: Player) -> Result<bool> {
        let turns: SmallVec<[PastTurn; 8]> = self.state.cycle().rev().copied().collect();
        let now = self.state.checkpoint();
        let mut chased: Option<Vec<Pos>> = None;
        for turn in turns {
            let earlier = |at: Pos| if turn.last_to == Some(at) { turn.last_from.unwrap_or(at) } else { at };
            if turn.mover != player {
                self.state.reverse(&turn);
                chased.iter_mut().flatten().for_each(|at| *at = earlier(*at));
                continue;
            }
            let mut threats = self.threats(chase, player)?;
            threats.retain(|threat| chased.as_ref().is_none_or(|chased| chased.contains(&threat.victim)));
            if !threats.is_empty() {
                self.state.reverse(&turn);
                let old = self.threats(chase, player)?;
                threats.retain(|&threat| {
                    !old.contains(&Threat { attacker: earlier(threat.attacker), ..threat })
                });
            }
            chased = Some(threats.iter().map(|threat| threat.victim).collect());
            if threats.is_empty() {
                break;
            }
        }
        self.rewind(&now);
        Ok(chased.is_some_and(|chased| !chased.is_empty()))
    }

    /// The captures by which the player would gain, if it were their turn.
    fn threats(&mut self, chase: Chase, player: Player) -> Result<Vec<Threat>> {
        let mut threats = Vec::new();
        for (threat @ Threat { attacker, victim }, capture) in self.captures(player)? {
            let (own, other) = (self.state.cell(attacker), self.state.cell(victim));
            let worth = self.evaluate(chase.worth, other.owner(), victim)?;
            if worth <= 0 || self.evaluate(chase.chaser, player, attacker)? == 0 {
                continue;
            }
            // A piece that attacks its like offers an exchange.
            let gains = worth > self.evaluate(chase.worth, player, attacker)?
                || !(own.piece() == other.piece() && self.can_take(other.owner(), Some(victim), attacker)?
                    || self.is_answered(player, capture.actions(), other.owner())?);
            threats.extend(gains.then_some(threat));
        }
        Ok(threats)
    }

    fn is_answered(&mut self, player: Player, capture: &[Action], defender: Player) -> Result<bool> {
        let before = self.state.checkpoint();
        self.apply(player, capture);
        let is_answered = match self.state.header.last_to {
            Some(at) => self.can_take(defender, None, at)?,
            None => false,
        };
        self.rewind(&before);
        Ok(is_answered)
    }

    /// Whether the player can take on `victim` without being left in check, with any piece or with that on `from`.
    fn can_take(&mut self, player: Player, from: Option<Pos>, victim: Pos) -> Result<bool> {
        for (threat, capture) in self.captures(player)? {
            if threat.victim == victim && from.is_none_or(|from| from == threat.attacker) {
                let before = self.state.checkpoint();
                self.apply(player, capture.actions());
                let is_legal = !self.in_check(player)?;
                self.rewind(&before);
                if is_legal {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn captures(&mut self, player: Player) -> Result<Vec<(Threat, Move)>> {
        let (mut list, mut captures): (MoveList, _) = (self.scratch.take_list(), Vec::new());
        self.generate_in_batches(&Request::new(player, MoveTypes::only(None)), &mut list)?;
        list.spell_out();
        for &handle in &list.handles {
            let actions = self.actions(&list, handle);
            let Some(&Action::Shift { from: attacker, .. }) = actions.first() else { continue };
            for victim in victims(actions) {
                let cell = self.state.cell(victim);
                if !cell.is_empty() && !cell.belongs_to(player) {
                    captures.push((Threat { attacker, victim }, Move::new(actions)));
                }
            }
        }
        self.scratch.return_list(list);
        Ok(captures)
    }
}
