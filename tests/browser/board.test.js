// The page, as people use it.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { launch, playing, temporaryFolder, zrf } from "./support.js";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

const play = (t, args, options) => playing(t, browser, args, options);

/** A copy of the sample package, which a test may change. */
function samples() {
  const folder = temporaryFolder();
  cpSync(new URL("samples", import.meta.url), folder, { recursive: true });
  return folder;
}

const positionsIn = (move) => move.match(/\b[a-z]\d+\b/g).slice(0, 2);

test("a game of Janus against the computer, to the end", async (t) => {
  const player = await play(t, []);
  await player.page.getByRole("button", { name: /^Janus/ }).click();
  await player.page.selectOption("#setup-level", { index: 6 });
  await player.set(() => player.press("Start"));
  await player.page.waitForSelector("#setup", { state: "hidden" });
  await player.move("e2", "e4");
  // The king marches up the board, so that the end comes soon.
  const eagerness = ({ text }) => Number(text.match(/^K.*?(\d)/)?.[1] ?? 0);
  const boldest = ({ moves }) => moves.indexOf(moves.toSorted((a, b) => eagerness(b) - eagerness(a))[0]);
  while (await player.playSomething(boldest));
  assert.deepEqual(await player.page.locator("#headline, #details").allTextContents(), ["Black wins", "By checkmate."]);
});

test("a turn of Entrapment: a roamer, then a wall from the reserve", async (t) => {
  const player = await play(t, ["entrapment", "--moves", "@b2; @b6; @d2; @d6; @f2; @f6; d2-d3; d6-d5; f6-f5"]);
  await player.move("b2", "b4");
  await player.page.getByRole("button", { name: "Wall, 25 in reserve", disabled: false }).click();
  await player.move("cd5");
  assert.deepEqual((await player.record()).slice(9, 11), ["Roamer b2 - b4", "Wall cd5"]);
  await player.page.getByRole("button", { name: "Wall, 24 in reserve" }).first().waitFor();
});

test("an Alice move lands on the other board", async (t) => {
  const player = await play(t, ["alice"]);
  await player.move("Ae2", "Be4");
  assert.deepEqual(await player.look("Be4"), ["Be4", "White Pawn"]);
  assert.deepEqual(await player.look("Ae4"), ["Ae4"]);
});

test("a multiple jump in draughts", async (t) => {
  const position = "(position 1 (pieces Black Man c3 a1) (pieces White Man d4 f6 b8))";
  const player = await play(t, ["english-draughts", "--position", position], { reducedMotion: "no-preference" });
  await player.move("c3", "e5");
  await player.sees("#headline", "moves on");
  await player.move("g7");
  assert.deepEqual((await player.record()).slice(1, 3), ["11x18", "18x25"]);
  assert.deepEqual([await player.look("d4"), await player.look("f6")], [["d4"], ["f6"]]);
  // The pictures of the two that were taken fade away.
  await player.page.waitForFunction(() => document.querySelectorAll("#pieces img").length === 3);
});

test("a roll in Ur, and the move that it allows", async (t) => {
  const player = await play(t, ["ur"]);
  await player.change(() => player.press("Roll"));
  await player.sees("#headline", "White to move");
  const [roll] = await player.record();
  const entry = ["d1", "c1", "b1", "a1"][roll - 1];
  await player.move(entry);
  assert.deepEqual(await player.look(entry), [entry, "White Man"]);
});

test("a forced pass is made for the player, and a move can be typed", async (t) => {
  const position = "(position 1 (turn White) (pieces White Disc a1) (pieces Black Disc b1 a2) (reserve White Disc 9))";
  const player = await play(t, ["reversi", "--position", position]);
  await player.seat("Black", "person");
  await player.page.fill("#typed", "c1");
  await player.change(() => player.page.keyboard.press("Enter"));
  await player.sees("#record", "Pass");
  await player.sees("#headline", "White to move");
});

for (const puzzle of ["a-maze", "a-to-z"]) {
  test(`${puzzle}, to the win`, async (t) => {
    const player = await play(t, [puzzle]);
    for (const move of JSON.parse(zrf("solve", puzzle, "--json").stdout).line)
      await player.move(positionsIn(move).at(-1));
    assert.equal(await player.page.textContent("#headline"), "Solved!");
  });
}

test("dragging, a refusal, promotion, undo, a reload, and saving", async (t) => {
  const player = await play(t, ["chess", "--position", "7k/1P6/8/8/8/8/P7/R3K3 w - - 0 1"]);
  const { page } = player;
  await player.seat("Black", "person");
  await player.drag("a1", "a5");
  await player.sees("#notice", /not legal.*a2/);
  await player.drag("b7", "b8");
  await player.change(() => player.press("Rook"));
  await player.sees("#details", "Check!");
  await player.change(() => player.press("Undo"));
  await page.reload();
  await player.change(() => player.press("Redo"));
  assert.deepEqual(await player.look("b8"), ["b8", "White Rook"]);

  const [download] = await Promise.all([page.waitForEvent("download"), player.press("Save")]);
  const saved = {
    name: download.suggestedFilename(),
    mimeType: "text/plain",
    buffer: readFileSync(await download.path()),
  };
  await player.change(() => player.press("New game"));
  await player.page.keyboard.press("Escape");
  await player.change(() => page.setInputFiles("#files", saved));
  assert.deepEqual((await player.record()).slice(0, 2), ["Position edited", "b8=R+"]);
});

test("the keyboard alone, a hint and the solver", async (t) => {
  const player = await play(t, ["tic-tac-toe", "--moves", "b2; b3"]);
  const { page } = player;
  await page.keyboard.press("h");
  await player.sees("#details", "Try ");
  await player.press("Solve");
  await player.sees("#details", "The shortest win takes 3 turns.");
  await page.focus("#board");
  for (const key of ["Down", "Down", "Left", "Left"]) await page.keyboard.press(`Arrow${key}`);
  await player.change(() => page.keyboard.press("Enter"));
  assert.match((await player.record())[2], /a1$/);
});

test("the page answers while the computer thinks, and can watch it play itself", async (t) => {
  const player = await play(t, ["chess"]);
  const { page } = player;
  await page.getByRole("tab", { name: "Settings" }).click();
  await player.set(() => page.selectOption("#seconds", "60"));
  await player.level(10);
  await player.move("e2", "e4");
  await player.sees("#progress", "depth");
  await player.change(() => player.press("Undo"));
  await player.sees("#headline", "White to move");
  await player.level(1);
  await player.seat("White", "computer");
  await player.press("Play on from here");
  await page.waitForSelector('#record [value="4"]', { state: "attached" });
  await player.press("Pause");
  await page.getByRole("button", { name: "Resume" }).waitFor();
});

test("at phone width a tap moves, and nothing sticks out", async (t) => {
  const player = await play(t, ["xiangqi"], { viewport: { width: 360, height: 720 }, hasTouch: true });
  await player.change(async () => {
    for (const name of ["b3", "e3"]) await player.page.touchscreen.tap(...(await player.spot(name)));
  });
  assert.equal((await player.record())[0], "C8.5");
  assert.equal(await player.page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("on a phone Alice's boards are one above the other, with squares that a finger can hit", async (t) => {
  const player = await play(t, ["alice"], { viewport: { width: 390, height: 760 }, hasTouch: true });
  const box = (name) => player.page.locator(`#places [data-name="${name}"]`).boundingBox();
  const [first, second] = [await box("Aa1"), await box("Ba8")];
  assert.ok(first.width > 35 && Math.abs(second.x - first.x) < 1 && second.y > first.y);
  await player.change(async () => {
    for (const name of ["Ae2", "Be4"]) await player.page.touchscreen.tap(...(await player.spot(name)));
  });
  assert.match((await player.record())[0], /Ae2.*e4/);
});

test("a deal is one step of the move list, and the page names the choices", async (t) => {
  const player = await play(t, ["banqi"]);
  await player.sees("#status", "Choose “turn”.");
  assert.deepEqual(await player.record(), ["Set-up"]);
});

test("an Amazon that has moved is asked for her arrow", async (t) => {
  await (await play(t, ["amazons", "--moves", "d1-d7"])).sees("#status", "Place an Arrow.");
});

test("a selection screen, goals, translations, sounds, a stored solution and the next level", async (t) => {
  const player = await play(t, [join(samples(), "menu.zrf")]);
  const { page } = player;
  await player.click("b1");
  await player.sees("#notice", "This is a link to http://example.invalid/");
  await player.click("a1");
  await player.sees("#title", "Short walk");
  assert.deepEqual(await player.look("a1"), ["a1", "Walker Pion"]);
  assert.equal(await page.locator("#high-marks .goal").count(), 1);
  assert.equal(
    await page.locator("#rules-pane p").first().textContent(),
    "<img src=x onerror=alert(1)> Walk to the far end.",
  );

  await player.press("Show the solution");
  await player.press("Play through");
  await player.sees("#headline", "Solved!");
  await player.change(() => page.goBack());

  const [sound] = await Promise.all([page.waitForResponse(/move-sound/), player.move("b1")]);
  assert.equal(sound.headers()["content-type"], "audio/wav");
  await player.move("c1");
  await player.sees("#title", "Long walk");
});

test("an author edits the position, breaks the rules and mends them", async (t) => {
  const file = join(samples(), "walk.zrf");
  const [player, rules] = [await play(t, [file, "--variant", "Long"]), readFileSync(file, "utf8")];
  await player.press("Edit");
  await player.sees("#headline", "Editing");
  await player.change(() => player.drag("a1", "b1"));
  await player.press("Done");
  await player.sees("#headline", "Your move");
  await player.move("c1");

  writeFileSync(file, rules.replace("(e add)", "(e ad)"));
  await player.sees("#errors", /`ad`.*walk\.zrf:\d+/);
  writeFileSync(file, rules.replace("(e add)", "(e add) (w add)"));
  await player.sees("#details", "The rules have been reloaded.");
  assert.deepEqual((await player.legal()).sort(), ["Pion c1 - b1", "Pion c1 - d1"]);
  assert.equal(await player.page.isVisible("#errors"), false);
});

test("an error stays in sight in a new game, until a missing include appears", async (t) => {
  const folder = samples();
  const [file, player] = [join(folder, "walk.zrf"), await play(t, [join(folder, "walk.zrf")])];
  writeFileSync(file, `(include "later.inc") ${readFileSync(file, "utf8")}`);
  await player.sees("#errors", "later.inc");
  const first = player.page.url();
  await player.press("New game");
  await player.page.waitForURL((url) => url.href !== first);
  await player.page.reload();
  await player.sees("#errors", "later.inc");
  writeFileSync(join(folder, "later.inc"), "(define nothing)");
  await player.page.waitForSelector("#errors", { state: "hidden" });
});

test("coordinates line up with the positions of a large board that is flipped", async (t) => {
  const player = await play(t, ["go", "--variant", "3"]);
  await player.set(() => player.press("Flip"));
  await player.page.getByRole("tab", { name: "Settings" }).click();
  await player.set(() => player.page.check("#coordinates"));
  const middle = async (label) => {
    const { x, y, width, height } = await player.page.locator(`#board text:text-is("${label}")`).boundingBox();
    return [x + width / 2, y + height / 2];
  };
  const [[column], [, row], [x, y]] = [await middle("c"), await middle("17"), await player.spot("c17")];
  assert.ok(Math.hypot(column - x, row - y) < 4);
});

test("Oware's houses show their seeds", async (t) => {
  const player = await play(t, ["oware"]);
  assert.equal(await player.page.locator("#under, #over").locator("circle, ellipse").count(), 48);
});
