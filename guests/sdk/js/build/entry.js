// The module that jco makes into a component. `rolldown.config.js` resolves `tfwasm:main`.

import "../src/engine/install.ts";
import { explain, printable } from "../src/crash.ts";
import { serve } from "../src/exports.ts";

let served;
try {
  served = serve((await import("tfwasm:main")).default);
} catch (thrown) {
  // The engine would give the lines of the bundle for an `Error`.
  throw printable(thrown) + explain(thrown);
}

export const { schema, resources, importing, upgrading, spelling, functions } = served;
