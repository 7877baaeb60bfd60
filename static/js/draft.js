// Typed text, kept in the browser for the signed-in user until the server has acknowledged it.
// sessionStorage holds this tab's copy, which no other tab can overwrite. localStorage holds the latest
// copy from any tab, which outlives the tab.

const KEY_PREFIX = "dokodare-draft:";
const MAX_AGE_MS = 30 * 24 * 3600 * 1000;

const userPrefix = `${KEY_PREFIX}${document.body.dataset.user}:`;
const readEntry = (storage, key) => JSON.parse(storage.getItem(key));

export class Draft {
  constructor(name) {
    this.name = name;
    this.key = userPrefix + name;
  }

  /** Returns the value written in this tab, or undefined. */
  readInTab() {
    return readEntry(sessionStorage, this.key)?.value;
  }

  /** Returns the value written in this tab, or else the latest from another, or undefined. */
  read() {
    return this.readInTab() ?? readEntry(localStorage, this.key)?.value;
  }

  write(value) {
    const entry = JSON.stringify({ value, savedAt: Date.now() });
    for (const storage of [sessionStorage, localStorage]) storage.setItem(this.key, entry);
  }

  clear() {
    for (const storage of [sessionStorage, localStorage]) storage.removeItem(this.key);
  }
}

/** Returns the user's drafts whose names start with `namePrefix`: this tab's first, each group newest first. */
export function findDrafts(namePrefix) {
  const keys = [sessionStorage, localStorage].flatMap((storage) =>
    Object.keys(storage)
      .filter((key) => key.startsWith(userPrefix + namePrefix))
      .sort((first, second) => readEntry(storage, second).savedAt - readEntry(storage, first).savedAt),
  );
  return [...new Set(keys)].map((key) => new Draft(key.slice(userPrefix.length)));
}

for (const key of Object.keys(localStorage).filter((key) => key.startsWith(KEY_PREFIX))) {
  if (readEntry(localStorage, key).savedAt < Date.now() - MAX_AGE_MS) localStorage.removeItem(key);
}
