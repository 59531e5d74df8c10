// What a call is likely to do to a system.
import { textOf } from "./json.js";

const READING = /^(get|list|search|find|query|read|fetch|lookup|count|describe|show|view)(_|$)/;

export const dryRunOf = (tool) => tool?.input_schema.properties?.dry_run;

/** Null for a tool without `dry_run`. A tool also takes "false", "no" and 0 for false. */
export function isDryRun(tool, values) {
  if (!dryRunOf(tool) || !values) return null;
  const value = "dry_run" in values ? values.dry_run : dryRunOf(tool).default;
  return !/^(false|f|no|n|off|0|null|)$/i.test(textOf(value));
}

/** Nothing in a catalogue says which tools write, so one is taken to unless its name says that it reads. */
export function mayWrite(tool, values) {
  if (dryRunOf(tool)) return !isDryRun(tool, values);
  return !READING.test(tool?.name ?? "") || /_(or|and)_(create|update|delete)/.test(tool.name);
}
