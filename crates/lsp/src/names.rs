//! The names that a game declares.

use indexmap::IndexMap;
use zrf_rules::keywords::NameKind;
use zrf_rules::limits;

use crate::sources::At;

/// The names of all variants together, each with the words that declare it.
#[derive(Default)]
pub(crate) struct Names([IndexMap<String, Vec<At>>; NameKind::Macro as usize + 1]);

impl Names {
    pub fn of(&self, kind: NameKind) -> &IndexMap<String, Vec<At>> {
        &self.0[kind as usize]
    }

    pub fn declare(&mut self, kind: NameKind, name: &str, at: At) {
        if !name.contains('$') {
            let places = self.0[kind as usize].entry(name.to_owned()).or_default();
            if !places.contains(&at) {
                places.push(at);
            }
        }
    }

    /// Declares every combination of the labels of a grid's dimensions, such as `a/b/c` and `3/2/1`.
    pub fn declare_grid<'a>(&mut self, dimensions: impl Iterator<Item = &'a str>, at: At) {
        let positions = dimensions.fold(vec![String::new()], |starts, labels| {
            let longer =
                starts.iter().flat_map(|start| labels.split('/').map(move |label| [start, label].concat()));
            longer.take(limits::POSITIONS).collect()
        });
        for name in positions.iter().filter(|name| !name.is_empty()) {
            self.declare(NameKind::Position, name, at);
        }
    }
}
