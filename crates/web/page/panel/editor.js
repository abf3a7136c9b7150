// Setting up a position by hand.

/** @import {Kind, View} from "../types.js" */
import { pieceUrl } from "../api.js";
import { fill, find, hasChanged, icon, make, offer, part } from "../dom.js";
import { onChange, redraw, send, view as latest } from "../table.js";

const palette = part("palette");
const turn = find("turn", HTMLSelectElement);
const held = find("held", HTMLInputElement);
const text = find("position", HTMLTextAreaElement);
/** What a click puts on the board. With none, it rubs out. @type {Kind | null} */
let brush = null;

/** @param {object} change */
export const edit = (change) => send("edit", { edit: change });

/** @param {Kind} kind */
const isBrush = ({ owner, piece }) => owner === brush?.owner && piece === brush.piece;

/**
 * A second click with the same piece takes it away again.
 * @param {number} at
 */
export function editAt(at) {
  const present = latest?.state.scene.pieces.find((piece) => piece.at === at);
  if (brush && !(present && isBrush(present))) return edit({ kind: "put", at, ...brush });
  return present && edit({ kind: "remove", at });
}

/**
 * @param {View} view
 * @param {Kind | null} kind
 */
function swatch(view, kind) {
  const title = kind ? `${view.stage.players[kind.owner]} ${view.stage.pieces[kind.piece].name}` : "Remove a piece";
  const onclick = () => {
    brush = kind;
    redraw();
  };
  const picture = kind ? make("img", { loading: "lazy", src: pieceUrl(view, kind), alt: "" }) : icon("close");
  return make("button", { title, ariaLabel: title, value: JSON.stringify(kind), onclick }, picture);
}

/** @param {View} view */
function kinds({ stage }) {
  const all = stage.pieces.flatMap((type, piece) =>
    type.isDummy ? [] : type.owners.map((owner) => ({ owner, piece })),
  );
  return all.sort((a, b) => a.owner - b.owner);
}

part("clear").onclick = () => edit({ kind: "clear" });
part("set-up").onclick = () => edit({ kind: "text", text: text.value });
part("show-fen").onclick = () => (text.value = latest?.state.editing?.fen ?? text.value);
turn.onchange = () => edit({ kind: "turn", index: turn.selectedIndex });
held.onchange = () => held.reportValidity() && edit({ kind: "reserve", ...brush, count: held.valueAsNumber || 0 });

onChange((view, before) => {
  const { stage, state } = view;
  part("editor").hidden = !state.editing;
  part("folder").hidden = state.editing !== null;
  if (!state.editing) return;
  if (hasChanged(palette, [view.key, stage.edition])) {
    brush = kinds(view).at(0) ?? null;
    fill(
      palette,
      [...kinds(view), null].map((kind) => swatch(view, kind)),
    );
  }
  for (const button of palette.querySelectorAll("button"))
    button.ariaPressed = String(button.value === JSON.stringify(brush));
  offer(
    turn,
    stage.turns.map((name, index) => `Turn ${index + 1}: ${name}`),
    state.turn,
  );
  part("held-row").hidden = !brush;
  held.valueAsNumber = state.reserves.find(isBrush)?.count ?? 0;
  part("show-fen").hidden = !state.editing.fen;
  if (view !== before) text.value = state.editing.text;
});
