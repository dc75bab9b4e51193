/** Stands in for the engine's locale functions, which ignore their locales and options. */

import type { Collation } from "./tables.ts";

export const WAYS_OUT = {
  date:
    "Use toISOString or the getUTC methods. For a time zone, import moment-timezone, " +
    "or the polyfill @formatjs/intl-datetimeformat, which needs more fuel.",
  number: "Use toFixed or toString, or import @formatjs/intl-numberformat.",
};

function unsupported(what: string, wayOut: string): Error {
  return new RangeError(`${what} needs locale data, which a guest does not have. ${wayOut}`);
}

export function refusal(name: string, kind: keyof typeof WAYS_OUT) {
  return (): never => {
    throw unsupported(name, WAYS_OUT[kind]);
  };
}

/** The language of the first locale, which is the one that counts. */
function language(locales: unknown): string {
  return String([locales].flat()[0] ?? "en")
    .split("-")[0]
    .toLowerCase();
}

/** Refuses the few languages that have rules of their own for capitals. */
export function withoutCasingLocales(change: (this: string) => string) {
  return function (this: string, locales?: unknown): string {
    if (["az", "el", "hy", "lt", "tr"].includes(language(locales))) {
      const wayOut = "Replace its special letters first, and use toLowerCase or toUpperCase.";
      throw unsupported(`${change.name} for this language`, wayOut);
    }
    return change.call(this);
  };
}

/** Orders printable ASCII as English does: by letters first, and then small before capital. */
export function localeCompare(order: Collation = "") {
  const weights = new Map([...order].map((char, index) => [char, String.fromCharCode(index + 1)]));
  const key = (text: string) =>
    Array.from(text.toLowerCase(), (char) => weights.get(char)).join("") +
    "\0" +
    text.replace(/[^A-Z]/g, "0").replace(/[A-Z]/g, "1");

  return function (this: string, that: unknown, locales?: unknown, options: object = {}): number {
    const texts = [String(this), String(that)];
    const isEnglish = /^(en(-[a-z]{2})?)?$/i.test(String(locales ?? ""));
    if (!order || !isEnglish || Object.keys(options).length > 0 || /[^ -~]/.test(texts.join(""))) {
      throw unsupported(
        "Beyond printable ASCII in English with no options, localeCompare",
        "Compare with < and >, or call sort() with no function.",
      );
    }
    const [a, b] = texts.map(key);
    return a < b ? -1 : Number(a > b);
  };
}
