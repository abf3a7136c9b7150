// Runs a program for wasm32-wasip1 in Node.js, whose engine is Chromium's.

import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const wasi = new WASI({ version: "preview1" });
wasi.start((await WebAssembly.instantiate(readFileSync(process.argv[2]), wasi.getImportObject())).instance);
