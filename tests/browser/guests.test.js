// Play between computers, with every one of them on loopback.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { after, before, test } from "node:test";

import { dice, launch, playing, serve, visit } from "./support.js";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

async function listening() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return ["--listen", `127.0.0.1:${port}`];
}

const send = (url, order) => fetch(url, order && { method: "POST", body: JSON.stringify(order) });
const ask = async (url, order) => (await send(url, order)).json();

/** The host, the guest and a watcher. */
async function company(t, args) {
  const host = await playing(t, browser, [...args, ...(await listening())]);
  await host.seat("Black", "guest");
  const join = async (name) => visit(t, browser, await host.page.getByLabel(`Link for ${name}`).inputValue());
  return [host, await join("Black"), await join("watchers")];
}

/** A table of the server with a guest in each seat. Returns the addresses of the table, the seats and the watchers. */
async function invite(server, game) {
  const table = `${server.url}api/tables/${(await ask(`${server.url}api/games/${game}`, {})).table}`;
  const { guestsUrl, links } = await ask(table, { do: "seat", seats: ["guest", "guest"] });
  return [table, ...links.map(({ key }) => `${guestsUrl}api/tables/${key}`)];
}

const keyOf = async (server, name) =>
  (await ask(`${server.url}api/games`)).builtIn.find((game) => game.source === name).key;

test("a timed game goes on through a reload and a restart, and undo needs consent", async (t) => {
  const [host, guest, watcher] = await company(t, ["chess"]);
  await host.page.evaluate(async () => (await import("./table.js")).send("time", { control: [600, 0] }));
  const move = async (player, name, from, to) => {
    await player.sees("#headline", `${name} to move`);
    await player.move(from, to);
  };
  await move(host, "White", "e2", "e4");
  await host.press("Undo");
  await guest.sees("#details", "White asks to take a move back.");
  await host.change(() => guest.press("Accept"));
  await move(host, "White", "f2", "f3");
  await guest.page.reload();
  await move(guest, "Black", "e7", "e5");
  await host.server.killAndRestart();
  await Promise.all([host, guest].map(({ page }) => page.waitForResponse(/tables\/[^/]+$/)));
  await move(host, "White", "g2", "g4");
  await move(guest, "Black", "d8", "h4");
  await watcher.sees("#headline", "Black wins");
  assert.ok((await watcher.state()).clocks.left.every((left) => left > 400_000 && left < 600_000));
});

test("in dark chess nobody is sent what is hidden from them", async (t) => {
  // Two games differ only in moves that Black never sees. So all that Black and the watcher are sent must be the same.
  const server = await serve(...(await listening()));
  t.after(server.stop);
  const heard = [];
  for (const hidden of [
    ["a2-a3", "b2-b3"],
    ["h2-h3", "c2-c3"],
  ]) {
    const [, white, black, watcher] = await invite(server, await keyOf(server, "dark-chess"));
    const all = [];
    for (const [seat, text] of [
      [white, hidden[0]],
      [black, "g8-f6"],
      [white, hidden[1]],
      [black, "f6-g8"],
    ]) {
      assert.equal((await send(seat, { do: "type", text, moment: (await ask(seat)).moment })).status, 200);
      for (const url of [black, watcher])
        all.push(await ask(url), await ask(`${url}/stage`), await ask(`${url}/why`, { kind: "text", text: "a2-a4" }));
    }
    heard.push(JSON.stringify(all).replace(/\d{15,}/g, ""));
  }
  assert.equal(heard[0], heard[1]);
  assert.match(heard[0], /unseen/);
});

test("dark chess is played to its end in two browsers", async (t) => {
  const [host, guest, watcher] = await company(t, ["dark-chess"]);
  for (const [index, move] of ["e2 e4", "f7 f6", "d1 h5", "a7 a6", "h5 e8"].entries()) {
    const [player, name] = index % 2 ? [guest, "Black"] : [host, "White"];
    await player.sees("#headline", `${name} to move`);
    await player.move(...move.split(" "));
  }
  for (const player of [guest, watcher]) await player.sees("#headline", "White wins");
  assert.doesNotMatch((await guest.record()).join(), /e4/);
});

test("a link gives one seat of one game, and nothing else", async (t) => {
  const server = await serve(...(await listening()));
  t.after(server.stop);
  const key = await keyOf(server, "chess");
  const [[table, white, black, watcher], [, other]] = [await invite(server, key), await invite(server, key)];
  const [bare, api] = [white.split("$")[0], white.split("tables")[0]];
  const { moment } = await ask(white);
  const play = { do: "play", index: 0, moment };
  for (const base of [bare, `${bare}$`, `${bare}$${other.split("$")[1]}`]) {
    for (const route of ["", "/stage", "/pulse/0/0", "/art/0/board", "/saved/zsg"])
      assert.equal((await send(base + route)).status, 403);
    for (const route of ["", "/why", "/open"]) assert.equal((await send(base + route, play)).status, 403);
  }
  for (const url of [`${api}first`, `${api}games`, `${api}games/${key}/picture`, `${white}/saved/zsg`])
    assert.equal((await send(url)).status, 403);
  for (const url of [`${api}games/${key}`, `${api}files/1/a.zrf`, `${white}/open`])
    assert.equal((await send(url, { open: "again" })).status, 403);
  const commands = [
    { do: "undo" },
    { do: "search", task: "hint" },
    { do: "editing", on: true },
    { do: "seat", seats: ["guest", "person"] },
  ];
  for (const order of commands) assert.equal((await send(white, { moment, ...order })).status, 422);
  for (const url of [black, watcher, table]) assert.equal((await send(url, play)).status, 422);
  assert.equal((await send(watcher, { do: "resign" })).status, 422);
  assert.deepEqual([(await ask(white)).links, (await ask(white, play)).at], [[], 1]);
  assert.equal((await send(table, { do: "undo" })).status, 422);
});

test("two hundred games at once lose no move, beside clients that say nothing", async (t) => {
  const options = await listening();
  const server = await serve(...options);
  t.after(server.stop);
  const [key, games, random] = [await keyOf(server, "tic-tac-toe"), [], dice(3)];
  while (games.length < 200) games.push(await invite(server, key));
  const silent = Array.from({ length: 50 }, () => connect(options[1].split(":")[1], "127.0.0.1").on("error", () => {}));
  silent.forEach((socket) => socket.write("POST /api/first HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n"));
  const playOut = async ([, ...seats]) => {
    for (let count = 0; ; count++) {
      const { moment, moves, outcome } = await ask(seats[count % 2]);
      if (outcome) return count;
      await ask(seats[count % 2], { do: "play", moment, index: random(moves.length) });
    }
  };
  const counts = await Promise.all(games.map(playOut));
  silent.forEach((socket) => socket.destroy());
  await server.killAndRestart();
  for (const [index, [, , , watcher]] of games.entries())
    assert.equal((await ask(watcher)).record.length - 1, counts[index]);
});
