// Making elements, and following a pointer. Users' text only ever becomes text nodes.

export const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** From an object of values and their labels. */
export const options = (labels) =>
  Object.entries(labels).map(([value, label]) => html("option", { value }, label));

/** Let a button ask for a file, through a hidden input. */
export function onFile(button, input, use) {
  byId(button).onclick = () => byId(input).click();
  byId(input).onchange = ({ target }) => {
    const [file] = target.files;
    target.value = ""; // so that the same file can be chosen again
    if (file) use(file);
  };
}

export const ARROWS = {
  ArrowUp: [0, -1],
  ArrowRight: [1, 0],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
};

export const calm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export const plural = (count, noun) => `${count} ${noun}${`${count}` === "1" ? "" : "s"}`;

/** Where a pointer is, in an SVG element's own coordinates. */
export function pointIn(element, event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
    element.getScreenCTM().inverse(),
  );
  return [x, y];
}

/** Follow a press to its end, as a click or as a drag. Returns a function that gives it up. */
export function follow(press, { click, begin, drag, drop, end }) {
  const following = new AbortController();
  let dragging = false;
  const stop = () => {
    if (dragging && !following.signal.aborted) end();
    following.abort();
  };
  const on = (type, listener) =>
    addEventListener(type, (event) => event.pointerId === press.pointerId && listener(event), {
      signal: following.signal,
    });
  on("pointermove", (event) => {
    if (!dragging) {
      if (Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < 6) return;
      dragging = true;
      begin();
    }
    drag(event);
  });
  on("pointerup", (event) => {
    stop();
    (dragging ? drop : click)(event);
  });
  on("pointercancel", stop);
  return stop;
}
