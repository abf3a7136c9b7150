//! What the optimiser made of a game, for people to read.

use zrf_rules::{FormulaId, Id, PieceType};
use zrf_syntax::Span;

use crate::dataflow::footprint::Obstacle;
use crate::fast::Way;
use crate::ir::Printer;
use crate::moves::Source;
use crate::passes::{Optimiser, Passes};
use crate::program::{Program, Tier, with_stack};

impl Way {
    pub fn word(self) -> &'static str {
        match self {
            Way::Tables => "tables",
            Way::TablesAndEffects => "tables, effects by code",
            Way::TablesAndCode => "tables, then code",
            Way::Code => "code",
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
    pub reason: Option<(&'static str, Span)>,
}

fn reason(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Effects => "what its move does depends on the position in many ways",
        Obstacle::Question => {
            "it asks something that depends both on its start and on more than a few positions"
        }
        Obstacle::ManyWays => "it has too many ways to one move",
        Obstacle::NoBound => "there is no telling how many moves it makes",
        Obstacle::Destination => "there is no telling where its move begins or ends",
        Obstacle::TooLong => "it has too many ways to run",
        Obstacle::SharedFlags => "a block of this piece may read a flag that another run has set",
        Obstacle::Budget => {
            "the game's budget for tables does not reach it, or the piece never comes into play"
        }
    }
}

impl Program {
    /// One for each block of each piece.
    pub fn treatments(&self) -> Vec<Treatment> {
        let lists =
            self.rules().piece_types.ids().flat_map(|piece| [(piece, Source::Moves), (piece, Source::Drops)]);
        lists.flat_map(|(piece, source)| self.treatments_of(piece, source)).collect()
    }

    fn treatments_of(&self, piece: PieceType, source: Source) -> Vec<Treatment> {
        let (written, is_drop) = (self.rules().piece(piece), source == Source::Drops);
        let treat = |block: usize| {
            if self.tier == Tier::Plain {
                return Treatment { piece, is_drop, block, way: Way::Plain, reason: None };
            }
            let code = self.compiled();
            let found = code.blocks[code.blocks_of(piece, source).start as usize + block].treatment;
            Treatment {
                piece,
                is_drop,
                block,
                way: found.way,
                reason: found.obstacle.map(|(it, span)| (reason(it), span)),
            }
        };
        (0..if is_drop { &written.drops } else { &written.moves }.len()).map(treat).collect()
    }

    /// All the code in the optimiser's form. For the plain tier, no pass has been at it.
    pub fn listing(&self) -> String {
        with_stack(|| {
            let (rules, passes) =
                (self.rules(), if self.tier == Tier::Plain { Passes::NONE } else { self.passes });
            let (mut optimiser, mut text) = (Optimiser::new(&self.game, passes), String::new());
            for (index, formula) in optimiser.formulas.iter().enumerate() {
                let printer = Printer::new(&optimiser.module);
                text += &format!(
                    "{}\n  {}\n",
                    printer.formula_name(FormulaId::new(index)),
                    printer.routine(formula)
                );
            }
            for piece in rules.piece_types.ids() {
                for (source, noun) in [(Source::Moves, "move"), (Source::Drops, "drop")] {
                    let blocks = optimiser.blocks(piece, source);
                    let printer = Printer::new(&optimiser.module);
                    for (block, treatment) in blocks.iter().zip(self.treatments_of(piece, source)) {
                        let (name, number, heading) =
                            (&rules.piece_types[piece], treatment.block + 1, printer.heading(block));
                        text +=
                            &format!("{name}, {noun} block {number}{heading}  [{}]\n", treatment.way.word());
                        text += &printer.block(block);
                    }
                }
            }
            text += &Printer::new(&optimiser.module).invariants();
            if self.tier != Tier::Plain {
                let (code, tables) = (self.compiled(), &self.compiled().tables);
                let (groups, kilobytes) = (tables.groups.len(), tables.bytes().div_ceil(1024));
                text += &format!(
                    "{} instructions; {groups} groups of moves in {kilobytes} KB of tables\n",
                    code.instructions()
                );
            }
            text
        })
    }
}
