//! Step 2, second half: packs terms into groups by the positions that they read, and tabulates each
//! group for every occupancy of those. No geometry is assumed: rays, screens and lame leaps are all
//! just positions read.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use zrf_rules::Pos;

use super::guards::Term;
use super::tables::{Clause, Contents, Group, Nature, Slice, Tables, Template};
use super::types::Types;
use crate::moves::Kind;
use crate::sets::{bit_of, page_of};

/// Positions that one group may read. They lie on at most two pages.
const READS: usize = 8;

type Reads = SmallVec<[Pos; 2 * READS]>;

/// What all the moves of a group have in common.
#[derive(PartialEq, Eq)]
struct Signature<'a> {
    kind: Kind,
    nature: Nature,
    onto: Contents,
    types: Types,
    page: usize,
    gate: &'a [(Pos, bool)],
}

struct Draft<'a> {
    signature: Signature<'a>,
    /// Sorted.
    reads: Reads,
    members: Vec<&'a Term>,
}

/// Lays out tables and clauses, sharing those that are equal.
#[derive(Default)]
pub(super) struct Packer {
    tables: FxHashMap<Vec<u64>, u32>,
    clauses: FxHashMap<SmallVec<[Clause; 2]>, Slice>,
    pub steps: i64,
}

impl Packer {
    /// Adds the groups of one mover. `template` makes the template that a term stands for.
    pub fn pack(
        &mut self,
        tables: &mut Tables,
        terms: &mut [(Term, Kind, Nature)],
        mut template: impl FnMut(&mut Tables, &Term) -> Template,
    ) -> Slice {
        // The longest rays go first, and their shorter parts then join them for nothing.
        terms.sort_by_key(|(term, ..)| Reverse(term.others.len()));
        let mut drafts: Vec<Draft> = Vec::new();
        for &(ref term, kind, nature) in &*terms {
            let gate = &term.others[..gate_length(&term.others)];
            let signature =
                Signature { kind, nature, onto: term.onto, types: term.types, page: page_of(term.key), gate };
            self.steps += 20 + drafts.len() as i64;
            let fitting = drafts.iter_mut().filter(|draft| draft.signature == signature);
            let joined = fitting.filter_map(|draft| Some((draft.reads_with(term)?, draft)));
            match joined.min_by_key(|(reads, draft)| reads.len() - draft.reads.len()) {
                Some((reads, draft)) => {
                    draft.reads = reads;
                    draft.members.push(term);
                }
                None => {
                    let reads = union(&[], &term.others[gate.len()..]);
                    drafts.push(Draft { signature, reads, members: vec![term] });
                }
            }
        }
        let groups: Vec<Group> =
            drafts.into_iter().map(|draft| self.group(tables, draft, &mut template)).collect();
        Slice::push(&mut tables.groups, groups)
    }

    fn group(
        &mut self,
        tables: &mut Tables,
        mut draft: Draft,
        template: &mut impl FnMut(&mut Tables, &Term) -> Template,
    ) -> Group {
        let Signature { kind, nature, onto, types, page, gate } = draft.signature;
        let table = self.table(tables, &draft);
        // On a board of one or two pages, the first mask is always the first page's.
        let lowest = draft.reads.first().map_or(0, |&pos| page_of(pos));
        let highest = draft.reads.last().map_or(0, |&pos| page_of(pos));
        let read_pages = if highest < 2 { [0, highest] } else { [lowest, highest] };
        let mut reads = [0; 2];
        for &pos in &draft.reads {
            reads[usize::from(page_of(pos) != read_pages[0])] |= bit_of(pos);
        }

        draft.members.sort_by_key(|term| term.key);
        draft.members.dedup_by_key(|term| term.key);
        let templates = tables.templates.len() as u32;
        for term in &draft.members {
            let template = template(tables, term);
            tables.templates.push(template);
        }
        Group {
            reads,
            keys: draft.members.iter().fold(0, |keys, term| keys | bit_of(term.key)),
            table,
            templates,
            gate: self.clauses(tables, gate),
            read_pages: read_pages.map(|page| page as u16),
            page: page as u16,
            kind,
            onto,
            types,
            nature,
        }
    }

    fn table(&mut self, tables: &mut Tables, draft: &Draft) -> u32 {
        let mut table = vec![0; 1 << draft.reads.len()];
        for term in &draft.members {
            let (mut tested, mut occupied) = (0, 0);
            for &(pos, is_occupied) in &term.others[draft.signature.gate.len()..] {
                let bit = 1 << draft.reads.partition_point(|&read| read < pos);
                tested |= bit;
                occupied |= if is_occupied { bit } else { 0 };
            }
            for (occupancy, targets) in table.iter_mut().enumerate() {
                *targets |= if occupancy & tested == occupied { bit_of(term.key) } else { 0 };
            }
        }
        self.steps += (40 + table.len() * (2 + draft.members.len()) / 8) as i64;
        *self.tables.entry(table).or_insert_with_key(|table| {
            Slice::push(&mut tables.masks, table.iter().copied()).range().start as u32
        })
    }

    pub fn clauses(&mut self, tables: &mut Tables, occupancy: &[(Pos, bool)]) -> Slice {
        let mut clauses: SmallVec<[Clause; 2]> = SmallVec::new();
        for &(pos, is_occupied) in occupancy {
            let page = page_of(pos) as u16;
            let index = clauses.iter().position(|clause| clause.page == page).unwrap_or_else(|| {
                clauses.push(Clause { mask: 0, occupied: 0, page });
                clauses.len() - 1
            });
            clauses[index].mask |= bit_of(pos);
            clauses[index].occupied |= if is_occupied { bit_of(pos) } else { 0 };
        }
        *self
            .clauses
            .entry(clauses)
            .or_insert_with_key(|clauses| Slice::push(&mut tables.clauses, clauses.iter().copied()))
    }
}

impl Draft<'_> {
    /// What the group would read with one more term, if there is room and its key is free.
    fn reads_with(&self, term: &Term) -> Option<Reads> {
        if self.members.iter().any(|other| other.key == term.key && other.template != term.template) {
            return None;
        }
        Some(union(&self.reads, &term.others[self.signature.gate.len()..]))
            .filter(|reads| fit_one_group(reads))
    }
}

fn union(reads: &[Pos], more: &[(Pos, bool)]) -> Reads {
    let mut union: Reads = reads.iter().copied().chain(more.iter().map(|need| need.0)).collect();
    union.sort_unstable();
    union.dedup();
    union
}

fn fit_one_group(sorted: &[Pos]) -> bool {
    sorted.len() <= READS && sorted.chunk_by(|&a, &b| page_of(a) == page_of(b)).count() <= 2
}

/// Cuts a long ray into stretches that each fit a group. All but the last make the gate.
fn gate_length(occupancy: &[(Pos, bool)]) -> usize {
    if occupancy.len() <= READS && fit_one_group(&union(&[], occupancy)) {
        return 0;
    }
    let fits = |first: usize, last: usize| fit_one_group(&union(&[], &occupancy[first..=last]));
    (0..occupancy.len()).fold(0, |first, last| if fits(first, last) { first } else { last })
}
