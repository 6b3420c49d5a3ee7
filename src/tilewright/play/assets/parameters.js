// The form with a catalogue puzzle's parameters.

import { byId, html, keepingFocus } from "./dom.js";

/**
 * @param {string} name
 * @param {string} value
 * @param {boolean} drawn whether the script chose it; it then chooses again for other parameters
 */
function field(name, value, drawn) {
  const input = html("input", { name, "data-focus": `parameter ${name}`, autocomplete: "off" });
  const words = name.replaceAll("_", " ");
  if (value === "true" || value === "false") {
    input.type = "checkbox";
    input.checked = value === "true";
    return html("label", { class: "check" }, input, words);
  }
  input.value = drawn ? "" : value;
  input.placeholder = drawn ? `auto: ${value}` : "auto";
  return html("label", {}, words, input);
}

/**
 * @param {PuzzleOrigin} origin
 * @param {Catalogue} catalogue
 * @param {(origin: EntryOrigin) => unknown} apply
 */
export function showParameters(origin, catalogue, apply) {
  const form = byId("parameters");
  const { entry = "", parameters = {}, drawn = [] } = "entry" in origin ? origin : {};
  const values = Object.entries({ ...catalogue[entry]?.parameters, ...parameters });
  const fields = values.map(([name, value]) => field(name, value, drawn.includes(name)));
  keepingFocus(() => {
    form.replaceChildren(...fields, html("button", { "data-focus": "apply" }, "Apply"));
    form.hidden = !fields.length;
  });
  form.onsubmit = (event) => {
    event.preventDefault();
    const typed = [...form.querySelectorAll("input")].map((input) => [
      input.name,
      input.type === "checkbox" ? String(input.checked) : input.value.trim(),
    ]);
    apply({ entry, parameters: Object.fromEntries(typed.filter(([, value]) => value)) });
  };
}
