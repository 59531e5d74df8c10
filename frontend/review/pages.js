// Fetching the server's pages and fragments.
import { headers, Refused } from "../api.js";

const PATIENCE_MS = 30_000;

export async function fetchText(address, options = {}) {
  let response, text;
  try {
    response = await fetch(address, { ...options, headers: headers(), redirect: "manual", signal: AbortSignal.timeout(PATIENCE_MS) });
    text = await response.text();
  } catch {
    throw new Refused("The server does not answer. Check that it is running, and try again.", "unreachable");
  }
  if (response.ok) return { text, address: response.headers.get("Content-Location") };
  if (response.type === "opaqueredirect") throw new Refused("Something else needs you first. Reload the page.", "moved");
  if (response.status === 401)
    throw new Refused("You are signed out. Sign in again in another tab, and try again.", "signed_out");
  const type = response.headers.get("Content-Type");
  if ([413, 507].includes(response.status) && type === "application/json") throw new Refused(JSON.parse(text).error, "refused");
  const explained = type?.startsWith("text/plain");
  throw new Refused(explained ? text : `The server answered with error ${response.status}. Reload the page.`, "refused");
}

export async function fetchPage(address, options) {
  const reply = await fetchText(address, options);
  return { page: new DOMParser().parseFromString(reply.text, "text/html"), address: reply.address };
}
