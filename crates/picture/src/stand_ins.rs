//! Pictures for pieces that have none.

use std::sync::Arc;

use zrf_rules::looks::Colour;
use zrf_rules::{Id, PieceType, Player, Rules};

use crate::Picture;
use crate::figures::{FRAME, Figures, NOTHING};
use crate::markup::{self, INK, PAPER, circle, fill, ink_on, stroke};
use crate::picture::Content;
use crate::tables::{Tables, words};
use zrf_rules::geometry::Point;

/// The figures with a plain face to write on. The first stands for a game's only type of piece.
const PLAIN: [&str; 5] = ["stone", "disc", "marble", "card", "tile"];

/// Draws a picture for any piece of a game, from its looks or else its name.
pub(crate) struct StandIns {
    rules: Arc<Rules>,
    figures: Figures,
    /// By player.
    colours: Vec<Colour>,
    /// By piece type.
    looks_by_type: Vec<Look>,
}

struct Look {
    figure: Option<&'static str>,
    /// The colour that the piece's name mentions.
    colour: Option<Colour>,
    initials: String,
    /// Whether another type looks the same.
    has_twin: bool,
}

impl StandIns {
    pub fn new(rules: Arc<Rules>, tables: &Tables, figures: Figures) -> StandIns {
        let is_seen = |piece: &PieceType| rules.piece(*piece).appears && !rules.piece(*piece).is_dummy;
        let seen: Vec<PieceType> = rules.piece_types.ids().filter(is_seen).collect();
        let kind = |piece: PieceType| {
            let (name, stated) = (&rules.piece_types[piece], rules.piece(piece).looks.figure.as_deref());
            let figure = (stated.and_then(|stated| figures.named(stated).or_else(|| tables.figure(stated))))
                .or_else(|| tables.figure(name))
                .or((seen == [piece]).then_some(PLAIN[0]));
            let colour = if rules.contestants().len() == 1 { tables.colour(name) } else { None };
            Look { figure, colour, initials: initials(&rules, piece), has_twin: false }
        };
        let mut looks_by_type: Vec<Look> = rules.piece_types.ids().map(kind).collect();
        let look = |looks_by_type: &[Look], piece: PieceType| {
            (
                looks_by_type[piece.index()].figure,
                looks_by_type[piece.index()].colour,
                &rules.piece(piece).looks.colours,
            )
        };
        for &piece in &seen {
            looks_by_type[piece.index()].has_twin = seen
                .iter()
                .any(|&other| other != piece && look(&looks_by_type, other) == look(&looks_by_type, piece));
        }
        StandIns { colours: player_colours(&rules, tables), rules, figures, looks_by_type }
    }

    pub fn picture(&self, owner: Player, piece: PieceType) -> Picture {
        let (looks, kind) = (&self.rules.piece(piece).looks, &self.looks_by_type[piece.index()]);
        let colour = looks.colour_of(owner).or(kind.colour).unwrap_or(self.colours[owner.index()]);
        let text = looks.symbol_of(owner).unwrap_or(&kind.initials);
        let Some(mut picture) = kind.figure.and_then(|figure| self.figures.tinted(figure, colour)) else {
            return Picture::drawing(FRAME, token(FRAME.centre(), 42.0, colour, text));
        };
        if let (true, Content::Drawing(elements)) = (kind.has_twin, &mut picture.content) {
            *elements += &match kind.figure {
                Some(NOTHING) => String::new(),
                Some(figure) if PLAIN.contains(&figure) => lettering(FRAME.centre(), 40.0, colour, text),
                _ => token(Point { x: 77.0, y: 77.0 }, 21.0, PAPER, text),
            };
        }
        picture
    }
}

fn token(centre: Point, radius: f32, colour: Colour, text: &str) -> String {
    circle(centre, radius, &format!("{} {}", fill(colour), stroke(INK, 3.0)))
        + &lettering(centre, radius, colour, text)
}

fn lettering(centre: Point, radius: f32, colour: Colour, text: &str) -> String {
    markup::text(text, centre, markup::size_to_fit(text, 1.55 * radius, 1.1 * radius), &fill(ink_on(colour)))
}

/// A short `notation` or name whole; else the first letters of its words; else its first two letters.
fn initials(rules: &Rules, piece: PieceType) -> String {
    let name = rules.about.translated(&rules.piece_types[piece]);
    let mut whole = rules.piece(piece).notation.as_deref().into_iter().chain([name]);
    if let Some(short) = whole.find(|text| (1..=3).contains(&text.trim().chars().count())) {
        return short.to_owned();
    }
    let start = |word: &String| {
        if word.starts_with(char::is_numeric) { word.clone() } else { word.chars().take(1).collect() }
    };
    match &words(name)[..] {
        [] | [_] => name.chars().take(2).collect(),
        words => words.iter().take(4).map(start).collect::<String>().to_uppercase(),
    }
}

/// Each player's colour is the stated one, or that of the name, or else one that nobody has.
fn player_colours(rules: &Rules, tables: &Tables) -> Vec<Colour> {
    let stated = |player| rules.looks.colour_of(player);
    let mut taken: Vec<Colour> = rules.players.ids().filter_map(stated).collect();
    let mut claim = |colour: Colour| {
        let is_free = !taken.contains(&colour);
        taken.push(colour);
        is_free
    };
    let named =
        |player| stated(player).or_else(|| tables.colour(&rules.players[player]).filter(|&it| claim(it)));
    let colours: Vec<Option<Colour>> = rules.players.ids().map(named).collect();
    let mut spare = tables.palette().filter(|&colour| claim(colour));
    let scattered = |index: usize| [97, 151, 211].map(|step| (index * step % 200 + 40) as u8);
    let chosen = |(index, colour): (usize, Option<Colour>)| {
        colour.or_else(|| spare.next()).unwrap_or(scattered(index))
    };
    colours.into_iter().enumerate().map(chosen).collect()
}
