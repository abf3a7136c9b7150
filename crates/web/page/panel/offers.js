// The buttons that only this moment offers.

/** @import {Move, View} from "../types.js" */
import { ownMoves, play } from "../board/hand.js";
import { fill, hasChanged, make, part } from "../dom.js";
import { activity, advance, hasNextLevel, isAtEnd, isHalted, openNextLevel, replay, search } from "../pace.js";
import { onChange, openSequel, send, view as latest } from "../table.js";

/** Moves that touch nothing on the board get a button each, up to this many. */
const MOST_BUTTONS = 4;

/** @typedef {[label: string, act: (view: View) => unknown, isMain?: boolean]} Offer */

/**
 * @param {View} view
 * @returns {Offer[]}
 */
function afterTheEnd(view) {
  const { stage, state } = view;
  /** @type {(Offer | false)[]} */
  const all = [
    stage.contestants.length === 1 && stage.variant + 1 < stage.variants.length && ["Next puzzle", openNextLevel, true],
    stage.contestants.length > 1 && Boolean(hasNextLevel(view)) && ["Next level", openNextLevel, true],
    state.seats.length > 1 ? ["Rematch", () => openSequel("rematch"), true] : ["Play again", () => openSequel("again")],
    state.seats.length === 2 && !state.record.some((step) => step.review) && ["Review", () => search("review")],
  ];
  return state.isHost ? all.filter((offer) => offer !== false) : [];
}

/**
 * @param {View} view
 * @returns {Offer[]}
 */
function pacing(view) {
  const { state } = view;
  if (state.outcome) return afterTheEnd(view);
  if (state.awaited !== null) return [["Show my view", () => send("hand-over"), true]];
  if (state.next === "throw") return [["Roll", advance, true]];
  if (!state.isHost || state.next === "person" || state.next === "nothing") return [];
  if (isHalted(view)) return [[isAtEnd(view) ? "Resume" : "Play on from here", () => send("resume"), true]];
  if (state.seats.every((seat) => seat === "computer")) return [["Pause", () => send("pause")]];
  return state.next === "computer" ? [["Move now", () => send("hurry")]] : [];
}

/**
 * @param {View} view
 * @returns {Offer[]}
 */
function looseMoves(view) {
  const loose = ownMoves(view).filter((move) => move.to === null);
  const playing = (/** @type {(move: Move) => boolean} */ fits) => (/** @type {View} */ now) =>
    play(now, now.state.moves.filter(fits));
  if (loose.length > MOST_BUTTONS) return [["Other moves…", playing((move) => move.to === null)]];
  return loose.map(({ text }) => {
    const act = playing((move) => move.text === text);
    return /^pass$/i.test(text) && view.state.isInChain
      ? ["End the move", act, true]
      : [text.replace(/^pass$/, "Pass"), act];
  });
}

/** @param {View} view */
async function giveUp({ stage }) {
  if (stage.hasSolution) return openSequel("solution");
  await send("go-to", { at: 0 });
  await search("solve");
  replay(true);
}

/**
 * @param {View} view
 * @returns {Offer[]}
 */
function endings(view) {
  const { stage, state } = view;
  const { offer, own } = state;
  if (state.seats.length === 1 || stage.hasSolution) {
    const isOpen = state.isHost && isAtEnd(view) && !state.outcome?.winners.length && !stage.isSelectionScreen;
    return isOpen ? [["Show the solution", giveUp]] : [];
  }
  if (state.outcome || own.length === 0 || state.at === 0 || state.isAnalysing || state.isBrowsing) return [];
  if (offer && !own.some((seat) => offer.agreed.includes(seat)))
    return [
      ["Accept", () => send("agree", { wish: offer.wish })],
      ["Decline", () => send("decline")],
    ];
  return [
    ["Offer a draw", () => send("agree", { wish: "draw" })],
    ["Resign", () => confirm("Resign this game?") && send("resign")],
  ];
}

/**
 * @param {View} view
 * @returns {Offer[]}
 */
function offers(view) {
  if (view.state.editing) return [["Done", () => send("editing", { on: false }), true]];
  if (activity.search) return [["Stop", () => send("hurry")]];
  if (activity.isReplaying) return [["Pause", () => replay(false)]];
  /** @type {Offer[]} */
  const replaying = isAtEnd(view) || !view.state.isHost ? [] : [["Play through", () => replay(true)]];
  return [...replaying, ...pacing(view), ...looseMoves(view)];
}

/** @param {Offer} offer */
function button([label, act, isMain]) {
  // The second half of a double click would land on the next player's button.
  const onclick = (/** @type {MouseEvent} */ event) => event.detail < 2 && latest && act(latest);
  return make("button", { className: isMain ? "main" : "", onclick }, label);
}

onChange((view) => {
  const isBusy = view.state.editing || activity.search || activity.isReplaying;
  for (const [id, offered] of Object.entries({ offers: offers(view), endings: isBusy ? [] : endings(view) })) {
    if (hasChanged(part(id), offered)) fill(part(id), offered.map(button));
  }
});
