//! FEN, as Fairy-Stockfish writes it. What its fields mean is declared in the rules file.

use pest::Parser;
use pest::iterators::Pair;
use zrf_rules::{Castling, EnPassant, Id, PieceType, Placement, Player, Pos, Rules};
use zrf_syntax::excerpt;
use zrf_vm::{Action, Move, Occupant, Setup};

use crate::{Error, Grammar, Rule, letters, number};

const EXAMPLE: &str = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1";

/// How a game's positions and pieces are spelt in FEN.
struct Layout<'a> {
    rules: &'a Rules,
    /// Each board's ranks from the top, each from the left.
    boards: Vec<Vec<Vec<Option<Pos>>>>,
    /// Upper case, then lower case.
    players: Vec<Player>,
    letters: Vec<Option<String>>,
}

impl<'a> Layout<'a> {
    /// The largest grid, as it is drawn. A third dimension holds further boards.
    fn new(rules: &'a Rules) -> Option<Layout<'a>> {
        let grid = rules.board.main_grid()?;
        let mut axes: Vec<usize> = (0..grid.dimensions.len()).collect();
        let step = |axis: usize| grid.dimensions[axis].shift;
        axes.sort_by_key(|&axis| step(axis).0.unsigned_abs().max(step(axis).1.unsigned_abs()));
        let ([first, second], others @ ([] | [_])) = axes.split_first_chunk()? else { return None };
        let is_across = |axis: usize| step(axis).0.unsigned_abs() >= step(axis).1.unsigned_abs();
        let (across, down) = if is_across(*first) { (*first, *second) } else { (*second, *first) };
        let offsets = |axis: usize, is_reversed: bool| {
            let mut offsets: Vec<usize> =
                (0..grid.dimensions[axis].labels.len()).map(|index| index * grid.stride(axis)).collect();
            if is_reversed {
                offsets.reverse();
            }
            offsets
        };
        let (files, ranks) = (offsets(across, step(across).0 < 0), offsets(down, step(down).1 < 0));
        let rank = |first: usize| files.iter().map(|file| grid.cells[first + file]).collect();
        let board = |first: usize| ranks.iter().map(|offset| rank(first + offset)).collect();
        let boards =
            others.first().map_or(vec![0], |&axis| offsets(axis, false)).into_iter().map(board).collect();
        let players = rules.contestants().into_iter().take(2).collect();
        Some(Layout { rules, boards, players, letters: letters(rules) })
    }

    fn piece(&self, letter: &str) -> Result<(Player, PieceType), Error> {
        let upper = letter.to_ascii_uppercase();
        let piece = self.letters.iter().position(|known| known.as_ref() == Some(&upper)).map(PieceType::new);
        self.players.get(usize::from(upper != letter)).copied().zip(piece).ok_or_else(|| {
            Error::with_hint(
                format!("no piece has the letter `{letter}`"),
                format!("the letters are {}", self.known_letters()),
            )
        })
    }

    fn known_letters(&self) -> String {
        let named = |piece: PieceType| {
            Some(format!("{} {}", self.letters[piece.index()].as_ref()?, &self.rules.piece_types[piece]))
        };
        self.rules.piece_types.ids().filter_map(named).collect::<Vec<_>>().join(", ")
    }

    fn letter(&self, owner: Player, piece: PieceType) -> Option<String> {
        let letter = self.letters[piece.index()].as_ref()?;
        Some(if self.players.iter().position(|&player| player == owner)? == 0 {
            letter.clone()
        } else {
            letter.to_ascii_lowercase()
        })
    }

    fn place(&self, parsed: Pair<Rule>, setup: &mut Setup) -> Result<(), Error> {
        let check = |found: usize, wanted: usize, whole: &str, parts: &str| match found == wanted {
            true => Ok(()),
            false => Err(Error::new(format!("{whole} has {found} {parts}, but this game has {wanted}"))),
        };
        let boards = parsed.into_inner();
        check(boards.len(), self.boards.len(), "the FEN", "board(s)")?;
        for (board, ranks) in boards.map(Pair::into_inner).zip(&self.boards) {
            check(board.len(), ranks.len(), "the FEN", "ranks")?;
            for (rank, places) in board.zip(ranks) {
                let width = |part: Pair<Rule>| {
                    if part.as_rule() == Rule::number {
                        part.as_str().parse().unwrap_or(usize::MAX)
                    } else {
                        1
                    }
                };
                let files = rank.clone().into_inner().map(width).fold(0, usize::saturating_add);
                check(files, places.len(), &format!("the rank `{}`", excerpt(rank.as_str())), "files")?;
                let mut file = 0;
                for part in rank.into_inner() {
                    if part.as_rule() == Rule::letter {
                        let (owner, piece) = self.piece(part.as_str())?;
                        let at = places[file].ok_or_else(|| {
                            Error::new(format!("`{}` stands on a hole in the board", part.as_str()))
                        })?;
                        setup.board[at.index()] = Some(Occupant::new(self.rules, owner, piece));
                    } else if let (Rule::hole, Some(at)) = (part.as_rule(), places[file]) {
                        return Err(Error::with_hint(
                            format!(
                                "`*` is a hole in the board, but {} is a position",
                                &self.rules.board.positions[at]
                            ),
                            format!(
                                "if it stands for a piece, write that piece's letter: {}",
                                self.known_letters()
                            ),
                        ));
                    }
                    file += width(part);
                }
            }
        }
        Ok(())
    }

    fn turn(&self, field: &str, sides: [&str; 2]) -> Result<usize, Error> {
        let player = sides
            .iter()
            .position(|side| field.eq_ignore_ascii_case(side))
            .and_then(|side| self.players.get(side));
        // Past the opening turns, if the player has a later one.
        let mut turns = (self.rules.repeat_from..self.rules.turns.len()).chain(0..self.rules.repeat_from);
        let turn = turns.find(|&turn| Some(&self.rules.turns[turn].actor) == player);
        turn.ok_or_else(|| Error::new(format!("the side to move is `w` or `b`, not `{}`", excerpt(field))))
    }

    fn allow_castling(&self, field: &str, setup: &mut Setup) -> Result<(), Error> {
        let rights = &self.rules.fen.castling;
        let Some(first) = rights.first() else { return Ok(()) };
        setup.board.iter_mut().flatten().for_each(|occupant| occupant.set(first.attribute, false));
        for letter in field.chars().filter(|&letter| letter != '-') {
            let right = rights.iter().find(|right| right.letter == letter);
            let right = right
                .ok_or_else(|| Error::new(format!("`{letter}` is not a castling right in this game")))?;
            for at in [right.king, right.rook] {
                let Some(occupant) = setup.board[at.index()].as_mut().filter(|it| self.is_at_home(at, **it))
                else {
                    let place = &self.rules.board.positions[at];
                    let piece =
                        self.first_on(at).map_or("piece", |first| &self.rules.piece_types[first.piece]);
                    return Err(Error::new(format!(
                        "castling right `{letter}` needs its player's {piece} on {place}"
                    )));
                };
                occupant.set(right.attribute, true);
            }
        }
        Ok(())
    }

    fn first_on(&self, at: Pos) -> Option<&Placement> {
        self.rules.setup.iter().rfind(|placement| placement.at == at)
    }

    /// Whether it could be the piece that began the game there.
    fn is_at_home(&self, at: Pos, occupant: Occupant) -> bool {
        self.first_on(at).is_none_or(|first| (first.owner, first.piece) == (occupant.owner, occupant.piece))
    }

    /// Reads the fields of SFEN, shogi's dialect: the side, with `b` for the first player; the hands; the move.
    fn read_sfen(&self, [side, hands, count]: [&str; 3], setup: &mut Setup) -> Result<usize, Error> {
        setup.turn = self.turn(side, ["b", "w"])?;
        setup.reserves.clear();
        for held in hands.split_inclusive(char::is_alphabetic).filter(|&held| held != "-") {
            let letter = held.trim_start_matches(|digit: char| digit.is_ascii_digit());
            let (digits, (owner, piece)) = (&held[..held.len() - letter.len()], self.piece(letter)?);
            setup.add_to_reserve(owner, piece, if digits.is_empty() { 1 } else { number(digits)? });
        }
        // It counts the moves of both players.
        Ok((number::<u32>(count)? as usize).div_ceil(2).max(1))
    }

    /// The origin and destination of the double step that would have skipped a position.
    fn double_step(&self, skipped: Pos, setup: &Setup) -> Option<(Pos, Pos)> {
        let (EnPassant { piece, forward, crossing }, board) = (self.rules.fen.en_passant?, &self.rules.board);
        let mover = *self.players.iter().find(|&&player| player != self.rules.turns[setup.turn].actor)?;
        let (from, to) = (board.step_back(mover, skipped, forward)?, board.step(mover, skipped, forward)?);
        let from = crossing.map_or(Some(from), |crossing| board.step_back(mover, from, crossing))?;
        setup
            .at(to)
            .is_some_and(|occupant| (occupant.owner, occupant.piece) == (mover, piece))
            .then_some((from, to))
    }
}

pub(crate) fn read(rules: &Rules, text: &str) -> Result<(Setup, Option<usize>), Error> {
    let parsed =
        Grammar::parse(Rule::fen, text).map_err(|error| Error::syntax("FEN", text, error, EXAMPLE))?;
    let layout = Layout::new(rules).ok_or_else(|| {
        Error::with_hint(
            "FEN needs a rectangular board",
            "`zrf show --position-text` prints a form that fits any board".to_owned(),
        )
    })?;
    let mut setup = Setup::initial(rules);
    layout.boards.iter().flatten().flatten().flatten().for_each(|pos| setup.board[pos.index()] = None);
    let (mut fields, mut has_hand) = (Vec::new(), false);
    for part in parsed.flat_map(Pair::into_inner) {
        match part.as_rule() {
            Rule::boards => layout.place(part, &mut setup)?,
            Rule::hand => {
                has_hand = true;
                setup.reserves.clear();
                for letter in part.into_inner() {
                    let (owner, piece) = layout.piece(letter.as_str())?;
                    setup.add_to_reserve(owner, piece, 1);
                }
            }
            Rule::field => fields.push(part.as_str()),
            _ => {}
        }
    }
    let keeps_captures = rules.piece_types.ids().any(|piece| rules.piece(piece).captured_as.is_some());
    let may_be_sfen = keeps_captures && !has_hand && rules.fen.castling.is_empty();
    match fields[..] {
        [side, hands, count] if may_be_sfen && count != "-" => {
            let round = layout.read_sfen([side, hands, count], &mut setup)?;
            return Ok((setup, Some(round)));
        }
        [side, second] if may_be_sfen => {
            return Err(Error::with_hint(
                format!(
                    "`{}` could end a FEN, where `w` moves first, or an SFEN, where `b` does",
                    excerpt(&format!("{side} {second}"))
                ),
                "for SFEN add the move number, and for FEN put the hands in brackets after the board"
                    .to_owned(),
            ));
        }
        [_, _, third, ..] if third.parse::<u32>().is_ok() && rules.board.positions.find(third).is_none() => {
            return Err(Error::with_hint(
                format!("`{}` stands where FEN has the en passant position or `-`", excerpt(third)),
                "if this is SFEN, it is read only for games whose pieces have `captured-as`".to_owned(),
            ));
        }
        [_, _, _, _, _, extra, ..] => {
            return Err(Error::new(format!(
                "FEN ends with the move number, but `{}` follows",
                excerpt(extra)
            )));
        }
        _ => {}
    }
    let field = |index: usize| fields.get(index).copied().filter(|&field| field != "-");
    setup.turn = layout.turn(field(0).unwrap_or("w"), ["w", "b"])?;
    layout.allow_castling(field(1).unwrap_or_default(), &mut setup)?;
    if let Some(name) = field(2)
        && rules.fen.en_passant.is_some()
    {
        // On a board in layers, the field need not say which.
        let named = |pos: &Pos| rules.board.positions[*pos].to_lowercase().ends_with(&name.to_lowercase());
        let step = rules.board.positions.ids().filter(named).find_map(|pos| layout.double_step(pos, &setup));
        let (from, to) = step.filter(|&(from, _)| setup.at(from).is_none()).ok_or_else(|| {
            Error::new(format!("no piece has just stepped over {}, the en passant position", excerpt(name)))
        })?;
        (setup.last_from, setup.last_to) = (Some(from), Some(to));
    }
    if rules.clock.is_some() {
        setup.clock = field(3).map_or(Ok(0), number)?;
    }
    Ok((setup, field(4).map(number::<u32>).transpose()?.map(|round| round.max(1) as usize)))
}

/// Pieces in hand past which a position has no FEN.
const HAND: u32 = 100;

/// The position as FEN, if its board and pieces can be spelt so. `round` is the move number.
/// The en passant field is filled in only if one of the legal moves makes use of it.
pub fn write_fen(rules: &Rules, setup: &Setup, legal: &[Move], round: usize) -> Option<String> {
    let layout = Layout::new(rules)?;
    let rank = |places: &Vec<Option<Pos>>| {
        let is_empty = |place: &Option<Pos>| place.is_some_and(|pos| setup.at(pos).is_none());
        let spell = |run: &[Option<Pos>]| match run[0].map(|pos| setup.at(pos)) {
            None => Some("*".to_owned()),
            Some(None) => Some(run.len().to_string()),
            Some(Some(occupant)) => layout.letter(occupant.owner, occupant.piece),
        };
        places.chunk_by(|a, b| is_empty(a) && is_empty(b)).map(spell).collect::<Option<String>>()
    };
    let board = |ranks: &Vec<_>| Some(ranks.iter().map(rank).collect::<Option<Vec<_>>>()?.join("/"));
    let mut text = layout.boards.iter().map(board).collect::<Option<Vec<_>>>()?.join("|");
    if !setup.reserves.is_empty() || !rules.reserves.is_empty() {
        let held = setup.reserves.iter().map(|(&(owner, piece), &count)| {
            Some(layout.letter(owner, piece).filter(|_| count <= HAND)?.repeat(count as usize))
        });
        text += &format!("[{}]", held.collect::<Option<String>>()?);
    }

    let side = layout.players.iter().position(|&player| player == rules.turns[setup.turn].actor)?;
    let stands = |right: &&Castling| {
        [right.king, right.rook]
            .iter()
            .all(|&at| setup.at(at).is_some_and(|it| it.has(right.attribute) && layout.is_at_home(at, it)))
    };
    let rights: String = rules.fen.castling.iter().filter(stands).map(|right| right.letter).collect();
    let is_open = |&(_, at): &(Pos, Pos)| {
        let is_alike =
            |from: Pos| setup.at(from).map(|taker| taker.piece) == setup.at(at).map(|taken| taken.piece);
        legal.iter().any(|chosen| {
            chosen.actions().contains(&Action::Capture { at })
                && chosen.key_segment().and_then(|(from, _)| from).is_some_and(is_alike)
        })
    };
    let last_move = setup.last_from.zip(setup.last_to).filter(is_open);
    let skipped = last_move
        .and_then(|_| rules.board.positions.ids().find(|&pos| layout.double_step(pos, setup) == last_move));
    let skipped = skipped.map_or("-", |pos| &rules.board.positions[pos]);
    Some(format!(
        "{text} {} {} {skipped} {} {round}",
        ["w", "b"][side],
        if rights.is_empty() { "-" } else { &rights },
        setup.clock
    ))
}
