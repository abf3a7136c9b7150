//! How each block runs, and what keeps it from running faster.

use zrf_rules::code::{Query, Test};
use zrf_rules::{Id, PieceType, Player};
use zrf_syntax::Span;

use crate::Program;
use crate::plain::{Block, Extension, Op, Source};
use crate::specialised::{Coverage, Means, Obstacle, Refusal, Tables, Types};

/// From the fastest to the slowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    Tables,
    Graph,
    Quick,
    Plain,
}

impl Way {
    pub fn word(self) -> &'static str {
        match self {
            Way::Tables => "tables",
            Way::Graph => "graph",
            Way::Quick => "quick code",
            Way::Plain => "plain",
        }
    }
}

/// The slowest way in which a block runs, for any side and start.
#[derive(Clone, Debug)]
pub struct Treatment {
    pub piece: PieceType,
    pub is_drop: bool,
    /// Its place among the piece's moves or drops, from 0.
    pub block: usize,
    pub way: Way,
    /// Why it runs in no faster way, and the code to blame.
    pub reason: Option<(String, Span)>,
}

#[derive(Clone, Copy)]
enum Finding {
    Tabulated,
    Left(Obstacle),
    Refused(Refusal),
}

impl Program {
    /// One for each block of each piece.
    pub fn treatments(&self) -> Vec<Treatment> {
        let lists =
            self.rules.piece_types.ids().flat_map(|piece| [(piece, Source::Moves), (piece, Source::Drops)]);
        lists.flat_map(|(piece, source)| self.treatments_of(piece, source)).collect()
    }

    pub(crate) fn treatments_of(&self, piece: PieceType, source: Source) -> Vec<Treatment> {
        let blocks = &self.code.list(piece, source).blocks;
        let mut findings = vec![Finding::Tabulated; blocks.len()];
        if let Some(tables) = &self.tables {
            self.rules.players.ids().for_each(|side| self.find(tables, (side, piece, source), &mut findings));
        }
        let treat = |(index, (block, finding)): (usize, (&Block, Finding))| {
            let (way, reason) = match finding {
                _ if self.tables.is_none() => (Way::Plain, None),
                Finding::Tabulated => (Way::Tables, None),
                Finding::Left(obstacle) => (Way::Graph, Some(self.obstacle(block, obstacle))),
                Finding::Refused(refusal) => (Way::Quick, Some(self.refusal(blocks, block, refusal))),
            };
            Treatment { piece, is_drop: source == Source::Drops, block: index, way, reason }
        };
        blocks.iter().zip(findings).enumerate().map(treat).collect()
    }

    /// Keeps for each block the worst that befell it.
    fn find(
        &self,
        tables: &Tables,
        (side, piece, source): (Player, PieceType, Source),
        findings: &mut [Finding],
    ) {
        let first = match *tables.coverage(side, piece, source) {
            Coverage::NoBlocks => return,
            Coverage::Refused(refusal, _) => return findings.fill(Finding::Refused(refusal)),
            Coverage::Planned(first) => first as usize,
        };
        let count = if source == Source::Moves { self.rules.board.positions.len() } else { 1 };
        for residual in tables.plans[first..][..count].iter().filter_map(|plan| plan.residual.as_ref()) {
            for run in &residual.runs {
                match (run.means, &mut findings[run.block as usize]) {
                    (Means::Code(refusal), finding) => *finding = Finding::Refused(refusal),
                    (
                        Means::Graph(_, obstacle),
                        finding @ (Finding::Tabulated | Finding::Left(Obstacle::Other)),
                    ) => *finding = Finding::Left(obstacle),
                    _ => {}
                }
            }
        }
    }

    /// The first statement of a block with such an instruction, or else the block.
    fn first(&self, block: &Block, is_such: impl Fn(Op) -> bool) -> Span {
        block.ops.clone().find(|&pc| is_such(self.code.ops[pc])).map_or(block.span, |pc| self.code.spans[pc])
    }

    fn obstacle(&self, block: &Block, obstacle: Obstacle) -> (String, Span) {
        match obstacle {
            Obstacle::Asks(query) => {
                let word = self.test(Test::State(query));
                let what = if matches!(query, Query::Attribute(_)) { "the attribute " } else { "" };
                let limit = match query {
                    Query::Piece(piece) if Types::of(piece).is_none() => "knows only the first 63 types",
                    Query::Piece(_) => "can ask the owner and type of only one piece",
                    _ => "knows only where pieces are",
                };
                (
                    format!("it tests {what}`{word}`, and a table {limit}"),
                    self.first(
                        block,
                        |op| matches!(op, Op::Branch { test, .. } if test == Test::State(query)),
                    ),
                )
            }
            Obstacle::LooksAhead => (
                "it looks at the board `after` the move".into(),
                self.first(block, |op| matches!(op, Op::Extension(Extension::Enter { .. }))),
            ),
            Obstacle::ManyEffects => (
                "one move comes with many combinations of effects".into(),
                self.first(block, |op| matches!(op, Op::Queue(..))),
            ),
            Obstacle::MayBeVoid => (
                "its move needs a second piece, from the board or the reserve".into(),
                self.first(block, |op| matches!(op, Op::From | Op::Cascade)),
            ),
            Obstacle::Other => (
                "it asks whose the pieces are on two positions, or other code makes the same move".into(),
                block.span,
            ),
        }
    }

    fn refusal(&self, list: &[Block], block: &Block, refusal: Refusal) -> (String, Span) {
        let at = |pc: u32| self.code.spans[pc as usize];
        let (reason, span) = match refusal {
            Refusal::OverBudget => ("other pieces have used up the game's budget for tables", block.span),
            Refusal::CarriesFlags => {
                let reader = list.iter().find_map(|block| self.carried_flag(block));
                ("a block of this piece may read a flag before setting it", reader.unwrap_or(block.span))
            }
            Refusal::Fruitless => {
                ("this piece's code is long, and none of its first moves fitted a table", block.span)
            }
            Refusal::TooLarge => {
                ("it has too many ways to run", self.first(block, |op| matches!(op, Op::Loop(_))))
            }
            Refusal::ManyEffects(pc) => ("one move comes with many combinations of effects", at(pc)),
            Refusal::Circular(pc) => ("only the pieces on the board end this loop", at(pc)),
            Refusal::FollowsLastMove(pc) => ("it goes to where the last move was", at(pc)),
            Refusal::ReadsState(pc) => ("it reads a number, seeks out pieces or changes sides", at(pc)),
        };
        (reason.into(), span)
    }

    /// Where a block first tests a flag that an earlier run may have left.
    fn carried_flag(&self, block: &Block) -> Option<Span> {
        let live = self.code.live_flags[block.ops.start];
        let reads = |op| matches!(op, Op::BranchFlag { flag, .. } if live >> flag.index() & 1 != 0);
        (live != 0).then(|| self.first(block, reads))
    }
}
