// Builds the static site in the folder that is named, or else in `site` among cargo's output.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { buildSync } from "esbuild";

const target = process.env.CARGO_TARGET_DIR ?? "target";
const out = process.argv[2] ?? join(target, "site-files");
const PAGE = "crates/web/page";
// As the server's, with what WebAssembly and CodeMirror need. The page can reach no other host.
const POLICY =
  "default-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none'";

execFileSync("cargo", ["build", "-p", "zrf-site", "--target", "wasm32-wasip1", "--profile", "site"], {
  stdio: "inherit",
});

const starts = readdirSync("examples", { recursive: true })
  .sort()
  .filter((name) => name.endsWith(".zrf"));
const copies = {
  "zrf.wasm": join(target, "wasm32-wasip1/site/zrf_site.wasm"),
  "icon.svg": join(PAGE, "icon.svg"),
  "style/site.css": "site/page/site.css",
  ...Object.fromEntries(readdirSync(join(PAGE, "style")).map((name) => [`style/${name}`, join(PAGE, "style", name)])),
  ...Object.fromEntries(starts.map((name) => [`starts/${name}`, join("examples", name)])),
};
for (const [name, source] of Object.entries(copies)) cpSync(source, join(out, name));

const head = `<meta http-equiv="Content-Security-Policy" content="${POLICY}">\n  <title>`;
const page = readFileSync(join(PAGE, "index.html"), "utf8").replace("<title>", head);
writeFileSync(
  join(out, "index.html"),
  page.replace("</head>", '  <link rel="stylesheet" href="style/site.css">\n</head>'),
);

const bundle = (name, constants = {}) => {
  const define = Object.fromEntries(Object.entries(constants).map(([key, value]) => [key, JSON.stringify(value)]));
  buildSync({ entryPoints: [`site/page/${name}`], outdir: out, bundle: true, minify: true, format: "esm", define });
};
bundle("main.js", { STARTS: starts });
bundle("worker.js");
const files = [...Object.keys(copies), "index.html", "main.js", "worker.js"];
const version = files
  .reduce((hash, name) => hash.update(readFileSync(join(out, name))), createHash("sha256"))
  .digest("hex");
bundle("offline.js", { FILES: files, VERSION: version });
console.log(`The site is in ${out}`);
