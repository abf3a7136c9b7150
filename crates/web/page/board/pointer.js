// The mouse and the finger: clicks, and drags from the board or from a reserve.

/** @import {View} from "../types.js" */
import { make } from "../dom.js";
import { edit } from "../panel/editor.js";
import { view } from "../table.js";
import { board } from "./geometry.js";
import { canMoveFrom, click, hand, hold, movesTo, release } from "./hand.js";
import { placeUnder, pointAt } from "./places.js";
import { beginPremove, canPremoveFrom } from "./premove.js";
import { placeByHand, spriteAt } from "./scene.js";

/** In pixels: a press that strays no further is a click. */
const SLACK = 6;

/**
 * @typedef {object} Press
 * @property {View} view
 * @property {PointerEvent} start
 * @property {HTMLImageElement | undefined} picture What a drag would lift.
 * @property {() => void} lift
 * @property {() => unknown} click
 * @property {(at: number | undefined) => unknown} drop
 * @property {HTMLImageElement} [ghost]
 */

/** @type {Press | null} */
let press = null;

/**
 * @param {PointerEvent} start
 * @param {number} piece
 * @param {HTMLImageElement} picture
 */
export function pressReserve(start, piece, picture) {
  const now = view;
  if (!now || start.button !== 0) return;
  const drop = (/** @type {number | undefined} */ at) => (at === undefined ? hold(now, null) : release(now, at));
  press = { view: now, start, picture, lift: () => hold(now, null, piece), click: () => {}, drop };
}

board.onpointerdown = (start) => {
  const now = view;
  if (!now || !start.isPrimary || start.button !== 0) return;
  const at = placeUnder(now, start)?.at;
  if (at === undefined) return hold(now, null);
  const { editing, next } = now.state;
  // A piece is taken up as soon as it is pressed, unless the press may be meant to capture it.
  const isTarget = hand.from !== null && movesTo(now, at).length > 0;
  const movesOfPiece = now.state.moves.filter((move) => move.from === at).length;
  const isTakenUp = canMoveFrom(now, at) && movesOfPiece > 1 && hand.from !== at && !isTarget;
  if (isTakenUp) hold(now, at);
  press = {
    view: now,
    start,
    picture: editing || next === "person" || canPremoveFrom(now, at) ? spriteAt(at) : undefined,
    lift: () => editing || (next === "person" ? hand.from === at || hold(now, at) : beginPremove(at)),
    click: () => isTakenUp || click(now, at),
    drop: async (to) => {
      if (to === at) return isTakenUp || canMoveFrom(now, at) || click(now, at);
      if (!editing) return to === undefined ? hold(now, null) : release(now, to);
      placeByHand(to ?? null);
      await edit(to === undefined ? { kind: "remove", at } : { kind: "shift", from: at, to });
      placeByHand(null);
    },
  };
};

// The board takes the focus only from the keyboard, whose arrows otherwise go through the moves.
board.onmousedown = (event) => event.preventDefault();
board.onpointerleave = () => view && !press && pointAt(view, undefined);

addEventListener("pointermove", (event) => {
  if (!view || !event.isPrimary) return;
  if (press || (event.target instanceof Node && board.contains(event.target))) pointAt(view, placeUnder(view, event));
  if (!press?.picture) return;
  if (!press.ghost && Math.hypot(event.x - press.start.x, event.y - press.start.y) > SLACK) {
    const { width, height } = press.picture.getBoundingClientRect();
    press.ghost = document.body.appendChild(make("img", { className: "ghost", src: press.picture.src, width, height }));
    press.picture.classList.add("lifted");
    press.lift();
  }
  if (press.ghost) press.ghost.style.translate = `calc(${event.x}px - 50%) calc(${event.y}px - 50%)`;
});

/** @param {PointerEvent} event */
async function endPress(event) {
  if (!press || !event.isPrimary) return;
  const { picture, ghost, click, drop, view: then } = press;
  press = null;
  try {
    if (event.type !== "pointerup" || view?.state.moment !== then.state.moment) return;
    await (ghost ? drop(placeUnder(view, event)?.at) : click());
  } finally {
    ghost?.remove();
    picture?.classList.remove("lifted");
  }
}

addEventListener("pointerup", endPress);
addEventListener("pointercancel", endPress);
