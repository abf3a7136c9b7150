// The move list, and the box in which a move can be typed.

/** @import {View} from "../types.js" */
import { askWhy, ownMoves, play } from "../board/hand.js";
import { fill, find, hasChanged, make, part } from "../dom.js";
import { complain, dismiss } from "../notice.js";
import { replay } from "../pace.js";
import { attempt, onChange, send, view as latest } from "../table.js";

const MOST_SUGGESTIONS = 400;
const list = part("record");
const typed = find("typed", HTMLInputElement);

/** @param {number} at */
export function goTo(at) {
  replay(false);
  return send("go-to", { at: Math.max(0, at) });
}

/**
 * A row for each round. Of several edits or passes in a row only the last is listed.
 * @param {View} view
 */
function rounds({ stage, state: { record } }) {
  const start = make("button", { value: "0" }, "Start");
  const rows = [make("li", {}, make("span"), make("div", {}, start))];
  let [round, moves] = [0, make("div")];
  record.forEach((entry, index) => {
    if ((entry.text === null || entry.text === "Pass") && record[index + 1]?.text === entry.text) return;
    if (entry.round !== round) {
      [round, moves] = [entry.round, make("div")];
      rows.push(make("li", {}, make("span", {}, String(round)), moves));
    }
    const className = entry.text === null || entry.text === "Pass" || stage.dice.includes(entry.player) ? "minor" : "";
    const title = entry.text === null ? "" : `${stage.players[entry.player]}: ${entry.text}`;
    // A drop begins with its owner's name, which the column has no room for.
    const owner = `${stage.players[entry.player]} `;
    const text = entry.text?.slice(entry.text.startsWith(owner) ? owner.length : 0) ?? "Position edited";
    moves.append(make("button", { value: String(index + 1), className, title, tabIndex: -1 }, text));
  });
  return rows;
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

list.addEventListener("click", ({ target }) => target instanceof HTMLButtonElement && goTo(Number(target.value)));
typed.addEventListener("keydown", (event) => {
  if (event.key === "Enter") void submit();
  if (event.key === "Escape") typed.blur();
});

onChange((view, before) => {
  if (view === before) return;
  const { record, at } = view.state;
  if (hasChanged(list, [view.key, record])) fill(list, rounds(view));
  const buttons = [...list.querySelectorAll("button")];
  const current = buttons.findLast((button) => Number(button.value) <= at);
  for (const button of buttons) {
    button.ariaCurrent = button === current ? "step" : null;
    button.classList.toggle("undone", Number(button.value) > at);
  }
  // `scrollIntoView` would also scroll the page, and on a phone take the board away.
  if (current) list.scrollTop = current.offsetTop - list.clientHeight / 2;
  fill(
    part("legal"),
    ownMoves(view)
      .slice(0, MOST_SUGGESTIONS)
      .map((move) => new Option(move.text)),
  );
});
