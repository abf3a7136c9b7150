// The note in the corner: an error, or why a move was refused.

/** @import {Explanation, Report, SourceLine} from "./types.js" */
import { Refusal } from "./api.js";
import { fill, icon, make, part } from "./dom.js";

const READING_TIME = 9000;
const notice = part("notice");
let timer = 0;

/** @param {SourceLine[]} lines */
function quoted(lines) {
  return lines.map(({ place, code }) => make("pre", {}, make("span", {}, place), code));
}

/** @param {string} text */
const capitalised = (text) => (text.startsWith("zrf") ? text : text.charAt(0).toUpperCase() + text.slice(1));

/** @param {Report} report */
export function reportElement({ isError, message, hint, source }) {
  const className = `report ${isError ? "error" : "warning"}`;
  const advice = hint && make("p", {}, capitalised(hint));
  return make("div", { className }, make("strong", {}, capitalised(message)), ...quoted(source), advice);
}

/** @param {import("./dom.js").Child[]} content */
function show(content) {
  clearTimeout(timer);
  fill(notice, [
    make("button", { className: "close", ariaLabel: "Close", onclick: dismiss }, icon("close")),
    ...content,
  ]);
  notice.hidden = false;
}

export function dismiss() {
  notice.hidden = true;
}

/** @param {unknown} error */
export function complain(error) {
  if (!(error instanceof Refusal)) throw error;
  show(error.reports.filter((report) => report.isError).map(reportElement));
}

/**
 * Why a click did nothing.
 * @param {string} reason
 * @param {string | null} [advice]
 */
export function remark(reason, advice) {
  explain({ summary: reason, points: advice ? [{ text: advice, plain: advice, source: [], positions: [] }] : [] });
}

/** @param {Explanation} explanation */
export function explain({ summary, points }) {
  const reasons = points.flatMap(({ plain }) => (plain === null ? [] : [make("p", {}, plain)]));
  // What speaks of the rules file waits for whoever asks.
  const source = points.flatMap(({ text, plain, source }) => [
    ...(text === plain ? [] : [make("p", {}, text)]),
    ...quoted(source),
  ]);
  const code = make("details", {}, make("summary", {}, "Where the rules say so"), ...source);
  show([make("strong", {}, summary), ...reasons, source.length > 0 && code]);
  timer = setTimeout(() => code.open || notice.matches(":hover, :focus-within") || dismiss(), READING_TIME);
}
