/** The contract's records, as componentize-js presents them. */

import type { Nodes } from "./nodes.ts";
import type { Values } from "./values.ts";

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
  value: Nodes;
  replace: Path[];
  diagnostics: Diagnostic[];
  extras: Nodes;
}

export type Verdict =
  | { tag: "fits"; val: Nodes }
  | { tag: "breaks"; val: string }
  | { tag: "undecided" }
  | { tag: "failed"; val: Diagnostic[] };

export interface ValidateRequest {
  kind: "managed" | "data-source" | "ephemeral";
  typeName: string;
  config: Nodes;
  known: boolean;
}

export interface PlanRequest extends ValidateRequest {
  prior: Nodes;
  proposed: Nodes;
  seed?: Seed;
  applying: boolean;
  replace: Path[];
  /** A mapping: `PlanExtras`. */
  extras: Nodes;
}

export type PlanExtras = { compute: boolean; expired: boolean; settings: Values | null };

export interface ImportRequest {
  typeName: string;
  id: string;
  seed: Seed;
}

export interface AdoptRequest {
  typeName: string;
  prior: Nodes;
  proposed: Nodes;
  known: boolean;
}

export interface UpgradeRequest {
  typeName: string;
  sourceTypeName: string;
  sourceVersion: number;
  state: Nodes;
  seed: Seed;
}

export interface NormalizeRequest {
  typeName: string;
  attribute: string;
  values: Nodes;
}

export interface CallRequest {
  name: string;
  arguments: Nodes;
  seed?: Seed;
}
