// The editor's forms. Each control shows the value at one path in the draft, and changes it.

import { button, filled, html, options } from "./dom.js";
import { blankTile, renamed, valueAt, withValue } from "./drafts.js";
import { onCommand } from "./menus.js";
import { RULES } from "./rule_forms.js";

/** @import { FieldSettings } from "./rule_forms.js" */
/**
 * @typedef {object} Editor
 * @property {Kit} kit
 * @property {Draft} draft
 * @property {(edit: (draft: Draft) => Draft, typedIn?: Path) => void} change
 * @property {(shape: Path) => void} choose for painting
 */

const MOVES = { flip: "turn and flip", turn: "turn", slide: "only slide" };
const WRAPS = {
  "": "none",
  x: "left and right",
  y: "top and bottom",
  xy: "both",
  own: "by shifts",
};
const MATCHES = { case: "A matches a", equal: "equal labels", pairs: "pairs that I list" };
const SIDES = ["top", "right", "bottom", "left"];

/**
 * @param {string | number} placeholder
 * @param {Attributes} others
 */
const hinting = (placeholder, others = {}) => ({ attributes: { placeholder, ...others } });

export class Forms {
  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
  }

  /**
   * @param {string} label
   * @param {Path} path
   * @param {FieldSettings} settings
   */
  #control(label, path, { choices, check, attributes, edit } = {}) {
    const value = valueAt(this.editor.draft, path) ?? "";
    const shared = { "aria-label": label, "data-focus": path.join(" "), ...attributes };
    if (choices) {
      const all = value in choices ? choices : { ...choices, [value]: value };
      const menu = html("select", shared, ...options(all));
      menu.value = value;
      menu.oninput = () => this.#set(path, menu.value);
      return menu;
    }
    const input = html("input", shared);
    if (check) {
      Object.assign(input, { type: "checkbox", checked: Boolean(value) });
      input.oninput = () => this.#set(path, input.checked);
      return input;
    }
    filled(input, { value, autocomplete: "off", autocapitalize: "none" });
    const write = edit ?? ((draft, text) => withValue(draft, path, text));
    input.oninput = () => this.editor.change((draft) => write(draft, input.value), path);
    return input;
  }

  /**
   * @param {Path} path
   * @param {unknown} value
   */
  #set(path, value) {
    this.editor.change((draft) => withValue(draft, path, value));
  }

  /**
   * @param {string} label
   * @param {Path} path
   * @param {FieldSettings} settings
   */
  #field(label, path, settings = {}) {
    const control = this.#control(label, path, settings);
    if (settings.check) return html("label", { class: "check" }, control, label);
    return html("label", { class: settings.wide ? "wide" : "" }, label, control);
  }

  /**
   * @param {"pieces" | "rules" | "tiles"} list
   * @param {number} number
   */
  #remove(list, number) {
    this.#set([list], this.editor.draft[list].toSpliced(number, 1));
  }

  /**
   * @param {"rules" | "tiles"} list
   * @param {number} number
   * @param {string} label
   */
  #remover(list, number, label) {
    const attributes = { class: "narrow", "aria-label": label, title: label, "data-focus": label };
    return button("✕", () => this.#remove(list, number), attributes);
  }

  puzzle() {
    const { draft, kit } = this.editor;
    const edges = draft.kind === "edges";
    const goals = edges ? { cover: kit.goals.cover, "max-area": kit.goals["max-area"] } : kit.goals;
    const { flip, turn, slide } = MOVES;
    /** @type {Values} The usual moves have no value. */
    const moves = edges ? { "": turn, flip, slide } : { "": flip, turn, slide };
    const marked = edges || draft.pieces.some((piece) => piece.sides);
    return [
      this.#field("Title", ["name"], hinting("drawing")),
      this.#field(edges ? "Tiles may" : "Pieces may", ["moves"], { choices: moves }),
      this.#field("Goal", ["goal"], { choices: goals, wide: true }),
      ...(edges ? this.#boardSize() : this.#regionForm()),
      ...(marked ? this.#matching() : []),
    ];
  }

  #boardSize() {
    const number = hinting("auto", { inputmode: "numeric" });
    return [this.#field("Rows", ["rows"], number), this.#field("Columns", ["columns"], number)];
  }

  #regionForm() {
    const { draft, kit } = this.editor;
    const symmetries = Object.fromEntries(kit.symmetries.map((name) => [name, name]));
    const fields = [
      this.#field("Joined sides", ["wrap"], { choices: WRAPS }),
      this.#field("Symmetry", ["symmetry"], { choices: { "": "any", ...symmetries } }),
    ];
    if (draft.wrap === "own") {
      fields.push(this.#field("Shifts", ["shifts"], { ...hinting("6 0, 2 3"), wide: true }));
    }
    return fields;
  }

  #matching() {
    const fields = [
      this.#field("Which labels match", ["match"], { choices: MATCHES }),
      this.#field("Border label", ["border"], hinting("any")),
    ];
    if (this.editor.draft.match === "pairs") {
      const example = hinting("head = tail, sun = moon, grass");
      fields.push(this.#field("Pairs", ["pairs"], { ...example, wide: true }));
    }
    return fields;
  }

  /** @param {number} number */
  piece(number) {
    const { goal, pieces } = this.editor.draft;
    const { back, cells, fixed } = pieces[number];
    /** @type {(label: string, key: keyof DraftPiece, settings: FieldSettings) => HTMLElement} */
    const field = (label, key, settings) => this.#field(label, ["pieces", number, key], settings);
    const fields = [field("Name", "name", { edit: (draft, name) => renamed(draft, number, name) })];
    if (!fixed) {
      fields.push(field("Count", "count", hinting("2, 0-2 or any")));
      fields.push(field("It may", "moves", { choices: { "": "as the others", ...MOVES } }));
    }
    if (goal === "max-value") fields.push(field("Value", "cost", hinting(1)));
    if (goal === "min-cost") fields.push(field("Cost", "cost", hinting(1)));
    const order = "One for each step of the outline, anticlockwise from the lowest left corner";
    const twoSided = html("input", { type: "checkbox", "data-focus": "two-sided" });
    twoSided.checked = Boolean(back);
    twoSided.oninput = () => this.#set(["pieces", number, "back"], back ? null : cells);
    const remove = () => this.#remove("pieces", number);
    return [
      ...fields,
      field("Side labels", "sides", hinting("none", { title: order })),
      field("Fixed where drawn", "fixed", { check: true }),
      html("label", { class: "check" }, twoSided, "Its back differs"),
      button("Remove piece", remove, { class: "wide", "data-focus": "remove piece" }),
    ];
  }

  rules() {
    const forms = this.editor.draft.rules.map(({ kind }, number) => {
      const { title, fields } = RULES[kind];
      const heading = html("strong", {}, `${number + 1}. ${title}`);
      const remover = this.#remover("rules", number, `Remove rule ${number + 1}`);
      const controls = fields.map(([label, key, settings]) =>
        this.#field(label, ["rules", number, key], settings),
      );
      return html(
        "div",
        { class: "rule" },
        html("div", { class: "row" }, heading, remover),
        html("div", { class: "fields" }, ...controls),
      );
    });
    const titles = Object.entries(RULES).map(([kind, { title }]) => [kind, title]);
    const entries = options({ "": "Add a rule…", ...Object.fromEntries(titles) });
    const adder = html("select", { "aria-label": "Add a rule", "data-focus": "rule" }, ...entries);
    onCommand(adder, (kind) => {
      const [{ rules }, { initial }] = [this.editor.draft, RULES[kind]];
      this.#set(["rules"], [...rules, { kind, ...initial }]);
      if (initial?.zone) this.editor.choose(["rules", rules.length, "zone"]);
    });
    return [...forms, adder];
  }

  tiles() {
    const moves = { "": "–", ...MOVES, fixed: "not move" };
    const rows = this.editor.draft.tiles.map((_, number) => {
      /** @type {(label: string, path: Path, settings?: FieldSettings) => HTMLElement} */
      const control = (label, path, settings) =>
        this.#control(`Tile ${number + 1} ${label}`, ["tiles", number, ...path], settings);
      const cells = [
        control("name", ["name"], hinting(number + 1)),
        ...SIDES.map((side, k) => control(side, ["sides", k])),
        control("count", ["count"], hinting(1)),
        control("may", ["moves"], { choices: moves }),
        this.#remover("tiles", number, `Remove tile ${number + 1}`),
      ];
      return html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
    });
    const heads = ["name", ...SIDES, "count", "may"].map((text) => html("th", {}, text));
    const add = () => this.#set(["tiles"], [...this.editor.draft.tiles, blankTile()]);
    return [
      html("table", {}, html("tr", {}, ...heads, html("td")), ...rows),
      button("Add a tile", add, { id: "add-tile", "data-focus": "add tile" }),
    ];
  }
}
