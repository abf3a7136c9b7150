// A move that is chosen in the other side's time, and played as soon as it is legal.

/** @import {View} from "../types.js" */
import { isHuman, onChange, redraw, send } from "../table.js";

/** Its first position, and then its second. @type {number[]} */
export let planned = [];

/**
 * @param {View} view
 * @param {number} at
 */
export function canPremoveFrom(view, at) {
  const { next, own, scene } = view.state;
  const piece = scene.pieces.find((it) => it.at === at);
  return (
    own.length === 1 && (next === "computer" || next === "other") && piece !== undefined && isHuman(view, piece.owner)
  );
}

/**
 * Returns whether the click meant anything. One after a whole move takes it back.
 * @param {View} view
 * @param {number} at
 */
export function premove(view, at) {
  const before = planned;
  if (before.length === 1) planned = at === before[0] ? [] : [before[0], at];
  else planned = canPremoveFrom(view, at) ? [at] : [];
  redraw();
  return before.length + planned.length > 0;
}

/** @param {number} from */
export function beginPremove(from) {
  planned = [from];
  redraw();
}

onChange(({ state }, before) => {
  const [from, to] = planned;
  if (!before || state.next === "nothing" || state.isBrowsing) planned = [];
  if (planned.length === 0 || state.next !== "person") return;
  planned = [];
  const fitting = state.moves.filter(
    (move) => move.from === from && to !== undefined && [move.to, move.also].includes(to),
  );
  if (fitting.length === 1) void send("play", { index: state.moves.indexOf(fitting[0]) });
});
