// The only module that touches elements. A screen is described as tags, and the page is patched
// to match, so a control stays under the player's fingers. Text only ever goes in as text nodes.

const SVG = new Set(["svg", "polyline", "line", "text", "circle"]);
const LIVE_PROPERTIES = ["value", "checked", "defaultValue"];
// `means` says whether what is typed in a box already stands for its `value`, and so must stay.
// `validity` is a reason for the browser to refuse the box, or empty.
const NO_ATTRIBUTES = [...LIVE_PROPERTIES, "means", "validity"];
// Longer than the gap in a double tap, and shorter than reading a new button takes.
const STEADYING_MS = 500;

/** @type {WeakMap<Node, Tag>} */
const described = new WeakMap();
/** @type {WeakMap<Element, ReturnType<typeof setTimeout>>} */
const steadying = new WeakMap();

/**
 * @param {string} selector A name and classes, such as "p.hint".
 * @param {Record<string, Json>} attributes With `key` to tell a tag from its siblings.
 * @param {Child[]} children
 * @returns {Tag}
 */
export function h(selector, { key = "", ...attributes } = {}, ...children) {
  const [name, ...classes] = selector.split(".");
  if (classes.length) attributes.class = classes.join(" ");
  return { name, key: `${name} ${key || selector}`, attributes, children: flatten(children) };
}

/** @type {(child: Child) => (Tag | string)[]} */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (typeof child === "number") return [String(child)];
  return child && child !== true ? [child] : [];
}

/** Calls an element's `onseen` once most of it, or a good part of a tall one, is on the screen. */
const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, intersectionRect, boundingClientRect } of entries) {
      const enough = Math.min(0.8 * boundingClientRect.height, 100);
      if (!target.isConnected) watcher.unobserve(target);
      else if (enough && intersectionRect.height >= enough) Reflect.get(target, "onseen")();
    }
  },
  { rootMargin: "-50px 0px 0px", threshold: [0, 0.1, 0.25, 0.5, 0.8, 1] },
);

/** @type {(root: HTMLElement, screen: Child) => void} */
export function render(root, screen) {
  const buttons = () => [...root.querySelectorAll("button")];
  const before = new Map(buttons().map((button) => [button, button.offsetTop]));
  const focused = document.activeElement;
  patchChildren(root, flatten(screen));
  for (const dialog of root.querySelectorAll("dialog")) if (!dialog.open) dialog.showModal();
  markOverflows();
  for (const button of buttons()) {
    const top = before.get(button);
    if (top === undefined || Math.abs(top - button.offsetTop) > 8) holdSteady(button);
  }
  if (focused && !focused.isConnected) {
    const landing = /** @type {HTMLElement | null} */ (root.querySelector("[data-landing]"));
    landing?.focus({ preventScroll: true });
  }
}

/** Makes a new or moved button ignore taps for a moment. @param {Element} button */
function holdSteady(button) {
  clearTimeout(steadying.get(button));
  button.setAttribute("aria-disabled", "true");
  const release = () => button.removeAttribute("aria-disabled");
  steadying.set(button, setTimeout(release, STEADYING_MS));
}

/** @param {Event} tap */
function ignoreIfHeld(tap) {
  if (!(tap.target instanceof Element && tap.target.closest("[aria-disabled]"))) return;
  tap.preventDefault();
  tap.stopPropagation();
}
addEventListener("click", ignoreIfHeld, true);

// A browser says nothing of a bad field that is folded away.
addEventListener("invalid", ({ target }) => unfold(/** @type {Element} */ (target)), true);

/** @param {Element} field */
function unfold(field) {
  field.closest("details:not([open])")?.setAttribute("open", "");
}

/** @type {(parent: Element, wanted: (Tag | string)[]) => void} */
function patchChildren(parent, wanted) {
  const present = byKey([...parent.childNodes], (node) => described.get(node)?.key ?? "");
  const next = byKey(wanted, (tag) => (typeof tag === "string" ? "" : tag.key));
  for (const [key, node] of present) if (!next.has(key)) node.remove();
  let cursor = parent.firstChild;
  for (const [key, tag] of next) {
    const node = present.get(key) ?? create(tag);
    if (node === cursor) cursor = node.nextSibling;
    else parent.insertBefore(node, cursor);
    if (typeof tag !== "string") patch(/** @type {HTMLElement} */ (node), tag);
    else if (node.textContent !== tag) node.textContent = tag;
  }
}

/** @type {<T>(items: T[], keyOf: (item: T) => string) => Map<string, T>} */
function byKey(items, keyOf) {
  const counts = new Map();
  return new Map(
    items.map((item) => {
      const key = keyOf(item);
      counts.set(key, (counts.get(key) ?? 0) + 1);
      return [`${key} ${counts.get(key)}`, item];
    }),
  );
}

/** @param {Tag | string} tag */
function create(tag) {
  if (typeof tag === "string") return document.createTextNode("");
  return SVG.has(tag.name)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag.name)
    : document.createElement(tag.name);
}

/** @type {(element: HTMLElement, tag: Tag) => void} */
function patch(element, tag) {
  const old = described.get(element)?.attributes ?? {};
  described.set(element, tag);
  if (tag.attributes.onseen && !old.onseen) watcher.observe(element);
  // While `data-steady` stays the same, the element does not shrink, so nothing below it moves.
  const steady = tag.attributes["data-steady"];
  if (steady)
    element.style.minHeight = steady === old["data-steady"] ? `${element.offsetHeight}px` : "";
  for (const name of Object.keys({ ...old, ...tag.attributes })) {
    const value = tag.attributes[name];
    if (name.startsWith("on")) Reflect.set(element, name, value);
    else if (value === old[name] || NO_ATTRIBUTES.includes(name)) continue;
    else if (value === false || value == null) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : value);
  }
  patchChildren(element, tag.children);
  for (const name of LIVE_PROPERTIES) {
    const value = tag.attributes[name];
    const present = Reflect.get(element, name);
    if (name in tag.attributes && present !== value && !tag.attributes.means?.(present)) {
      Reflect.set(element, name, value);
    }
  }
  if (element instanceof HTMLInputElement) element.setCustomValidity(tag.attributes.validity ?? "");
  if (tag.attributes["aria-invalid"] && !old["aria-invalid"]) {
    unfold(element);
    element.focus();
  }
}

/**
 * Moves the focus to the next button of a board in one direction.
 * Sideways it goes on into the next row, so that every button can be reached.
 * @type {(event: KeyboardEvent, right: number, down: number) => void}
 */
export function focusBeside({ target, currentTarget }, right, down) {
  const board = /** @type {HTMLElement} */ (currentTarget);
  const cells = [...board.querySelectorAll("[role=cell]")];
  const step = right + down * board.querySelectorAll("[role=columnheader]").length;
  const from = cells.findIndex((cell) => cell.contains(/** @type {Node} */ (target)));
  for (let at = from + step; cells[at]; at += step) {
    const button = cells[at].querySelector("button");
    if (button) return button.focus();
  }
}

/** Marks each edge beyond which a wide table or board goes on. @param {Element} scroller */
function markOverflow(scroller) {
  const { scrollLeft, scrollWidth, clientWidth } = scroller;
  scroller.toggleAttribute("data-more-left", scrollLeft > 1);
  scroller.toggleAttribute("data-more-right", scrollWidth - clientWidth - scrollLeft > 1);
}

const markOverflows = () => document.querySelectorAll(".wide").forEach(markOverflow);
for (const change of ["scroll", "toggle", "resize"]) addEventListener(change, markOverflows, true);

/** @type {(file: Blob, name: string) => void} */
export function download(file, name) {
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(file);
  link.click();
}

/** @param {string} href */
export function setManifest(href) {
  const old = document.querySelector("link[rel=manifest]");
  if (old?.getAttribute("href") === href) return;
  old?.remove(); // Safari reads each such element only once.
  document.head.append(Object.assign(document.createElement("link"), { rel: "manifest", href }));
}

/** @param {string} selector */
export function scrollToLast(selector) {
  [...document.querySelectorAll(selector)].at(-1)?.scrollIntoView({ block: "center" });
}

/** Returns false only if there are such elements, and none is in sight. @param {string} selector */
export function isOnScreen(selector) {
  const boxes = [...document.querySelectorAll(selector)].map((e) => e.getBoundingClientRect());
  return !boxes.length || boxes.some(({ top, bottom }) => bottom > 0 && top < innerHeight);
}

/** @param {string} href */
export function addStyles(href) {
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
}

/** Copies the named input. Plain HTTP has no clipboard API. @param {string} label */
export function copyFrom(label) {
  const fields = /** @type {NodeListOf<HTMLInputElement>} */ (
    document.querySelectorAll("input[readonly]")
  );
  [...fields].findLast((field) => field.name === label)?.select();
  return document.execCommand("copy");
}
