//! Which file of an image pack stands for which picture.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use zrf_rules::{PieceType, Player, Rules};

use crate::lookup::Role;
use crate::tables::{Tables, folded_steps, shared_ending, squashed, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Subject {
    Board,
    Piece(Player, PieceType),
}

impl Subject {
    pub fn role(self) -> Role {
        if self == Subject::Board { Role::Board } else { Role::Piece }
    }
}

/// How well a file fits a subject. Less is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// The file has the name that the rules ask for. Of its path, so many steps are shared.
    Name(std::cmp::Reverse<usize>),
    /// Its name says the side and the piece, by words that are so far from their own names.
    Words(usize),
}

#[derive(Default)]
pub(crate) struct Matches {
    pub files: BTreeMap<Subject, PathBuf>,
    pub unmatched: Vec<PathBuf>,
}

/// The words for something, each with its distance from that thing's own name.
type Vocabulary = Vec<(String, usize)>;

pub(crate) struct Matcher {
    /// The pictures that the rules ask for.
    wanted: Vec<(Subject, Vec<String>)>,
    sides: Vec<(Player, Vocabulary)>,
    pieces: Vec<(PieceType, Vocabulary)>,
    /// Words that may stand in a file's name and say nothing.
    title: Vec<String>,
}

impl Matcher {
    pub fn new(rules: &Rules, tables: &Tables, wanted: &[(Subject, &str)]) -> Matcher {
        let vocabulary = |name: &str, near: Vec<String>, far: &[&str]| -> Vocabulary {
            let (near, far) =
                (near.into_iter().map(|word| (word, 1)), far.iter().map(|&word| (word.to_owned(), 2)));
            [(squashed(name), 0)]
                .into_iter()
                .chain(near)
                .chain(far)
                .filter(|(word, _)| !word.is_empty())
                .collect()
        };
        let side = |player: Player| {
            let name = &rules.players[player];
            (
                player,
                vocabulary(
                    name,
                    vec![squashed(name).chars().take(1).collect()],
                    tables.other_names_of_side(name),
                ),
            )
        };
        let piece = |piece: PieceType| {
            let letters =
                rules.fen.letters.iter().filter(|(whose, _)| *whose == piece).map(|(_, letter)| letter);
            let near = letters.chain(&rules.piece(piece).looks.figure).map(|word| squashed(word));
            let name = &rules.piece_types[piece];
            (piece, vocabulary(name, near.collect(), tables.other_names_of_piece(name)))
        };
        Matcher {
            wanted: wanted.iter().map(|&(subject, name)| (subject, folded_steps(name))).collect(),
            sides: rules.players.ids().map(side).collect(),
            pieces: rules.piece_types.ids().map(piece).collect(),
            title: words(&rules.about.title),
        }
    }

    /// Gives each subject the file that fits it best, and of equals the one in the fewest folders.
    pub fn assign(&self, pack: &Path, files: Vec<PathBuf>) -> Matches {
        let mut best = BTreeMap::new();
        let mut unmatched = Vec::new();
        for file in files {
            let steps = folded_steps(&file.strip_prefix(pack).unwrap_or(&file).to_string_lossy());
            let Some((fit, subjects)) = self.by_name(&steps).or_else(|| self.by_words(&steps)) else {
                unmatched.push(file);
                continue;
            };
            for subject in subjects {
                let claim = (fit, steps.len(), file.clone());
                if best.get(&subject).is_none_or(|held| claim < *held) {
                    best.insert(subject, claim);
                }
            }
        }
        Matches {
            files: best.into_iter().map(|(subject, (_, _, file))| (subject, file)).collect(),
            unmatched,
        }
    }

    /// Where the rules use one name in several folders, the file's own folders decide.
    fn by_name(&self, steps: &[String]) -> Option<(Fit, Vec<Subject>)> {
        let shared = |(subject, name): &(Subject, Vec<String>)| (shared_ending(name, steps), *subject);
        let most = self.wanted.iter().map(|wanted| shared(wanted).0).max().filter(|&most| most > 0)?;
        let subjects = self.wanted.iter().map(shared).filter(|&(count, _)| count == most);
        Some((Fit::Name(std::cmp::Reverse(most)), subjects.map(|(_, subject)| subject).collect()))
    }

    /// Reads the name as it is; then without numbers and the game's title; then after its folder's.
    fn by_words(&self, steps: &[String]) -> Option<(Fit, Vec<Subject>)> {
        let (stem, folders) = steps.split_last()?;
        let bare = self
            .title
            .iter()
            .filter(|word| word.len() > 2)
            .fold(squashed(stem), |text, word| text.replace(word, ""));
        let bare = bare.replace(char::is_numeric, "");
        if bare == "board" {
            return Some((Fit::Words(0), vec![Subject::Board]));
        }
        let with_folder = folders.last().map(|folder| squashed(folder) + &bare);
        let readings = [squashed(stem), bare].into_iter().chain(with_folder);
        readings.enumerate().find_map(|(doubt, text)| {
            let (distance, subject) = self.side_and_piece(&text)?;
            Some((Fit::Words(10 * doubt + distance), vec![subject]))
        })
    }

    /// The one piece that the text names best, with its side before or after it.
    fn side_and_piece(&self, text: &str) -> Option<(usize, Subject)> {
        let mut found = Vec::new();
        for (player, (side, side_distance)) in entries(&self.sides) {
            for rest in [text.strip_prefix(side), text.strip_suffix(side)].into_iter().flatten() {
                let pieces = entries(&self.pieces).filter(|(_, (word, _))| word == rest);
                found.extend(
                    pieces.map(|(piece, (_, distance))| {
                        (side_distance + distance, Subject::Piece(player, piece))
                    }),
                );
            }
        }
        let best = *found.iter().min()?;
        found.iter().all(|&other| other == best || other.0 > best.0).then_some(best)
    }
}

fn entries<T: Copy>(lists: &[(T, Vocabulary)]) -> impl Iterator<Item = (T, &(String, usize))> {
    lists.iter().flat_map(|(owner, words)| words.iter().map(|entry| (*owner, entry)))
}
