// The lobby's folder of games: in memory, with a copy in the browser's database.

/** @import {Inode} from "@bjorn3/browser_wasi_shim" */
import { Directory, File, PreopenDirectory } from "@bjorn3/browser_wasi_shim";
import { createStore, entries, setMany } from "idb-keyval";

/** Each entry is a path, with the time of writing and the bytes. */
const store = createStore("zrf-1", "files");

/** When each file was written. zrf never changes a file, but replaces it. @type {WeakMap<File, number>} */
const times = new WeakMap();
/** @type {WeakSet<File>} */
const stored = new WeakSet();

// The lobby orders games, and notices new rules, by the time of a file. The shim has none.
const { stat } = File.prototype;
File.prototype.stat = function () {
  if (!times.has(this)) times.set(this, Date.now());
  return Object.assign(stat.call(this), { mtim: BigInt(times.get(this) ?? 0) * 1_000_000n });
};

export async function openDisk() {
  const disk = new PreopenDirectory("/data", new Map());
  for (const [path, [time, bytes]] of await entries(store)) {
    const [steps, file] = [String(path).split("/"), new File(bytes)];
    let folder = disk.dir;
    for (const step of steps.slice(1, -1)) {
      if (!folder.contents.has(step)) folder.contents.set(step, new Directory([]));
      folder = /** @type {Directory} */ (folder.contents.get(step));
    }
    folder.contents.set(steps[steps.length - 1], file);
    times.set(file, time);
    stored.add(file);
  }
  return disk;
}

/**
 * @param {Inode} inode
 * @param {string} path
 * @returns {[string, File][]}
 */
function filesIn(inode, path) {
  if (inode instanceof Directory)
    return [...inode.contents].flatMap(([name, inner]) => filesIn(inner, `${path}/${name}`));
  return inode instanceof File ? [[path, inode]] : [];
}

/** @param {PreopenDirectory} disk */
export async function keep(disk) {
  const fresh = filesIn(disk.dir, "").filter(([, file]) => !stored.has(file));
  if (fresh.length > 0)
    await setMany(
      fresh.map(([path, file]) => [path, [times.get(file) ?? Date.now(), file.data.slice()]]),
      store,
    );
  for (const [, file] of fresh) stored.add(file);
}
