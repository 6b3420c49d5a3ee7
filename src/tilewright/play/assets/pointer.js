// Following a mouse or a finger.

const LEAST_DRAG = 6; // pixels

/**
 * From an SVG element's own coordinates to the screen's.
 * @param {SVGGraphicsElement} node
 */
export const screenMatrix = (node) => DOMMatrix.fromMatrix(node.getScreenCTM() ?? undefined);

/**
 * Where a pointer is, in an SVG element's own coordinates.
 * @param {SVGGraphicsElement} node
 * @param {{clientX: number, clientY: number}} event
 * @returns {Point}
 */
export function pointIn(node, { clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(screenMatrix(node).inverse());
  return [x, y];
}

/**
 * Follow a press to its end, as a click or as a drag. Returns a function that gives it up.
 * @param {PointerEvent} press
 * @param {object} on
 * @param {() => unknown} on.click
 * @param {() => void} on.begin
 * @param {(event: PointerEvent) => void} on.drag
 * @param {() => void} on.end comes after any drag, and before `drop`
 * @param {(event: PointerEvent) => void} on.drop
 */
export function follow(press, { click, begin, drag, drop, end }) {
  const following = new AbortController();
  let dragging = false;
  const stop = () => {
    if (dragging && !following.signal.aborted) end();
    following.abort();
  };
  /**
   * @param {"pointermove" | "pointerup" | "pointercancel"} type
   * @param {(event: PointerEvent) => void} listener
   */
  const on = (type, listener) =>
    addEventListener(type, (event) => event.pointerId === press.pointerId && listener(event), {
      signal: following.signal,
    });
  on("pointermove", (event) => {
    if (!dragging) {
      const distance = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
      if (distance < LEAST_DRAG) return;
      dragging = true;
      begin();
    }
    drag(event);
  });
  on("pointerup", (event) => {
    stop();
    if (dragging) drop(event);
    else click();
  });
  on("pointercancel", stop);
  return stop;
}
