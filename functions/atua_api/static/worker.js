// The service worker. It shows what is pushed, and a tap opens that match or season.

/** @type {Json} The DOM's types lack those of a service worker. */
const worker = self;

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (/** @type {Json} */ event) =>
  event.waitUntil(worker.clients.claim()),
);

worker.addEventListener("push", (/** @type {Json} */ event) => {
  const { title, body, deadline, stream_id: id, top_id: top, holder } = event.data.json();
  const time = new Date(deadline).toLocaleTimeString("en-GB", { timeStyle: "short" });
  const text = deadline ? `${body} That is at ${time}.` : body;
  const fragment = new URLSearchParams({ open: top, as: holder, in: id });
  const address = new URL(`play#${fragment}`, worker.location);
  const options = { body: text, tag: `${id}/${holder}`, renotify: true, data: address.href };
  event.waitUntil(worker.registration.showNotification(title, options));
});

worker.addEventListener("notificationclick", (/** @type {Json} */ event) => {
  event.notification.close();
  event.waitUntil(openAt(event.notification.data));
});

/** @param {string} address */
async function openAt(address) {
  const [page] = await worker.clients.matchAll({ type: "window" });
  if (!page) return worker.clients.openWindow(address);
  await page.navigate(address);
  return page.focus();
}
