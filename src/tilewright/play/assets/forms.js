// The editor's forms. Each control shows the value at one path in the draft, and changes it.

import { html, options } from "./dom.js";

export const at = (value, path) => path.reduce((inner, key) => inner?.[key], value);

const MOVES = { flip: "turn and flip", turn: "turn", slide: "only slide" };
const RULES = {
  apart: "These may not touch",
  touch: "The first touches the second",
  on_border: "These touch the border",
  off_border: "These avoid the border",
  meet: "Few meet at a point",
  fault_free: "No straight cut through",
  zone: "These cover a zone",
};
const WRAPS = { "": "none", x: "left and right", y: "top and bottom", xy: "both", own: "by shifts" };
const MATCHES = { case: "A matches a", equal: "equal labels", pairs: "pairs that I list" };
const SIDES = ["top", "right", "bottom", "left"];

export class Forms {
  /** `editor` has the `draft`, `change(path, value, how)`, `choose(path)`, and the `kit`. */
  constructor(editor) {
    this.editor = editor;
  }

  #control(path, { choices, type, ...attributes } = {}) {
    const value = at(this.editor.draft, path) ?? "";
    const all = choices && (value in choices ? choices : { ...choices, [value]: value });
    const node = choices ? html("select", {}, ...options(all)) : html("input", type ? { type } : {});
    const plain = { "data-path": path.join(" "), autocomplete: "off", autocapitalize: "none" };
    for (const [name, text] of Object.entries({ ...plain, ...attributes })) node.setAttribute(name, text);
    const key = type === "checkbox" ? "checked" : "value";
    node[key] = value;
    node.oninput = () => this.editor.change(path, node[key], { typed: !choices && !type });
    return node;
  }

  #field(label, path, settings = {}) {
    const control = this.#control(path, { "aria-label": label, ...settings });
    if (settings.type) return html("label", { class: "check" }, control, label);
    return html("label", { class: settings.wide ? "wide" : "" }, label, control);
  }

  #button(label, act, attributes = {}) {
    return Object.assign(html("button", attributes, label), { onclick: act });
  }

  #remover(list, number, label) {
    const { editor } = this;
    const remove = () => editor.change([list], editor.draft[list].toSpliced(number, 1));
    return this.#button("✕", remove, { class: "narrow", "aria-label": label, title: label });
  }

  puzzle() {
    const { draft, kit } = this.editor;
    const field = (label, key, settings) => this.#field(label, [key], settings);
    const edges = draft.kind === "edges";
    const { cover, "max-area": most } = kit.goals;
    const goals = edges ? { cover, "max-area": most } : kit.goals;
    const { [edges ? "turn" : "flip"]: usual, ...others } = MOVES;
    const symmetries = { "": "any", ...Object.fromEntries(kit.symmetries.map((s) => [s, s])) };
    const marked = edges || draft.pieces.some((piece) => piece.sides);
    return [
      field("Title", "name", { placeholder: "drawing" }),
      field(edges ? "Tiles may" : "Pieces may", "moves", { choices: { "": usual, ...others } }),
      field("Goal", "goal", { choices: goals, wide: true }),
      edges && field("Rows", "rows", { placeholder: "auto", inputmode: "numeric" }),
      edges && field("Columns", "columns", { placeholder: "auto", inputmode: "numeric" }),
      !edges && field("Joined sides", "wrap", { choices: WRAPS }),
      !edges && field("Symmetry", "symmetry", { choices: symmetries }),
      !edges && draft.wrap === "own" && field("Shifts", "shifts", { placeholder: "6 0, 2 3", wide: true }),
      marked && field("Which labels match", "match", { choices: MATCHES }),
      marked && field("Border label", "border", { placeholder: "any" }),
      marked &&
        draft.match === "pairs" &&
        field("Pairs", "pairs", { placeholder: "head tail, sun moon", wide: true }),
    ].filter(Boolean);
  }

  piece(number) {
    const { editor } = this;
    const [path, { goal, pieces }] = [["pieces", number], editor.draft];
    const field = (label, key, settings) => this.#field(label, [...path, key], settings);
    const { back, cells, fixed } = pieces[number];
    const twoSided = html("input", { type: "checkbox" });
    twoSided.checked = Boolean(back);
    twoSided.oninput = () => editor.change([...path, "back"], back ? null : cells);
    const remove = () => editor.change(["pieces"], editor.draft.pieces.toSpliced(number, 1));
    return [
      field("Name", "name"),
      !fixed && field("Count", "count", { placeholder: "2, 0-2 or any" }),
      !fixed && field("It may", "moves", { choices: { "": "as the others", ...MOVES } }),
      /value|cost/.test(goal) && field(goal === "max-value" ? "Value" : "Cost", "cost", { placeholder: 1 }),
      field("Side labels", "sides", {
        placeholder: "none",
        title: "One for each step of the outline, anticlockwise from the lowest left corner",
      }),
      field("Fixed where drawn", "fixed", { type: "checkbox" }),
      html("label", { class: "check" }, twoSided, "Its back differs"),
      this.#button("Remove piece", remove, { class: "wide" }),
    ].filter(Boolean);
  }

  rules() {
    const { editor } = this;
    const rows = editor.draft.rules.map(({ kind }, number) => {
      const field = (label, key, settings) => this.#field(label, ["rules", number, key], settings);
      const names = { apart: "all, alike, or L, T", touch: "I, X" }[kind] ?? "all, or L, T";
      const parts = [
        !["meet", "fault_free"].includes(kind) && field("Pieces", "pieces", { placeholder: names }),
        kind === "meet" && field("At most", "count", { inputmode: "numeric" }),
        kind === "zone" && field("Cells covered", "count", { placeholder: "all" }),
        kind === "apart" && field("Nor at corners", "corners", { type: "checkbox" }),
      ];
      const remover = this.#remover("rules", number, `Remove rule ${number + 1}`);
      return html(
        "div",
        { class: "rule" },
        html("div", { class: "row" }, html("strong", {}, `${number + 1}. ${RULES[kind]}`), remover),
        html("div", { class: "fields" }, ...parts.filter(Boolean)),
      );
    });
    const adder = html("select", { "aria-label": "Add a rule" }, ...options({ "": "Add a rule…", ...RULES }));
    adder.onchange = () => {
      const [kind, { rules }] = [adder.value, editor.draft];
      editor.change(["rules"], [...rules, { kind, count: kind === "meet" ? "3" : "", zone: {} }]);
      if (kind === "zone") editor.choose(["rules", rules.length, "zone"]);
    };
    return [...rows, adder];
  }

  tiles() {
    const { editor } = this;
    const moves = { "": "–", ...MOVES, fixed: "not move" };
    const rows = editor.draft.tiles.map((_, number) => {
      const control = (label, path, settings) =>
        this.#control(["tiles", number, ...path], { "aria-label": `Tile ${number + 1} ${label}`, ...settings });
      const cells = [
        control("name", ["name"], { placeholder: number + 1 }),
        ...SIDES.map((side, k) => control(side, ["sides", k])),
        control("count", ["count"], { placeholder: 1 }),
        control("may", ["moves"], { choices: moves }),
        this.#remover("tiles", number, `Remove tile ${number + 1}`),
      ];
      return html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
    });
    const heads = ["name", ...SIDES, "count", "may", ""].map((text) => html("th", {}, text));
    const add = () => editor.change(["tiles"], [...editor.draft.tiles, blankTile()]);
    return [html("table", {}, html("tr", {}, ...heads), ...rows), this.#button("Add a tile", add, { id: "add-tile" })];
  }
}

export const blankTile = () => ({ sides: ["", "", "", ""] });
