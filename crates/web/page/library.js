// The games to choose from, and files that the user hands over.

/** @import {Library, Listed, Opened} from "./types.js" */
import { get, post } from "./api.js";
import { fill, find, make, part } from "./dom.js";
import { complain, remark } from "./notice.js";
import { askForSetup } from "./panel/setup.js";
import { goToTable } from "./table.js";

const KINDS = [
  "Chess and its relatives",
  "Moving and capturing",
  "Placing pieces",
  "Dice and hidden information",
  "Puzzles",
];
/** Kept games that are shown until all are asked for. */
const LATEST = 6;
const MOST_MEGABYTES = 128;

const shelves = part("shelves");
const search = find("search", HTMLInputElement);
const files = find("files", HTMLInputElement);
/** The games in a file that has several, and no screen of its own to choose among them. @type {Listed[]} */
let choices = [];

/** @param {string} key */
async function open(key) {
  /** @type {Opened} */
  const opened = await post(`games/${key}`);
  if ("table" in opened) {
    askForSetup();
    goToTable(opened.table);
    return;
  }
  choices = opened.games;
  if (location.hash === "#package") await showLibrary(true);
  location.hash = "package";
}

/**
 * @param {Listed} game
 * @param {boolean} isKept Its `source` is then the key of its table.
 */
function card({ key, title, words, source }, isKept = false) {
  const picture = make("img", { loading: "lazy", src: `api/games/${key}/picture`, alt: "" });
  picture.onerror = () => picture.replaceWith(make("span", {}, "?"));
  const onclick = () => (isKept ? goToTable(source) : open(key).catch(complain));
  const thumbnail = make("div", { className: "thumbnail" }, picture);
  const button = make(
    "button",
    { className: "game", onclick },
    thumbnail,
    make("strong", {}, title),
    make("small", {}, isKept ? words : source),
  );
  button.dataset.words = [title, words, source].join("\n").toLowerCase();
  return button;
}

/** @param {Listed[]} games */
function keptShelf(games) {
  const section = shelf(
    "Your games so far",
    games.map((game) => card(game, true)),
  );
  if (section && games.length > LATEST) {
    section.className = "latest";
    section.append(make("button", { onclick: () => (section.className = "") }, `Show all ${games.length}`));
  }
  return section;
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
    fill(shelves, [
      shelf(
        "In this file",
        choices.map((game) => card(game)),
      ),
    ]);
  } else {
    /** @type {Library} */
    const { kept, own, builtIn } = await get("games");
    fill(shelves, [
      keptShelf(kept),
      shelf(
        "Your files",
        own.map((game) => card(game)),
      ),
      ...KINDS.map((kind) =>
        shelf(
          kind,
          builtIn.filter((game) => game.kind === kind).map((game) => card(game)),
        ),
      ),
    ]);
  }
  filter();
}

function filter() {
  const wanted = search.value.toLowerCase().split(/\s+/);
  shelves.classList.toggle("searched", search.value !== "");
  for (const game of shelves.querySelectorAll(".game")) {
    game.toggleAttribute("hidden", !wanted.every((word) => game.getAttribute("data-words")?.includes(word)));
  }
}

/**
 * Keeps them all, and opens the saved game if there is one, since the rest may be what it needs.
 * @param {File[]} chosen
 */
export async function openFiles(chosen) {
  const rank = (/** @type {File} */ file) =>
    ["zrf", "zip", "zsg", "pgn", "pdn", "sgf", "kif", "ifu"].indexOf(file.name.slice(-3).toLowerCase());
  // The server would hang up on it, and a browser then shows no answer.
  const large = chosen.find((file) => file.size > MOST_MEGABYTES * 2 ** 20);
  if (large) return remark(`${large.name} passes the limit of ${MOST_MEGABYTES} MB for a file.`);
  const batch = Date.now();
  let key = null;
  for (const file of chosen.reverse().sort((a, b) => rank(a) - rank(b))) {
    ({ key } = await post(`files/${batch}/${encodeURIComponent(file.name)}`, file));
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
