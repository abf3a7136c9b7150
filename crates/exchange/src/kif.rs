//! KIF, the format of Kakinoki's shogi program, which is only read. Its moves become USI, and its diagram SFEN.

use crate::script::{Flaw, Item, Script};

/// The tag that names the handicap, and with that the game.
pub(crate) const HANDICAP: &str = "手合割";
const TAGS: [(&str, &str); 7] = [
    ("先手", "Black"),
    ("下手", "Black"),
    ("後手", "White"),
    ("上手", "White"),
    ("棋戦", "Event"),
    ("場所", "Site"),
    ("開始日時", "Date"),
];
const PIECES: [(char, &str); 16] = [
    ('歩', "P"),
    ('香', "L"),
    ('桂', "N"),
    ('銀', "S"),
    ('金', "G"),
    ('角', "B"),
    ('飛', "R"),
    ('玉', "K"),
    ('王', "K"),
    ('と', "+P"),
    ('杏', "+L"),
    ('圭', "+N"),
    ('全', "+S"),
    ('馬', "+B"),
    ('龍', "+R"),
    ('竜', "+R"),
];
/// The first two ranks of the player who gives each handicap, and moves first.
const HANDICAPS: [(&str, &str); 9] = [
    ("香落ち", "lnsgkgsn1/1r5b1"),
    ("右香落ち", "1nsgkgsnl/1r5b1"),
    ("角落ち", "lnsgkgsnl/1r7"),
    ("飛車落ち", "lnsgkgsnl/7b1"),
    ("飛香落ち", "lnsgkgsn1/7b1"),
    ("二枚落ち", "lnsgkgsnl/9"),
    ("四枚落ち", "1nsgkgsn1/9"),
    ("六枚落ち", "2sgkgs2/9"),
    ("八枚落ち", "3gkg3/9"),
];

fn digit(sign: char) -> Option<u32> {
    ["123456789", "１２３４５６７８９", "一二三四五六七八九"]
        .iter()
        .find_map(|digits| digits.chars().position(|it| it == sign))
        .map(|index| index as u32 + 1)
}

fn piece(sign: char) -> Option<&'static str> {
    PIECES.iter().find(|(own, _)| *own == sign).map(|(_, letter)| *letter)
}

fn square(mut signs: impl Iterator<Item = char>) -> Option<String> {
    Some(format!("{}{}", digit(signs.next()?)?, char::from(b'a' + digit(signs.next()?)? as u8 - 1)))
}

pub(crate) fn read(text: &str) -> Result<Vec<Script>, Flaw> {
    let (mut script, mut ranks, mut hands, mut side) = (Script::default(), Vec::new(), String::new(), "b");
    // By move, in the latest line.
    let mut destinations: Vec<String> = Vec::new();
    for (line, text) in (1..).zip(text.lines().map(str::trim)) {
        let unnumbered = text.trim_start_matches(|it: char| it.is_ascii_digit());
        if let Some(comment) = text.strip_prefix('*') {
            script.items.push((line, Item::Comment(comment.trim().to_owned())));
        } else if let Some(cells) = text.strip_prefix('|').and_then(|rest| rest.split('|').next()) {
            ranks.push(rank(cells));
        } else if text.starts_with("後手番") || text.starts_with("上手番") {
            side = "w";
        } else if text.starts_with('#') {
            continue;
        } else if unnumbered.len() < text.len() {
            destinations.truncate(
                text[..text.len() - unnumbered.len()].parse::<usize>().unwrap_or(0).saturating_sub(1),
            );
            let written = unnumbered.trim_start().trim_start_matches(['▲', '△', '☗', '☖']);
            match usi(written, destinations.last()) {
                Some((usi, to)) => {
                    script.items.push((line, Item::Move(usi)));
                    destinations.push(to);
                }
                None if written.starts_with(|it| it == '同' || digit(it).is_some()) => {
                    return Err((
                        line,
                        format!("cannot make out the move `{}`", zrf_syntax::excerpt(written)),
                    ));
                }
                // A resignation, or another way of ending.
                None => script.items.push((
                    line,
                    Item::Comment(written.split([' ', '(']).next().unwrap_or_default().to_owned()),
                )),
            }
        } else if let Some((name, value)) =
            text.split_once(['：', ':']).map(|(name, value)| (name.trim(), value.trim()))
        {
            match name {
                "変化" => script.items.push((
                    line,
                    Item::Instead(
                        value
                            .trim_end_matches('手')
                            .parse()
                            .map_err(|_| (line, "this variation has no number".to_owned()))?,
                    ),
                )),
                "先手の持駒" | "下手の持駒" => hands += &hand(value),
                "後手の持駒" | "上手の持駒" => hands += &hand(value).to_lowercase(),
                _ => script.tags.push((
                    TAGS.iter().find(|it| it.0 == name).map_or(name, |it| it.1).to_owned(),
                    value.to_owned(),
                )),
            }
        }
    }
    let handicap = HANDICAPS.iter().find(|(name, _)| script.tag(HANDICAP) == Some(name));
    let sfen = match (&ranks[..], handicap) {
        ([], None) => {
            return Ok(Vec::from_iter(
                (!script.items.is_empty() || !script.tags.is_empty()).then_some(script),
            ));
        }
        ([], Some((_, top))) => format!("{top}/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1"),
        _ => format!("{} {side} {} 1", ranks.join("/"), if hands.is_empty() { "-" } else { &hands }),
    };
    script.tags.retain(|(name, _)| name != HANDICAP || ranks.len() == 5);
    script.tags.push(("FEN".to_owned(), sfen));
    Ok(vec![script])
}

/// The move, and its destination. `同` is that of the move before.
fn usi(written: &str, last: Option<&String>) -> Option<(String, String)> {
    let (to, rest) = match written.strip_prefix('同') {
        Some(rest) => (last?.clone(), rest.trim_start().to_owned()),
        None => (square(written.chars())?, written.chars().skip(2).collect()),
    };
    let (name, origin) = rest.split_once('(').unwrap_or((&rest, ""));
    let text = match square(origin.chars()).filter(|_| !name.contains('打')) {
        Some(from) => format!(
            "{from}{to}{}",
            if name.trim_end().ends_with('成') && !name.contains("不成") { "+" } else { "" }
        ),
        None => format!("{}*{to}", piece(name.chars().next()?)?),
    };
    Some((text, to))
}

fn rank(cells: &str) -> String {
    let (mut text, mut empty, mut is_second) = (String::new(), 0, false);
    for sign in cells.chars() {
        empty += usize::from(sign == '・');
        if let Some(letter) = piece(sign) {
            text.extend((empty > 0).then(|| std::mem::take(&mut empty).to_string()));
            text += &if is_second { letter.to_lowercase() } else { letter.to_owned() };
        }
        is_second = sign == 'v';
    }
    text.extend((empty > 0).then(|| empty.to_string()));
    text
}

fn hand(list: &str) -> String {
    let held = |word: &str| {
        let count: u32 =
            word.chars().skip(1).filter_map(|sign| if sign == '十' { Some(10) } else { digit(sign) }).sum();
        Some(format!("{}{}", count.max(1), piece(word.chars().next()?)?))
    };
    list.split_whitespace().filter_map(held).collect()
}
