//! The formats, which go by the endings of files.

use std::path::Path;

use zrf_package::has_extension;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Pgn,
    Pdn,
    Sgf,
    Kif,
}

impl Format {
    pub fn of(path: &Path) -> Option<Format> {
        let endings = [
            ("pgn", Format::Pgn),
            ("pdn", Format::Pdn),
            ("sgf", Format::Sgf),
            ("kif", Format::Kif),
            ("kifu", Format::Kif),
        ];
        endings.into_iter().find(|(ending, _)| has_extension(path, ending)).map(|(_, format)| format)
    }

    /// As `known-as` has it.
    pub fn word(self) -> &'static str {
        ["pgn", "pdn", "sgf", "kif"][self as usize]
    }
}
