// Asks which of several moves between the same positions is meant: a promotion, say, or a capture.

/** @import {Move, View} from "../types.js" */
import { pieceUrl } from "../api.js";
import { fill, find, make } from "../dom.js";
import { onChange, redraw } from "../table.js";
import { onScreen } from "./geometry.js";

const MARGIN = 10;
const dialog = find("chooser", HTMLDialogElement);

/** The move that is pointed at, which the board shows. @type {Move | null} */
export let considered = null;

/** @param {Move | null} move */
function consider(move) {
  considered = move;
  redraw();
}

/**
 * @param {View} view
 * @param {Move[]} moves
 * @returns {Promise<Move | undefined>}
 */
export function choose(view, moves) {
  // Where the piece alone tells the moves apart, its picture and name say all.
  const isByPiece =
    new Set(moves.map((move) => move.result?.piece)).size === moves.length && moves.every((move) => move.result);
  return new Promise((resolve) => {
    const option = (/** @type {Move} */ move) => {
      const onclick = () => {
        resolve(move);
        dialog.close();
      };
      const show = () => consider(move);
      return make(
        "button",
        { title: move.text, onclick, onfocus: show, onpointerenter: show },
        move.result && make("img", { className: "figure", src: pieceUrl(view, move.result), alt: "" }),
        isByPiece && move.result ? view.stage.pieces[move.result.piece].name : move.text,
      );
    };
    fill(dialog, [make("div", { className: isByPiece ? "by-piece" : "by-text" }, ...moves.map(option))]);
    dialog.onclose = () => {
      resolve(undefined);
      consider(null);
    };
    dialog.showModal();
    putBeside(
      view,
      moves.flatMap((move) => (isByPiece ? [move.to] : [move.to, ...move.slides.flat(), ...move.takes])),
    );
  });
}

/**
 * Below or above those positions, so as not to hide them.
 * @param {View} view
 * @param {(number | null)[]} positions
 */
function putBeside(view, positions) {
  const { frame } = view.state.scene;
  const spots = positions.flatMap((at) => view.places.get(at ?? -1) ?? []).map(({ area }) => onScreen(area, frame));
  const spot = spots.at(0) ?? onScreen(frame, frame);
  const top = spots.reduce((least, it) => Math.min(least, it.top), spot.top);
  const bottom = spots.reduce((most, it) => Math.max(most, it.bottom), spot.bottom);
  const { offsetWidth: width, offsetHeight: height } = dialog;
  const within = (/** @type {number} */ value, /** @type {number} */ most) =>
    `${Math.max(MARGIN, Math.min(value, most - MARGIN))}px`;
  const fitsBelow = bottom + height + 2 * MARGIN < innerHeight;
  dialog.style.left = within(spot.x + (spot.width - width) / 2, innerWidth - width);
  dialog.style.top = within(fitsBelow ? bottom + MARGIN : top - MARGIN - height, innerHeight - height);
}

dialog.addEventListener("pointerdown", (event) => event.target === dialog && dialog.close());
addEventListener("hashchange", () => dialog.close());
onChange((view, before) => before?.state.moment !== view.state.moment && dialog.close());
