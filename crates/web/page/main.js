// Shows the library or a table, as the address says.

import "./pace.js";
import "./sound.js";
import "./board/scene.js";
import "./board/marks.js";
import "./board/pointer.js";
import "./board/cursor.js";
import "./board/premove.js";
import "./panel/analysis.js";
import "./panel/clocks.js";
import "./panel/editor.js";
import "./panel/header.js";
import "./panel/links.js";
import "./panel/offers.js";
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

const TABLE = "#game/";

/** @param {boolean} wantsPackage */
async function goToLibrary(wantsPackage) {
  leave();
  document.title = "zrf";
  await showLibrary(wantsPackage);
  if (!location.hash.startsWith(TABLE)) document.body.dataset.screen = "library";
}

async function route() {
  if (!location.hash) {
    const { table } = await get("first");
    history.replaceState(null, "", table ? TABLE + encodeURIComponent(table) : "#games");
  }
  const { hash } = location;
  dismiss();
  if (!hash.startsWith(TABLE)) return goToLibrary(hash === "#package");
  try {
    await enter(hash.slice(TABLE.length));
    if (location.hash !== hash) return;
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
