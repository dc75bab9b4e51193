/** Words an exception that the author did not expect. */

import { WAYS_OUT } from "./engine/locale.ts";
import { tables, type Places } from "./engine/tables.ts";

export function printable(message: unknown): string {
  try {
    return String(message).toWellFormed();
  } catch {
    return "an unprintable object";
  }
}

/** The paragraphs that follow an exception's message: its places, and any way out that is known. */
export function explain(thrown: unknown, places: Places = tables.places): string {
  if (!(thrown instanceof Error)) return "";
  // `Intl` must stay undefined, for the libraries that test for it.
  const lacksIntl = thrown instanceof ReferenceError && /\bIntl\b/.test(thrown.message);
  return [
    frames(printable(thrown.stack), places),
    lacksIntl && `A guest has no Intl. ${WAYS_OUT.date}`,
  ]
    .map((paragraph) => (paragraph ? `\n\n${paragraph}` : ""))
    .join("");
}

/** The ten innermost frames outside the SDK, innermost last. */
function frames(stack: string, { files, stretches }: Places): string {
  const found: string[] = [];
  for (const [, name, line, column] of stack.matchAll(/^(.*)@entry\.js:(\d+):(\d+)$/gm)) {
    const [, , file, sourceLine] = stretchAt(stretches, line, Number(column)) ?? [];
    if (!files[file]) continue;
    // The engine makes up names such as `outer/<`, and the bundler such as `name$1`.
    const suffix = /^[\w$#]+$/.test(name) ? `, in ${name.replace(/\$\d+$/, "")}` : "";
    if (found.unshift(`  ${files[file]}, line ${sourceLine}${suffix}`) === 10) break;
  }
  return found.join("\n");
}

function stretchAt(stretches: string, line: string, column: number): number[] | undefined {
  const onLine = stretches.match(new RegExp(`;${line},[^;]+`, "g")) ?? [];
  const all = onLine.map((stretch) => stretch.slice(1).split(",").map(Number));
  return all.find(([, start]) => start <= column) ?? all.at(-1);
}
