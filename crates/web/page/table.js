// The game that is on show, kept in step with the server. Every other module draws from it.

/** @import {Opened, Settings, Stage, State, Step, View} from "./types.js" */
import { get, post, Refusal, request } from "./api.js";
import { foldStage, foldState, phone } from "./board/fold.js";
import { complain, dismiss } from "./notice.js";

/** In milliseconds: how long to wait before asking again for a server that has gone. */
const RETRY = 700;
const NO_NEWS = 204;

/** @type {View | null} */
export let view = null;
/** @type {string | null} */
let wanted = null;
/** @type {((view: View, before: View | null) => void)[]} */
const listeners = [];
/** @type {((text: string) => void)[]} */
const progressListeners = [];
let arrivals = Promise.resolve();
let changes = Promise.resolve();
let listening = new AbortController();

/**
 * `before` is null at a new table, and the same as `view` when only the page's own state has changed.
 * @param {(view: View, before: View | null) => void} listener
 */
export function onChange(listener) {
  listeners.push(listener);
}

/** @param {(text: string) => void} listener */
export function onProgress(listener) {
  progressListeners.push(listener);
}

/**
 * @param {View} view
 * @param {number} player
 */
export const isHuman = ({ stage, state }, player) => state.own.includes(stage.contestants.indexOf(player));

/**
 * @param {View} view
 * @param {number} seat
 */
export const nameOfSeat = ({ stage }, seat) => stage.players[stage.contestants[seat]];

/** @param {View} view */
export const stepOnShow = ({ steps, state }) => /** @type {Step} */ (steps.get(state.at));

/** @param {string} key */
export function goToTable(key) {
  location.hash = `game/${encodeURIComponent(key)}`;
}

export function redraw() {
  for (const listener of listeners) if (view) listener(view, view);
}

/**
 * Answers can overtake each other, so they are taken one at a time and old ones are dropped.
 * @param {string} key
 * @param {State} state
 */
function accept(key, state) {
  const arrival = arrivals.then(async () => {
    const before = view?.key === key ? view : null;
    if (key !== wanted || (before && state.revision <= before.state.revision)) return;
    /** @type {Stage} */
    const stage = before?.stage.key === state.stage ? before.stage : foldStage(await get(`tables/${key}/stage`));
    // A stage that is newer than the state means that a newer state is on its way.
    if (key !== wanted || stage.key !== state.stage) return;
    const places = new Map(stage.places.map((place) => [place.at, place]));
    const steps = new Map(state.record.map((step) => [step.id, step]));
    view = { key, stage, state: foldState(state, stage), places, steps };
    for (const listener of listeners) listener(view, before);
  });
  arrivals = arrival.catch(() => {});
  return arrival;
}

/** @param {string} key */
export async function enter(key) {
  wanted = key;
  await accept(key, await get(`tables/${key}`));
  listen();
}

phone.onchange = () => {
  if (!view || !(phone.matches ? foldStage(view.stage) : view.stage).fold) return;
  const { key } = view;
  leave();
  enter(key).catch(complain);
};

export function leave() {
  wanted = view = null;
  listening.abort();
}

/**
 * @param {string} command
 * @param {object} [details]
 */
export async function attempt(command, details) {
  if (!view) return;
  const { key, state } = view;
  await accept(key, await post(`tables/${key}`, { do: command, moment: state.moment, ...details }));
}

/**
 * As `attempt`, but a refusal is shown.
 * @param {string} command
 * @param {object} [details]
 */
export function send(command, details) {
  dismiss();
  return attempt(command, details).catch(complain);
}

/**
 * Each change waits for the one before, so as not to undo it.
 * @param {Partial<Settings>} change
 */
export function set(change) {
  const apply = () => send("set", { settings: { ...view?.state.settings, ...change } });
  return (changes = changes.then(apply, apply));
}

/**
 * Goes to a game that is reached from this one. The browser's Back button returns.
 * @param {"again" | "rematch" | "variant" | "solution" | "link"} open
 * @param {object} [details]
 */
export async function openSequel(open, details) {
  try {
    /** @type {Opened} */
    const opened = await post(`tables/${view?.key}/open`, { open, ...details });
    if ("table" in opened) goToTable(opened.table);
  } catch (error) {
    redraw();
    complain(error);
  }
}

/**
 * The server answers a pulse when something has changed: by another page, a clock, a search or an author's editor.
 * @param {AbortSignal} signal
 */
async function takePulses(signal) {
  let [count, isCutOff] = [0, false];
  while (view && !signal.aborted) {
    const { key, state } = view;
    try {
      const response = await request(`tables/${key}/pulse/${isCutOff ? 0 : state.revision}/${count}`, { signal });
      if (response.status === NO_NEWS) continue;
      const pulse = await response.json();
      if (isCutOff) dismiss();
      [count, isCutOff] = [pulse.count, false];
      for (const listener of progressListeners) listener(pulse.progress);
      if (pulse.revision !== view?.state.revision) await accept(key, await get(`tables/${key}`));
    } catch (error) {
      if (signal.aborted) return;
      if (!isCutOff || !(error instanceof Refusal)) complain(error);
      isCutOff = true;
      await new Promise((resolve) => setTimeout(resolve, RETRY));
    }
  }
}

// A browser has few connections to one server, so a page that is out of sight gives its own up.
function listen() {
  listening.abort();
  listening = new AbortController();
  if (!document.hidden) void takePulses(listening.signal);
}

document.addEventListener("visibilitychange", listen);
