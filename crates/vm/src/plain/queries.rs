//! Answers the questions that move code asks of the position.

use zrf_rules::code::Query;
use zrf_rules::{Player, Pos};

use super::{Context, Quantity};
use crate::Occupant;
use crate::fault::Result;
use crate::moves::MoveTypes;
use crate::runner::Runner;
use crate::shape::Shape;

impl<S: Shape> Runner<'_, S> {
    #[inline(always)]
    pub fn answer(&mut self, context: &Context, query: Query, at: Pos) -> Result<bool> {
        let (cell, side) = (self.state.cell(at), context.side);
        Ok(match query {
            Query::Empty => cell.is_empty(),
            Query::Friend => cell.belongs_to(side),
            Query::Enemy => self.is_enemy(side, at),
            Query::Neutral => !cell.is_empty() && self.program.player(cell.owner()).is_neutral,
            Query::Piece(piece) => cell.is(piece),
            Query::Attribute(attribute) => cell.has(attribute),
            Query::Last(end) => self.state.header.last(end) == Some(at),
            Query::AdjacentToEnemy => {
                self.program.rules.board.neighbours(at).any(|next| self.is_enemy(side, next))
            }
            Query::Attacked(_) | Query::Defended(_) | Query::InCheck if self.scratch.in_attack_test => false,
            Query::InCheck => self.general().in_check(side)?,
            Query::CanMove => self.general().can_move(side)?,
            Query::Attacked(move_type) => {
                let stand_in = (!cell.belongs_to(side)).then_some(side);
                let opponents = &self.program.player(side).opponents;
                self.could_take(context, opponents, at, stand_in, MoveTypes::only(move_type))?
            }
            Query::Defended(move_type) => {
                let opponent = self.program.player(side).opponents.first().copied();
                let other =
                    opponent.or_else(|| self.program.rules.players.ids().find(|&other| other != side));
                let stand_in = other.filter(|_| !self.is_enemy(side, at));
                other.is_some()
                    && self.could_take(context, &[side], at, stand_in, MoveTypes::only(move_type))?
            }
        })
    }

    #[inline(always)]
    pub fn quantity(&self, quantity: Quantity, side: Player) -> i32 {
        match quantity {
            Quantity::Pieces { piece, are_own } => {
                self.state.count::<S>(are_own.then_some(side), piece) as i32
            }
            Quantity::Reserve(piece) => self.state.reserve(side, piece) as i32,
            Quantity::Counter(slot) => self.state.counter(slot),
            Quantity::Passes => self.state.header.passes.into(),
            Quantity::Clock => self.state.header.clock.into(),
        }
    }

    #[inline(always)]
    fn is_enemy(&self, side: Player, at: Pos) -> bool {
        let cell = self.state.cell(at);
        !cell.is_empty() && !cell.belongs_to(side)
    }

    /// Whether one of `takers` could take on `target`, once a piece of `stand_in` is put there.
    #[inline(always)]
    fn could_take(
        &mut self,
        context: &Context,
        takers: &[Player],
        target: Pos,
        stand_in: Option<Player>,
        move_types: MoveTypes,
    ) -> Result<bool> {
        self.shape.enter(
            #[inline(always)]
            || {
                let before = self.state.checkpoint();
                if let Some(owner) = stand_in {
                    self.state
                        .put::<S>(target, Occupant::new(&self.program.rules, owner, context.piece).into());
                }
                let attacked = self.is_attacked(takers, target, move_types)?;
                self.rewind(&before);
                Ok(attacked)
            },
        )
    }
}
