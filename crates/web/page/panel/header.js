// The title, the variants, and the buttons beside them.

import { request } from "../api.js";
import { fill, find, icon, make, offer, part } from "../dom.js";
import { complain } from "../notice.js";
import { prefer, preferences } from "../preferences.js";
import { onChange, openSequel, view } from "../table.js";
import { askForSetup } from "./setup.js";

const variant = find("variant", HTMLSelectElement);
const mute = part("mute");

/** @param {string} ending */
async function save(ending) {
  if (!view) return;
  const { key, stage } = view;
  const href = URL.createObjectURL(await (await request(`tables/${key}/saved/${ending}`)).blob());
  make("a", { href, download: `${stage.fileStem}.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function showMute() {
  mute.ariaPressed = String(preferences.isMuted);
  fill(mute, [icon(preferences.isMuted ? "muted" : "sound")]);
}

variant.onchange = () => openSequel("variant", { index: variant.selectedIndex });
part("again").onclick = () => {
  askForSetup();
  return openSequel("again");
};
part("save").onclick = () => save(find("format", HTMLSelectElement).value).catch(complain);
mute.onclick = () => {
  prefer("isMuted", !preferences.isMuted);
  showMute();
};
showMute();

onChange(({ stage, state }) => {
  const format = find("format", HTMLSelectElement);
  offer(format, stage.formats, Math.max(0, stage.formats.indexOf(format.value)));
  document.body.classList.toggle("guest", !state.isHost);
  const title = stage.title.trim() || stage.fileStem;
  document.title = `${title} · zrf`;
  part("title").textContent = title;
  offer(variant, stage.variants, stage.variant);
  variant.hidden = stage.variants.length < 2 || !state.isHost;
  document.body.classList.toggle("selecting", stage.isSelectionScreen);
});
