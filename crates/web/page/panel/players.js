// Who plays each side, at what level, and the pieces that each has off the board.

/** @import {Kind, View} from "../types.js" */
import { pieceUrl } from "../api.js";

import { hand, hold, ownMoves } from "../board/hand.js";
import { pressReserve } from "../board/pointer.js";
import { fill, hasChanged, make, part } from "../dom.js";
import { onChange, send, set, view as latest } from "../table.js";
import { LEVELS } from "./setup.js";

/** A reserve this large, or far larger than the board, is how a file says that the supply never ends, and is not shown. */
const ENDLESS = 500;
const players = part("players");
const level = make("input", { type: "range", min: "1", max: "10", id: "level", ariaLabel: "Level" });
const levelName = make("output");
const levelRow = make("label", { className: "level" }, "Level", level, levelName);
/** @type {Map<number, {row: HTMLElement, seat: HTMLSelectElement, reserve: HTMLElement}>} */
let rows = new Map();

/**
 * The piece of which a player has most stands for that player.
 * @param {View} view
 * @param {number} owner
 */
function emblem(view, owner) {
  const { stage, state } = view;
  const all = [...state.scene.pieces, ...state.reserves].filter(
    (it) => it.owner === owner && !stage.pieces[it.piece].isDummy,
  );
  const counts = stage.pieces.map(() => 0);
  for (const { piece } of all) counts[piece] += 1;
  const piece =
    all.length > 0 ? counts.indexOf(Math.max(...counts)) : stage.pieces.findIndex((it) => it.owners.includes(owner));
  if (piece < 0) return make("span", { className: "figure", ariaHidden: "true" }, stage.players[owner].slice(0, 1));
  return make("img", { className: "figure", src: pieceUrl(view, { owner, piece }), alt: "" });
}

const reseat = () => send("seat", { seats: [...rows.values()].map(({ seat }) => seat.value) });

/**
 * @param {View} view
 * @param {number} player
 */
function makeRow(view, player) {
  const name = view.stage.players[player];
  const seat = make("select", { ariaLabel: `${name} is played by`, onchange: reseat });
  seat.append(new Option("Person", "person"), new Option("Computer", "computer"));
  if (view.state.guestsUrl || view.state.seats.includes("guest")) seat.append(new Option("Guest", "guest"));
  const reserve = make("div", { className: "reserve" });
  const row = make(
    "div",
    { className: "player" },
    emblem(view, player),
    make("strong", {}, name),
    make("time"),
    seat,
    reserve,
  );
  return { row, seat, reserve };
}

/**
 * @param {View} view
 * @param {Kind & {count: number}} held
 * @param {boolean} canDrop
 */
function stock(view, { owner, piece, count }, canDrop) {
  const { name } = view.stage.pieces[piece];
  const picture = make("img", { src: pieceUrl(view, { owner, piece }), alt: "", draggable: false });
  const button = make(
    "button",
    { title: name, ariaLabel: `${name}, ${count} in reserve`, disabled: !canDrop },
    picture,
    make("span", {}, String(count)),
  );
  button.dataset.piece = String(piece);
  button.onclick = () => latest && hold(latest, null, hand.reserve === piece ? null : piece);
  if (canDrop) button.onpointerdown = (event) => pressReserve(event, piece, picture);
  return button;
}

function nameLevel() {
  levelName.textContent = `${level.value} · ${LEVELS[level.valueAsNumber - 1]}`;
}

level.oninput = nameLevel;
level.onchange = () => set({ level: level.valueAsNumber });

onChange((view, before) => {
  const { stage, state } = view;
  if (view.stage !== before?.stage) {
    rows = new Map(stage.contestants.map((player) => [player, makeRow(view, player)]));
    fill(players, [...[...rows.values()].map(({ row }) => row), levelRow]);
  }
  const droppable = new Set(ownMoves(view).map((move) => move.dropped));
  for (const [player, { row, seat, reserve }] of rows) {
    row.classList.toggle("to-move", player === state.actor && state.next !== "nothing");
    seat.value = state.seats[stage.contestants.indexOf(player)];
    seat.hidden = !state.isHost;
    // A player may also drop the pieces of a side that has no row.
    const isShown = (/** @type {number} */ owner) =>
      owner === player || (player === state.actor && owner === state.side && !rows.has(owner));
    const held = state.reserves.filter(
      ({ owner, count }) => isShown(owner) && count < Math.min(ENDLESS, 50 + view.places.size),
    );
    const canDrop = held.map(({ owner, piece }) => owner === state.side && droppable.has(piece));
    if (hasChanged(reserve, [held, canDrop]))
      fill(
        reserve,
        held.map((it, index) => stock(view, it, canDrop[index])),
      );
    for (const button of reserve.querySelectorAll("button")) {
      button.ariaPressed = String(!button.disabled && button.dataset.piece === String(hand.reserve));
    }
  }
  levelRow.hidden = rows.size < 2 || !state.isHost || !state.seats.includes("computer");
  if (!before || before.state.settings.level !== state.settings.level) level.valueAsNumber = state.settings.level;
  nameLevel();
});
