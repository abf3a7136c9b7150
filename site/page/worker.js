// Runs the lobby, one request at a time.

import { ConsoleStdout, File, OpenFile, PreopenDirectory, WASI } from "@bjorn3/browser_wasi_shim";

import { keep, openDisk } from "./disk.js";

const NO_NEWS = 204;
/** In milliseconds: how long a pulse with no news waits. */
const TICK = 250;

const post = new PreopenDirectory("/post", new Map());
const opening = openDisk();
const compiling = fetch("zrf.wasm").then(async (response) => WebAssembly.compile(await response.arrayBuffer()));

async function start() {
  const log = ConsoleStdout.lineBuffered(console.error);
  const wasi = new WASI([], [], [new OpenFile(new File([])), log, log, await opening, post], { debug: false });
  const instance = await WebAssembly.instantiate(await compiling, { wasi_snapshot_preview1: wasi.wasiImport });
  wasi.initialize(/** @type {any} */ (instance));
  return /** @type {(isPost: boolean) => number} */ (instance.exports.answer);
}

let lobby = start();

/** @param {{path: string, isPost: boolean, body: ArrayBuffer}} request */
async function respond({ path, isPost, body }) {
  const [answer, { contents }] = [await lobby, post.dir];
  contents.set("path", new File(new TextEncoder().encode(path))).set("body", new File(body));
  const status = answer(isPost);
  const read = (/** @type {string} */ name) => /** @type {File} */ (contents.get(name)).data.slice();
  const response = {
    status,
    type: new TextDecoder().decode(read("type")),
    body: status === NO_NEWS ? null : read("body"),
  };
  // No move is shown before it has been kept.
  await keep(await opening);
  return response;
}

/** @param {unknown} error */
function failure(error) {
  // After a trap its memory cannot be trusted. The games are on the disk.
  if (error instanceof WebAssembly.RuntimeError) lobby = start();
  const report = { isError: true, message: `zrf could not do that in this browser: ${error}`, hint: null, source: [] };
  return { status: 500, type: "application/json", body: JSON.stringify({ reports: [report] }) };
}

onmessage = async ({ data, ports: [port] }) => {
  const response = await respond(data).catch(failure);
  setTimeout(() => port.postMessage(response), response.status === NO_NEWS ? TICK : 0);
};
