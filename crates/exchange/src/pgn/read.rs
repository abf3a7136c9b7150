//! Tags and movetext, as programs and people really write them.

use crate::script::{Flaw, Item, SIGNS, Script};

const RESULTS: [&str; 5] = ["1-0", "0-1", "1/2-1/2", "½-½", "*"];
const DRAUGHTS_RESULTS: [&str; 4] = ["2-0", "0-2", "1-1", "0-0"];
/// Judgements in signs, with their glyphs.
const VERDICTS: [(&str, u8); 9] = [
    ("=", 10),
    ("∞", 13),
    ("+=", 14),
    ("=+", 15),
    ("+/-", 16),
    ("-/+", 17),
    ("+-", 18),
    ("-+", 19),
    ("N", 146),
];

struct Reader<'a> {
    rest: &'a str,
    line: usize,
    is_draughts: bool,
    /// Variations that are open.
    depth: usize,
    scripts: Vec<Script>,
    /// Whether the last script has had its result.
    is_closed: bool,
}

/// The games in a text that begins on some line of its file.
pub(crate) fn read(text: &str, line: usize, is_draughts: bool) -> Result<Vec<Script>, Flaw> {
    let mut reader = Reader {
        rest: text,
        line,
        is_draughts,
        depth: 0,
        scripts: vec![Script::default()],
        is_closed: false,
    };
    while let Some(first) = reader.skip_space() {
        match first {
            '{' => {
                let length = reader
                    .rest
                    .find('}')
                    .ok_or((reader.line, "this comment has no `}` to end it".to_owned()))?;
                let comment = &reader.take(length + 1)[1..length];
                reader.push(Item::Comment(comment.split_whitespace().collect::<Vec<_>>().join(" ")));
            }
            ';' | '%' => {
                let comment = reader.take(reader.rest.find('\n').unwrap_or(reader.rest.len()))[1..].trim();
                (first == ';').then(|| reader.push(Item::Comment(comment.to_owned())));
            }
            '[' => reader.tag()?,
            '(' | ')' if !reader.rest.starts_with("(!") && !reader.rest.starts_with("(?") => {
                reader.bracket(first)?
            }
            _ => reader.word(),
        }
    }
    if reader.depth > 0 {
        return Err((reader.line, "a variation has no `)` to end it".to_owned()));
    }
    reader.scripts.retain(|script| {
        !script.tags.is_empty() || script.items.iter().any(|(_, item)| matches!(item, Item::Move(_)))
    });
    Ok(reader.scripts)
}

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        (self.rest, self.line) = (rest, self.line + taken.matches('\n').count());
        taken
    }

    fn skip_space(&mut self) -> Option<char> {
        self.take(
            self.rest.len()
                - self.rest.trim_start_matches(|it: char| it.is_whitespace() || it == '\u{feff}').len(),
        );
        self.rest.chars().next()
    }

    /// Anything but a comment begins a new game after a result.
    fn script(&mut self, begins_game: bool) -> &mut Script {
        if begins_game && std::mem::take(&mut self.is_closed) {
            self.scripts.push(Script::default());
        }
        self.scripts.last_mut().expect("there is one from the start")
    }

    fn push(&mut self, item: Item) {
        let line = self.line;
        self.script(matches!(item, Item::Move(_))).items.push((line, item));
    }

    /// Values often have quotation marks that nobody escaped.
    fn tag(&mut self) -> Result<(), Flaw> {
        let line = self.rest.lines().next().unwrap_or_default();
        let closes = |(index, _): &(usize, &str)| {
            line[..*index].trim_end().ends_with(['"', '”'])
                && line[..*index].matches(['"', '“', '”']).count() > 1
        };
        let (end, _) = line
            .match_indices(']')
            .find(closes)
            .or(line.match_indices(']').next())
            .ok_or((self.line, "this tag has no `]` to end it".to_owned()))?;
        let inside = self.take(end + 1)[1..end].trim();
        let (name, value) =
            inside.split_at(inside.find(|it: char| it.is_whitespace() || it == '"').unwrap_or(inside.len()));
        let value = value
            .trim()
            .strip_prefix(['"', '“'])
            .and_then(|it| it.strip_suffix(['"', '”']))
            .unwrap_or(value.trim());
        self.script(true).tags.push((name.to_owned(), value.replace("\\\"", "\"").replace("\\\\", "\\")));
        Ok(())
    }

    fn bracket(&mut self, bracket: char) -> Result<(), Flaw> {
        self.take(1);
        let depth = if bracket == '(' { Some(self.depth + 1) } else { self.depth.checked_sub(1) };
        self.depth = depth.ok_or((self.line, "this `)` ends no variation".to_owned()))?;
        self.push(if bracket == '(' { Item::Alternative } else { Item::Close });
        Ok(())
    }

    fn word(&mut self) {
        let mut word = self.take(self.word_length()).to_owned();
        // PDN allows spaces inside a move.
        let is_joint = |it: char| matches!(it, '-' | 'x' | ':');
        while self.is_draughts
            && let next = self.rest.trim_start()
            && (word.ends_with(is_joint) && next.starts_with(char::is_numeric)
                || word.ends_with(char::is_numeric)
                    && next.starts_with(is_joint)
                    && next[1..].trim_start().starts_with(char::is_numeric))
        {
            self.skip_space();
            word += self.take(self.word_length());
        }
        if RESULTS.contains(&word.as_str()) || self.is_draughts && DRAUGHTS_RESULTS.contains(&word.as_str()) {
            if self.depth == 0 {
                let script = self.script(false);
                script.tags.extend(
                    (script.tag("Result").is_none() && word != "*").then(|| ("Result".to_owned(), word)),
                );
                self.is_closed = true;
            }
            return;
        }
        let verdict = VERDICTS.iter().find(|(sign, _)| *sign == word).map(|&(_, glyph)| glyph);
        if let Some(glyph) = verdict.or_else(|| word.strip_prefix('$')?.parse().ok()) {
            return self.push(Item::Glyph(glyph));
        }
        let unnumbered = word.trim_start_matches(|it: char| it.is_ascii_digit());
        let word = if unnumbered.starts_with(['.', '…']) {
            unnumbered.trim_start_matches(['.', '…'])
        } else {
            &word
        };
        let (text, sign) = word.split_at(word.trim_end_matches(['!', '?', '(', ')']).len());
        if !text.is_empty() && text != "e.p." {
            self.push(Item::Move(text.to_owned()));
        }
        if let Some(index) = SIGNS.iter().position(|known| *known == sign.trim_matches(['(', ')'])) {
            self.push(Item::Glyph(index as u8 + 1));
        }
    }

    fn word_length(&self) -> usize {
        if self.rest.starts_with('(') {
            return self.rest.find(')').filter(|&end| end < 4).map_or(1, |end| end + 1);
        }
        let ends = |&(index, it): &(usize, char)| index > 0 && (it.is_whitespace() || "{}()[;$".contains(it));
        self.rest.char_indices().find(ends).map_or(self.rest.len(), |(index, _)| index)
    }
}
