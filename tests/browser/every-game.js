// Plays built-in games to their ends by hand, and takes pictures. It is too long for every run of the tests:
//
//     node tests/browser/every-game.js FOLDER [--touch] [GAME…]

import assert from "node:assert/strict";
import { join } from "node:path";

import { dice, launch, Player, serve, zrf } from "./support.js";

const MOST_MOVES = 900;
const PICTURE_AFTER = 13;

const [folder, ...words] = process.argv.slice(2);
const [isTouch, named] = [words.includes("--touch"), words.filter((word) => word !== "--touch")];
const games = named.length > 0 ? named : JSON.parse(zrf("list", "--json").stdout).map((game) => game.name);
const browser = await launch();

/** A puzzle is solved, and in a game both sides prefer to capture, so that the end comes soon. */
function chooser(game, seats) {
  const random = dice(5);
  if (seats === 1) {
    const { line } = JSON.parse(zrf("solve", game, "--json").stdout);
    const target = (text) =>
      text
        .match(/\b[a-z]\d+\b/g)
        .slice(0, 2)
        .at(-1);
    return ({ moves, at }) => moves.findIndex((move) => target(move.text) === target(line[at]));
  }
  return ({ moves }) => {
    const eager = moves.filter((move) => /x|#/.test(move.text));
    return eager.length > 0 ? moves.indexOf(eager[random(eager.length)]) : random(moves.length);
  };
}

for (const game of games) {
  const server = await serve(game);
  const player = await Player.at(
    browser,
    server.url,
    isTouch ? { viewport: { width: 380, height: 760 }, hasTouch: true } : {},
  );
  const { page } = player;
  page.setDefaultTimeout(8000);
  try {
    const seats = (await player.state()).seats.map(() => "person");
    await page.evaluate(async (seats) => (await import("./table.js")).send("seat", { seats }), seats);
    const [choose, touch] = [
      chooser(game, seats.length),
      isTouch ? (spot) => page.touchscreen.tap(...spot) : undefined,
    ];
    let count = 0;
    while (count < MOST_MOVES && (await player.playSomething(choose, touch))) {
      if (++count === PICTURE_AFTER) await page.screenshot({ path: join(folder, `${game}.png`) });
    }
    assert.deepEqual(player.faults, []);
    console.log(`${game}: ${await page.textContent("#headline")} after ${count} moves`);
  } catch (error) {
    await page.screenshot({ path: join(folder, `${game}-stuck.png`) });
    console.log(`${game} is stuck: ${error.message.split("\n")[0]}`);
    process.exitCode = 1;
  }
  await page.close();
  await server.stop();
}
await browser.close();
