// What the server refuses. Every request goes to the one that is started here.

import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { serve, zrf } from "./support.js";

let server, port, table;

async function ask(path, { body, ...options } = {}) {
  const sent = request({ host: "127.0.0.1", port, path, method: body === undefined ? "GET" : "POST", ...options });
  const [response] = await once(sent.end(body), "response");
  return { status: response.statusCode, text: await text(response) };
}

before(async () => {
  server = await serve(fileURLToPath(new URL("samples/walk.zrf", import.meta.url)));
  ({ port } = new URL(server.url));
  table = `/api/tables/${JSON.parse((await ask("/api/first")).text).table}`;
});
after(() => server.stop());

test("other hosts and origins are refused", async () => {
  assert.equal(server.url, `http://127.0.0.1:${port}/`);
  const own = { Host: `localhost:${port}`, Origin: `http://localhost:${port}` };
  assert.equal((await ask(table, { headers: own })).status, 200);
  const foreign = [
    { Host: `example.invalid:${port}` },
    { Host: "localhost" },
    { Origin: "http://example.invalid" },
    { Origin: "null" },
    { "Sec-Fetch-Site": "cross-site" },
  ];
  for (const headers of foreign) assert.equal((await ask(table, { headers })).status, 403, JSON.stringify(headers));
});

test("only pictures and sounds are served", async () => {
  assert.equal((await ask(`${table}/art/0/sounds/move-sound`)).status, 200);
  // The rules name themselves as their `win-sound`.
  const others = [`${table}/art/0/sounds/win-sound`, `${table}/art/0/pieces/0/9`, "/walk.zrf", "/../page/main.js"];
  for (const path of others) assert.equal((await ask(path)).status, 404, path);
  assert.match((await ask("/api/files/1/..%2Fgame.zrf", { body: "" })).text, /is not the name of a file/);
});

test("a request that is too large is told the limit", async () => {
  assert.match((await ask(table, { body: "", headers: { "Content-Length": 2 << 20 } })).text, /limit of 1 MB/);
  assert.match(
    (await ask("/api/files/1/a.zip", { body: "", headers: { "Content-Length": 2 ** 40 } })).text,
    /limit of 128 MB/,
  );
  assert.equal((await ask("/", { headers: { Cookie: "a".repeat(140_000) } })).status, 431);
});

test("a faulty or late command changes nothing", async () => {
  const state = (await ask(table)).text;
  const commands = [
    ["{", /not a command/],
    [`{"do": "play", "moment": ${JSON.parse(state).moment}, "index": 7}`, /no move number 7/],
    ['{"do": "edit", "edit": {"kind": "remove", "at": 70000}}', /no position number 70000/],
    ['{"do": "play", "moment": 9, "index": 0}', /"at":0,/],
  ];
  for (const [body, answer] of commands) assert.match((await ask(table, { body })).text, answer);
  assert.equal((await ask(table)).text, state);
});

test("HEAD, 100-continue, absolute targets and a repeated Host are as RFC 9112 says", async () => {
  const host = `Host: 127.0.0.1:${port}\r\n`;
  const say = (start, rest = "\r\n") => {
    const socket = connect(port, "127.0.0.1");
    socket.write(`${start}Connection: close\r\n${rest}`);
    return text(socket);
  };
  assert.match(await say(`HEAD / HTTP/1.1\r\n${host}`), /^HTTP.1.1 200.*content-length: [1-9].*\r\n\r\n$/s);
  assert.match(await say(`GET http://127.0.0.1:${port}/ HTTP/1.1\r\nHost: other\r\n`), /^HTTP.1.1 200/);
  assert.match(await say(`GET http://example.invalid/ HTTP/1.1\r\n${host}`), /^HTTP.1.1 403/);
  assert.match(await say(`GET / HTTP/1.1\r\n${host}${host}`), /^HTTP.1.1 400/);
  const socket = connect(port, "127.0.0.1");
  socket.write(`POST ${table} HTTP/1.1\r\n${host}Expect: 100-continue\r\nContent-Length: 2\r\n\r\n`);
  assert.match(String(await once(socket, "data")), /^HTTP.1.1 100/);
  socket.destroy();
});

test("a port that is taken is an error", () => {
  const { status, stderr } = zrf("serve", "--port", port);
  assert.equal(status, 1);
  assert.match(stderr, new RegExp(`cannot listen on port ${port}: another program is using it`));
});
