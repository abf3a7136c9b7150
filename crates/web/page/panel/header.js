// The title, the variants, and the buttons beside them.

import { request } from "../api.js";
import { fill, find, icon, make, offer, part } from "../dom.js";
import { complain } from "../notice.js";
import { prefer, preferences } from "../preferences.js";
import { onChange, openSequel, view } from "../table.js";

const variant = find("variant", HTMLSelectElement);
const mute = part("mute");

async function save() {
  if (!view) return;
  const { key, stage } = view;
  const href = URL.createObjectURL(await (await request(`tables/${key}/saved`)).blob());
  make("a", { href, download: `${stage.fileStem}.zsg` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function showMute() {
  mute.ariaPressed = String(preferences.isMuted);
  fill(mute, [icon(preferences.isMuted ? "muted" : "sound")]);
}

variant.onchange = () => openSequel("variant", { index: variant.selectedIndex });
part("again").onclick = () => openSequel("again");
part("save").onclick = () => save().catch(complain);
mute.onclick = () => {
  prefer("isMuted", !preferences.isMuted);
  showMute();
};
showMute();

onChange(({ stage }) => {
  const title = stage.title.trim() || stage.fileStem;
  document.title = `${title} · zrf`;
  part("title").textContent = title;
  offer(variant, stage.variants, stage.variant);
  variant.hidden = stage.variants.length < 2;
  document.body.classList.toggle("selecting", stage.isSelectionScreen);
});
