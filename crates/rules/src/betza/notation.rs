//! Reads Betza's notation, as XBoard and Fairy-Stockfish write it.

use std::ops::Range;

/// Files to the player's right, and ranks forward.
pub(super) type Leap = (i8, i8);

/// What a piece does about others on its way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Manner {
    /// It leaps over them, and a rider stops at one.
    #[default]
    Plain,
    /// `n`: one on the way blocks the leap.
    Lame,
    /// `j`: it needs one on the way.
    Jumping,
    /// `p`: it rides on behind the first.
    Cannon,
    /// `g`: it lands just behind the first.
    Grasshopper,
}

/// One capital letter, with its modifiers and its range.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Term {
    pub leaps: Vec<Leap>,
    /// How often the leap may be repeated. `None` is without end.
    pub range: Option<u8>,
    pub moves: bool,
    pub captures: bool,
    pub manner: Manner,
    pub is_initial: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Mistake {
    pub bytes: Range<usize>,
    pub message: String,
}

const LONGEST_RANGE: u8 = 30;
const DIRECTIONS: &str = "fblrvsh";

/// The leaps of a capital, with the longer part first, and whether it rides.
fn atom(letter: char) -> Option<(&'static [Leap], bool)> {
    Some(match letter {
        'W' | 'R' => (&[(1, 0)], letter == 'R'),
        'F' | 'B' => (&[(1, 1)], letter == 'B'),
        'K' | 'Q' => (&[(1, 0), (1, 1)], letter == 'Q'),
        'D' => (&[(2, 0)], false),
        'N' => (&[(2, 1)], false),
        'A' => (&[(2, 2)], false),
        'H' => (&[(3, 0)], false),
        'C' | 'L' => (&[(3, 1)], false),
        'Z' | 'J' => (&[(3, 2)], false),
        'G' => (&[(3, 3)], false),
        _ => return None,
    })
}

pub(super) fn parse(text: &str) -> Result<Vec<Term>, Mistake> {
    let (mut terms, mut start) = (Vec::new(), 0);
    while let Some(offset) = text[start..].find(|letter: char| !letter.is_whitespace()) {
        let (term, end) = term(text, start + offset)?;
        terms.push(term);
        start = end;
    }
    Ok(terms)
}

/// The term that begins at `start`, and where it ends.
fn term(text: &str, start: usize) -> Result<(Term, usize), Mistake> {
    let mistake = |at: usize, letter: char, why: &str| Mistake {
        bytes: at..at + letter.len_utf8(),
        message: format!("`{}` {why}", letter.escape_debug()),
    };
    let (mut term, mut directions, mut manner_at) = (Term::default(), String::new(), None);
    let mut letters = text[start..].char_indices().map(|(offset, letter)| (start + offset, letter));
    let (at, capital, (atoms, rides)) = loop {
        let Some((at, letter)) = letters.next().filter(|(_, letter)| !letter.is_whitespace()) else {
            let end = text[start..].find(char::is_whitespace).map_or(text.len(), |length| start + length);
            let message = format!("`{}` needs a capital after it, such as W", &text[start..end]);
            return Err(Mistake { bytes: start..end, message });
        };
        let manner = match letter {
            'n' => Manner::Lame,
            'j' => Manner::Jumping,
            'p' => Manner::Cannon,
            'g' => Manner::Grasshopper,
            _ => Manner::Plain,
        };
        match letter {
            'm' => term.moves = true,
            'c' => term.captures = true,
            'i' => term.is_initial = true,
            _ if manner != Manner::Plain && manner_at.is_some() => {
                return Err(mistake(at, letter, "is one too many: a move has only one of n, j, p and g"));
            }
            _ if manner != Manner::Plain => (term.manner, manner_at) = (manner, Some((at, letter))),
            _ if DIRECTIONS.contains(letter) => directions.push(letter),
            _ if let Some(atom) = atom(letter) => break (at, letter, atom),
            'a' | 'd' | 'e' | 'k' | 'o' | 'q' | 't' | 'u' | 'x' | 'y' | 'z' | 'O' | 'U' | '@' => {
                return Err(mistake(at, letter, "is not supported: write that move as a block of `moves`"));
            }
            _ => return Err(mistake(at, letter, "is not a letter of Betza's notation here")),
        }
    };
    let is_doubled = text[at + 1..].starts_with(capital);
    let digits_at = at + 1 + usize::from(is_doubled);
    let end = text.len() - text[digits_at..].trim_start_matches(|it: char| it.is_ascii_digit()).len();
    term.range = match text[digits_at..end].parse::<u8>() {
        _ if digits_at == end => (!rides && !is_doubled).then_some(1),
        Ok(range @ 0..=LONGEST_RANGE) => Some(range).filter(|&range| range > 0),
        _ => {
            return Err(Mistake {
                bytes: digits_at..end,
                message: format!("a range is at most {LONGEST_RANGE}"),
            });
        }
    };
    if !term.moves && !term.captures {
        (term.moves, term.captures) = (true, true);
    }
    if let Some((at, letter)) = manner_at {
        match term.manner {
            Manner::Cannon | Manner::Grasshopper if term.range == Some(1) => {
                return Err(mistake(at, letter, "needs a rider after it, such as R or NN"));
            }
            Manner::Grasshopper if term.range.is_some() => return Err(mistake(at, letter, "takes no range")),
            Manner::Jumping | Manner::Lame if term.range != Some(1) && atoms[0].0 > 1 => {
                return Err(mistake(at, letter, "needs a single leap after it, such as N or D"));
            }
            Manner::Jumping if atoms[0].0 == 1 => {
                return Err(mistake(at, letter, "needs a leap with a square on its way, such as D or A"));
            }
            _ => {}
        }
    }
    term.leaps = leaps(atoms, &directions);
    if term.leaps.is_empty() {
        let message = format!("`{capital}` has no move in the direction `{directions}`");
        return Err(Mistake { bytes: start..at + 1, message });
    }
    Ok((term, end))
}

/// The leaps of some atoms that any of the directions allows.
fn leaps(atoms: &[Leap], directions: &str) -> Vec<Leap> {
    // A lone W or D has no leap that goes two ways at once, so `fr` is `f` and `r`.
    let pairs = pairs(directions, matches!(atoms, [(_, 0)]));
    let turns = |&(a, b): &Leap| [(b, a), (a, b), (a, -b), (b, -a), (-b, -a), (-a, -b), (-a, b), (-b, a)];
    let mut leaps = Vec::new();
    for leap in atoms.iter().flat_map(turns) {
        if !leaps.contains(&leap) && (pairs.is_empty() || pairs.iter().any(|&pair| allows(pair, leap))) {
            leaps.push(leap);
        }
    }
    leaps
}

/// Joins each letter with the next if they narrow one another, and else with itself.
fn pairs(directions: &str, is_orthogonal: bool) -> Vec<(char, char)> {
    let (mut pairs, mut letters) = (Vec::new(), directions.chars().peekable());
    while let Some(first) = letters.next() {
        let crosses = |a: char, b: char| "fbvh".contains(a) && "lrsh".contains(b);
        let joins = |&next: &char| next == first || crosses(first, next) || crosses(next, first);
        match letters.next_if(joins) {
            Some(second) if is_orthogonal => pairs.extend([(first, first), (second, second)]),
            second => pairs.push((first, second.unwrap_or(first))),
        }
    }
    pairs
}

fn allows(pair: (char, char), (right, forward): Leap) -> bool {
    let along = |letter: char| match letter {
        'f' => forward,
        'b' => -forward,
        'v' => forward.abs(),
        'r' => right,
        'l' => -right,
        's' => right.abs(),
        _ => -1,
    };
    let (long, twist) = (right.abs().max(forward.abs()), right * forward);
    let bends =
        |sign: i8| forward.abs() == long && sign * twist >= 0 || right.abs() == long && sign * twist <= 0;
    match pair {
        ('h', 'r') => bends(1),
        ('h', 'l') => bends(-1),
        (half, 'h') => along(half) >= 0,
        (short, main) => along(main) == long && along(short) >= 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn leaps_of(text: &str) -> Vec<Leap> {
        parse(text).unwrap().into_iter().flat_map(|term| term.leaps).collect()
    }

    #[test]
    fn directions_narrow_an_atom() {
        assert_eq!(leaps_of("fN"), [(1, 2), (-1, 2)]);
        assert_eq!(leaps_of("fsN"), [(2, 1), (-2, 1)]);
        assert_eq!(leaps_of("rfN frN"), [(1, 2), (2, 1)]);
        assert_eq!(leaps_of("frW"), [(0, 1), (1, 0)]);
        assert_eq!(leaps_of("frF"), [(1, 1)]);
        assert_eq!([leaps_of("fhN").len(), leaps_of("hrN").len(), leaps_of("K").len()], [4, 4, 8]);
    }

    #[test]
    fn a_range_is_a_number_or_a_doubled_letter() {
        let ranges: Vec<_> = parse("W WW R R4 N0 N2").unwrap().iter().map(|term| term.range).collect();
        assert_eq!(ranges, [Some(1), None, None, Some(4), None, Some(2)]);
    }

    #[test]
    fn a_mistake_has_the_bytes_of_its_letter() {
        let at = |text| parse(text).unwrap_err().bytes;
        assert_eq!(
            [at("mRcpX"), at("Wfm"), at("Né"), at("FpW"), at("R100"), at("hW")],
            [4..5, 1..3, 1..3, 1..2, 1..4, 0..2]
        );
    }
}
