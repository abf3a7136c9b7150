// The pane of settings. Some belong to the table, and the rest to the browser.

import { find, offer, part } from "../dom.js";
import { prefer, preferences } from "../preferences.js";
import { onChange, redraw, set } from "../table.js";

const seconds = find("seconds", HTMLSelectElement);
const pieceSet = find("set", HTMLSelectElement);
const coordinates = find("coordinates", HTMLInputElement);

seconds.onchange = () => set({ seconds: Number(seconds.value) });
pieceSet.onchange = () => set({ set: pieceSet.selectedIndex });
coordinates.onchange = () => set({ coordinates: coordinates.checked });

for (const name of /** @type {const} */ (["showsMoves", "showsGoals", "smartMoves", "rollsDice"])) {
  const box = find(name, HTMLInputElement);
  box.onchange = () => {
    prefer(name, box.checked);
    redraw();
  };
  onChange(({ stage: { options } }) => {
    const byRules = {
      smartMoves: options.smartMoves,
      showsGoals: options.highlightGoals || null,
      showsMoves: null,
      rollsDice: null,
    }[name];
    box.checked = byRules ?? preferences[name];
    box.disabled = byRules !== null;
    box.title = box.disabled ? "This game’s rules decide" : "";
  });
}

onChange(({ stage, state: { settings } }) => {
  seconds.value = String(settings.seconds);
  coordinates.checked = settings.coordinates;
  offer(pieceSet, stage.sets, settings.set < stage.sets.length ? settings.set : 0);
  part("set-row").hidden = stage.sets.length < 2;
});
