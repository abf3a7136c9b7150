// Whose turn it is or how the game has ended, and the buttons that only this moment offers.

/** @import {View} from "../types.js" */
import { hand, ownMoves, play } from "../board/hand.js";
import { fill, hasChanged, make, part } from "../dom.js";
import { reportElement } from "../notice.js";
import { activity, advance, hasNextLevel, isAtEnd, isHalted, openNextLevel, replay } from "../pace.js";
import { onChange, onProgress, openSequel, send, view as latest } from "../table.js";

/** Moves that touch nothing on the board get a button each, up to this many. */
const MOST_BUTTONS = 4;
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
  if (activity.search) return activity.search === "hint" ? "Looking for a good move" : "Solving";
  if (state.next === "nothing") return result(view) ?? "No move can be made";
  if (state.next === "throw") return "Roll the dice";
  if (state.next === "chance" || (state.next === "pass" && stage.dice.includes(state.actor))) return "Rolling";
  if (state.next === "pass") return `${actor} must pass`;
  if (state.next === "computer" && !isHalted(state)) return `${actor} is thinking`;
  if (state.isInChain) return `${actor} moves on`;
  return stage.contestants.length === 1 && state.next === "person" ? "Your move" : `${actor} to move`;
}

/** @param {View} view */
function details({ stage, state }) {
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
    isOwnTurn && hand.reserve !== null && `Click where the ${stage.pieces[hand.reserve].name} should go.`,
    state.hint !== null && `Try ${state.moves[state.hint].text}.`,
    state.note,
    ...state.lines,
  ].filter((line) => typeof line === "string");
}

/** @typedef {[label: string, act: (view: View) => unknown, isMain?: boolean]} Offer */

/**
 * @param {View} view
 * @returns {Offer[]}
 */
function offers(view) {
  const { stage, state } = view;
  if (state.editing) return [["Done", () => send("editing", { on: false }), true]];
  if (activity.search) return [["Stop", () => send("hurry")]];
  if (activity.isReplaying) return [["Pause", () => replay(false)]];
  /** @type {Offer[]} */
  const all = [];
  if (!isAtEnd(state)) all.push(["Play through", () => replay(true)]);
  if (state.outcome) {
    if (hasNextLevel(view)) all.push(["Next level", openNextLevel, true]);
    all.push(["Play again", () => openSequel("again"), !hasNextLevel(view)]);
  } else if (state.next === "throw") {
    all.push(["Roll", advance, true]);
  } else if (isHalted(state) && state.next !== "person" && state.next !== "nothing") {
    all.push([isAtEnd(state) ? "Resume" : "Play on from here", () => send("resume"), true]);
  } else if (!state.settings.humans.includes(true) && state.next !== "nothing") {
    all.push(["Pause", () => send("pause")]);
  } else if (state.next === "computer") {
    all.push(["Move now", () => send("hurry")]);
  }
  const loose = ownMoves(view).filter((move) => move.to === null);
  if (loose.length > MOST_BUTTONS) {
    all.push([
      "Other moves…",
      (now) =>
        play(
          now,
          now.state.moves.filter((move) => move.to === null),
        ),
    ]);
  }
  for (const { text } of loose.length > MOST_BUTTONS ? [] : loose) {
    const act = (/** @type {View} */ now) =>
      play(
        now,
        now.state.moves.filter((move) => move.text === text),
      );
    all.push(text === "Pass" && state.isInChain ? ["End the move", act, true] : [text, act]);
  }
  if (stage.hasSolution && isAtEnd(state) && !state.outcome?.winners.length)
    all.push(["Show the solution", () => openSequel("solution")]);
  return all;
}

/** @param {Offer} offer */
function button([label, act, isMain]) {
  return make("button", { className: isMain ? "main" : "", onclick: () => latest && act(latest) }, label);
}

onChange((view, before) => {
  const { state } = view;
  const [status, banner, errors] = [part("status"), part("banner"), part("errors")];
  const isBusy = activity.search !== null || (state.next === "computer" && !isHalted(state));
  status.dataset.mood = isBusy ? "busy" : state.editing ? "" : state.outcome ? "over" : state.isInCheck ? "check" : "";
  if (hasChanged(part("headline"), headline(view))) part("headline").textContent = headline(view);
  if (hasChanged(part("details"), details(view)))
    fill(
      part("details"),
      details(view).map((line) => make("p", {}, line)),
    );
  const offered = offers(view);
  if (hasChanged(part("offers"), offered)) fill(part("offers"), offered.map(button));
  if (before?.state.moment !== state.moment) {
    part("progress").textContent = "";
    banner.hidden = !state.outcome || !state.motion || !before;
    banner.textContent = result(view);
  }
  errors.hidden = state.errors.length === 0;
  if (hasChanged(errors, state.errors)) fill(errors, state.errors.map(reportElement));
});

onProgress((text) => (part("progress").textContent = text));
