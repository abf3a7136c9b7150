// What a click or a drag means: choosing a piece, a move, an edit, or a question about a refused move.

/** @import {Explanation, Move, View} from "../types.js" */
import { post } from "../api.js";
import { complain, dismiss, explain, remark } from "../notice.js";
import { advance, replay } from "../pace.js";
import { editAt } from "../panel/editor.js";
import { preferences } from "../preferences.js";
import { sound } from "../sound.js";
import { attempt, onChange, openSequel, redraw, send, view as latest } from "../table.js";
import { choose } from "./chooser.js";
import { premove } from "./premove.js";
import { placeByHand } from "./scene.js";

export const hand = {
  /** The position of the piece that is held. */
  from: /** @type {number | null} */ (null),
  /** Or the type that is held from the reserve. */
  reserve: /** @type {number | null} */ (null),
  /** What the last refusal pointed at. */
  blamed: /** @type {number[]} */ ([]),
};

/** @param {View} view */
export const ownMoves = ({ state }) => (state.next === "person" && !state.editing ? state.moves : []);

/**
 * The moves that one more click would make.
 * @param {View} view
 */
export function offeredMoves(view) {
  const moves = ownMoves(view).filter((move) => move.to !== null);
  if (hand.reserve !== null) return moves.filter((move) => move.dropped === hand.reserve);
  if (hand.from === null) return moves.filter((move) => move.from === null && !move.isFromHand);
  return moves.filter((move) => move.from === hand.from || (move.from === null && move.to === hand.from));
}

/**
 * Those of them that end at a position.
 * @param {View} view
 * @param {number} at
 */
export function movesTo(view, at) {
  const direct = offeredMoves(view).filter((move) => move.to === at);
  return direct.length > 0 ? direct : offeredMoves(view).filter((move) => move.also === at);
}

/**
 * @param {View} view
 * @param {number} at
 */
export const pieceAt = ({ state }, at) => state.scene.pieces.find((piece) => piece.at === at);

/**
 * @param {View} view
 * @param {number} at
 */
export const canMoveFrom = (view, at) => ownMoves(view).some((move) => move.from === at);

/**
 * The only piece that can move is in hand from the start, as in a maze or a chain of jumps.
 * @param {View} view
 */
function onlyOrigin(view) {
  const origins = new Set(ownMoves(view).flatMap((move) => (move.to === null ? [] : [move.from])));
  return origins.size === 1 ? [...origins][0] : null;
}

/**
 * @param {View} view
 * @param {number | null} from
 * @param {number | null} reserve
 */
export function hold(view, from, reserve = null) {
  Object.assign(hand, { from: from ?? (reserve === null ? onlyOrigin(view) : null), reserve, blamed: [] });
  if (from !== null || reserve !== null) void sound(view, "click");
  dismiss();
  redraw();
}

/**
 * @param {View} view
 * @param {Move[]} moves
 * @param {boolean} isDragged
 */
export async function play(view, moves, isDragged = false) {
  const move = moves.length === 1 ? moves[0] : await choose(view, moves);
  if (!move) return;
  replay(false);
  placeByHand(isDragged ? move.to : null);
  await send("play", { index: view.state.moves.indexOf(move), moment: view.state.moment });
  placeByHand(null);
}

/**
 * @param {View} view
 * @param {object} question
 */
export async function askWhy(view, question) {
  /** @type {Explanation} */
  const explanation = await post(`tables/${view.key}/why`, question);
  if (latest?.key !== view.key || latest.state.moment !== view.state.moment) return;
  hand.blamed = explanation.points.flatMap((point) => point.positions);
  explain(explanation);
  redraw();
}

/**
 * @param {View} view
 * @param {number} to
 */
async function refuse(view, to) {
  const { from, reserve: piece } = hand;
  hold(view, null);
  try {
    // It may be the end of several jumps.
    if (from !== null) return await attempt("chain", { from, to });
  } catch {
    // The question says more than that refusal.
  }
  void sound(view, "release");
  await askWhy(view, from === null ? { kind: "drop", piece, to } : { kind: "shift", from, to }).catch(complain);
}

/** @param {View} view */
function whyNothingMoves({ stage, state }) {
  if (state.next === "nothing") return "The game is over.";
  if (state.next === "chance") return "The dice are being thrown.";
  return state.own.length === 0 ? "You are watching this game." : `It is ${stage.players[state.actor]}’s turn.`;
}

/**
 * @param {View} view
 * @param {number} at
 */
export async function click(view, at) {
  const { stage, state } = view;
  const piece = pieceAt(view, at);
  if (state.editing) return editAt(at);
  if (piece && stage.pieces[piece.piece].opens) return openSequel("link", { piece: piece.piece });
  if (state.next === "throw") return advance();
  if (state.next !== "person") return premove(view, at) || remark(whyNothingMoves(view));

  const isEmptyHanded = hand.from === null && hand.reserve === null;
  const offered = movesTo(view, at);
  if (offered.length > 0 && !(isEmptyHanded && canMoveFrom(view, at))) return play(view, offered);
  if (at === hand.from) return hold(view, null);
  const fitting = state.moves.filter((move) => !move.isFromHand && (move.to === at || move.from === at));
  const isSmart = stage.options.smartMoves ?? preferences.smartMoves;
  if (isSmart && isEmptyHanded && fitting.length === 1) return play(view, fitting);
  if (canMoveFrom(view, at)) return hold(view, at);
  const clicks = fitting.filter((move) => move.from === null);
  if (clicks.length > 0 && hand.reserve === null) return hand.from === null ? play(view, clicks) : hold(view, null);
  const hasDrags = state.moves.some((move) => move.from !== null);
  if (piece?.owner === state.side && hasDrags) {
    hold(view, at);
    return remark(`This ${stage.pieces[piece.piece].name} cannot move now.`, state.wanted);
  }
  if (!isEmptyHanded || (!hasDrags && state.moves.some((move) => move.dropped !== null))) return refuse(view, at);
  const owner =
    piece && piece.owner !== state.side && stage.contestants.includes(piece.owner) && stage.players[piece.owner];
  remark(owner ? `That is ${owner}’s.` : "No move begins there.", state.wanted);
}

/**
 * Lets go of what is held, after a drag.
 * @param {View} view
 * @param {number} at
 */
export async function release(view, at) {
  const offered = movesTo(view, at);
  if (offered.length > 0) await play(view, offered, offered[0].to === at);
  else if (view.state.next === "person") await refuse(view, at);
  else premove(view, at);
}

onChange((view, before) => {
  if (before?.state.moment !== view.state.moment)
    Object.assign(hand, { from: onlyOrigin(view), reserve: null, blamed: [] });
});
