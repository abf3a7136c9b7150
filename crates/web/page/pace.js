// What happens with no click: the moves of the computer and the dice, replays, and the next level.

/** @import {View} from "./types.js" */
import { Refusal } from "./api.js";
import { complain } from "./notice.js";
import { preferences } from "./preferences.js";
import { attempt, isHuman, onChange, openSequel, redraw, send, stepOnShow, view } from "./table.js";

/** In milliseconds: long enough to see one move before the next. */
const DELAYS = { computer: 320, chance: 280, throw: 450, pass: 700, skip: 250, replay: 550, level: 2500, analysis: 60 };

/** What the page is busy with, beyond what the state tells. */
export const activity = {
  search: /** @type {"hint" | "solve" | "review" | null} */ (null),
  isReplaying: false,
  isSettingUp: false,
};
let timer = 0;
let planned = "";

/** @param {View} view */
export const isAtEnd = (view) => stepOnShow(view).children.length === 0;

/** @param {View} view */
export const isHalted = ({ state }) =>
  state.isPaused || state.editing !== null || state.isBrowsing || activity.isSettingUp;

/** @param {View} view */
export function hasNextLevel(view) {
  const { stage, state } = view;
  const isWon = state.outcome?.winners.some((player) => isHuman(view, player));
  return stage.options.progressiveLevels && isWon && stage.variant + 1 < stage.variants.length;
}

/** @param {View} view */
export const openNextLevel = ({ stage }) => openSequel("variant", { index: stage.variant + 1 });

export async function advance() {
  try {
    await attempt("advance");
  } catch (error) {
    // A server that comes back will have the move asked for again.
    if (error instanceof Refusal && error.status !== 0) await attempt("pause").catch(() => {});
    complain(error);
  }
}

/** @param {"hint" | "solve" | "review"} task */
export async function search(task) {
  if (activity.search) return;
  activity.search = task;
  redraw();
  const key = view?.key;
  await send("search", { task });
  if (view?.key !== key) return;
  activity.search = null;
  redraw();
}

/** @param {boolean} isOn */
export function replay(isOn) {
  activity.isReplaying = isOn;
  redraw();
}

/**
 * @param {View} now
 * @param {View | null} before
 * @returns {[keyof typeof DELAYS, () => unknown] | null}
 */
function nextEvent(now, before) {
  const { state } = now;
  if (activity.isReplaying) return ["replay", () => send("go-to", { at: stepOnShow(now).children[0] })];
  const isFreshWin = before && !before.state.outcome && state.record.length > before.state.record.length;
  if (isFreshWin && !state.editing && hasNextLevel(now)) return ["level", () => openNextLevel(now)];
  if (state.isAnalysing && state.next === "person" && !state.editing && !activity.search)
    return state.analysis ? null : ["analysis", () => attempt("search", { task: "analyse" }).catch(complain)];
  if (isHalted(now) || state.next === "person" || state.next === "nothing" || state.next === "other") return null;
  if (state.next === "pass" && !isHuman(now, state.actor)) return ["skip", advance];
  return state.next === "throw" && !preferences.rollsDice ? null : [state.next, advance];
}

onChange((now, before) => {
  if (!before) activity.search = null;
  if (!before || isAtEnd(now) || now.state.editing) activity.isReplaying = false;
  const occasion = [
    now.key,
    now.state.moment,
    activity.isReplaying,
    activity.isSettingUp,
    activity.search,
    preferences.rollsDice,
  ].join();
  if (before && occasion === planned) return;
  planned = occasion;
  clearTimeout(timer);
  const event = nextEvent(now, before);
  if (event) timer = setTimeout(() => view?.key === now.key && event[1](), DELAYS[event[0]]);
});
