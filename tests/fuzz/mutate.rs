//! Small changes to a text. Most keep to its words and brackets, so as to get past the first checks.

use std::ops::Range;

type Dice<'a> = &'a mut dyn FnMut(usize) -> usize;

const NUMBERS: [&str; 16] = [
    "0",
    "1",
    "2",
    "-1",
    "64",
    "255",
    "256",
    "32767",
    "65535",
    "65536",
    "1000000000",
    "2147483647",
    "-2147483648",
    "4294967295",
    "18446744073709551615",
    "99999999999999999999999",
];
/// Among them are letters whose other case has another length.
const MARKS: [&str; 30] = [
    "(", ")", "()", "\"", "\"\"", ";", "$1", "$0", "-", "x", "=", "@", "/", "|", "+", "*", "[", "]", ",",
    ".", " ", "\n", "\r", "\t", "\0", "é", "İ", "\u{212a}", "\u{a0}", "\u{feff}",
];

pub fn mutated(text: &str, others: &[&str], dice: Dice) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..[1, 1, 1, 2, 2, 3, 6][dice(7)] {
        if bytes.is_empty() {
            break;
        }
        let donor = others[dice(others.len())].as_bytes();
        let (place, new) = change(&bytes, donor, dice);
        bytes.splice(place, new);
    }
    bytes
}

/// A stretch of the text, and what replaces it.
fn change(text: &[u8], donor: &[u8], dice: Dice) -> (Range<usize>, Vec<u8>) {
    let (at, chosen) = (dice(text.len()), item(text, dice));
    let before = chosen.start..chosen.start;
    let line = text[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let line = line..end_of_line(text, at);
    match dice(16) {
        0 => (at..at + 1, vec![dice(256) as u8]),
        1 => (at..at + dice(2), MARKS[dice(MARKS.len())].into()),
        2 => (at..[at + 1, text.len()][usize::from(dice(4) == 0)], Vec::new()),
        3 | 4 => (chosen, Vec::new()),
        5 => (before, [&text[chosen], b" "].concat().repeat([1, 1, 2, 70][dice(4)])),
        6 => (before, [&donor[item(donor, dice)], b" "].concat()),
        7 => (before, [&text[item(text, dice)], b" "].concat()),
        8 => (chosen, donor[item(donor, dice)].into()),
        9 | 10 => (chosen, text[item(text, dice)].into()),
        11 | 12 => {
            let digits = |from: usize| text[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            let first = (at..text.len()).find(|&from| digits(from) > 0).unwrap_or(at);
            (first..first + digits(first), NUMBERS[dice(NUMBERS.len())].into())
        }
        13 => (line.clone(), text[line].repeat(2 * dice(2))),
        14 => (chosen.end..chosen.end, b"w".repeat(5000)),
        _ => (at..at + 1, vec![text[dice(text.len())]]),
    }
}

fn is_in_word(byte: u8) -> bool {
    !byte.is_ascii_whitespace() && !b"()".contains(&byte)
}

/// A word or a whole list.
fn item(text: &[u8], dice: Dice) -> Range<usize> {
    let begins =
        |at: usize| text[at] == b'(' || is_in_word(text[at]) && (at == 0 || !is_in_word(text[at - 1]));
    let start = (0..=dice(text.len())).rfind(|&at| begins(at)).unwrap_or(0);
    start..end_of_item(text, start)
}

pub fn end_of_item(text: &[u8], start: usize) -> usize {
    let mut depth = 0;
    let is_last = |&at: &usize| {
        depth += i32::from(text[at] == b'(') - i32::from(text[at] == b')');
        depth <= 0 && !(is_in_word(text[at]) && text.get(at + 1).is_some_and(|&next| is_in_word(next)))
    };
    (start..text.len()).find(is_last).map_or(text.len(), |last| last + 1)
}

pub fn end_of_line(text: &[u8], start: usize) -> usize {
    (start..text.len()).find(|&at| text[at] == b'\n').map_or(text.len(), |last| last + 1)
}
