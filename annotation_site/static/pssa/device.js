// What this browser keeps for all of its tabs. Where storage is blocked or full, this tab keeps it in memory.
const inMemory = new Map();

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export function load(key) {
  return inMemory.get(key) ?? withStorage((storage) => JSON.parse(storage.getItem(key)));
}

export function store(key, value) {
  inMemory.set(key, value);
  withStorage((storage) => {
    storage.setItem(key, JSON.stringify(value));
    inMemory.delete(key);
  });
}

export function erase(key) {
  inMemory.delete(key);
  withStorage((storage) => storage.removeItem(key));
}

export function keysWith(prefix) {
  const keys = new Set([...inMemory.keys(), ...(withStorage(Object.keys) ?? [])]);
  return [...keys].filter((key) => key.startsWith(prefix));
}

export function isOnlyInMemory(key) {
  return inMemory.has(key);
}
