//! A sample of the positions that fit what one player has seen. It follows the game from its start: each position
//! goes on by a move that leads to the next view, and one that has no such move is replaced or mended.

use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use zrf_rules::Player;
use zrf_vm::{Fault, Machine, Program, Setup};

use super::mend::mend;
use crate::random::Generator;

const WORLDS: usize = 24;
/// Moves of chance that may set the board up.
const LONGEST_SET_UP: usize = 2000;

pub(crate) struct Belief {
    player: Player,
    seed: u64,
    views: Vec<Setup>,
    worlds: Vec<Machine>,
}

impl Belief {
    pub fn new(player: Player, seed: u64) -> Belief {
        Belief { player, seed, views: Vec::new(), worlds: Vec::new() }
    }

    /// The positions that fit some views, which are never none. Earlier calls save time, and change nothing.
    pub fn follow(&mut self, program: &Arc<Program>, views: &[Setup]) -> Result<&[Machine], Fault> {
        if !views.starts_with(&self.views) {
            self.views.clear();
        }
        for view in &views[self.views.len()..] {
            let generator = &mut Generator::seed_from_u64(self.seed ^ self.views.len() as u64);
            self.worlds = match self.views.is_empty() {
                true => {
                    (0..WORLDS).map(|_| self.first(program, view, generator)).collect::<Result<_, _>>()?
                }
                false => self.next(view, generator)?,
            };
            self.views.push(view.clone());
        }
        Ok(&self.worlds)
    }

    /// Of a position that was set up by hand, the hidden part is taken to be as the game begins.
    fn first(
        &self,
        program: &Arc<Program>,
        view: &Setup,
        generator: &mut Generator,
    ) -> Result<Machine, Fault> {
        let mut world = Machine::new(program.clone());
        while world.is_up_to_dice()
            && world.turn_index() != view.turn
            && world.moves_played() < LONGEST_SET_UP
        {
            let Some(chosen) = world.weighted_moves()?.choose(generator).cloned() else { break };
            world.play(&chosen)?;
        }
        Ok(mended(&world, self.player, view, generator))
    }

    fn next(&self, view: &Setup, generator: &mut Generator) -> Result<Vec<Machine>, Fault> {
        let mut steps = Vec::new();
        for world in &self.worlds {
            steps.push(self.step(world.clone(), view, generator)?);
        }
        // Pieces that are only face down can change places, which keeps the sample varied.
        let has_fog = self.worlds[0].rules().hiding.as_ref().is_some_and(|hiding| hiding.positions.is_some());
        let fitting: Vec<usize> = (0..steps.len()).filter(|&index| has_fog && steps[index].1).collect();
        let settle = |(world, fits): (Machine, bool)| match fitting.choose(generator) {
            _ if fits => Ok(world),
            Some(&other) => Ok(self.step(self.worlds[other].clone(), view, generator)?.0),
            None => Ok(mended(&world, self.player, view, generator)),
        };
        steps.into_iter().map(settle).collect()
    }

    /// Plays the move that comes nearest to a view, and says whether it gets there.
    fn step(
        &self,
        mut world: Machine,
        view: &Setup,
        generator: &mut Generator,
    ) -> Result<(Machine, bool), Fault> {
        let mut moves = if world.is_up_to_dice() { world.weighted_moves()? } else { world.legal_moves()? };
        moves.shuffle(generator);
        let (mut nearest, mut least) = (None, usize::MAX);
        for chosen in &moves {
            world.play(chosen)?;
            // Working out a view is slow, and what is in plain sight rules out most moves.
            if plain_differences(&world, view) < least {
                let distance = differences(&world.view(Some(self.player))?, view);
                (nearest, least) = if distance < least { (Some(chosen), distance) } else { (nearest, least) };
            }
            world.undo();
            if least == 0 {
                break;
            }
        }
        nearest.into_iter().try_for_each(|chosen| world.play(chosen))?;
        Ok((world, least == 0))
    }
}

fn mended(world: &Machine, player: Player, view: &Setup, generator: &mut Generator) -> Machine {
    Machine::from_setup(
        world.program().clone(),
        &mend(world.rules(), &world.setup(), player, view, generator),
    )
}

fn plain_differences(world: &Machine, view: &Setup) -> usize {
    let rules = world.rules();
    let is_plain = |at: &_| view.at(*at).is_none_or(|it| !rules.is_stand_in(it.piece));
    rules.board.positions.ids().filter(is_plain).filter(|&at| world.at(at) != view.at(at)).count()
}

fn differences(a: &Setup, b: &Setup) -> usize {
    a.board.iter().zip(&b.board).filter(|(a, b)| a != b).count() + usize::from(a != b)
}
