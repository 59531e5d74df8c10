// Building elements. Strings always become text, so sandbox output and file names cannot become markup.

/** `h("button.button.small", {title, onclick}, ...children)`. Null, undefined and false are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  fill(element, children);
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(2).filter((child) => child != null && child !== false));
}

export const byId = (id) => document.getElementById(id);

/** Leaves equal text alone, since a screen reader announces every change to a live region. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function toast(message) {
  dispatchEvent(new CustomEvent("toast", { detail: message }));
}
