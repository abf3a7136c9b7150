//! A record as a game tree.

use zrf_game::{Error, NodeId, Record, START, Step};
use zrf_notation::Squares;
use zrf_rules::{Id, Pos, Rules};

use super::points::{LETTERS, TAGS, is_go};

/// These follow from the game itself.
const DERIVED: [&str; 6] = ["FF", "GM", "CA", "SZ", "KM", "AP"];
const GLYPHS: [&str; 6] = ["TE[1]", "BM[1]", "TE[2]", "BM[2]", "IT[]", "DO[]"];

fn property(name: &str, value: &str) -> String {
    format!("{name}[{}]", value.replace('\\', "\\\\").replace(']', "\\]"))
}

pub(crate) fn write(mut record: Record) -> Result<String, Error> {
    let rules = record.game().machine().program().rules().clone();
    let (Some(number), Some(squares)) = (rules.notation.names("sgf").next(), Squares::new(&rules)) else {
        return Err(Error::new(
            format!("SGF has no number for {}", rules.about.title),
            "write it as .pgn, which holds any game".to_owned(),
        ));
    };
    let (files, ranks) = squares.size();
    let mut text = format!(
        "(;FF[4]GM[{number}]CA[UTF-8]SZ[{}]",
        if files == ranks { files.to_string() } else { format!("{files}:{ranks}") }
    );
    if let (Some(komi), Some(&second)) = (rules.notation.komi, rules.contestants().get(1)) {
        let slot = rules.counters[komi.index()].slot(second, Pos::default());
        text += &format!("KM[{}]", f64::from(record.game().machine().counter(slot.into())) / 2.0);
    }
    for (name, value) in record.tags.iter().filter(|(name, _)| !DERIVED.contains(&name.as_str())) {
        let name = TAGS.iter().find(|it| it.1 == name).map_or(name.as_str(), |it| it.0);
        text.extend(
            (!name.is_empty() && name.bytes().all(|it| it.is_ascii_uppercase()))
                .then(|| property(name, value)),
        );
    }
    // `None` closes a branch.
    let mut open = vec![Some((START, false))];
    while let Some(next) = open.pop() {
        let Some((id, is_branch)) = next else {
            text.push(')');
            continue;
        };
        open.extend(is_branch.then_some(None));
        text += if is_branch { "\n(" } else { "" };
        text += &node(&mut record, &rules, &squares, id)?;
        let children = &record.node(id).children;
        open.extend(children.iter().rev().map(|&child| Some((child, children.len() > 1))));
    }
    Ok(text + ")\n")
}

fn node(record: &mut Record, rules: &Rules, squares: &Squares, id: NodeId) -> Result<String, Error> {
    let node = record.node(id).clone();
    let colour = |player| if rules.contestants().first() == Some(&player) { "B" } else { "W" };
    let point = |at: Pos| match squares.place(at).filter(|_| is_go(rules)) {
        Some((file, rank)) => {
            [file, rank].into_iter().filter_map(|index| LETTERS.chars().nth(index)).collect()
        }
        None => rules.board.positions[at].to_owned(),
    };
    let mut text = match &node.step {
        Step::Start => String::new(),
        Step::Move(chosen) if chosen.has_name() => format!("\n;{}[swap-pieces]", colour(node.player)),
        Step::Move(chosen) => format!(
            "\n;{}[{}]",
            colour(node.player),
            chosen.key_segment().map_or(String::new(), |(_, to)| point(to))
        ),
        Step::Edit(setup, _) => {
            record.go_to(node.parent)?;
            let (before, root) = (record.game().machine().setup(), record.node(START));
            let changes = |name: &str, owner: Option<&str>| {
                let changed = rules.board.positions.ids().filter(|&at| {
                    before.at(at) != setup.at(at) && setup.at(at).map(|it| colour(it.owner)) == owner
                });
                let points: String = changed.map(|at| format!("[{}]", point(at))).collect();
                if points.is_empty() { points } else { format!("{name}{points}") }
            };
            // Programs look for a handicap in the root.
            let is_in_root = node.parent == START
                && root.children.len() == 1
                && (root.comment.is_empty() || node.comment.is_empty());
            let to_move = property("PL", colour(rules.turns[setup.turn].actor));
            [
                if is_in_root { "" } else { "\n;" }.to_owned(),
                changes("AB", Some("B")),
                changes("AW", Some("W")),
                changes("AE", None),
                to_move,
            ]
            .concat()
        }
    };
    text.extend(
        node.glyphs.iter().find_map(|&glyph| GLYPHS.get(usize::from(glyph).checked_sub(1)?).copied()),
    );
    text.extend((!node.comment.is_empty()).then(|| property("C", &node.comment)));
    Ok(text)
}
