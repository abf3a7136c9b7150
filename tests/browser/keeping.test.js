// Nothing is lost.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { dice, launch, playing, serve } from "./support.js";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

async function download(player) {
  const [saved] = await Promise.all([player.page.waitForEvent("download"), player.press("Save")]);
  return file(saved.suggestedFilename(), readFileSync(await saved.path()));
}

async function open(player, chosen) {
  const before = player.page.url();
  await player.page.setInputFiles("#files", chosen);
  await player.page.waitForURL((url) => url.href !== before);
  await player.page.reload();
  await player.page.waitForSelector("body[data-screen=table]");
}

test("later moves and the seats are saved with an earlier position", async (t) => {
  const player = await playing(t, browser, ["chess", "--moves", "e4 e5 Nf3"]);
  await player.change(() => player.page.click('#record [value="1"]'));
  await open(player, await download(player));
  const { record, at, seats } = await player.state();
  assert.deepEqual(
    [record.map((step) => step.text), at, seats],
    [[null, "e4", "e5", "Nf3"], 1, ["computer", "person"]],
  );
});

test("the page goes on after a restart, and lists the game with its picture", async (t) => {
  const player = await playing(t, browser, ["tic-tac-toe"]);
  await player.seat("O", "person");
  await player.move("b2");
  await player.server.killAndRestart();
  await player.page.waitForResponse(/pulse/);
  await player.page.waitForResponse(/tables\/[^/]+$/);
  await player.move("a1");
  await player.page.click(".brand");
  await player.sees("#shelves section", /Your games so far.*2 moves/);
  await player.page.waitForFunction(() => document.querySelector(".thumbnail img").naturalWidth > 0);
});

test("two files of one name are two games", async (t) => {
  const player = await playing(t, browser, []);
  await open(player, file("a.zrf", '(game (title "First") (extends "tic-tac-toe"))'));
  await player.move("b2");
  const first = player.page.url();
  await open(player, file("a.zrf", '(game (title "Second") (extends "chess"))'));
  await player.server.killAndRestart();
  await player.page.goto(first);
  await player.sees("#title", "First");
  await player.page.setInputFiles("#files", file("b.zrf", '(include "missing.inc")'));
  await player.sees("#notice", "missing.inc");
  assert.doesNotMatch(await player.page.textContent("#notice"), /opened/);
});

test("a PGN opens with its comments and variations, which can be promoted and deleted", async (t) => {
  const player = await playing(t, browser, []);
  await open(player, file("a.pgn", "1. e4 {best by test} e5 (1... c5) 2. Nf3 *"));
  await player.sees("#record q", "best by test");
  await player.press("Analyse");
  await player.page.waitForSelector("#high-marks .arrow");
  await player.change(() => player.page.click("#record .variation button"));
  await player.press("Make main line");
  await player.sees("#record .variation", "e5");
  await player.change(() => player.press("Delete"));
  assert.deepEqual(
    (await player.state()).record.map((step) => step.text),
    [null, "e4", "e5", "Nf3"],
  );
});

test("a file of several games lets one be chosen", async (t) => {
  const player = await playing(t, browser, []);
  const games = '[White "Ann"]\n\n1. e4 *\n\n[White "Bo"]\n[Black "Cy"]\n[Result "1-0"]\n\n1. d4 d5 1-0\n';
  await player.page.setInputFiles("#files", file("two.pgn", games));
  await player.page.getByRole("button", { name: "Bo – Cy 1-0" }).click();
  await player.sees("#record", "d5");
  assert.deepEqual(await player.record(), ["d4", "d5"]);
});

test("fifty kills lose no move that was shown", async (t) => {
  const [server, random] = [await serve("go", "--variant", "2"), dice(7)];
  t.after(server.stop);
  const ask = async (path, order) =>
    (await fetch(`${server.url}api/${path}`, order && { method: "POST", body: JSON.stringify(order) })).json();
  const table = `tables/${(await ask("first")).table}`;
  await ask(table, { do: "seat", seats: ["person", "person"] });
  let shown = await ask(table);
  const playOn = async () => {
    const order = {
      do: shown.moves.length > 0 ? "play" : "undo",
      moment: shown.moment,
      index: random(shown.moves.length),
    };
    shown = await ask(table, order);
  };
  const texts = ({ record }) => record.map((step) => step.text);
  await playOn();
  for (let kills = 0; kills < 50; kills++) {
    let isKilled = false;
    const restarted = sleep(random(40)).then(() => {
      isKilled = true;
      return server.killAndRestart();
    });
    while (!isKilled) await playOn().catch(() => {});
    await restarted;
    const found = await ask(table);
    assert.deepEqual(texts(found).slice(0, shown.record.length), texts(shown));
    shown = found;
  }
  assert.ok(shown.record.length > 20);
});
