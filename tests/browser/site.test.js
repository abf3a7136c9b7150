// The static site, from a server that has nothing but its files.

import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";

import { launch, TARGET, temporaryFolder, visit, zrf } from "./support.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** Serves a copy of the site below a folder, as file hosts do. */
async function host(t) {
  const [folder, fetched] = [temporaryFolder(), new Map()];
  cpSync(join(TARGET, "site-files"), join(folder, "games"), { recursive: true });
  const server = createServer((request, response) => {
    const file = join(folder, new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html"));
    if (!existsSync(file)) return response.writeHead(404).end();
    fetched.set(file, readFileSync(file));
    response
      .writeHead(200, { "Content-Type": TYPES[extname(file)] ?? "application/octet-stream" })
      .end(fetched.get(file));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  t.after(stop);
  return { url: `http://127.0.0.1:${server.address().port}/games/`, folder: join(folder, "games"), fetched, stop };
}

async function choose(player, name) {
  await player.page.locator(".game", { has: player.page.locator(`small:text-is("${name}")`) }).click();
  await player.page.waitForSelector("body[data-screen=table]");
}

test("chess is played within 3 MB, and then offline with the game kept, and a maze is solved", async (t) => {
  const site = await host(t);
  const player = await visit(t, browser, site.url);
  await choose(player, "chess");
  await player.page.keyboard.press("Escape");
  await player.move("e2", "e4");
  await player.sees("#headline", "White to move");
  const size = [...site.fetched.values()].reduce((sum, bytes) => sum + gzipSync(bytes).length, 0);
  t.diagnostic(`${size} bytes`);
  assert.ok(size < 3e6);

  site.stop();
  await player.page.reload();
  await player.sees("#headline", "White to move");
  assert.equal((await player.record()).length, 2);
  await player.page.click(".brand");
  await choose(player, "a-maze");
  await player.press("Show the solution");
  await player.sees("#headline", "Solved!");
});

test("a package beside the site opens by its name", async (t) => {
  const site = await host(t);
  assert.equal(zrf("pack", "examples/hexapawn.zrf", "-o", join(site.folder, "mine.zip")).status, 0);
  const player = await visit(t, browser, `${site.url}?game=mine.zip`);
  await player.sees("#title", "Hexapawn");
  await player.page.waitForFunction(() => document.querySelector("#pieces img")?.naturalWidth > 0);
});

test("rules are edited beside the board, and shared with the game in a link", async (t) => {
  const site = await host(t);
  const player = await visit(t, browser, site.url);
  const { page } = player;
  await page.getByLabel("Write a game").selectOption("hexapawn.zrf");
  await page.waitForSelector("#setup[open]");
  await page.keyboard.press("Escape");
  await player.move("b1", "b2");
  const type = async (text) => {
    await page.click(".cm-content");
    await page.keyboard.press("Control+A");
    await page.keyboard.insertText(text);
  };
  const rules = readFileSync("examples/hexapawn.zrf", "utf8");
  await type(rules.replace("(title", "(titel"));
  await player.sees("#errors", "titel");
  await page.waitForSelector(".cm-lint-marker-error", { state: "attached" });
  await type(rules.replace('"Hexapawn"', '"My pawns"'));
  await player.sees("#title", "My pawns");

  const [question] = await Promise.all([page.waitForEvent("dialog"), player.press("Share")]);
  const friend = await visit(t, browser, question.defaultValue());
  await friend.sees("#title", "My pawns");
  assert.match((await friend.record())[0], /b1 - b2/);
});
