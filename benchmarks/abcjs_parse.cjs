// The first line of input is a tune, as JSON. Each later one asks for a parse, and gets its seconds.
const abcjs = require("abcjs");
const readline = require("node:readline");

let tune;
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  if (tune === undefined) {
    tune = JSON.parse(line);
    return;
  }
  const start = performance.now();
  const [parsed] = abcjs.parseOnly(tune);
  const seconds = (performance.now() - start) / 1000;
  if (parsed.warnings) throw new Error(parsed.warnings.join("\n"));
  console.log(seconds);
});
