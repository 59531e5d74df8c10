// The routes of the episode that this page shows.
import { toast } from "./dom.js";

export const episodeUrl = document.querySelector("[data-episode-url]")?.dataset.episodeUrl;
const UNREACHABLE = "The server does not answer. Check that it is running.";

/** An error whose message is meant for the person. */
export class Refused extends Error {
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

export function headers() {
  // Signing in again in another tab changes the cookie, and leaves this page's token stale.
  const cookie = document.cookie.match(/(?:^|; )mimo_csrf=(\w+)/)?.[1];
  const token = cookie ?? document.querySelector("meta[name=csrf-token]").content;
  return { Accept: "application/json", "X-CSRFToken": token };
}

function encode(fields) {
  const pairs = Object.entries(fields).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  return new URLSearchParams(pairs);
}

export function url(route, query) {
  return episodeUrl + route + (query ? `?${encode(query)}` : "");
}

export function socket(route = "") {
  return new WebSocket(`${location.origin.replace(/^http/, "ws")}/ws${episodeUrl}${route}`);
}

function answer(status, body) {
  if (status < 400 && body) return body;
  throw new Refused(body?.error ?? `The server answered with error ${status}.`, body?.code ?? status);
}

async function request(address, options = {}, parse = JSON.parse) {
  const response = await fetch(address, { ...options, headers: { ...headers(), ...options.headers } }).catch(() => {
    throw new Refused(UNREACHABLE, "unreachable");
  });
  const body = response.text().then(parse);
  return answer(response.status, await body.catch(() => null));
}

export const get = (route, query, parse) => request(url(route, query), {}, parse);
export const post = (route, fields = {}) => request(url(route), { method: "POST", body: encode(fields) });
export const postJson = (route, body) =>
  request(url(route), { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json" } });

/** Posts files. Unlike fetch, XMLHttpRequest says how much it has sent. */
export async function postFiles(route, fields, { onProgress, signal }) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  const sender = new XMLHttpRequest();
  sender.open("POST", url(route));
  sender.responseType = "json";
  for (const [name, value] of Object.entries(headers())) sender.setRequestHeader(name, value);
  sender.upload.onprogress = (event) => onProgress(event.loaded / event.total);
  signal.onabort = () => sender.abort();
  await new Promise((resolve, reject) => {
    sender.onload = resolve;
    sender.onerror = () => reject(new Refused(UNREACHABLE, "unreachable"));
    sender.onabort = () => reject(new Refused("The upload was cancelled.", "cancelled"));
    sender.send(body);
  });
  return answer(sender.status, sender.response);
}

/** Wraps what a person asked for, so that a refusal is shown to them. */
export function reporting(action) {
  return async (...values) => {
    try {
      return await action(...values);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      if (error.code !== "cancelled") toast(error.message);
    }
  };
}

/** For `.catch()` on background work, which runs again by itself. The header shows a lost connection. */
export function ignoreRefusal(error) {
  if (!(error instanceof Refused)) throw error;
}

export const backOff = (failures) => Math.min(250 * 2 ** failures, 3000);
