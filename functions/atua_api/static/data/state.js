// The event that announces a change of state, and the storage that outlasts a reload.

export const changes = new EventTarget();

export function changed() {
  changes.dispatchEvent(new Event("change"));
}

addEventListener("storage", changed); // Another tab has changed something.

/** The browser's storage. Where that is blocked, this is a stand-in that ends with the page. */
export const storage = usableStorage();
export const isStorageBlocked = !(storage instanceof Storage);

/** @returns {Record<string, string>} */
function usableStorage() {
  try {
    localStorage["atua:probe"] = "";
    delete localStorage["atua:probe"];
    return localStorage;
  } catch {
    return {};
  }
}

/**
 * Values in the browser's storage, which all its tabs share.
 * @template T
 */
export class Shelf {
  /** @param {string} name */
  constructor(name) {
    this.prefix = `atua:${name}:`;
  }

  /** @type {(id: string) => T | undefined} */
  get = (id) => JSON.parse(storage[this.prefix + id] ?? "null") ?? undefined;

  /** @type {(id: string, value: T) => void} */
  set = (id, value) => {
    storage[this.prefix + id] = JSON.stringify(value);
    changed();
  };

  /** @param {string} id */
  delete(id) {
    delete storage[this.prefix + id];
    changed();
  }

  /** @returns {[string, T][]} */
  entries(start = "") {
    return Object.keys(storage)
      .filter((name) => name.startsWith(this.prefix + start))
      .map((name) => [name.slice(this.prefix.length), JSON.parse(storage[name])]);
  }
}
