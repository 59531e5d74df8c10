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

/**
 * `abc` has no prose, blank lines, comments or directives. `origins[i]` is the answer's offset of `abc[i]`.
 * abcjs gives Z4 the time of one bar, so beside other voices it is written out.
 */
export function cleanTune(text, { at, end, voices }) {
  const characters = Array.from(text).slice(at, end);
  const tune = characters.join("");
  const offsets = characters.flatMap((character, index) => Array(character.length).fill(at + index));
  let abc = "";
  const origins = [];
  const add = (piece, originOf) => {
    abc += piece;
    for (let index = 0; index < piece.length; index++) origins.push(originOf(index));
  };
  let spareBars = voices.length > 1 ? voices.reduce((sum, voice) => sum + voice.bars.length, 0) : 0;

  add("X:1\n", () => at);
  for (const { 0: written, index: lineAt } of tune.matchAll(/[^\r\n]+/g)) {
    const cleaned = cleanLine(written).trimEnd();
    const line = cleaned.replace(/^[ \\]+/, "");
    const start = lineAt + cleaned.length - line.length;
    const field = line.match(/^([A-Za-z+]):(?![|:])/)?.[1];
    if (!line || (field && !MUSICAL_FIELDS.includes(field))) continue;
    const pieces = field ? [{ 0: line, index: 0 }] : line.matchAll(/"[^"]*"|![^!\s|]*!|\[\w:[^\][]*\]|([ZX])(\d+)|./g);
    for (const { 0: piece, 1: rest, 2: bars, index } of pieces) {
      if (rest && bars > 0 && bars <= spareBars) {
        spareBars -= bars;
        add(Array(Number(bars)).fill(rest).join("|"), () => offsets[start + index]);
      } else add(piece, (within) => offsets[start + index + within]);
    }
    add("\n", () => origins.at(-1));
  }
  return { abc, origins };
}
