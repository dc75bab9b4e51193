/** Spells out `\p{..}` in a pattern that is made at run time. jco does so for literals. */

import type { Properties } from "./tables.ts";

const END = 0x110000;

export function withProperties(Native: RegExpConstructor, table: Properties): RegExpConstructor {
  function rewrite([pattern, flags]: unknown[]): unknown[] {
    if (!/[uv]/.test(String(flags ?? ""))) return [pattern, flags];
    const source = pattern instanceof Native ? pattern.source : String(pattern);
    if (!/\\p\{/i.test(source)) return [pattern, flags];
    // What is wrong beside any other class, such as `[a-\p{L}]`, must stay an error.
    new Native(
      replaceProperties(source, () => "\\d"),
      String(flags),
    );
    const spelt = replaceProperties(source, (name, isNegated, isInClass) => {
      const key = keyOf(name, table);
      // The engine folds case wrongly in a negated class.
      if (String(flags).includes("i") && /(Upper|Lower|Title)case/.test(key)) {
        throw new SyntaxError(`${name} is about case, and needs a pattern without the flag i.`);
      }
      const edges = edgesOf(table.runs[key]);
      const members = ranges(isNegated ? [0, ...edges, END] : edges);
      return isInClass && !String(flags).includes("v") ? members : `[${members}]`;
    });
    return [spelt, flags];
  }

  return new Proxy(Native, {
    apply: (_, __, args) => Reflect.apply(Native, undefined, rewrite(args)),
    construct: (_, args, subclass) => Reflect.construct(Native, rewrite(args), subclass),
  });
}

function replaceProperties(
  source: string,
  spell: (name: string, isNegated: boolean, isInClass: boolean) => string,
): string {
  let isInClass = false;
  return source.replace(
    /\\([pP])\{(\w+(?:=\w+)?)\}|\\.|[[\]]/gs,
    (token, p?: string, name = "") => {
      if (token.length === 1) isInClass = token === "[";
      return p ? spell(name, p === "P", isInClass) : token;
    },
  );
}

function keyOf(name: string, { aliases, runs }: Properties): string {
  const full = (short: string) => (Object.hasOwn(aliases, short) ? aliases[short] : short);
  const [property, value] = name.split("=");
  const key = (value ? [`${full(property)}=${value}`] : [`General_Category=${name}`, name])
    .map(full)
    .find((candidate) => Object.hasOwn(runs, candidate));
  if (!key) {
    throw new SyntaxError(
      `${name} is not a Unicode property of characters. ` +
        "One of strings, such as RGI_Emoji, works only in a literal.",
    );
  }
  return key;
}

/** The first code point of each range, and the first after it. */
function edgesOf(runs: string): number[] {
  let edge = 0;
  return runs.split(",").map((run) => (edge += Number(run)));
}

function ranges(edges: number[]): string {
  let text = "";
  for (let i = 0; i < edges.length; i += 2) {
    const [first, last] = [edges[i], edges[i + 1] - 1];
    if (first <= last) text += `\\u{${first.toString(16)}}-\\u{${last.toString(16)}}`;
  }
  return text;
}
