// The game that is on show, kept in step with the server. Every other module draws from it.

/** @import {Opened, Settings, Stage, State, View} from "./types.js" */
import { get, post, Refusal } from "./api.js";
import { complain, dismiss } from "./notice.js";

/** How often the server is asked whether a rules file, or another page, has changed anything. */
const PULSE = 600;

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
let isCutOff = false;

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
export const isHuman = ({ stage, state }, player) => state.settings.humans[stage.contestants.indexOf(player)] === true;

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
    const stage = before?.stage.key === state.stage ? before.stage : await get(`tables/${key}/stage`);
    // A stage that is newer than the state means that a newer state is on its way.
    if (key !== wanted || stage.key !== state.stage) return;
    view = { key, stage, state, places: new Map(stage.places.map((place) => [place.at, place])) };
    for (const listener of listeners) listener(view, before);
  });
  arrivals = arrival.catch(() => {});
  return arrival;
}

/** @param {string} key */
export async function enter(key) {
  wanted = key;
  await accept(key, await get(`tables/${key}`));
}

export function leave() {
  wanted = view = null;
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
 * @param {"again" | "variant" | "solution" | "link"} open
 * @param {object} [details]
 */
export async function openSequel(open, details) {
  try {
    /** @type {Opened} */
    const opened = await post(`tables/${view?.key}/open`, { open, ...details });
    if ("table" in opened) location.hash = opened.table;
  } catch (error) {
    redraw();
    complain(error);
  }
}

async function takePulse() {
  const key = view?.key;
  if (!key || document.hidden) return;
  try {
    const { revision, progress } = await get(`tables/${key}/pulse`);
    if (view?.key !== key) return;
    for (const listener of progressListeners) listener(progress);
    if (revision > view.state.revision) await accept(key, await get(`tables/${key}`));
    if (isCutOff) dismiss();
    isCutOff = false;
  } catch (error) {
    if (!isCutOff || !(error instanceof Refusal)) complain(error);
    isCutOff = true;
  }
}

function keepTakingPulse() {
  takePulse().finally(() => setTimeout(keepTakingPulse, PULSE));
}

keepTakingPulse();
