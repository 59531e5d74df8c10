// Deals a parsed tune's bars into systems that fit the pane, one staff for each voice.
// abcjs pairs the voices' lines as they were typed, which goes wrong once two voices break them differently.
import keys from "abcjs/src/parse/abc_parse_key_voice.js";
import { lastWhere } from "./places.js";

const MARGIN = 140;
const BAR_WIDTH = 36;
const NOTE_WIDTH = 18;

const isNote = (element) => element.el_type === "note";
const inForce = (key) => key.accidentals.filter(({ acc }) => acc !== "natural");
const signature = (key) => inForce(key).map(({ acc, note }) => acc + note.toUpperCase()).join();

/** The key as it is printed in this clef. Drums have none. */
function inClef(key, clef) {
  const placed = { el_type: "key", accidentals: clef.type === "perc" ? [] : structuredClone(key.accidentals) };
  keys.addPosToKey(clef, placed);
  return placed;
}

/** Rests that take the time of these notes, for the bars in which an overlay is silent. */
function silence(elements) {
  let tuplet = 1;
  return elements.flatMap((element) => {
    if (!isNote(element)) return element.el_type === "bar" ? [{ el_type: "bar", type: "bar_invisible" }] : [];
    tuplet = element.tripletMultiplier ?? tuplet;
    const duration = element.duration * tuplet;
    if (element.endTriplet) tuplet = 1;
    return [{ el_type: "note", duration, rest: { type: "invisible" } }];
  });
}

/** Each voice's staves, in the order that the voices appear. */
function stavesByVoice(tune, abc) {
  const switches = [...abc.matchAll(/(?:^|\[)V: *([^\s\]]+)/gm)];
  const voices = new Map();
  for (const staff of tune.lines.flatMap((line) => line.staff ?? [])) {
    const first = staff.voices[0]?.find((element) => isNote(element) || element.el_type === "bar");
    if (!first) continue;
    const id = switches[Math.max(0, lastWhere(switches, ({ index }) => index < first.endChar))]?.[1];
    if (!voices.has(id)) voices.set(id, []);
    voices.get(id).push(staff);
  }
  return voices;
}

/** One voice's elements from start to end, with the changes that abcjs keeps on a line's staff put among them. */
function joined(staves, layer) {
  if (layer) return staves.flatMap(({ voices }) => voices[layer] ?? silence(voices[0]));
  let { key, clef, meter } = staves[0];
  const opening = (staff) => ["clef", "key", "meter"].flatMap((type) => (staff[type] ? [{ ...staff[type], el_type: type }] : []));
  const elements = staves.flatMap((staff) => [...opening(staff), ...staff.voices[0]]);
  return elements.flatMap((element) => {
    if (element.el_type === "clef") {
      if (element.type === clef.type) return [];
      clef = element;
    } else if (element.el_type === "meter") {
      if (JSON.stringify([element.type, element.value]) === JSON.stringify([meter?.type, meter?.value])) return [];
      meter = element;
    } else if (element.el_type === "key") {
      if (signature(element) === signature(key)) return [];
      const cancelled = inForce(element).length ? [] : inForce(key).map(({ note }) => ({ note, acc: "natural" }));
      key = element;
      return inClef({ accidentals: [...cancelled, ...inForce(key)] }, clef);
    }
    return element;
  });
}

function intoBars(elements) {
  const bars = [[]];
  let sounded = false;
  for (const element of elements) {
    const isBar = element.el_type === "bar";
    const bare = isBar && !sounded && bars.length > 1;
    if (bare && element.type === "bar_thin" && !element.startEnding) continue;
    bars.at(-1).push(element);
    sounded ||= isNote(element);
    if (isBar && sounded) {
      bars.push([]);
      sounded = false;
    }
  }
  if (!sounded) bars.pop();
  return bars;
}

/** abcjs draws Z as a block with a 1 on it, and gives it the length of the tune's first meter. */
function fitWholeRests(parts) {
  const isBlock = (element) => element.rest?.type.includes("multimeasure") && element.rest.text === 1;
  const lengthOf = (bar = []) => (bar.some(isBlock) ? 0 : silence(bar).reduce((sum, { duration = 0 }) => sum + duration, 0));
  for (const [index, bar] of parts.flatMap(({ layers }) => [...layers[0].entries()])) {
    const block = bar.find(isBlock);
    if (!block) continue;
    block.duration = Math.max(...parts.map(({ layers }) => lengthOf(layers[0][index]))) || block.duration;
    block.rest = { type: block.rest.type === "multimeasure" ? "whole" : "invisible" };
  }
}

function breaks(parts, width) {
  const count = Math.max(0, ...parts.map(({ layers }) => layers[0].length));
  const starts = [];
  let room = 0;
  for (let bar = 0; bar < count; bar++) {
    const notes = Math.max(2, ...parts.map(({ layers }) => layers[0][bar]?.filter(isNote).length ?? 0));
    const needed = BAR_WIDTH + notes * NOTE_WIDTH;
    if (needed > room) {
      starts.push(bar);
      room = width - MARGIN;
    }
    room -= needed;
  }
  return starts.map((start, index) => [start, starts[index + 1] ?? count]);
}

/** The part's staff for these bars. It leaves the part with the key and clef of the next. */
function staffOf(part, from, to) {
  const [main, ...overlays] = part.layers.map((bars) => bars.slice(from, to).flat());
  if (!main.length) return [];
  const staff = { key: part.key, clef: part.clef, meter: from ? undefined : part.meter, title: [part.title] };
  while (["key", "clef", "meter"].includes(main[0]?.el_type)) staff[main[0].el_type] = main.shift();
  part.key = { accidentals: inForce(main.findLast((element) => element.el_type === "key") ?? staff.key) };
  part.clef = main.findLast((element) => element.el_type === "clef") ?? staff.clef;
  staff.key = inClef(staff.key, staff.clef);
  return [{ ...staff, voices: [main, ...overlays.filter((layer) => layer.some((element) => element.pitches))] }];
}

/** `nameOf(voice id)` labels a staff, and `numberOf(element)` gives the number of the bar that holds a note. */
export function layOut(tune, abc, { width, nameOf, numberOf }) {
  const parts = [...stavesByVoice(tune, abc)].map(([id, staves]) => {
    const depth = Math.max(...staves.map(({ voices }) => voices.length));
    const layers = Array.from({ length: depth }, (_, layer) => intoBars(joined(staves, layer)));
    for (const element of layers.flat(2)) delete element.barNumber;
    return { ...staves[0], key: { accidentals: inForce(staves[0].key) }, title: nameOf(id), layers };
  });
  fitWholeRests(parts);
  const systems = breaks(parts, width).map(([from, to]) => {
    const staves = parts.flatMap((part) => staffOf(part, from, to));
    if (from) staves[0].barNumber = numberOf(staves[0].voices[0].find(isNote));
    if (staves.length > 1) {
      for (const staff of staves) staff.bracket = "continue";
      [staves[0].bracket, staves.at(-1).bracket] = ["start", "end"];
    }
    return { staff: staves };
  });
  tune.lines = [...tune.lines.slice(0, 1).filter((line) => line.subtitle), ...systems];
}
