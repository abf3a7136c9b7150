//! `board`. Whatever their order in the file, positions come first, then `unlink`, then `links`, then
//! zones and symmetry, and killing last.

use rustc_hash::FxHashSet;
use zrf_syntax::{Diagnostic, Form, Span};

use super::args::{Args, declare, declare_named, keyword_of, lookup, unknown, word};
use super::size::Size;
use super::{Reader, Result};
use crate::keywords::{BoardItem, Section, ZoneItem};
use crate::{Board, Direction, Id, Names, Pos, Rectangle, Written};

/// A board that still has its killed positions.
#[derive(Default)]
pub(super) struct Draft {
    pub board: Board,
    pub killed: FxHashSet<Pos>,
    pub grid_entries: usize,
    /// For the first grid, which takes it.
    pub size: Option<Size>,
    pub is_resized: bool,
}

impl Reader<'_> {
    pub(super) fn board(&mut self, sections: &Written) -> Result<()> {
        let form = sections.require(Section::Board)?;
        let items = self.each(form.tail(), |_, item| Ok((keyword_of::<BoardItem>(item)?, item)));
        let of = |kinds: &'static [BoardItem]| items.iter().copied().filter(|(kind, _)| kinds.contains(kind));
        let mut draft = Draft { size: Size::of(sections)?, ..Draft::default() };
        // Without its positions, all else would be one long list of unknown names.
        for (kind, item) in
            of(&[BoardItem::Grid, BoardItem::Hexagon, BoardItem::Lattice, BoardItem::Positions])
        {
            match kind {
                BoardItem::Grid => draft.grid(item)?,
                BoardItem::Hexagon => draft.hexagon(item)?,
                BoardItem::Lattice => draft.lattice(item, self.rules.players.len())?,
                _ => item.tail().iter().try_for_each(|position| draft.drawn_position(position))?,
            }
            if matches!(kind, BoardItem::Hexagon | BoardItem::Lattice) {
                self.extension(item, kind);
            }
        }
        if let Some(Size { span, .. }) = draft.size {
            return Err(Diagnostic::error(span, "this needs a board with a `grid`"));
        }
        for (_, item) in of(&[BoardItem::Dummy]) {
            self.each(item.tail(), |_, name| draft.position(word(name)?, None, name.span));
        }
        if draft.board.positions.is_empty() {
            return Err(Diagnostic::error(form.span, "this board has no positions: give it a `grid`"));
        }
        let mut links = Vec::new();
        for (_, item) in of(&[BoardItem::Links]) {
            let mut args = Args::of(item);
            links.push((args.new_name(&mut draft.board.directions)?, args.rest()));
        }
        for (_, item) in of(&[BoardItem::Unlink]) {
            self.each(item.tail(), |_, what| draft.unlink(what));
        }
        for (direction, pairs) in links {
            self.each(pairs, |_, pair| draft.add_link(direction, pair));
        }
        let directions: Vec<Direction> = draft.board.directions.ids().collect();
        draft.board.symmetry = vec![directions; self.rules.players.len()];
        for (kind, item) in items.iter().copied() {
            let outcome = match kind {
                BoardItem::Zone => self.zone(item, &mut draft.board),
                BoardItem::Symmetry => self.symmetry(item, &mut draft.board),
                BoardItem::KillPositions => {
                    draft
                        .killed
                        .extend(self.each(item.tail(), |_, name| lookup(&draft.board.positions, name)));
                    Ok(())
                }
                // The picture that came with the grid would not fit.
                BoardItem::Image if draft.is_resized && !sections.added.contains(&item.span) => Ok(()),
                BoardItem::Image => {
                    draft.board.images =
                        item.tail().iter().filter_map(Form::word).map(str::to_owned).collect();
                    Ok(())
                }
                _ => Ok(()),
            };
            self.note(outcome);
        }
        self.shape_level(sections, &mut draft)?;
        self.killed = draft.killed.iter().map(|&pos| draft.board.positions[pos].into()).collect();
        self.rules.board = draft.finish();
        Ok(())
    }

    fn zone(&mut self, form: &Form, board: &mut Board) -> Result<()> {
        let mut names = Vec::new();
        let mut players = Vec::new();
        let (mut positions, mut regions) = (Vec::new(), Vec::new());
        for item in form.tail() {
            match keyword_of(item)? {
                ZoneItem::Name => names.extend(item.tail().first()),
                // A variant with fewer players may inherit the board.
                ZoneItem::Players => players.extend(
                    item.tail().iter().filter_map(|name| self.tolerate(lookup(&self.rules.players, name))),
                ),
                ZoneItem::Positions => {
                    regions.extend(item.tail().iter().filter(|part| part.list().is_some()));
                    let named = self.each(item.tail(), |_, part| {
                        part.word().map(|_| lookup(&board.positions, part)).transpose()
                    });
                    positions.extend(named.into_iter().flatten());
                }
            }
        }
        let name = names.last().ok_or_else(|| Diagnostic::error(form.span, "this zone has no `name`"))?;
        let zone = declare(&mut board.zones, name)?;
        board.zone_members.resize(board.zones.len(), vec![Vec::new(); self.rules.players.len()]);
        players.iter().for_each(|&player| board.add_to_zone(zone, player, &positions));
        self.regions.extend(regions.into_iter().map(|region| (zone, players.clone(), region.clone())));
        Ok(())
    }

    fn symmetry(&mut self, form: &Form, board: &mut Board) -> Result<()> {
        let mut args = Args::of(form);
        let Some(player) = self.tolerate(args.name(&self.rules.players)) else { return Ok(()) };
        self.each(args.rest(), |_, pair| {
            let mut pair = Args::inside(pair, "a pair of directions, such as (n s)")?;
            let (written, meant) = (pair.name(&board.directions)?, pair.name(&board.directions)?);
            board.symmetry[player.index()][written.index()] = meant;
            pair.end()
        });
        Ok(())
    }
}

pub(super) fn rectangle(args: &mut Args) -> Result<Rectangle> {
    Ok(Rectangle { left: args.number()?, top: args.number()?, right: args.number()?, bottom: args.number()? })
}

impl Draft {
    /// A name that is given twice is one position, drawn where it was last put.
    pub fn position(&mut self, name: &str, rectangle: Option<Rectangle>, span: Span) -> Result<Pos> {
        let pos = declare_named(&mut self.board.positions, name, span)?;
        self.board.rectangles.resize(self.board.positions.len(), None);
        self.board.rectangles[pos.index()] = rectangle;
        Ok(pos)
    }

    fn drawn_position(&mut self, form: &Form) -> Result<()> {
        let mut args = Args::inside(form, "a position with its rectangle, such as (a1 0 0 50 50)")?;
        let name = word(args.next("the position's name")?)?;
        self.position(name, Some(rectangle(&mut args)?), form.span)?;
        args.end()
    }

    pub fn link(&mut self, from: Pos, direction: Direction) -> &mut Option<Pos> {
        self.board.links.resize(self.board.directions.len(), Vec::new());
        let links = &mut self.board.links[direction.index()];
        links.resize(self.board.positions.len(), None);
        &mut links[from.index()]
    }

    fn add_link(&mut self, direction: Direction, pair: &Form) -> Result<()> {
        let mut pair = Args::inside(pair, "a pair of positions, such as (a1 a2)")?;
        let (from, to) = (pair.name(&self.board.positions)?, pair.name(&self.board.positions)?);
        *self.link(from, direction) = Some(to);
        pair.end()
    }

    fn unlink(&mut self, form: &Form) -> Result<()> {
        let Board { positions, directions, .. } = &self.board;
        let mut args = Args::inside(form, "a position").ok();
        let pos = args.as_mut().map_or_else(|| lookup(positions, form), |args| args.name(positions))?;
        let Some(other) = args.as_mut().and_then(Args::optional) else {
            for links in &mut self.board.links {
                let touching = links
                    .iter_mut()
                    .enumerate()
                    .filter(|(from, to)| *from == pos.index() || **to == Some(pos));
                touching.for_each(|(_, to)| *to = None);
            }
            return Ok(());
        };
        if let Some(direction) = directions.find(word(other)?) {
            *self.link(pos, direction) = None;
        } else if let Some(other) = positions.find(word(other)?) {
            for direction in directions.ids() {
                self.link(pos, direction).take_if(|to| *to == other);
                self.link(other, direction).take_if(|to| *to == pos);
            }
        } else {
            return Err(unknown(other, "position or direction", positions.names().chain(directions.names())));
        }
        Ok(())
    }

    /// Numbers the positions afresh without the killed ones.
    fn finish(self) -> Board {
        let Draft { mut board, killed, .. } = self;
        let mut positions = Names::default();
        let keep = |pos: &Pos| !killed.contains(pos);
        let survivors: Vec<Pos> = board.positions.ids().filter(keep).collect();
        let renumbered: Vec<Option<Pos>> = board
            .positions
            .ids()
            .map(|pos| keep(&pos).then(|| positions.declare(&board.positions[pos]))?)
            .collect();
        let renumber = |pos: Pos| renumbered[pos.index()];

        board.positions = positions;
        board.rectangles = survivors.iter().map(|pos| board.rectangles[pos.index()]).collect();
        board.links.resize(board.directions.len(), Vec::new());
        for links in &mut board.links {
            *links = survivors.iter().map(|pos| renumber((*links.get(pos.index())?)?)).collect();
        }
        for members in board.zone_members.iter_mut().flatten() {
            *members = members.iter().copied().filter_map(renumber).collect();
        }
        for cell in board.grids.iter_mut().flat_map(|grid| &mut grid.cells) {
            *cell = cell.and_then(renumber);
        }
        board.back_links = board.directions.ids().map(|direction| reverse(&board, direction)).collect();
        board
    }
}

/// A direction's links followed backwards. Where several end on one position, prefer the origin
/// to which some link leads back, and otherwise the first.
fn reverse(board: &Board, direction: Direction) -> Vec<Option<Pos>> {
    let mut origins = vec![None; board.positions.len()];
    for from in board.positions.ids() {
        let Some(to) = board.link(from, direction) else { continue };
        let leads_back = |origin: Pos| board.neighbours(to).any(|neighbour| neighbour == origin);
        let origin = &mut origins[to.index()];
        if origin.is_none_or(|earlier| !leads_back(earlier) && leads_back(from)) {
            *origin = Some(from);
        }
    }
    origins
}
