//! FEN, as Fairy-Stockfish writes it. What its fields mean is declared in the rules file.

use pest::Parser;
use pest::iterators::Pair;
use zrf_rules::letters;
use zrf_rules::{Castling, EnPassant, Id, PieceType, Player, Pos, Rules};
use zrf_syntax::excerpt;
use zrf_vm::{Action, Move, Occupant, Setup};

use crate::grid::Squares;
use crate::{Error, Grammar, Rule, number};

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
        let boards = rules.board.main_grid()?.boards()?;
        let players = rules.contestants().into_iter().take(2).collect();
        Some(Layout { rules, boards, players, letters: letters(rules) })
    }

    fn piece(&self, letter: &str) -> Result<(Player, PieceType), Error> {
        let upper = letter.to_ascii_uppercase();
        let piece = self.letters.iter().position(|known| known.as_ref() == Some(&upper)).map(PieceType::new);
        let piece = piece
            .or_else(|| Some(self.rules.notation.letters.iter().find(|(_, second)| *second == upper)?.0));
        self.players.get(usize::from(upper != letter)).copied().zip(piece).ok_or_else(|| {
            Error::with_hint(
                format!("no piece has the letter `{letter}`"),
                format!("the letters are {}", self.known_letters()),
            )
        })
    }

    /// `~` after a letter marks a piece that has been promoted.
    fn occupant(&self, text: &str) -> Result<Occupant, Error> {
        let (owner, piece) = self.piece(text.trim_end_matches('~'))?;
        let mut occupant = Occupant::new(self.rules, owner, piece);
        if text.ends_with('~') {
            let promotion = self.rules.promotion.ok_or_else(|| {
                Error::new(format!("`{text}` is a promoted piece, but this game has no `promoted-from`"))
            })?;
            occupant.set(promotion.mark, true);
        }
        Ok(occupant)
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
                        let occupant = self.occupant(part.as_str())?;
                        let at = places[file].ok_or_else(|| {
                            Error::new(format!("`{}` stands on a hole in the board", part.as_str()))
                        })?;
                        setup.board[at.index()] = Some(occupant);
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
        // Xiangqi's first player is Red.
        let field = if field == "r" { "w" } else { field };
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
            let right = self.right_called(letter, setup);
            let right = right
                .ok_or_else(|| Error::new(format!("`{letter}` is not a castling right in this game")))?;
            for end @ (at, wanted) in right.ends() {
                let Some(occupant) = setup.board[at.index()].as_mut().filter(|it| fits(end, **it)) else {
                    let place = &self.rules.board.positions[at];
                    let piece = wanted.map_or("piece", |(_, piece)| &self.rules.piece_types[piece]);
                    return Err(Error::new(format!(
                        "castling right `{letter}` needs its player's {piece} on {place}"
                    )));
                };
                occupant.set(right.attribute, true);
            }
        }
        Ok(())
    }

    /// The right that a letter means on this board. As in X-FEN, it may be the letter of the rook's file.
    fn right_called(&self, letter: char, setup: &Setup) -> Option<&'a Castling> {
        let rights = self.rules.fen.castling.iter();
        let by_file = rights.clone().filter(|right| self.file_letter(right) == letter);
        let mut named = rights.filter(|right| right.letter == letter).chain(by_file);
        let first = named.clone().next();
        named.find(|right| pieces_in_place(right, setup).count() == 2).or(first)
    }

    fn file_letter(&self, right: &Castling) -> char {
        let file = self.rules.board.positions[right.rook].chars().next().unwrap_or(right.letter);
        if right.letter.is_uppercase() { file.to_ascii_uppercase() } else { file.to_ascii_lowercase() }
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

/// Whether the player is chance that draws the start, which is over in any position that FEN can give.
fn only_sets_up(rules: &Rules, player: Player) -> bool {
    rules.is_random(player) && rules.turns[rules.repeat_from..].iter().all(|turn| turn.side != player)
}

fn fits((_, wanted): (Pos, Option<(Player, PieceType)>), occupant: Occupant) -> bool {
    wanted.is_none_or(|wanted| wanted == (occupant.owner, occupant.piece))
}

/// Those of a right's king and rook that stand where they belong.
pub(crate) fn pieces_in_place(right: &Castling, setup: &Setup) -> impl Iterator<Item = Occupant> {
    right.ends().into_iter().filter_map(|end| setup.at(end.0).filter(|&occupant| fits(end, occupant)))
}

/// Rewrites EPD, whose operations are passed over but for the two counts, and a hand that stands as one more rank.
fn in_plain_fen(rules: &Rules, text: &str) -> String {
    let mut fields: Vec<String> =
        text.trim_start_matches("sfen ").split_whitespace().map(str::to_owned).collect();
    if text.contains(';') && fields.get(4).is_some_and(|field| field.starts_with(char::is_alphabetic)) {
        let operand = |code: &str| {
            Some(fields.iter().skip_while(|field| *field != code).nth(1)?.trim_end_matches(';').to_owned())
        };
        let counts = [operand("hmvc").unwrap_or("0".to_owned()), operand("fmvn").unwrap_or("1".to_owned())];
        fields.splice(4.., counts);
    }
    if let (Some(board), Some(squares), Some(_)) = (fields.first_mut(), Squares::new(rules), rules.promotion)
        && let Some((ranks, hand)) =
            board.rsplit_once('/').filter(|_| board.matches('/').count() == squares.size().1)
    {
        *board = format!("{ranks}[{hand}]");
    }
    fields.join(" ")
}

pub(crate) fn read(rules: &Rules, text: &str) -> Result<(Setup, Option<usize>), Error> {
    let text = &in_plain_fen(rules, text);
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
    setup.reserves.retain(|&(owner, _), _| !only_sets_up(rules, owner));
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
            Some(Some(occupant)) => {
                let mark = if rules.promotion.is_some_and(|it| occupant.has(it.mark)) { "~" } else { "" };
                Some(layout.letter(occupant.owner, occupant.piece)? + mark)
            }
        };
        places.chunk_by(|a, b| is_empty(a) && is_empty(b)).map(spell).collect::<Option<String>>()
    };
    let board = |ranks: &Vec<_>| Some(ranks.iter().map(rank).collect::<Option<Vec<_>>>()?.join("/"));
    let mut text = layout.boards.iter().map(board).collect::<Option<Vec<_>>>()?.join("|");
    let starts_with_hands = rules.reserves.iter().any(|reserve| !only_sets_up(rules, reserve.owner));
    if !setup.reserves.is_empty() || starts_with_hands || rules.promotion.is_some() {
        let held = setup.reserves.iter().map(|(&(owner, piece), &count)| {
            Some(layout.letter(owner, piece).filter(|_| count <= HAND)?.repeat(count as usize))
        });
        text += &format!("[{}]", held.collect::<Option<String>>()?);
    }

    let side = layout.players.iter().position(|&player| player == rules.turns[setup.turn].actor)?;
    let stands =
        |right: &&Castling| pieces_in_place(right, setup).filter(|it| it.has(right.attribute)).count() == 2;
    let spell = |right: &Castling| match layout.right_called(right.letter, setup) {
        Some(meant) if meant.rook != right.rook => layout.file_letter(right),
        _ => right.letter,
    };
    let rights: String = rules.fen.castling.iter().filter(stands).map(spell).collect();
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
