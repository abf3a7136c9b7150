// What is drawn round the pieces: the last move, the legal ones, goals, a hint.

/** @import {Move, Place, View} from "../types.js" */
import { pieceUrl } from "../api.js";
import { fill, find, shape } from "../dom.js";
import { preferences } from "../preferences.js";
import { onChange } from "../table.js";
import { hand, offeredMoves, ownMoves } from "./hand.js";
import { considered } from "./chooser.js";
import { planned } from "./premove.js";
import { centre, outline, shorterSide } from "./geometry.js";

/** Where nearly every empty position takes a drop, a dot on each would only be noise… */
const OBVIOUS_SHARE = 0.6;
/** …and the pieces that can move are pointed out only when they are few. */
const FEW_SHARE = 0.26;
let hasNoSquares = false;

/**
 * Whether the rows are shifted against each other, as they are among hexagons.
 * @param {Place[]} places
 */
function isStaggered(places) {
  const sizes = new Set(places.map(({ area }) => area.slice(2).join()));
  const overlaps = (/** @type {0 | 1} */ axis) => {
    const starts = [...new Set(places.map(({ area }) => area[axis]))].sort((a, b) => a - b);
    return (
      starts.filter((start, index) => start - starts[index - 1] < 0.7 * places[0].area[axis + 2]).length >
      starts.length / 2
    );
  };
  return sizes.size <= 2 && (overlaps(0) || overlaps(1));
}

/**
 * @param {View} view
 * @param {Iterable<number | null>} positions
 * @param {string} kind
 * @param {boolean} isClick Whether the move is one click. Such a game often has stones, and no squares.
 */
function outlines(view, positions, kind, isClick = false) {
  return [...new Set(positions)]
    .flatMap((at) => view.places.get(at ?? -1) ?? [])
    .map((place) => {
      const [, , width, height] = place.area;
      const element = outline(place, (isClick || hasNoSquares) && Math.abs(width - height) < 0.25 * width);
      element.classList.add(kind);
      return element;
    });
}

/**
 * A dot on an empty position, or a ring round what stands or is written there.
 * @param {View} view
 * @param {Move[]} moves
 */
function targets(view, moves) {
  const occupied = new Set(view.state.scene.pieces.map((piece) => piece.at));
  const places = [...new Set(moves.map((move) => move.to))].flatMap((at) => view.places.get(at ?? -1) ?? []);
  const isHeld = hand.from !== null || hand.reserve !== null;
  const empty = places.filter((place) => !occupied.has(place.at)).length;
  const isObvious =
    empty > OBVIOUS_SHARE * (view.places.size - occupied.size) || places.length > OBVIOUS_SHARE * view.places.size;
  if (!isHeld && isObvious && places.length > 4) return [];
  const writing = [...find("under", SVGSVGElement).querySelectorAll("text")].map((text) =>
    ["x", "y"].map((name) => Number(text.getAttribute(name))),
  );
  return places.map((place) => {
    const [[cx, cy], side] = [centre(place.area), shorterSide(place.area)];
    const isWrittenOn = writing.some(([x, y]) => Math.hypot(x - cx, y - cy) < 0.3 * side);
    if (occupied.has(place.at) || isWrittenOn)
      return shape("circle", { class: "ring", cx, cy, r: 0.46 * side, "stroke-width": 0.08 * side });
    const longer = Math.max(place.area[2], place.area[3]);
    return shape("circle", { class: "dot", cx, cy, r: Math.min(0.15 * longer, 0.3 * side) });
  });
}

/** @param {View} view */
function fewOrigins(view) {
  const origins = new Set(ownMoves(view).flatMap((move) => move.from ?? []));
  const own = view.state.scene.pieces.filter((piece) => piece.owner === view.state.side);
  const mustTake = ownMoves(view).every((move) => move.takes.length > 0);
  return hand.from === null && (mustTake || origins.size <= FEW_SHARE * own.length) ? origins : [];
}

/**
 * @param {View} view
 * @param {Move} move
 */
function pointOut(view, move) {
  const arrows = move.slides.flatMap((ends) => arrow(...ends.map((at) => view.places.get(at))));
  return move.from === null ? [...outlines(view, [move.to], "suggested", true), ...arrows] : arrows;
}

/** @param {View} view */
function bestLines(view) {
  return (view.state.analysis?.lines ?? []).flatMap(({ move }, rank) => {
    const marks = move === null ? [] : pointOut(view, view.state.moves[move]);
    for (const mark of marks) mark.classList.toggle("lesser", rank > 0);
    return marks;
  });
}

/** @param {View} view */
function territory(view) {
  return view.state.territory.flatMap((kind) => {
    const place = view.places.get(kind.at);
    if (!place) return [];
    const [[x, y], side] = [centre(place.area), 0.4 * shorterSide(place.area)];
    return [
      shape("image", {
        class: "territory",
        href: pieceUrl(view, kind),
        x: x - side / 2,
        y: y - side / 2,
        width: side,
        height: side,
      }),
    ];
  });
}

/**
 * @param {Place} [from]
 * @param {Place} [to]
 */
function arrow(from, to) {
  if (!from || !to) return [];
  const [[x0, y0], [x1, y1]] = [centre(from.area), centre(to.area)];
  const length = Math.hypot(x1 - x0, y1 - y0);
  const unit = Math.min(0.09 * Math.max(shorterSide(from.area), shorterSide(to.area)), length / 8);
  const neck = length - 4.2 * unit;
  const half = [
    [1.5 * unit, unit],
    [neck, unit],
    [neck, 2.7 * unit],
  ];
  const points = [...half, [length, 0], ...half.map(([x, y]) => [x, -y]).reverse()].join(" ");
  const transform = `translate(${x0} ${y0}) rotate(${(Math.atan2(y1 - y0, x1 - x0) * 180) / Math.PI})`;
  return [shape("polygon", { class: "arrow", points, transform })];
}

onChange((view, before) => {
  const { stage, state } = view;
  if (stage !== before?.stage) hasNoSquares = stage.hasPoints || isStaggered(stage.places);
  const wasClick = state.lastMove.length === 1;
  const pointedOut = considered ?? state.moves[state.hint ?? -1];
  const showsMoves = preferences.showsMoves && !considered;
  fill(find("low-marks", SVGSVGElement), [
    ...outlines(view, state.lastMove, "last", wasClick),
    ...outlines(view, state.isInCheck ? state.royal : [], "checked"),
    ...outlines(view, planned, "planned"),
    ...outlines(view, [hand.from], "held"),
  ]);
  fill(find("high-marks", SVGSVGElement), [
    ...outlines(view, stage.options.highlightGoals || preferences.showsGoals ? stage.goals : [], "goal"),
    ...outlines(view, state.lastMove.slice(-1), "last", wasClick),
    ...outlines(view, showsMoves ? fewOrigins(view) : [], "movable"),
    ...outlines(view, [hand.from], "held"),
    ...(showsMoves ? targets(view, offeredMoves(view)) : []),
    ...outlines(view, [...hand.blamed, ...(pointedOut?.takes ?? [])], "blamed"),
    ...(pointedOut ? pointOut(view, pointedOut) : bestLines(view)),
    ...territory(view),
  ]);
});
