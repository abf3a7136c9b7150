//! A record as tags and movetext.

use zrf_game::{Error, NodeId, Record, START, Step, joined_step};
use zrf_notation::{Style, write_draughts_fen, write_fen, write_position};
use zrf_vm::Verdict;

use crate::choice::naming_tags;
use crate::format::Format;

const WIDTH: usize = 79;
/// The tags that PGN asks for, with their values when nothing is known.
const ROSTER: [(&str, &str); 6] =
    [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?"), ("White", "?"), ("Black", "?")];
/// These follow from the game itself.
const DERIVED: [&str; 6] = ["Result", "FEN", "SetUp", "Variant", "GameType", crate::script::VARIANT_TAG];

enum Task {
    /// The moves after a node, and whether the first needs its number.
    After(NodeId, bool),
    Variation(NodeId),
    Close,
}

pub(crate) fn write(mut record: Record, format: Format) -> Result<String, Error> {
    // What sets the board up becomes a tag.
    let repeat_from = record.game().rules().repeat_from;
    let is_setting_up = |&id: &NodeId| match record.node(id).step {
        Step::Move(_) => {
            repeat_from > 0 && record.game().rules().fen.castling.len() > 4 && !record.node(id).is_choice
        }
        _ => true,
    };
    let root = record.on_from(START).take_while(is_setting_up).last().unwrap_or(START);
    let result = result(&mut record)?;
    let mut tags: Vec<(String, String)> = ROSTER
        .iter()
        .map(|&(name, unknown)| (name.to_owned(), record.tag(name).unwrap_or(unknown).to_owned()))
        .collect();
    tags.push(("Result".to_owned(), result.clone()));
    tags.extend(naming_tags(record.game(), format)?);
    record.go_to(root)?;
    if (record.game().machine().setup(), record.game().round())
        != (zrf_vm::Setup::initial(record.game().rules()), 1)
    {
        let (legal, game) = (record.examined().legal_moves()?, record.game());
        let (rules, setup) = (game.rules(), game.machine().setup());
        let fen = write_draughts_fen(rules, &setup).or_else(|| {
            write_fen(rules, &setup, &legal, game.round())
                .filter(|_| rules.fen.name.is_some() || !rules.fen.castling.is_empty())
        });
        tags.extend([
            ("SetUp".to_owned(), "1".to_owned()),
            ("FEN".to_owned(), fen.unwrap_or_else(|| write_position(rules, &setup))),
        ]);
    }
    let is_new = |(name, _): &&(String, String)| {
        !DERIVED
            .iter()
            .chain(ROSTER.iter().map(|(name, _)| name))
            .any(|known| known.eq_ignore_ascii_case(name))
    };
    tags.extend(record.tags.iter().filter(is_new).cloned());
    let line = |(name, value): &(String, String)| {
        let name = name.replace(|it: char| !it.is_alphanumeric(), "_");
        format!(
            "[{name} \"{}\"]\n",
            value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ")
        )
    };
    let (mut text, mut width) = (tags.iter().map(line).collect::<String>(), WIDTH);
    // A comment is one word, since other programs would keep a break within it.
    for word in movetext(&mut record, root)?.into_iter().chain([result]) {
        let fits = width + word.len() < WIDTH;
        text.extend([if fits { " " } else { "\n" }, &word]);
        width = word.len() + if fits { width + 1 } else { 0 };
    }
    Ok(text + "\n\n")
}

fn result(record: &mut Record) -> Result<String, Error> {
    record.go_to(record.end())?;
    let (outcome, rules) = (record.examined().outcome()?, record.game().rules());
    let by_rules =
        outcome.zip(rules.contestants().first()).map(|(outcome, &first)| match outcome.verdict(first) {
            Verdict::Win => "1-0",
            Verdict::Loss => "0-1",
            Verdict::Draw => "1/2-1/2",
        });
    let stated =
        record.tag("Result").filter(|it| ["1-0", "0-1", "1/2-1/2", "2-0", "0-2", "1-1"].contains(it));
    Ok(stated.or(by_rules).unwrap_or("*").to_owned())
}

fn movetext(record: &mut Record, root: NodeId) -> Result<Vec<String>, Error> {
    let (mut words, mut tasks) = (Vec::new(), vec![Task::After(root, true)]);
    record.back_from(root).chain([START]).for_each(|id| remarks(record, id, &mut words));
    while let Some(task) = tasks.pop() {
        match task {
            Task::Close => words.push(")".to_owned()),
            Task::Variation(id) => {
                words.push("(".to_owned());
                let last = turn(record, id, true, &mut words)?;
                tasks.extend([Task::Close, Task::After(last, !record.node(last).comment.is_empty())]);
            }
            Task::After(id, needs_number) => {
                let children = record.node(id).children.clone();
                let Some((&main, others)) = children.split_first() else { continue };
                let last = turn(record, main, needs_number, &mut words)?;
                tasks.push(Task::After(last, !others.is_empty() || !record.node(last).comment.is_empty()));
                tasks.extend(others.iter().rev().map(|&other| Task::Variation(other)));
            }
        }
    }
    Ok(words)
}

/// Writes a move, with the steps that go on with it if they have no variations. Returns the last of those.
fn turn(
    record: &mut Record,
    first: NodeId,
    needs_number: bool,
    words: &mut Vec<String>,
) -> Result<NodeId, Error> {
    let node = record.node(first).clone();
    let is_first = record.game().rules().contestants().first() == Some(&node.player);
    words.extend(
        (!node.goes_on && (is_first || needs_number))
            .then(|| format!("{}{}", node.round, if is_first { "." } else { "..." })),
    );
    let (mut text, mut last) = (step(record, first)?, first);
    while let [next] = record.node(last).children[..]
        && record.node(next).goes_on
        && record.node(last).comment.is_empty()
    {
        let more = step(record, next)?;
        let Some(joined) = joined_step(record.game().machine(), &text, &more, Style::Native) else { break };
        (text, last) = (joined, next);
    }
    words.push(text);
    remarks(record, last, words);
    Ok(last)
}

/// Leaves the record before the step. A move of several words has `_` between them.
fn step(record: &mut Record, id: NodeId) -> Result<String, Error> {
    let Step::Move(chosen) = record.node(id).step.clone() else {
        return Err(Error::new(
            "this format cannot state a position that is edited after a move",
            "save the game as .zsg".to_owned(),
        ));
    };
    record.go_to(record.node(id).parent)?;
    let mut game = record.game().resumed();
    game.show_to(zrf_game::Viewer::Referee);
    Ok(if chosen.is_pass() {
        "--".to_owned()
    } else {
        game.describe(&chosen, Style::Native)?.text.replace(' ', "_")
    })
}

fn remarks(record: &Record, id: NodeId, words: &mut Vec<String>) {
    let node = record.node(id);
    words.extend(node.glyphs.iter().map(|glyph| format!("${glyph}")));
    let comment = node.comment.replace('}', ")").split_whitespace().collect::<Vec<_>>().join(" ");
    words.extend((!comment.is_empty()).then(|| format!("{{ {comment} }}")));
}
