//! Finds a word in the table, and what may stand at a place. Only the lists round the place are asked, so the
//! answer holds however unfinished the rest of the file is.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use zrf_syntax::Form;

use super::row::{Group, Keyword, Row};
use super::slot::{Literal, NameKind, Slot};
use super::table::{GROUPS, Marker};

type Meaning = (&'static Group, &'static Row);

/// The meanings of a word, in the order of the table. The `not-` form of a test has those of the test.
pub fn rows(word: &str) -> &'static [Meaning] {
    static INDEX: LazyLock<FxHashMap<String, Vec<Meaning>>> = LazyLock::new(|| {
        let mut index = FxHashMap::<String, Vec<Meaning>>::default();
        for (group, row) in GROUPS.iter().flat_map(|group| group.rows.iter().map(move |row| (group, row))) {
            index.entry(row.word.to_owned()).or_default().push((group, row));
            if row.word.ends_with('?') {
                index.entry(format!("not-{}", row.word)).or_default().push((group, row));
            }
        }
        index
    });
    INDEX.get(word).map_or(&[], Vec::as_slice)
}

/// The items of a list that begin with a keyword.
pub fn parts(form: &Form, wanted: impl Keyword) -> impl DoubleEndedIterator<Item = &Form> {
    form.tail().iter().filter(move |item| item.head() == Some(wanted.word()))
}

/// Where a keyword may stand, to follow "it belongs".
pub(crate) fn home_of(word: &str) -> Option<&'static str> {
    rows(word).iter().find_map(|(group, _)| group.slots.first()?.description())
}

impl Slot {
    /// The groups of keywords that fit, the most fitting first.
    pub fn groups(self) -> Vec<&'static Group> {
        use Slot::*;
        if self == Anything {
            let likely = [Code, Test, Goal, Number, InGame, InBoard, InGrid, InPiece];
            return likely.into_iter().flat_map(Slot::groups).collect();
        }
        let mut groups: Vec<&Group> = GROUPS.iter().filter(|group| group.slots.contains(&self)).collect();
        groups.sort_by_key(|group| group.slots[0] != self);
        groups
    }

    /// The slot of one item of a list that stands here, unless that list is a macro call.
    pub fn inside(self, head: Option<&str>, index: usize) -> Slot {
        use NameKind::{MoveType, Piece, Player, Position, Zone};
        match (self, index) {
            (Slot::Block | Slot::DropBlock, 1..) if head == Some(Marker::MoveType.word()) => {
                Slot::New(MoveType)
            }
            (Slot::Occupant, 0) => Slot::OccupantStart,
            (Slot::DropBlock, 0) => Slot::DropStart,
            (Slot::Block | Slot::DropBlock, _) => Slot::Code,
            (Slot::NewWithData(kind), 0) => Slot::New(kind),
            (Slot::NewWithData(_) | Slot::New(_) | Slot::Data(_), _) => Slot::Data(Literal::Text),
            (Slot::PlayerSetup, 0) => Slot::name(&[Player]),
            (Slot::PlayerSetup, _) => Slot::PieceSetup,
            (Slot::PieceSetup, 0) => Slot::name(&[Piece]),
            (Slot::PieceSetup, _) => Slot::name_or(&[Position], &["off"]),
            (Slot::Name { .. }, _) | (_, 0) => self,
            _ if let Some(slot) = self.argument(head.unwrap_or_default(), index) => slot,
            // What is left is a block, or one of the lists of names that goals have.
            (Slot::Anything | Slot::Code, _) => Slot::Code,
            (Slot::Goal, _) => Slot::name(&[Player]),
            (Slot::Occupant, _) => Slot::name(&[Zone, Position]),
            _ => Slot::Data(Literal::Text),
        }
    }

    fn argument(self, keyword: &str, index: usize) -> Option<Slot> {
        let fitting = rows(keyword).iter().filter(|(group, _)| group.slots.contains(&self));
        if let Some((_, row)) = fitting.min_by_key(|(group, _)| group.slots[0] != self) {
            return row.argument(index);
        }
        // In a macro any meaning may be the one, but to use a name is likelier than to declare it.
        let mut slots: Vec<Slot> = rows(keyword).iter().filter_map(|(_, row)| row.argument(index)).collect();
        if slots.iter().any(|slot| !slot.declares()) {
            slots.retain(|slot| !slot.declares());
        }
        if slots.iter().any(|slot| !matches!(slot, Slot::Data(_))) {
            slots.retain(|slot| !matches!(slot, Slot::Data(_)));
        }
        let first = *slots.first()?;
        Some(if slots.iter().all(|&slot| slot == first) { first } else { self })
    }
}

#[test]
fn a_row_says_what_stands_inside_its_keyword() {
    let pieces = Slot::name(&[NameKind::Piece]);
    assert_eq!(
        [1, 2, 9].map(|index| Slot::Code.inside(Some("while"), index)),
        [Slot::Test, Slot::Code, Slot::Code]
    );
    assert_eq!(Slot::Test.inside(Some("not-piece?"), 1), pieces);
    // One word has a row for each of its meanings.
    assert_eq!([Slot::Test, Slot::Goal].map(|slot| slot.inside(Some("and"), 1)), [Slot::Test, Slot::Goal]);
    assert!(Slot::InGame.inside(Some("players"), 1).declares());
    assert!(!Slot::Anything.inside(Some("players"), 1).declares());
}
