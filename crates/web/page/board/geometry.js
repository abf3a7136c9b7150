// Between the pixels of the rules file and those of the screen.

/** @import {Area, Place} from "../types.js" */
import { part, shape } from "../dom.js";

export const board = part("board");

/**
 * @param {Area} area
 * @returns {[number, number]}
 */
export const centre = ([x, y, width, height]) => [x + width / 2, y + height / 2];

/** @param {Area} area */
export const shorterSide = ([, , width, height]) => Math.min(width, height);

/**
 * Puts a child of the board over an area.
 * @param {HTMLElement} element
 * @param {Area} area
 * @param {Area} frame
 */
export function lay(element, [x, y, width, height], frame) {
  element.style.left = `${(100 * (x - frame[0])) / frame[2]}%`;
  element.style.top = `${(100 * (y - frame[1])) / frame[3]}%`;
  element.style.width = `${(100 * width) / frame[2]}%`;
  element.style.height = `${(100 * height) / frame[3]}%`;
}

/**
 * @param {Area} area
 * @param {Area} frame
 */
export function onScreen([x, y, width, height], frame) {
  const box = board.getBoundingClientRect();
  const scale = box.width / frame[2];
  return new DOMRect(box.x + (x - frame[0]) * scale, box.y + (y - frame[1]) * scale, width * scale, height * scale);
}

/**
 * @param {Place} place
 * @param {boolean} isRound
 */
export function outline({ area, outline }, isRound) {
  if (outline) return shape("polygon", { points: outline.join(" ") });
  const [[x, y, width, height], [cx, cy]] = [area, centre(area)];
  return isRound ? shape("circle", { cx, cy, r: 0.52 * shorterSide(area) }) : shape("rect", { x, y, width, height });
}
