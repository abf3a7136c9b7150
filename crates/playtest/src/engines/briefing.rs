//! What an engine is told of the game.

use zrf_game::{Error, Game};
use zrf_notation::{Dialect, Squares, write_fen, xboard_variant};
use zrf_package::Store;
use zrf_rules::{Id, Pos};
use zrf_vm::{Move, Setup};

use crate::{Playtest, TimeControl};

/// The same for every game of a playtest.
pub(crate) struct Briefing {
    /// The names that an engine may know it by, the likeliest first.
    pub variants: Vec<String>,
    pub board_size: Option<usize>,
    pub komi: Option<f64>,
    pub control: TimeControl,
    /// Where the history begins, unless that is the rules' own set-up.
    pub fen: Option<String>,
    pub history: Transcript,
}

impl Briefing {
    pub fn new(playtest: &Playtest, start: &Game) -> Result<Briefing, Error> {
        if start.machine().partial().is_some() {
            return Err(Error::new("an engine cannot take over in the middle of a chain of moves", None));
        }
        let mut game = start.clone();
        let undone: Vec<Move> = std::iter::from_fn(|| game.undo()).collect();
        let (setup, legal) = (game.machine().setup(), game.legal_moves()?);
        let fen = (setup != Setup::initial(game.rules())).then(|| {
            write_fen(game.rules(), &setup, &legal, game.round()).ok_or_else(|| {
                Error::new("an engine needs this position as FEN, which cannot state it", None)
            })
        });
        let (rules, mut history) = (start.rules(), Transcript::default());
        undone.into_iter().rev().try_for_each(|chosen| history.play(&mut game, chosen))?;
        Ok(Briefing {
            variants: playtest.engine_variant.clone().map_or_else(|| names(start), |name| vec![name]),
            board_size: Squares::new(rules)
                .map(|squares| squares.size())
                .filter(|(files, ranks)| files == ranks)
                .map(|(files, _)| files),
            komi: rules.notation.komi.zip(rules.contestants().get(1)).map(|(counter, &second)| {
                f64::from(
                    setup.counters[usize::from(rules.counters[counter.index()].slot(second, Pos::default()))],
                ) / 2.0
            }),
            control: playtest.clock.unwrap_or(TimeControl::USUAL),
            fen: fen.transpose()?,
            history,
        })
    }
}

fn names(game: &Game) -> Vec<String> {
    let built_in = Store::built_in_name(game.path()).filter(|_| game.variant() == 0).map(str::to_owned);
    let others =
        game.rules().notation.names("pgn").filter(|_| game.rules().fen.name.is_none()).map(str::to_lowercase);
    [xboard_variant(game.rules())].into_iter().chain(others).chain(built_in).collect()
}

/// A game's turns in the words of each protocol.
#[derive(Clone, Default)]
pub(crate) struct Transcript {
    pub xboard: Vec<String>,
    pub uci: Vec<String>,
    /// Each with whether it is the first player's.
    pub gtp: Vec<(bool, String)>,
    /// The steps of the chain that is under way.
    legs: Vec<Move>,
}

impl Transcript {
    pub fn play(&mut self, game: &mut Game, chosen: Move) -> Result<(), Error> {
        self.legs.push(chosen.clone());
        game.play(chosen)?;
        if game.machine().partial().is_some() {
            return Ok(());
        }
        let legs = std::mem::take(&mut self.legs);
        legs.iter().for_each(|_| _ = game.undo());
        let is_first = game.rules().contestants().first() == Some(&game.machine().turn().actor);
        let mut write = |dialect: Dialect| game.examine(|machine| dialect.write_line(machine, &legs));
        self.xboard.extend(write(Dialect::XBoard)?);
        self.uci.extend(write(Dialect::Uci)?);
        self.gtp.extend(write(Dialect::Gtp)?.into_iter().map(|text| (is_first, text)));
        legs.into_iter().try_for_each(|leg| game.play(leg))
    }
}
