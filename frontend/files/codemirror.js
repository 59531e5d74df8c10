// How the editor looks and behaves. Colours are in static/css/editor.css.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import {
  bracketMatching,
  foldGutter,
  indentOnInput,
  indentUnit,
  LanguageDescription,
  syntaxHighlighting,
} from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { gotoLine, highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";
import { nameOf } from "../format.js";

const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.tagName], class: "code-keyword" },
  { tag: [tags.string, tags.regexp, tags.inserted], class: "code-string" },
  { tag: [tags.number, tags.bool, tags.null, tags.atom, tags.escape, tags.attributeName], class: "code-constant" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.link], class: "code-function" },
  {
    tag: [tags.function(tags.definition(tags.variableName)), tags.standard(tags.variableName)],
    class: "code-function",
  },
  { tag: [tags.typeName, tags.className, tags.namespace, tags.meta], class: "code-type" },
  { tag: tags.comment, class: "code-comment" },
  { tag: [tags.heading, tags.strong], class: "code-strong" },
  { tag: [tags.invalid, tags.deleted], class: "code-invalid" },
]);

const language = new Compartment();
const common = [
  // Any other line end stays in the text as a character, and so is saved unchanged.
  EditorState.lineSeparator.of("\n"),
  EditorView.clipboardInputFilter.of((text) => text.replace(/\r\n?/g, "\n")),
  // A dropped file is uploaded by the pane, and not pasted into the text.
  EditorView.domEventHandlers({ drop: (event) => event.dataTransfer.files.length > 0 }),
  EditorState.allowMultipleSelections.of(true),
  lineNumbers(),
  foldGutter(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSpecialChars(),
  highlightSelectionMatches(),
  drawSelection(),
  history(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  search({ top: true }),
  syntaxHighlighting(highlighter),
  keymap.of([
    { key: "Ctrl-g", run: gotoLine },
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...searchKeymap,
    ...historyKeymap,
    indentWithTab,
  ]),
];

/** The file's own indentation: that of the first line which opens a block. */
function indentOf(path, text) {
  const found = text.slice(0, 50_000).match(/^\S.*\n+(\t| {2,8})[^\s*]/m)?.[1];
  return found ?? (/(\.go|Makefile)$/.test(path) ? "\t" : "    ");
}

export function createState(path, text) {
  const prose = /\.(md|rst|txt)$/i.test(path);
  return EditorState.create({
    doc: text,
    extensions: [
      common,
      language.of([]),
      indentUnit.of(indentOf(path, text)),
      EditorView.contentAttributes.of({ "aria-label": `Text of ${path}`, tabindex: "0" }),
      prose ? EditorView.lineWrapping : [],
    ],
  });
}

/** Resolves to the effect that switches highlighting on, or to null. */
export async function loadLanguage(path) {
  const description = LanguageDescription.matchFilename(languages, nameOf(path));
  const support = await description?.load().catch(() => null);
  return support ? language.reconfigure(support) : null;
}

/** The one change that turns `before` into `after`, so that the cursor and the scroll position stay. */
export function changeBetween(before, after) {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}
