// The module that jco makes into a component. `rolldown.config.js` resolves `tfwasm:main`.

import "../src/engine/install.ts";
import { explain, printable } from "../src/crash.ts";
import { serve } from "../src/exports.ts";
import { attach } from "../src/memory.ts";

// `bindings.js` has the bindings leave it here.
if (!globalThis.tfwasmMemory) {
  throw "jco did not use the bindings that the SDK adapts. Install @bytecodealliance/jco@1.42.0.";
}
attach(globalThis.tfwasmMemory);
delete globalThis.tfwasmMemory;

let served;
try {
  served = serve((await import("tfwasm:main")).default);
} catch (thrown) {
  // The engine would give the lines of the bundle for an `Error`.
  throw printable(thrown) + explain(thrown);
}

export const { schema, resources, importing, upgrading, spelling, functions } = served;
