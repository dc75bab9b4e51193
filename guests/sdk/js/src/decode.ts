/** Reads a list of nodes in memory as a JavaScript value. */

import { memory } from "./memory.ts";
import {
  ENTRY,
  NODE,
  TAG_BOOLEAN,
  TAG_MAPPING,
  TAG_NULL,
  TAG_NUMBER,
  TAG_SEQUENCE,
  TAG_TEXT,
  TAG_TYPED,
  type Nodes,
} from "./nodes.ts";
import { Dynamic, parseNumber, UNKNOWN, type Type, type Value, type Values } from "./values.ts";

// Otherwise a leading U+FEFF is dropped.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function decode({ address, count }: Nodes): Value {
  const { buffer } = memory;
  const words = new Uint32Array(buffer);
  // Locals are the quickest to reach.
  const Bytes = Uint8Array;
  const utf8 = decoder;
  const values = new Array<Value>(count);
  for (let i = 0, word = address / 4; i < count; word += NODE) {
    if ((words[word] & 0xff) === TAG_TEXT) {
      values[i++] = utf8.decode(new Bytes(buffer, words[word + 1], words[word + 2]));
      continue;
    }
    const tag = words[word] & 0xff;
    const start = words[word + 1];
    const length = words[word + 2];
    if (tag === TAG_MAPPING) {
      const mapping = (values[i++] = { __proto__: null } as Values);
      for (let at = start >>> 2, end = at + length * ENTRY; at < end;) {
        mapping[utf8.decode(new Bytes(buffer, words[at++], words[at++]))] = values[words[at++]];
      }
    } else if (tag === TAG_SEQUENCE) {
      const sequence = (values[i++] = new Array<Value>(length));
      for (let j = 0, at = start >>> 2; j < length; j++) sequence[j] = values[words[at++]];
    } else if (tag === TAG_NUMBER) {
      values[i++] = parseNumber(utf8.decode(new Bytes(buffer, start, length)));
    } else if (tag === TAG_TYPED) {
      const type = JSON.parse(utf8.decode(new Bytes(buffer, start, length))) as Type;
      values[i++] = new Dynamic(type, values[words[word + 3]]);
    } else if (tag === TAG_BOOLEAN) {
      values[i++] = (start & 0xff) !== 0;
    } else {
      values[i++] = tag === TAG_NULL ? null : UNKNOWN;
    }
  }
  return values[count - 1] ?? null;
}
