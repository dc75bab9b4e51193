import assert from "node:assert/strict";
import { test } from "node:test";

import { decode } from "../src/decode.ts";
import { encode } from "../src/encode.ts";
import { serve } from "../src/exports.ts";
import { Decimal, GuestError, Stream, UNKNOWN } from "../src/index.ts";
import { NO_NODES } from "../src/nodes.ts";
import "./memory.js";

const seed = { bytes: Uint8Array.from({ length: 32 }, (_, i) => i), unixMs: 1234n };
const typeName = "thing";
const LENGTH = [{ tag: "name", val: "length" }];

const drawn = (bytes) => new Stream(bytes, "a").below(1e9);
const compute = (context) => ({ result: context.stream("a").below(1e9), at: context.unixMs });
const served = (sections) => serve({ name: "demo", version: "1.2.3", ...sections });
const withThing = (thing) => served({ resources: { thing } });
const valueOf = (answer) => JSON.parse(JSON.stringify(decode(answer.value)));

function plan(exports, { prior = null, extras, ...rest } = {}) {
  const config = encode({ length: 4, result: UNKNOWN });
  const request = { kind: "managed", typeName, config, proposed: config, prior: encode(prior) };
  request.extras = encode({ compute: true, expired: false, settings: null, ...extras });
  return exports.resources.plan({ ...request, known: true, seed, replace: [], ...rest });
}

function call(func, args = [], rest = {}) {
  const exports = served({ functions: { f: { returns: "dynamic", call: func } } });
  return exports.functions.call({ name: "f", arguments: encode(args), ...rest });
}

test("computes when the host says so, and by no rule of its own", () => {
  for (const [request, expected] of [
    [{}, { result: drawn(seed.bytes), at: 1234 }],
    [{ seed: undefined }, { result: drawn(new Uint8Array(32)) }],
    [{ extras: { compute: false } }, {}],
    [
      { prior: { length: 3 }, replace: [LENGTH] },
      { result: drawn(seed.bytes), at: 1234 },
    ],
  ]) {
    const answer = plan(withThing({ compute }), request);
    assert.deepEqual([valueOf(answer), answer.replace], [expected, request.replace ?? []]);
  }
});

test("the context has the circumstances of a plan", () => {
  const echo = ({ prior, settings, expired, applying }) => ({ prior, settings, expired, applying });
  const exports = served({ settings: { realm: {} }, resources: { thing: { compute: echo } } });
  const [prior, extras] = [{ length: 3 }, { settings: { realm: "home" }, expired: true }];
  for (const [request, expected] of [
    [
      { prior, extras, applying: false },
      { prior, ...extras, applying: false },
    ],
    [
      { applying: true },
      { prior: null, settings: { realm: null }, expired: false, applying: true },
    ],
  ]) {
    assert.deepEqual(valueOf(plan(exports, request)), expected);
  }
});

test("one name may be of several kinds", () => {
  const exports = served({
    data_sources: { thing: { compute: () => ({ kind: "data-source" }) } },
    ephemeral_resources: { thing: { compute: () => ({ kind: "ephemeral" }) } },
  });
  for (const kind of ["data-source", "ephemeral"]) {
    assert.deepEqual(valueOf(plan(exports, { kind })), { kind });
  }
});

test("a plan hook may withdraw a replacement", () => {
  const exports = withThing({
    compute,
    plan(_context, change) {
      change.replace = change.replace.filter(([name]) => name !== "length");
      return change.compute();
    },
  });
  const answer = plan(exports, { prior: { length: 3 }, replace: [LENGTH] });
  assert.deepEqual([answer.replace, valueOf(answer).result], [[], drawn(seed.bytes)]);
});

test("a forgotten return and an async function are errors", () => {
  assert.match(plan(withThing({ compute() {} })).diagnostics[0].summary, /expected an object/);
  assert.match(plan(withThing({ async compute() {} })).diagnostics[0].summary, /async/);
  const request = { kind: "managed", typeName, config: NO_NODES, known: true };
  const { diagnostics } = withThing({ async validate() {} }).resources.validate(request);
  assert.match(diagnostics[0].summary, /async/);
});

test("validate sees unknowns only on request", () => {
  const { resources } = withThing({
    validate: (context) => context.warn("known"),
    validateWithUnknowns: (context) => context.warn("any"),
  });
  const heard = (known) =>
    resources
      .validate({ kind: "managed", typeName, config: NO_NODES, known })
      .diagnostics.map(({ summary }) => summary);
  assert.deepEqual([heard(true), heard(false)], [["any", "known"], ["any"]]);
});

test("an error keeps earlier warnings and points at its attribute", () => {
  const { diagnostics } = call((context) => {
    context.warn("dated", { path: 0 });
    throw new GuestError("bad", { detail: "why", path: ["length", 1] });
  });
  const index = (val) => ({ tag: "index", val });
  assert.deepEqual(diagnostics, [
    { severity: "warning", summary: "dated", detail: "", path: [index(0)] },
    { severity: "error", summary: "bad", detail: "why", path: [...LENGTH, index(1)] },
  ]);
});

test("whatever is thrown becomes a crash", () => {
  const throwing = (thrown) => () => {
    throw thrown;
  };
  for (const [func, summary] of [
    [throwing(new RangeError("boom")), /RangeError: boom/],
    [throwing("\ud800"), /\ufffd/],
    [throwing(null), /null/],
    [throwing(Object.create(null)), /unprintable/],
    [(context) => context.stream("a"), /has no seed/],
    [(context) => context.warn("a", { path: -1 }), /indices from 0/],
  ]) {
    const [diagnostic] = call(func).diagnostics;
    assert.equal(diagnostic.severity, "error");
    assert.deepEqual(diagnostic.path, [{ tag: "name", val: "tfwasm:crash" }]);
    assert.match(diagnostic.summary, summary);
  }
});

test("a function gets its arguments and seed", () => {
  const answer = call((context, ...args) => [...args, compute(context).result], [1, "b"], { seed });
  assert.deepEqual(valueOf(answer), [1, "b", drawn(seed.bytes)]);
});

function adopt(hook, verdict, known) {
  const { importing } = withThing({ import: { state() {}, [hook]: () => verdict } });
  return importing.adopt({ typeName, prior: NO_NODES, proposed: NO_NODES, known });
}

test("adopt passes on the verdict", () => {
  for (const [hook, verdict, known, expected] of [
    ["adopt", { fits: true }, true, { tag: "fits", val: null }],
    ["adopt", { fits: { id: "a" } }, true, { tag: "fits", val: { __proto__: null, id: "a" } }],
    ["adopt", { breaks: "short" }, true, { tag: "breaks", val: "short" }],
    ["adopt", { breaks: "short" }, false, { tag: "undecided" }],
    ["adoptWithUnknowns", { breaks: "short" }, false, { tag: "breaks", val: "short" }],
    ["adoptWithUnknowns", { fits: true }, true, { tag: "fits", val: null }],
  ]) {
    const answer = adopt(hook, verdict, known);
    if (answer.tag === "fits") answer.val = decode(answer.val);
    assert.deepEqual(answer, expected);
  }
});

test("adopt fails rather than guess", () => {
  for (const verdict of [undefined, true, "short", { fits: false }]) {
    assert.match(adopt("adopt", verdict, true).val[0].summary, /adopt must return/);
  }
});

test("import and upgrade answer with a state", () => {
  const { importing, upgrading } = withThing({
    import: { state: (_context, id) => ({ result: id }) },
    upgrade: (_context, old) => old,
  });
  assert.deepEqual(valueOf(importing.importState({ typeName, id: "x", seed })), { result: "x" });
  const request = { typeName, sourceTypeName: "older", sourceVersion: 1, state: encode({ a: 1 }) };
  const old = { typeName: "older", version: 1, values: { a: 1 } };
  assert.deepEqual(valueOf(upgrading.upgrade({ ...request, seed })), old);
});

test("normalize finds an attribute inside blocks and nested attributes", () => {
  const attributes = { name: { normalize: (text) => text.toLowerCase() } };
  const { spelling } = withThing({
    blocks: { rule: { attributes: { owner: { nested: { attributes } } } } },
  });
  const request = { typeName, attribute: "rule.owner.name", values: encode(["A", "b"]) };
  assert.deepEqual(valueOf(spelling.normalize(request)), ["a", "b"]);
});

test("the schema document has flags for hooks, and keeps unknown keys for the host to name", () => {
  const { schema } = withThing({
    seed: "s",
    misspelt: 1,
    attributes: { compute: { type: "bool", default: false, normalize: String } },
    compute,
    validateWithUnknowns() {},
    import: { description: "Its id.", state() {}, adopt() {} },
  });
  assert.deepEqual(JSON.parse(schema.describe()).resources.thing, {
    seed: { attribute: "s" },
    misspelt: 1,
    attributes: { compute: { type: "bool", default: false, normalize: true } },
    validate: true,
    plan: false,
    import: { description: "Its id.", adopt: true },
  });
});

test("the schema document has the revision, settings and limits", () => {
  const declared = { settings: { realm: { type: "string" } }, limits: { fuel: 15e9 } };
  const { revision, settings, limits } = JSON.parse(served(declared).schema.describe());
  assert.deepEqual({ revision, settings, limits }, { revision: 3, ...declared });
});

test("the schema document has the keys of revision 3", () => {
  const attributes = { t: { on_change: "renew" }, n: { follows: ["t"] }, all: { follows: true } };
  const keys = { seal: true, refuse_replace: "No.", attributes };
  const { resources } = JSON.parse(withThing({ ...keys, plan() {} }).schema.describe());
  assert.deepEqual(resources.thing, { ...keys, plan: true, validate: false });
});

test("the schema document keeps every digit", () => {
  const n = { min: new Decimal("0.10000000000000000001"), max: 2n ** 70n };
  const document = withThing({ attributes: { n } }).schema.describe();
  assert.match(document, /"min":0.10000000000000000001,"max":1180591620717411303424/);
});

test("a faulty declaration fails the build", () => {
  assert.throws(() => serve(undefined), /export default guest/);
  assert.throws(() => withThing({ version: 1 }), /needs an upgrade function/);
  assert.throws(() => withThing({ attributes: { n: { backfill: true } } }), /needs an upgrade/);
  assert.throws(() => withThing({ import: {} }), /needs a state function/);
  assert.throws(() => withThing({ attributes: { n: { max: Infinity } } }), /infinite/);
  assert.throws(() => served({ functions: { f: {} } }), /either call or data_source/);
});
