// Everyday JavaScript that the engine alone gets wrong.

import { func, guest, type Output } from "tfwasm";

import { parsePort } from "./faults.ts";
import greeting from "./greeting.txt";
import regions from "./regions.csv" with { type: "text" };
import sizes from "./sizes.json" with { type: "json" };

const MOMENT = new Date(Date.UTC(2027, 6, 1, 3));

/** Hex, since the host would normalise the text itself. */
const codes = (text: string) => Array.from(text, (c) => c.codePointAt(0)?.toString(16)).join(" ");

/** By the first argument of the function `sample`. */
const samples: Record<string, (...args: string[]) => Output> = {
  port(text) {
    return parsePort(text).number;
  },
  forms: (text) => ["NFC", "NFD", "NFKC", "NFKD"].map((form) => codes(text.normalize(form))),
  plain: (text) => text.normalize("NFD").replace(/\p{M}/gu, ""),
  remove: (text, pattern, flags) => text.replace(new RegExp(pattern, flags), ""),
  identity: () => [/a/.constructor === RegExp, /a/ instanceof RegExp, /(b)/.test("b") && RegExp.$1],
  files: () => [greeting, regions.split("\n")[2], sizes.large],
  clock: (timeZone) => MOMENT.toLocaleTimeString("en-GB", { timeZone }),
  intl: (timeZone) => new Intl.DateTimeFormat("en-GB", { timeZone }).format(MOMENT),
  amount: (locale) => [1234.5].toLocaleString(locale),
  sorted: (...names) => names.sort((a, b) => a.localeCompare(b)),
  upper: (text, locale) => text.toLocaleUpperCase(locale),
  records: (...texts) => texts.map((text) => ({ text, units: text.length })),
  halves: (text) => text.split(""),
};

export default guest({
  name: "ordinary",
  version: "0.1.0",
  functions: {
    sample: func({
      parameters: [{ name: "name", type: "string", examples: ["files"] }],
      variadic: { name: "arguments", type: "string" },
      returns: "dynamic",
      call(_context, name, ...args) {
        return Object.hasOwn(samples, name) ? samples[name](...args) : null;
      },
    }),
  },
});
