//! The diagram, with its key and the reserves.

use std::collections::{BTreeMap, HashMap, HashSet};

use zrf_rules::{Id, Player, Pos, Rules};
use zrf_vm::{Occupant, Setup};

use crate::ink::{Ink, Width};
use crate::labels::Labels;
use crate::layout::Spot;
use crate::layout::TextGrid;
use crate::outlines::{self, Caption};
use crate::symbols::{Symbols, is_drawn};

const EMPTY: &str = ".";
const FEW_ROWS: usize = 3;
const LINE_WIDTH: usize = 100;

/// The board as lines of text, followed by what its symbols mean and what is in reserve.
/// `numbers` are by position, and unless they are 0 are shown on the empty ones and inside outlines.
/// With `marked` positions, it has a terminal's colours. A board of outlines is never flipped.
pub fn text_board(
    rules: &Rules,
    setup: &Setup,
    numbers: &[i32],
    marked: Option<&[Pos]>,
    is_flipped: bool,
) -> String {
    let ink = marked.map(|marked| Ink::new(rules, marked));
    let blanks = rules.looks.position_symbols.iter().map(|(pos, symbol)| (*pos, symbol.as_str())).collect();
    let picture = Picture { rules, setup, numbers, blanks, symbols: Symbols::new(rules), ink };
    let mut parts: Vec<Vec<String>> = match picture.outlined() {
        Some(diagram) => vec![diagram],
        None => TextGrid::layers(rules, is_flipped).iter().map(|layout| picture.diagram(layout)).collect(),
    };
    parts.push([picture.key(), picture.stacks(), picture.reserves()].concat());
    parts.retain(|lines| !lines.is_empty());
    let lines = parts.join(&String::new());
    lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

struct Picture<'a> {
    rules: &'a Rules,
    setup: &'a Setup,
    numbers: &'a [i32],
    /// What stands for an empty position, where the rules say.
    blanks: HashMap<Pos, &'a str>,
    symbols: Symbols,
    ink: Option<Ink<'a>>,
}

impl Picture<'_> {
    fn shown_at(&self, pos: Pos) -> Option<Occupant> {
        self.setup
            .at(pos)
            .filter(|occupant| is_drawn(self.rules, occupant.piece) && !self.rules.board.is_dummy(pos))
    }

    fn painted(&self, symbol: String, owner: Option<Player>, at: Option<Pos>) -> String {
        self.ink.as_ref().map(|ink| ink.paint(&symbol, owner, at)).unwrap_or(symbol)
    }

    fn symbol_at(&self, pos: Pos) -> String {
        let symbol = match (self.shown_at(pos), self.numbers.get(pos.index())) {
            (Some(occupant), _) => {
                let height = self.setup.beneath.get(&pos).map(|buried| (buried.len() + 1).to_string());
                self.symbols.of(self.rules, occupant.owner, occupant.piece) + &height.unwrap_or_default()
            }
            (None, Some(number)) if *number != 0 => number.to_string(),
            (None, _) => self.blanks.get(&pos).copied().unwrap_or(EMPTY).to_owned(),
        };
        self.painted(symbol, self.shown_at(pos).map(|occupant| occupant.owner), Some(pos))
    }

    /// Each position as its outline, round its name, its number and what is on it.
    fn outlined(&self) -> Option<Vec<String>> {
        let rules = self.rules;
        outlines::diagram(rules, |pos| {
            let number = self.numbers.get(pos.index()).filter(|&&number| number != 0).map(i32::to_string);
            let symbol = match self.shown_at(pos) {
                Some(occupant) => self.symbols.of(rules, occupant.owner, occupant.piece),
                None => self.blanks.get(&pos).copied().unwrap_or_default().to_owned(),
            };
            let symbol = self.painted(symbol, self.shown_at(pos).map(|occupant| occupant.owner), Some(pos));
            let room = number.as_ref().map_or(0, |number| number.len() + 1) + symbol.width().max(1);
            let contents = format!("{} {symbol}", number.unwrap_or_default()).trim().to_owned();
            Caption { name: rules.about.translated(&rules.board.positions[pos]).to_owned(), contents, room }
        })
    }

    /// Labels round the edge where they can name the positions, and otherwise a map of the names.
    fn diagram(&self, layout: &TextGrid) -> Vec<String> {
        let board = &self.rules.board;
        if let Some(labels) =
            Labels::find(board, layout, |_| true).or_else(|| Labels::find_slanted(board, layout))
        {
            return draw(layout, Some(&labels), |pos| self.symbol_at(pos));
        }
        let main: HashSet<Pos> =
            board.main_grid().into_iter().flat_map(|grid| grid.cells.iter().flatten().copied()).collect();
        let has_edges = board.main_grid().is_some_and(|grid| grid.has_edges);
        if let Some(labels) = Labels::find(board, layout, |pos| main.contains(&pos))
            && (has_edges || 2 * main.len() > layout.spots.len())
        {
            let others = layout
                .spots
                .iter()
                .map(|spot| spot.pos)
                .filter(|pos| !has_edges && !main.contains(pos) && self.shown_at(*pos).is_some());
            let mut lines = draw(layout, Some(&labels), |pos| self.symbol_at(pos));
            lines.extend(wrapped(
                "Beside the grid:",
                others.map(|pos| format!("{} on {}", self.symbol_at(pos), &board.positions[pos])),
            ));
            return lines;
        }
        if self.rules.options.stacks && layout.by_row().count() <= FEW_ROWS {
            return self.captioned(layout);
        }
        let pieces = draw(layout, None, |pos| self.symbol_at(pos));
        let names = draw(layout, None, |pos| self.rules.about.translated(&board.positions[pos]).to_owned());
        let widest = |lines: &[String]| lines.iter().map(|line| line.width()).max().unwrap_or(0);
        let indent = widest(&pieces) + 4;
        if indent + widest(&names) > LINE_WIDTH {
            return [pieces, names].join(&String::new());
        }
        pieces.into_iter().zip(names).map(|(left, right)| padded(left, indent) + &right).collect()
    }

    /// Each row beneath the names of its positions, as suits a track.
    fn captioned(&self, layout: &TextGrid) -> Vec<String> {
        let name = |pos: Pos| self.rules.about.translated(&self.rules.board.positions[pos]).to_owned();
        let caption = |spot: &Spot| [name(spot.pos), self.symbol_at(spot.pos)];
        let mut widths = vec![0; layout.column_count()];
        for spot in &layout.spots {
            widths[spot.column] =
                caption(spot).iter().map(|text| text.width()).fold(widths[spot.column], usize::max);
        }
        let line = |spots: &[Spot], part: usize| {
            let start = |column: usize| widths[..column].iter().map(|width| width + 2).sum();
            spots
                .iter()
                .fold(String::new(), |line, spot| padded(line, start(spot.column)) + &caption(spot)[part])
        };
        let rows =
            layout.by_row().filter(|spots| spots.iter().any(|spot| self.symbol_at(spot.pos).trim() != ""));
        rows.map(|spots| vec![line(spots, 0), line(spots, 1)]).collect::<Vec<_>>().join(&String::new())
    }

    fn key(&self) -> Vec<String> {
        let mut by_owner: BTreeMap<_, BTreeMap<_, String>> = BTreeMap::new();
        let shown = self.rules.board.positions.ids().filter(|&pos| self.shown_at(pos).is_some());
        for Occupant { owner, piece, .. } in shown.flat_map(|pos| self.setup.stack(pos)) {
            let name = self.rules.about.translated(&self.rules.piece_types[piece]);
            by_owner.entry(owner).or_default().entry(piece).or_insert_with(|| {
                let symbol = self.symbols.of(self.rules, owner, piece);
                let meaning = if symbol == name { String::new() } else { format!(" {name}") };
                self.painted(symbol, Some(owner), None) + &meaning
            });
        }
        let line = |(owner, pieces): (_, BTreeMap<_, _>)| {
            let heading = if self.is_nobody(owner) {
                "Hidden"
            } else {
                self.rules.about.translated(&self.rules.players[owner])
            };
            wrapped(&format!("{heading}:"), pieces.into_values())
        };
        by_owner.into_iter().flat_map(line).collect()
    }

    fn is_nobody(&self, player: Player) -> bool {
        self.rules.hiding.as_ref().is_some_and(|hiding| hiding.nobody == player)
    }

    /// The board shows the top and the height of each, which says all only if its pieces are alike.
    fn stacks(&self) -> Vec<String> {
        let is_mixed =
            |pos: &Pos| self.shown_at(*pos).is_some_and(|top| self.setup.stack(*pos).any(|it| it != top));
        let listed = |pos: Pos| {
            let symbol = |it: Occupant| {
                self.painted(self.symbols.of(self.rules, it.owner, it.piece), Some(it.owner), None)
            };
            format!(
                "{} {}",
                &self.rules.board.positions[pos],
                self.setup.stack(pos).map(symbol).collect::<Vec<_>>().join(" ")
            )
        };
        wrapped(
            "Stacks, from the bottom up:",
            self.setup.beneath.keys().copied().filter(is_mixed).map(listed),
        )
    }

    fn reserves(&self) -> Vec<String> {
        let rules = self.rules;
        let line = |player| {
            let held = self
                .setup
                .reserves
                .iter()
                .filter(|((owner, piece), _)| *owner == player && !rules.piece(*piece).is_dummy);
            let items = held.map(|((_, piece), count)| {
                format!("{count} {}", rules.about.translated(&rules.piece_types[*piece]))
            });
            let heading = format!("{} has in reserve:", rules.about.translated(&rules.players[player]));
            wrapped(if self.is_nobody(player) { "In the deck:" } else { &heading }, items)
        };
        rules.players.ids().filter(|&player| !rules.is_random(player)).flat_map(line).collect()
    }
}

fn draw(layout: &TextGrid, labels: Option<&Labels>, cell: impl Fn(Pos) -> String) -> Vec<String> {
    let (row_labels, column_labels) =
        labels.map_or((&[][..], &[][..]), |labels| (&labels.rows[..], &labels.columns[..]));
    let widest = |texts: &[&str]| texts.iter().map(|text| text.width()).max().unwrap_or(0);
    let width =
        layout.spots.iter().map(|spot| cell(spot.pos).width()).fold(widest(column_labels), usize::max);
    let (offsets, margin) = (layout.offsets(width), widest(row_labels));
    let put = |line: String, column: usize, text: &str| {
        let start = margin + 2 + offsets[column] + (width - text.width()) / 2;
        let start = start.max(line.width() + usize::from(!line.is_empty()));
        padded(line, start) + text
    };
    let is_slanted = labels.is_some_and(|labels| labels.is_slanted);
    let mut lines = Vec::new();
    for spots in layout.by_row() {
        if layout.has_gap_above(spots[0].row) {
            lines.push(String::new());
        }
        let label = row_labels.get(spots[0].row).copied().unwrap_or_default();
        let indent = if is_slanted { offsets[spots[0].column] } else { 0 };
        let start = padded(String::new(), indent + margin - label.width()) + label;
        lines.push(spots.iter().fold(start, |line, spot| put(line, spot.column, &cell(spot.pos))));
    }
    if labels.is_some() {
        let named = column_labels.iter().enumerate().filter(|(_, label)| !label.is_empty());
        // A blank line would leave it unclear which way the columns lean.
        let bottom = if is_slanted { layout.by_row().last() } else { None };
        if bottom.is_none() {
            lines.push(String::new());
        }
        let place = |column: usize| bottom.map_or(column, |spots| spots[column].column);
        lines.push(named.fold(String::new(), |line, (column, label)| put(line, place(column), label)));
    }
    lines
}

fn padded(text: String, width: usize) -> String {
    let missing = width.saturating_sub(text.width());
    text + &" ".repeat(missing)
}

/// A heading and a list, or nothing if the list is empty.
fn wrapped(heading: &str, items: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            None => lines.push(format!("{heading} {item}")),
            Some(line) if line.width() + item.width() + 3 <= LINE_WIDTH => line.extend([", ", &item]),
            Some(line) => {
                line.push(',');
                lines.push(format!("  {item}"));
            }
        }
    }
    lines
}
