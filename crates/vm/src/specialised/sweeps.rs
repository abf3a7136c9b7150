//! Step 2 for pieces that come in numbers and move alike everywhere, as pawns do, and for drops. Moves whose
//! tests lie at the same distances from their starts, by the numbering of the positions, make a *sweep*,
//! which finds them for all the pieces at once by shifting the board. It serves boards of one or two pages.

use zrf_rules::{Id, PieceType, Pos};

use super::guards::Term;
use super::tables::{ANYTHING, Contents, EMPTY, Nature, OCCUPIED, Tables, Template};
use super::types::Types;
use crate::moves::Kind;
use crate::plain::Source;

const TESTS: usize = 3;
/// A sweep costs about a third of what looking one piece up does.
const SWEEPS_PER_PIECE: usize = 3;
const MOST_SWEEPS: usize = 24;

/// What must stand so many positions on from the start, going round the end of the pages.
type Tests = [(u8, Contents); TESTS];

pub(crate) struct Sweep {
    pub starts: [u64; 2],
    /// By page, the template of its first start; the others follow.
    pub templates: [u32; 2],
    pub tests: Tests,
    pub kind: Kind,
    pub is_partial: bool,
}

/// The sweeps of one list of blocks. A drop starts on its key.
pub(crate) struct Swept {
    pub piece: PieceType,
    pub source: Source,
    /// The starts from which the sweeps give all the moves, and those of them from which all are simple.
    pub starts: [u64; 2],
    pub simple_starts: [u64; 2],
    pub sweeps: Vec<Sweep>,
}

struct Draft {
    signature: (Tests, Kind, bool),
    members: Vec<(Pos, Template)>,
}

/// Collects the terms of one list, mover by mover.
pub(super) struct Sweeper {
    /// The positions of all pages.
    width: usize,
    drafts: Vec<Draft>,
    unswept: u128,
    compound: u128,
}

fn pages_of(set: u128) -> [u64; 2] {
    [set as u64, (set >> 64) as u64]
}

impl Sweeper {
    pub fn new(pages: usize) -> Option<Sweeper> {
        (pages <= 2).then(|| Sweeper { width: 64 * pages, drafts: Vec::new(), unswept: 0, compound: 0 })
    }

    /// Leaves a piece on that start, or with none every drop, to be looked up by itself.
    pub fn exclude(&mut self, at: Option<Pos>) {
        self.unswept |= at.map_or(u128::MAX, |at| 1 << at.index());
    }

    pub fn add(&mut self, at: Option<Pos>, (term, kind, nature): &(Term, Kind, Nature), template: Template) {
        let start = at.unwrap_or(term.key);
        if term.others.len() >= TESTS || term.types != Types::ALL || self.drafts.len() > 4 * MOST_SWEEPS {
            return self.exclude(at);
        }
        let others =
            term.others.iter().map(|&(pos, is_occupied)| (pos, if is_occupied { OCCUPIED } else { EMPTY }));
        let mut tests = [(0, ANYTHING); TESTS];
        for (test, (pos, contents)) in tests.iter_mut().zip(others.chain([(term.key, term.onto)])) {
            *test = (((pos.index() + self.width - start.index()) % self.width) as u8, contents);
        }
        self.compound |= u128::from(*nature != Nature::Simple) << start.index();
        let signature = (tests, *kind, *nature == Nature::Partial);
        match self.drafts.iter_mut().find(|draft| draft.signature == signature) {
            // A choice of promotions would need sweeps that are nearly always empty.
            Some(draft) if draft.members.iter().any(|member| member.0 == start) => self.exclude(at),
            Some(draft) => draft.members.push((start, template)),
            None => self.drafts.push(Draft { signature, members: vec![(start, template)] }),
        }
    }

    /// `None` if it is no quicker than looking up so many pieces, or for drops so many groups.
    pub fn finish(
        mut self,
        tables: &mut Tables,
        (piece, source): (PieceType, Source),
        lookups: usize,
    ) -> Option<Swept> {
        for draft in &mut self.drafts {
            draft.members.retain(|(start, _)| self.unswept >> start.index() & 1 == 0);
            draft.members.sort_by_key(|(start, _)| *start);
        }
        self.drafts.retain(|draft| !draft.members.is_empty());
        let most =
            if source == Source::Drops { lookups.saturating_sub(1) } else { SWEEPS_PER_PIECE * lookups };
        let is_mostly_swept = 2 * (self.unswept.count_ones() as usize) < self.width;
        if !is_mostly_swept || !(1..=most.min(MOST_SWEEPS)).contains(&self.drafts.len()) {
            return None;
        }
        let sweep = |Draft { signature: (tests, kind, is_partial), members }| {
            let starts = pages_of(members.iter().fold(0, |starts, (start, _)| starts | 1 << start.index()));
            let first = tables.templates.len() as u32;
            tables.templates.extend(members.into_iter().map(|(_, template)| template));
            Sweep { starts, templates: [first, first + starts[0].count_ones()], tests, kind, is_partial }
        };
        Some(Swept {
            piece,
            source,
            starts: pages_of(!self.unswept),
            simple_starts: pages_of(!self.unswept & !self.compound),
            sweeps: self.drafts.into_iter().map(sweep).collect(),
        })
    }
}
