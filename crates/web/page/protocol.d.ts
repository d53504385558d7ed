// The requests that `src/lib.rs` takes, and its replies. Their fields are explained there.

declare global {
  var tell: (news: string) => void;
  var fail: (cause: string) => void;
  const wasm_bindgen: {
    initSync(options: { module: ArrayBuffer }): void;
    respond(request: string): string;
    decode(bytes: Uint8Array): string;
  };
}

/** Each has its request, its answer, and the news that it sends on the way. */
export interface Requests {
  generate: [{ grade: string; seed: number }, Game, never];
  open: [{ text: string; number: number; is_link: boolean }, Game, never];
  review: [Position, Review, never];
  check: [Position, Advice, never];
  hint: [Position, Advice, never];
  race: [{ subject: Subject; textbook: boolean; reel: Reel }, BoardFilm, BoardFilm];
  matrix: [{ text: string; reel: Reel }, MatrixFilm, MatrixFilm];
  example: [{ name: string }, string, never];
  outline: [Source, Outline | null, never];
  solve: [Question, Answer, News];
}

export type Fault = { message: string; excerpt: [string, string, string] | null; doubt: Doubt | null };
export type Letter = { answer: unknown } | { fault: Fault } | { news: unknown } | { failure: string };

export type Entries = { digits: number[]; joins: [number, number][] };
export interface Game {
  puzzle: string;
  among: number;
  grade: string | null;
  size: number;
  box: number;
  names: string[];
  pairs: [number, number][];
  givens: Entries;
  solution: Entries;
}
export type Position = { puzzle: string; solution: Entries; entries: Entries };
export type Review = { clashes: number[]; laid: number[]; full: boolean; solved: boolean };
export type Half = [cell: number, digit: number];
export type Remark = { text: string; cells: number[]; grounds: number[]; ruled_out: [Half, Half][] };
export type Advice = { remarks: Remark[]; entries: Entries | null };

export type Subject =
  | { kind: "sudominoku"; puzzle: string; number?: number }
  | { kind: "queens"; size: number }
  | { kind: "pentominoes"; rows: number; columns: number };
export type Reel = { from: number; stride: number; count: number };
export type Frame<View> = View & { step: number; last: boolean; note: string };
export type Film<Scene, View> = { scene: Scene; frames: Frame<View>[] };
export type Piece = { cells: number[]; marks: string[]; tint: number | null };
export type BoardScene = { rows: number; columns: number; box: number | null; givens: Piece[] };
export type Extract = {
  column: string;
  goal: string;
  rows: string[];
  tried: number;
  covers: string[];
  emptied: string | null;
};
export type BoardView = { pieces: Piece[]; marked: number[]; blocked: number[]; extract: Extract | null };
export type BoardFilm = Film<BoardScene, BoardView>;
export type MatrixFilm = Film<MatrixScene, MatrixView>;
export interface MatrixScene {
  items: { name: string; times: string | null }[];
  options: { label: string; cells: (string | null)[] }[];
}
export interface MatrixView {
  covered: boolean[];
  coloured: (number | null)[];
  hidden: boolean[];
  chosen: boolean[];
  item: number | null;
  options: number[];
  nodes: number;
  solutions: number;
}

export interface Source {
  text: string;
  name: string;
  syntax: string | null;
  header: boolean | null;
  labels: string[] | null;
  costs: string | null;
  choices: string[] | null;
  skip_rows: string[] | null;
  at_least: string | null;
  at_most: string | null;
  bounds: { name: string; least: null; most: number | null }[] | null;
  amounts: boolean;
}
export type Role = "item" | "labels" | "costs" | "spacer";
export type Column = { heading: string; reference: string; role: Role; is_misread: boolean; is_numeric: boolean };
export type Row = { cells: string[]; reference: string };
/** Just one of its keys is there. */
export interface Setting {
  syntax?: string;
  header?: boolean;
  labels?: string[];
  costs?: string;
  choices?: string[];
  skip_rows?: string[];
  at_least?: string;
  at_most?: string;
  bounds?: string[];
  amounts?: boolean;
}
export type Doubt = { cause: string; answers: { meaning: string; setting: Setting }[] };
export interface Outline {
  syntax: "matrix" | "assignment" | "choices" | "pairs";
  has_header: boolean;
  columns: Column[];
  ends: [Row[], Row[]];
  left_out: number;
  doubt: Doubt | null;
  things: string[];
  has_scores: boolean;
}
export interface Question {
  verb: string;
  source: Source;
  soft: string;
  maximise: boolean;
  start: string | null;
  change_cost: string | null;
}
export type News =
  { fraction: number; nodes: number; standing: string | null } | { standing: string } | { answer: Answer };
export type Answer = {
  verdict: string;
  text: string;
  kind: "solution" | "count" | "reasons";
  notes: string[];
  warnings: string[];
  file_name: string;
  preface: string;
  postscript: string;
};
