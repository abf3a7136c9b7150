// The service worker. It keeps the site for use offline, and hands each request for `api/` to the page that made it.

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const home = scope.registration.scope;
const cacheName = `${home} ${VERSION}`;

scope.addEventListener("install", (event) =>
  event.waitUntil(
    caches.open(cacheName).then((cache) => cache.addAll(FILES.map((name) => new Request(name, { cache: "no-cache" })))),
  ),
);

async function takeOver() {
  for (const name of await caches.keys())
    if (name.startsWith(`${home} `) && name !== cacheName) await caches.delete(name);
  await scope.clients.claim();
}
scope.addEventListener("activate", (event) => event.waitUntil(takeOver()));
// A page that was reloaded by force has come past this worker, and asks for it again.
scope.addEventListener("message", (event) => event.waitUntil(scope.clients.claim()));

/** @param {FetchEvent} event */
async function relay({ request, clientId }) {
  const [client, { port1, port2 }] = [await scope.clients.get(clientId), new MessageChannel()];
  if (!client) return Response.error();
  const message = {
    path: `/${request.url.slice(home.length)}`,
    isPost: request.method === "POST",
    body: await request.arrayBuffer(),
  };
  client.postMessage(message, [port2]);
  const { status, type, body } = await new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
  return new Response(body, { status, headers: { "Content-Type": type } });
}

/** @param {Request} request */
async function fromCache(request) {
  const [url] = request.url.split(/[?#]/);
  return (await caches.match(url === home ? "index.html" : url, { cacheName })) ?? fetch(request);
}

scope.addEventListener("fetch", (event) =>
  event.respondWith(event.request.url.startsWith(`${home}api/`) ? relay(event) : fromCache(event.request)),
);
