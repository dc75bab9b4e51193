import assert from "node:assert/strict";
import { test } from "node:test";

import { places } from "../build/places.js";
import { explain } from "../src/crash.ts";

// The bundle's line 1 is the SDK's. Line 2 is line 5 of main.ts, and from column 11 its line 6.
const map = {
  version: 3,
  sources: ["sdk.ts", "main.ts"],
  names: [],
  mappings: "AAAA;ACIA,EAAE,QACA",
};
const table = places(map, (source) => (source === "main.ts" ? source : undefined));
const withStack = (...frames) => Object.assign(new Error(), { stack: frames.join("\n") });

test("a crash gives the author's lines, innermost last", () => {
  const error = withStack(
    "below@entry.js:1:4",
    "pick$1@entry.js:2:11",
    "compute/<@entry.js:2:10",
    "call@/tmp/initializer.js:2:1",
  );
  assert.equal(explain(error, table), "\n\n  main.ts, line 5\n  main.ts, line 6, in pick");
});

test("a deep stack is cut to its innermost frames", () => {
  const error = withStack(...Array(10).fill("inner@entry.js:2:1"), "outer@entry.js:2:1");
  assert.deepEqual(explain(error, table).match(/inner|outer/g), Array(10).fill("inner"));
});
