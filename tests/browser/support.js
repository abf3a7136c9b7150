// A server of the tests' own, a browser, and a player who uses nothing but the page.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const TARGET = process.env.CARGO_TARGET_DIR ?? fileURLToPath(new URL("../../target", import.meta.url));
const ZRF = process.env.ZRF ?? join(TARGET, "debug", "zrf");
/** Turns a hang into a failure. No test should come near it. */
const PATIENCE = 60_000;

export const zrf = (...args) => spawnSync(ZRF, args, { encoding: "utf8", timeout: PATIENCE });

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "zrf-test-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
process.setMaxListeners(0);

async function start(args) {
  const child = spawn(ZRF, ["serve", ...args, "--seed", "1", "--threads", "1"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exit = once(child, "exit");
  for await (const url of createInterface(child.stdout)) return { url, stop: (signal) => child.kill(signal) && exit };
  throw new Error(`zrf serve ${args.join(" ")} printed no address`);
}

export async function serve(...args) {
  const options = [...args, "--data", temporaryFolder(), "--port"];
  let running = await start([...options, "0"]);
  const { url } = running;
  return {
    url,
    stop: () => running.stop("SIGINT"),
    /** Gives it no time to put anything in order. */
    async killAndRestart() {
      await running.stop("SIGKILL");
      running = await start([...options, new URL(url).port]);
    },
  };
}

/** Opens a page for the length of a test. */
export async function visit(t, browser, url, options) {
  const player = await Player.at(browser, url, options);
  t.after(async () => {
    await player.page.close();
    assert.deepEqual(player.faults, []);
  });
  return player;
}

/** As `visit`, with a server of its own. */
export async function playing(t, browser, args, options) {
  const server = await serve(...args);
  t.after(server.stop);
  return Object.assign(await visit(t, browser, server.url, options), { server });
}

export function launch() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("install Chromium, or set CHROMIUM to its path");
  const quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--no-first-run", ...quiet] });
}

export class Player {
  /** What went wrong in the page's scripts. */
  faults = [];

  static async at(browser, url, options = {}) {
    const player = new Player();
    player.page = await browser.newPage({
      viewport: { width: 1100, height: 760 },
      reducedMotion: "reduce",
      ...options,
    });
    player.page.setDefaultTimeout(PATIENCE);
    player.page.on("dialog", (question) => question.accept());
    player.page.on("pageerror", (error) => player.faults.push(error.stack));
    player.page.on("console", (line) => line.text().includes("Content Security") && player.faults.push(line.text()));
    await player.page.goto(url);
    await player.page.waitForSelector("body[data-screen]");
    return player;
  }

  /** A point of the screen at which that position is on top, as near to its middle as can be. */
  spot(name) {
    return this.page.evaluate((name) => {
      const place = document.querySelector(`#places [data-name="${CSS.escape(name)}"]`);
      const { x, y, width, height } = place.getBoundingClientRect();
      const shares = [0.5, 0.35, 0.65, 0.2, 0.8, 0.1, 0.9];
      const spots = shares.flatMap((across) => shares.map((down) => [x + across * width, y + down * height]));
      return spots.find((spot) => document.elementFromPoint(...spot) === place) ?? spots[0];
    }, name);
  }

  async click(...names) {
    for (const name of names) await this.page.mouse.click(...(await this.spot(name)));
  }

  async drag(from, to) {
    await this.page.mouse.move(...(await this.spot(from)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.spot(to)), { steps: 3 });
    await this.page.mouse.up();
  }

  /** Does something that should play or take back a move, and waits until the move list shows it. */
  async change(act) {
    const before = await this.page.locator("#record [aria-current]").getAttribute("value");
    await act();
    await this.page.waitForSelector(`#record [aria-current]:not([value="${before}"])`, { state: "attached" });
  }

  /** Changes a setting, and waits until the server has it. */
  async set(act) {
    const isAnswer = (response) =>
      response
        .request()
        .postData()
        ?.match(/settings|seats/);
    const [response] = await Promise.all([this.page.waitForResponse(isAnswer), act()]);
    await response.finished();
  }

  move(...names) {
    return this.change(() => this.click(...names));
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  seat(side, who) {
    return this.set(() => this.page.getByLabel(`${side} is played by`).selectOption(who));
  }

  level(level) {
    return this.set(() => this.page.fill("#level", String(level)));
  }

  async sees(selector, text) {
    await this.page.locator(selector).filter({ hasText: text }).first().waitFor();
  }

  /** The moves that have been played. */
  record() {
    return this.page.locator('#record button:not([value="0"], .undone)').allTextContents();
  }

  /** The moves that the box for typing suggests. */
  legal() {
    return this.page.locator("#legal option").allTextContents();
  }

  /** What the page has last been sent. */
  state() {
    return this.page.evaluate(async () => (await import("./table.js")).view.state);
  }

  /** Makes one of the moves that are offered, by hand. Returns false if the game is over. */
  async playSomething(choose, touch = (spot) => this.page.mouse.click(...spot)) {
    const { page } = this;
    await page.evaluate(async () => (window.table = await import("./table.js")));
    await page.waitForFunction(
      () =>
        ["person", "throw", "nothing"].includes(window.table.view.state.next) ||
        window.table.view.state.awaited !== null,
    );
    const { state, stage } = await page.evaluate(() => ({
      state: window.table.view.state,
      stage: window.table.view.stage,
    }));
    if (state.next === "nothing") return false;
    const tap = async (at) => touch(await this.spot(stage.places.find((place) => place.at === at).name));
    const move = state.next === "person" && state.moves[choose(state)];
    if (!move) await page.click("#offers .main");
    else if (move.to === null)
      await page
        .locator("#offers")
        .getByRole("button", { name: new RegExp(`^(${move.text.replace(/\W/g, "\\$&")}|End the move|Other moves…)$`) })
        .first()
        .click();
    else {
      const reserve = page.locator(`.reserve button:enabled[data-piece="${move.dropped}"]`);
      const held = await page.evaluate(async () => (await import("./board/hand.js")).hand.from);
      if (await reserve.count()) await reserve.first().click();
      else if (move.from !== null && held !== move.from) await tap(move.from);
      if ((await this.state()).moment === state.moment) await tap(move.to);
    }
    const hasMoved = (moment) => window.table.view.state.moment !== moment;
    await page.waitForFunction(
      (moment) => window.table.view.state.moment !== moment || document.querySelector("#chooser[open]"),
      state.moment,
    );
    if (await page.isVisible("#chooser"))
      await page.locator("#chooser").getByTitle(move.text, { exact: true }).first().click();
    await page.waitForFunction(hasMoved, state.moment);
    return true;
  }

  /** What the caption says of a position. */
  async look(name) {
    await this.page.mouse.move(...(await this.spot(name)));
    return this.page.locator("#caption > *").allTextContents();
  }
}

/** Seeded, so that a failure can be repeated. */
export function dice(seed) {
  return (count) => Math.floor(((seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff) * count);
}
