// JSON whose numbers keep their digits: an account number past 2^53 must not be rounded on its way through.

/** A number that JavaScript would write differently stays raw JSON, which `JSON.stringify` writes back as it was. */
export const parseExact = (text) =>
  JSON.parse(text, (_, value, { source } = {}) =>
    typeof value === "number" && source && source !== String(value) ? JSON.rawJSON(source) : value,
  );

export function typeOf(value) {
  if (value === null) return "null";
  if (JSON.isRawJSON?.(value)) return "number";
  return Array.isArray(value) ? "array" : typeof value;
}

export const isRecord = (value) => typeOf(value) === "object";
export const isBranch = (value) => isRecord(value) || Array.isArray(value);
export const textOf = (value) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));
export const own = (record, key) => (Object.hasOwn(record, key) ? record[key] : undefined);

/** Equal for records that differ only in the order of their keys. */
export const fingerprint = (record) => JSON.stringify(Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1)));
