// A game's own sounds, or else soft tones that are made here.

/** @import {View} from "./types.js" */
import { artUrl } from "./api.js";
import { preferences } from "./preferences.js";
import { isHuman, onChange } from "./table.js";

/** @type {Record<string, {pitches: number[], seconds: number} | undefined>} */
const TONES = {
  move: { pitches: [330], seconds: 0.07 },
  drop: { pitches: [260], seconds: 0.08 },
  capture: { pitches: [240, 170], seconds: 0.09 },
  change: { pitches: [440, 587], seconds: 0.1 },
  win: { pitches: [523, 659, 784, 1047], seconds: 0.24 },
  loss: { pitches: [392, 330, 262], seconds: 0.3 },
  draw: { pitches: [440, 440], seconds: 0.28 },
};

/** @type {AudioContext | undefined} */
let speaker;
/** @type {Map<string, Promise<AudioBuffer | null>>} */
const recordings = new Map();

/**
 * @param {View} view
 * @param {string} name As in the rules, less `-sound`.
 */
export async function sound(view, name) {
  // A browser keeps a page silent until it has been touched.
  if (preferences.isMuted || navigator.userActivation?.hasBeenActive === false) return;
  const context = (speaker ??= new AudioContext());
  const isOwn = view.stage.sounds.includes(`${name}-sound`);
  const buffer = isOwn ? await recording(context, artUrl(view, `sounds/${name}-sound`)) : null;
  if (buffer) {
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start();
  } else {
    const { pitches, seconds } = TONES[name] ?? { pitches: [], seconds: 0 };
    pitches.forEach((pitch, index) => tone(context, pitch, context.currentTime + 0.5 * index * seconds, seconds));
  }
}

/**
 * Null if the browser cannot decode it.
 * @param {AudioContext} context
 * @param {string} url
 */
function recording(context, url) {
  const load = async () => context.decodeAudioData(await (await fetch(url)).arrayBuffer());
  if (!recordings.has(url))
    recordings.set(
      url,
      load().catch(() => null),
    );
  return recordings.get(url);
}

/**
 * @param {AudioContext} context
 * @param {number} frequency
 * @param {number} start
 * @param {number} seconds
 */
function tone(context, frequency, start, seconds) {
  const [wave, volume] = [new OscillatorNode(context, { type: "triangle", frequency }), new GainNode(context)];
  volume.gain.setValueAtTime(0.22, start);
  volume.gain.exponentialRampToValueAtTime(0.001, start + seconds);
  wave.connect(volume).connect(context.destination);
  wave.start(start);
  wave.stop(start + seconds);
}

/**
 * @param {View} view
 * @param {View} before
 */
function soundOfMove(view, before) {
  const { stage, state } = view;
  if (!state.motion?.sound) return null;
  if (state.outcome) {
    if (state.outcome.winners.some((player) => isHuman(view, player))) return "win";
    if (state.outcome.losers.some((player) => isHuman(view, player))) return "loss";
    return state.outcome.winners.length > 0 ? "win" : "draw";
  }
  if (stage.options.silentDice && stage.dice.includes(before.state.actor)) return null;
  const { slides, sound } = state.motion;
  const isTaken = (/** @type {number} */ at) =>
    before.state.scene.pieces.some((piece) => piece.at === at) && !slides.some(([from]) => from === at);
  return slides.some(([, to]) => isTaken(to)) ? "capture" : sound;
}

onChange((view, before) => {
  if (before?.state.moment === view.state.moment) return;
  const name = before ? soundOfMove(view, before) : view.state.at === 0 && "opening";
  if (name) void sound(view, name);
});
