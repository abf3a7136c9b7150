//! What all the games of a playtest share.

use std::sync::Arc;

use zrf_ai::Knowledge;
use zrf_ai::Weights;
use zrf_game::{Error, Game};
use zrf_package::Store;
use zrf_rules::Player;

use crate::contender::Agent;
use crate::contender::Learnt;
use crate::engines::Briefing;
use crate::opening::Openings;
use crate::tally::Seating;
use crate::{Contender, Harness, Playtest};

pub(crate) struct Tournament<'a> {
    pub playtest: &'a Playtest,
    pub harness: Harness<'a>,
    pub start: &'a Game,
    /// By seat.
    pub players: Vec<Player>,
    /// Equal players who changed seats would only play the same game again.
    rotates: bool,
    /// By contender, for each `ai`.
    pub studies: Vec<Option<Arc<Knowledge>>>,
    pub openings: Option<Openings<'a>>,
    /// If an engine plays.
    pub briefing: Option<Briefing>,
}

impl<'a> Tournament<'a> {
    pub fn new(
        playtest: &'a Playtest,
        start: &'a Game,
        harness: Harness<'a>,
    ) -> Result<Tournament<'a>, Error> {
        start.check_playable()?;
        let study = |contender: &Contender| {
            let Agent::Ai(ai) = &contender.agent else { return Ok(None) };
            let knowledge = Knowledge::study(
                start.machine(),
                ai.hints.as_ref().unwrap_or(&start.rules().hints).clone(),
                None,
            );
            Ok(Some(Arc::new(match &ai.learnt {
                Learnt::Found => knowledge.with_learnt(start)?,
                Learnt::File(path) => {
                    knowledge.with_weights(Some(Weights::from_file(&Store::default().read(path)?, start)?))
                }
                Learnt::These(weights) => knowledge.with_weights(weights.clone()),
            })))
        };
        let turns = playtest.opening_turns();
        let openings =
            (turns > 0).then(|| Openings::new(start.machine(), turns, playtest.move_time(), harness.stop));
        let has_engines = playtest.contenders.iter().any(Contender::is_engine);
        Ok(Tournament {
            playtest,
            harness,
            start,
            players: start.rules().contestants(),
            rotates: playtest.rotates && playtest.is_match(),
            studies: playtest.contenders.iter().map(study).collect::<Result<_, Error>>()?,
            openings: openings.transpose().map_err(|fault| start.fault(fault))?,
            briefing: has_engines.then(|| Briefing::new(playtest, start)).transpose()?,
        })
    }

    /// Which round a game belongs to, and who sits where in it.
    pub fn seating(&self, number: u64) -> (u64, Seating) {
        let seats = self.players.len();
        match self.rotates {
            true => (number / seats as u64, Seating { seats, shift: (number % seats as u64) as usize }),
            false => (number, Seating { seats, shift: 0 }),
        }
    }
}
