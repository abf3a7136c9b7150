//! All starts at once, for pieces that come in numbers and move alike everywhere, as pawns do, and for drops. A
//! sweep finds the moves of all the pieces by shifting the board. It serves boards of one or two pages.

use zrf_rules::{Id, Player, Pos, Rules};

use super::data::{Content, List, Nature, Sweep, Swept, Tables};
use super::terms::Term;
use crate::board::Bits;
use crate::ir::SetId;
use crate::moves::{BlockType, Source};

/// A sweep costs about a third of what looking one piece up does.
const SWEEPS_PER_PIECE: usize = 3;
const MOST_SWEEPS: usize = 24;

struct Draft {
    signature: ([(u8, u8); 3], BlockType, bool),
    members: Vec<(Pos, Term)>,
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
    [set.page(0), set.page(1)]
}

impl Sweeper {
    pub fn new(pages: usize) -> Option<Sweeper> {
        (pages <= 2).then(|| Sweeper { width: 64 * pages, drafts: Vec::new(), unswept: 0, compound: 0 })
    }

    /// Leaves a piece on that start, or with none every drop, to be looked up by itself.
    pub fn exclude(&mut self, at: Option<Pos>) {
        self.unswept |= at.map_or(u128::MAX, |at| 1 << at.index());
    }

    pub fn add(&mut self, at: Option<Pos>, term: Term) {
        let (start, class) = (at.unwrap_or(term.key), &term.class);
        let is_plain =
            class.content == Content::Ready && class.checks.is_empty() && !class.may_repeat && !class.strays;
        if !is_plain
            || term.others.len() >= 3
            || !class.onto.is_basic()
            || self.drafts.len() > 4 * MOST_SWEEPS
        {
            return self.exclude(at);
        }
        let others = term.others.iter().copied();
        let mut tests = [(0, SetId::ALL.0 as u8); 3];
        for (test, (pos, cells)) in tests.iter_mut().zip(others.chain([(term.key, class.onto)])) {
            *test = (((pos.index() + self.width - start.index()) % self.width) as u8, cells.0 as u8);
        }
        self.compound |= u128::from(class.nature != Nature::Simple) << start.index();
        let signature = (tests, class.block_type, class.nature == Nature::Partial);
        match self.drafts.iter_mut().find(|draft| draft.signature == signature) {
            // A choice of promotions would need sweeps that are nearly always empty.
            Some(draft) if draft.members.iter().any(|member| member.0 == start) => self.exclude(at),
            Some(draft) => draft.members.push((start, term)),
            None => self.drafts.push(Draft { signature, members: vec![(start, term)] }),
        }
    }

    /// `None` if it is no quicker than looking up so many pieces, or for drops so many groups.
    pub fn finish(
        mut self,
        rules: &Rules,
        side: Player,
        tables: &mut Tables,
        list: List,
        lookups: usize,
    ) -> Option<Swept> {
        for draft in &mut self.drafts {
            draft.members.retain(|(start, _)| !self.unswept.contains(*start));
            draft.members.sort_by_key(|(start, _)| *start);
        }
        self.drafts.retain(|draft| !draft.members.is_empty());
        let most = if list.source == Source::Drops { lookups } else { SWEEPS_PER_PIECE * lookups };
        let is_mostly_swept = 2 * (self.unswept.count_ones() as usize) < self.width;
        if !is_mostly_swept || !(1..=most.min(MOST_SWEEPS)).contains(&self.drafts.len()) {
            return None;
        }
        self.drafts.sort_by_key(|draft| draft.signature.1);
        let mut sweep = |Draft { signature: (tests, _, is_partial), members }: &Draft| {
            let (starts, first) =
                (pages_of(u128::of(2, members.iter().map(|it| it.0))), tables.templates.len() as u32);
            members.iter().for_each(|(_, term)| tables.add_template(rules, side, term));
            let templates = [first, first + starts[0].count_ones()];
            Sweep { starts, templates, tests: *tests, is_partial: *is_partial }
        };
        let by_type = self.drafts.chunk_by(|a, b| a.signature.1 == b.signature.1);
        Some(Swept {
            list,
            starts: pages_of(!self.unswept),
            simple_starts: pages_of(!self.unswept & !self.compound),
            sweeps: by_type
                .map(|alike| (alike[0].signature.1, alike.iter().map(&mut sweep).collect()))
                .collect(),
        })
    }
}
