//! A game's sets of pictures, as its rules name them.

use std::collections::BTreeSet;

use zrf_rules::Rules;
use zrf_syntax::{Report, excerpt};

use crate::packs::Subject;

/// The set that a user means, from 0: by its number from 1, its name, or the start of its name.
pub fn choose_set(rules: &Rules, wanted: &str) -> Result<usize, Box<Report>> {
    let count = count_sets(rules);
    let name = |set: usize| rules.looks.piece_sets.get(set).map_or("", String::as_str);
    let folded = wanted.trim().to_lowercase();
    let begun: Vec<usize> = (0..count).filter(|&set| name(set).to_lowercase().starts_with(&folded)).collect();
    let numbered = folded.parse::<usize>().ok().filter(|number| (1..=count).contains(number));
    let chosen = (numbered.map(|number| number - 1))
        .or_else(|| (0..count).find(|&set| name(set).to_lowercase() == folded))
        .or_else(|| if let [only] = begun[..] { Some(only) } else { None });
    chosen.ok_or_else(|| {
        let sets: Vec<String> =
            (0..count).map(|set| format!("{} {}", set + 1, name(set)).trim().to_owned()).collect();
        let hint =
            if count == 1 { "it has only one".to_owned() } else { format!("it has {}", sets.join(", ")) };
        Box::new(Report::error(format!("this game has no piece set `{}`", excerpt(wanted))).with_hint(hint))
    })
}

/// How many sets of pictures a game has: at least one.
pub fn count_sets(rules: &Rules) -> usize {
    let lists =
        rules.piece_types.ids().flat_map(|piece| &rules.piece(piece).images).map(|(_, names)| names.len());
    lists.fold(rules.board.images.len().max(1), usize::max)
}

/// The names of one set's pictures. Where the set has none, the first set's stands in.
pub(crate) fn wanted(rules: &Rules, set: usize) -> Vec<(Subject, &str)> {
    let pieces = rules.piece_types.ids().flat_map(|piece| {
        rules.piece(piece).images.iter().map(move |(owner, names)| (Subject::Piece(*owner, piece), names))
    });
    let lists = [(Subject::Board, &rules.board.images)].into_iter().chain(pieces);
    let names =
        lists.filter_map(|(subject, names)| Some((subject, names.get(set).or(names.first())?.as_str())));
    names.filter(|(_, name)| !name.trim().is_empty()).collect()
}

/// Every picture that the rules name, in any set.
pub fn picture_names(rules: &Rules) -> BTreeSet<String> {
    let pieces =
        rules.piece_types.ids().flat_map(|piece| &rules.piece(piece).images).flat_map(|(_, names)| names);
    rules.board.images.iter().chain(pieces).filter(|name| !name.trim().is_empty()).cloned().collect()
}
