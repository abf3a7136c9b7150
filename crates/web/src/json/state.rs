//! What changes with each move.

use serde_json::{Value, json};
use zrf_game::{Error, Game};
use zrf_notation::{Style, write_fen, write_position};
use zrf_picture::Standing;
use zrf_picture::{Layer, Scene, Snapshot};
use zrf_rules::goal::Goal;
use zrf_rules::{Id, PieceType, Player, Rules};
use zrf_vm::{Cause, Machine, Move, Outcome, Setup, Verdict};

use super::moves::{Board, motion};
use super::{area, reports, stage, worded};
use crate::table::{Entry, Step, Table};

/// What only running the rules can tell. That may fail, and the board should show all the same.
#[derive(Default)]
struct Prospects {
    moves: Vec<(Move, String)>,
    outcome: Option<Outcome>,
    is_in_check: bool,
    lines: Vec<String>,
}

impl Prospects {
    fn of(game: &mut Game) -> Result<Prospects, Error> {
        Ok(Prospects {
            moves: game.written_moves(Style::Plain)?,
            outcome: game.outcome()?,
            is_in_check: game.examine(Machine::in_check)?,
            lines: game.status_lines()?,
        })
    }
}

pub fn state(table: &mut Table) -> Value {
    let (art, view, mut errors) = (table.art.clone(), table.settings.view(), table.errors.clone());
    let (rules, game) = (&*art.rules, table.record.examined());
    let turn = game.machine().turn();
    let setup = game.view().unwrap_or_else(|_| Setup::empty(rules));
    let prospects = Prospects::of(game).map_err(|error| errors.extend(error.reports)).unwrap_or_default();
    let snapshot = Snapshot::of(game).unwrap_or_else(|error| {
        errors.extend(error.reports);
        Snapshot::without_numbers(setup.clone())
    });
    let (moves, texts): (Vec<Move>, Vec<String>) = prospects.moves.into_iter().unzip();
    let board =
        Board { gallery: &art.gallery, layout: &view.layout(&art.gallery), setup: &setup, side: turn.side };
    let legal = moves.iter().zip(texts).map(|(chosen, text)| board.legal_move(chosen, worded(rules, &text)));
    let reserve = |(&(owner, piece), count): (&(Player, PieceType), &u32)| {
        let is_shown = !rules.piece(piece).is_dummy;
        is_shown.then(|| json!({"owner": owner.index(), "piece": piece.index(), "count": count}))
    };
    let entry = |entry: &Entry| {
        let text = matches!(entry.step, Step::Move(_)).then(|| worded(rules, &entry.text));
        json!({"player": entry.player.index(), "round": entry.round, "text": text})
    };
    let last_move = table.record.last_move().and_then(Move::key_segment);
    json!({
        "revision": table.revision,
        "moment": table.moment,
        "stage": stage::key(table),
        "settings": table.settings,
        "scene": scene(&Scene::new(&art.gallery, &snapshot, view)),
        "reserves": setup.reserves.iter().filter_map(reserve).collect::<Value>(),
        "lastMove": last_move.iter().flat_map(|&(from, to)| from.into_iter().chain([to])).map(Id::index).collect::<Value>(),
        "motion": table.motion.as_ref().map(|(chosen, is_undone)| motion(chosen, *is_undone)),
        "turn": setup.turn,
        "actor": turn.actor.index(),
        "side": turn.side.index(),
        "isInChain": setup.partial.is_some(),
        "isInCheck": prospects.is_in_check,
        "royal": royal(rules, &setup, turn.side),
        "next": table.next(&moves),
        "moves": legal.collect::<Value>(),
        "hint": table.hint.as_ref().and_then(|hint| moves.iter().position(|legal| legal == hint)),
        "outcome": prospects.outcome.map(|it| outcome(rules, it)),
        "lines": prospects.lines,
        "record": table.record.entries().iter().map(entry).collect::<Value>(),
        "at": table.record.at(),
        "isPaused": table.is_paused,
        "editing": table.is_editing.then(|| position_text(table.record.game(), &setup, &moves)),
        "note": table.note,
        "errors": reports(&errors),
    })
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

fn outcome(rules: &Rules, outcome: Outcome) -> Value {
    let with = |verdict| {
        let players = rules.contestants().into_iter().filter(|&player| outcome.verdict(player) == verdict);
        players.map(Id::index).collect::<Value>()
    };
    let cause = match outcome.cause {
        Cause::Repetition => Some("by repetition"),
        Cause::Stalemate => Some("with no move left"),
        Cause::Checkmate => Some("by checkmate"),
        _ => None,
    };
    let cause = outcome.name(rules).map(|name| format!("by {name}")).or(cause.map(str::to_owned));
    json!({"winners": with(Verdict::Win), "losers": with(Verdict::Loss), "cause": cause})
}

fn position_text(game: &Game, setup: &Setup, legal: &[Move]) -> Value {
    json!({"text": write_position(game.rules(), setup), "fen": write_fen(game.rules(), setup, legal, game.round())})
}
