// A server of the tests' own, a browser, and a player who uses nothing but the page.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const TARGET = process.env.CARGO_TARGET_DIR ?? fileURLToPath(new URL("../../target", import.meta.url));
const ZRF = join(TARGET, "debug", "zrf");
/** Turns a hang into a failure. No test should come near it. */
const PATIENCE = 60_000;

export const zrf = (...args) => spawnSync(ZRF, args, { encoding: "utf8", timeout: PATIENCE });

export async function serve(...args) {
  const options = ["--port", "0", "--seed", "1", "--threads", "1"];
  const server = spawn(ZRF, ["serve", ...args, ...options], { stdio: ["ignore", "pipe", "ignore"] });
  const exit = once(server, "exit");
  for await (const url of createInterface(server.stdout)) {
    return { url, stop: () => server.kill("SIGINT") && exit };
  }
  throw new Error(`zrf serve ${args.join(" ")} printed no address`);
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
    const isAnswer = (response) => response.request().postData()?.includes("settings");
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

  /** What the caption says of a position. */
  async look(name) {
    await this.page.mouse.move(...(await this.spot(name)));
    return this.page.locator("#caption > *").allTextContents();
  }
}
