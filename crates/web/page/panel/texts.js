// The game's own words: its rules, and the help for each piece.

/** @import {PieceType, View} from "../types.js" */
import { pieceUrl } from "../api.js";
import { fill, make, part } from "../dom.js";
import { reportElement } from "../notice.js";
import { onChange } from "../table.js";

/** Pictures beside one type of piece. */
const MOST_OWNERS = 2;

/**
 * Authors broke their lines to fit a window of 1999, so a break within a sentence is ignored.
 * @param {string} text
 */
const paragraphs = (text) =>
  text
    .split(/(?<=[.!?:])\n+|\n+(?![a-z\n])/)
    .filter(Boolean)
    .map((line) => make("p", {}, line));

/** @param {View} view */
function rules({ stage }) {
  const section = (/** @type {string} */ heading, /** @type {string} */ text) =>
    text ? [make("h3", {}, heading), ...paragraphs(text)] : [];
  const count = stage.warnings.length;
  const summary = make("summary", {}, `${count} warning${count === 1 ? "" : "s"} about this game’s files`);
  return [
    ...paragraphs(stage.description || "This game has no description."),
    ...section("Strategy", stage.strategy),
    ...section("History", stage.history),
    count > 0 && make("details", {}, summary, ...stage.warnings.map(reportElement)),
  ];
}

/**
 * @param {View} view
 * @param {PieceType} type
 * @param {number} piece
 */
function pieceHelp(view, { name, help, description, owners, isDummy }, piece) {
  if (isDummy || owners.length === 0) return null;
  const picture = (/** @type {number} */ owner) =>
    make("img", { className: "figure", loading: "lazy", src: pieceUrl(view, { owner, piece }), alt: "" });
  const words = make(
    "div",
    {},
    make("strong", {}, name),
    ...paragraphs(help),
    ...(description === help ? [] : paragraphs(description)),
  );
  return make("div", { className: "piece-help" }, make("div", {}, ...owners.slice(0, MOST_OWNERS).map(picture)), words);
}

onChange((view, before) => {
  if (before?.stage.edition === view.stage.edition) return;
  fill(part("rules-pane"), rules(view));
  const pieces = view.stage.pieces.flatMap((type, piece) => pieceHelp(view, type, piece) ?? []);
  fill(part("pieces-pane"), pieces.length > 0 ? pieces : paragraphs("This game has no pieces to describe."));
});
