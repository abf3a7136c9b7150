// The move list, and the box in which a move can be typed.

/** @import {Step, View} from "../types.js" */
import { askWhy, ownMoves, play } from "../board/hand.js";
import { fill, find, hasChanged, make, part } from "../dom.js";
import { complain, dismiss } from "../notice.js";
import { replay } from "../pace.js";
import { attempt, onChange, send, stepOnShow, view as latest } from "../table.js";

const MOST_SUGGESTIONS = 400;
/** By their numbers in PGN. */
const GLYPHS = ["", "!", "?", "!!", "??", "!?", "?!"];
/** Variations within variations that are indented further. */
const DEEPEST = 4;
/** More throws than this before the first move set the board up, and are listed as one step. */
const MOST_THROWS = 3;

const comment = find("comment", HTMLInputElement);
const list = part("record");
const typed = find("typed", HTMLInputElement);

/** @param {number} at */
export function goTo(at) {
  replay(false);
  return send("go-to", { at });
}

/**
 * @param {View} view
 * @param {Step} step
 */
function elements({ stage }, step) {
  const player = stage.players[step.player];
  const className = step.text === null || step.isPass || stage.dice.includes(step.player) ? "minor" : "";
  // A drop begins with its owner's name, which its column says already.
  const text = step.text?.slice(step.text.startsWith(`${player} `) ? player.length + 1 : 0) ?? "Position edited";
  const sign = step.review?.sign ?? step.glyphs.map((glyph) => GLYPHS[glyph] ?? "").join("");
  const title = step.review?.sign
    ? `${step.review.better} was better`
    : step.text === null
      ? ""
      : `${player}: ${step.text}`;
  const button = make(
    "button",
    { value: String(step.id), className, title, tabIndex: -1 },
    text,
    sign && make("em", {}, sign),
  );
  return step.comment ? [button, make("q", {}, step.comment)] : [button];
}

/**
 * The steps from one on, as its line goes. Of several edits or passes in a row only the last is listed.
 * @param {View} view
 * @param {number | undefined} first
 */
function line({ steps }, first) {
  const all = [];
  for (let step = steps.get(first ?? -1); step; step = steps.get(step.children[0])) all.push(step);
  const isRepeated = (/** @type {Step} */ step, /** @type {Step | undefined} */ next) =>
    (step.text === null || step.isPass) && next?.text === step.text && steps.get(step.parent)?.children.length === 1;
  return all.filter((step, index, steps) => !isRepeated(step, steps[index + 1]) || (step.isPass && !steps[index + 2]));
}

/**
 * The lines that could have been played in place of a step.
 * @param {View} view
 * @param {Step} step
 * @param {number} depth
 * @returns {HTMLElement[]}
 */
function variations(view, step, depth) {
  const [main, ...others] = view.steps.get(step.parent)?.children ?? [];
  const shown = (/** @type {Step} */ later) => [...elements(view, later), ...variations(view, later, depth + 1)];
  const className = depth < DEEPEST ? "variation" : "";
  return main === step.id ? others.map((id) => make("p", { className }, ...line(view, id).flatMap(shown))) : [];
}

/**
 * A row for each round, with a column for each player. Dice go with whoever moves next.
 * @param {View} view
 */
function rounds(view) {
  const { contestants, dice } = view.stage;
  const [start] = view.state.record;
  const opening = make(
    "div",
    {},
    make("button", { value: "0" }, "Start"),
    start.comment && make("q", {}, start.comment),
  );
  const rows = [make("li", {}, make("span"), opening)];
  const steps = line(view, start.children[0]);
  const throws = [...steps, undefined].findIndex((step) => !step || !dice.includes(step.player));
  if (throws > MOST_THROWS && steps.slice(1, throws).every((step) => variations(view, step, 0).length === 0)) {
    const deal = steps.splice(0, throws);
    opening.append(make("button", { value: String(deal.at(-1)?.id), className: "minor", tabIndex: -1 }, "Set-up"));
    rows[0].append(...variations(view, deal[0], 0));
  }
  let [round, column, cells] = [0, 0, /** @type {HTMLElement[]} */ ([])];
  steps.forEach((step, index) => {
    const mover = contestants.includes(step.player)
      ? step
      : steps.slice(index, index + 9).find((it) => contestants.includes(it.player));
    const own = mover
      ? contestants.indexOf(mover.player)
      : step.round === round
        ? Math.min(column + 1, cells.length - 1)
        : 0;
    const itsRound = (mover ?? step).round;
    if (itsRound !== round || own < column) {
      cells = Array.from({ length: Math.max(1, contestants.length) }, () => make("div"));
      rows.push(make("li", {}, make("span", {}, itsRound === round ? "" : String(itsRound)), ...cells));
    }
    [round, column] = [itsRound, Math.max(0, own)];
    cells[column].append(...elements(view, step));
    rows.at(-1)?.append(...variations(view, step, 0));
  });
  return rows;
}

/**
 * The steps that lead to the one on show.
 * @param {View} view
 */
function wayHere(view) {
  const way = [stepOnShow(view)];
  while (way[0].id !== 0) way.unshift(/** @type {Step} */ (view.steps.get(way[0].parent)));
  return way;
}

async function submit() {
  const [view, text] = [latest, typed.value.trim()];
  if (!view || !text || view.state.next !== "person") return;
  const listed = view.state.moves.filter((move) => move.text === text);
  try {
    dismiss();
    await (listed.length > 0 ? play(view, listed) : attempt("type", { text }));
    typed.value = "";
  } catch (error) {
    await askWhy(view, { kind: "text", text }).catch(() => complain(error));
  }
}

list.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("button");
  if (button) void goTo(Number(button.value));
});
comment.onchange = () => send("comment", { at: latest?.state.at, text: comment.value.trim() });
for (const command of ["promote", "delete"]) part(command).onclick = () => send(command, { at: latest?.state.at });
typed.addEventListener("keydown", (event) => {
  if (event.key === "Enter") void submit();
  if (event.key === "Escape") typed.blur();
});

onChange((view, before) => {
  if (view === before) return;
  const { record, at } = view.state;
  if (hasChanged(list, [view.key, record])) fill(list, rounds(view));
  list.style.setProperty("--columns", String(Math.max(1, view.stage.contestants.length)));
  const way = wayHere(view);
  const [played, buttons] = [new Set(way.map((step) => String(step.id))), [...list.querySelectorAll("button")]];
  const current =
    buttons.find((button) => button.value === String(at)) ?? buttons.findLast((button) => played.has(button.value));
  for (const button of buttons) {
    button.ariaCurrent = button === current ? "step" : null;
    button.classList.toggle("undone", !played.has(button.value));
  }
  part("annotate").hidden = !view.state.isAnalysing;
  part("promote").hidden = way.every((step, index) => index === 0 || way[index - 1].children[0] === step.id);
  part("delete").hidden = at === 0;
  if (hasChanged(comment, [view.key, at, stepOnShow(view).comment])) comment.value = stepOnShow(view).comment;
  // `scrollIntoView` would also scroll the page, and on a phone take the board away.
  if (current) list.scrollTop = current.offsetTop - list.clientHeight / 2;
  fill(
    part("legal"),
    ownMoves(view)
      .slice(0, MOST_SUGGESTIONS)
      .map((move) => new Option(move.text)),
  );
});
