// What people try with a mouse, and what the page tells them.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { launch, playing } from "./support.js";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** With people in both seats. */
async function play(t, args, options) {
  const player = await playing(t, browser, args, options);
  await player.page.evaluate(async () => (await import("./table.js")).send("seat", { seats: ["person", "person"] }));
  return player;
}

test("opening the editor keeps en passant", async (t) => {
  const player = await play(t, ["chess", "--moves", "e4 a6 e5 d5"]);
  await player.press("Edit");
  await player.press("Done");
  await player.sees("#headline", "White to move");
  assert.ok((await player.legal()).includes("exd6"));
});

test("Entrapment says what is wanted, and why a click does nothing", async (t) => {
  const player = await play(t, ["entrapment", "--moves", "@b2; @b6; @d2; @d6; @f2; @f6; d2-d3"]);
  await player.sees("#details", "Action 1 of 2: move a Roamer.");
  await player.click("cd5");
  await player.sees("#notice", "move a Roamer");
});

for (const [args, from, to, played] of [
  [["alice"], "Ae2", "Ae4", /e4/],
  [["chess", "--position", "4k3/8/8/8/8/8/8/4K2R w K - 0 1"], "e1", "h1", /O-O/],
  [
    ["english-draughts", "--position", "(position 1 (pieces Black Man c3 a1) (pieces White Man d4 f6 b8))"],
    "c3",
    "g7",
    /x.*x/,
  ],
]) {
  test(`in ${args[0]} a drag from ${from} to ${to} is a move`, async (t) => {
    const player = await play(t, args);
    await player.change(() => player.drag(from, to));
    assert.match((await player.record()).join(), played);
  });
}

test("a stray click in shogi drops nothing", async (t) => {
  const player = await play(t, ["shogi", "--moves", "7g7f 3c3d 8h2b+ 3a2b"]);
  await player.click("e5");
  await player.sees("#notice", "No move begins there.");
  await player.page.getByRole("button", { name: "Bishop, 1 in reserve", disabled: false }).click();
  await player.move("e5");
  assert.equal((await player.record()).at(-1), "B*5e");
});

test("a pass in Go is announced and made once, and the end shows territory", async (t) => {
  const player = await play(t, ["go", "--moves", "a2; e5; b1; e6"]);
  await player.page.getByRole("button", { name: "Pass", exact: true }).dblclick({ delay: 80 });
  await player.sees("#details", "Black passed.");
  assert.equal((await player.record()).length, 5);
  await player.page.locator("#offers").getByText("Pass").click();
  await player.sees("#headline", "wins");
  assert.equal(await player.page.locator(".territory").count(), 1);
});

test("giving up a puzzle shows its solution, and offers the next", async (t) => {
  const player = await playing(t, browser, ["a-maze"]);
  await player.press("Show the solution");
  await player.sees("#headline", "Solved!");
  await player.press("Next puzzle");
  await player.sees("#headline", "Your move");
});

test("each player's moves are whole, in that player's column", async (t) => {
  const player = await play(t, ["entrapment", "--moves", "@b2; @b6; @d2; @d6; @f2; @f6; d2-d3; d6-d5; f6-f5"]);
  const cells = player.page.locator("#record li:last-child > div");
  assert.deepEqual(await cells.allTextContents(), ["", "Roamer d6 - d5Roamer f6 - f5"]);
  await player.sees("#record li > div:first-of-type", "Roamer d2 - d3");
  assert.ok(await cells.evaluateAll((all) => all.every((cell) => cell.scrollWidth <= cell.clientWidth)));
});

test("a new game with a clock, a premove, a resignation, a review and a rematch", async (t) => {
  const player = await playing(t, browser, ["chess"]);
  await player.press("New game");
  await player.page.selectOption("#setup-clock", "300+3");
  await player.press("Start");
  await player.page.waitForSelector("#setup", { state: "hidden" });
  await player.move("e2", "e4");
  await player.click("g1", "f3");
  await player.sees("#record", "Nf3");
  await player.page.waitForSelector("time.running");
  await player.press("Resign");
  await player.sees("#details", "By resignation.");
  await player.press("Review");
  await player.page.waitForSelector("#graph polygon");
  await player.press("Rematch");
  await player.sees("#headline", "Black to move");
  assert.deepEqual((await player.state()).seats, ["computer", "person"]);
});

test("a clock that runs out ends the game", async (t) => {
  const player = await play(t, ["chess"]);
  await player.page.evaluate(async () => (await import("./table.js")).send("time", { control: [1, 0] }));
  await player.move("e2", "e4");
  await player.sees(".words", /White wins\s*On time/);
});

test("people who share a screen see their own view only after it is handed over", async (t) => {
  const player = await play(t, ["dark-chess"]);
  await player.press("Show my view");
  await player.sees("#headline", "White to move");
  await player.move("e2", "e4");
  await player.sees("#headline", "Give the screen to Black");
  assert.doesNotMatch((await player.record()).join(), /e4/);
});

test("the library is searched by description", async (t) => {
  const player = await playing(t, browser, []);
  await player.page.fill("#search", "960 starts");
  assert.deepEqual(await player.page.locator("#shelves h2:visible, .game:visible strong").allTextContents(), [
    "Chess and its relatives",
    "Chess960",
  ]);
});
