// The row of tools, and the keys that stand for buttons.

import { hold } from "../board/hand.js";
import { find, part } from "../dom.js";
import { activity, isAtEnd, replay, search } from "../pace.js";
import { onChange, send, set, stepOnShow, view } from "../table.js";
import { goTo } from "./record.js";
import { showPane } from "./tabs.js";

/** @type {Record<string, string | undefined>} */
const BUTTONS = { u: "undo", r: "redo", h: "hint", f: "flip", e: "edit", a: "analyse", m: "mute" };
const tool = (/** @type {string} */ id) => find(id, HTMLButtonElement);

for (const command of ["undo", "redo"]) {
  tool(command).onclick = () => {
    replay(false);
    return view?.state.isMatch ? send("agree", { wish: "takeback" }) : send(command);
  };
}
tool("hint").onclick = () => search("hint");
tool("solve").onclick = () => search("solve");
tool("flip").onclick = () => set({ flip: !view?.state.settings.flip });
tool("edit").onclick = () => send("editing", { on: !view?.state.editing });

tool("analyse").onclick = () => send("analysing", { on: !view?.state.isAnalysing });

onChange((now) => {
  const { stage, state } = now;
  const isFree = state.isHost && !state.isMatch;
  tool("undo").disabled = state.at === 0 || (!isFree && (!state.isMatch || state.own.length === 0));
  tool("redo").disabled = isAtEnd(now) || !isFree;
  tool("hint").disabled = tool("solve").disabled =
    !isFree || state.next !== "person" || Boolean(activity.search || state.editing);
  tool("edit").disabled = tool("analyse").disabled = !isFree;
  tool("analyse").ariaPressed = String(state.isAnalysing);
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
    ArrowLeft: () => goTo(stepOnShow(now).parent),
    ArrowRight: () => isAtEnd(now) || goTo(stepOnShow(now).children[0]),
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
