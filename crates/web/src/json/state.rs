//! What changes with each move.

use serde_json::{Value, json};
use zrf_game::{Error, Game};
use zrf_notation::{Style, write_draughts_fen, write_fen, write_position};
use zrf_picture::{Layer, Scene, Snapshot, Standing};
use zrf_rules::goal::Goal;
use zrf_rules::{Id, PieceType, Player, Rules};
use zrf_session::{Conclusion, Next};
use zrf_vm::{Move, Occupant, Offer, Setup};

use super::moves::{Board, motion};
use super::territory::territory;
use super::values::{area, worded};
use super::{record, reports, stage};
use crate::lobby::Lobby;
use crate::secret;
use crate::table::{Invitation, Settings, Table, Visitor, Witnessed};

/// What only running the rules can tell. That may fail, and the board should show all the same.
#[derive(Default)]
struct Prospects {
    /// With none, it is somebody else's turn.
    next: Option<Next>,
    /// Each as it is, as it is seen, and as it is written.
    moves: Vec<(Offer, String)>,
    conclusion: Option<Conclusion>,
    is_in_check: bool,
    lines: Vec<String>,
    witnessed: Option<usize>,
}

impl Prospects {
    fn of(table: &mut Table, visitor: Visitor) -> Result<Prospects, Error> {
        let (next, conclusion, game) =
            (table.next(visitor)?, table.session.conclusion()?, table.seen_by(visitor));
        let texts = if next == Some(Next::Person) { game.written_moves(Style::Native)? } else { Vec::new() };
        let moves = game.offers()?.into_iter().zip(texts).map(|(offer, (_, text))| (offer, text)).collect();
        let (is_in_check, lines) = (game.in_check()?, game.status_lines()?);
        Ok(Prospects {
            next,
            moves,
            conclusion,
            is_in_check,
            lines,
            witnessed: Some(record::witness(table)?),
        })
    }
}

pub fn state(lobby: &Lobby, table: &mut Table, visitor: Visitor) -> Value {
    let (art, view, is_host, is_match) =
        (table.art.clone(), table.view(visitor), visitor == Visitor::Host, table.is_match());
    let (rules, mut errors) = (&*art.rules, [&table.errors[..], &table.not_kept].concat());
    let prospects =
        Prospects::of(table, visitor).map_err(|error| errors.extend(error.reports)).unwrap_or_default();
    let game = table.seen_by(visitor);
    let (turn, setup) = (game.machine().turn(), game.view().unwrap_or_else(|_| Setup::empty(rules)));
    let snapshot = Snapshot::of(game).unwrap_or_else(|error| {
        errors.extend(error.reports);
        Snapshot::without_numbers(setup.clone())
    });
    let unseen = Witnessed::new();
    let (session, seen) =
        (&table.session, prospects.witnessed.map_or(&unseen, |index| &table.witnessed[index].1));
    let moves: Vec<Move> = prospects.moves.iter().map(|(offer, _)| offer.seen.clone()).collect();
    let board = Board {
        rules,
        gallery: &art.gallery,
        layout: &view.layout(&art.gallery),
        setup: &setup,
        side: turn.side,
    };
    let index_of = |chosen: &Move| prospects.moves.iter().position(|(offer, _)| offer.real == *chosen);
    let reserve = |(&(owner, piece), count): (&(Player, PieceType), &u32)| {
        (!rules.piece(piece).is_dummy)
            .then(|| json!({"owner": owner.index(), "piece": piece.index(), "count": count}))
    };
    let last_move = record::last_move(table, seen).and_then(Move::key_segment);
    let is_scored =
        rules.notation.komi.is_some() && prospects.conclusion.is_some() && session.ending.is_none();
    let position = json!({
        "scene": scene(&Scene::new(&art.gallery, &snapshot, view)),
        "piles": piles(rules, &setup),
        "reserves": setup.reserves.iter().filter_map(reserve).collect::<Value>(),
        "territory": if is_scored { territory(rules, &setup) } else { json!([]) },
        "lastMove": last_move.iter().flat_map(|&(from, to)| from.into_iter().chain([to])).map(Id::index).collect::<Value>(),
        "motion": table.motion.and_then(|(id, is_undone)| Some(motion(seen.get(&id)?.1.as_ref()?, is_undone))),
        "turn": setup.turn,
        "actor": turn.actor.index(),
        "side": turn.side.index(),
        "isInChain": setup.partial.is_some(),
        "isInCheck": prospects.is_in_check,
        "royal": royal(rules, &setup, turn.side),
        "next": prospects.next.map_or(json!("other"), |next| json!(next)),
        "wanted": (!moves.is_empty()).then(|| zrf_session::wanted(rules, &setup, &moves)),
        "moves": prospects.moves.iter().map(|(offer, text)| board.legal_move(&offer.seen, worded(rules, text))).collect::<Value>(),
        "outcome": prospects.conclusion.as_ref().map(conclusion),
        "lines": prospects.lines,
        "record": record::nodes(table, seen, is_host),
        "at": session.record.at(),
    });
    let analysis = table.analysis.as_ref().filter(|_| is_host).map(|analysis| {
        let lines = analysis
            .lines
            .iter()
            .map(|(first, score, text)| json!({"move": index_of(first), "score": score, "text": text}));
        json!({"chance": analysis.chance, "lines": lines.collect::<Value>()})
    });
    let link = |it: &Invitation| json!({"seat": it.seat, "key": format!("{}{}{}", table.key(), secret::MARK, it.secret)});
    let company = json!({
        "revision": table.revision,
        "moment": table.moment,
        "stage": stage::key(table, visitor),
        "settings": Settings { flip: view.flip, ..table.settings.clone() },
        "seats": session.seats,
        "own": table.seats_of(visitor),
        "awaited": table.awaited().filter(|_| is_host),
        "isHost": is_host,
        "isMatch": is_match,
        "guestsUrl": lobby.guests_url.as_ref().filter(|_| is_host),
        "links": table.invitations.iter().filter(|_| is_host).map(link).collect::<Value>(),
        "offer": table.offer,
        "clocks": session.clocks.as_ref().map(|it| json!({"base": it.base, "increment": it.increment, "left": table.times(), "running": it.running()})),
        "hint": table.hint.as_ref().filter(|_| is_host).and_then(index_of),
        "analysis": analysis,
        "isAnalysing": table.is_analysing && is_host,
        "isPaused": table.is_paused,
        "isBrowsing": table.is_browsing,
        "editing": (table.is_editing && is_host).then(|| position_text(session.game(), &setup, &moves)),
        "note": table.note.as_ref().filter(|_| is_host),
        "errors": reports(if is_host { &errors } else { &[] }),
    });
    [position, company]
        .into_iter()
        .filter_map(|part| if let Value::Object(fields) = part { Some(fields) } else { None })
        .flatten()
        .collect()
}

/// Each stack of more than one piece, from the top down.
fn piles(rules: &Rules, setup: &Setup) -> Value {
    let name = |it: &Occupant| {
        format!(
            "{} {}",
            rules.about.translated(&rules.players[it.owner]),
            rules.about.translated(&rules.piece_types[it.piece])
        )
    };
    let piles = setup
        .pieces()
        .map(|(at, _)| (at, setup.stack(at).map(|it| name(&it)).collect::<Vec<_>>()))
        .filter(|(_, pile)| pile.len() > 1);
    piles.map(|(at, pile)| (at.index().to_string(), pile.into_iter().rev().collect::<Value>())).collect()
}

fn conclusion(Conclusion { winners, losers, cause }: &Conclusion) -> Value {
    let numbers = |players: &[Player]| players.iter().map(|it| it.index()).collect::<Value>();
    json!({"winners": numbers(winners), "losers": numbers(losers), "cause": cause})
}

/// The layers, sorted into what lies behind the board, under the pieces and over them.
fn scene(scene: &Scene) -> Value {
    let mut buried = Vec::new();
    let (mut shapes, mut board, mut pieces) = ([const { String::new() }; 3], Value::Null, Vec::new());
    for layer in &scene.layers {
        match *layer {
            Layer::Shapes(ref elements) => {
                shapes[usize::from(!board.is_null()) + usize::from(!pieces.is_empty())] += elements;
            }
            Layer::Picture { area: covered, is_turned, on: None, .. } => {
                board = json!({"area": area(covered), "isTurned": is_turned});
            }
            Layer::Picture { area: covered, on: Some(Standing { at, occupant, is_buried }), .. } => {
                let (owner, piece) = (occupant.owner.index(), occupant.piece.index());
                if is_buried { &mut buried } else { &mut pieces }
                    .push(json!({"at": at.index(), "owner": owner, "piece": piece, "area": area(covered)}))
            }
        }
    }
    json!({"frame": area(scene.frame), "board": board, "pieces": pieces, "buried": buried, "shapes": shapes})
}

/// Where the pieces stand that the player must not leave in check.
fn royal(rules: &Rules, setup: &Setup, player: Player) -> Value {
    let is_royal = |piece| {
        let is_mate = |goal: &Goal| matches!(goal, Goal::Checkmated(types) if types.contains(&piece));
        rules.end_conditions.iter().any(|it| it.applies_to(player) && it.goal.mentions(is_mate))
    };
    setup
        .pieces()
        .filter(|(_, it)| it.owner == player && is_royal(it.piece))
        .map(|(pos, _)| pos.index())
        .collect()
}

fn position_text(game: &Game, setup: &Setup, legal: &[Move]) -> Value {
    json!({"text": write_position(game.rules(), setup), "fen": write_draughts_fen(game.rules(), setup).or_else(|| write_fen(game.rules(), setup, legal, game.round()))})
}
