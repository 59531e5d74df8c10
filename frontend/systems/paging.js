// Results that are one page of several. A sum over the first page alone is an easy mistake.
import { mayWrite } from "./effects.js";
import { textOf } from "./json.js";

/** The arguments for the page after this one, or null if the result shows no sign of one. */
export function nextPage(tool, values, result, rows) {
  if (!tool || mayWrite(tool, values)) return null;
  const { properties = {} } = tool.input_schema;
  const given = (name) => Number(textOf(values[name] ?? properties[name]?.default ?? 0));
  const after = (seen, change) => ((result.has_more ?? seen < result.total) ? { ...values, ...change } : null);
  if (properties.offset) return after(given("offset") + rows, { offset: given("offset") + rows });
  if (!properties.page) return null;
  const first = properties.page.default ?? 1;
  const page = given("page") || first;
  return after((page - first) * (given("page_size") || rows) + rows, { page: page + 1 });
}
