// ABC highlighting. It only colours: what is wrong with a piece is for the server's reader to say.
import { StreamLanguage } from "@codemirror/language";

const MUSIC = [
  [/^%.*/, "comment"],
  [/^\[[A-Za-z]:[^\]]*\]?/, "keyword"],
  [/^"[^"]*"?/, "string"],
  [/^(![^!\s|]+!|\+[^+\s|]+\+|\{[^}|]*\}|[.~H-Wh-w])/, "typeName"],
  [/^(\[\||:*\|+\]?:*|::)(\d[\d,-]*)?|^\[\d[\d,-]*/, "strong"],
  [/^[zxZX][\d/]*/, "comment"],
  [/^(\(\d[\d:]*|[\d/]+|[<>]+)/, "number"],
  [/^[_=^]*[A-Ga-g][,']*/, null],
];

function token(stream, state) {
  if (stream.sol()) {
    state.inField = false;
    if (stream.match(/^\s*%%.*/)) return "meta";
    if (stream.match(/^\s*```.*/)) return "comment";
    if (stream.match(/^\s*[A-Za-z+]:(?![|:])/)) {
      state.inField = true;
      return "keyword";
    }
  }
  if (state.inField && stream.match(/^(\\%|[^%])+/)) return "string";
  for (const [pattern, style] of MUSIC) if (stream.match(pattern)) return style;
  stream.next();
  return null;
}

export const abc = StreamLanguage.define({
  name: "abc",
  startState: () => ({ inField: false }),
  token,
  // "(3", "[1" and "c'" have no closing half.
  languageData: { commentTokens: { line: "%" }, closeBrackets: { brackets: [] } },
});
