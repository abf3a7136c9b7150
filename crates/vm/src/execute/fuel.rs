//! Stops a run of code that goes on too long, and finds what to blame.

use zrf_rules::{PieceType, Pos, Rules};
use zrf_syntax::Span;

use super::vm::Scratch;
use crate::fault::{Result, fault};
use crate::limits;

/// By the time only this much fuel is left, loops that end have ended.
const LOW_FUEL: i64 = limits::FUEL / 2;
/// What beginning a run costs, in instructions.
const RUN_WORK: u64 = 4;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Limit {
    Fuel,
    CallDepth,
    Work,
    Moves,
    Actions,
}

/// A loop or a call that has been reached on low fuel.
#[derive(Clone, Copy)]
struct Suspect {
    span: Span,
    is_loop: bool,
    /// How many others it lies within.
    depth: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Meter {
    pub fuel: i64,
    suspect: Option<Suspect>,
}

impl Default for Meter {
    #[inline(always)]
    fn default() -> Meter {
        Meter { fuel: limits::FUEL, suspect: None }
    }
}

impl Meter {
    /// What a test for attack costs, so that an endless loop around one still ends soon.
    pub const ATTACK: i64 = 200;

    #[inline(always)]
    pub fn is_low(&self) -> bool {
        self.fuel < LOW_FUEL
    }

    /// Notes a loop that is going round, or a call. Of nested ones that keep turning, the outermost is to blame.
    #[cold]
    pub fn suspect(&mut self, span: Span, is_loop: bool, depth: usize) -> std::result::Result<(), Limit> {
        if self.suspect.is_none_or(|known| depth <= known.depth) {
            self.suspect = Some(Suspect { span, is_loop, depth });
        }
        if self.fuel < 0 { Err(Limit::Fuel) } else { Ok(()) }
    }

    /// Notes the innermost loop or call in which another limit was passed.
    #[cold]
    pub fn suspect_once(&mut self, span: Span, is_loop: bool) {
        self.suspect.get_or_insert(Suspect { span, is_loop, depth: 0 });
    }

    /// Charges the run to the position.
    #[inline(always)]
    pub fn settle(&self, scratch: &mut Scratch) -> std::result::Result<(), Limit> {
        scratch.work += (limits::FUEL - self.fuel) as u64 + RUN_WORK;
        if scratch.is_overworked() { Err(Limit::Work) } else { Ok(()) }
    }

    /// `block` is blamed if no loop or call is. A formula has no `piece`.
    #[cold]
    pub fn fault<T>(
        &self,
        limit: Limit,
        rules: &Rules,
        block: Span,
        piece: Option<PieceType>,
        start: Pos,
    ) -> Result<T> {
        let (culprit, span) = match self.suspect {
            Some(Suspect { span, is_loop: true, .. }) if !matches!(limit, Limit::Work) => {
                ("this loop does not seem to end: it", span)
            }
            Some(Suspect { span, is_loop: false, .. }) => ("this condition", span),
            _ => ("this block", block),
        };
        let (number, what) = match limit {
            Limit::Fuel => (limits::FUEL as usize, "instructions for one block"),
            Limit::CallDepth => (limits::CALL_DEPTH, "conditions within conditions"),
            Limit::Work => (limits::WORK as usize, "instructions for one position"),
            Limit::Moves => (limits::MOVES, "moves in one position"),
            Limit::Actions => (limits::ACTIONS, "effects in one position"),
        };
        let piece = piece.map_or(String::new(), |piece| format!("for the {} ", &rules.piece_types[piece]));
        let start = &rules.board.positions[start];
        fault(
            Some(span),
            format!("{culprit} passes the limit of {number} {what}, {piece}starting on {start}"),
        )
    }
}
