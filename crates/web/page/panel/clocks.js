// The clocks. The server keeps the time, and the page counts down between its answers.

import { part } from "../dom.js";
import { onChange, view } from "../table.js";

/** With fewer milliseconds left, tenths of a second are shown. */
const SHORT = 10_000;

let told = 0;

/** @param {number} left */
function written(left) {
  if (left < SHORT) return `0:0${(Math.floor(left / 100) / 10).toFixed(1)}`;
  const seconds = Math.floor(left / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function draw() {
  const clocks = view?.state.clocks;
  part("players")
    .querySelectorAll("time")
    .forEach((face, seat) => {
      face.hidden = !clocks;
      if (!clocks) return;
      const left = Math.max(0, clocks.left[seat] - (clocks.running === seat ? performance.now() - told : 0));
      face.textContent = written(left);
      face.className = left < SHORT ? "short" : clocks.running === seat ? "running" : "";
    });
}

onChange((now, before) => {
  if (now !== before) told = performance.now();
  queueMicrotask(draw);
});
setInterval(draw, 100);
