// Node.js has all that the engine lacks, so it gives the expected values.

import assert from "node:assert/strict";
import { test } from "node:test";

import { collation, normalization } from "../build/unicode.js";
import { localeCompare, withoutCasingLocales } from "../src/engine/locale.ts";
import { normalize } from "../src/engine/normalize.ts";
import { withProperties } from "../src/engine/regexp.ts";
import { Stream } from "../src/index.ts";

function* texts(alphabet, count) {
  const stream = new Stream(new Uint8Array(32), "texts");
  for (let i = 0; i < count; i++) {
    yield Array.from({ length: stream.below(7) }, () => stream.choice(alphabet)).join("");
  }
}

const table = normalization();
const ours = normalize(table);

function assertNormalised(text) {
  for (const form of ["NFC", "NFD", "NFKC", "NFKD"]) {
    assert.equal(ours.call(text, form), text.normalize(form), `${form} of ${escape(text)}`);
  }
}

test("normalize agrees on each character, whole and in parts", () => {
  for (let code = 0; code < 0x30000; code++) {
    const char = String.fromCodePoint(code);
    assertNormalised(char);
    if (char.normalize("NFKD") !== char) assertNormalised(char.normalize("NFKD"));
  }
});

test("normalize orders marks, and joins only those that nothing blocks", () => {
  for (const mark of Object.keys(table.ranks)) assertNormalised(`a\u0315${mark}\u0323\u0301`);
  const alphabet = [
    ..."aeṩ가각\u1100\u1161\u11a7\u11a8\u0301\u0307\u0323\u0334\u0344\u0b47\u0b3e\u0f73\ud800",
  ];
  for (const text of texts(alphabet, 5000)) assertNormalised(text);
});

test("normalize defaults to NFC, and refuses another name", () => {
  assert.equal(ours.call("e\u0301"), "é");
  assert.throws(() => ours.call("a", "nfc"), RangeError);
});

// Within Latin-1, which is all that the text below has.
const Spelling = withProperties(RegExp, {
  aliases: { gc: "General_Category", "General_Category=Lu": "General_Category=Uppercase_Letter" },
  runs: { "General_Category=Uppercase_Letter": "65,26,101,23,1,7", ASCII: "0,128" },
});

test("a property is spelt out wherever it stands", () => {
  for (const [pattern, flags] of [
    ["\\p{Lu}+", "gu"],
    ["\\P{gc=Lu}", "gu"],
    ["\\P{ASCII}", "gu"],
    ["[^\\P{Lu}1]\\p{ASCII}", "gu"],
    ["[\\]\\p{Lu}-]", "gu"],
    ["\\[\\p{Uppercase_Letter}", "gu"],
    ["[[\\p{Lu}]", "gu"],
    ["[^\\p{ASCII}]", "giu"],
    ["[\\P{Lu}&&\\P{ASCII}]", "gv"],
    ["[\\p{Lu}--\\p{ASCII}]", "gv"],
    [/\p{Lu}/u, "gu"],
  ]) {
    const [actual, expected] = [new Spelling(pattern, flags), new RegExp(pattern, flags)];
    assert.doesNotMatch(actual.source, /p\{/i);
    assert.deepEqual("aÉ[B]é-1×".match(actual), "aÉ[B]é-1×".match(expected), String(expected));
  }
});

test("what is not a property stays as it is", () => {
  assert.equal(Spelling("\\p{Lu}").source, "\\p{Lu}");
  assert.equal(Spelling("\\\\p{2}", "u").source, "\\\\p{2}");
  assert.equal(new Spelling().source, "(?:)");
});

test("a faulty pattern stays an error", () => {
  for (const pattern of ["[0-\\p{Lu}]", "\\p{lu}", "\\p{constructor}", "\\p{gc=ASCII}"]) {
    assert.throws(() => new Spelling(pattern, "u"), SyntaxError, pattern);
  }
});

test("a property about case is refused with the flag i", () => {
  assert.throws(() => new Spelling("[^\\p{Lu}]", "iu"), /without the flag i/);
});

const compare = localeCompare(collation());

test("localeCompare agrees on printable ASCII", () => {
  for (const alphabet of ["aAbB1 _-", collation()]) {
    const all = [...texts(alphabet, 300)];
    for (const a of all) {
      for (const b of all) assert.equal(compare.call(a, b), a.localeCompare(b, "en"), `${a} ${b}`);
    }
  }
});

test("localeCompare refuses what it would get wrong", () => {
  for (const args of [
    ["é"],
    ["\t"],
    ["b", "da"],
    ["b", "en-u-kn"],
    ["b", "en", { numeric: true }],
  ]) {
    assert.throws(() => compare.call("a", ...args), /Compare with/);
  }
});

test("a language with its own capitals is refused", () => {
  const upper = withoutCasingLocales(String.prototype.toUpperCase);
  assert.deepEqual([upper.call("i"), upper.call("i", ["de", "tr"])], ["I", "I"]);
  assert.throws(() => upper.call("i", ["TR-tr"]), /for this language/);
});
