//! Reloads a game when its rules are saved.

use super::watch::Watch;
use super::{Art, Record, Table};
use crate::Options;
use std::sync::Arc;
use zrf_game::Error;

impl Table {
    /// While the file has errors, the last good rules stay in force.
    pub fn reload_if_changed(&mut self, options: &Options) {
        if self.watch.has_changed() {
            self.errors.clear();
            if let Err(error) = self.reload(options) {
                self.watch.add_files_of(&error);
                self.errors = error.reports;
            }
            self.revision += 1;
        }
    }

    fn reload(&mut self, options: &Options) -> Result<(), Error> {
        let old = match &self.watch.interrupted {
            Some((game, moment)) if *moment == self.moment => game.clone(),
            _ => self.record.game().clone(),
        };
        let new = (options.loader)()?.reload(&old)?;
        let art = Art::new(options, &new.game, self.settings.set)?;
        (self.record, self.art) = (Record::new(new.game)?, Arc::new(art));
        self.begin_moment();
        self.edition += 1;
        // The stamps from before the reading stay, so a file that was saved meanwhile is read again.
        let stamped = std::mem::replace(&mut self.watch, Watch::new(self.record.game())).files;
        for (path, stamp) in &mut self.watch.files {
            *stamp = stamped.iter().find(|(known, _)| known == path).map_or(*stamp, |(_, earlier)| *earlier);
        }
        self.is_paused = new.obstacle.is_some();
        self.note = Some(match new.obstacle {
            None => "The rules have been reloaded.".to_owned(),
            Some(obstacle) => {
                self.watch.interrupted = Some((old, self.moment));
                format!("The rules have been reloaded, and the game cut short: {obstacle}.")
            }
        });
        Ok(())
    }
}
