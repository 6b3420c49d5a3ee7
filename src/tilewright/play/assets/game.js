// One puzzle being played: its moves, hints, solutions and layouts.

import { boardFor } from "./boards.js";
import { byId, enable, html, pause, plural } from "./dom.js";
import { showBoard } from "./drawer.js";
import { congratulate, dismissWin, judge } from "./judge.js";
import { cancel, note, report, work } from "./note.js";
import { Solutions } from "./solutions.js";
import { save } from "./takeaway.js";

/** @import { History } from "./history.js" */
/** @import { Progress } from "./note.js" */
/** @import { Opened } from "./opened.js" */

export class Game {
  /** @type {Row[] | undefined} The tray as it was last set out. */
  #tray;
  /** @type {Step | null} The hint on show. */
  #step = null;
  #solutions = new Solutions();
  #judging = new AbortController();

  /**
   * @param {Opened} opened
   * @param {History<GameState, GameFacts>} past
   * @param {(parameters: Values) => void} vary opens this entry with some parameters changed
   */
  constructor(opened, past, vary) {
    this.opened = opened;
    this.past = past;
    const { puzzle } = opened;
    this.board = boardFor(puzzle, {
      moved: (position) => this.#move(position),
      chose: (parameters) => this.#choose(parameters, vary),
    });
    byId("stage").replaceChildren(this.board.node);
    byId("supply").replaceChildren(...this.board.supply);
    byId("aims").textContent = [...puzzle.rules, puzzle.choices?.advice ?? ""].join(" ");
    this.#resume();
    report(this.board.advice, puzzle.warnings);
  }

  close() {
    this.#judging.abort();
    this.past.close();
  }

  get shown() {
    return this.#solutions.shown ?? this.#position;
  }

  get #position() {
    return this.past.present.position;
  }

  /** @param {string} how */
  start(how) {
    return work("Setting out", async (signal, progress) => {
      const start = await this.#answer("start", { how }, signal, progress);
      if (how === "solved" || how === "nearly") this.sawSolution();
      this.past.push({ ...start, how, moves: 0 });
      this.#resume();
      note(this.board.advice);
      showBoard();
    });
  }

  /**
   * Undo or redo. Undo first leaves a solution that is on show.
   * @param {number} by
   */
  travel(by) {
    const leaving = by < 0 && this.#solutions.shown;
    if (!leaving && !this.past.peek(by)) return;
    this.#interrupt();
    if (!leaving) this.past.step(by);
    this.#resume();
    showBoard();
  }

  sawSolution() {
    if (!this.past.facts.sawSolution) this.past.learn({ sawSolution: true });
  }

  /** Show a hint; or follow it, if it is on show already. */
  hint() {
    showBoard();
    if (this.#step) return this.#move(this.board.after(this.#position, this.#step));
    return this.#withSteps(null, async (steps) => {
      this.#countHint();
      this.#step = steps[0];
      this.board.hint(this.#step);
      const left = `(${plural(steps.length, "move")} to go.)`;
      const caution = steps.length > 1 ? (this.board.caution ?? "") : "";
      const text = `${this.#step.text} ${left} ${caution}`.trim();
      note(text, { tone: "hint", action: ["Do it", () => this.hint()] });
    });
  }

  /** Play the moves from the position to the solution on show, or else to one that is near. */
  play() {
    showBoard();
    return this.#withSteps(this.#solutions.shown, async (steps, signal) => {
      const beat = Math.min(450, Math.max(40, 6000 / steps.length));
      const list = byId("moves");
      const lines = steps.map((step) => html("li", {}, step.text));
      list.replaceChildren(...lines);
      list.hidden = false;
      note(`Playing ${plural(steps.length, "move")}…`, { tone: "busy", action: ["Stop", cancel] });
      for (const [k, step] of steps.entries()) {
        this.#countHint();
        this.board.hint(step);
        lines[k].className = "present";
        list.scrollTop = lines[k].offsetTop - list.clientHeight / 2;
        await pause(beat);
        signal.throwIfAborted();
        lines[k].className = "made";
        this.#advance(this.board.after(this.#position, step));
        await pause(beat);
        signal.throwIfAborted();
      }
      note(`Played ${plural(steps.length, "move")}.`);
    });
  }

  findAll() {
    return work("Searching", async (signal, progress) => {
      this.#resume();
      await this.#solutions.find(this.opened, signal, progress);
      const found = this.#solutions.total;
      note(found ? "Step through the solutions with ‹ and ›." : this.board.advice);
    });
  }

  /**
   * Show the next solution, or the previous.
   * @param {number} by
   */
  view(by) {
    if (!this.#solutions.total) return;
    this.#interrupt();
    const number = this.#solutions.view(by);
    this.sawSolution();
    this.#show();
    showBoard();
    if (this.#solutions.searching) return;
    const text = `Solution ${number}. “Undo” goes back to your layout; “Play moves” leads it here.`;
    note(text, { action: ["Next", () => this.view(1)] });
  }

  async save() {
    const { name, text } = await this.opened.ask("save", { position: this.shown });
    save(name, text);
  }

  /** @param {File} file */
  load(file) {
    return work("Loading", async (signal) => {
      const { position, warnings } = await this.opened.ask("load", file, signal);
      this.past.push({ ...this.past.present, position, how: "loaded", moves: 0 });
      this.#resume();
      report(`Loaded ${file.name}.`, warnings);
      showBoard();
    });
  }

  /**
   * A click that would open another puzzle may be a slip, so during play it is confirmed first.
   * @param {Values} parameters
   * @param {(parameters: Values) => void} vary
   */
  #choose(parameters, vary) {
    if (!this.shown.length) return vary(parameters);
    const change = Object.entries(parameters).flat().join(" ");
    this.#interrupt();
    note(`Play with ${change} instead? This game is kept.`, {
      tone: "hint",
      action: ["Change", () => vary(parameters)],
    });
  }

  #countHint() {
    this.past.learn({ hints: this.past.facts.hints + 1 });
  }

  /**
   * Ask for the moves to a solution, and use them if there are any.
   * @param {Position | null} target
   * @param {(steps: Step[], signal: AbortSignal) => Promise<void>} use
   */
  #withSteps(target, use) {
    return work("Thinking", async (signal, progress) => {
      this.#resume();
      signal.addEventListener("abort", () => this.board.hint(null));
      const question = { position: this.#position, target };
      const { steps } = await this.#answer("steps", question, signal, progress);
      if (steps.length) return use(steps, signal);
      note("Nothing is left to do.");
      this.#judge(true);
    });
  }

  /**
   * Slow work, during which the best partial tiling so far is on offer.
   * @template {"start" | "steps"} Task
   * @param {Task} task
   * @param {object} question
   * @param {AbortSignal} signal
   * @param {Progress} progress
   */
  #answer(task, question, signal, progress) {
    /** @type {Action | null} */
    let offer = null;
    return this.opened.answer(task, { ...question, partial: true }, signal, (message) => {
      const { partial } = message;
      if (partial) {
        const label = `Show the best so far: ${plural(partial.length, "piece")}`;
        offer = [label, () => this.#takePartial(partial)];
      }
      progress(message, offer);
    });
  }

  /** @param {Position} position */
  #takePartial(position) {
    this.#countHint();
    this.#move(position);
    note("These pieces fit, but they may not lead to a solution. “Undo” goes back.");
  }

  /** Stop work on the old position. The search for all solutions outlives a move. */
  #interrupt() {
    byId("moves").hidden = true;
    if (this.#solutions.searching) return;
    cancel();
    note(this.board.advice);
  }

  /** @param {Position} position */
  #move(position) {
    this.#interrupt();
    this.#advance(position);
  }

  /** @param {Position} position */
  #advance(position) {
    const state = this.past.present;
    this.past.push({ ...state, position, moves: state.moves + 1 });
    this.#solutions.leave();
    this.#show(true);
  }

  /** Show the history's present state. */
  #resume() {
    const state = this.past.present;
    if (state.tray !== this.#tray) this.board.begin(state);
    this.#tray = state.tray;
    this.#solutions.leave();
    byId("moves").hidden = true;
    for (const start of byId("starts").children) {
      start.ariaPressed = String(start.getAttribute("value") === state.how);
    }
    this.#show();
  }

  /** @param {boolean} earned whether a move led here, so that a solution is a win */
  #show(earned = false) {
    this.#step = null;
    this.board.hint(null);
    this.board.show(this.shown);
    dismissWin();
    enable("undo", Boolean(this.past.peek(-1) ?? this.#solutions.shown));
    enable("redo", Boolean(this.past.peek(1)));
    this.#judge(earned);
  }

  /** @param {boolean} earned */
  async #judge(earned) {
    this.#judging.abort();
    this.#judging = new AbortController();
    const verdict = await judge(this.opened, this.shown, this.#judging.signal);
    if (!verdict) return;
    this.board.mark(verdict);
    const state = this.past.present;
    if (verdict.solved && earned && state.moves) congratulate(state, this.past.facts);
  }
}
