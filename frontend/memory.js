// What this browser remembers about this episode: unsaved work, open files, dismissed notices.
import { episodeUrl } from "./api.js";

export function recall(name) {
  return JSON.parse(localStorage.getItem(episodeUrl + name));
}

/** Returns false if the browser has no room for it. */
export function remember(name, value) {
  try {
    localStorage.setItem(episodeUrl + name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function forget(name) {
  localStorage.removeItem(episodeUrl + name);
}

/** The rest of each remembered name that begins with `prefix`. */
export function namesUnder(prefix) {
  const start = episodeUrl + prefix;
  return Object.keys(localStorage).flatMap((key) => (key.startsWith(start) ? [key.slice(start.length)] : []));
}

/** Calls back when another browser tab remembers a value under this name. */
export function watch(name, changed) {
  addEventListener("storage", (event) => {
    if (event.key === episodeUrl + name && event.newValue) changed(JSON.parse(event.newValue));
  });
}
