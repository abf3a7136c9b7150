// The games to choose from, and files that the user hands over.

/** @import {Library, Listed, Opened} from "./types.js" */
import { get, post } from "./api.js";
import { fill, find, make, part } from "./dom.js";
import { complain } from "./notice.js";

const shelves = part("shelves");
const search = find("search", HTMLInputElement);
const files = find("files", HTMLInputElement);
/** The games in a package that has no screen of its own to choose among them. @type {Listed[]} */
let choices = [];

/** @param {string} key */
async function open(key) {
  /** @type {Opened} */
  const opened = await post(`games/${key}`);
  if ("table" in opened) {
    location.hash = opened.table;
    return;
  }
  choices = opened.games;
  if (location.hash === "#package") await showLibrary(true);
  location.hash = "package";
}

/** @param {Listed} game */
function card({ key, title, source }) {
  const picture = make("img", { loading: "lazy", src: `api/games/${key}/picture`, alt: "" });
  picture.onerror = () => picture.replaceWith(make("span", {}, "?"));
  const onclick = () => open(key).catch(complain);
  const thumbnail = make("div", { className: "thumbnail" }, picture);
  return make(
    "button",
    { className: "game", onclick },
    thumbnail,
    make("strong", {}, title),
    make("small", {}, source),
  );
}

/** @param {Library["unfinished"][number]} game */
function bookmark({ table, title, moves }) {
  const count = make("small", {}, `${moves} move${moves === 1 ? "" : "s"}`);
  return make("a", { className: "game unfinished", href: `#${table}` }, make("strong", {}, title), count);
}

/**
 * @param {string} heading
 * @param {HTMLElement[]} games
 */
function shelf(heading, games) {
  const grid = make("div", { className: "shelf" });
  fill(grid, games);
  return games.length > 0 && make("section", {}, make("h2", {}, heading), grid);
}

/** @param {boolean} wantsPackage */
export async function showLibrary(wantsPackage) {
  if (wantsPackage && choices.length > 0) {
    search.value = "";
    fill(shelves, [shelf("In this package", choices.map(card))]);
  } else {
    /** @type {Library} */
    const { unfinished, own, builtIn } = await get("games");
    fill(shelves, [
      shelf("In progress", unfinished.map(bookmark)),
      shelf("Your games", own.map(card)),
      shelf("Built-in games", builtIn.map(card)),
    ]);
  }
  filter();
}

function filter() {
  const wanted = search.value.trim().toLowerCase();
  for (const game of shelves.querySelectorAll(".game")) {
    game.toggleAttribute("hidden", !game.textContent?.toLowerCase().includes(wanted));
  }
}

/**
 * Keeps them all, and opens the saved game if there is one, since the rest may be what it needs.
 * @param {File[]} chosen
 */
async function openFiles(chosen) {
  const rank = (/** @type {File} */ file) => ["zrf", "zip", "zsg"].indexOf(file.name.slice(-3).toLowerCase());
  let key = null;
  for (const file of chosen.reverse().sort((a, b) => rank(a) - rank(b))) {
    ({ key } = await post(`files/${encodeURIComponent(file.name)}`, file));
  }
  if (key) await open(key);
}

search.oninput = filter;
part("open").onclick = () => files.click();
files.onchange = () => {
  openFiles([...(files.files ?? [])]).catch(complain);
  files.value = "";
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  openFiles([...(event.dataTransfer?.files ?? [])]).catch(complain);
};
