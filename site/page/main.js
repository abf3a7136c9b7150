// The page as a static site: it starts the lobby in a worker, and adds sharing and the editor.

async function startLobby() {
  const { serviceWorker } = navigator;
  const isControlled = new Promise((resolve) => serviceWorker.addEventListener("controllerchange", resolve));
  await serviceWorker.register("offline.js");
  if (!serviceWorker.controller) {
    (await serviceWorker.ready).active?.postMessage("claim");
    await isControlled;
  }
  const worker = new Worker("worker.js", { type: "module" });
  serviceWorker.onmessage = ({ data, ports }) => worker.postMessage(data, [...ports]);
}

if ("serviceWorker" in navigator) {
  const arrivedAt = location.hash;
  await startLobby();
  await import("../../crates/web/page/main.js");
  await import("./editor.js");
  await (await import("./sharing.js")).openWhatWasShared(arrivedAt);
} else {
  document.body.textContent = "This page must come over HTTPS, in a browser that allows service workers.";
}

export {};
