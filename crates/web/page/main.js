// Shows the library or a table, as the address says.

import "./pace.js";
import "./sound.js";
import "./board/scene.js";
import "./board/marks.js";
import "./board/pointer.js";
import "./board/cursor.js";
import "./panel/editor.js";
import "./panel/header.js";
import "./panel/players.js";
import "./panel/record.js";
import "./panel/settings.js";
import "./panel/status.js";
import "./panel/tabs.js";
import "./panel/texts.js";
import "./panel/tools.js";
import { get } from "./api.js";
import { showLibrary } from "./library.js";
import { complain, dismiss } from "./notice.js";
import { enter, leave } from "./table.js";

/** @param {boolean} wantsPackage */
async function goToLibrary(wantsPackage) {
  leave();
  document.title = "zrf";
  await showLibrary(wantsPackage);
  if (!location.hash.match(/^#[0-9a-f]+$/)) document.body.dataset.screen = "library";
}

async function route() {
  if (!location.hash) history.replaceState(null, "", `#${(await get("first")).table ?? "games"}`);
  const key = location.hash.slice(1);
  dismiss();
  if (!key.match(/^[0-9a-f]+$/)) return goToLibrary(key === "package");
  try {
    await enter(key);
    if (location.hash !== `#${key}`) return;
    document.body.dataset.screen = "table";
    scrollTo(0, 0);
  } catch (error) {
    history.replaceState(null, "", "#games");
    complain(error);
    await goToLibrary(false);
  }
}

addEventListener("hashchange", () => route().catch(complain));
route().catch(complain);
