// The page's own script. The client's files came inside the page, and here each gets an address.

/** @type {PageContents} */
const contents = JSON.parse(document.getElementById("contents")?.textContent ?? "");

/** @type {Record<string, string>} */
const TYPES = { js: "text/javascript", css: "text/css", svg: "image/svg+xml" };
const SERVED_AT = new URL("static/", location.href).href;
const RELATIVE_IMPORT = /\b(from|import)\s*["'](\.\.?\/[^"']+)["']/g;

/** @type {Map<string, string>} */
const addresses = new Map();

/**
 * Returns a file's blob URL. A module's imports get theirs first, so imports must not be circular.
 * @type {(name: string) => string}
 */
function addressOf(name) {
  const known = addresses.get(name);
  if (known) return known;
  if (!(name in contents.files)) return SERVED_AT + name;
  const type = TYPES[name.split(".").pop() ?? ""];
  const text = name.endsWith(".js") ? linked(name) : contents.files[name];
  addresses.set(name, URL.createObjectURL(new Blob([text], { type })));
  return addressOf(name);
}

/** @param {string} name */
function linked(name) {
  const source = contents.files[name].replace(RELATIVE_IMPORT, (_, keyword, relative) => {
    const imported = new URL(relative, SERVED_AT + name).href.slice(SERVED_AT.length);
    return `${keyword} "${addressOf(imported)}"`;
  });
  return `${source}\n//# sourceURL=${name}`;
}

window.atuaPage = { ...contents, addressOf };
document.querySelector("link[rel=icon]")?.setAttribute("href", addressOf("icon.svg"));
const styles = Object.assign(document.createElement("link"), { rel: "stylesheet" });
styles.onload = () => import(addressOf("play.js"));
styles.href = addressOf("play.css");
document.head.append(styles);
