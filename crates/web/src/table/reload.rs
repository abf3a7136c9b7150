//! Reloads a game when its rules or pictures are saved.

use std::sync::Arc;

use zrf_game::{Error, Report};

use super::{Art, Table};
use crate::options::Options;

impl Table {
    /// While the file has errors, the last good rules stay in force. They are tried again and again, since what mends
    /// them may be a file that is not there yet.
    pub(super) fn reload_if_changed(&mut self, options: &Options) {
        if self.is_match() || !self.watch.has_changed() && self.errors.is_empty() {
            return;
        }
        let errors = self.reload(options).err().map(|error| error.reports).unwrap_or_default();
        if !errors.iter().map(Report::to_string).eq(self.errors.iter().map(Report::to_string)) {
            self.note.take_if(|_| !errors.is_empty());
            self.errors = errors;
            self.revision += 1;
        }
    }

    fn reload(&mut self, options: &Options) -> Result<(), Error> {
        let mut session = self.session.clone();
        let obstacle = session.reload(&(options.loader)()?)?.obstacle;
        self.art = Arc::new(Art::new(options, session.game(), self.settings.set)?);
        self.session = session;
        self.seat_guests();
        self.begin_moment();
        self.edition += 1;
        self.witnessed.clear();
        self.review.clear();
        self.watch.renew(self.session.game(), &self.art);
        self.is_paused = obstacle.is_some();
        self.note = Some(match obstacle {
            None => "The rules have been reloaded.".to_owned(),
            Some(obstacle) => {
                // The kept game has moves that this one has lost.
                self.file.leave_as_it_is();
                format!("The rules have been reloaded, and the game cut short: {obstacle}.")
            }
        });
        Ok(())
    }
}
