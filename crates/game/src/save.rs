//! Writes a game as `.zsg`.

use std::path::{Path, PathBuf};

use zrf_notation::{Edit, Entry, Line, RulesSource, SavedGame, Style, write_position};
use zrf_package::{Existing, Store, has_extension, relative_path, write_atomically};
use zrf_rules::Rules;
use zrf_vm::Setup;

use crate::game::{Event, write_one};
use crate::{Error, Game};

impl Game {
    /// Saves the game so that it reopens to the same state from any folder. Returns the path that it got.
    pub fn save(&self, path: &Path, existing: Existing) -> Result<PathBuf, Error> {
        Ok(write_atomically(path, &self.to_zsg(Some(path.parent().unwrap_or(Path::new(""))))?, existing)?)
    }

    /// The saved game, for a file in `folder`. With none it names its rules, but not the way to them.
    pub fn to_zsg(&self, folder: Option<&Path>) -> Result<Vec<u8>, Error> {
        let (rules, origin) = (self.rules(), &self.origin);
        let rules_file = origin.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let rules_source = match Store::built_in_name(&origin.path) {
            Some(name) => Some(RulesSource::BuiltIn(name.to_owned())),
            None => {
                let way = folder.and_then(|folder| relative_path(folder, &origin.path));
                way.filter(|way| *way != rules_file).map(RulesSource::Path)
            }
        };
        let seat = |player| if rules.is_random(player) || rules.is_neutral(player) { 'C' } else { 'H' };
        let entries = self.entries()?;
        let saved = SavedGame {
            seats: rules.players.ids().map(seat).collect(),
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
    fn entries(&self) -> Result<Vec<Entry>, Error> {
        let mut entries = Vec::new();
        self.retrace(|before, event| {
            match event {
                Event::Move { chosen, round } => {
                    if self.plug_in.is_some() || !before.legal_moves()?.contains(chosen) {
                        entries.push(Entry::AsWritten);
                    }
                    entries
                        .push(Entry::Move { number: *round, text: write_one(before, chosen, Style::Saved)? });
                }
                Event::Round(round) => entries.push(Entry::Round(*round)),
                Event::SetUp { setup, .. } => entries.extend(set_up(self.rules(), before.setup(), setup)),
            }
            Ok(())
        })?;
        Ok(entries)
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
