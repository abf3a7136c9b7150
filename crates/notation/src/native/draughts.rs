//! Draughts by its numbers: a whole capture by its ends, and the FEN of PDN.

use zrf_rules::{Pos, Rules};
use zrf_syntax::excerpt;
use zrf_vm::{Machine, Move, Occupant, Setup};

use crate::error::Error;
use crate::grammar::number;
use crate::grid::Squares;

/// Steps of chains that are tried for one text.
const STEPS: usize = 5_000;

fn dark_squares(rules: &Rules, first: Pos) -> Vec<Pos> {
    Squares::new(rules).map_or(Vec::new(), |squares| squares.numbered(first))
}

/// The chain that goes through the numbered squares, of which any but the first and last may be left out.
pub(super) fn find_turn(machine: &mut Machine, first: Pos, text: &str) -> Result<Option<Vec<Move>>, Error> {
    let dark = dark_squares(machine.rules(), first);
    let square = |word: &str| dark.get(word.parse::<usize>().ok()?.checked_sub(1)?).copied();
    let named = text.split(['-', 'x', 'X', ':']).map(square).collect::<Option<Vec<Pos>>>();
    let Some([start, later @ ..]) = named.as_deref().filter(|named| named.len() > 1) else { return Ok(None) };
    let mut chains = Vec::new();
    extend(machine, *start, &mut Vec::new(), &mut chains, &mut { STEPS })?;
    let stops =
        |chain: &[Move]| chain.iter().filter_map(|hop| Some(hop.key_segment()?.1)).collect::<Vec<Pos>>();
    chains.retain(|(chain, _)| {
        let mut left = stops(chain).into_iter();
        stops(chain).last() == later.last() && later.iter().all(|&wanted| left.any(|stop| stop == wanted))
    });
    let exact = chains.iter().position(|(chain, _)| stops(chain) == later);
    if exact.is_none() && chains.iter().any(|(_, key)| *key != chains[0].1) {
        return Err(Error::with_hint(
            format!("`{}` fits more than one capture", excerpt(text)),
            "give the squares in between too".to_owned(),
        ));
    }
    Ok((!chains.is_empty()).then(|| chains.swap_remove(exact.unwrap_or(0)).0))
}

/// Adds each whole turn that goes on from a square, with the key of the position after it.
fn extend(
    machine: &mut Machine,
    from: Pos,
    chain: &mut Vec<Move>,
    chains: &mut Vec<(Vec<Move>, u64)>,
    steps: &mut usize,
) -> Result<(), Error> {
    for hop in machine.legal_moves()? {
        let Some((_, to)) = hop.key_segment().filter(|&(origin, _)| origin == Some(from) && *steps > 0)
        else {
            continue;
        };
        *steps -= 1;
        machine.play(&hop)?;
        chain.push(hop);
        chains.extend(machine.partial().is_none().then(|| (chain.clone(), machine.repetition_key())));
        let extended =
            if machine.partial().is_some() { extend(machine, to, chain, chains, steps) } else { Ok(()) };
        chain.pop();
        machine.undo();
        extended?;
    }
    Ok(())
}

/// A man is what the game begins with, and a king the other type that appears.
fn kinds(rules: &Rules) -> Option<[zrf_rules::PieceType; 2]> {
    let man = rules.setup.first()?.piece;
    let is_king =
        |&piece: &_| piece != man && rules.piece(piece).appears && !rules.piece(piece).moves.is_empty();
    Some([man, rules.piece_types.ids().find(is_king)?])
}

pub(crate) fn read_fen(rules: &Rules, first: Pos, text: &str) -> Result<Setup, Error> {
    let wrong = |part: &str| {
        Error::with_hint(
            format!("cannot make out `{}` in the FEN", excerpt(part)),
            "it should look like W:W31,K32:B1-20".to_owned(),
        )
    };
    let text: String = text.split_whitespace().collect::<String>().trim_matches(['"', '.']).to_uppercase();
    let player = |field: &str| {
        rules
            .contestants()
            .into_iter()
            .find(|&it| rules.players[it].get(..1) == field.get(..1))
            .ok_or_else(|| wrong(field))
    };
    let (dark, [man, king], mut fields) =
        (dark_squares(rules, first), kinds(rules).ok_or_else(|| wrong(&text))?, text.split(':'));
    let mover = player(fields.next().unwrap_or_default())?;
    let mut setup = Setup {
        turn: rules.turns.iter().position(|turn| turn.actor == mover).unwrap_or(0),
        ..Setup::empty(rules)
    };
    // Some programs add the counts of moves, as H0 and F1.
    for field in fields.filter(|field| !field.starts_with(['H', 'F'])) {
        let owner = player(field)?;
        for part in field[1..].split(',').filter(|part| !part.is_empty()) {
            let (piece, squares) = part.strip_prefix('K').map_or((man, part), |squares| (king, squares));
            let (low, high) = squares.split_once('-').unwrap_or((squares, squares));
            for square in number::<usize>(low)?..=number(high)? {
                let at = *dark
                    .get(square.wrapping_sub(1))
                    .ok_or_else(|| Error::new(format!("this board has no square {square}")))?;
                setup.set(at, Some(Occupant::new(rules, owner, piece)));
            }
        }
    }
    Ok(setup)
}

/// The position as PDN has it, in a game of numbered squares.
pub fn write_draughts_fen(rules: &Rules, setup: &Setup) -> Option<String> {
    let Some(zrf_rules::notation::MoveForm::Numbered(first)) = rules.notation.moves else { return None };
    let (dark, [man, _], initial) = (dark_squares(rules, first), kinds(rules)?, |player| {
        rules.players[player].get(..1).unwrap_or_default()
    });
    let mut sides = rules.contestants();
    sides.sort_by_key(|&player| initial(player) != "W");
    let pieces = |player| {
        let written = |(&at, number): (&Pos, usize)| {
            Some(format!(
                "{}{number}",
                if setup.at(at).filter(|it| it.owner == player)?.piece == man { "" } else { "K" }
            ))
        };
        format!(
            ":{}{}",
            initial(player),
            dark.iter().zip(1..).filter_map(written).collect::<Vec<_>>().join(",")
        )
    };
    Some(
        initial(rules.turns[setup.turn].actor).to_owned()
            + &sides.into_iter().map(pieces).collect::<String>(),
    )
}
