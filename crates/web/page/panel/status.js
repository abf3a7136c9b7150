// Whose turn it is or how the game has ended, and what is wanted now.

/** @import {View} from "../types.js" */
import { hand } from "../board/hand.js";
import { fill, hasChanged, make, part } from "../dom.js";
import { reportElement } from "../notice.js";
import { activity, isHalted } from "../pace.js";
import { nameOfSeat, onChange, onProgress, redraw, stepOnShow } from "../table.js";

const SEARCHES = { hint: "Looking for a good move", solve: "Solving", review: "Reviewing the game" };
/** In milliseconds. */
const RELOAD_NOTE = 6000;

/** The revision whose note has been on show for long enough. */
let expired = 0;

const names = new Intl.ListFormat("en");

/** @param {View} view */
function result({ stage, state: { outcome } }) {
  if (!outcome) return null;
  const { winners, losers } = outcome;
  const list = (/** @type {number[]} */ players) => names.format(players.map((player) => stage.players[player]));
  if (winners.length === 0 && losers.length < stage.contestants.length) return "Draw";
  if (stage.contestants.length === 1) return winners.length > 0 ? "Solved!" : "Not solved";
  return winners.length > 0 ? `${list(winners)} win${winners.length === 1 ? "s" : ""}` : `${list(losers)} lost`;
}

/** @param {View} view */
function headline(view) {
  const { stage, state } = view;
  const actor = stage.players[state.actor];
  if (state.editing) return "Editing the position";
  if (stage.isSelectionScreen) return "Choose on the board";
  if (activity.isReplaying) return "Playing through";
  if (activity.search) return SEARCHES[activity.search];
  if (state.awaited !== null && !state.outcome) return `Give the screen to ${nameOfSeat(view, state.awaited)}`;
  if (state.next === "nothing") return result(view) ?? "No move can be made";
  if (state.next === "throw") return "Roll the dice";
  if (state.next === "chance" || (state.next === "pass" && stage.dice.includes(state.actor))) return "Rolling";
  if (state.next === "pass") return `${actor} must pass`;
  if (state.next === "computer" && !isHalted(view)) return `${actor} is thinking`;
  if (state.isInChain) return `${actor} moves on`;
  return stage.contestants.length === 1 && state.next === "person" ? "Your move" : `${actor} to move`;
}

/** @param {View} view */
function details(view) {
  const [{ stage, state }, last] = [view, stepOnShow(view)];
  if (state.editing)
    return ["Choose a piece below and click the board. Drag a piece to move it, or off the board to remove it."];
  const cause = state.outcome?.cause;
  const isOwnTurn = state.next === "person";
  return [
    cause && `${cause[0].toUpperCase()}${cause.slice(1)}.`,
    state.isInCheck && !state.outcome && "Check!",
    isOwnTurn &&
      state.side !== state.actor &&
      stage.contestants.includes(state.side) &&
      `Moving for ${stage.players[state.side]}.`,
    last.isPass &&
      stage.contestants.includes(last.player) &&
      view.steps.get(last.parent)?.player !== last.player &&
      `${stage.players[last.player]} passed.`,
    last.review?.sign && `${last.review.better} was better than ${last.text}.`,
    state.offer &&
      `${nameOfSeat(view, state.offer.agreed[0])} ${state.offer.wish === "draw" ? "offers a draw" : "asks to take a move back"}.`,
    isOwnTurn && hand.reserve === null && state.wanted,
    isOwnTurn && hand.reserve !== null && `Click where the ${stage.pieces[hand.reserve].name} should go.`,
    state.hint !== null && `Try ${state.moves[state.hint].text}.`,
    state.revision !== expired && state.note,
    ...state.lines,
  ].filter((line) => typeof line === "string");
}

/** @param {number} revision */
function forgetNote(revision) {
  expired = revision;
  redraw();
}

onChange((view, before) => {
  const { state } = view;
  const [status, banner, errors] = [part("status"), part("banner"), part("errors")];
  const isBusy = activity.search !== null || (state.next === "computer" && !isHalted(view));
  status.dataset.mood = isBusy ? "busy" : state.editing ? "" : state.outcome ? "over" : state.isInCheck ? "check" : "";
  if (hasChanged(part("headline"), headline(view))) part("headline").textContent = headline(view);
  if (hasChanged(part("details"), details(view)))
    fill(
      part("details"),
      details(view).map((line) => make("p", {}, line)),
    );
  if (view !== before && state.note?.endsWith("reloaded.")) setTimeout(() => forgetNote(state.revision), RELOAD_NOTE);
  if (before?.state.moment !== state.moment) {
    part("progress").textContent = "";
    banner.hidden = !state.outcome || !before || before.state.outcome !== null || before.state.isBrowsing;
    banner.textContent = result(view);
  }
  errors.hidden = state.errors.length === 0;
  if (hasChanged(errors, state.errors)) fill(errors, state.errors.map(reportElement));
});

onProgress((text) => (part("progress").textContent = text));
