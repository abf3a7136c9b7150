// The positions as things to point at, and what is said of the one that is pointed at.

/** @import {Place, View} from "../types.js" */
import { pieceUrl } from "../api.js";
import { fill, find, make, part } from "../dom.js";
import { onChange } from "../table.js";
import { board, lay, onScreen, outline } from "./geometry.js";
import { canMoveFrom, hand, offeredMoves, pieceAt } from "./hand.js";

/** In pixels of the screen: a position thinner than this is also hit from beside it. */
const FINGER = 26;
const layer = find("places", SVGSVGElement);
const preview = find("preview", HTMLImageElement);
/** @type {Map<Element, Place>} */
let places = new Map();
/** @type {Map<Place | undefined, Element>} */
let elements = new Map();
/** @type {Place | undefined} */
let pointed;

/**
 * The rectangles of real games overlap, so one with which something can be done comes first.
 * @param {View} view
 * @param {PointerEvent} event
 */
export function placeUnder(view, { clientX: x, clientY: y, pointerType }) {
  const hits = document.elementsFromPoint(x, y).flatMap((element) => places.get(element) ?? []);
  if (hits[0]?.outline) return hits[0];
  const box = (/** @type {Place} */ place) => onScreen(place.area, view.state.scene.frame);
  const targets = new Set(offeredMoves(view).map((move) => move.to));
  const isNear = (/** @type {Place} */ place) => {
    const { left, top, width, height } = box(place);
    return (
      Math.abs(left + width / 2 - x) < Math.max(width, FINGER) / 2 &&
      Math.abs(top + height / 2 - y) < Math.max(height, FINGER) / 2
    );
  };
  if (pointerType === "touch")
    hits.push(...view.stage.places.filter((place) => targets.has(place.at) && isNear(place)));
  const cost = (/** @type {Place} */ place) => {
    const { left, top, width, height } = box(place);
    const rank = targets.has(place.at) || canMoveFrom(view, place.at) ? 0 : pieceAt(view, place.at) ? 1 : 2;
    return 1e6 * rank + Math.hypot(left + width / 2 - x, top + height / 2 - y);
  };
  return hits.sort((a, b) => cost(a) - cost(b)).at(0);
}

/** @param {string[]} names Like ones in a row are counted. */
function inRuns(names) {
  const starts = [...names.keys()].filter((index) => names[index] !== names[index - 1]);
  const count = (/** @type {number} */ nth) => (starts[nth + 1] ?? names.length) - starts[nth];
  return starts.map((start, nth) => names[start] + (count(nth) > 1 ? ` × ${count(nth)}` : "")).join(", ");
}

/**
 * @param {View} view
 * @param {Place | undefined} place
 */
export function pointAt(view, place) {
  pointed = place;
  const piece = place && pieceAt(view, place.at);
  const type = piece && view.stage.pieces[piece.piece];
  const moves = offeredMoves(view).filter((move) => move.to === place?.at);
  const isLive =
    moves.length > 0 || (place && canMoveFrom(view, place.at)) || type?.opens || (place && view.state.editing);
  board.classList.toggle("live", Boolean(isLive || view.state.next === "throw"));
  layer.querySelector(".pointed")?.removeAttribute("class");
  elements.get(place)?.setAttribute("class", isLive ? "pointed live" : "pointed");

  const landing = hand.from === null && !piece && moves.length === 1 ? moves[0].result : null;
  preview.hidden = !landing;
  if (landing) {
    preview.src = pieceUrl(view, landing);
    lay(preview, landing.area, view.state.scene.frame);
  }

  const owner = piece && view.stage.contestants.includes(piece.owner) ? `${view.stage.players[piece.owner]} ` : "";
  const name = type && !type.isDummy && owner + type.name;
  const help = type?.help.slice(name && type.help.startsWith(`${type.name}:`) ? type.name.length + 1 : 0);
  const pile = place && view.state.piles[place.at];
  fill(part("caption"), [
    place && make("b", {}, place.name),
    name && make("strong", {}, name),
    (moves.length === 1 && moves[0].text) || (pile && `on ${inRuns(pile.slice(1))}`) || help,
  ]);
}

/** @param {Place} place */
function size({ area, outline }) {
  if (!outline) return area[2] * area[3];
  const turn = (/** @type {number} */ index) => outline[(index + 1) % outline.length];
  return Math.abs(outline.reduce((sum, [x, y], index) => sum + x * turn(index)[1] - y * turn(index)[0], 0)) / 2;
}

onChange((view, before) => {
  if (view.stage !== before?.stage) {
    // One outline may lie inside another, so the smaller goes on top.
    places = new Map(
      [...view.stage.places].sort((a, b) => size(b) - size(a)).map((place) => [outline(place, false), place]),
    );
    elements = new Map([...places].map(([element, place]) => [place, element]));
    for (const [element, place] of places) element.setAttribute("data-name", place.name);
    fill(layer, [...places.keys()]);
  }
  pointAt(view, before && pointed ? view.places.get(pointed.at) : undefined);
});
