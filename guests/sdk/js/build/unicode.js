// Makes the tables that the engine lacks, from what Node.js and jco already have.

import { createRequire } from "node:module";

/** @typedef {import("../src/engine/tables.ts").Tables} Tables */

/**
 * Node has no list of these facts, so they are read from how it normalises.
 *
 * @returns {NonNullable<Tables["normalization"]>}
 */
export function normalization() {
  /** @type {NonNullable<Tables["normalization"]>} */
  const table = { canonical: {}, compatible: {}, composites: {}, ranks: {} };
  /** @type {(a: string, b: string) => boolean} */
  const swap = (a, b) => (a + b).normalize("NFD") !== a + b;
  const marks = [];
  for (let code = 0; code <= 0x10ffff; code++) {
    const char = String.fromCodePoint(code);
    if (/[\p{Unassigned}\p{Private_Use}\uac00-\ud7a3]/u.test(char)) continue;
    const [canonical, compatible] = [char.normalize("NFD"), char.normalize("NFKD")];
    if (compatible !== canonical) table.compatible[char] = compatible;
    if (canonical !== char) {
      table.canonical[char] = canonical;
      const parts = [...canonical];
      const pair = parts.slice(0, -1).join("").normalize() + parts.at(-1);
      if (char.normalize() === char) table.composites[pair] = char;
    } else if (swap(char, "\u0334") || swap("\u0345", char)) {
      // Those two have the lowest combining class and the highest.
      marks.push(char);
    }
  }
  marks.sort((a, b) => Number(swap(a, b)) - Number(swap(b, a)));
  let rank = 0;
  for (const [index, mark] of marks.entries()) {
    if (index === 0 || swap(mark, marks[index - 1])) rank++;
    table.ranks[mark] = rank;
  }
  return table;
}

/** @returns {NonNullable<Tables["collation"]>} */
export function collation() {
  const printable = Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index));
  return printable.sort(new Intl.Collator("en").compare).join("").replace(/[A-Z]/g, "");
}

/**
 * These are the tables with which jco spells out a literal, so that both kinds of pattern agree.
 *
 * @param {string} jco A file of that package.
 * @returns {NonNullable<Tables["properties"]>}
 */
export function properties(jco) {
  const require = createRequire(createRequire(jco).resolve("regexpu-core"));
  const requireOfNames = createRequire(require.resolve("unicode-match-property-ecmascript"));
  const aliases = Object.fromEntries(requireOfNames("unicode-property-aliases-ecmascript"));
  for (const [
    property,
    values,
  ] of require("unicode-match-property-value-ecmascript/data/mappings.js")) {
    for (const [short, full] of values) {
      if (short !== full) aliases[`${property}=${short}`] = `${property}=${full}`;
    }
  }
  /** @type {Record<string, string>} */
  const runs = {};
  for (const [property, values] of require("regenerate-unicode-properties")) {
    if (property === "Property_of_Strings") continue;
    for (const value of values) {
      /** @type {number[]} */
      const edges = require(`regenerate-unicode-properties/${property}/${value}.js`).characters
        .data;
      const name = property === "Binary_Property" ? value : `${property}=${value}`;
      runs[name] = edges.map((edge, index) => edge - (edges[index - 1] ?? 0)).join();
    }
  }
  return { aliases, runs };
}
