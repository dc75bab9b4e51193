/**
 * The engine was built without Unicode's and the locales' data. This module runs before the
 * author's, and supplies each function that needs them, or makes it fail.
 */

import { localeCompare, refusal, withoutCasingLocales } from "./locale.ts";
import { normalize } from "./normalize.ts";
import { withProperties } from "./regexp.ts";
import { tables } from "./tables.ts";

function define(owner: object, name: string, value: unknown): void {
  Object.defineProperty(owner, name, { value, writable: true, configurable: true });
}

const { normalization, properties, collation } = tables;

if (normalization) define(String.prototype, "normalize", normalize(normalization));

if (properties) {
  define(globalThis, "RegExp", withProperties(RegExp, properties));
  // Libraries tell a regular expression by its constructor.
  define(RegExp.prototype, "constructor", RegExp);
}

define(String.prototype, "localeCompare", localeCompare(collation));
for (const name of ["toLocaleLowerCase", "toLocaleUpperCase"] as const) {
  define(String.prototype, name, withoutCasingLocales(String.prototype[name]));
}
// An array's `toLocaleString` calls that of each element.
for (const { prototype } of [Number, BigInt]) {
  define(prototype, "toLocaleString", refusal("toLocaleString", "number"));
}
for (const name of ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"]) {
  define(Date.prototype, name, refusal(name, "date"));
}
