// Makes the table by which a stack of the bundle is read as one of the author's files.

import { SourceMap } from "node:module";

/**
 * @param {import("node:module").SourceMapPayload} payload
 * @param {(source: string) => string | undefined} nameOf Gives nothing for a source to leave out.
 * @returns {import("../src/engine/tables.ts").Places}
 */
export function places(payload, nameOf) {
  const map = new SourceMap(payload);
  const names = new Map(payload.sources.map((source) => [source, nameOf(source)]));
  const files = [...new Set(names.values())].filter((name) => name !== undefined);
  const stretches = [];
  // Node's map cannot be listed, but it finds the entry at or before a place.
  let entry = map.findEntry(Infinity, 0);
  while ("generatedLine" in entry) {
    const { generatedLine, generatedColumn, originalSource, originalLine } = entry;
    const before = map.findEntry(generatedLine, generatedColumn - 1);
    const continues =
      "generatedLine" in before &&
      before.generatedLine === generatedLine &&
      before.originalSource === originalSource &&
      before.originalLine === originalLine;
    const name = names.get(originalSource);
    if (name && !continues) {
      stretches.push([
        generatedLine + 1,
        generatedColumn + 1,
        files.indexOf(name),
        originalLine + 1,
      ]);
    }
    entry = before;
  }
  return { files, stretches: stretches.map((stretch) => `;${stretch}`).join("") };
}
