// A tool's arguments as fields, and what is typed into them as arguments.
import { fingerprint, isRecord, own, parseExact, textOf, typeOf } from "./json.js";

const NAMES = { string: "text", array: "list", boolean: "true or false" };

/** A message for the person. `field` is the name of the argument, if it is about one. */
export class Invalid extends Error {
  field = null;
}

function alternatives(schema, root, depth = 0) {
  if (!isRecord(schema) || depth > 5) return [{}];
  const inner = schema.$ref ? [root.$defs?.[schema.$ref.split("/").at(-1)]] : (schema.anyOf ?? schema.oneOf);
  if (inner) return inner.flatMap((each) => alternatives(each, root, depth + 1));
  return [schema.type].flat().flatMap((type) => (type === "null" ? [] : [{ ...schema, type }]));
}

/** An argument's entry in a Google, NumPy or Sphinx docstring, or in a list. */
function helpFor(name, doc) {
  const lines = doc.split(/^\s*(?:Returns?|Raises|返回值?)\s*(?:[:：]|$)/im)[0].split("\n");
  const entry = /^(\s*)(?:[-*]\s+|:param\s+(?:\S+\s+)?)?`?([\p{L}\p{N}_]+)`?\s*(?:[(（].*?[)）])?\s*[:：—–-]\s*(.*)/u;
  const at = lines.findIndex((line, number) => number > 0 && line.match(entry)?.[2] === name);
  if (at < 0) return "";
  const [, indent, , first] = lines[at].match(entry);
  const end = lines.findIndex((line, number) => number > at && line.search(/\S/) <= indent.length);
  return [first, ...lines.slice(at + 1, end < 0 ? undefined : end)].join(" ").replace(/\s+/g, " ").trim();
}

export function fieldsOf({ input_schema: root, doc }) {
  return Object.entries(root.properties ?? {}).map(([name, schema]) => {
    const options = alternatives(schema, root);
    const types = [...new Set(options.map((each) => each.type))];
    const listed = options.map((each) =>
      "const" in each ? [each.const] : (each.enum ?? (each.type === "boolean" ? [true, false] : null)),
    );
    const itemTypes = alternatives(options.find((each) => each.type === "array")?.items, root).map((each) => each.type);
    return {
      name,
      types,
      itemTypes,
      typeName: types.map((type) => NAMES[type] ?? type ?? "any JSON").join(" or "),
      choices: listed.length && listed.every(Boolean) ? listed.flat() : null,
      required: root.required?.includes(name) ?? false,
      usual: schema.default ?? null,
      help: helpFor(name, doc ?? "") || (schema.description ?? ""),
    };
  });
}

export function parse(text) {
  try {
    return parseExact(text);
  } catch (error) {
    throw new Invalid(`This is not JSON: ${error.message}`);
  }
}

function number(text, whole) {
  // A Chinese keyboard types full-width digits.
  const [, sign, digits, rest] = text.normalize("NFKC").match(/^([+-]?)0*(\d*)((?:\.\d+)?(?:e[+-]?\d+)?)$/i) ?? [];
  if (rest === undefined || !/^[^e]*\d/i.test(text.normalize("NFKC")) || (whole && rest))
    throw new Invalid(`Type a ${whole ? "whole number, such as 1200" : "number, such as 1200.5"}, with no separators.`);
  return parseExact(`${sign === "-" ? "-" : ""}${digits || 0}${rest}`);
}

function convert(text, types, itemTypes = [undefined]) {
  const only = types.length === 1 ? types[0] : null;
  if (only === "string") return text;
  if (only === "integer" || only === "number") return number(text, only === "integer");
  if (only === "array" && !text.startsWith("[")) {
    const lines = text.split("\n").flatMap((line) => line.trim() || []);
    return lines.map((line) => convert(line, itemTypes));
  }
  const allows = (type) => types.some((each) => !each || each.replace("integer", "number") === type);
  try {
    const value = parse(text);
    if (allows(typeOf(value))) return value;
    throw new Invalid(`This argument takes ${types.map((type) => NAMES[type] ?? type).join(" or ")}.`);
  } catch (error) {
    if (allows("string") && !(/^[[{]/.test(text) && (allows("array") || allows("object")))) return text;
    throw error;
  }
}

/** Blank fields are left out, since a tool refuses a null where it has a default. */
export function argumentsFrom(fields, typed, { complete = true } = {}) {
  const entries = fields.flatMap((field) => {
    const text = (own(typed, field.name) ?? "").trim();
    try {
      if (!text && field.required && complete) throw new Invalid("This argument is required.");
      return text ? [[field.name, field.choices ? parse(text) : convert(text, field.types, field.itemTypes)]] : [];
    } catch (error) {
      throw Object.assign(error, { field: field.name });
    }
  });
  return Object.fromEntries(entries);
}

export function argumentsIn(text) {
  const values = parse(text.trim() || "{}");
  if (!isRecord(values)) throw new Invalid('The arguments are one JSON object, such as {"name": "value"}.');
  return values;
}

/** What to type for these arguments, or null if the fields cannot say exactly that. */
export function typedFor(fields, values) {
  const typed = {};
  for (const { name, choices } of fields) {
    const value = own(values, name);
    if (value === undefined) continue;
    if (choices && !choices.includes(value)) return null;
    typed[name] = choices ? JSON.stringify(value) : textOf(value);
  }
  try {
    return fingerprint(argumentsFrom(fields, typed, { complete: false })) === fingerprint(values) ? typed : null;
  } catch (error) {
    if (error instanceof Invalid) return null;
    throw error;
  }
}
