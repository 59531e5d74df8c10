// Draws a tune with abcjs, and says where in the answer each drawn note is written.
import abcjs from "abcjs";
import { cleanTune } from "./cleaning.js";
import { voiceLabels } from "./names.js";
import { layOut } from "./systems.js";

const SCALE = 0.85;
const NARROWEST = 600; // a narrower pane shows the same systems, smaller
const LONGEST_NAME = 14;
const FORMAT = {
  staffsep: 70,
  titlefont: "sans-serif 15 bold",
  subtitlefont: "sans-serif 12",
  composerfont: "sans-serif 10 italic",
  voicefont: "sans-serif 9",
  tempofont: "sans-serif 11",
  partsfont: "sans-serif 11 bold",
  measurefont: "sans-serif 9 italic",
};

function shortened(name = "") {
  const letters = Array.from(name);
  const most = /\p{Script=Han}/u.test(name) ? LONGEST_NAME / 2 : LONGEST_NAME;
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : name;
}

/** Gives the notes and rests as `{at, end, element, system}`, in the order they are written. */
export function engrave(paper, text, performance, paneWidth) {
  const { abc, origins } = cleanTune(text, performance);
  const { voices } = performance;
  const width = Math.max(paneWidth / SCALE - 30, NARROWEST);
  const spanOf = ({ startChar, endChar }) => {
    const written = abc.slice(startChar, endChar);
    const first = startChar + written.length - written.trimStart().length;
    return { at: origins[first], end: origins[startChar + written.trimEnd().length - 1] + 1 };
  };
  // Bars are numbered as they are played, like the grid's and the findings'.
  const numberOf = (note) => {
    const span = spanOf(note);
    const holds = ([, at, end]) => at < span.end && span.at < end;
    return voices.map(({ bars }) => bars.findIndex(holds) + 1).find(Boolean);
  };
  const labels = voiceLabels(voices);
  const nameOf = (id) => (voices.length > 1 ? shortened(labels.get(id)) : "");

  const [tune] = abcjs.renderAbc(paper, abc, {
    staffwidth: width,
    responsive: "resize",
    foregroundColor: "currentColor",
    selectTypes: false,
    paddingtop: 8,
    format: FORMAT,
    afterParsing: (parsed) => layOut(parsed, abc, { width, nameOf, numberOf }),
  });

  const systemOf = (element) => (element.parentNode.tagName === "svg" ? element : systemOf(element.parentNode));
  const notes = tune.lines.flatMap((line) => line.staff ?? []).flatMap((staff) => staff.voices.flat());
  const glyphs = notes.flatMap((note) => {
    const element = note.el_type === "note" && note.rest?.type !== "invisible" && note.abselem?.elemset[0];
    return element ? [{ ...spanOf(note), element, system: systemOf(element) }] : [];
  });
  return glyphs.sort((one, other) => one.at - other.at);
}
