//! The one table of commands, which feeds dispatch, help and completion.

use zrf_game::Error;
use zrf_syntax::{did_you_mean, excerpt};

use super::prompt::Prompt;
use super::screen;
use super::{computer, edit, files, inspect, pictures, play, resign, search};
use crate::output::{Failure, Outcome, print};
use crate::reports;

pub struct Command {
    pub name: &'static str,
    /// The arguments, with the optional ones in square brackets. Each word in capitals is also the
    /// kind of thing that Tab offers there: see `complete.rs`.
    pub arguments: &'static str,
    summary: &'static str,
    /// What `help NAME` adds.
    details: &'static str,
    /// Gets the rest of the line, which is empty or not as `arguments` allows.
    run: fn(&mut Prompt, &str) -> Outcome,
}

const fn command(
    name: &'static str,
    arguments: &'static str,
    summary: &'static str,
    run: fn(&mut Prompt, &str) -> Outcome,
) -> Command {
    Command { name, arguments, summary, details: "", run }
}

const MOVE_FORMS: &str =
    "Type a move as `moves` lists it, or in short: e2-e4, Nf3, O-O, b7-a8=Queen, @d4, c3-e5-g7, pass.";

const LIMITS: &str = "A limit is a time such as 5s, or --depth N, or --nodes N. Ctrl-C makes it answer now.";

const ALIASES: [(&str, &str); 2] = [("?", "help"), ("exit", "quit")];

/// What other programs call some commands. A slip must not end a game, so these are only offered.
const OTHER_NAMES: [(&str, &str); 9] = [
    ("back", "undo"),
    ("board", "show"),
    ("list", "moves"),
    ("ls", "moves"),
    ("new", "restart"),
    ("open", "load"),
    ("q", "quit"),
    ("takeback", "undo"),
    ("u", "undo"),
];

#[rustfmt::skip]
const GROUPS: &[(&str, &[Command])] = &[
    ("Playing", &[
        command("show", "", "draw the board", |prompt, _| prompt.show()),
        command("flip", "", "turn the board round", pictures::flip),
        command("moves", "[POSITION]", "list the legal moves, or those from or to a position", play::moves),
        command("move", "MOVE", "play a move; the word `move` can be left out", typed_move)
            .with(MOVE_FORMS),
        command("undo", "[COUNT]", "take back the last move or edit", play::undo)
            .with("Rolls of dice since that move are taken back too."),
        command("redo", "[COUNT]", "bring back what `undo` took back", play::redo),
        command("history", "", "list the moves so far", play::history),
        command("resign", "", "give up the game", resign::resign).with("`undo` takes it back."),
        command("roll", "", "let the dice move, after an edit has left the turn to them", play::roll),
        command("reveal", "", "show all that is hidden, or hide it again", screen::reveal),
        command("info", "", "print the description of the game and its pieces", inspect::info),
    ]),
    ("The computer", &[
        command("hint", "[LIMIT…]", "ask for a good move, without playing it", computer::hint).with(LIMITS),
        command("go", "[LIMIT…]", "let the computer make this move", computer::go).with(LIMITS),
        command("computer", "[PLAYER…|all|off]", "say which sides the computer plays", computer::seat),
        command("level", "[NUMBER]", "set its skill, from 1 to 10", computer::level),
        command("think", "[LIMIT…]", "set how long it thinks", computer::think).with(LIMITS),
        command("eval", "", "show how it judges the position, and what it thinks the pieces are worth", computer::eval),
    ]),
    ("Games and files", &[
        command("load", "GAME", "open a built-in game, rules file, package or saved game", files::load),
        command("variant", "[VARIANT]", "list the variants, or start one by its title or number", files::variant),
        command("restart", "", "start this variant again; `redo` brings the game back", files::restart),
        command("reload", "", "read the rules again, and keep the moves that are still legal", files::reload)
            .with("Faulty rules leave the game as it is. Moves that a reload has dropped come back with the \
                next one, if they are legal again and nothing was played in between."),
        command("save", "[FILE]", "save the game as .zsg", files::save)
            .with("It replaces only a file that this game was loaded from or saved to, by default the last, \
                and only while nothing else has changed it."),
        command("save!", "FILE", "save, even in place of another file", files::save_anyway),
    ]),
    ("Editing the position", &[
        command("put", "PLAYER PIECE POSITION…", "place pieces", edit::put),
        command("remove", "POSITION…", "take pieces off the board", edit::remove),
        command("clear", "", "take all pieces off the board", edit::clear),
        command("attribute", "ATTRIBUTE true|false POSITION…", "set an attribute of pieces", edit::attribute),
        command("reserve", "PLAYER PIECE COUNT", "set how many pieces are in reserve", edit::reserve),
        command("counter", "COUNTER [PLAYER|POSITION] NUMBER", "set a counter", edit::counter),
        command("turn", "[PLAYER|NUMBER]", "list the turn order, or say whose turn it is", edit::turn),
        command("position", "[TEXT]", "print the position as text, or set it from FEN or such text", edit::position),
        command("fen", "[TEXT]", "the same, but print it as FEN", edit::fen),
    ]),
    ("Debugging the rules", &[
        command("why", "MOVE", "say why a move is or is not legal", inspect::why)
            .with(MOVE_FORMS),
        command("trace", "POSITION [NUMBER]", "list the blocks that start there, or step through one", inspect::trace)
            .with("Each line is a statement, with the registers as it left them. A `to` of - means wherever `here` is."),
        command("more", "[COUNT]", "print the next lines of a long trace", inspect::more),
        command("test", "[POSITION] CONDITION", "evaluate a condition, number or goal", inspect::test)
            .with("It is asked for the side to move, by default where the last move ended, and may use the file's macros:\n\
                test e4 (and empty? (enemy? n))    test (count Pawn friend?)    test (pieces-remaining 3)"),
        command("look", "POSITION", "print a position's piece, attributes, numbers, zones and links", inspect::look),
        command("links", "POSITION", "print where each direction leads, for each player", inspect::links),
        command("zones", "[ZONE]", "list the positions of the zones", inspect::zones),
        command("attackers", "POSITION", "list the pieces that could take on a position", inspect::attackers),
        command("goals", "", "list the end conditions, and for whom each is met", inspect::goals),
        command("check", "", "look for mistakes in the rules file as it is now, like `zrf check`", inspect::check),
        command("doc", "[KEYWORD]", "explain a keyword or topic of the rules language, or list them all", inspect::doc),
    ]),
    ("Searching", &[
        command("solve", "[OPTION…]", "find a shortest win", search::solve)
            .with("The options are those of `zrf solve`: --within N, --kind help|self, --all, --tree, --checks, --shortest, --outright, \
                --time 10s, --memory MB.\nCtrl-C stops it."),
        command("perft", "DEPTH [--divide]", "count the sequences of legal moves", search::perft)
            .with("--divide splits the count by first move. Ctrl-C stops it."),
    ]),
    ("The prompt", &[
        command("pictures", "[on|off|kitty|iterm|sixel] [SIZE]", "draw the board as a picture, or as text", pictures::pictures)
            .with("`on` finds out how the terminal shows pictures; kitty, iterm and sixel say so. SIZE is the height in pixels."),
        command("help", "[COMMAND]", "print this list, or more about one command", help),
        command("quit", "", "leave, and keep an unsaved game; so does Ctrl-D", quit),
    ]),
];

pub fn commands() -> impl Iterator<Item = &'static Command> {
    GROUPS.iter().flat_map(|(_, commands)| *commands)
}

pub fn find(word: &str) -> Option<&'static Command> {
    let alias = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(word));
    let name = alias.map_or(word, |(_, name)| name);
    commands().find(|command| command.name.eq_ignore_ascii_case(name))
}

/// A hint that offers the command for which a word may be a slip.
fn suggest(word: &str) -> Option<String> {
    let other = OTHER_NAMES.iter().find(|(other, _)| other.eq_ignore_ascii_case(word));
    did_you_mean(other.map_or(word, |(_, name)| name), commands().map(|command| command.name))
}

/// Runs one line. It fails only if the output is gone: any other fault is reported and noted.
pub fn obey(prompt: &mut Prompt, line: &str) -> Outcome {
    match dispatch(prompt, line.trim()) {
        Err(Failure::Input(error)) => reports::print(&error.reports),
        Err(Failure::Usage(message)) => reports::print(&Error::new(message, None).reports),
        other => return other,
    }
    prompt.has_failed = true;
    Ok(())
}

fn dispatch(prompt: &mut Prompt, line: &str) -> Outcome {
    if line.is_empty()
        && let Some(name) = prompt.awaited()
    {
        return prompt.hand_over(&name);
    }
    if line.is_empty() || line.starts_with(';') {
        return Ok(());
    }
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    // A piece may be called `Link`, and its moves begin with that.
    let mut is_move = || prompt.game().is_ok_and(|game| game.find(line).is_ok());
    match find(word).filter(|command| command.name == word || !is_move()) {
        Some(command) => command.obey(prompt, rest.trim()),
        None => typed_move(prompt, line),
    }
}

fn typed_move(prompt: &mut Prompt, text: &str) -> Outcome {
    play::typed_move(prompt, text, suggest(text.split_whitespace().next().unwrap_or_default()))
}

impl Command {
    const fn with(self, details: &'static str) -> Command {
        Command { details, ..self }
    }

    fn usage(&self) -> String {
        format!("{} {}", self.name, self.arguments).trim_end().to_owned()
    }

    fn obey(&self, prompt: &mut Prompt, rest: &str) -> Outcome {
        let name = self.name;
        let problem = match (self.arguments.chars().next(), rest.is_empty()) {
            (None, false) => format!("`{name}` takes no arguments"),
            (Some(first), true) if first != '[' => format!("`{name}` needs more"),
            _ => match (self.run)(prompt, rest) {
                Err(Failure::Misused) => format!("these arguments do not fit `{name}`"),
                outcome => return outcome,
            },
        };
        Err(Error::new(problem, format!("write `{}`", self.usage())).into())
    }
}

fn help(prompt: &mut Prompt, name: &str) -> Outcome {
    const COLUMN: usize = 28;
    if !name.is_empty() {
        let unknown = || {
            let is_keyword = !zrf_reference::lookup(name).is_empty();
            let hint =
                if is_keyword { Some(format!("`doc {name}` explains the keyword")) } else { suggest(name) };
            Error::new(format!("there is no command `{}`", excerpt(name)), hint)
        };
        let command = find(name).ok_or_else(unknown)?;
        let text = format!("{}: {}\n{}", command.usage(), command.summary, command.details);
        return print(textwrap::fill(&text, prompt.width));
    }
    let (width, indent) = (prompt.width, " ".repeat(COLUMN + 3));
    let mut text =
        textwrap::fill(&format!("{MOVE_FORMS}\nTab completes commands, moves and names.\n"), width);
    for (heading, commands) in GROUPS {
        text += &format!("\n{heading}\n");
        for command in *commands {
            let usage = command.usage();
            let gap =
                if usage.chars().count() > COLUMN { format!("\n  {:COLUMN$}", "") } else { String::new() };
            let summary = textwrap::wrap(command.summary, width.saturating_sub(indent.len()).max(COLUMN));
            text += &format!("  {usage:COLUMN$}{gap} {}\n", summary.join(&format!("\n{indent}")));
        }
    }
    print(text)
}

fn quit(prompt: &mut Prompt, _: &str) -> Outcome {
    files::keep_unsaved(prompt)?;
    prompt.is_done = true;
    Ok(())
}

#[test]
fn the_manual_has_every_command() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/prompt.md")).unwrap();
    for command in commands() {
        let usage = format!("`{}`", command.usage().replace('|', "\\|"));
        assert!(manual.contains(&usage), "docs/prompt.md lacks {usage}");
    }
}
