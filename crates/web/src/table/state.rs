//! A table: the session, its settings, and its file.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Instant, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use zrf_exchange::Format;
use zrf_game::{Error, NodeId, Record, Report, Viewer};
use zrf_rules::notation::MoveForm;
use zrf_session::{Clocks, Millis, Session};
use zrf_vm::Move;

use super::company::{Invitation, Offer};
use super::findings::{Analysis, Judged};
use super::watch::Watch;
use super::{Art, Settings};
use crate::kept::KeptFile;
use crate::lock::lock;
use crate::options::Options;
use crate::secret;

pub type Witnessed = HashMap<NodeId, (String, Option<Move>)>;

/// What a search shares with the requests that arrive meanwhile.
#[derive(Default)]
pub struct Search {
    pub stop: AtomicBool,
    /// The latest report, and how many there have been.
    pub progress: Mutex<(u64, String)>,
}

impl Search {
    pub fn stop(&self) {
        self.stop.store(true, Relaxed);
    }

    pub fn report(&self, text: String) {
        let mut progress = lock(&self.progress);
        *progress = (progress.0 + 1, text);
    }
}

/// Each game and opponent gets another, yet a stated seed gives the same ones.
pub fn next_seed(options: &Options) -> u64 {
    static SERIAL: AtomicU64 = AtomicU64::new(0);
    options.seed.map_or_else(secret::number, |seed| seed.wrapping_add(SERIAL.fetch_add(1, Relaxed)))
}

fn now() -> Millis {
    static BEGAN: LazyLock<Instant> = LazyLock::new(Instant::now);
    BEGAN.elapsed().as_millis() as Millis
}

/// What a kept game holds of its table.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Shell {
    settings: Settings,
    invitations: Vec<Invitation>,
}

pub struct Table {
    pub session: Session,
    pub art: Arc<Art>,
    pub settings: Settings,
    pub invitations: Vec<Invitation>,
    /// Of several people at one screen, the seat of the one who may see what is hidden.
    pub present: Option<usize>,
    pub offer: Option<Offer>,
    pub is_paused: bool,
    /// Whether an earlier position has been called up, from which nobody has played on.
    pub is_browsing: bool,
    pub is_editing: bool,
    pub is_analysing: bool,
    /// Counts every change, so that the page can tell the later of two answers.
    pub revision: u64,
    /// Counts the changes after which a move or a search no longer applies.
    pub moment: u64,
    /// Counts the changes of artwork and of rules.
    pub edition: u64,
    /// The node whose move was just played, or taken back. It is there only to be animated.
    pub motion: Option<(NodeId, bool)>,
    pub hint: Option<Move>,
    pub analysis: Option<Analysis>,
    pub review: HashMap<NodeId, Judged>,
    /// What the computer expected to score after its last move.
    pub own_chance: f32,
    pub note: Option<String>,
    /// Why the rules file cannot be used as it is now, and why the game cannot be kept.
    pub errors: Vec<Report>,
    pub not_kept: Vec<Report>,
    pub search: Arc<Search>,
    /// What each viewer has seen of the moves: the text, and the move itself.
    pub witnessed: Vec<(Viewer, Witnessed)>,
    pub(super) watch: Watch,
    pub(super) file: KeptFile,
}

impl Table {
    /// A game that has no seats of its own waits for its opener's move.
    pub fn new(options: &Options, record: Record, settings: Settings) -> Result<Table, Error> {
        let (file, has_seats) =
            (KeptFile::new(&options.data, record.game().path()), record.session.is_some());
        let mut session = Session::new(record, next_seed(options));
        if !has_seats && !session.is_mixed() {
            session.oppose(session.opener().as_slice());
        }
        let mut table = Table::with(options, session, Shell { settings, invitations: Vec::new() }, file)?;
        table.face_host();
        // Several boards cannot be told apart without their names, nor numbered moves be followed.
        let rules = &table.art.rules;
        table.settings.coordinates |= rules.board.main_grid().is_some_and(|grid| grid.dimensions.len() > 2)
            || matches!(rules.notation.moves, Some(MoveForm::Usi | MoveForm::Numbered(_)));
        Ok(table)
    }

    /// A kept game, as it was left.
    pub fn resume(options: &Options, record: Record, file: KeptFile) -> Result<Table, Error> {
        let session = Session::new(record, next_seed(options));
        let shell = serde_json::from_value(session.shell.clone()).unwrap_or_default();
        let mut table = Table::with(options, session, shell, file)?;
        table.seat_guests();
        Ok(table)
    }

    /// The same rules, seats and clocks from the start. Errors in the rules file stay in sight.
    pub fn again(&self, options: &Options, is_rematch: bool) -> Result<Table, Error> {
        let mut table =
            Table::new(options, Record::new(self.session.game().restarted())?, self.settings.clone())?;
        let mut seats = self.session.seats.clone();
        seats.rotate_left(usize::from(is_rematch && self.session.seats.len() > 1));
        table.session.clocks =
            self.session.clocks.as_ref().map(|it| Clocks::new(it.base, it.increment, seats.len()));
        table.reseat(seats)?;
        (table.errors, table.watch) = (self.errors.clone(), self.watch.clone());
        table.keep();
        Ok(table)
    }

    fn with(
        options: &Options,
        session: Session,
        Shell { settings, invitations }: Shell,
        file: KeptFile,
    ) -> Result<Table, Error> {
        let art = Arc::new(Art::new(options, session.game(), settings.set)?);
        // Counts go on rising after a restart, so a page that stayed open takes the new ones for later.
        let count = UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64;
        Ok(Table {
            watch: Watch::new(session.game(), &art),
            is_browsing: !session.is_at_end(),
            session,
            art,
            settings,
            invitations,
            file,
            present: None,
            offer: None,
            is_paused: false,
            is_editing: false,
            is_analysing: false,
            revision: count,
            moment: count,
            edition: count,
            motion: None,
            hint: None,
            analysis: None,
            review: HashMap::new(),
            own_chance: 0.5,
            note: None,
            errors: Vec::new(),
            not_kept: Vec::new(),
            search: Arc::default(),
            witnessed: Vec::new(),
        })
    }

    pub fn key(&self) -> String {
        self.file.key()
    }

    /// Writes the game to its file, unless it has only been looked at. No page is shown a move before this.
    pub(super) fn keep(&mut self) {
        let record = &self.session.record;
        let has_begun = record
            .all()
            .into_iter()
            .any(|id| record.node(id).is_choice || matches!(record.node(id).step, zrf_game::Step::Edit(..)));
        if has_begun || self.file.exists() || !self.invitations.is_empty() {
            let shell = Shell { settings: self.settings.clone(), invitations: self.invitations.clone() };
            self.session.shell = serde_json::to_value(shell).unwrap_or_default();
            let bytes = self.session.to_zsg(self.session.record.end(), self.file.path().parent());
            self.not_kept = bytes
                .and_then(|bytes| self.file.write(&bytes))
                .err()
                .map(|error| error.reports)
                .unwrap_or_default();
        }
    }

    /// The game as a file with that ending. It has no invitations in it.
    pub fn download(&self, ending: &str) -> Result<Vec<u8>, Error> {
        let mut session = self.session.clone();
        session.shell = serde_json::json!({});
        session.record.examined().show_to(Viewer::Referee);
        match Format::of(&Path::new("game").with_extension(ending)) {
            Some(format) => zrf_exchange::write(&session.to_record(), format).map(String::into_bytes),
            None => session.to_zsg(session.record.end(), None),
        }
    }

    /// What each seat has left, in milliseconds.
    pub fn times(&self) -> Option<Vec<Millis>> {
        self.session
            .clocks
            .as_ref()
            .map(|clocks| (0..self.session.seats.len()).map(|seat| clocks.left(seat, now())).collect())
    }

    pub(super) fn keep_time(&mut self) {
        let running = |table: &Table| table.session.clocks.as_ref().and_then(Clocks::running);
        let before = running(self);
        if let Ok(true) =
            self.session.keep_time(self.is_paused || self.is_editing || self.is_analysing, now())
        {
            self.begin_moment();
            self.keep();
        }
        self.revision += u64::from(running(self) != before);
    }

    /// Notices what has happened with no command.
    pub fn tick(&mut self, options: &Options) {
        self.keep_time();
        self.reload_if_changed(options);
    }

    /// Ends any search, and forgets what was said of the last position.
    pub(super) fn begin_moment(&mut self) {
        std::mem::take(&mut self.search).stop();
        (self.motion, self.hint, self.analysis, self.note) = (None, None, None, None);
        self.moment += 1;
        self.revision += 1;
    }

    pub(super) fn play(&mut self, chosen: Move) -> Result<(), Error> {
        self.begin_moment();
        let mover = self.session.seat_to_move();
        self.offer.take_if(|offer| !offer.outlasts_move_of(mover));
        self.session.play(chosen, self.is_analysing)?;
        (self.motion, self.is_browsing) = (Some((self.session.record.at(), false)), false);
        Ok(())
    }

    pub(super) fn go_to(&mut self, node: NodeId) -> Result<(), Error> {
        self.begin_moment();
        let record = &mut self.session.record;
        let before = record.at();
        record.go_to(node)?;
        let steps = [(node, before, false), (before, node, true)];
        self.motion = steps
            .into_iter()
            .find(|&(later, earlier, _)| later != earlier && record.node(later).parent == earlier)
            .map(|(later, _, is_undone)| (later, is_undone));
        self.is_browsing = !self.session.is_at_end();
        Ok(())
    }
}
