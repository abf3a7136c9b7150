// The board by keyboard. Boards have any shape, so an arrow goes to the nearest position that way.

/** @import {Place, View} from "../types.js" */
import { view } from "../table.js";
import { board, centre } from "./geometry.js";
import { click, hand, ownMoves } from "./hand.js";
import { pointAt } from "./places.js";

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** How much worse it is to stray sideways than to go further. */
const STRAYING = 2.5;
let cursor = -1;

/** @param {View} view */
function current(view) {
  const first = ownMoves(view).at(0);
  return (
    view.places.get(cursor) ?? view.places.get(hand.from ?? first?.from ?? first?.to ?? -1) ?? view.stage.places.at(0)
  );
}

/**
 * @param {View} view
 * @param {Place} from
 * @param {[number, number]} way
 */
function neighbour(view, from, [across, down]) {
  const [x0, y0] = centre(from.area);
  let [best, least] = [from, Infinity];
  for (const place of view.stage.places) {
    const [x, y] = centre(place.area);
    const ahead = (x - x0) * across + (y - y0) * down;
    const cost = ahead + STRAYING * Math.abs((x - x0) * down - (y - y0) * across);
    if (ahead > 0.5 && cost < least) [best, least] = [place, cost];
  }
  return best;
}

board.onfocus = () => view && pointAt(view, current(view));
board.onblur = () => view && pointAt(view, undefined);
addEventListener("hashchange", () => (cursor = -1));

board.onkeydown = (event) => {
  const [place, way] = [view && current(view), ARROWS[event.key]];
  if (!view || !place || event.altKey || event.metaKey || !(way || event.key === "Enter")) return;
  event.preventDefault();
  const next = way ? neighbour(view, place, way) : place;
  cursor = next.at;
  pointAt(view, next);
  if (!way) void click(view, next.at);
};
