//! Colour for a terminal. Only its own sixteen colours are used, which suit whatever background it has.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;
use zrf_rules::looks::Colour;
use zrf_rules::{Id, Player, Pos, Rules};

/// For players whose colour the rules do not give. `None` is the terminal's own.
const PALETTE: [Option<AnsiColor>; 7] = [
    None,
    Some(AnsiColor::Cyan),
    Some(AnsiColor::Magenta),
    Some(AnsiColor::Green),
    Some(AnsiColor::Yellow),
    Some(AnsiColor::Red),
    Some(AnsiColor::Blue),
];

/// Round the colour wheel, each with the word by which a player may be called.
const HUES: [(AnsiColor, &str); 6] = [
    (AnsiColor::Red, "red"),
    (AnsiColor::Yellow, "yellow"),
    (AnsiColor::Green, "green"),
    (AnsiColor::Cyan, "cyan"),
    (AnsiColor::Blue, "blue"),
    (AnsiColor::Magenta, "purple"),
];

/// The width of text that may hold colours.
pub(crate) trait Width {
    fn width(&self) -> usize;
}

impl Width for str {
    fn width(&self) -> usize {
        let mut parts = self.split('\x1b');
        let first = parts.next();
        let later = parts.map(|part| part.split_once('m').map_or(part, |(_, text)| text));
        first.into_iter().chain(later).map(UnicodeWidthStr::width).sum()
    }
}

pub(crate) struct Ink<'a> {
    /// By player.
    colours: Vec<Option<AnsiColor>>,
    marked: &'a [Pos],
}

impl<'a> Ink<'a> {
    pub fn new(rules: &Rules, marked: &'a [Pos]) -> Ink<'a> {
        let stated = |player: Player| {
            let named = HUES.iter().find(|(_, word)| rules.players[player].eq_ignore_ascii_case(word));
            rules.looks.colour_of(player).and_then(hue).or(named.map(|(colour, _)| *colour))
        };
        let stated: Vec<Option<AnsiColor>> = rules.players.ids().map(stated).collect();
        let mut spare = PALETTE.iter().filter(|colour| colour.is_none() || !stated.contains(colour)).cycle();
        let mut colours = stated.clone();
        // Those who play get the colours that differ most.
        let contestants = rules.contestants();
        let others = rules.players.ids().filter(|player| !contestants.contains(player));
        for index in contestants.iter().copied().chain(others).map(Id::index) {
            colours[index] = stated[index].or_else(|| *spare.next()?);
        }
        Ink { colours, marked }
    }

    /// The symbol of a player's piece, or else of an empty position.
    pub fn paint(&self, symbol: &str, owner: Option<Player>, at: Option<Pos>) -> String {
        let style = match owner {
            Some(owner) => Style::new().bold().fg_color(self.colours[owner.index()].map(Into::into)),
            None => Style::new().dimmed(),
        };
        match at.is_some_and(|at| self.marked.contains(&at)) {
            true => format!("{0}{symbol:1}{0:#}", style.invert()),
            false if symbol.trim().is_empty() => symbol.to_owned(),
            false => format!("{style}{symbol}{style:#}"),
        }
    }
}

/// Nothing for white, black and greys, one of which the background may be.
fn hue(colour: Colour) -> Option<AnsiColor> {
    let (least, most) = (*colour.iter().min()?, *colour.iter().max()?);
    let is_lit = colour.map(|part| part - least > (most - least) / 2);
    let index = match is_lit {
        _ if most - least < 64 => return None,
        [true, false, false] => 0,
        [true, true, _] => 1,
        [false, true, false] => 2,
        [false, true, true] => 3,
        [false, false, _] => 4,
        [true, false, true] => 5,
    };
    Some(HUES[index].0)
}

#[test]
fn colours_take_no_room_and_wide_characters_two_columns() {
    assert_eq!(Width::width("\x1b[1m\x1b[36m馬m\x1b[0m."), 4);
}

#[test]
fn a_stated_colour_becomes_the_nearest_hue_unless_it_is_grey() {
    assert_eq!(hue([0xc0, 0x20, 0x18]), Some(AnsiColor::Red));
    assert_eq!(hue([0x20, 0x50, 0xd0]), Some(AnsiColor::Blue));
    assert_eq!(hue([0x2b, 0x26, 0x22]), None);
}
