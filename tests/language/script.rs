//! Runs one case's script.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use zrf_game::{Error, Game, Loader, check_rules};
use zrf_notation::{Style, write_moves};
use zrf_package::{Existing, Store};
use zrf_syntax::{Report, Severity};
use zrf_vm::{Action, Machine, Move, Tier, Verdict};

use crate::cases::{Case, Step};
use crate::values::value;

/// A line of the file of cases, and what went wrong there.
pub type Failure = (usize, String);

type Checked<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// The directives that expect nothing.
const ACTIONS: [&str; 8] = ["variant", "with", "game", "position", "play", "type", "undo", "reload"];
/// The title of the variant that `with` adds.
const ADDED: &str = "(with)";

pub fn run(case: &Case, tier: Tier) -> Result<(), Failure> {
    if case.steps.iter().all(|step| ACTIONS.contains(&&*step.directive)) {
        return Err((case.line, "this case expects nothing".to_owned()));
    }
    let mut script = Script::new(case, tier);
    if !matches!(&*case.steps[0].directive, "variant" | "with" | "game") {
        script.open(None, "");
    }
    for step in &case.steps {
        script.step(step).map_err(|problem| (step.line, problem.to_string()))?;
    }
    script.no_reports().map_err(|problem| (case.line, problem.to_string()))
}

struct Script<'a> {
    case: &'a Case,
    loader: Loader,
    folder: TempDir,
    game: Option<Game>,
    /// The warnings and errors that no step has expected yet.
    reports: Vec<Report>,
}

impl Script<'_> {
    fn new(case: &Case, tier: Tier) -> Script<'_> {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("prelude.inc"), &case.prelude).unwrap();
        for (name, text) in &case.files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let loader = Loader { store: Store::new(zrf_games::files(), None), tier };
        Script { case, loader, folder, game: None, reports: Vec::new() }
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("case.zrf")
    }

    fn open(&mut self, variant: Option<&str>, addition: &str) {
        // The padding makes reports give line numbers of the file of cases.
        let (padding, rules) = ("\n".repeat(self.case.line), &self.case.rules);
        fs::write(self.path(), format!("(include \"prelude.inc\"){padding}{rules}{addition}")).unwrap();
        self.load(&self.path(), variant);
    }

    fn load(&mut self, path: &Path, variant: Option<&str>) {
        (self.reports, self.game) = match self.loader.open(path, variant) {
            Ok(game) => (game.warnings().to_vec(), Some(game)),
            Err(Error { reports, .. }) => (reports, None),
        };
    }

    fn step(&mut self, Step { directive, argument, .. }: &Step) -> Checked {
        match &**directive {
            "warning" => return self.expect_report(Severity::Warning, argument),
            "error" => return self.expect_report(Severity::Error, argument),
            _ => self.no_reports()?,
        }
        match &**directive {
            "variant" => self.open(Some(argument), ""),
            "with" => self.open(Some(ADDED), &format!("(variant (title \"{ADDED}\") {argument})")),
            "game" => match argument.split_once(": ") {
                Some((name, title)) => self.load(Path::new(name), Some(title)),
                None => self.load(Path::new(argument), None),
            },
            "reload" => {
                let path = self.folder.path().join("saved.zsg");
                self.game.as_ref().ok_or("no game is open")?.save(&path, Existing::Replace)?;
                self.load(&path, None);
            }
            "extensions" => {
                let game = self.game.as_ref().ok_or("no game is open")?;
                let mut file = self.loader.read_rules(game.path())?;
                let (rules, mut reports) = file.load(game.variant());
                reports
                    .extend(rules.into_iter().flat_map(|rules| check_rules(rules, file.sources(), true).1));
                same_items(words(argument), reports.iter().map(extension).collect::<BTreeSet<_>>())?;
            }
            "variants" => {
                let file = self.loader.read_rules(&self.path())?;
                let titles: Vec<&str> = file.variants().iter().map(|variant| &*variant.title).collect();
                same(argument, &titles.join(" | "))?;
            }
            _ => game_step(self.game.as_mut().ok_or("no game is open")?, directive, argument)?,
        }
        Ok(())
    }

    fn expect_report(&mut self, severity: Severity, text: &str) -> Checked {
        if let (Severity::Error, Some(game)) = (severity, &mut self.game)
            && let Err(Error { reports, .. }) = game.legal_moves()
        {
            self.reports.extend(reports);
        }
        let before = self.reports.len();
        self.reports.retain(|report| report.severity != severity || !report.to_string().contains(text));
        if self.reports.len() == before {
            let kind = format!("{severity:?}").to_lowercase();
            return Err(format!("no {kind} says `{text}`{}", self.listed_reports()).into());
        }
        Ok(())
    }

    fn no_reports(&self) -> Checked {
        if self.reports.is_empty() {
            Ok(())
        } else {
            Err(format!("unexpected{}", self.listed_reports()).into())
        }
    }

    /// Without the temporary folder, so that the tiers' failures read alike.
    fn listed_reports(&self) -> String {
        let lines = self.reports.iter().map(|report| format!("\n  {:?}: {report}", report.severity));
        lines.collect::<String>().replace(&*self.folder.path().to_string_lossy(), "")
    }
}

/// The word that a report calls an extension. Any other report is given whole.
fn extension(report: &Report) -> String {
    let text = report.to_string();
    let word = text.split_once("` is an extension").and_then(|(before, _)| before.rsplit('`').next());
    word.filter(|_| report.severity == Severity::Error).unwrap_or(&text).to_owned()
}

fn game_step(game: &mut Game, directive: &str, argument: &str) -> Checked {
    let program = game.machine().program().clone();
    let (start, setup) = (Machine::new(program), game.machine().setup());
    let rules = start.rules();
    let place = |pos| &rules.board.positions[pos];
    let kind = |owner, piece| format!("{} {}", &rules.players[owner], &rules.piece_types[piece]);
    match directive {
        "position" => Ok(game.set_position(argument)?),
        "play" => items(argument).try_for_each(|text| play(game, text)),
        "type" => Ok(words(argument).try_for_each(|text| game.play_text(text))?),
        "undo" => Ok(game.undo().map(drop).ok_or("there is no move to take back")?),
        "legal" | "illegal" => {
            // `find` fails for a text that fits nothing, so a fault in the rules has to show first.
            game.legal_moves()?;
            words(argument).try_for_each(|text| match (directive, game.find(text)) {
                ("legal", Err(error)) => Err(error.into()),
                ("illegal", Ok(_)) => Err(format!("`{text}` is legal").into()),
                _ => Ok(()),
            })
        }
        "targets" => {
            let (name, expected) = argument.split_once(" = ").ok_or("write POSITION = POSITIONS")?;
            let origin = rules.board.positions.find(name).ok_or("there is no such position")?;
            let end = |chosen: &Move| match chosen.actions().first() {
                Some(Action::Shift { from, to, .. }) if *from == origin => Some(place(*to)),
                _ => None,
            };
            same_items(words(expected), game.legal_moves()?.iter().filter_map(end))
        }
        "counters" => same(argument, &spaced(&setup.counters)),
        "status" => same(&items(argument).collect::<Vec<_>>().join(" | "), &game.status_lines()?.join(" | ")),
        "shown" => same(argument, &spaced(&game.shown_numbers()?)),
        "moves" => {
            same_items(items(argument), game.written_moves(Style::Saved)?.into_iter().map(|(_, text)| text))
        }
        "odds" => {
            let moves = game.examine(Machine::weighted_moves)?;
            let texts = moves.chunks(1).flat_map(|one| write_moves(rules, &setup, one, Style::Saved));
            same_items(items(argument), texts)
        }
        "reaches" => {
            let end = |chosen: &Move| match chosen.actions().first() {
                Some(Action::Shift { to, .. } | Action::Copy { to, .. } | Action::Drop { to, .. }) => {
                    place(*to)
                }
                _ => "Pass",
            };
            same_items(words(argument), game.legal_moves()?.iter().map(end))
        }
        "board" => {
            let mut expected = Vec::new();
            for group in items(argument) {
                let [owner, piece, ref places @ ..] = group.split_whitespace().collect::<Vec<_>>()[..] else {
                    return Err(format!("`{group}` is not a player, a type and positions").into());
                };
                expected.extend(places.iter().map(|at| format!("{owner} {piece} {at}")));
            }
            let layers = setup.pieces().flat_map(|(at, _)| setup.stack(at).map(move |it| (at, it)));
            let found = layers.map(|(at, it)| format!("{} {}", kind(it.owner, it.piece), place(at)));
            same_items(expected, found)
        }
        "reserves" => {
            let held = setup.reserves.iter();
            same_items(
                items(argument),
                held.map(|(&(owner, piece), n)| format!("{} {n}", kind(owner, piece))),
            )
        }
        "attribute" => {
            let (name, places) = argument.split_once(' ').ok_or("give a name and positions")?;
            let attribute = rules.attributes.find(name).ok_or("there is no such attribute")?;
            same_items(
                words(places),
                setup.pieces().filter(|(_, it)| it.has(attribute)).map(|(at, _)| place(at)),
            )
        }
        "turn" => {
            let turn = game.machine().turn();
            let mut names = vec![&rules.players[turn.actor], &rules.players[turn.side]];
            names.dedup();
            same(argument, &names.join(" for "))
        }
        "result" => same(argument, &result(game)?),
        "perft" => {
            let depths = 1..=words(argument).count().max(1) as u32;
            let counts = depths.map(|depth| Ok(game.examine(|machine| machine.perft(depth))?.to_string()));
            same(argument, &counts.collect::<Checked<Vec<_>>>()?.join(" "))
        }
        "value" => {
            let (key, expected) = argument.split_once('=').ok_or("write KEY = TEXT")?;
            same(expected.trim(), &value(rules, key.trim()).ok_or_else(|| format!("no value for `{key}`"))?)
        }
        _ => Err(format!("unknown directive `{directive}`").into()),
    }
}

fn play(game: &mut Game, wanted: &str) -> Checked {
    let (mut moves, texts): (Vec<Move>, Vec<String>) = game.written_moves(Style::Saved)?.into_iter().unzip();
    let index = texts.iter().position(|text| text == wanted);
    let index = index.ok_or_else(|| format!("`{wanted}` is not legal; the moves are {}", listed(texts)))?;
    Ok(game.play(moves.swap_remove(index))?)
}

fn result(game: &mut Game) -> Checked<String> {
    let Some(outcome) = game.outcome()? else { return Ok("none".to_owned()) };
    let rules = game.rules();
    let those = |verdict| -> Vec<&str> {
        let players = rules.contestants().into_iter().filter(|&player| outcome.verdict(player) == verdict);
        players.map(|player| &rules.players[player]).collect()
    };
    Ok(match (&those(Verdict::Win)[..], &those(Verdict::Loss)[..]) {
        ([], []) => "draw".to_owned(),
        ([], losers) => format!("{} loses", losers.join(" ")),
        ([winner], _) => format!("{winner} wins"),
        (winners, _) => format!("{} win", winners.join(" ")),
    })
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split('|').map(str::trim).filter(|&item| item != "none")
}

fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split_whitespace().filter(|&word| word != "none")
}

fn spaced(numbers: &[i32]) -> String {
    numbers.iter().map(i32::to_string).collect::<Vec<_>>().join(" ")
}

fn listed(items: impl IntoIterator<Item: Into<String>>) -> String {
    let mut items: Vec<String> = items.into_iter().map(Into::into).collect();
    items.sort();
    if items.is_empty() { "none".to_owned() } else { items.join(" | ") }
}

fn same_items(
    expected: impl IntoIterator<Item: Into<String>>,
    found: impl IntoIterator<Item: Into<String>>,
) -> Checked {
    same(&listed(expected), &listed(found))
}

fn same(expected: &str, found: &str) -> Checked {
    if expected == found { Ok(()) } else { Err(format!("expected {expected}\n  found    {found}").into()) }
}
