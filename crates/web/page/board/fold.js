// Two boards side by side would be tiny on a phone, so there the second goes below the first.

/** @import {Area, Stage, State} from "../types.js" */

export const phone = matchMedia("(max-width: 760px) and (orientation: portrait)");
/** A board with fewer positions than this is large enough as it is. */
const FEWEST = 40;
/** Of width to height. */
const WIDE = 1.6;

/**
 * @param {Area[]} areas
 * @param {0 | 1} axis
 */
const extent = (areas, axis) => [
  Math.min(...areas.map((area) => area[axis])),
  Math.max(...areas.map((area) => area[axis] + area[axis + 2])),
];

/**
 * @param {Stage} stage
 * @returns {Stage["fold"]}
 */
function findFold({ places }) {
  if (!phone.matches || places.length < FEWEST || places.some((place) => place.outline)) return undefined;
  const areas = places.map((place) => place.area);
  const [[left, right], [top, bottom]] = [extent(areas, 0), extent(areas, 1)];
  const middle = (left + right) / 2;
  const halves = [areas.filter(([x]) => x < middle), areas.filter(([x]) => x >= middle)];
  const [[, end], [start]] = halves.map((half) => extent(half, 0));
  const isTwo = halves[0].length === halves[1].length && start - end > areas[0][2] / 4;
  return isTwo && right - left > WIDE * (bottom - top)
    ? { middle, dx: left - start, dy: bottom - top + start - end }
    : undefined;
}

/**
 * @template {{area: Area}} Thing
 * @param {Thing} thing
 * @param {NonNullable<Stage["fold"]>} fold
 * @returns {Thing}
 */
function moved(thing, { middle, dx, dy }) {
  const [x, y, width, height] = thing.area;
  return x + width / 2 < middle ? thing : { ...thing, area: [x + dx, y + dy, width, height] };
}

/**
 * @param {Stage} stage
 * @returns {Stage}
 */
export function foldStage(stage) {
  const fold = findFold(stage);
  return fold ? { ...stage, fold, places: stage.places.map((place) => moved(place, fold)) } : stage;
}

/**
 * Drawings are shown twice, and the frame cuts off the wrong half of each.
 * @param {State} state
 * @param {Stage} stage
 * @returns {State}
 */
export function foldState(state, { fold }) {
  if (!fold) return state;
  const { frame, pieces, buried, shapes } = state.scene;
  return {
    ...state,
    moves: state.moves.map((move) => ({ ...move, result: move.result && moved(move.result, fold) })),
    scene: {
      ...state.scene,
      frame: [frame[0], frame[1], frame[2] + fold.dx, frame[3] + fold.dy],
      pieces: pieces.map((piece) => moved(piece, fold)),
      buried: buried.map((piece) => moved(piece, fold)),
      shapes: shapes.map((markup) => `${markup}<g transform="translate(${fold.dx} ${fold.dy})">${markup}</g>`),
    },
  };
}
