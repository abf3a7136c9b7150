// What the computer makes of the position, and of the whole game.

/** @import {View} from "../types.js" */
import { play } from "../board/hand.js";
import { fill, find, hasChanged, make, part, shape } from "../dom.js";
import { nameOfSeat, onChange, view as latest } from "../table.js";
import { goTo } from "./record.js";

const [bar, lines, graph] = [part("bar"), part("lines"), find("graph", SVGSVGElement)];

/** @param {View} view */
function drawLines({ state }) {
  const line = (/** @type {{move: number | null, score: string, text: string}} */ { move, score, text }) => {
    const onclick = () => latest && move !== null && play(latest, [latest.state.moves[move]]);
    return make("button", { onclick }, make("b", {}, score), text);
  };
  const waiting = make("p", {}, state.next === "person" ? "Thinking…" : "There is no move to judge.");
  if (hasChanged(lines, [state.analysis, state.next])) fill(lines, state.analysis?.lines.map(line) ?? [waiting]);
}

/** @param {View} view */
function drawGraph({ state }) {
  const judged = state.record.flatMap(({ id, review }) => (review ? [{ id, ...review }] : []));
  graph.toggleAttribute("hidden", judged.length === 0);
  if (!hasChanged(graph, [judged, state.at])) return;
  const heights = judged.map(({ chance }, index) => `${index + 0.5},${1 - chance}`);
  const column = (/** @type {(typeof judged)[number]} */ { id, sign }, /** @type {number} */ x) => {
    const element = shape("rect", {
      x,
      y: 0,
      width: 1,
      height: 1,
      class: id === state.at ? "shown" : sign === "??" ? "blunder" : "",
    });
    element.addEventListener("click", () => goTo(id));
    return element;
  };
  graph.setAttribute("viewBox", `0 0 ${judged.length} 1`);
  const end = `${judged.length},${1 - (judged.at(-1)?.chance ?? 0)} ${judged.length},1`;
  fill(graph, [shape("polygon", { points: `0,1 0,0.5 ${heights.join(" ")} ${end}` }), ...judged.map(column)]);
}

onChange((view) => {
  const { state } = view;
  bar.hidden = !state.isAnalysing || state.seats.length !== 2;
  lines.hidden = !state.isAnalysing;
  if (state.analysis) {
    bar.style.setProperty("--chance", String(state.analysis.chance));
    bar.title = `${nameOfSeat(view, 0)} can expect to score ${Math.round(100 * state.analysis.chance)}%`;
  }
  bar.classList.toggle("turned", state.settings.flip);
  drawLines(view);
  drawGraph(view);
  part("analysis").hidden = lines.hidden && graph.hasAttribute("hidden");
});
