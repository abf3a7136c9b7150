//! Whether a piece could be taken.

use zrf_rules::{PieceType, Player, Pos};

use crate::fault::Result;
use crate::list::MoveList;
use crate::moves::{MoveTypes, takes};
use crate::plain::Mover;
use crate::runner::{Request, Runner};
use crate::sets::members;
use crate::shape::{General, Shape};

impl<S: Shape> Runner<'_, S> {
    /// Whether one of the player's royal pieces is attacked.
    #[inline(always)]
    pub fn in_check(&mut self, player: Player) -> Result<bool> {
        self.is_any_attacked(player, &self.program.player(player).royals)
    }

    /// Whether one of the player's pieces of some types is attacked.
    #[inline(always)]
    pub fn is_any_attacked(&mut self, player: Player, types: &[PieceType]) -> Result<bool> {
        let info = self.program.player(player);
        self.shape.enter(
            #[inline(always)]
            || {
                for &royal in types {
                    for page in 0..self.state.pages::<S>() {
                        for at in members(page, self.state.pieces::<S>(player, royal, page)) {
                            if self.is_attacked(&info.opponents, at, MoveTypes::only(None))? {
                                return Ok(true);
                            }
                        }
                    }
                }
                Ok(false)
            },
        )
    }

    /// Whether a move of one of `takers` would take the piece on `target`, which none of them owns.
    #[inline(always)]
    pub fn is_attacked(&mut self, takers: &[Player], target: Pos, move_types: MoveTypes) -> Result<bool> {
        for &taker in takers {
            if self.has_left(taker) {
                continue;
            }
            let request = Request::new(taker, move_types);
            let attacked = match &self.program.tables {
                Some(tables) => self.look_up_attack(tables, &request, target)?,
                None => self.general().any_mover_takes(&request, target)?,
            };
            if attacked {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Runner<'_, General> {
    fn any_mover_takes(&mut self, request: &Request, target: Pos) -> Result<bool> {
        let mut found = false;
        self.for_each_mover(request, |runner, mover| {
            found = found || runner.mover_takes(request, mover, target)?;
            Ok(())
        })?;
        Ok(found)
    }

    /// Generates one mover's moves to see whether any takes on `target`.
    pub fn mover_takes(&mut self, request: &Request, mover: Mover, target: Pos) -> Result<bool> {
        let was_testing = std::mem::replace(&mut self.scratch.in_attack_test, true);
        let mut moves = self.scratch.take_list();
        self.generate_unscreened(request, mover, &mut moves)?;
        let is_taken = self.any_takes(&moves, target);
        self.scratch.return_list(moves);
        self.scratch.in_attack_test = was_testing;
        Ok(is_taken)
    }

    pub fn any_takes(&self, moves: &MoveList, target: Pos) -> bool {
        let (board, victim) = (&self.program.rules.board, self.state.cell(target));
        moves.handles.iter().any(|&handle| takes(board, self.actions(moves, handle), target, victim))
    }
}
