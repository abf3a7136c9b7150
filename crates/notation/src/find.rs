//! Finds the legal move that a text means.

use std::collections::BTreeSet;
use std::sync::Arc;

use zrf_rules::letters;
use zrf_rules::{Id, PieceType, Player, Pos, Rules};
use zrf_syntax::excerpt;
use zrf_vm::{Action, Fault, Machine, Move, Setup};

use crate::native;
use crate::primitives::Written;
use crate::short::{ShortForms, promotion, squeeze};
use crate::write::{Detail, Writer, type_number};
use crate::{Error, Style, write_moves};

/// Moves that an error lists.
const LISTED: usize = 8;
/// Hops tried for one typed chain.
const HOPS: usize = 200;

/// A legal move that a text was found to mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    pub chosen: Move,
    /// The text spells out some other move, which leaves the same pieces on the board.
    pub is_loose: bool,
}

/// The one move that a text means, in any notation.
pub fn find_move(machine: &mut Machine, text: &str) -> Result<Match, Error> {
    if let Some(chosen) = find_verbatim(machine, text)? {
        return Ok(Match { chosen, is_loose: false });
    }
    let finder = Finder::new(machine)?;
    finder.find(Some(machine), text)?.ok_or_else(|| finder.no_such_move(text))
}

/// Which of some moves a text means, by what a player sees alone.
pub fn find_seen(rules: &Arc<Rules>, view: Setup, moves: Vec<Move>, text: &str) -> Result<Move, Error> {
    crate::limits::check_length("the move", text, crate::limits::TEXT_BYTES)?;
    let finder = Finder { rules: rules.clone(), before: view, moves };
    Ok(finder
        .find(None, &native::in_plain_signs(rules, text))?
        .ok_or_else(|| finder.no_such_move(text))?
        .chosen)
}

/// As [`find_move`], but the text may also be a chain of partial moves, such as `c3-e5-g7`.
pub fn find_moves(machine: &mut Machine, text: &str) -> Result<Vec<Move>, Error> {
    if let Some(chosen) = find_verbatim(machine, text)? {
        return Ok(vec![chosen]);
    }
    if let Some(chain) = native::find(machine, &text.replace(['–', '—', '−'], "-").replace('×', "x"))?
    {
        return Ok(chain);
    }
    let plain = native::in_plain_signs(machine.rules(), text);
    if let Some(chain) = find_chain(machine, &plain, &mut { HOPS })? {
        return Ok(chain);
    }
    match native::find_unusual(machine, text)? {
        Some(chosen) => Ok(vec![chosen]),
        None => Err(Finder::new(machine)?.no_such_move(text)),
    }
}

/// The usual case in a saved game, in which only one move has to be tested for check.
fn find_verbatim(machine: &mut Machine, text: &str) -> Result<Option<Move>, Error> {
    crate::limits::check_length("the move", text, crate::limits::TEXT_BYTES)?;
    let moves = machine.unchecked_moves()?;
    let finder = Finder::among(machine, moves);
    let Some(chosen) = finder.by_text(text.trim()) else { return Ok(None) };
    Ok(machine.passes_check(chosen)?.then(|| chosen.clone()))
}

fn find_chain(machine: &mut Machine, text: &str, hops_left: &mut usize) -> Result<Option<Vec<Move>>, Error> {
    let finder = Finder::new(machine)?;
    if let Some(found) = finder.find(Some(machine), text)? {
        return Ok(Some(vec![found.chosen]));
    }
    let (squeezed, forms) = (squeeze(text), finder.short_forms(true));
    for hop in finder.moves.iter().filter(|hop| hop.is_partial()) {
        let by_name =
            hop.has_name().then(|| after_step(text, &finder.writer().write(hop, Detail::Plain))).flatten();
        let rest = by_name.or_else(|| forms.after_hop(&squeezed, hop).map(str::to_owned));
        let Some(rest) = rest.as_deref().filter(|_| *hops_left > 0) else { continue };
        *hops_left -= 1;
        machine.play(hop)?;
        let later = if machine.partial().is_some() { find_chain(machine, rest, hops_left) } else { Ok(None) };
        machine.undo();
        if let Some(later) = later? {
            return Ok(Some([hop.clone()].into_iter().chain(later).collect()));
        }
    }
    Ok(None)
}

/// What is left of a turn's text after a step of that name. `8/7(2)` is a step made twice, and `24/13` two steps of one piece.
fn after_step(text: &str, name: &str) -> Option<String> {
    let (text, bare) = (text.trim(), name.trim_end_matches('*'));
    if let Some(rest) = text.strip_prefix(bare).map(|rest| rest.trim_start_matches('*')) {
        if let Some((count, later)) = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
            let count: u8 = count.parse().ok()?;
            return Some(format!("{bare} ").repeat(count.checked_sub(1)?.into()) + later);
        } else if rest.starts_with('/') {
            return Some(format!("{}{rest}", bare.rsplit_once('/')?.1));
        } else if rest.starts_with([' ', ',']) {
            return Some(rest[1..].to_owned());
        }
    }
    // A step that takes must be written out.
    let ((start, end), (first, rest)) = (name.split_once('/')?, text.split_once('/')?);
    (start == first && name == bare).then(|| format!("{end}/{rest}"))
}

struct Finder {
    rules: Arc<Rules>,
    before: Setup,
    moves: Vec<Move>,
}

/// What a move does, without the order of its effects or the numbers of attributes.
#[derive(PartialEq, Eq)]
struct Structure {
    movements: Vec<(Pos, Pos)>,
    effects: BTreeSet<Action>,
}

impl Finder {
    fn new(machine: &mut Machine) -> Result<Finder, Fault> {
        let moves = machine.legal_moves()?;
        Ok(Finder::among(machine, moves))
    }

    fn among(machine: &Machine, moves: Vec<Move>) -> Finder {
        Finder { rules: machine.program().rules().clone(), before: machine.setup(), moves }
    }

    /// With a machine, a text may also mean the move that leaves the same pieces on the board.
    fn find(&self, machine: Option<&mut Machine>, text: &str) -> Result<Option<Match>, Error> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let exact = |chosen: &Move| Some(Match { chosen: chosen.clone(), is_loose: false });
        if let Some(chosen) = self.by_text(&text) {
            return Ok(exact(chosen));
        }
        let written = Written::read(&self.rules, &text).ok().filter(|written| self.names_its_movers(written));
        if let Some(chosen) = written.as_ref().and_then(|written| self.by_structure(written)) {
            return Ok(exact(chosen));
        }
        if let Some(chosen) = self.by_short_form(&text)? {
            return Ok(exact(chosen));
        }
        let (Some(written), Some(machine)) = (written, machine) else { return Ok(None) };
        Ok(self.by_effect(machine, &written)?.map(|chosen| Match { chosen: chosen.clone(), is_loose: true }))
    }

    fn writer(&self) -> Writer<'_> {
        Writer { rules: &self.rules, before: &self.before }
    }

    fn by_text(&self, text: &str) -> Option<&Move> {
        if text.eq_ignore_ascii_case("pass") {
            return self.moves.iter().find(|chosen| chosen.is_pass());
        }
        // Only moves with a position that the text names can be written so, unless they stay put or have a name.
        let is_named = |pos: Pos| text.contains(&self.rules.board.positions[pos]);
        let is_likely = |chosen: &&Move| {
            chosen.has_name()
                || chosen.key_segment().is_some_and(|(from, to)| from == Some(to) || is_named(to))
        };
        let reading = |detail| {
            self.moves
                .iter()
                .filter(is_likely)
                .filter(move |chosen| self.writer().write(chosen, detail) == text)
        };
        let mut plain = reading(Detail::Plain);
        reading(Detail::Explicit)
            .next()
            .or_else(|| reading(Detail::Saved).next())
            .or_else(|| plain.next().filter(|_| plain.next().is_none()))
    }

    fn names_its_movers(&self, written: &Written) -> bool {
        written
            .movers
            .iter()
            .all(|&(from, piece)| self.before.at(from).is_some_and(|occupant| occupant.piece == piece))
    }

    /// Zillions sometimes writes the effects of a move in another order.
    fn by_structure(&self, written: &Written) -> Option<&Move> {
        let wanted = self.structure(&written.actions);
        let fitting = self.moves.iter().filter(|chosen| {
            chosen.is_partial() == written.partial.is_some() && self.structure(chosen.actions()) == wanted
        });
        fitting.min_by_key(|chosen| self.partial_number(chosen) != written.partial)
    }

    fn partial_number(&self, chosen: &Move) -> Option<usize> {
        match chosen.actions().last()? {
            Action::Continue(onward) => Some(type_number(&self.rules, onward.move_type)),
            _ => None,
        }
    }

    fn structure(&self, actions: &[Action]) -> Structure {
        let mut structure = Structure { movements: Vec::new(), effects: BTreeSet::new() };
        let side = self.rules.turns[self.before.turn].side;
        for &action in actions {
            structure.effects.extend(match action {
                Action::Shift { from, to } => {
                    if from != to {
                        structure.movements.push((from, to));
                    }
                    None
                }
                Action::Copy { from, to } => self.before.at(from).map(|copied| Action::Create {
                    owner: copied.owner,
                    piece: copied.piece,
                    at: to,
                }),
                Action::Drop { piece, to } => Some(Action::Create { owner: side, piece, at: to }),
                Action::Promote { piece, at } => Some(Action::ChangeType { piece, at }),
                Action::Continue(_) | Action::Count { .. } | Action::Stock { .. } | Action::Name { .. } => {
                    None
                }
                effect => Some(effect),
            });
        }
        structure
    }

    fn short_forms(&self, ignores_case: bool) -> ShortForms<'_> {
        ShortForms { rules: &self.rules, before: &self.before, letters: letters(&self.rules), ignores_case }
    }

    fn by_short_form(&self, text: &str) -> Result<Option<&Move>, Error> {
        let squeezed = squeeze(text);
        let is_called_so = |chosen: &&Move| {
            chosen.has_name()
                && squeeze(&self.writer().write(chosen, Detail::Plain))
                    .trim_end_matches('*')
                    .eq_ignore_ascii_case(squeezed.trim_end_matches('*'))
        };
        if let [only] = self.moves.iter().filter(is_called_so).collect::<Vec<_>>()[..] {
            return Ok(Some(only));
        }
        for forms in [false, true].map(|ignores_case| self.short_forms(ignores_case)) {
            let fits: Vec<_> = self.moves.iter().map(|chosen| forms.fit(&squeezed, chosen)).collect();
            let Some(best) = fits.iter().flatten().min().copied() else { continue };
            let fitting_as = |unsaid| -> Vec<usize> {
                (0..fits.len()).filter(|&index| fits[index] == Some(unsaid)).collect()
            };
            let mut fitting = fitting_as(best);
            if text.trim_end_matches(['!', '?', '#', ' ']).ends_with('+') && !best.promotion {
                // It is a promotion where the promoted piece is written so. Elsewhere it may be that, or a check.
                let promoting = fitting_as(best.promoting());
                let is_written_so = |&index: &usize| {
                    let letter = promotion(&self.before, &self.moves[index])
                        .and_then(|it| forms.letters[it.index()].as_ref());
                    letter.is_some_and(|letter| letter.starts_with('+'))
                };
                if promoting.iter().any(is_written_so) {
                    fitting.clear();
                }
                fitting.extend(promoting);
            }
            // Copies of different pieces that are written alike do the same.
            let saved = |index: &usize| self.writer().write(&self.moves[*index], Detail::Saved);
            if fitting.iter().map(saved).collect::<BTreeSet<_>>().len() == 1 {
                return Ok(Some(&self.moves[fitting[0]]));
            }
            let texts = write_moves(&self.rules, &self.before, &self.moves, Style::Plain);
            let listed = list(fitting.iter().map(|&index| texts[index].as_str()));
            return Err(Error::with_hint(
                format!("`{}` fits more than one move", excerpt(text)),
                format!("it could be {listed}"),
            ));
        }
        Ok(None)
    }

    fn by_effect(&self, machine: &mut Machine, written: &Written) -> Result<Option<&Move>, Fault> {
        let mut pieces_after = |chosen: &Move| -> Result<Vec<(Pos, Player, PieceType)>, Fault> {
            machine.play(chosen)?;
            let after = machine.setup();
            machine.undo();
            Ok(after.pieces().map(|(at, occupant)| (at, occupant.owner, occupant.piece)).collect())
        };
        let wanted = pieces_after(&written.to_move(&self.rules, &self.before))?;
        let mut candidates: Vec<&Move> = self.moves.iter().filter(|chosen| !chosen.is_pass()).collect();
        candidates.sort_by_key(|chosen| {
            (chosen.is_partial() != written.partial.is_some(), self.partial_number(chosen) != written.partial)
        });
        for chosen in candidates {
            if pieces_after(chosen)? == wanted {
                return Ok(Some(chosen));
            }
        }
        Ok(None)
    }

    fn no_such_move(&self, text: &str) -> Error {
        let text = excerpt(text.trim());
        if self.moves.is_empty() {
            return Error::new(format!("`{text}` cannot be played: the game is over"));
        }
        let (typed, forms) = (squeeze(&text), self.short_forms(false));
        let lower = typed.to_lowercase();
        let texts = write_moves(&self.rules, &self.before, &self.moves, Style::Plain);
        let mut ranked: Vec<(&Move, String)> = self.moves.iter().zip(texts).collect();
        ranked.sort_by_cached_key(|(chosen, legal)| {
            let shared = legal
                .split(' ')
                .filter(|word| word.len() > 1 && lower.contains(&word.to_lowercase()))
                .count();
            let distance = strsim::levenshtein(&lower, &squeeze(&excerpt(legal)).to_lowercase());
            (!forms.begins_with_mover(&typed, chosen), std::cmp::Reverse(shared), distance)
        });
        let texts: Vec<String> = ranked.into_iter().map(|(_, text)| text).collect();
        let player = &self.rules.players[self.rules.turns[self.before.turn].actor];
        let lead = if texts.len() > LISTED { "the nearest legal moves are" } else { "the legal moves are" };
        let listed = list(texts.iter().take(LISTED).map(String::as_str));
        Error::with_hint(format!("`{text}` is not a legal move for {player}"), format!("{lead} {listed}"))
    }
}

fn list<'a>(texts: impl ExactSizeIterator<Item = &'a str>) -> String {
    let more = texts.len().saturating_sub(LISTED);
    let listed: Vec<String> =
        texts.take(LISTED).map(excerpt).chain((more > 0).then(|| format!("and {more} more"))).collect();
    listed.join("; ")
}
