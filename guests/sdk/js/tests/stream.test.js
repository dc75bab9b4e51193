import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { hmacSha256 } from "../src/hmac.ts";
import { Context, Stream } from "../src/index.ts";

const { vectors } = JSON.parse(readFileSync(new URL("../../vectors.json", import.meta.url)));
const hex = (bytes) => Buffer.from(bytes).toString("hex");
const fresh = () => new Stream(new Uint8Array(32), "a");

test("replays the shared vectors", () => {
  assert.ok(vectors.length > 0);
  for (const vector of vectors) {
    const stream = new Stream(Buffer.from(vector.seed, "hex"), vector.stream);
    for (const bytes of vector.bytes) assert.equal(hex(stream.bytes(bytes.length / 2)), bytes);
    for (const [bound, result] of vector.below) {
      assert.equal(stream.below(BigInt(bound)), BigInt(result));
    }
    for (const [min, max, result] of vector.integer) {
      assert.equal(stream.integer(BigInt(min), BigInt(max)), BigInt(result));
    }
    assert.deepEqual(stream.shuffle([...Array(12).keys()]), vector.shuffle);
  }
});

test("HMAC agrees with Node's at every padding boundary", () => {
  const key = Uint8Array.from({ length: 32 }, (_, i) => 255 - i);
  for (let length = 0; length < 200; length++) {
    const message = Uint8Array.from({ length }, (_, i) => i * 37);
    const expected = createHmac("sha256", key).update(message).digest("hex");
    assert.equal(hex(hmacSha256(key)(message)), expected);
  }
});

test("numbers and bigints draw alike", () => {
  const [one, other] = [fresh(), fresh()];
  for (let bits = 1; bits <= 52; bits++) {
    for (const bound of [2 ** bits - 1, 2 ** bits, 2 ** bits + 1]) {
      assert.equal(one.below(bound), Number(other.below(BigInt(bound))));
    }
  }
  assert.equal(fresh().integer(-1000, 1000), Number(fresh().integer(-1000n, 1000n)));
});

test("a string's items are its code points", () => {
  const [one, other] = [fresh(), fresh()];
  for (let i = 0; i < 20; i++) assert.equal(one.choice("a🎲c"), ["a", "🎲", "c"][other.below(3)]);
});

test("a name continues its stream and shifts no other", () => {
  const context = new Context(new Uint8Array(32));
  const first = hex(context.stream("a").bytes(5));
  context.stream("b").bytes(7);
  assert.equal(first + hex(context.stream("a").bytes(40)), hex(fresh().bytes(45)));
});

test("an impossible draw is refused", () => {
  for (const [draw, message] of [
    [() => fresh().bytes(-1), /at least 0/],
    [() => fresh().below(0), /at least 1/],
    [() => fresh().below(1.5), /whole numbers/],
    [() => fresh().below(2 ** 53), /as bigints/],
    [() => fresh().integer(2, 1), /at most its max/],
    [() => fresh().choice([]), /at least one item/],
    [() => new Stream(new Uint8Array(5), ""), /32 bytes/],
  ]) {
    assert.throws(draw, message);
  }
});
