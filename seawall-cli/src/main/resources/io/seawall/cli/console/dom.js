// Everything reaches the page through these, as text nodes, so that a key can never become markup.

export const byId = id => document.getElementById(id);

export function el(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

export function button(text, name, onClick) {
  const element = el("button", "", text);
  element.type = "button";
  element.dataset.name = name;
  element.addEventListener("click", onClick);
  return element;
}

/** Replaces an element's children if they differ, and keeps the keyboard on the button that had it. */
export function fill(parent, children) {
  const unchanged = children.length === parent.children.length
      && children.every((child, i) => child.isEqualNode(parent.children[i]));
  // A button replaced between press and release would lose its click.
  if (unchanged || parent.querySelector("button:active")) return;
  const focused = parent.contains(document.activeElement) ? document.activeElement.dataset.name : undefined;
  parent.replaceChildren(...children);
  if (focused === undefined) return;
  [...parent.querySelectorAll("button")].find(each => each.dataset.name === focused)?.focus({ preventScroll: true });
}

export async function request(path, fields) {
  const options = fields && { method: "POST", body: JSON.stringify(fields) };
  const response = await fetch(path, { ...options, signal: AbortSignal.timeout(15000) });
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}
