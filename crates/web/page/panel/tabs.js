// Which of the moves, the rules, the pieces and the settings is on show.

import { part } from "../dom.js";
import { onChange } from "../table.js";

const tabs = [...part("tabs").querySelectorAll("button")];
let isUsersChoice = false;

/** @param {string | null} pane */
export function showPane(pane) {
  for (const tab of tabs) {
    const own = tab.getAttribute("aria-controls") ?? "";
    tab.ariaSelected = String(own === pane);
    part(own).hidden = own !== pane;
  }
}

for (const tab of tabs) {
  tab.onclick = () => {
    isUsersChoice = true;
    showPane(tab.getAttribute("aria-controls"));
  };
}

// A new game opens on its rules, and turns to its moves once there are some.
onChange(({ stage, state }, before) => {
  if (!before) isUsersChoice = false;
  if (isUsersChoice || before?.state.record.length === state.record.length) return;
  const hasMoves = state.record.some((entry) => entry.id > 0 && !stage.dice.includes(entry.player));
  showPane(
    (stage.options.showMovesList ?? (hasMoves || !stage.description)) && !stage.isSelectionScreen
      ? "moves-pane"
      : "rules-pane",
  );
});
