// What the server answers, by the addresses in routes.py. A test checks real replies against this.

/** A placement: its piece, its orientation, and then where it lies. */
type Row = number[];
type Position = Row[];
/** On the screen, where y runs down. */
type Point = number[];
type Values = Record<string, string>;

interface Described {
  /** Names the open game in later questions. */
  key: string;
  name: string;
  source: string;
  rules: string[];
  /** Only a catalogue entry has these two. */
  origin?: EntryOrigin;
  choices?: Choices | null;
}

interface Choices {
  advice: string;
  cells: { at: Point; caption: string; sets: Values; chosen: boolean }[];
}

type Labels = Record<
  string,
  { pair: number; half: "head" | "tail" | "either" | "border"; colour: string | null }
>;

interface EdgePuzzle extends Described {
  kind: "edges";
  rows: number;
  columns: number;
  tiles: { name: string; sides: string[]; fixed: boolean; turns: boolean }[];
  labels: Labels;
}

type Paint = ({ d: string; fill: string } | { text: string; at: Point; size: number })[];

interface Orientation {
  path: string;
  /** Left, top, right and bottom, about the centre. */
  box: number[];
  /** The x, y and radius of the largest circle inside. */
  room: number[];
  centre: Point;
  /** Orientations with the same look have the same outline. */
  look: number;
  paint: Paint;
  /** The orientations that these moves lead to, if the piece has them. */
  turn?: number;
  flip?: number;
}

interface Piece {
  name: string;
  colour: string;
  /** Null if there is no limit to its copies. */
  most: number | null;
}

interface FlatPuzzle extends Described {
  kind: "flat";
  pieces: (Piece & { fixed: boolean; angle: number; orientations: Orientation[] })[];
  /** These four are SVG paths. */
  region: string;
  grid: string;
  optional: string;
  zones: string;
  /** The region's x, y, width and height. */
  box: number[];
  paint: Paint;
  joins: number[][];
  steps: Point[];
}

/**
 * A dissection. An orientation is twice its angle, clockwise in `angleUnit`, plus 1 if it is
 * flipped; and a placement ends with where its centre lies, in `steps`. A piece lists only one
 * orientation, whose box holds it however it is turned.
 */
interface FreePuzzle extends Omit<FlatPuzzle, "kind"> {
  kind: "free";
  /** In degrees. */
  angleUnit: number;
  /** The region's rings. As in `outlines`, the inside is on the same side of every edge. */
  walls: Point[][];
  /** By piece, its rings about its centre. */
  outlines: { rings: Point[][]; turns: boolean; flips: boolean }[];
}

interface Solid {
  cells: number[][];
  centres: number[][];
  spots: (string | null)[];
}

interface SolidPuzzle extends Described {
  kind: "solid";
  round: boolean;
  region: Solid;
  joins: number[][];
  pieces: (Piece & { orientations: Solid[] })[];
}

/** Each kind of board, and its description. */
interface Puzzles {
  edges: EdgePuzzle;
  flat: FlatPuzzle;
  free: FreePuzzle;
  solid: SolidPuzzle;
}
type Puzzle = Puzzles[keyof Puzzles];

interface Verdict {
  solved: boolean;
  text: string;
  share: number;
  /** Of tiles: by place and side, whether it does not match. */
  wrong?: boolean[][];
  /** Of pieces: the path of the cells that are covered twice or lie outside. */
  marks?: string;
}

/** One move. It has one of the four optional fields. */
interface Step {
  text: string;
  turn?: number;
  swap?: number[];
  place?: Row;
  remove?: Row[];
}

interface EntryOrigin {
  entry: string;
  parameters: Values;
  /** The parameters that the script chose. */
  drawn?: string[];
}

/** All that it takes to open a puzzle again. */
type PuzzleOrigin =
  | EntryOrigin
  | { file: string; text: string | ArrayBuffer }
  | { draft: Draft; drawing?: string }
  | { script: string; digest: string };

type Catalogue = Record<string, { about: string; parameters: Values }>;

/** By cell, as "x,y,kind", its colour or "". */
type Cells = Record<string, string>;

interface DraftPiece {
  name: string;
  cells: Cells;
  back?: Cells | null;
  count?: string;
  moves?: string;
  cost?: string;
  fixed?: boolean;
  sides?: string;
  outline?: string;
}

interface DraftTile {
  sides: string[];
  name?: string;
  count?: string;
  moves?: string;
  turns?: number;
}

interface DraftRule {
  kind: string;
  pieces?: string;
  count?: string;
  corners?: boolean;
  zone?: Cells;
}

/** As in draft.py. */
interface Draft {
  kind: "flat" | "edges";
  name: string;
  source: string;
  lattice: string;
  moves: string;
  goal: string;
  match: string;
  pairs: string;
  border: string;
  lies_on: Record<string, string[]>;
  region: Cells;
  optional: Cells;
  pieces: DraftPiece[];
  rules: DraftRule[];
  symmetry: string;
  wrap: string;
  shifts: string;
  tiles: DraftTile[];
  rows: string;
  columns: string;
  /** The page adds the fill of each colour that came with a puzzle. */
  colours?: Values;
}

interface Lattice {
  steps: Point[];
  /** The corners of each cell of one period. */
  kinds: Point[][];
  sets: string[];
}

interface Kit {
  lattices: Record<string, Lattice>;
  blank: Draft;
  goals: Values;
  symmetries: string[];
  fills: string[];
  colours: Values;
  catalogue: string[];
}

/** The questions that have one reply. */
interface Replies {
  contents: {
    catalogue: Catalogue;
    /** The puzzle that the server was started with, its origin, and its file's warnings. */
    first: Puzzle | null;
    origin: PuzzleOrigin | null;
    warnings: string[];
    run: string;
  };
  entry: Puzzle;
  file: Puzzle;
  drawn: Puzzle;
  kit: Kit;
  pieces: { pieces: DraftPiece[]; colours: Values };
  draft: { draft: Draft; colours: Values };
  judge: Verdict;
  save: { name: string; text: string };
  load: { position: Position };
}

/** What any stream may say beside its own messages. */
interface Meanwhile {
  progress?: number | null;
  note?: string;
  warning?: string;
  /** The best partial tiling so far. */
  partial?: Position;
  error?: string;
  done?: true;
}

/** The questions whose reply is a stream. Each message has some of the fields. */
interface Streams {
  start: { position: Position; tray?: Row[] };
  steps: { steps: Step[] };
  solutions: { solution: Position; count: string; seconds: number; best: boolean; why: string };
  answer: {
    answer: "lacks" | "none" | "best" | "one" | "many";
    headline: string;
    balance: string;
    detail: string;
    picture: string;
    count: string;
    /** Changes to the draft that the user may have meant. */
    offers: { label: string; change: Partial<Draft> }[];
  };
}
type Message<Task extends keyof Streams> = Partial<Streams[Task]> & Meanwhile;
