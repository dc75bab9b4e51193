/** What a guest declares. The functions here only give an editor the types of the arguments. */

import type { Context, Step } from "./context.ts";
import type {
  ArgumentOf,
  Attributes,
  Blocks,
  FunctionSchema,
  MaybeUnknown,
  Parameter,
  ResourceSchema,
  StateOf,
  Stored,
} from "./schema.ts";
import type { Output, Outputs, Value, Values } from "./values.ts";

type Unsettled<S> = string extends keyof S ? S : { [K in keyof S]: MaybeUnknown<S[K]> };

/** A change, as a `plan` hook sees it. */
export interface Plan<S = Values> {
  /** The configuration as written. */
  readonly config: Values;
  /** Null on create, and for data sources and ephemeral resources. */
  readonly prior: S | null;
  /** The configuration with defaults and kept results. */
  readonly proposed: Unsettled<S>;
  /** Whether `config` and the settings are free of unknowns. */
  readonly known: boolean;
  /** Whether there is a seed yet. Without one, the host hides all but the seedless results. */
  readonly seeded: boolean;
  /** False while planning, when costly attributes can wait. */
  readonly applying: boolean;
  /** The paths whose change replaces the resource, such as `["length"]`. A hook may change it. */
  replace: Step[][];
  /** Calls the resource's `compute` if the host asks for it, which is all that happens with no hook. */
  compute(): Outputs;
}

/** A state of an older schema version, or of a type in `moves_from`. */
export interface OldState {
  typeName: string;
  version: number;
  values: Values;
}

/**
 * `fits` may restate computed attributes. `breaks` names a rule, and must not quote the result.
 * `"undecided"` means that an unknown argument leaves the question open.
 */
export type Verdict = { fits: true | Outputs } | { breaks: string } | "undecided";

export interface Hooks<S> {
  /**
   * Returns the computed attributes. It runs once every argument is known, while planning and
   * again at apply, and must give the same answer for the same input.
   */
  compute?(context: Context<Stored<S>>, args: S): Outputs;
  /** Checks rules that span attributes, once all are known. It also runs on destroy. */
  validate?(context: Context, config: S): void;
  /** Like `validate`, but also runs while some values are unknown. */
  validateWithUnknowns?(context: Context, config: Unsettled<S>): void;
  /** Takes over plan and apply. Returns the attributes to lay over `plan.proposed`. */
  plan?(context: Context<Stored<S>>, plan: Plan<S>): Outputs;
}

export interface ManagedHooks<S> extends Hooks<S> {
  import?: {
    description: string;
    examples?: readonly string[];
    /** Returns the state that an id stands for. */
    state(context: Context, id: string): Outputs;
    /** Judges an imported result. An unknown argument leaves the question open with no call. */
    adopt?(context: Context, prior: S, proposed: S): Verdict;
    /** Judges in place of `adopt` while an argument is unknown, or always if there is none. */
    adoptWithUnknowns?(context: Context, prior: S, proposed: Unsettled<S>): Verdict;
  };
  /** The schema version, from 0. Older states go to `upgrade`. */
  version?: number;
  moves_from?: readonly string[];
  /** Returns an older or a moved state in today's schema. */
  upgrade?(context: Context, old: OldState): Outputs;
  /**
   * The host serves `P_sealed_x` beside `P_x`, with the sensitive results encrypted in the state.
   * With "only", the type itself is sealed, and there is no clear one.
   */
  seal?: boolean | "only";
  /** A replace by -replace or replace_triggered_by fails, with this message as the way out. */
  refuse_replace?: string;
}

export type Resource = ResourceSchema<Attributes, Blocks> & Hooks<Values>;
export type ManagedResource = Resource & ManagedHooks<Values>;

export interface FunctionBody<Arguments extends readonly unknown[]> {
  /** Gives `call` the seed that the resource `type` derives from this string parameter. */
  seed?: { parameter: string; type: string };
  /** In place of `call`: the function returns this attribute of a data source. */
  data_source?: { name: string; result: string };
  /** Takes the arguments, which are always known. */
  call?(context: Context, ...args: Arguments): Output;
}

export type Func = FunctionSchema<readonly Parameter[], Parameter> & FunctionBody<Value[]>;

type Limit =
  "fuel" | "time" | "memory" | "table" | "stack" | "host_work" | "output" | "value" | "depth";

export interface Guest {
  name: string;
  version: string;
  description?: string;
  /** The guest's arguments of the provider block, which arrive as `context.settings`. */
  settings?: Attributes;
  /** What a call needs beyond the host's default limits, in bytes or units. */
  limits?: Partial<Record<Limit, number | bigint>>;
  resources?: Record<string, ManagedResource>;
  data_sources?: Record<string, Resource>;
  ephemeral_resources?: Record<string, Resource>;
  functions?: Record<string, Func>;
}

type None = Record<never, never>;

/** The default export of `main.js`. */
export function guest(definition: Guest): Guest {
  return definition;
}

/** Declares a managed resource. */
export function resource<const A extends Attributes = None, const B extends Blocks = None>(
  definition: ResourceSchema<A, B> & ManagedHooks<NoInfer<StateOf<A, B>>>,
): ManagedResource {
  return definition as unknown as ManagedResource;
}

/** Declares a data source. */
export function dataSource<const A extends Attributes = None, const B extends Blocks = None>(
  definition: ResourceSchema<A, B> & Hooks<NoInfer<StateOf<A, B>>>,
): Resource {
  return definition as unknown as Resource;
}

/** Declares an ephemeral resource. */
export const ephemeral = dataSource;

type ArgumentsOf<P extends readonly Parameter[], V> = [
  ...{ [K in keyof P]: ArgumentOf<P[K]> },
  ...ArgumentOf<V>[],
];

/** Declares a provider function. */
export function func<const P extends readonly Parameter[] = [], const V extends Parameter = never>(
  definition: FunctionSchema<P, V> & FunctionBody<ArgumentsOf<P, V>>,
): Func {
  return definition as unknown as Func;
}
