// The row of tools, and the keys that stand for buttons.

import { hold } from "../board/hand.js";
import { find, part } from "../dom.js";
import { activity, isAtEnd, replay, search } from "../pace.js";
import { onChange, send, set, view } from "../table.js";
import { goTo } from "./record.js";
import { showPane } from "./tabs.js";

/** @type {Record<string, string | undefined>} */
const BUTTONS = { u: "undo", r: "redo", h: "hint", f: "flip", e: "edit", m: "mute" };
const tool = (/** @type {string} */ id) => find(id, HTMLButtonElement);

for (const command of ["undo", "redo"]) {
  tool(command).onclick = () => {
    replay(false);
    return send(command);
  };
}
tool("hint").onclick = () => search("hint");
tool("solve").onclick = () => search("solve");
tool("flip").onclick = () => set({ flip: !view?.state.settings.flip });
tool("edit").onclick = () => send("editing", { on: !view?.state.editing });

onChange(({ stage, state }) => {
  tool("undo").disabled = state.at === 0;
  tool("redo").disabled = isAtEnd(state);
  tool("hint").disabled = tool("solve").disabled = state.next !== "person" || Boolean(activity.search || state.editing);
  tool("flip").disabled = !stage.options.canFlip;
  tool("edit").ariaPressed = String(state.editing !== null);
});

/**
 * @param {KeyboardEvent} event
 * @returns {(() => unknown) | undefined}
 */
function actionOf({ key, ctrlKey, metaKey, shiftKey, altKey, target }) {
  const now = view;
  if (!now || altKey || (target instanceof Element && target.closest("input, select, textarea, dialog"))) return;
  if (ctrlKey || metaKey) return key.toLowerCase() === "z" ? () => tool(shiftKey ? "redo" : "undo").click() : undefined;
  const button = BUTTONS[key.toLowerCase()];
  if (button) return () => tool(button).click();
  const main = part("offers").querySelector(".main");
  if (key === " " && main instanceof HTMLElement && !(target instanceof Element && target.closest("button, summary")))
    return () => main.click();
  return {
    ArrowLeft: () => goTo(now.state.at - 1),
    ArrowRight: () => isAtEnd(now.state) || goTo(now.state.at + 1),
    Escape: () => hold(now, null),
    "/": () => {
      showPane("moves-pane");
      part("typed").focus();
    },
  }[key];
}

addEventListener("keydown", (event) => {
  const action = event.defaultPrevented ? undefined : actionOf(event);
  if (action) event.preventDefault();
  action?.();
});
