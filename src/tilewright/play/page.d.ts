// The types that the page's own modules share.

/** A game after some move. */
interface GameState {
  position: Position;
  /** The order of the pieces in the tray, and how each lies. */
  tray?: Row[];
  /** The start that it came from, or "loaded". */
  how: string;
  moves: number;
}

/** What holds of a game whatever is undone. */
interface GameFacts {
  origin: PuzzleOrigin;
  name: string;
  hints: number;
  sawSolution: boolean;
}

/** One line of the list of games, or of drawings. */
interface Summary {
  id: string;
  title: string;
  detail: string;
  /** When it was last opened or changed, in milliseconds. */
  used: number;
  /** Whether it holds work of the user's, and so is shown in the list. */
  listed: boolean;
  /** For a game: what identifies its puzzle. */
  keys: string[];
}

/** What the browser keeps of one game or drawing. */
interface Kept<State, Facts> {
  summary: Summary;
  states: State[];
  at: number;
  facts: Facts;
}

/** What a board tells its game. */
interface BoardListener {
  moved(position: Position): void;
  /** A click on one of the puzzle's `choices`. */
  chose(parameters: Values): void;
}

/** Draws one kind of puzzle and lets its pieces be moved. It knows no rules. */
interface Board {
  /** The picture of the board. */
  node: Element;
  /** What goes beside it: a tray, buttons or a legend. */
  supply: Element[];
  /** How to play, in a line. */
  advice: string;
  /** What to add to a hint that is not the last. */
  caution?: string;
  /** Set out the tray. */
  begin(state: GameState): void;
  show(position: Position): void;
  /** Show what is wrong in the position. */
  mark(verdict: Verdict): void;
  hint(step: Step | null): void;
  /** The position after a step. */
  after(position: Position, step: Step): Position;
  /** Whether the key was of use. */
  key(event: KeyboardEvent): boolean;
}

/** The keys that lead to one value in a draft. */
type Path = (string | number)[];
type Attributes = Record<string, string | number>;
/** A button's label, and what it does. */
type Action = [string, () => unknown];
