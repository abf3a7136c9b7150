//! Writes a game as `.zsg`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use zrf_notation::Aside;
use zrf_notation::{Edit, Entry, Line, RulesSource, SavedGame, Style, write_position};
use zrf_package::{Existing, Store, has_extension, relative_path, write_atomically};
use zrf_rules::Rules;
use zrf_vm::Setup;

use crate::game::write_one;
use crate::record::{Node, NodeId, Record, START, Step};
use crate::{Error, Game};

impl Record {
    /// Saves the game so that it reopens to the same state from any folder. Returns the path that it got.
    pub fn save(&self, last: NodeId, path: &Path, existing: Existing) -> Result<PathBuf, Error> {
        Ok(write_atomically(
            path,
            &self.to_zsg(last, Some(path.parent().unwrap_or(Path::new(""))))?,
            existing,
        )?)
    }

    /// The saved game, for a file in `folder`. With none it names its rules, but not the way to them. The line to `last`
    /// is numbered, and is all that other programs see.
    pub fn to_zsg(&self, last: NodeId, folder: Option<&Path>) -> Result<Vec<u8>, Error> {
        let (rules, origin) = (self.game.rules(), &self.game.origin);
        let rules_file = origin.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let rules_source = match Store::built_in_name(&origin.path) {
            Some(name) => Some(RulesSource::BuiltIn(name.to_owned())),
            None => {
                let way = folder.and_then(|folder| relative_path(folder, &origin.path));
                way.filter(|way| *way != rules_file).map(RulesSource::Path)
            }
        };
        let seat = |player| if rules.is_random(player) || rules.is_neutral(player) { 'C' } else { 'H' };
        let entries = self.entries(last)?;
        let saved = SavedGame {
            seats: if self.seats.is_empty() {
                rules.players.ids().map(seat).collect()
            } else {
                self.seats.clone()
            },
            rules_file,
            rules_source,
            variant_title: Some(rules.about.title.clone()),
            variant_number: (!origin.has_own_title).then_some(origin.variant + 1),
            fingerprint: Some(origin.fingerprint.clone()),
            lines: entries.into_iter().map(|entry| Line { entry, bytes: 0..0 }).collect(),
        };
        Ok(saved.to_bytes())
    }

    /// A move is written against the position before it, so the game is played through again.
    fn entries(&self, last: NodeId) -> Result<Vec<Entry>, Error> {
        let mut order: Vec<NodeId> = self.back_from(last).chain([START]).collect();
        order.reverse();
        let mut numbers: HashMap<NodeId, usize> = order.iter().copied().zip(0..).collect();
        order.extend(self.all().into_iter().filter(|id| !numbers.contains_key(id)));
        let (numbered, mut earlier, mut entries) = (numbers.len(), self.clone(), Vec::new());
        let mut asides: Vec<Entry> = self
            .tags
            .iter()
            .map(|(name, value)| Entry::Aside(Aside::Tag(name.clone(), value.clone())))
            .collect();
        asides.extend(self.session.clone().map(|json| Entry::Aside(Aside::Session(json))));
        let mut cursor = last;
        let mut go_to = |id: NodeId, number: usize, asides: &mut Vec<Entry>, next: NodeId| {
            asides.extend((cursor != id).then_some(Entry::Aside(Aside::At(number))));
            cursor = next;
        };
        for (number, &id) in order.iter().enumerate() {
            let node = self.node(id);
            earlier.go_to(node.parent)?;
            if number < numbered {
                let follows_edit =
                    matches!((&self.node(node.parent).step, &node.step), (Step::Edit(..), Step::Edit(..)));
                entries.extend(follows_edit.then_some(Entry::Break));
                entries.extend(earlier.game.entries_of(node, true)?);
            } else {
                numbers.insert(id, number);
                go_to(node.parent, numbers[&node.parent], &mut asides, id);
                asides.extend(earlier.game.entries_of(node, false)?);
            }
            let remarks = (!node.comment.is_empty()).then(|| Aside::Comment(node.comment.clone()));
            for remark in remarks.into_iter().chain(node.glyphs.iter().copied().map(Aside::Glyph)) {
                go_to(id, number, &mut asides, id);
                asides.push(Entry::Aside(remark));
            }
        }
        go_to(self.at(), numbers[&self.at()], &mut asides, self.at());
        // Only the numbers of positions need the breaks.
        entries.retain(|entry| *entry != Entry::Break || !asides.is_empty());
        Ok([entries, asides].concat())
    }
}

impl Game {
    /// As [`Record::save`].
    pub fn save(&self, path: &Path, existing: Existing) -> Result<PathBuf, Error> {
        let record = Record::new(self.clone())?;
        record.save(record.at(), path, existing)
    }

    /// The lines for the step that is about to be taken.
    fn entries_of(&mut self, node: &Node, is_numbered: bool) -> Result<Vec<Entry>, Error> {
        Ok(match &node.step {
            Step::Start => Vec::new(),
            Step::Move(chosen) => {
                let is_refused = self.plug_in.is_some() || !self.legal_moves()?.contains(chosen);
                let text =
                    write_one(&mut self.machine, chosen, Style::Saved).map_err(|fault| self.fault(fault))?;
                let entry = if is_numbered {
                    Entry::Move { number: node.round, text }
                } else {
                    Entry::Aside(Aside::Move(text))
                };
                is_refused.then_some(Entry::AsWritten).into_iter().chain([entry]).collect()
            }
            Step::Edit(setup, round) if is_numbered => {
                let renumbering = (*round != node.round).then_some(Entry::Round(*round));
                set_up(self.rules(), self.machine.setup(), setup).into_iter().chain(renumbering).collect()
            }
            Step::Edit(setup, round) => {
                vec![Entry::Aside(Aside::Edit(write_position(self.rules(), setup), *round))]
            }
        })
    }
}

/// The file for a name that a user gave. Only this ending reopens as a saved game, and with it no rules file
/// can be overwritten.
pub fn with_zsg_ending(name: &Path) -> PathBuf {
    if has_extension(name, "zsg") { name.to_owned() } else { name.with_added_extension("zsg") }
}

/// Edits, which Zillions can read, and position text if they do not say it all.
fn set_up(rules: &Rules, mut edited: Setup, wanted: &Setup) -> Vec<Entry> {
    let edits = Edit::between(rules, &edited, wanted);
    let is_exact = !edits.is_empty()
        && edits.iter().all(|edit| edit.apply(rules, &mut edited).is_ok())
        && edited == *wanted;
    let exact = (!is_exact).then(|| Entry::Position(write_position(rules, wanted)));
    edits.into_iter().map(Entry::Edit).chain(exact).collect()
}
