/** Answers the contract's calls from a guest's declaration. No exception gets past this module. */

import { Context, GuestError, steps, type Circumstances, type Step } from "./context.ts";
import { explain, printable } from "./crash.ts";
import { decode } from "./decode.ts";
import { describe } from "./document.ts";
import { encode, isMapping } from "./encode.ts";
import type { Guest, ManagedResource, Plan, Verdict } from "./guest.ts";
import { NO_NODES, type Nodes } from "./nodes.ts";
import type { Attribute, Block } from "./schema.ts";
import { SEED_LENGTH } from "./stream.ts";
import type { Value, Values } from "./values.ts";
import type * as wit from "./wit.ts";

const SECTIONS = {
  managed: "resources",
  "data-source": "data_sources",
  ephemeral: "ephemeral_resources",
} as const;

/** The path by which the host tells a crash from a refusal. */
const CRASH = "tfwasm:crash";

/** The object for each interface of the contract. */
export function serve(guest: Guest | undefined) {
  if (typeof guest?.name !== "string") {
    throw new TypeError("The main file must have `export default guest({ name, version, ... })`.");
  }
  // At build time, so that a faulty declaration fails the build.
  const document = describe(guest);

  const find = (name: string, kind: keyof typeof SECTIONS = "managed"): ManagedResource =>
    declared(guest[SECTIONS[kind]]?.[name], name);

  const unset = Object.fromEntries(Object.keys(guest.settings ?? {}).map((name) => [name, null]));
  const contextOf = (seed?: wit.Seed, circumstances: Circumstances<Values> = { settings: unset }) =>
    new Context(
      seed?.bytes,
      seed?.unixMs === undefined ? undefined : Number(seed.unixMs),
      circumstances,
    );

  return {
    schema: { describe: () => document },

    resources: {
      validate: (request: wit.ValidateRequest) =>
        respond(contextOf(), (context) => {
          const resource = find(request.typeName, request.kind);
          const config = decodeValues(request.config);
          refusePromise(resource.validateWithUnknowns?.(context, config));
          if (request.known) refusePromise(resource.validate?.(context, config));
          return {};
        }),

      plan(request: wit.PlanRequest) {
        const { seed = { bytes: new Uint8Array(SEED_LENGTH) }, applying } = request;
        const { compute, expired, settings } = decode(request.extras) as wit.PlanExtras;
        const prior = decode(request.prior) as Values | null;
        const circumstances = { prior, settings: settings ?? unset, expired, applying };
        return respond(contextOf(seed, circumstances), (context) =>
          plan(context, find(request.typeName, request.kind), request, compute),
        );
      },
    },

    importing: {
      importState: (request: wit.ImportRequest) =>
        respond(contextOf(request.seed), (context) => ({
          value: encodeAttributes(find(request.typeName).import?.state(context, request.id)),
        })),

      adopt(request: wit.AdoptRequest): wit.Verdict {
        const { outcome, diagnostics } = attempt(contextOf(), (context) =>
          encodeVerdict(adopt(context, find(request.typeName), request)),
        );
        return outcome ?? { tag: "failed", val: diagnostics };
      },
    },

    upgrading: {
      upgrade: ({ typeName, sourceTypeName, sourceVersion, state, seed }: wit.UpgradeRequest) =>
        respond(contextOf(seed), (context) => {
          const values = decodeValues(state);
          const old = { typeName: sourceTypeName, version: sourceVersion, values };
          return { value: encodeAttributes(find(typeName).upgrade?.(context, old)) };
        }),
    },

    spelling: {
      normalize: (request: wit.NormalizeRequest) =>
        respond(contextOf(), () => {
          const attribute = attributeAt(find(request.typeName), request.attribute);
          const values = decode(request.values) as string[];
          return { value: encode(values.map((value) => attribute.normalize?.(value))) };
        }),
    },

    functions: {
      call: (request: wit.CallRequest) =>
        respond(contextOf(request.seed), (context) => {
          const func = declared(guest.functions?.[request.name], request.name);
          return { value: encode(func.call?.(context, ...(decode(request.arguments) as Value[]))) };
        }),
    },
  };
}

function plan(
  context: Context<Values>,
  resource: ManagedResource,
  request: wit.PlanRequest,
  isDue: boolean,
) {
  const change: Plan = {
    config: decodeValues(request.config),
    prior: context.prior,
    proposed: decodeValues(request.proposed),
    known: request.known,
    seeded: Boolean(request.seed),
    applying: request.applying,
    replace: request.replace.map((path) => path.map((step) => step.val)),
    compute: () => (isDue && resource.compute ? resource.compute(context, change.proposed) : {}),
  };
  const value = encodeAttributes(resource.plan ? resource.plan(context, change) : change.compute());
  return { value, replace: change.replace.map((path) => encodePath(steps(path))) };
}

function adopt(context: Context, resource: ManagedResource, request: wit.AdoptRequest): Verdict {
  const hooks = declared(resource.import, "import");
  const [prior, proposed] = [decodeValues(request.prior), decodeValues(request.proposed)];
  if (request.known && hooks.adopt) return hooks.adopt(context, prior, proposed);
  return hooks.adoptWithUnknowns ? hooks.adoptWithUnknowns(context, prior, proposed) : "undecided";
}

function encodeVerdict(verdict: Verdict): wit.Verdict {
  if (verdict === "undecided") return { tag: "undecided" };
  const { fits, breaks } = (verdict ?? {}) as { fits?: unknown; breaks?: unknown };
  if (typeof breaks === "string") return { tag: "breaks", val: printable(breaks) };
  if (fits) return { tag: "fits", val: fits === true ? NO_NODES : encodeAttributes(fits) };
  throw new TypeError("adopt must return { fits: true } or { breaks: rule }");
}

function attributeAt(resource: ManagedResource, dottedName: string): Attribute {
  const names = dottedName.split(".");
  let parent: Pick<Block, "attributes" | "blocks"> = resource;
  for (const name of names.slice(0, -1)) {
    parent = declared(parent.attributes?.[name]?.nested ?? parent.blocks?.[name], dottedName);
  }
  return declared(parent.attributes?.[names[names.length - 1]], dottedName);
}

function declared<T>(item: T | undefined, name: string): T {
  if (item === undefined) throw new ReferenceError(`${name} is not declared`);
  return item;
}

function decodeValues(nodes: Nodes): Values {
  return decode(nodes) as Values;
}

function encodeAttributes(values: unknown): Nodes {
  const nodes = values === undefined ? NO_NODES : encode(values);
  if (!isMapping(nodes)) {
    throw new TypeError("expected an object of attributes to be returned");
  }
  return nodes;
}

/** The error of an async `validate` would otherwise be lost. */
function refusePromise(result: unknown): void {
  if (result instanceof Promise) throw new TypeError("a guest's functions cannot be async");
}

function encodePath(path: readonly Step[]): wit.Path {
  return path.map((val) =>
    typeof val === "number" ? { tag: "index", val } : { tag: "name", val: printable(val) },
  );
}

function respond(
  context: Context<Values>,
  run: (context: Context<Values>) => Partial<wit.Answer>,
): wit.Answer {
  const { outcome, diagnostics } = attempt(context, run);
  return { value: NO_NODES, replace: [], extras: NO_NODES, ...outcome, diagnostics };
}

/** There is no outcome if there is an error among the diagnostics. */
function attempt<T>(context: Context<Values>, run: (context: Context<Values>) => T) {
  let outcome: T | undefined;
  try {
    outcome = run(context);
  } catch (thrown) {
    if (thrown instanceof GuestError) {
      context.error(thrown.message, thrown);
    } else {
      context.error(`The guest threw ${printable(thrown)}`, {
        detail: `This is a fault in the guest. Report it to its author.${explain(thrown)}`,
        path: CRASH,
      });
    }
  }
  const diagnostics = context.diagnostics.map(({ severity, summary, detail, path }) => ({
    severity,
    summary: printable(summary),
    detail: printable(detail),
    path: encodePath(path),
  }));
  const failed = diagnostics.some(({ severity }) => severity === "error");
  return { outcome: failed ? undefined : outcome, diagnostics };
}
