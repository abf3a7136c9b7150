// Draws the board and the pieces, and animates the way from one position to the next.

/** @import {Area, Piece, View} from "../types.js" */
import { artUrl, pieceUrl } from "../api.js";
import { fill, find, hasChanged, make, part } from "../dom.js";
import { onChange } from "../table.js";
import { board, centre, lay } from "./geometry.js";

const SLIDE = { duration: 210, easing: "cubic-bezier(0.25, 0.1, 0.2, 1)" };
/** When more pieces than this change, the position is a new one and not a move. */
const MOST_ANIMATED = 60;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const backdrop = part("backdrop");
const layer = part("pieces");

/** @typedef {{element: HTMLImageElement, url: string, area: Area}} Sprite */
/** By position. @type {Map<number, Sprite>} */
let sprites = new Map();
/** Where a piece has been put by hand, and so should not slide to. @type {number | null} */
let handPlaced = null;

/** @param {number} at */
export const spriteAt = (at) => sprites.get(at)?.element;

/** @param {number | null} at */
export function placeByHand(at) {
  handPlaced = at;
}

/**
 * The markup is zrf's own, with all text from the rules escaped.
 * @param {string} id
 * @param {string} markup
 */
function drawShapes(id, markup) {
  const target = find(id, SVGSVGElement);
  if (!hasChanged(target, markup)) return;
  const file = `<svg xmlns="http://www.w3.org/2000/svg">${markup}</svg>`;
  fill(target, [...new DOMParser().parseFromString(file, "image/svg+xml").documentElement.children]);
}

/** @param {View} view */
function drawBoard(view) {
  const { frame, board: picture, shapes } = view.state.scene;
  part("arena").style.setProperty("--ratio", String(frame[2] / frame[3]));
  for (const drawing of board.querySelectorAll(":scope > svg")) drawing.setAttribute("viewBox", frame.join(" "));
  const [url, { fold }, [x, y, width, height]] = [artUrl(view, "board"), view.stage, picture.area];
  part("arena").classList.toggle("folded", fold !== undefined);
  const copy = (/** @type {{dx: number, dy: number}} */ { dx, dy }) => {
    const element = make("img", { src: url, alt: "", className: picture.isTurned ? "turned" : "" });
    lay(element, [x + dx, y + dy, width, height], frame);
    return element;
  };
  if (hasChanged(backdrop, [url, picture, frame])) fill(backdrop, [copy({ dx: 0, dy: 0 }), fold && copy(fold)]);
  ["behind", "under", "over"].forEach((id, index) => drawShapes(id, shapes[index]));
}

/**
 * @param {HTMLElement} element
 * @param {Area} from
 * @param {Area} to
 */
function slide(element, from, to) {
  const [[x0, y0], [x1, y1]] = [centre(from), centre(to)];
  const start = `translate(${(100 * (x0 - x1)) / to[2]}%, ${(100 * (y0 - y1)) / to[3]}%)`;
  element.animate({ transform: [start, "none"], zIndex: [100000, 100000] }, SLIDE);
}

/**
 * @param {View} view
 * @param {boolean} isAnimated
 */
function drawPieces(view, isAnimated) {
  const { scene, motion } = view.state;
  const { animateCaptures, animateDrops } = view.stage.options;
  const slides = isAnimated ? (motion?.slides ?? []) : [];
  const [old, unclaimed] = [sprites, new Set(sprites.values())];
  /** @type {HTMLElement[]} */
  const fresh = [];
  /**
   * @param {Piece} piece
   * @param {number} order
   * @returns {[number, Sprite]}
   */
  const draw = (piece, order) => {
    const [url, from] = [pieceUrl(view, piece), slides.find(([, to]) => to === piece.at)?.[0]];
    const earlier = old.get(from ?? piece.at);
    const isKept = earlier?.url === url && unclaimed.delete(earlier);
    const element = isKept ? earlier.element : layer.appendChild(make("img", { src: url, alt: "", draggable: false }));
    element.style.zIndex = String(order + 1);
    lay(element, piece.area, scene.frame);
    if (piece.at !== handPlaced && from !== undefined && earlier) slide(element, earlier.area, piece.area);
    else if (piece.at !== handPlaced && !isKept) fresh.push(element);
    return [piece.at, { element, url, area: piece.area }];
  };
  sprites = new Map(scene.pieces.map(draw));

  const isMove = isAnimated && fresh.length + unclaimed.size <= MOST_ANIMATED;
  for (const element of isMove && animateDrops !== false ? fresh : []) element.animate({ opacity: [0, 1] }, SLIDE);
  for (const { element } of unclaimed) {
    element.style.zIndex = "0";
    if (isMove && animateCaptures !== false)
      element.animate({ opacity: [1, 0] }, SLIDE).onfinish = () => element.remove();
    else element.remove();
  }
}

/** @param {View} view */
function drawBuried(view) {
  const { buried, frame } = view.state.scene;
  const draw = (/** @type {Piece} */ piece) => {
    const element = make("img", { src: pieceUrl(view, piece), alt: "" });
    lay(element, piece.area, frame);
    return element;
  };
  if (hasChanged(part("buried"), [view.stage.key, buried, frame])) fill(part("buried"), buried.map(draw));
}

onChange((view, before) => {
  if (view === before) return;
  drawBoard(view);
  drawBuried(view);
  drawPieces(view, before?.stage === view.stage && before.state.moment !== view.state.moment && !stillness.matches);
});
