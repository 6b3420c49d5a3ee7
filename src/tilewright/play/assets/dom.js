// Making and finding elements. Users' text only ever becomes text nodes.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
  const node = document.getElementById(id);
  if (!(node instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return node;
}

/** @param {string} id */
export const byId = (id) => element(id, HTMLElement);

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function filled(node, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * @param {string} label
 * @param {() => unknown} act
 * @param {Attributes} attributes
 */
export function button(label, act, attributes = {}) {
  const node = html("button", { type: "button", ...attributes }, label);
  node.onclick = act;
  return node;
}

/** @param {Values} labels by value */
export const options = (labels) =>
  Object.entries(labels).map(([value, label]) => html("option", { value }, label));

/**
 * Grey a button out, or bring it back. Unlike `disabled`, this leaves it the focus.
 * @param {string} id
 * @param {boolean} enabled
 */
export function enable(id, enabled) {
  byId(id).ariaDisabled = String(!enabled);
}

/**
 * Replace some elements. If one had the focus, it goes to the new one with the same `data-focus`,
 * or else to the fallback.
 * @param {() => void} redraw
 * @param {HTMLElement | SVGElement} fallback
 */
export function keepingFocus(redraw, fallback = byId("stage")) {
  const before = document.activeElement;
  const key = before?.getAttribute("data-focus");
  redraw();
  if (!key || document.activeElement === before) return;
  const twin = document.querySelector(`[data-focus="${CSS.escape(key)}"]:not(:disabled)`);
  (twin instanceof HTMLElement ? twin : fallback).focus({ preventScroll: true });
}

/**
 * Let a button ask for a file, through a hidden input.
 * @param {string} buttonId
 * @param {string} inputId
 * @param {(file: File) => unknown} use
 */
export function onFile(buttonId, inputId, use) {
  const input = element(inputId, HTMLInputElement);
  byId(buttonId).onclick = () => input.click();
  input.onchange = () => {
    const file = input.files?.[0];
    input.value = ""; // so that the same file can be chosen again
    if (file) use(file);
  };
}

/**
 * Whether an event happened in an element that fits the selector.
 * @param {Event} event
 * @param {string} selector
 */
export const isIn = ({ target }, selector) =>
  target instanceof Element && target.closest(selector) !== null;

export const TEXT_FIELD = "input:not([type=checkbox])";

/** @type {Record<string, Point>} */
export const ARROWS = {
  ArrowUp: [0, -1],
  ArrowRight: [1, 0],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
};

export const calm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/**
 * @param {number | string} count
 * @param {string} noun
 */
export const plural = (count, noun) => `${count} ${noun}${String(count) === "1" ? "" : "s"}`;
