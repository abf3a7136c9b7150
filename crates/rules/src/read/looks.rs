//! `looks`, in a game, a board or a piece. Each is inherited with what it stands in.

use zrf_syntax::{Diagnostic, Form, FormKind};

use super::args::{Args, expected_instead, keyword_of, unknown, word};
use super::{Reader, Result};
use crate::Pos;
use crate::keywords::{BoardItem, Keyword, LookItem, PieceItem, parts};
use crate::looks::{Colour, PieceLooks, Point, StatusLine, StatusPart, parse_colour};

impl Reader<'_> {
    pub(super) fn game_looks(&mut self, form: &Form) -> Result<()> {
        self.each(form.tail(), |reader, item| {
            let mut args = Args::of(item);
            match keyword_of(item)? {
                LookItem::Status => {
                    let line = reader.status_line(args.take_rest())?;
                    reader.rules.looks.status.push(line);
                }
                LookItem::FinalStatus => {
                    let line = reader.status_line(args.take_rest())?;
                    reader.rules.looks.final_status.push(line);
                }
                LookItem::PieceSets => {
                    reader.rules.looks.piece_sets = args
                        .take_rest()
                        .iter()
                        .map(|name| word(name).map(str::to_owned))
                        .collect::<Result<_>>()?;
                }
                LookItem::Colour => {
                    let player = args.name(&reader.rules.players)?;
                    reader.rules.looks.player_colours.push((player, colour(&mut args)?));
                }
                other => return Err(misplaced(item, other, "a game")),
            }
            args.end()
        });
        Ok(())
    }

    fn status_line(&mut self, mut items: &[Form]) -> Result<StatusLine> {
        let mut when = None;
        if let [first, rest @ ..] = items
            && first.head() == Some(LookItem::When.word())
        {
            let mut args = Args::of(first);
            when = Some(self.condition_formula(args.next("a condition")?)?);
            args.end()?;
            items = rest;
        }
        let parts = self.each(items, |reader, part| match &part.kind {
            FormKind::Text(text) => Ok(StatusPart::Text(text.to_string())),
            _ => reader.number_formula(part).map(StatusPart::Number),
        });
        Ok(StatusLine { when, parts })
    }

    pub(super) fn piece_looks(&mut self, looks: &mut PieceLooks, form: &Form) {
        self.extension(form, PieceItem::Looks);
        self.each(form.tail(), |reader, item| {
            let (look, mut args) = (keyword_of(item)?, Args::of(item));
            let owner = if args.rest().len() > 1 { Some(args.name(&reader.rules.players)?) } else { None };
            match look {
                LookItem::Symbol => looks.symbols.push((owner, symbol(&mut args)?)),
                LookItem::Colour => looks.colours.push((owner, colour(&mut args)?)),
                LookItem::Figure if owner.is_none() => {
                    looks.figure = Some(word(args.next("the figure's name")?)?.to_owned())
                }
                other => return Err(misplaced(item, other, "a piece")),
            }
            args.end()
        });
    }

    pub(super) fn board_looks(&mut self, board: &Form) {
        for form in parts(board, BoardItem::Looks) {
            self.extension(form, BoardItem::Looks);
            self.each(form.tail(), Self::board_look);
        }
    }

    fn board_look(&mut self, item: &Form) -> Result<()> {
        let mut args = Args::of(item);
        match keyword_of(item)? {
            LookItem::Symbol => {
                let (area, symbol) = (self.area_of_look(&mut args)?, symbol(&mut args)?);
                self.rules.looks.position_symbols.extend(area.into_iter().map(|pos| (pos, symbol.clone())));
            }
            LookItem::Colour => {
                let (area, colour) = (self.area_of_look(&mut args)?, colour(&mut args)?);
                self.rules.looks.position_colours.extend(area.into_iter().map(|pos| (pos, colour)));
            }
            LookItem::Outline => {
                let (pos, corners) =
                    (args.name(&self.rules.board.positions)?, self.points(item, &mut args, 3)?);
                self.rules.looks.outlines.push((pos, corners));
            }
            LookItem::Line => {
                let points = self.points(item, &mut args, 2)?;
                self.rules.looks.lines.push(points);
            }
            LookItem::Label => {
                let point = self.point(args.next("the label's place")?)?;
                self.rules.looks.labels.push((point, word(args.next("the label's text")?)?.to_owned()));
            }
            shown @ (LookItem::Show | LookItem::Seeds) => {
                self.rules.looks.shows_seeds = shown == LookItem::Seeds;
                self.rules.looks.shown_number = Some(self.number_formula(args.next("a number")?)?)
            }
            other => return Err(misplaced(item, other, "a board")),
        }
        args.end()
    }

    /// One position, or all the players' positions of a zone.
    fn area_of_look(&self, args: &mut Args) -> Result<Vec<Pos>> {
        let (board, form) = (&self.rules.board, args.next("a position or zone")?);
        match form.word().map(|name| (board.positions.find(name), board.zones.find(name))) {
            Some((Some(pos), _)) => Ok(vec![pos]),
            Some((_, Some(zone))) => {
                Ok(self.rules.players.ids().flat_map(|player| board.zone(zone, player)).copied().collect())
            }
            _ => Err(unknown(form, "position or zone", board.zones.names().chain(board.positions.names()))),
        }
    }

    fn points(&self, form: &Form, args: &mut Args, least: usize) -> Result<Vec<Point>> {
        if args.rest().len() < least {
            return Err(Diagnostic::error(form.span, format!("this needs at least {least} points")));
        }
        args.take_rest().iter().map(|point| self.point(point)).collect()
    }

    /// Two numbers, or a position for its centre.
    fn point(&self, form: &Form) -> Result<Point> {
        if let Ok(mut pair) = Args::inside(form, "a point") {
            let point = (pair.number()?, pair.number()?);
            return pair.end().map(|()| point);
        }
        let rectangle = self.position(form)?.and_then(|pos| self.rules.board.rectangle(pos));
        let rectangle = rectangle.ok_or_else(|| expected_instead(form, "a position that is drawn"))?;
        Ok((rectangle.left.midpoint(rectangle.right), rectangle.top.midpoint(rectangle.bottom)))
    }
}

fn misplaced(item: &Form, look: LookItem, owner: &str) -> Diagnostic {
    Diagnostic::error(item.span, format!("`{}` is not written so in the looks of {owner}", look.word()))
}

const LONGEST_SYMBOL: usize = 8;

fn symbol(args: &mut Args) -> Result<String> {
    let form = args.next("the symbol")?;
    let symbol = word(form)?;
    let fits = symbol.chars().count() <= LONGEST_SYMBOL && !symbol.contains(['\n', '\t']);
    let expected = format!("a symbol of at most {LONGEST_SYMBOL} characters");
    if fits { Ok(symbol.to_owned()) } else { Err(expected_instead(form, &expected)) }
}

fn colour(args: &mut Args) -> Result<Colour> {
    let form = args.next("the colour")?;
    parse_colour(word(form)?).ok_or_else(|| expected_instead(form, "a colour such as \"#c08040\""))
}
