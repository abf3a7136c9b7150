//! A position as a list of things to draw, from the back to the front.

use std::collections::HashMap;
use std::sync::Arc;

use zrf_rules::{Flipping, Id, Player, Pos, Rules};

use crate::board::label_size;
use crate::coordinates::coordinates;
use crate::dice;
use crate::limits::SIDE;
use crate::markup::{
    INK, PAPER, TILE, circle, fill, group, ink_on, polygon, rectangle, rimmed_text, size_to_fit, stroke, text,
};
use crate::stacks::{self, Stack};
use crate::{Gallery, Picture, Snapshot};
use zrf_rules::geometry::{Layout, Place, Point, Rect};
use zrf_vm::Occupant;

const HIGHLIGHT: [u8; 3] = [0xf2, 0xc4, 0x1d];
/// Unless a size is asked for, a board of ours is enlarged until its positions have so many pixels…
const SMALLEST_CELL: f32 = 28.0;
/// …and any picture is reduced to so many on its longer side.
const LARGEST_USUAL: f32 = 2400.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct View {
    /// Turns the board round, unless the rules prevent it.
    pub flip: bool,
    pub coordinates: bool,
    pub last_move: bool,
    /// Adds a row beneath the board for each contestant's pieces off the board.
    pub reserves: bool,
}

impl View {
    /// Where the positions are in this view.
    pub fn layout(self, gallery: &Gallery) -> Layout {
        let layout = Layout::new(&gallery.rules).within(gallery.board.area);
        let pivot = match gallery.rules.interface.flipping {
            _ if !self.turns(&gallery.rules) => return layout,
            Flipping::WithinPositions if !gallery.board.is_drawn => layout.bounds().centre(),
            _ => gallery.board.area.centre(),
        };
        layout.turned_about(pivot)
    }

    pub fn turns(self, rules: &Rules) -> bool {
        self.flip && rules.interface.flipping != Flipping::Never
    }
}

/// A part of a scene, in the pixels of the rules file.
pub enum Layer {
    Picture {
        /// Pieces that look the same share one.
        picture: Arc<Picture>,
        /// The picture is stretched to fill this.
        area: Rect,
        /// Whether it is upside down, as a flipped board is.
        is_turned: bool,
        /// The board and the pieces off it have none.
        on: Option<Standing>,
    },
    /// SVG elements: marks, numbers and names. Text from the rules is escaped.
    Shapes(String),
}

/// A piece on the board.
#[derive(Clone, Copy)]
pub struct Standing {
    pub at: Pos,
    pub occupant: Occupant,
    /// Whether others lie on top of it.
    pub is_buried: bool,
}

pub struct Scene {
    pub(crate) title: String,
    /// What the scene covers, in the pixels of the rules file.
    pub frame: Rect,
    /// How much to enlarge it when no size is asked for.
    pub(crate) scale: f32,
    /// From the back to the front.
    pub layers: Vec<Layer>,
}

impl Scene {
    pub fn new(gallery: &Gallery, snapshot: &Snapshot, view: View) -> Scene {
        let (rules, board) = (&*gallery.rules, &gallery.board);
        let stage = Stage { gallery, rules, snapshot, layout: view.layout(gallery) };
        let extent = stage.extent();
        let names = view.coordinates.then(|| coordinates(rules, &stage.layout, extent));
        let mut frame = extent.grown(names.as_ref().map_or(0.0, |names| names.margin));
        let reserves = if view.reserves { stage.reserves(extent, &mut frame) } else { Vec::new() };
        let last_move = if view.last_move { stage.last_move() } else { String::new() };
        let is_turned = view.turns(rules) && (board.is_drawn || rules.interface.flipping == Flipping::Whole);

        let mut layers = vec![
            Layer::Shapes(if frame == board.area { String::new() } else { rectangle(frame, &fill(PAPER)) }),
            Layer::Picture { picture: board.picture.clone(), area: board.area, is_turned, on: None },
            Layer::Shapes(
                group(&format!(r#"{} opacity="0.45""#, fill(HIGHLIGHT)), &last_move) + &stage.writing(),
            ),
        ];
        layers.extend(stage.pieces());
        // A piece may fill its position, so the mark also has an edge that lies on top.
        let edge = format!(r#"fill="none" {}"#, stroke(HIGHLIGHT, stage.layout.cell / 28.0));
        let names = names.map(|names| names.elements).unwrap_or_default();
        layers.push(Layer::Shapes(
            [
                group(&edge, &last_move),
                stage.numbers_beside_pieces(),
                stage.heights(),
                stage.dice().unwrap_or_default(),
                names,
            ]
            .concat(),
        ));
        layers.extend(reserves);
        layers.retain(|layer| !matches!(layer, Layer::Shapes(elements) if elements.is_empty()));

        let scale = if board.is_drawn { (SMALLEST_CELL / stage.layout.cell).ceil() } else { 1.0 };
        Scene { title: rules.about.translated(&rules.about.title).to_owned(), frame, scale, layers }
    }

    /// The width and height of the picture, with `size` pixels on its longer side.
    pub fn pixels(&self, size: Option<u32>) -> (u32, u32) {
        let longer = self.frame.width.max(self.frame.height);
        let size = size.map_or((longer * self.scale).min(LARGEST_USUAL), |size| size.min(SIDE) as f32);
        let scaled = |side: f32| ((side * size / longer).round() as u32).clamp(1, SIDE);
        (scaled(self.frame.width), scaled(self.frame.height))
    }
}

struct Stage<'a> {
    gallery: &'a Gallery,
    rules: &'a Rules,
    snapshot: &'a Snapshot,
    layout: Layout,
}

impl Stage<'_> {
    /// The picture of the board, unless the positions lie beside it.
    fn extent(&self) -> Rect {
        let board = self.gallery.board.area;
        if self.layout.places().all(|(_, place)| board.overlaps(place.area)) {
            return board;
        }
        Rect::bounding([board.corners(), self.layout.bounds().corners()].concat()).unwrap_or(board)
    }

    /// Each position that is drawn and has a piece, with where its pieces go.
    fn stacks(&self) -> impl Iterator<Item = (Pos, Stack)> {
        let (setup, middle) = (&self.snapshot.setup, self.gallery.board.area.centre());
        setup.pieces().filter_map(move |(at, _)| {
            let area = self.layout.place(at)?.area;
            let whole = || Stack { areas: vec![area], label: None };
            Some((
                at,
                if self.rules.options.stacks {
                    stacks::lay_out(area, setup.stack(at).count(), middle)
                } else {
                    whole()
                },
            ))
        })
    }

    fn pieces(&self) -> impl Iterator<Item = Layer> {
        self.stacks().flat_map(move |(at, Stack { areas, .. })| {
            let top = areas.len() - 1;
            self.snapshot.setup.stack(at).zip(areas).enumerate().filter_map(
                move |(layer, (occupant, area))| {
                    let (sprite, is_buried) =
                        (self.gallery.piece(occupant.owner, occupant.piece)?, layer < top);
                    let area = if is_buried { area } else { sprite.area(area) };
                    Some(Layer::Picture {
                        area,
                        picture: sprite.picture,
                        is_turned: false,
                        on: Some(Standing { at, occupant, is_buried }),
                    })
                },
            )
        })
    }

    fn heights(&self) -> String {
        let label = |(_, Stack { areas, label }): (Pos, Stack)| {
            Some(rimmed_text(&areas.len().to_string(), label?, 0.36 * areas.last()?.shorter_side()))
        };
        self.stacks().filter_map(label).collect()
    }

    /// Those that are left to play.
    fn dice(&self) -> Option<String> {
        let (declared, setup) = (self.rules.dice.as_ref()?, &self.snapshot.setup);
        let area = self.layout.place(declared.shown_on?)?.area;
        (!self.rules.is_random(self.rules.turns[setup.turn].actor))
            .then(|| dice::draw(&declared.unspent(&setup.counters), area))
    }

    fn last_move(&self) -> String {
        let setup = &self.snapshot.setup;
        let ends = [setup.last_from.filter(|_| setup.last_from != setup.last_to), setup.last_to];
        ends.into_iter().filter_map(|pos| Some(self.mark(self.layout.place(pos?)?))).collect()
    }

    /// Where pieces stand on crossing lines there is no square to mark, so a ring goes round the point.
    fn mark(&self, place: &Place) -> String {
        if place.outline.is_none() && !self.rules.looks.lines.is_empty() {
            circle(place.area.centre(), 0.53 * place.area.shorter_side(), "")
        } else {
            polygon(&place.corners(), "")
        }
    }

    fn number(&self, pos: Pos) -> Option<String> {
        self.snapshot.numbers.get(pos.index()).filter(|&&number| number != 0).map(i32::to_string)
    }

    fn is_empty(&self, pos: Pos) -> bool {
        self.snapshot.setup.at(pos).is_none_or(|it| self.gallery.piece(it.owner, it.piece).is_none())
    }

    /// The labels, and the number or symbol of each empty position.
    fn writing(&self) -> String {
        let looks = &self.rules.looks;
        let labels = looks.labels.iter().filter(|_| self.gallery.board.is_drawn).map(|(point, words)| {
            text(words, self.layout.point((*point).into()), label_size(&self.layout), &fill(INK))
        });
        let symbols: HashMap<Pos, &str> =
            looks.position_symbols.iter().map(|(pos, symbol)| (*pos, symbol.as_str())).collect();
        let colours: HashMap<_, _> = looks.position_colours.iter().copied().collect();
        let on_empty = |(pos, place): (Pos, &Place)| {
            if let Some(&count) =
                self.snapshot.numbers.get(pos.index()).filter(|&&count| looks.shows_seeds && count > 0)
            {
                return crate::seeds::draw(count, place.area);
            }
            let words = [self.number(pos).as_deref(), symbols.get(&pos).copied()]
                .into_iter()
                .flatten()
                .collect::<String>();
            let ink = colours.get(&pos).map_or(INK, |&colour| ink_on(colour));
            self.inscription(&words, place, ink)
        };
        labels.chain(self.layout.places().filter(|(pos, _)| self.is_empty(*pos)).map(on_empty)).collect()
    }

    /// Square brackets are how the text board draws a frame, so here they are one.
    fn inscription(&self, words: &str, place: &Place, ink: [u8; 3]) -> String {
        let (area, side) = (place.area, place.area.shorter_side());
        let write = |words: &str, ink| {
            text(words, area.centre(), size_to_fit(words, area.width, 0.48 * side), &fill(ink))
        };
        match words.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(inner) => {
                let style = format!(r#"{} fill-opacity="0.6" rx="{}""#, fill(HIGHLIGHT), 0.15 * side);
                rectangle(area.grown(-0.07 * side), &style) + &write(inner, INK)
            }
            None => write(words, ink),
        }
    }

    /// An outline has room for its number even when a piece stands in it.
    fn numbers_beside_pieces(&self) -> String {
        let occupied =
            self.layout.places().filter(|(pos, place)| place.outline.is_some() && !self.is_empty(*pos));
        let beside = |(pos, Place { area, .. }): (Pos, &Place)| {
            let side = area.shorter_side();
            Some(rimmed_text(
                &self.number(pos)?,
                area.centre().shifted(0.32 * side, -0.2 * side),
                0.42 * side,
            ))
        };
        occupied.filter_map(beside).collect()
    }

    /// Lengthens the frame by the rows.
    fn reserves(&self, board: Rect, frame: &mut Rect) -> Vec<Layer> {
        let height = (board.width / 11.0).ceil();
        let mut layers = Vec::new();
        for player in self.rules.contestants() {
            layers.extend(self.reserve(player, Rect { y: frame.bottom(), height, ..board }));
            frame.height += height;
        }
        layers
    }

    fn reserve(&self, player: Player, row: Rect) -> Vec<Layer> {
        let held = self.snapshot.setup.reserves.iter().filter(|((owner, _), _)| *owner == player);
        let held: Vec<_> = held
            .filter_map(|(&(_, piece), count)| Some((self.gallery.piece(player, piece)?, count)))
            .collect();
        let (name, heading) = (self.rules.about.translated(&self.rules.players[player]), 2.0 * row.height);
        let size = size_to_fit(name, 0.9 * heading, 0.36 * row.height);
        let mut writing = text(name, Point { x: row.x + heading / 2.0, y: row.centre().y }, size, &fill(INK));
        let step = (1.25 * row.height).min((row.width - heading) / held.len().max(1) as f32);
        let tray = format!(r#"{} rx="{}""#, fill(TILE), 0.12 * row.height);
        let mut layers = vec![Layer::Shapes(rectangle(row.grown(-0.04 * row.height), &tray))];
        for (index, (sprite, count)) in held.into_iter().enumerate() {
            let slot = Rect { x: row.x + heading + index as f32 * step, width: 0.8 * step, ..row };
            let corner = Point { x: slot.right(), y: slot.bottom() - 0.25 * row.height };
            writing += &rimmed_text(&count.to_string(), corner, 0.28 * step);
            layers.push(Layer::Picture {
                area: slot.grown(-0.08 * step).fitting(sprite.picture.frame),
                picture: sprite.picture,
                is_turned: false,
                on: None,
            });
        }
        layers.push(Layer::Shapes(writing));
        layers
    }
}
