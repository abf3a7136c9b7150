//! Where a turn is one drop on an empty position, a playout picks the position first and runs the
//! block only there. Each has at most one move, so all legal moves stay equally likely.

use smallvec::SmallVec;
use zrf_rules::code::{Block, Condition, Instruction, Starts, Statement, Then};
use zrf_rules::{MaximalCaptures, PieceType, Player, Pos, Rules, Turn};

use crate::Action;
use crate::fault::Result;
use crate::list::{Handle, MoveList};
use crate::moves::{Kind, MoveTypes};
use crate::plain::{Bytecode, Context, Outline, Source};
use crate::runner::Runner;
use crate::sets::{bit_of, members, page_of};
use crate::shape::Shape;
use crate::specialised::Tables;

/// What drawing a position costs, in instructions.
const DRAW_WORK: u64 = 10;

/// The only block that a turn can run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LoneDrop {
    pub piece: PieceType,
    block: u16,
    /// Whether an empty position is all that it asks for.
    is_bare: bool,
    needs_enemy_near: bool,
}

impl LoneDrop {
    pub fn of(rules: &Rules, code: &Bytecode, turn: Turn) -> Option<LoneDrop> {
        let is_allowed = |block: &Block| MoveTypes::only(turn.move_type).contains(Kind::of(block.move_type));
        let mut drops = rules.piece_types.ids().flat_map(|piece| {
            let numbered = rules.piece(piece).drops.iter().enumerate();
            numbered.filter(|(_, block)| is_allowed(block)).map(move |(index, block)| (piece, index, block))
        });
        let ((piece, index, block), None) = (drops.next()?, drops.next()) else { return None };
        let is_alone = !rules.piece_types.ids().any(|piece| rules.piece(piece).moves.iter().any(is_allowed));
        // Flags could pass from one position's run to the next.
        let is_usual = !code.list(piece, Source::Drops).carries_flags
            && rules.options.maximal_captures == MaximalCaptures::Off
            && !rules.options.selection_screen;
        if !is_alone || !is_usual || block.starts != Starts::Anywhere {
            return None;
        }
        let is_bare = matches!(
            &block.body[..],
            [
                Statement { instruction: Instruction::Verify(Condition::Test(..)), .. },
                Statement { instruction: Instruction::Add { promotions, then: Then::EndTurn, .. }, .. },
            ] if promotions.is_empty()
        );
        let Outline { most_moves, needs_empty, needs_enemy_near } =
            code.list(piece, Source::Drops).blocks[index].outline;
        let drop = LoneDrop { piece, block: index.try_into().ok()?, is_bare, needs_enemy_near };
        (most_moves == Some(1) && needs_empty).then_some(drop)
    }

    /// Whether sweeps find all its moves sooner than it can try positions.
    pub fn is_outrun(self, tables: &Tables, side: Player) -> bool {
        !self.is_bare && tables.swept_drops(side, self.piece).is_some()
    }
}

impl<S: Shape> Runner<'_, S> {
    /// Picks a legal move, and leaves it in the list.
    #[inline(always)]
    pub(super) fn draw_lone_drop(
        &mut self,
        drop: LoneDrop,
        list: &mut MoveList,
        choose: &mut dyn FnMut(usize) -> usize,
    ) -> Result<Option<Handle>> {
        if self.state.header.outcome.is_some() {
            return Ok(None);
        }
        let (program, side) = (self.program, self.turn().side);
        let mut untried: SmallVec<[u64; 8]> = SmallVec::new();
        let mut count = 0;
        if self.state.reserve(side, drop.piece) > 0 {
            // The bits past the board's end come last, and so are never reached.
            untried.extend((0..self.state.pages::<S>()).map(|page| !self.state.occupied::<S>(page)));
            count = program.rules.board.positions.len() - self.state.count::<S>(None, None) as usize;
        }
        if drop.needs_enemy_near && S::PAGES > 0 {
            self.tables().quick(program).keep_next_to_enemy::<S>(self.state, side, &mut untried);
            count = untried.iter().map(|bits| bits.count_ones() as usize).sum();
        }
        let mut passes = usize::from(program.has_free_passes);
        while count > 0 {
            self.scratch.work += DRAW_WORK;
            let index = choose(count + passes);
            let Some(to) = nth(self.shape, &untried, index).filter(|_| index < count) else {
                if self.pass_is_legal()? {
                    return Ok(Some(Handle::PASS));
                }
                passes = 0;
                continue;
            };
            if let legal @ Some(_) = self.lone_drop_on(drop, to, list)? {
                return Ok(legal);
            }
            untried[page_of(to)] ^= bit_of(to);
            count -= 1;
        }
        Ok(self.pass_is_legal()?.then_some(Handle::PASS))
    }

    /// The drop on an empty position, if it is legal. It is left in the list.
    #[inline(always)]
    fn lone_drop_on(&mut self, drop: LoneDrop, to: Pos, list: &mut MoveList) -> Result<Option<Handle>> {
        list.clear();
        if drop.is_bare {
            list.actions.push(Action::Drop { piece: drop.piece, to });
            list.seal(0);
        } else {
            let (program, side) = (self.program, self.turn().side);
            let context = Context { program, side, piece: drop.piece, source: Source::Drops };
            let block = &program.code.list(drop.piece, Source::Drops).blocks[drop.block as usize];
            if !self.walk_drop(&context, drop.block.into(), to, list)? {
                self.general().interpret_block(&context, block, to, list)?;
            }
        }
        let Some(&handle) = list.handles.first() else { return Ok(None) };
        Ok(self.passes_check(list, handle)?.then_some(handle))
    }

    /// Returns whether the turn is a lone drop, and one was played there.
    pub fn play_lone_drop(&mut self, to: Pos) -> Result<bool> {
        let (turn, header) = (self.turn(), &self.state.header);
        let is_open = header.outcome.is_none() && header.partial.is_none() && self.state.cell(to).is_empty();
        let Some(drop) =
            turn.lone_drop.filter(|drop| is_open && self.state.reserve(turn.side, drop.piece) > 0)
        else {
            return Ok(false);
        };
        let mut list = self.scratch.take_list();
        let legal = self.lone_drop_on(drop, to, &mut list)?;
        legal.map(|handle| self.play(&list, handle)).transpose()?;
        self.scratch.return_list(list);
        Ok(legal.is_some())
    }
}

#[inline(always)]
fn nth(shape: impl Shape, set: &[u64], mut index: usize) -> Option<Pos> {
    for (page, &bits) in set.iter().enumerate() {
        match index.checked_sub(bits.count_ones() as usize) {
            Some(rest) => index = rest,
            None => return members(page, shape.nth_bit(bits, index)).next(),
        }
    }
    None
}
