//! What a block can make, as far as its text shows. A playout uses this to run only the code that it draws.

use std::cell::OnceCell;

use zrf_rules::code::{self, Block, Condition, Instruction, Place, Query, Statement, Test};
use zrf_rules::{Direction, Id, Rules};

use super::Source;

/// A bound on the moves of a run that is larger than this is of no use.
const MOST_MOVES: u16 = 500;
/// A longer line is a scan of the board, few of whose positions make a move.
const LONGEST_RAY: usize = 60;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Outline {
    /// Of one run. `None` if there is no telling, or if a run from another start might make the same moves.
    pub most_moves: Option<u16>,
    /// Whether its start must be empty, and next to an enemy.
    pub needs_empty: bool,
    pub needs_enemy_near: bool,
}

/// By direction, the most positions in a line that any player can walk, unless one goes round.
pub(crate) struct Rays<'a>(&'a Rules, Vec<OnceCell<Option<u16>>>);

impl Rays<'_> {
    pub fn new(rules: &Rules) -> Rays<'_> {
        Rays(rules, vec![OnceCell::new(); rules.board.directions.len()])
    }

    /// Of a loop that takes one step each time round, and goes nowhere else.
    fn most_rounds(&self, body: &[Statement]) -> Option<u16> {
        let mut journeys = 0;
        code::walk(body, &mut |instruction| {
            journeys += u32::from(matches!(
                instruction,
                Instruction::Go(_) | Instruction::GoLast(_) | Instruction::ForEach(..)
            ))
        });
        let direction =
            body.iter().filter(|_| journeys == 1).find_map(|statement| match statement.instruction {
                Instruction::Go(Place::Step(direction)) => Some(direction),
                _ => None,
            })?;
        *self.1[direction.index()].get_or_init(|| self.longest(direction))
    }

    fn longest(&self, direction: Direction) -> Option<u16> {
        let Rules { board, players, .. } = self.0;
        let mut lines =
            players.ids().flat_map(|player| board.positions.ids().map(move |start| (player, start)));
        lines.try_fold(0, |longest, (player, start)| {
            let line = std::iter::successors(Some(start), |&at| board.step(player, at, direction));
            Some(longest.max(line.take(LONGEST_RAY + 1).count() as u16))
                .filter(|&length| usize::from(length) <= LONGEST_RAY)
        })
    }
}

impl Outline {
    pub fn of(block: &Block, source: Source, rays: &Rays) -> Outline {
        let keeps_to_start = match source {
            Source::Moves => !names_another_piece(&block.body),
            Source::Drops => Whereabouts::AT_START.after(&block.body).is_some(),
        };
        let needs = |query: Query| {
            let mut verified = block.body.iter().map_while(|statement| match &statement.instruction {
                Instruction::Verify(condition) => Some(needs(condition, query)),
                Instruction::Mark(_) | Instruction::To | Instruction::SetFlag(_, Condition::Constant(_)) => {
                    Some(false)
                }
                _ => None,
            });
            verified.any(|is_needed| is_needed)
        };
        Outline {
            most_moves: most_moves(&block.body, rays).filter(|_| keeps_to_start),
            needs_empty: needs(Query::Empty),
            needs_enemy_near: needs(Query::AdjacentToEnemy),
        }
    }
}

fn needs(condition: &Condition, query: Query) -> bool {
    match condition {
        Condition::All(parts) => parts.iter().any(|part| needs(part, query)),
        _ => matches!(*condition, Condition::Test(Test::State(asked), Place::Here) if asked == query),
    }
}

fn most_moves(body: &[Statement], rays: &Rays) -> Option<u16> {
    body.iter().try_fold(0, |so_far, statement| {
        let more = match &statement.instruction {
            Instruction::Add { promotions, .. } => {
                promotions.len().clamp(1, usize::from(MOST_MOVES) + 1) as u16
            }
            Instruction::If { then, otherwise, .. } => {
                most_moves(then, rays)?.max(most_moves(otherwise, rays)?)
            }
            Instruction::While { body, .. } => match most_moves(body, rays)? {
                0 => 0,
                each => each.saturating_mul(rays.most_rounds(body)?).min(MOST_MOVES + 1),
            },
            Instruction::ForEach(_, body) => most_moves(body, rays).filter(|&moves| moves == 0)?,
            Instruction::After(body) | Instruction::As(_, body) => most_moves(body, rays)?,
            _ => 0,
        };
        Some(so_far + more).filter(|&moves| moves <= MOST_MOVES)
    })
}

/// Whether it has a `from`, other than one straight after a `cascade`, which changes nothing.
fn names_another_piece(body: &[Statement]) -> bool {
    let (mut found, mut cascades) = (false, false);
    for statement in body {
        found |= match &statement.instruction {
            Instruction::From => !cascades,
            Instruction::If { then, otherwise, .. } => {
                names_another_piece(then) || names_another_piece(otherwise)
            }
            Instruction::While { body, .. }
            | Instruction::ForEach(_, body)
            | Instruction::After(body)
            | Instruction::As(_, body) => names_another_piece(body),
            _ => false,
        };
        cascades = matches!(statement.instruction, Instruction::Cascade);
    }
    found
}

/// Which registers of a drop are sure to be on its start.
#[derive(Clone, Copy)]
struct Whereabouts {
    here: bool,
    mark: bool,
    /// If it is set; and whether it is sure to be set.
    to: bool,
    is_to_set: bool,
}

impl Whereabouts {
    const AT_START: Whereabouts = Whereabouts { here: true, mark: true, to: true, is_to_set: false };

    fn or(self, other: Whereabouts) -> Whereabouts {
        Whereabouts {
            here: self.here && other.here,
            mark: self.mark && other.mark,
            to: self.to && other.to,
            is_to_set: self.is_to_set && other.is_to_set,
        }
    }

    fn is_start(self, place: Place) -> bool {
        match place {
            Place::Here => self.here,
            Place::Mark => self.mark,
            Place::From => true,
            Place::To => self.to && (self.is_to_set || self.here),
            _ => false,
        }
    }

    /// What is sure at any point of some code, however often it runs.
    fn throughout(mut self, body: &[Statement]) -> Whereabouts {
        code::walk(body, &mut |instruction| match instruction {
            Instruction::Go(_) | Instruction::GoLast(_) | Instruction::ForEach(..) => self.here = false,
            Instruction::Mark(_) => self.mark = false,
            Instruction::To => self.to = false,
            Instruction::Add { .. } => self.is_to_set = false,
            _ => {}
        });
        self
    }

    /// `None` if the code may drop a piece elsewhere.
    fn after(self, body: &[Statement]) -> Option<Whereabouts> {
        body.iter().try_fold(self, |now, statement| {
            let restored = |later: Whereabouts| Whereabouts { here: now.here, mark: now.mark, ..later };
            Some(match &statement.instruction {
                Instruction::Go(place) => Whereabouts { here: now.is_start(*place), ..now },
                Instruction::GoLast(_) => Whereabouts { here: false, ..now },
                Instruction::Mark(place) => Whereabouts { mark: now.is_start(*place), ..now },
                Instruction::To => Whereabouts { to: now.here, is_to_set: true, ..now },
                Instruction::Cascade => return None,
                Instruction::Add { .. } => {
                    now.is_start(Place::To).then_some(Whereabouts { is_to_set: false, ..now })?
                }
                Instruction::If { then, otherwise, .. } => now.after(then)?.or(now.after(otherwise)?),
                Instruction::While { body, .. } => {
                    let looping = now.throughout(body);
                    looping.after(body).map(|_| looping)?
                }
                Instruction::ForEach(_, body) => {
                    let looping = Whereabouts { here: false, ..now.throughout(body) };
                    looping.after(body).map(|_| restored(looping))?
                }
                Instruction::As(_, body) => restored(now.after(body)?),
                // An `add` inside puts `to` back as it was on entering.
                Instruction::After(body) if now.to => now.after(body).map(|_| now)?,
                Instruction::After(_) => return None,
                _ => now,
            })
        })
    }
}
