// Adapts the bindings that jco generates, which would make an object for each node and measure each
// string a character at a time. They pass on a value's address instead, for the SDK to convert.

import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const GENERATOR = "@bytecodealliance/componentize-js/lib/spidermonkey-embedding-splicer.js";

/** Each edit is due a known number of times, since the contract is frozen. */
const EDITS = [
  {
    what: "reads of a value",
    times: 16,
    pattern:
      /var result(\d+) = \[\];\s*for [^{]*\{\s*const base = base\1 \+ i \* 16;[^']*'null'.*?\$dealloc\(base\1, len\1 \* 16, 4\);/gs,
    replacement: "var result$1 = { address: base$1 >>> 0, count: len$1 };",
  },
  {
    what: "writes of a value",
    times: 13,
    pattern:
      /var len(\d+) = vec\1\.length;\s*var result\1 = \$realloc\(0, 0, 4, len\1 \* 16\);[^']*'null'.*?`Node\\``\);\s*\}\s*\}\s*\}/gs,
    replacement: "var len$1 = vec$1.count, result$1 = vec$1.address;",
  },
  {
    what: "declarations of the memory",
    times: 1,
    pattern: /let \[\$memory, \$realloc\b.*\] = \$bindings;/g,
    // The bindings have their own global object, and `$realloc` works in signed numbers.
    // For no bytes it gives the address 0, at which `encodeInto` traps.
    replacement: `$&
      contentGlobal.tfwasmMemory = {
        get buffer() { return $memory.buffer; },
        allocate: (size) => $realloc(0, 0, 4, size | 0 || 1) >>> 0,
      };`,
  },
];

/** @param {string} reason */
function unsupported(reason) {
  return new Error(
    `The SDK cannot adapt the bindings of this jco: ${reason}. ` +
      "Install @bytecodealliance/jco@1.42.0, with @bytecodealliance/componentize-js@0.23.0.",
  );
}

/** @param {string} bindings */
export function adapt(bindings) {
  return EDITS.reduce((code, { what, times, pattern, replacement }) => {
    const found = code.match(pattern)?.length ?? 0;
    if (found !== times) throw unsupported(`they have ${found} ${what}, and not ${times}`);
    return code.replace(pattern, replacement);
  }, bindings);
}

/**
 * jco has no option for this, so the generator is wrapped where jco will find it.
 *
 * @param {string} jco The path of its program.
 */
export async function adaptBindings(jco) {
  // The package exports neither this file nor anything that `require` can resolve.
  const file = createRequire(jco)
    .resolve.paths(GENERATOR)
    .map((folder) => join(folder, GENERATOR))
    .find(existsSync);
  const { splicer } = file ? await import(pathToFileURL(file).href) : {};
  const generate = splicer?.spliceBindings;
  if (!generate) throw unsupported("their generator was not found");
  splicer.spliceBindings = (...args) => {
    const generated = generate(...args);
    return { ...generated, jsBindings: adapt(generated.jsBindings) };
  };
}
