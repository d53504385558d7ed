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

export interface Requests {
  generate: [{ grade: string; seed: number }, Game];
  open: [{ text: string; number: number }, Game];
  review: [Position, Review];
  check: [Position, Advice];
  hint: [Position, Advice];
  race: [{ subject: Subject; textbook: boolean; reel: Reel }, Film<BoardScene, BoardView>];
  matrix: [{ text: string; reel: Reel }, Film<MatrixScene, MatrixView>];
  example: [{ name: string }, string];
  solve: [Question, Answer];
}

export type Fault = { message: string; excerpt: [string, string, string] | null };
export type News = { fraction: number; nodes: number } | { answer: Answer };
export type Letter = { answer: unknown } | { fault: Fault } | { news: News } | { failure: string };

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
export type Advice = { lines: string[]; cells: number[]; entries: Entries | null };

export type Subject =
  | { kind: "sudominoku"; puzzle: string }
  | { kind: "queens"; size: number }
  | { kind: "pentominoes"; rows: number; columns: number };
export type Reel = { from: number; stride: number; count: number };
export type Frame<View> = View & { step: number; last: boolean; note: string };
export type Film<Scene, View> = { scene: Scene; frames: Frame<View>[] };
export type Piece = { cells: number[]; marks: string[]; tint: number | null };
export type BoardScene = { rows: number; columns: number; box: number | null; givens: Piece[] };
export type BoardView = { pieces: Piece[] };
export type MatrixScene = { items: { name: string; primary: boolean }[]; options: (string | null)[][] };
export interface MatrixView {
  covered: boolean[];
  hidden: boolean[];
  chosen: boolean[];
  item: number | null;
  options: number[];
  nodes: number;
  solutions: number;
}

export interface Question {
  verb: string;
  text: string;
  name: string;
  header: boolean | null;
  labels: string[] | null;
  costs: string | null;
  syntax: string | null;
  at_least: string | null;
  at_most: string | null;
  amounts: boolean;
  hard: boolean;
  maximise: boolean;
  start: string | null;
  change_cost: string | null;
}
export type Answer = {
  verdict: string;
  text: string;
  is_csv: boolean;
  is_solution: boolean;
  broken: string[];
  warnings: string[];
};
