// The tune as abcjs can take it, with the way back from each character to the answer.

const MUSICAL_FIELDS = "TCMLQKVPUw";
// Each is replaced by as many spaces. Sizes and counts in an untrusted tune could keep abcjs drawing for ever.
const UNWANTED = [
  /[\0-\x1f\x7f\u0085\u00a0\u200b\u2028\u2029\u3000\ufeff]/g,
  /(?<!\\)%.*/g,
  /\\(?= *$)/g,
  /\[[Ir]:[^\][]*\]/g,
  /(?<=[,']{5})[,']+/g,
];
const LAYOUT = /\b(?:stafflines|staffscale|scale|space|spc|staves|stave|stv|brace|brc|bracket|brk|merge|mrg)\b(?: *= *[^\s\]]*)?(?=(?:[^"]*"[^"]*")*[^"]*$)/g;
const blank = (found) => " ".repeat(found.length);

function cleanLine(written) {
  const line = UNWANTED.reduce((text, pattern) => text.replace(pattern, blank), written);
  return line.replace(/^ *[KV]:.*|\[[KV]:[^\][]*/g, (field) => field.slice(0, 500).replace(LAYOUT, blank).padEnd(field.length));
}

/** A key or a unit length that is set in the body holds for one voice, but abcjs carries it into the next. */
function voiceFields(firstVoice) {
  const header = { L: "1/8" };
  const byVoice = new Map();
  let [voice, carried] = [firstVoice, {}];
  return {
    read(name, value) {
      const inBody = "K" in header;
      const setting = value.replace(/\S+=.*|\b(?:treble|bass|alto|tenor|perc).*/, "").trim();
      if (name === "V" && inBody) voice = value.trim().split(" ")[0];
      if (!(name === "K" || name === "L") || (inBody && !setting)) return;
      if (inBody) byVoice.set(voice, { ...byVoice.get(voice), [name]: setting });
      else header[name] = setting || "C";
      carried = inBody ? { ...carried, [name]: setting } : { ...header };
    },
    restated() {
      const due = { ...header, ...byVoice.get(voice) };
      const stale = Object.keys(carried).filter((name) => carried[name] !== due[name]);
      carried = due;
      return stale.map((name) => `[${name}:${due[name].slice(0, 40)}]`).join("");
    },
  };
}

/**
 * `abc` has no prose, blank lines, comments or directives. `origins[i]` is the answer's offset of `abc[i]`.
 * A change of voice gets a line of its own. abcjs gives Z4 the time of one bar, so beside other voices
 * it is written out.
 */
export function cleanTune(text, { at, end, voices }) {
  const characters = Array.from(text).slice(at, end);
  const tune = characters.join("");
  const offsets = characters.flatMap((character, index) => Array(character.length).fill(at + index));
  const abc = [];
  const origins = [];
  const add = (piece, originOf) => {
    if (piece) abc.push(piece);
    for (let index = 0; index < piece.length; index++) origins.push(originOf(index));
  };
  const atLineStart = () => abc.at(-1).endsWith("\n");
  let spareBars = voices.length > 1 ? voices.reduce((sum, voice) => sum + voice.bars.length, 0) : 0;
  const fields = voiceFields(voices[0]?.id);

  add("X:1\n", () => at);
  for (const { 0: written, index: lineAt } of tune.matchAll(/[^\r\n]+/g)) {
    const cleaned = cleanLine(written).trimEnd();
    const line = cleaned.replace(/^[ \\]+/, "");
    const start = lineAt + cleaned.length - line.length;
    const field = line.match(/^([A-Za-z+]):(?![|:])/)?.[1];
    if (!line || (field && !MUSICAL_FIELDS.includes(field))) continue;
    const pieces = field ? [{ 0: line, index: 0 }] : line.matchAll(/"[^"]*"|![^!\s|]*!|\[\w:[^\][]*\]|([ZX])(\d+)|./g);
    for (const { 0: piece, 1: rest, 2: bars, index } of pieces) {
      const [, name, value] = piece.match(/^\[?(\w):([^\]]*)/) ?? [];
      if (name) fields.read(name, value);
      else if (piece === " " && atLineStart()) continue;
      else add(fields.restated(), () => offsets[start + index]);
      if (name === "V" && !field) {
        add(`${atLineStart() ? "" : "\n"}V:${value}\n`, () => offsets[start + index]);
      } else if (rest && bars > 0 && bars <= spareBars) {
        spareBars -= bars;
        add(Array(Number(bars)).fill(rest).join("|"), () => offsets[start + index]);
      } else add(piece, (within) => offsets[start + index + within]);
    }
    if (!atLineStart()) add("\n", () => origins.at(-1));
  }
  return { abc: abc.join(""), origins };
}
