//! Random play, which works out only the moves that it draws.
//!
//! Each move that is not worked out has at least one *ticket*. When a ticket is drawn, the moves behind it take the
//! place of their tickets, and a ticket that is left without a move is a blank. A move that turns out to be illegal, or the
//! same as another, is a blank too. At each draw every legal move has just one winning ticket, so all are equally likely.

use zrf_rules::MaximalCaptures;
use zrf_rules::Player;

use super::candidates::generate;
use super::candidates::{GENERATION_WORK, request};
use super::duplicates::is_repeat;
use super::endings::{final_outcome, outcome};
use super::legal::{has_move, is_over, is_pass_legal, may_pass};
use super::maximal::candidates;
use super::turn::{play_if_legal, play_one};
use crate::board::{Outcome, Shape};
use crate::execute::{Executor, Found, Purpose, Request, Vm};
use crate::fault::Result;
use crate::moves::{Handle, MoveList, Tickets};

/// How a game of chosen moves went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Playout {
    pub moves: u64,
    pub turns: u64,
    /// `None` if it was stopped first.
    pub outcome: Option<Outcome>,
}

/// Counts turns as people do: all that one player does before another's move is one turn, and dice have none.
#[derive(Clone, Copy, Debug, Default)]
pub struct TurnCount {
    pub turns: u64,
    last: Option<Player>,
}

impl TurnCount {
    /// Notes a move that a player has made.
    #[inline(always)]
    pub fn note(&mut self, actor: Player) {
        self.turns += u64::from(self.last.replace(actor) != Some(actor));
    }
}

/// Picks an index below the number that it is given.
pub(crate) type Chooser<'a> = &'a mut dyn FnMut(usize) -> usize;

pub(crate) fn playout<E: Executor>(vm: &mut Vm<E>, max_moves: u64, choose: Chooser) -> Result<Playout> {
    let (Playout { moves, turns, .. }, _) =
        vm.with_list(|vm, list| play_random(vm, max_moves, list, choose))?;
    let outcome =
        if moves < max_moves { final_outcome(&mut vm.general()) } else { outcome(&mut vm.general()) };
    Ok(Playout { moves, turns, outcome: outcome? })
}

/// Plays until there is no move or it has played so many. Returns their count without an outcome, and the last, which is left in the list.
pub(crate) fn play_random<E: Executor>(
    vm: &mut Vm<E>,
    max_moves: u64,
    list: &mut MoveList,
    choose: Chooser,
) -> Result<(Playout, Option<Handle>)> {
    vm.shape.enter(
        #[inline(always)]
        || {
            let (mut moves, mut count, mut last) = (0, TurnCount::default(), None);
            while moves < max_moves {
                let turn = vm.turn();
                last = draw_and_play(vm, list, choose)?;
                if last.is_none() {
                    break;
                }
                moves += 1;
                if !turn.is_random {
                    count.note(turn.actor);
                }
            }
            Ok((Playout { moves, turns: count.turns, outcome: None }, last))
        },
    )
}

#[inline(always)]
fn draw_and_play<E: Executor>(
    vm: &mut Vm<E>,
    list: &mut MoveList,
    choose: Chooser,
) -> Result<Option<Handle>> {
    if is_over(vm) {
        return Ok(None);
    }
    let (game, mut request) = (vm.game, request(vm));
    let mut ranks = Some(request.wanted);
    while let Some(left) = ranks {
        list.clear();
        let found = if game.rules.options.maximal_captures == MaximalCaptures::Off {
            (request.wanted, ranks) = left.split_top_rank(game.rules.priorities);
            // The pass competes only with a rank that has moves, and tickets do not tell whether it has.
            request.purpose =
                if game.has_free_passes && ranks.is_some() { Purpose::List } else { Purpose::Draw };
            generate(vm, &request, list)?
        } else {
            ranks = None;
            candidates(vm, list)?;
            Found::listed(list)
        };
        vm.scratch.work += GENERATION_WORK;
        match draw_among(vm, &request, found, list, choose)? {
            Drawn::Played(handle) => return Ok(Some(handle)),
            Drawn::AllIllegal => break,
            Drawn::NoMoves => {}
        }
    }
    if game.has_passes && is_pass_legal(&mut vm.general(), true)? { pass(vm, list) } else { Ok(None) }
}

/// How the draws among the moves of one priority ended.
enum Drawn {
    Played(Handle),
    /// Lower priorities do not come back if check rules out all these moves.
    AllIllegal,
    NoMoves,
}

/// The tickets are numbered through the list's handles, its batches, its tickets and the pass.
#[inline(always)]
fn draw_among<E: Executor>(
    vm: &mut Vm<E>,
    request: &Request,
    mut found: Found,
    list: &mut MoveList,
    choose: Chooser,
) -> Result<Drawn> {
    let mut tickets: usize = list.tickets.iter().map(Tickets::count).sum();
    let mut passes = usize::from(vm.game.has_free_passes);
    // A random player's duplicates weight its dice.
    let merges = found.may_repeat && !vm.turn().is_random;
    while list.len() + found.unlisted + tickets > 0 {
        let known = list.len() + found.unlisted;
        let mut index = choose(known + tickets + passes);
        if index >= known + tickets {
            if may_pass_now(&mut vm.general())? {
                return pass(vm, list).map(|_| Drawn::Played(Handle::PASS));
            }
            passes = 0;
            continue;
        }
        if index >= known
            && let Some((drawn, number)) = list.remove_tickets(index - known)
        {
            (index, tickets) = (list.len() + number, tickets - drawn.count());
            E::redeem(vm, request, drawn, list)?;
            debug_assert!(
                list.len() + number - index <= drawn.count(),
                "{drawn:?} has more moves than tickets"
            );
            found.any |= !list.is_empty();
            if index >= list.len() {
                continue;
            }
        }
        let is_blank = merges && is_repeat(vm, list, index);
        found.unlisted -= usize::from(index >= list.len());
        if let Some(handle) = list.remove(index)
            && !is_blank
            && play_if_legal(vm, list, handle)?
        {
            return Ok(Drawn::Played(handle));
        }
    }
    Ok(if found.any { Drawn::AllIllegal } else { Drawn::NoMoves })
}

/// Whether one may pass can depend on all the other moves.
#[inline(never)]
fn may_pass_now<E: Executor>(vm: &mut Vm<E>) -> Result<bool> {
    if vm.game.uses.passes && may_pass(vm, false)? {
        return Ok(true);
    }
    let is_stuck = !has_move(vm)?;
    is_pass_legal(vm, is_stuck)
}

fn pass<E: Executor>(vm: &mut Vm<E>, list: &MoveList) -> Result<Option<Handle>> {
    play_one(vm, list, Handle::PASS).map(|()| Some(Handle::PASS))
}
