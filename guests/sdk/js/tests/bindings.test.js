import assert from "node:assert/strict";
import { test } from "node:test";

import { adapt, adaptBindings } from "../build/bindings.js";

test("bindings of another form fail the build, with the versions to install", () => {
  assert.throws(() => adapt("let [$memory] = $bindings;"), /0 reads of a value.*jco@1\.42\.0/);
});

test("a jco without the generator fails the build", async () => {
  await assert.rejects(adaptBindings("/absent/jco.js"), /cannot adapt the bindings of this jco/);
});
