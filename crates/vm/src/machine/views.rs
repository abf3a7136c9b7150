//! Positions and moves as a player sees them, in a game with hidden information. In any other game all is seen.

use zrf_rules::{Player, Pos, Rules};

use super::Machine;
use crate::board::Setup;
use crate::fault::Fault;
use crate::moves::{Action, Move, Offer, Word};
use crate::play::sight;

impl Machine {
    /// What a player sees, with stand-ins for the rest. Nobody, or a random player, sees what all the contestants do.
    pub fn view(&mut self, viewer: Option<Player>) -> Result<Setup, Fault> {
        let contestants = &self.program.game.endings.contestants;
        let viewers =
            viewer.filter(|it| contestants.contains(it)).map_or_else(|| contestants.clone(), |it| vec![it]);
        look!(self, with_general_vm, |vm| sight::view(vm, &viewers))
    }

    /// The legal moves, in an order that tells nothing of what is hidden.
    pub fn offers(&mut self) -> Result<Vec<Offer>, Fault> {
        let is_masked = self.rules().hiding.is_some() && !self.is_up_to_dice();
        let offer = |real: Move| Offer { seen: if is_masked { foreseen(&real) } else { real.clone() }, real };
        let mut offers: Vec<Offer> = self.legal_moves()?.into_iter().map(offer).collect();
        if is_masked {
            offers.sort_by(|a, b| (a.seen.is_pass(), &a.seen).cmp(&(b.seen.is_pass(), &b.seen)));
            // Where the rules give a choice between effects, the player has to see them.
            for alike in offers.chunk_by_mut(|a, b| a.seen == b.seen).filter(|alike| alike.len() > 1) {
                alike.iter_mut().for_each(|offer| offer.seen = offer.real.clone());
            }
        }
        Ok(offers)
    }

    /// What a player sees of a legal move that is about to be played. `None` if that is nothing.
    pub fn witness(&mut self, chosen: &Move, viewer: Option<Player>) -> Result<Option<Move>, Fault> {
        if self.rules().hiding.is_none() || chosen.is_pass() {
            return Ok(Some(chosen.clone()));
        }
        if viewer == Some(self.turn().actor) && !self.is_up_to_dice() {
            let offer = self.offers()?.into_iter().find(|offer| offer.real == *chosen);
            return Ok(Some(offer.map_or_else(|| foreseen(chosen), |offer| offer.seen)));
        }
        let before = self.view(viewer)?;
        self.play(chosen)?;
        let after = self.view(viewer);
        self.undo();
        Ok(witnessed(self.rules(), chosen, &before, &after?))
    }
}

/// A move without the effects that hidden things may decide.
fn foreseen(real: &Move) -> Move {
    let destination = real.key_segment().map(|(_, to)| to);
    let is_chosen = |action: &Action| match *action {
        Action::Name(_) | Action::Lift { .. } | Action::Put { .. } => true,
        Action::Promote { at, .. } | Action::ChangeType { at, .. } => Some(at) == destination,
        _ => action.segment().is_some(),
    };
    Move::new(Vec::from_iter(real.actions().iter().copied().filter(is_chosen)))
}

/// Another's move is seen if its piece can be followed from start to end. A name is heard by all who see its positions.
fn witnessed(rules: &Rules, real: &Move, before: &Setup, after: &Setup) -> Option<Move> {
    let unseen = rules.hiding.as_ref()?.unseen;
    let is_seen = |view: &Setup, at: Pos| view.at(at).is_none_or(|it| it.piece != unseen);
    let shown = |at: Pos| after.at(at).filter(|it| it.piece != unseen);
    let first = match *real.actions().first()? {
        first @ (Action::Shift { from, to } | Action::Copy { from, to }) => {
            Some((is_seen(before, from) && is_seen(after, to)).then_some(first)?)
        }
        Action::Drop { to, .. } => Some(Action::Drop { piece: shown(to)?.piece, to }),
        Action::Create { at, .. } if !real.has_name() => {
            shown(at).map(|it| Action::Create { owner: it.owner, piece: it.piece, at })
        }
        _ => None,
    };
    let is_heard = real.actions().iter().all(|action| match *action {
        Action::Name(Word::Position(at)) => is_seen(before, at) || is_seen(after, at),
        _ => true,
    });
    let name = real.actions().iter().copied().filter(|action| is_heard && matches!(action, Action::Name(_)));
    Some(Move::new(Vec::from_iter(first.into_iter().chain(name)))).filter(|seen| !seen.is_pass())
}
