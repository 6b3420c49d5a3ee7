// The rules that the editor offers. A new one takes an entry here, and its case in `_rule` of
// draft.py and of drafting.py.

/**
 * @typedef {object} FieldSettings
 * @property {Values} [choices] make it a menu: each value's label
 * @property {boolean} [check] makes it a tick box
 * @property {boolean} [wide] gives it a whole line
 * @property {Attributes} [attributes] of its input
 * @property {(draft: Draft, text: string) => Draft} [edit] if more changes than its own value
 */
/**
 * @typedef {object} RuleForm
 * @property {string} title
 * @property {[string, keyof DraftRule, FieldSettings][]} fields each with its label
 * @property {Partial<DraftRule>} [initial]
 */

/**
 * @param {string} placeholder
 * @returns {RuleForm["fields"][number]}
 */
const pieces = (placeholder = "all, or L, T") => [
  "Pieces",
  "pieces",
  { attributes: { placeholder } },
];

/** @type {Record<string, RuleForm>} By the rule's key in a puzzle file; `bonus` is `touch` with one. */
export const RULES = {
  apart: {
    title: "These may not touch",
    fields: [pieces("all, alike, or L, T"), ["Nor at corners", "corners", { check: true }]],
  },
  touch: { title: "The first touches the second", fields: [pieces("I, X")] },
  bonus: {
    title: "The first earns a bonus beside the second",
    fields: [pieces("gem, sword"), ["Bonus", "count", { attributes: { inputmode: "decimal" } }]],
    initial: { count: "1" },
  },
  on_border: { title: "These touch the border", fields: [pieces()] },
  off_border: { title: "These avoid the border", fields: [pieces()] },
  meet: {
    title: "Few meet at a point",
    fields: [["At most", "count", { attributes: { inputmode: "numeric" } }]],
    initial: { count: "3" },
  },
  fault_free: { title: "No straight cut through", fields: [] },
  longest_joint: {
    title: "No long straight joint",
    fields: [["At most", "count", { attributes: { inputmode: "numeric" } }]],
    initial: { count: "4" },
  },
  connected: {
    title: "These cells are in one part",
    fields: [["Cells", "pieces", { choices: { covered: "covered", empty: "empty" } }]],
    initial: { pieces: "covered" },
  },
  zone: {
    title: "These cover a zone",
    fields: [pieces(), ["Cells covered", "count", { attributes: { placeholder: "all" } }]],
    initial: { zone: {} },
  },
};
