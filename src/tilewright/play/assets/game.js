// One puzzle being played: its position and history, hints, solutions and files.

import { confetti } from "./confetti.js";
import { byId, html, plural } from "./dom.js";
import { EdgeBoard } from "./edge_board.js";
import { FlatBoard } from "./flat_board.js";
import { cancel, complain, note, work } from "./note.js";
import { SolidBoard } from "./solid_board.js";
import { save } from "./takeaway.js";

const BOARDS = { edges: EdgeBoard, flat: FlatBoard, solid: SolidBoard };
const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
// On a phone, the buttons may be a screen below the board.
const showBoard = () => byId("stage").scrollIntoView({ block: "nearest" });
const spelled = (s) => (s < 1 ? `${Math.max(1, Math.round(1000 * s))} ms` : `${s.toFixed(1)} s`);

export class Game {
  /** As in the history: {origin, position, tray, how, moves, hints}. */
  #state = {};
  /** The hint on show. */
  #step = null;
  #solutions = [];
  /** The solution on show in place of the position, by number. */
  #viewed = null;
  /** The search for all solutions outlives a move; other work is about the position. */
  #finding = null;
  #judging = null;

  constructor(opened, past) {
    Object.assign(this, { opened, past });
    const { puzzle } = opened;
    this.board = new BOARDS[puzzle.kind](puzzle, byId("stage"), (position) => this.#move(position));
    byId("found").textContent = "";
    this.#take(past.present);
    note(this.board.advice);
  }

  close() {
    this.#judging?.abort();
  }

  start(how) {
    return work("Setting out", async (signal, progress) => {
      const start = await this.#answer("start", { how }, signal, progress);
      this.past.push({ origin: this.#state.origin, ...start, how, moves: 0, hints: 0 });
      this.#take(this.past.present);
      note(this.board.advice);
      showBoard();
    });
  }

  /** Show the history's present state, which is of this puzzle. */
  resume() {
    this.#interrupt();
    this.#take(this.past.present);
  }

  /** Whether a solution was on show. */
  leaveSolution() {
    if (this.#viewed === null) return false;
    this.#interrupt();
    this.#take(this.#state);
    return true;
  }

  #take(state) {
    if (state.tray !== this.#state.tray) this.board.begin(state);
    [this.#state, this.#viewed, byId("moves").hidden] = [state, null, true];
    for (const button of byId("starts").children) button.ariaPressed = button.value === state.how;
    this.#show();
  }

  #countHint() {
    this.#state = { ...this.#state, hints: this.#state.hints + 1 };
  }

  get #position() {
    return this.#state.position;
  }

  /** Show a hint; or follow it, if it is on show already. */
  hint() {
    if (this.#step) return this.#move(this.board.after(this.#position, this.#step));
    return this.#withSteps(null, (steps) => {
      this.#countHint();
      this.board.hint((this.#step = steps[0]));
      const left = `(${plural(steps.length, "move")} to go.)`;
      const caution = steps.length > 1 ? (this.board.caution ?? "") : "";
      note(`${this.#step.text} ${left} ${caution}`.trim(), { tone: "hint", action: ["Do it", () => this.hint()] });
    });
  }

  /** Play the moves from the position to the solution on show, or else to one that is near. */
  play() {
    return this.#withSteps(this.#solutions[this.#viewed], async (steps, signal) => {
      const [list, beat] = [byId("moves"), Math.min(450, Math.max(40, 6000 / steps.length))];
      list.replaceChildren(...steps.map((step) => html("li", {}, step.text)));
      list.hidden = false;
      note(`Playing ${plural(steps.length, "move")}…`, { tone: "busy", action: ["Stop", cancel] });
      for (const [k, step] of steps.entries()) {
        this.board.hint(step);
        list.children[k].className = "present";
        list.scrollTop = list.children[k].offsetTop - list.clientHeight / 2;
        await pause(beat);
        signal.throwIfAborted();
        this.#countHint();
        list.children[k].className = "made";
        this.#advance(this.board.after(this.#position, step));
        await pause(beat);
        signal.throwIfAborted();
      }
      note(`Played ${plural(steps.length, "move")}.`);
    });
  }

  #withSteps(target, use) {
    return work("Thinking", async (signal, progress) => {
      [this.#viewed, byId("moves").hidden] = [null, true];
      this.#show();
      signal.addEventListener("abort", () => this.board.hint(null));
      const question = { position: this.#position, target };
      const { steps } = await this.#answer("steps", question, signal, progress);
      if (steps.length) return use(steps, signal);
      note("Nothing is left to do.");
      this.#judge(true);
    });
  }

  findAll() {
    return work("Searching", async (signal, progress) => {
      const tell = (text) => (byId("found").textContent = text);
      [this.#solutions, this.#viewed, this.#finding] = [[], null, signal];
      this.#show();
      tell("");
      signal.addEventListener("abort", () => {
        tell(`Stopped early: ${this.#solutions.length} found, and there may be more.`);
      });
      try {
        for await (const message of this.opened.listen("solutions", {}, signal)) {
          if (message.solution) this.#solutions.push(message.solution);
          else if (message.count) tell(this.#summary(message));
          else if (message.why) byId("found").append(` ${message.why}`);
          else progress(message);
          this.#refresh();
        }
        note(
          this.#solutions.length ? "Step through the solutions with ‹ and ›." : this.board.advice,
        );
      } finally {
        if (this.#finding === signal) this.#finding = null;
      }
    });
  }

  #summary({ count, seconds, best }) {
    const kept = this.#solutions.length;
    const what = best && kept ? "A best solution" : plural(count, "solution");
    const more = count === kept.toLocaleString("en") ? "" : ` The first ${kept} are here.`;
    return `${what}, found in ${spelled(seconds)}.${more}`;
  }

  view(by) {
    const total = this.#solutions.length;
    if (!total) return;
    this.#interrupt();
    this.#viewed = ((this.#viewed ?? (by > 0 ? -1 : 0)) + by + total) % total;
    this.#show();
    showBoard();
    if (this.#finding) return;
    note(
      `Solution ${this.#viewed + 1}. “Undo” goes back to your layout; “Play moves” leads it here.`,
      {
        action: ["Next", () => this.view(1)],
      },
    );
  }

  async save() {
    const { name, text } = await this.opened.ask("save", { position: this.shown });
    save(name, text);
  }

  load(file) {
    return work("Loading", async (signal) => {
      this.#advance((await this.opened.ask("load", file, signal)).position, false);
      note(`Loaded ${file.name}.`);
      showBoard();
    });
  }

  get shown() {
    return this.#solutions[this.#viewed] ?? this.#position;
  }

  /** Slow work, during which the best partial tiling so far is on offer. */
  #answer(task, question, signal, progress) {
    let offer = null;
    return this.opened.answer(task, { ...question, partial: true }, signal, (message) => {
      if (message.partial) {
        const label = `Show the best so far: ${plural(message.partial.length, "piece")}`;
        offer = [label, () => this.#takePartial(message.partial)];
      }
      progress({ ...message, offer });
    });
  }

  #takePartial(position) {
    this.#move(position);
    note("These pieces fit, but they may not lead to a solution. “Undo” goes back.");
  }

  #interrupt() {
    byId("moves").hidden = true;
    if (this.#finding) return;
    cancel();
    note(this.board.advice);
  }

  #move(position) {
    this.#interrupt();
    this.#advance(position);
  }

  #advance(position, earned = true) {
    [this.#state, this.#viewed] = [{ ...this.#state, position, moves: this.#state.moves + 1 }, null];
    this.past.push(this.#state);
    this.#show(earned);
  }

  #show(earned = false) {
    this.board.hint((this.#step = null));
    this.board.show(this.shown);
    byId("won").hidden = true;
    this.#refresh();
    this.#judge(earned);
  }

  #refresh() {
    const total = this.#solutions.length;
    byId("undo").disabled = !this.past.may(-1) && this.#viewed === null;
    byId("redo").disabled = !this.past.may(1);
    byId("previous").disabled = byId("next").disabled = !total;
    byId("which").value = total
      ? `${this.#viewed === null ? "–" : this.#viewed + 1} of ${total}`
      : "";
  }

  async #judge(earned) {
    this.#judging?.abort();
    const { signal } = (this.#judging = new AbortController());
    byId("verdict").ariaBusy = true;
    try {
      const verdict = await this.opened.ask("judge", { position: this.shown }, signal);
      this.board.mark(verdict);
      Object.assign(byId("verdict"), { textContent: verdict.text, ariaBusy: false });
      byId("share").style.width = `${100 * verdict.share}%`;
      document.body.classList.toggle("solved", verdict.solved);
      if (verdict.solved && earned && this.#state.moves) this.#congratulate();
    } catch (error) {
      if (!signal.aborted) complain(error);
    }
  }

  #congratulate() {
    const { hints, moves } = this.#state;
    const help = hints ? `with ${plural(hints, "hint")}` : "without a hint";
    byId("score").textContent = `Solved in ${plural(moves, "move")}, ${help}.`;
    byId("won").hidden = false;
    confetti(byId("won").parentNode);
  }
}
