import assert from "node:assert/strict";
import { test } from "node:test";

import { decode } from "../src/decode.ts";
import { encode } from "../src/encode.ts";
import { Decimal, Dynamic, isKnown, Stream, UNKNOWN } from "../src/index.ts";
import { parseNumber } from "../src/values.ts";
import { allocate, buffer } from "./memory.js";

const PI = "3.14159265358979323846264338327950288";
const KEYS = ["", "__proto__", "constructor", "ключ"];
const LEAVES = [
  ...[null, UNKNOWN, true, false, "", "1", "a\0🎲", "\ufeffé", 0, -1, 0.1, 2n ** 200n, -Infinity],
  ...[new Decimal(PI), new Dynamic(["set", "bool"], [true])],
];

function anyValue(stream, depth) {
  const kind = stream.below(depth ? 3 : 1);
  if (kind === 0) return stream.choice(LEAVES);
  const items = Array.from({ length: stream.below(5) }, () => anyValue(stream, depth - 1));
  if (kind === 1) return items;
  return Object.setPrototypeOf(Object.fromEntries(items.map((item, i) => [KEYS[i], item])), null);
}

test("values survive a round trip with their types", () => {
  const stream = new Stream(new Uint8Array(32), "values");
  for (let i = 0; i < 300; i++) {
    const value = anyValue(stream, 4);
    assert.deepEqual(decode(encode(value)), value);
  }
});

test("children come first, and a shared value is written twice", () => {
  const shared = [true];
  const { address, count } = encode([shared, shared]);
  const nodes = Array.from({ length: count }, (_, i) => {
    const [tag, start, length] = new Uint32Array(buffer, address + i * 16, 3);
    return tag === 2 ? start === 1 : [...new Uint32Array(buffer, start, length)];
  });
  assert.deepEqual(nodes, [true, true, [0], [1], [2, 3]]);
});

test("the padding that the host leaves in a node is not read", () => {
  const address = allocate(16);
  const bytes = new Uint8Array(buffer, address);
  [bytes[0], bytes[4]] = [2, 0];
  assert.equal(decode({ address, count: 1 }), false);
});

test("mappings share their keys only if all are the same", () => {
  const value = [{ a: "1", b: "2" }, { "a,b": "3" }, { b: "4", a: "5" }, {}, { a: "6", b: "7" }];
  assert.equal(JSON.stringify(decode(encode(value))), JSON.stringify(value));
});

test("a value may have more collections than a call has arguments", () => {
  const value = Array.from({ length: 130_000 }, (_, i) => [String(i)]);
  assert.deepEqual(decode(encode(value)), value);
});

test("a number arrives in the simplest type that loses nothing", () => {
  const tiny = `0.${"0".repeat(400)}1`;
  for (const [val, expected] of [
    ["9007199254740991", 2 ** 53 - 1],
    ["9007199254740992", 2n ** 53n],
    ["-0.0000001", -1e-7],
    ["100.5", 100.5],
    ["inf", Infinity],
    ["0.10000000000000000001", new Decimal("0.10000000000000000001")],
    ["9007199254740992.5", new Decimal("9007199254740992.5")],
    [tiny, new Decimal(tiny)],
  ]) {
    assert.deepEqual(parseNumber(val), expected);
  }
});

test("a mapping inherits no keys", () => {
  assert.equal(decode(encode({})).toString, undefined);
});

test("Maps and Sets may be returned, and undefined properties are left out", () => {
  const value = new Map([["a", { b: new Set([1]), c: undefined }]]);
  assert.equal(JSON.stringify(decode(encode(value))), '{"a":{"b":[1]}}');
});

test("what Terraform cannot hold is refused", () => {
  const cycle = [];
  cycle.push(cycle);
  for (const [value, message] of [
    [NaN, /no NaN/],
    [[undefined], /no value for undefined/],
    [new Date(0), /no value for Date/],
    [new Uint8Array(1), /no value for Uint8Array/],
    [Promise.resolve(), /cannot be async/],
    [new Map([[1, "a"]]), /keys must be strings/],
    ["\ud800", /lone surrogate/],
    [["\ud83c", "\udfb2"], /lone surrogate/],
    [{ "\udc00": 1 }, /lone surrogate/],
    [cycle, /contains itself/],
  ]) {
    assert.throws(() => encode(value), message);
  }
  assert.throws(() => new Decimal("1,5"), SyntaxError);
});

test("an unknown is found at any depth", () => {
  assert.ok(isKnown({ a: [new Dynamic("string", "b"), null] }));
  assert.ok(!isKnown({ a: [new Dynamic("string", UNKNOWN)] }));
  assert.ok(!isKnown(new Map([["a", new Set([UNKNOWN])]])));
});
