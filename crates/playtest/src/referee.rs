//! One game between any contenders.

use std::collections::VecDeque;
use std::time::Instant;

use zrf_ai::{Opponent, Settings};
use zrf_game::{Error, Game};
use zrf_notation::Dialect;
use zrf_syntax::excerpt;
use zrf_vm::Move;
use zrf_vm::TurnCount;

use crate::chance::{Dice, Purpose, derived, new_seed};
use crate::clock::Clock;
use crate::contender::Protocol;
use crate::contender::{Agent, Ai};
use crate::dice;
use crate::engines::{self, Link, Question};
use crate::engines::{Engine, Halt, Transcript};
use crate::record::{End, Record};
use crate::tournament::Tournament;

/// Runs one game after another.
pub(crate) struct Referee<'a> {
    tournament: &'a Tournament<'a>,
    /// By contender. An engine is started when it is first needed, and again after it has forfeited.
    engines: Vec<Option<Box<dyn Engine + 'a>>>,
}

/// A game under way.
struct Table {
    game: Game,
    /// If an engine plays.
    transcript: Option<Transcript>,
    /// Both by contender.
    opponents: Vec<Option<Opponent>>,
    clocks: Vec<Option<Clock>>,
}

impl<'a> Referee<'a> {
    pub fn new(tournament: &'a Tournament<'a>) -> Referee<'a> {
        Referee { tournament, engines: tournament.players.iter().map(|_| None).collect() }
    }

    /// `None` if it was interrupted.
    pub fn play(&mut self, number: u64) -> Result<Option<Record>, Error> {
        let (tournament, playtest) = (self.tournament, self.tournament.playtest);
        let (round, seating) = tournament.seating(number);
        let opening = (tournament.openings.as_ref())
            .map(|openings| openings.draw(&mut dice(derived(playtest.seed, Purpose::Openings), round)));
        let opening = opening.transpose().map_err(|fault| tournament.start.fault(fault))?;
        let (mut chosen, mut moves) = (VecDeque::from(opening.unwrap_or_default()), Vec::new());
        let mut dice = dice(playtest.seed, number);
        let mut table = self.lay_table(&mut dice);
        let mut count = TurnCount::default();
        let end = loop {
            if tournament.harness.is_stopped() {
                return Ok(None);
            }
            let has_room = (moves.len() as u64) < playtest.max_moves;
            if chosen.is_empty() && has_room {
                let actor = table.game.machine().turn().actor;
                let seat = tournament.players.iter().position(|&player| player == actor);
                let contender = seat.map(|seat| seating.contender(seat));
                let seat = seat.unwrap_or_default();
                match self.choose(contender, &mut table, &mut dice) {
                    Ok(turn) => chosen.extend(turn),
                    Err(Halt::Resigns) => break End::Resignation { seat },
                    Err(Halt::Forfeits(reason)) => {
                        break End::Forfeit { seat, reason, is_drawn: false };
                    }
                    Err(Halt::OutOfTime) => {
                        let is_drawn = table.game.is_only_one_who_may_win(actor)?;
                        let result = if is_drawn { ", which draws, as nobody else could win" } else { "" };
                        break End::Forfeit { seat, reason: format!("ran out of time{result}"), is_drawn };
                    }
                    Err(Halt::Interrupted) => return Ok(None),
                    Err(Halt::Fails(error)) => return Err(error),
                }
            }
            let Some(next) = chosen.pop_front().filter(|_| has_room) else {
                break table.game.outcome()?.map_or(End::Stopped, End::ByTheRules);
            };
            if !table.game.is_up_to_dice() {
                count.note(table.game.machine().turn().actor);
            }
            match &mut table.transcript {
                Some(transcript) => transcript.play(&mut table.game, next.clone())?,
                None => table.game.play(next.clone())?,
            }
            moves.push(next);
        };
        let first = tournament.players.first().and_then(|&player| end.verdict(0, player));
        for (contender, engine) in self.engines.iter_mut().enumerate() {
            let has_forfeited =
                matches!(end, End::Forfeit { seat, .. } if seating.contender(seat) == contender);
            engine.take_if(|engine| !engine.end_game(first, end.ending()) || has_forfeited);
        }
        // A search that was cut short may have chosen the last move.
        Ok((!tournament.harness.is_stopped()).then_some(Record {
            game: table.game,
            moves,
            turns: count.turns,
            end,
        }))
    }

    fn lay_table(&self, dice: Dice) -> Table {
        let Tournament { playtest, start, studies, briefing, .. } = self.tournament;
        let (mut opponents, mut clocks) = (Vec::new(), Vec::new());
        for (contender, study) in playtest.contenders.iter().zip(studies) {
            let ai = if let Agent::Ai(ai) = &contender.agent { Some(ai) } else { None };
            opponents.push(ai.zip(study.clone()).map(|(ai, study)| {
                Opponent::new(study, Settings { seed: new_seed(dice), ..ai.settings.clone() })
            }));
            let control = playtest.time_control();
            let is_timed = contender.is_engine() || ai.is_some_and(|ai| ai.limit.is_none());
            clocks.push(control.filter(|_| is_timed).map(|control| Clock::new(control, playtest.grace)));
        }
        let transcript = briefing.as_ref().map(|briefing| briefing.history.clone());
        Table { game: (*start).clone(), transcript, opponents, clocks }
    }

    /// The next move or moves, or none if the game is over. Dice are no contender.
    fn choose(&mut self, contender: Option<usize>, table: &mut Table, dice: Dice) -> Result<Vec<Move>, Halt> {
        match contender.map(|index| (index, &self.tournament.playtest.contenders[index].agent)) {
            Some((index, Agent::Ai(ai))) => self.think(index, ai, table),
            Some((index, Agent::Engine(protocol, command))) => {
                self.ask_engine(index, *protocol, command, table)
            }
            _ => Ok(Vec::from_iter(table.game.examine(|machine| machine.random_move(dice))?)),
        }
    }

    fn think(&self, contender: usize, ai: &Ai, table: &mut Table) -> Result<Vec<Move>, Halt> {
        let opponent = table.opponents[contender].as_mut().expect("each ai has been given one");
        let (clock, in_chain) = (&mut table.clocks[contender], table.game.machine().partial().is_some());
        let budget = clock.map_or(ai.budget(), |clock| clock.budget(in_chain));
        let (began, stop) = (Instant::now(), self.tournament.harness.stop);
        let thought = table.game.examine(|machine| opponent.think(machine, budget, stop, &mut |_| ()))?;
        if thought.is_some() && clock.as_mut().is_some_and(|clock| !clock.spend(began.elapsed(), in_chain)) {
            return Err(Halt::OutOfTime);
        }
        Ok(Vec::from_iter(thought.map(|mut thought| thought.line.swap_remove(0))))
    }

    fn ask_engine(
        &mut self,
        contender: usize,
        protocol: Protocol,
        command: &[String],
        table: &mut Table,
    ) -> Result<Vec<Move>, Halt> {
        if table.game.outcome()?.is_some() {
            return Ok(Vec::new());
        }
        let Tournament { playtest, briefing, harness, players, .. } = self.tournament;
        let (Some(briefing), Some(transcript), Some(mut clock)) =
            (briefing, &table.transcript, table.clocks[contender])
        else {
            unreachable!("a game with an engine has a briefing, a transcript and a clock");
        };
        let engine = match &mut self.engines[contender] {
            Some(engine) => engine,
            none => none.insert(engines::start(
                protocol,
                Link::start(&playtest.contenders[contender].name, command, briefing, *harness)?,
            )?),
        };
        let rival = table.clocks[(contender + 1) % players.len()].unwrap_or(clock);
        let is_first = table.game.machine().turn().actor == players[0];
        let (text, time) = engine.ask(Question { transcript, is_first, own: clock, rival })?;
        if !clock.spend(time, false) {
            return Err(Halt::OutOfTime);
        }
        table.clocks[contender] = Some(clock);
        let dialect = [Dialect::XBoard, Dialect::Uci, Dialect::Gtp][protocol as usize];
        let found = table.game.examine(|machine| match dialect.find_turn(machine, &text) {
            Err(zrf_notation::Error::Rules(fault)) => Err(fault),
            found => Ok(found.ok()),
        });
        found?.ok_or_else(|| match dialect.is_well_formed(table.game.rules(), &text) {
            true => Halt::Forfeits(format!("played `{}`, which is not a legal move", excerpt(&text))),
            false => {
                let message = format!(
                    "{} played `{}`, which is no way of writing a move that zrf knows",
                    playtest.contenders[contender].name,
                    excerpt(&text)
                );
                Error::new(message, "--show-protocol prints all that is said".to_owned()).into()
            }
        })
    }
}
