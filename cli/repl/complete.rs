//! What Tab offers. A command's `arguments` in the table say what kind of thing belongs where.

use std::cell::RefCell;

use rustyline::completion::{Completer, Pair};
use rustyline::{Context, Helper, highlight::Highlighter, hint::Hinter, validate::Validator};
use zrf_game::Game;
use zrf_notation::Style;
use zrf_rules::Rules;
use zrf_rules::keywords::{Keyword, LogicWord, NewTest, NumberWord, TestWord};

use super::{table, words};

pub struct Completion {
    game: RefCell<Option<Game>>,
    built_in: Vec<&'static str>,
}

impl Helper for Completion {}
impl Highlighter for Completion {}
impl Validator for Completion {}
impl Hinter for Completion {
    type Hint = String;
}

impl Completer for Completion {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let (typed, mut offers) = self.offers(line[..cursor].trim_start());
        // Letter case counts only if something fits that way.
        let is_exact = offers.iter().any(|offer| offer.starts_with(typed));
        offers.retain(|offer| match is_exact {
            true => offer.starts_with(typed),
            false => offer.to_lowercase().starts_with(&typed.to_lowercase()),
        });
        offers.sort_unstable();
        offers.dedup();
        let pair = |offer: String| Pair { display: offer.trim_end().to_owned(), replacement: offer };
        Ok((cursor - typed.len(), offers.into_iter().map(pair).collect()))
    }
}

impl Completion {
    pub fn new(game: Option<Game>, built_in: Vec<&'static str>) -> Completion {
        Completion { game: RefCell::new(game), built_in }
    }

    /// The end of the line that is being completed, and all that could stand in its place.
    fn offers<'l>(&self, line: &'l str) -> (&'l str, Vec<String>) {
        let split = line.split_once(char::is_whitespace);
        let Some((command, rest)) =
            split.and_then(|(word, rest)| Some((table::find(word)?, rest.trim_start())))
        else {
            let space = |arguments: &str| if arguments.is_empty() { "" } else { " " };
            let commands =
                table::commands().map(|command| format!("{}{}", command.name, space(command.arguments)));
            return (line, commands.chain(self.moves(line)).collect());
        };
        let kinds: Vec<&str> = command.arguments.split_whitespace().collect();
        let word =
            rest.rsplit(|letter: char| letter.is_whitespace() || letter == '(').next().unwrap_or_default();
        let index = words::split(&rest[..rest.len() - word.len()]).len();
        let bare = |kind: &&'static str| kind.trim_matches(['[', ']', '…']);
        match kinds.first().map(bare) {
            Some("MOVE") => (rest, self.moves(rest)),
            Some("FILE") => (rest, files(rest)),
            Some("GAME") => {
                (rest, self.built_in.iter().map(|&name| name.to_owned()).chain(files(rest)).collect())
            }
            Some("VARIANT") => {
                let titles = self.game.borrow().as_ref().and_then(|game| game.variant_titles().ok());
                (rest, titles.unwrap_or_default())
            }
            _ if kinds.last() == Some(&"CONDITION") => (word, self.names("CONDITION")),
            _ => {
                let kind = kinds.get(index).or(kinds.last().filter(|last| last.contains('…'))).map(bare);
                let names =
                    kind.into_iter().flat_map(|kind| kind.split('|')).flat_map(|kind| self.names(kind));
                (
                    word,
                    names
                        .map(|name| if name.contains(' ') { format!("\"{name}\" ") } else { name + " " })
                        .collect(),
                )
            }
        }
    }

    /// The legal moves as `moves` lists them, and once something is typed, in short too.
    fn moves(&self, typed: &str) -> Vec<String> {
        let mut game = self.game.borrow_mut();
        let Some(game) = game.as_mut() else { return Vec::new() };
        let moves = game.written_moves(Style::Native).unwrap_or_default();
        let name = |pos| &game.rules().board.positions[pos];
        let short =
            moves.iter().filter(|_| !typed.is_empty()).map(|(chosen, _)| match chosen.key_segment() {
                Some((Some(from), to)) => format!("{}-{}", name(from), name(to)),
                Some((None, to)) => format!("{}{}", if typed.starts_with('@') { "@" } else { "" }, name(to)),
                None => "pass".to_owned(),
            });
        short.chain(moves.iter().map(|(_, text)| text.clone())).collect()
    }

    fn names(&self, kind: &str) -> Vec<String> {
        let game = self.game.borrow();
        let names = match kind {
            "COMMAND" => table::commands().map(|command| command.name).collect(),
            "KEYWORD" => zrf_reference::names(),
            "OPTION" => vec![
                "--all",
                "--checks",
                "--kind",
                "--memory",
                "--outright",
                "--shortest",
                "--time",
                "--tree",
                "--within",
            ],
            literal if literal == literal.to_lowercase() => vec![literal],
            _ => game.as_ref().map(|game| names_in(game.rules(), kind)).unwrap_or_default(),
        };
        names.into_iter().map(str::to_owned).collect()
    }
}

fn names_in<'r>(rules: &'r Rules, kind: &str) -> Vec<&'r str> {
    match kind {
        "POSITION" => rules.board.positions.names().collect(),
        "PLAYER" => rules.players.names().collect(),
        "PIECE" => rules.piece_types.names().collect(),
        "ZONE" => rules.board.zones.names().collect(),
        "ATTRIBUTE" => rules.attributes.names().collect(),
        "COUNTER" => rules.counter_names.names().collect(),
        "CONDITION" => {
            let own = ["POSITION", "PLAYER", "PIECE", "ZONE", "ATTRIBUTE", "COUNTER"]
                .map(|kind| names_in(rules, kind));
            let words = [TestWord::WORDS, LogicWord::WORDS, NewTest::WORDS, NumberWord::WORDS].concat();
            let more =
                rules.conditions.names().chain(rules.board.directions.names()).chain(rules.tables.names());
            own.into_iter().flatten().chain(words).chain(more).collect()
        }
        _ => Vec::new(),
    }
}

/// The folders and games in the folder that has been typed so far.
fn files(typed: &str) -> Vec<String> {
    let folder = &typed[..typed.rfind(std::path::is_separator).map_or(0, |last| last + 1)];
    let entries = std::fs::read_dir(words::path(folder).join(".")).into_iter().flatten().flatten();
    let offer = |entry: std::fs::DirEntry| {
        let (name, path) = (entry.file_name().into_string().ok()?, entry.path());
        let is_game = ["zrf", "zsg", "zip"].iter().any(|ending| zrf_package::has_extension(&path, ending))
            || zrf_exchange::Format::of(&path).is_some();
        let is_hidden = name.starts_with('.') && typed == folder;
        (!is_hidden && (is_game || path.is_dir()))
            .then(|| format!("{folder}{name}{}", if path.is_dir() { "/" } else { "" }))
    };
    entries.filter_map(offer).collect()
}
