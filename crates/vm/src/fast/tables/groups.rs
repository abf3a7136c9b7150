//! Packs terms into groups by the positions that they read, and tabulates each group for all that those may hold.
//! No geometry is assumed: rays, screens and lame leaps are all just positions read.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use zrf_rules::{Player, Pos, Rules};

use super::data::{Clause, Content, Group, Nature, Tables};
use super::planes::{Magic, Magics, Plane};
use super::terms::{Class, Term};
use crate::board::{Folded, bit_of, page_of};
use crate::ir::SetId;
use crate::moves::Slice;

/// Positions that one group may read. They lie on at most two planes.
const READS: usize = 8;

type Need = (Pos, SetId);
type Reads = SmallVec<[(Plane, Pos); 2 * READS]>;
/// A term as the bits of the reads that it tests, those of them that must be set, and its key.
type Row = (u16, u16, u64);

struct Draft<'a> {
    /// Sorted.
    reads: Reads,
    keys: u64,
    members: Vec<&'a Term>,
}

impl Draft<'_> {
    /// A key names one move, to which there may be several ways.
    fn has_room_for(&self, term: &Term) -> bool {
        let is_same = |other: &&Term| (other.key, &other.actions) == (term.key, &term.actions);
        self.keys & bit_of(term.key) == 0
            || term.class.content == Content::Ready
                && !term.class.may_repeat
                && self.members.iter().any(is_same)
    }
}

/// Lays out tables and clauses, sharing those that are equal.
#[derive(Default)]
pub(super) struct Packer {
    tables: FxHashMap<(Vec<Row>, [u64; 2]), u32>,
    magics: Magics,
    clauses: FxHashMap<SmallVec<[Clause; 2]>, Slice>,
    pub steps: i64,
}

impl Packer {
    /// Adds the groups of one mover.
    pub fn pack(&mut self, rules: &Rules, side: Player, tables: &mut Tables, terms: &[Term]) -> Slice {
        // The longest rays go first, and their shorter parts then join them for nothing.
        let mut sorted: Vec<&Term> = terms.iter().collect();
        sorted.sort_by_key(|term| Reverse(term.others.len()));
        let mut drafts = IndexMap::<_, Vec<Draft>, FxBuildHasher>::default();
        for term in sorted {
            let (prefix, own) = term.others.split_at(prefix_length(&term.others));
            let alike = drafts.entry((&term.class, page_of(term.key), prefix)).or_default();
            self.steps += 3 + alike.len() as i64;
            let free = alike.iter_mut().filter(|draft| draft.has_room_for(term));
            let joined =
                free.map(|draft| (union(&draft.reads, own), draft)).filter(|(reads, _)| fit_one_group(reads));
            match joined.min_by_key(|(reads, draft)| reads.len() - draft.reads.len()) {
                Some((reads, draft)) => {
                    (draft.reads, draft.keys) = (reads, draft.keys | bit_of(term.key));
                    draft.members.push(term);
                }
                None => {
                    alike.push(Draft { reads: union(&[], own), keys: bit_of(term.key), members: vec![term] })
                }
            }
        }
        let mut groups = Vec::new();
        for ((class, page, prefix), alike) in drafts {
            groups.extend(
                alike.into_iter().map(|draft| self.group(rules, side, tables, (class, page, prefix), draft)),
            );
        }
        Slice::push(&mut tables.groups, groups)
    }

    fn group(
        &mut self,
        rules: &Rules,
        side: Player,
        tables: &mut Tables,
        (class, page, prefix): (&Class, usize, &[Need]),
        mut draft: Draft,
    ) -> Group {
        let (mut reads, mut masks, mut touches) = ([Plane::default(); 2], [0; 2], Folded::default());
        for (which, alike) in draft.reads.chunk_by(|a, b| a.0 == b.0).enumerate() {
            (reads[which], masks[which]) = (alike[0].0, alike.iter().map(|read| bit_of(read.1)).sum());
        }
        let magic = self.magics.of(masks, &mut self.steps);
        draft.members.sort_by_key(|term| term.key);
        let templates = tables.templates.len() as u32;
        for term in draft.members.chunk_by(|a, b| a.key == b.key).map(|ways| ways[0]) {
            tables.add_template(rules, side, term);
            (0..2).for_each(|page| touches.add(page, term.touches.page(page)));
        }
        let Class { block_type, onto, nature, content, may_repeat, strays, ref checks } = *class;
        let is_special = content != Content::Ready || may_repeat || strays || !checks.is_empty();
        Group {
            reads,
            magic,
            keys: draft.keys,
            table: self.table(tables, &draft, magic, prefix.len()),
            templates,
            onto,
            prefix: self.clauses(tables, prefix),
            page: page as u16,
            block_type,
            care: if is_special { Nature::Special } else { nature },
            nature,
            checks: Slice::push(&mut tables.checks, checks.iter().copied()),
            content,
            may_repeat,
            strays,
            touches,
        }
    }

    fn table(&mut self, tables: &mut Tables, draft: &Draft, magic: Magic, skipped: usize) -> u32 {
        let row = |term: &&Term| {
            let (mut tested, mut inside) = (0, 0);
            for &need in &term.others[skipped..] {
                let bit = 1 << draft.reads.partition_point(|&read| read < (plane_of(need), need.0));
                (tested, inside) = (tested | bit, inside | if is_inside(need) { bit } else { 0 });
            }
            (tested, inside, bit_of(term.key))
        };
        *self.tables.entry((draft.members.iter().map(row).collect(), magic.masks)).or_insert_with_key(
            |(rows, _)| {
                let (first, mut keys) = (tables.masks.len(), [0; 1 << READS]);
                for &(tested, inside, key) in rows {
                    // Goes through the subsets of the bits that it does not test.
                    let (free, mut subset) = (((1 << draft.reads.len()) - 1) & !usize::from(tested), 0);
                    loop {
                        keys[subset | usize::from(inside)] |= key;
                        subset = subset.wrapping_sub(free) & free;
                        if subset == 0 {
                            break;
                        }
                    }
                }
                tables.masks.resize(first + magic.size(), 0);
                magic.indexes().zip(keys).for_each(|(index, keys)| tables.masks[first + index] = keys);
                self.steps += (magic.size() / 16) as i64;
                first as u32
            },
        )
    }

    pub fn clauses(&mut self, tables: &mut Tables, needs: &[Need]) -> Slice {
        if needs.is_empty() {
            return Slice::default();
        }
        let mut clauses: SmallVec<[Clause; 2]> = SmallVec::new();
        for &need in needs {
            let index =
                clauses.iter().position(|clause| clause.plane == plane_of(need)).unwrap_or_else(|| {
                    clauses.push(Clause { mask: 0, inside: 0, plane: plane_of(need) });
                    clauses.len() - 1
                });
            clauses[index].mask |= bit_of(need.0);
            clauses[index].inside |= if is_inside(need) { bit_of(need.0) } else { 0 };
        }
        *self
            .clauses
            .entry(clauses)
            .or_insert_with_key(|clauses| Slice::push(&mut tables.clauses, clauses.iter().copied()))
    }
}

impl Tables {
    pub(super) fn add_template(&mut self, rules: &Rules, side: Player, term: &Term) {
        self.templates.push(rules, side, &term.actions);
        self.sites.push((term.site, term.to));
    }
}

/// A need that admits an empty position is that of being outside a plane.
fn is_inside((_, cells): Need) -> bool {
    cells.0 & SetId::EMPTY.0 == 0
}

fn plane_of(need @ (at, cells): Need) -> Plane {
    Plane {
        cells: if is_inside(need) { cells.0 } else { cells.0 ^ SetId::ALL.0 } as u8,
        page: page_of(at) as u16,
    }
}

fn union(reads: &[(Plane, Pos)], more: &[Need]) -> Reads {
    let mut union = Reads::from_slice(reads);
    for read in more.iter().map(|&need| (plane_of(need), need.0)) {
        if let Err(index) = union.binary_search(&read) {
            union.insert(index, read);
        }
    }
    union
}

fn fit_one_group(sorted: &[(Plane, Pos)]) -> bool {
    sorted.len() <= READS && sorted.chunk_by(|a, b| a.0 == b.0).count() <= 2
}

/// Cuts a long ray into stretches that each fit a group. All but the last make the prefix.
fn prefix_length(needs: &[Need]) -> usize {
    let (mut first, mut planes) = (0, SmallVec::<[Plane; 3]>::new());
    for (index, plane) in needs.iter().map(|&need| plane_of(need)).enumerate() {
        let is_new = !planes.contains(&plane);
        if index - first == READS || is_new && planes.len() == 2 {
            (first, planes) = (index, SmallVec::from_slice(&[plane]));
        } else if is_new {
            planes.push(plane);
        }
    }
    first
}
