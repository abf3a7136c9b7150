//! Who could take a piece. Play asks only whether anyone could.

use zrf_rules::code::Query;
use zrf_rules::{PieceType, Player, Pos};
use zrf_syntax::Span;

use super::Inspector;
use crate::fault::Result;
use crate::list::MoveList;
use crate::moves::MoveTypes;
use crate::plain::{Context, Mover};
use crate::runner::{Request, Runner};
use crate::shape::General;
use crate::{Fault, Move, Occupant};

#[derive(Clone, Debug)]
pub struct Attack {
    pub owner: Player,
    pub piece: PieceType,
    /// `None` if it is dropped.
    pub from: Option<Pos>,
    pub target: Pos,
    pub victim: Option<Occupant>,
    /// The block that takes, unless that depends on the flags of others.
    pub block: Option<Span>,
}

impl Inspector {
    /// The pieces of one player that could take on a position, if another's piece stood there.
    pub fn attacks(&mut self, taker: Player, target: Pos) -> std::result::Result<Vec<Attack>, Fault> {
        self.look(|runner| {
            let (rules, cell) = (&runner.program.rules, runner.state.cell(target));
            let piece = cell.occupant().map(|occupant| occupant.piece).or(rules.piece_types.ids().next());
            let mut others =
                runner.program.player(taker).opponents.iter().copied().chain(rules.players.ids());
            let (Some(piece), Some(other)) = (piece, others.find(|&other| other != taker)) else {
                return Ok(Vec::new());
            };
            if cell.is_empty() || cell.belongs_to(taker) {
                runner.state.put::<General>(target, Occupant::new(rules, other, piece).into());
            }
            runner.list_attacks(&[taker], target, MoveTypes::only(None))
        })
    }

    /// The attacks on the royal pieces of the player to move, once a move is made. A pass asks about now.
    pub fn checks_after(&mut self, chosen: &Move) -> std::result::Result<Vec<Attack>, Fault> {
        self.look(|runner| {
            runner.with_listed(chosen.actions(), Runner::step)?;
            runner.list_checks(runner.turn().actor)
        })
    }
}

impl Runner<'_, General> {
    /// The attacks that make a query true, if it is about attacks. It may leave a stand-in on the board.
    pub(crate) fn attacks_behind(&mut self, context: &Context, query: Query, at: Pos) -> Result<Vec<Attack>> {
        let (program, side, cell) = (self.program, context.side, self.state.cell(at));
        let opponents = &program.player(side).opponents[..];
        let (takers, stand_in, move_type) = match query {
            Query::InCheck => return self.list_checks(side),
            Query::Attacked(move_type) => (opponents, (!cell.belongs_to(side)).then_some(side), move_type),
            Query::Defended(move_type) => {
                let other =
                    opponents.iter().copied().chain(program.rules.players.ids()).find(|&it| it != side);
                (&[side][..], other.filter(|_| cell.is_empty() || cell.belongs_to(side)), move_type)
            }
            _ => return Ok(Vec::new()),
        };
        if let Some(owner) = stand_in {
            self.state.put::<General>(at, Occupant::new(&program.rules, owner, context.piece).into());
        }
        self.list_attacks(takers, at, MoveTypes::only(move_type))
    }

    fn list_checks(&mut self, player: Player) -> Result<Vec<Attack>> {
        let (info, mut attacks) = (self.program.player(player), Vec::new());
        for at in self.program.rules.board.positions.ids() {
            let cell = self.state.cell(at);
            if cell.belongs_to(player) && info.royals.contains(&cell.piece()) {
                attacks.extend(self.list_attacks(&info.opponents, at, MoveTypes::only(None))?);
            }
        }
        Ok(attacks)
    }

    fn list_attacks(&mut self, takers: &[Player], target: Pos, move_types: MoveTypes) -> Result<Vec<Attack>> {
        let (victim, mut attacks) = (self.state.cell(target).occupant(), Vec::new());
        for &owner in takers {
            let request = Request::new(owner, move_types);
            self.for_each_mover(&request, |runner, mover| {
                if runner.mover_takes(&request, mover, target)? {
                    let block = runner.block_that_takes(&request, mover, target)?;
                    attacks.push(Attack { owner, piece: mover.piece, from: mover.at, target, victim, block });
                }
                Ok(())
            })?;
        }
        Ok(attacks)
    }

    fn block_that_takes(&mut self, request: &Request, mover: Mover, target: Pos) -> Result<Option<Span>> {
        let (program, side) = (self.program, request.side);
        let context = Context { program, side, piece: mover.piece, source: mover.source() };
        let blocks = &program.code.list(mover.piece, context.source).blocks;
        let was_testing = std::mem::replace(&mut self.scratch.in_attack_test, true);
        let mut found = None;
        for block in blocks.iter().filter(|block| request.wanted.contains(block.kind)) {
            let mut moves = MoveList::default();
            for start in self.starts(mover, block, side) {
                self.interpret_block(&context, block, start, &mut moves)?;
            }
            if self.any_takes(&moves, target) {
                found = Some(block.span);
                break;
            }
        }
        self.scratch.in_attack_test = was_testing;
        Ok(found)
    }
}
