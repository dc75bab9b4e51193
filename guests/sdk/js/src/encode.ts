/** Writes a JavaScript value to memory as a list of nodes. */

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
  TAG_UNKNOWN,
  type Nodes,
} from "./nodes.ts";
import { Dynamic, isNumeric, numberText, UNKNOWN } from "./values.ts";

const encoder = new TextEncoder();

export function encode(value: unknown): Nodes {
  return store(flatten(value));
}

export function isMapping({ address, count }: Nodes): boolean {
  return (
    count > 0 && new Uint8Array(memory.buffer)[address + (count - 1) * NODE * 4] === TAG_MAPPING
  );
}

/** A value's nodes, in which siblings are neighbours. */
interface Flat {
  /** For each node: its string, number or type, or else nothing. */
  texts: string[];
  /** The nodes that are not strings. */
  others: Other[];
  /** The keys of mappings. Those with the same ones, as in a list of objects, share them. */
  keys: string[];
}

/** A tuple, since an object costs six times as much to make. */
type Other = [
  /** Holds the index of the node's first sibling, once that is known. */
  siblings: [number],
  position: number,
  tag: number,
  /** Or a boolean's value. */
  firstChild: number,
  children: number,
  firstKey: number,
];

// Looked up once.
const { keys: keysOf, values: valuesOf, prototype: PLAIN } = Object;
const { getPrototypeOf } = Reflect;
const { stringify } = JSON;

function flatten(root: unknown): Flat {
  const texts: string[][] = [];
  const keys: string[][] = [];
  const others: Other[] = [];
  const ancestors: unknown[] = [];
  const firstKeys = new Map<string, number>();
  let count = 0;
  let keyCount = 0;

  /** Adds a node for each item, which it replaces by its text. Returns the first one's index. */
  function add(items: unknown[], parent: unknown): number {
    if (ancestors.includes(parent)) throw new TypeError("a returned value contains itself");
    ancestors.push(parent);
    const siblings: [number] = [0];
    const total = items.length;
    for (let position = 0; position < total; position++) {
      if (typeof items[position] !== "string") {
        items[position] = addOther(items[position], siblings, position);
      }
    }
    ancestors.pop();
    texts.push(items as string[]);
    count += total;
    return (siblings[0] = count - total);
  }

  /** Adds the item's descendants, and returns its text. */
  function addOther(item: unknown, siblings: [number], position: number): string {
    const prototype = typeof item === "object" && item !== null && getPrototypeOf(item);
    let names: string[];
    let values: unknown[];
    if (prototype === null || prototype === PLAIN) {
      names = keysOf(item as object);
      values = valuesOf(item as object);
    } else if (item === null || item === UNKNOWN) {
      others.push([siblings, position, item === null ? TAG_NULL : TAG_UNKNOWN, 0, 0, 0]);
      return "";
    } else if (typeof item === "boolean") {
      others.push([siblings, position, TAG_BOOLEAN, item ? 1 : 0, 0, 0]);
      return "";
    } else if (isNumeric(item)) {
      others.push([siblings, position, TAG_NUMBER, 0, 0, 0]);
      return numberText(item);
    } else if (item instanceof Dynamic) {
      others.push([siblings, position, TAG_TYPED, add([item.value], item), 0, 0]);
      return JSON.stringify(item.type);
    } else if (Array.isArray(item) || item instanceof Set) {
      const elements = [...(item as Iterable<unknown>)];
      others.push([siblings, position, TAG_SEQUENCE, add(elements, item), elements.length, 0]);
      return "";
    } else {
      const all = entries(item);
      names = all.map((entry) => keyText(entry[0]));
      values = all.map((entry) => entry[1]);
    }
    if (values.includes(undefined)) {
      names = names.filter((_, i) => values[i] !== undefined);
      values = values.filter((value) => value !== undefined);
    }
    const shape = stringify(names);
    let firstKey = firstKeys.get(shape);
    if (firstKey === undefined) {
      firstKeys.set(shape, (firstKey = keyCount));
      keys.push(names);
      keyCount += names.length;
    }
    others.push([siblings, position, TAG_MAPPING, add(values, item), values.length, firstKey]);
    return "";
  }

  add([root], undefined);
  return { texts: concatenate(texts), others, keys: concatenate(keys) };
}

/** As `flat`, which costs 3,000 fuel an element. A call takes only so many arguments. */
function concatenate(lists: string[][]): string[] {
  let all: string[] = [];
  for (let i = 0; i < lists.length; i += 10_000) all = all.concat(...lists.slice(i, i + 10_000));
  return all;
}

function store({ texts, others, keys }: Flat): Nodes {
  const count = texts.length;
  const nodes = memory.allocate(count * NODE * 4) / 4;
  const shared = memory.allocate(keys.length * ENTRY * 4) / 4;
  // Room for each node to be an entry, which is more than to be an element.
  let free = memory.allocate(count * ENTRY * 4) / 4;
  const words = new Uint32Array(memory.buffer);
  // Every node starts as a text.
  words.fill(TAG_TEXT, nodes, nodes + count * NODE);
  storeTexts(texts, nodes + 1, NODE);
  storeTexts(keys, shared, ENTRY);
  for (let i = 0; i < others.length; i++) {
    const other = others[i];
    const word = nodes + (other[0][0] + other[1]) * NODE;
    const tag = (words[word] = other[2]);
    let child = other[3];
    if (tag === TAG_MAPPING) {
      const size = (words[word + 2] = other[4]) * ENTRY;
      const from = shared + other[5] * ENTRY;
      words[word + 1] = free * 4;
      words.copyWithin(free, from, from + size);
      let at = free + 2;
      for (free += size; at < free; at += ENTRY) words[at] = child++;
    } else if (tag === TAG_SEQUENCE) {
      words[word + 1] = free * 4;
      for (const end = free + (words[word + 2] = other[4]); free < end;) words[free++] = child++;
    } else if (tag === TAG_TYPED) {
      words[word + 3] = child;
    } else if (tag === TAG_BOOLEAN) {
      words[word + 1] = child;
    }
  }
  return { address: nodes * 4, count };
}

/** The mean length up to which a try at storing all strings at once is worth its cost. */
const SHORT = 64;

/** Writes the strings as UTF-8, with the address and size of each at every `stride`th word. */
function storeTexts(texts: readonly string[], word: number, stride: number): void {
  const count = texts.length;
  const joined = texts.join("");
  let address = memory.allocate(joined.length * 3);
  const { buffer } = memory;
  const words = new Uint32Array(buffer);
  const sizes = words.subarray(1);
  // In ASCII, a string's length is its size.
  if (
    joined.length < count * SHORT &&
    encoder.encodeInto(joined, new Uint8Array(buffer, address)).written === joined.length
  ) {
    for (let i = 0; i < count; word += stride) {
      words[word] = address;
      address += sizes[word] = texts[i++].length;
    }
    return;
  }
  for (let i = 0; i < count; i++, word += stride) {
    if (!texts[i].isWellFormed()) throw new TypeError("a returned string holds a lone surrogate");
    words[word] = address;
    address += sizes[word] = encoder.encodeInto(texts[i], new Uint8Array(buffer, address)).written;
  }
}

/** The defined entries of a plain object or a `Map`. */
export function entries(item: unknown): [unknown, unknown][] {
  if (item instanceof Promise) {
    throw new TypeError("a guest's functions cannot be async, and a promise was returned");
  }
  const isPlain =
    typeof item === "object" &&
    item !== null &&
    [null, Object.prototype].includes(Object.getPrototypeOf(item) as object | null);
  if (!isPlain && !(item instanceof Map)) {
    const kind = item instanceof Object ? item.constructor.name : typeof item;
    throw new TypeError(
      `Terraform has no value for ${kind}; ` +
        "return a string, number, boolean, array, plain object or null",
    );
  }
  const all: [unknown, unknown][] = item instanceof Map ? [...item] : Object.entries(item);
  return all.filter(([, child]) => child !== undefined);
}

function keyText(key: unknown): string {
  if (typeof key !== "string") throw new TypeError("a map's keys must be strings");
  return key;
}
