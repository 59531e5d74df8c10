// The server writes the MIDI file, from the notes that it grades, and only when somebody asks for it.
import { headers } from "../api.js";
import { h, toast } from "../dom.js";

export async function downloadMidi(text) {
  const request = { method: "POST", headers: headers(), body: new URLSearchParams({ answer: text }) };
  const response = await fetch("/music/midi/", request).catch(() => null);
  if (response?.headers.get("Content-Type") !== "audio/midi") {
    const refusal = await response?.json().catch(() => null);
    return toast(refusal?.error ?? "The server did not send the MIDI file. Check that it is running, and that you are signed in.");
  }
  const title = text.match(/^[ \t]*T:([^%\r\n]*)/m)?.[1].trim().slice(0, 60);
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: `${title || "piece"}.mid` }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}
