// The conformance guest, as ../README.md specifies it.

import { dataSource, ephemeral, func, guest, GuestError, resource, Stream } from "tfwasm";

const wordAttributes = /** @type {const} */ ({
  length: { type: "number", default: 4, whole: true, min: 1, max: 32 },
  prefix: { type: "string", optional: true },
  seed: { type: "string", optional: true },
  result: { type: "string", computed: true },
});

/**
 * @param {import("tfwasm").Context} context
 * @param {{ length: number, prefix: string | null }} args
 */
function drawWord(context, { length, prefix }) {
  const stream = context.stream("result");
  const letters = Array.from({ length }, () => stream.choice("abcdefghijklmnopqrstuvwxyz"));
  return { result: (prefix ?? "") + letters.join("") };
}

const word = resource({
  seed: "seed",
  keepers: "keepers",
  attributes: {
    ...wordAttributes,
    prefix: {
      type: "string",
      optional: true,
      normalize: (/** @type {string} */ text) => text.replace(/[A-Z]/g, (c) => c.toLowerCase()),
    },
    keepers: { type: ["map", "string"], optional: true },
  },
  compute: drawWord,
  validateWithUnknowns(context, { prefix }) {
    if (prefix === "root") throw new GuestError("prefix is reserved", { path: "prefix" });
    if (prefix === "old") context.warn("prefix is dated", { path: "prefix" });
  },
  import: {
    description: "The word itself.",
    examples: ["wxyz"],
    state(_context, id) {
      if (id === "?") throw new GuestError("not a word");
      return { result: id };
    },
    adopt(_context, prior, { prefix, length }) {
      const fits = [...String(prior.result)].length === [...(prefix ?? "")].length + length;
      return fits ? { fits } : { breaks: "it has another length" };
    },
  },
  version: 1,
  upgrade: (_context, { values }) => ({ ...values, result: values.word }),
});

const shapes = resource({
  attributes: {
    amount: { type: "number", optional: true, on_change: "update" },
    anything: { type: "dynamic", optional: true, on_change: "update" },
    owner: {
      nested: {
        nesting: "single",
        attributes: {
          name: { type: "string", required: true },
          tags: { type: ["map", "string"], optional: true },
        },
      },
      optional: true,
      on_change: "update",
    },
    copy: { type: "dynamic", computed: true, follows: true, seedless: true },
  },
  blocks: {
    rule: {
      nesting: "list",
      attributes: { port: { type: "number", required: true } },
      on_change: "update",
    },
  },
  compute(_context, { amount, anything, owner, rule }) {
    const index = rule.findIndex(({ port }) => port === 0);
    if (index >= 0) throw new GuestError("port 0 is reserved", { path: ["rule", index, "port"] });
    return { copy: { amount, anything, owner, rule } };
  },
});

const settings = /** @type {const} */ ({
  realm: { type: "string", default: "home", pattern: "^[a-z]+$" },
  token: { type: "string", optional: true, sensitive: true },
});

const lease = resource({
  attributes: {
    holders: {
      type: ["map", "number"],
      required: true,
      on_change: "update",
      elements: { whole: true, min: 1, max: 9 },
      examples: [{ a: 1 }],
    },
    labels: { type: ["map", "string"], computed: true, keyed_by: "holders", seedless: true },
    term: { type: "number", computed: true, follows: true, seedless: true },
    until: { type: "string", computed: true, expires: "update", seedless: true },
  },
  compute(context, { holders }) {
    const { prior, expired } = context;
    const { realm } = /** @type {import("tfwasm").StateOf<typeof settings>} */ (context.settings);
    const labels = new Map();
    for (const [key, number] of Object.entries(holders)) {
      if (number === null) throw new GuestError("a holder needs a number");
      const isKept = !expired && prior?.holders[key] === number;
      labels.set(key, isKept ? prior.labels?.[key] : `${realm}/${key}/${number}`);
    }
    const term = prior ? Number(prior.term) + Number(expired) : 1;
    return { labels, term, until: `${2029 + term}-01-01T00:00:00Z` };
  },
});

const ticket = resource({
  attributes: {
    holder: { type: "string", optional: true, on_change: "update" },
    stamp: { type: "string", computed: true, costly: true, seedless: true },
  },
  compute({ applying }) {
    if (!applying) throw new GuestError("computed in a plan");
    return { stamp: "applied" };
  },
  plan(_context, plan) {
    if (plan.prior) plan.replace.push(["holder"]);
    return plan.compute();
  },
});

const counter = resource({
  refuse_replace: "Change triggers instead.",
  attributes: {
    triggers: { type: ["map", "string"], optional: true, on_change: "renew" },
    note: { type: "string", optional: true, on_change: "update" },
    generation: { type: "number", computed: true, follows: ["triggers"], seedless: true },
    until: { type: "string", computed: true, expires: "update", seedless: true },
  },
  compute: ({ prior, expired }) => ({
    generation: prior ? Number(prior.generation) + Number(expired) : 1,
    until: null,
  }),
});

const secret = resource({
  secret: true,
  seal: true,
  attributes: { value: { type: "string", computed: true, sensitive: true } },
  compute: (context) => ({ value: hex(context.stream("value").bytes(16)) }),
});

const native = dataSource({
  seed: "seed",
  attributes: {
    seed: { type: "string", required: true },
    result: { type: "string", computed: true },
    has_token: { type: "bool", computed: true, seedless: true },
  },
  compute: (context) => ({
    // The engine's `Math.random` has 32 bits.
    result: `${Math.random()} ${Math.random()}`,
    has_token: context.settings.token !== null,
  }),
});

const drawn = resource({
  attributes: {
    round: { type: "number", required: true, on_change: "update" },
    result: { type: "string", computed: true, follows: true },
  },
  compute: () => ({ result: `${Math.random()} ${Math.random()}` }),
});

/** @param {import("tfwasm").Numeric} value */
function whole(value) {
  if (typeof value === "bigint" || Number.isInteger(value)) return BigInt(String(value));
  throw new RangeError("a number is not whole");
}

/** @param {Uint8Array} bytes */
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

const replay = func({
  parameters: [
    { name: "seed", type: "string", examples: ["00".repeat(32)] },
    { name: "stream", type: "string" },
    { name: "lengths", type: ["list", "number"] },
    { name: "bounds", type: ["list", "number"] },
    { name: "ranges", type: ["list", ["list", "number"]] },
  ],
  returns: [
    "object",
    {
      bytes: ["list", "string"],
      below: ["list", "number"],
      integer: ["list", "number"],
      shuffle: ["list", "number"],
    },
  ],
  call(_context, seed, name, lengths, bounds, ranges) {
    if (!/^[0-9a-f]{64}$/i.test(seed)) throw new GuestError("not 64 hex digits", { path: 0 });
    if (lengths.some((length) => Number(length) > 1000)) {
      throw new GuestError("a length is above 1,000", { path: 2 });
    }
    const key = Uint8Array.from(seed.match(/../g) ?? [], (pair) => parseInt(pair, 16));
    const stream = new Stream(key, name);
    try {
      return {
        bytes: lengths.map((length) => hex(stream.bytes(Number(whole(length))))),
        below: bounds.map((bound) => stream.below(whole(bound))),
        integer: ranges.map(([min, max]) => stream.integer(whole(min), whole(max))),
        shuffle: stream.shuffle([...Array(12).keys()]),
      };
    } catch (error) {
      throw new GuestError("cannot replay these draws", { detail: String(error) });
    }
  },
});

export default guest({
  name: "conformance",
  version: "0.1.0",
  settings,
  limits: { fuel: 15_000_000_000 },
  resources: {
    conformance_word: word,
    conformance_shapes: shapes,
    conformance_lease: lease,
    conformance_ticket: ticket,
    conformance_counter: counter,
    conformance_drawn: drawn,
    conformance_secret: secret,
    conformance_key: { ...secret, seal: "only" },
  },
  data_sources: { conformance_native: native },
  ephemeral_resources: {
    conformance_word: ephemeral({ seed: "seed", attributes: wordAttributes, compute: drawWord }),
  },
  functions: {
    replay,
    echo: func({
      parameters: [{ name: "value", type: "dynamic", nullable: true }],
      returns: "dynamic",
      call: (_context, value) => value,
    }),
    join: func({
      parameters: [{ name: "separator", type: "string" }],
      variadic: { name: "parts", type: "string" },
      returns: "string",
      call: (_context, separator, ...parts) => parts.join(separator),
    }),
    has_token: func({
      parameters: [{ name: "seed", type: "string" }],
      returns: "bool",
      data_source: { name: "conformance_native", result: "has_token" },
    }),
    crash: func({
      parameters: [{ name: "text", type: "string" }],
      returns: "string",
      call(_context, text) {
        if (text === "now") throw new Error("boom");
        return text;
      },
    }),
  },
});
