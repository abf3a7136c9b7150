//! The parts of a game that are counted, described so that a report needs no rules file.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use zrf_explain::shorten;
use zrf_game::{Error, Game};
use zrf_notation::write_position;
use zrf_rules::goal::EndCondition;
use zrf_rules::{Id, PieceType, Pos};
use zrf_syntax::{Fingerprint, Location, SourceMap, Span};

/// In characters.
const LONGEST_QUOTE: usize = 110;

/// The corners of each position that is drawn.
pub type Outlines = Vec<(Pos, Vec<[f32; 2]>)>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Inventory {
    /// Of the rules and the starting position.
    fingerprint: String,
    /// The types that can come into play, without dummies.
    pub pieces: Vec<String>,
    /// Each with an index into `pieces`. The blocks that one macro call makes are one entry.
    pub moves: Vec<(usize, Quote)>,
    pub goals: Vec<Quote>,
    pub places: Vec<Place>,
    #[serde(skip)]
    pub index: Index,
}

/// From the ids of the rules to the entries of an inventory.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Index {
    pub pieces: Vec<Option<usize>>,
    /// By piece type: its moves, then its drops.
    pub moves: Vec<Vec<usize>>,
    pub places: Vec<Option<usize>>,
}

/// Some of the rules file, on one line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quote {
    pub text: String,
    pub file: String,
    pub line: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub name: String,
    pub corners: Vec<[f32; 2]>,
}

impl Inventory {
    pub fn new(game: &Game, outlines: &Outlines) -> Result<Inventory, Error> {
        let (rules, sources) = (game.rules(), game.sources());
        let quote_goal = |goal: &EndCondition| {
            let quote = Quote::of(&sources.locate(goal.span));
            Quote { text: goal.name.map_or(quote.text, |name| rules.ending_names[name].to_owned()), ..quote }
        };
        let mut inventory = Inventory {
            fingerprint: fingerprint(game)?,
            goals: rules.end_conditions.iter().map(quote_goal).collect(),
            ..Inventory::default()
        };
        rules.piece_types.ids().for_each(|piece| inventory.add_piece(game, piece));
        inventory.index.places = vec![None; rules.board.positions.len()];
        for (pos, corners) in outlines {
            inventory.index.places[pos.index()] = Some(inventory.places.len());
            inventory
                .places
                .push(Place { name: rules.board.positions[*pos].to_owned(), corners: corners.clone() });
        }
        Ok(inventory)
    }

    fn add_piece(&mut self, game: &Game, id: PieceType) {
        let (rules, sources, own) = (game.rules(), game.sources(), self.pieces.len());
        let piece = rules.piece(id);
        let is_listed = piece.appears && !piece.is_dummy;
        self.index.pieces.push(is_listed.then_some(own));
        if is_listed {
            self.pieces.push(rules.piece_types[id].to_owned());
        }
        let mut entries = HashMap::new();
        let blocks = piece.moves.iter().chain(&piece.drops).filter(|_| is_listed).map(|block| {
            let location = as_in_section(sources, block.span, piece.span);
            *entries.entry((location.source.path.clone(), location.bytes.start)).or_insert_with(|| {
                self.moves.push((own, Quote::of(&location)));
                self.moves.len() - 1
            })
        });
        self.index.moves.push(blocks.collect());
    }

    /// Comments and layout may differ, and with them the line numbers.
    pub fn matches(&self, other: &Inventory) -> bool {
        let sizes = |it: &Inventory| [it.pieces.len(), it.moves.len(), it.goals.len(), it.places.len()];
        self.fingerprint == other.fingerprint && sizes(self) == sizes(other)
    }
}

/// What stands for a block in the text of its section: the block, or the macro call that made it.
fn as_in_section(sources: &SourceMap, block: Span, section: Option<Span>) -> Location {
    let depth = |span| sources.calls(span).count();
    let calls_within = depth(block).saturating_sub(section.map_or(0, depth));
    sources.calls(block).take(calls_within).last().unwrap_or_else(|| sources.locate(block))
}

impl Quote {
    fn of(location: &Location) -> Quote {
        let text = shorten(location.text(), LONGEST_QUOTE);
        let file = location.source.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Quote { text, file, line: location.line_and_column().0 }
    }

    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }
}

/// Of the variant with its macros expanded, and the position.
fn fingerprint(game: &Game) -> Result<String, Error> {
    let mut fingerprint = Fingerprint::default();
    for form in game.rules_file()?.expand(Some(game.variant())) {
        fingerprint.add_form(&form?, &[]);
    }
    fingerprint.add_text(&write_position(game.rules(), &game.machine().setup()));
    Ok(fingerprint.to_string())
}
