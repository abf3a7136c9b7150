// The beginning of a game: the side, the opponent, the level and the clock.

/** @import {View} from "../types.js" */
import { find, offer, part } from "../dom.js";
import { activity } from "../pace.js";
import { nameOfSeat, onChange, redraw, send, set, view as latest } from "../table.js";

export const LEVELS = ["Beginner", "Beginner", "Easy", "Easy", "Fair", "Fair", "Strong", "Strong", "Expert", "Best"];

const dialog = find("setup", HTMLDialogElement);
const [side, rival, level, clock] = ["side", "rival", "level", "clock"].map((name) =>
  find(`setup-${name}`, HTMLSelectElement),
);
let isWanted = false;

/** Has the next table begin with the dialog, if it is a new game for several. */
export function askForSetup() {
  isWanted = true;
}

/** @param {View} view */
async function begin({ state: { seats } }) {
  const own = side.selectedIndex < seats.length ? side.selectedIndex : Math.floor(Math.random() * seats.length);
  await send("time", { control: clock.value ? clock.value.split("+").map(Number) : null });
  await set({ level: level.selectedIndex + 1 });
  await send("seat", { seats: seats.map((_, seat) => (seat === own ? "person" : rival.value)) });
}

function close() {
  dialog.close();
  activity.isSettingUp = false;
  redraw();
}

const showLevel = () => (part("setup-level-row").hidden = rival.value !== "computer");
rival.onchange = showLevel;
dialog.oncancel = close;
part("setup-start").onclick = () => latest && begin(latest).finally(close);
addEventListener("hashchange", close);

onChange((view, before) => {
  if (before || !isWanted) return;
  isWanted = false;
  const { stage, state } = view;
  if (state.seats.length < 2 || state.record.length > 1 || stage.isSelectionScreen) return;
  offer(side, [...state.seats.map((_, seat) => nameOfSeat(view, seat)), "Drawn by lot"], state.own[0] ?? 0);
  offer(
    level,
    LEVELS.map((name, index) => `${index + 1} · ${name}`),
    state.settings.level - 1,
  );
  part("setup-guest").hidden = !state.guestsUrl;
  rival.value = state.seats.find((_, seat) => seat !== state.own[0]) ?? "computer";
  clock.value = state.clocks ? `${state.clocks.base / 1000}+${state.clocks.increment / 1000}` : "";
  showLevel();
  activity.isSettingUp = true;
  dialog.showModal();
  redraw();
});
