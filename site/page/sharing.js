// Games that come in the address: a package beside the site, and a game within the link itself.

import { request } from "../../crates/web/page/api.js";
import { make, part } from "../../crates/web/page/dom.js";
import { openFiles } from "../../crates/web/page/library.js";
import { complain, remark } from "../../crates/web/page/notice.js";
import { view } from "../../crates/web/page/table.js";
import { ownRules } from "./editor.js";

/** With the version of the format. What follows is a list of names and files in base64, as JSON, deflated, in base64. */
const SHARED = "#shared-1/";
const MOST_BYTES = 16 << 20;

/** @param {Blob} blob */
const toText = async (blob) =>
  btoa(Array.from(new Uint8Array(await blob.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
/** @param {string} text */
const toBytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

async function share() {
  if (!view) return;
  const [saved, rules] = [await (await request(`tables/${view.key}/saved/zsg`)).blob(), await ownRules(view.key)];
  const files = [
    ["shared.zsg", await toText(saved)],
    ...(rules ? [[rules.name, await toText(new Blob([rules.text]))]] : []),
  ];
  const packed = new Blob([JSON.stringify(files)]).stream().pipeThrough(new CompressionStream("deflate"));
  const text = await toText(await new Response(packed).blob());
  prompt("This link holds the game as it is now:", location.href.split("#")[0] + SHARED + encodeURIComponent(text));
}

/** @param {string} text */
async function unpack(text) {
  let size = 0;
  const bounded = new TransformStream({
    transform: (chunk, out) => ((size += chunk.length) > MOST_BYTES ? out.error() : out.enqueue(chunk)),
  });
  const stream = new Blob([toBytes(decodeURIComponent(text))]).stream().pipeThrough(new DecompressionStream("deflate"));
  /** @type {[string, string][]} */
  const files = await new Response(stream.pipeThrough(bounded)).json();
  return files.map(([name, content]) => new File([toBytes(content)], name));
}

/** @param {string} name */
async function fetchBeside(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error();
  return new File([await response.blob()], name.slice(name.lastIndexOf("/") + 1));
}

/** @param {string} hash */
export async function openWhatWasShared(hash) {
  const [name, isShared] = [new URLSearchParams(location.search).get("game"), hash.startsWith(SHARED)];
  if (hash && !isShared) return;
  /** @type {File[]} */
  const files = [];
  try {
    if (name) files.push(await fetchBeside(name));
    if (isShared) files.push(...(await unpack(hash.slice(SHARED.length))));
  } catch {
    return remark(name && files.length === 0 ? `There is no ${name} on this site.` : "This link is not whole.");
  }
  await openFiles(files).catch(complain);
}

addEventListener("hashchange", () => location.hash.startsWith(SHARED) && openWhatWasShared(location.hash));
part("save").after(make("button", { className: "at-table", onclick: () => share().catch(complain) }, "Share"));
