/** The contract's records, as componentize-js presents them. */

import type { Values } from "./values.ts";

export type Node =
  | { tag: "null" | "unknown" }
  | { tag: "boolean"; val: boolean }
  | { tag: "number" | "text"; val: string }
  | { tag: "sequence"; val: Uint32Array }
  | { tag: "mapping"; val: { key: string; child: number }[] }
  | { tag: "typed"; val: { typeJson: string; child: number } };

export type Path = ({ tag: "name"; val: string } | { tag: "index"; val: number })[];

export interface Diagnostic {
  severity: "error" | "warning";
  summary: string;
  detail: string;
  path: Path;
}

export interface Seed {
  bytes: Uint8Array;
  unixMs?: bigint;
}

export interface Answer {
  value: Node[];
  replace: Path[];
  diagnostics: Diagnostic[];
  extras: Node[];
}

export type Verdict =
  | { tag: "fits"; val: Node[] }
  | { tag: "breaks"; val: string }
  | { tag: "undecided" }
  | { tag: "failed"; val: Diagnostic[] };

export interface ValidateRequest {
  kind: "managed" | "data-source" | "ephemeral";
  typeName: string;
  config: Node[];
  known: boolean;
}

export interface PlanRequest extends ValidateRequest {
  prior: Node[];
  proposed: Node[];
  seed?: Seed;
  applying: boolean;
  replace: Path[];
  /** A mapping: `PlanExtras`. */
  extras: Node[];
}

export type PlanExtras = { compute: boolean; expired: boolean; settings: Values | null };

export interface ImportRequest {
  typeName: string;
  id: string;
  seed: Seed;
}

export interface AdoptRequest {
  typeName: string;
  prior: Node[];
  proposed: Node[];
  known: boolean;
}

export interface UpgradeRequest {
  typeName: string;
  sourceTypeName: string;
  sourceVersion: number;
  state: Node[];
  seed: Seed;
}

export interface NormalizeRequest {
  typeName: string;
  attribute: string;
  values: Node[];
}

export interface CallRequest {
  name: string;
  arguments: Node[];
  seed?: Seed;
}
