//! The tables in `rules/images/`, which say what names mean. Each file explains its own columns.

use zrf_package::{Store, steps};
use zrf_rules::looks::{Colour, parse_colour};

type Row = Vec<&'static str>;

pub(crate) struct Tables {
    stock: Vec<Row>,
    boards: Vec<Row>,
    pieces: Vec<Row>,
    sides: Vec<Row>,
}

impl Tables {
    pub fn new(store: &Store) -> Tables {
        let read = |name: &str| {
            let lines = store.built_in_text(&format!("images/{name}.txt")).unwrap_or_default().lines();
            let rows =
                lines.filter(|line| !line.starts_with(';')).map(|line| line.split_whitespace().collect());
            rows.filter(|row: &Row| row.len() > 1).collect()
        };
        Tables { stock: read("stock"), boards: read("boards"), pieces: read("pieces"), sides: read("sides") }
    }

    /// A picture's path below `images`, in lower case, without its ending or the folders that are aliases.
    pub fn stock_path(&self, name: &str) -> String {
        let path = path_below_images(name);
        let is_alias = |step: &&str| self.stock.iter().any(|row| row[..] == [*step, "alias"]);
        path.split('/').filter(|step| !is_alias(step)).collect::<Vec<_>>().join("/")
    }

    /// The figure and colour that answer to one of Zillions' own names.
    pub fn stock_piece(&self, name: &str) -> Option<(&'static str, Colour)> {
        let path = self.stock_path(name);
        self.stock.iter().find_map(|row| {
            let [pattern, figure, side] = row[..] else { return None };
            let wild = matched(pattern, &path)?;
            Some((
                if figure == "*" { self.figure_of_word(wild)? } else { figure },
                self.colour_of_word(side)?,
            ))
        })
    }

    /// The style and colour in which to draw a missing board of that name.
    pub fn board_style(&self, name: &str) -> Option<(&'static str, Option<Colour>)> {
        let path = self.stock_path(name);
        let row = self.boards.iter().find(|row| matched(row[0], &path).is_some())?;
        Some((row[1], row.get(2).and_then(|colour| parse_colour(colour))))
    }

    /// The figure for a piece's whole name, or else for the last of its words that has one.
    pub fn figure(&self, name: &str) -> Option<&'static str> {
        self.figure_of_word(&squashed(name))
            .or_else(|| words(name).iter().rev().find_map(|word| self.figure_of_word(word)))
    }

    /// The colour that a name or one of its words stands for.
    pub fn colour(&self, name: &str) -> Option<Colour> {
        self.colour_of_word(&squashed(name))
            .or_else(|| words(name).iter().find_map(|word| self.colour_of_word(word)))
    }

    /// The colours for players whose names say nothing, in order.
    pub fn palette(&self) -> impl Iterator<Item = Colour> {
        self.sides.iter().filter_map(|row| parse_colour(row[1]))
    }

    pub fn other_names_of_piece(&self, name: &str) -> &[&'static str] {
        self.piece_row(&squashed(name)).map_or(&[], |row| &row[1..])
    }

    pub fn other_names_of_side(&self, name: &str) -> &[&'static str] {
        self.side_row(&squashed(name)).map_or(&[], |row| &row[2..])
    }

    fn figure_of_word(&self, word: &str) -> Option<&'static str> {
        self.piece_row(word).map(|row| row[0])
    }

    fn colour_of_word(&self, word: &str) -> Option<Colour> {
        parse_colour(self.side_row(word)?[1])
    }

    fn piece_row(&self, word: &str) -> Option<&Row> {
        self.pieces.iter().find(|row| row[1..].contains(&word))
    }

    fn side_row(&self, word: &str) -> Option<&Row> {
        self.sides.iter().find(|row| row[0] == word)
    }
}

/// The steps of a picture's path in lower case, the last without its ending.
pub(crate) fn folded_steps(name: &str) -> Vec<String> {
    let mut steps: Vec<String> = steps(name).filter(|step| *step != "..").map(str::to_lowercase).collect();
    if let Some(last) = steps.last_mut() {
        last.truncate(last.rfind('.').unwrap_or(last.len()));
    }
    steps
}

/// How many steps two paths share at their ends.
pub(crate) fn shared_ending(a: &[String], b: &[String]) -> usize {
    a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count()
}

pub(crate) fn path_below_images(name: &str) -> String {
    folded_steps(name).rsplit(|step| step == "images").next().unwrap_or_default().join("/")
}

/// What the pattern's one `*` stands for, if the path fits it.
fn matched<'a>(pattern: &str, path: &'a str) -> Option<&'a str> {
    match pattern.split_once('*') {
        Some((before, after)) => path.strip_prefix(before)?.strip_suffix(after),
        None => (pattern == path).then_some(""),
    }
}

/// Just the letters and digits, in lower case.
pub(crate) fn squashed(name: &str) -> String {
    name.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect()
}

/// The words of a name, in lower case. Capitals and digits begin new ones.
pub(crate) fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let before = letters[index.saturating_sub(1)];
        let leads_a_word =
            before.is_lowercase() || letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase() && leads_a_word || letter.is_numeric() != before.is_numeric() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

#[test]
fn names_divide_into_words() {
    assert_eq!(words("WKing"), ["w", "king"]);
    assert_eq!(words("checker-KING2"), ["checker", "king", "2"]);
    assert_eq!(words("RedBall"), ["red", "ball"]);
}
