/** Converts between JavaScript's values and the contract's flat lists of nodes. */

import { Dynamic, isNumeric, numberText, parseNumber, UNKNOWN } from "./values.ts";
import type { Type, Value, Values } from "./values.ts";
import type { Node } from "./wit.ts";

export function decode(nodes: readonly Node[]): Value {
  const values: Value[] = [];
  for (const node of nodes) values.push(decodeNode(node, values));
  return values.at(-1) ?? null;
}

function decodeNode(node: Node, earlier: readonly Value[]): Value {
  switch (node.tag) {
    case "null":
      return null;
    case "unknown":
      return UNKNOWN;
    case "boolean":
    case "text":
      return node.val;
    case "number":
      return parseNumber(node.val);
    case "sequence":
      return Array.from(node.val, (child) => earlier[child]);
    case "mapping": {
      const mapping = Object.create(null) as Values;
      for (const { key, child } of node.val) mapping[key] = earlier[child];
      return mapping;
    }
    case "typed":
      return new Dynamic(JSON.parse(node.val.typeJson) as Type, earlier[node.val.child]);
  }
}

export function encode(value: unknown): Node[] {
  const nodes: Node[] = [];
  const ancestors = new Set<unknown>();

  function add(item: unknown): number {
    if (ancestors.has(item)) throw new TypeError("a returned value contains itself");
    ancestors.add(item);
    const node = nodeFor(item);
    ancestors.delete(item);
    return nodes.push(node) - 1;
  }

  function nodeFor(item: unknown): Node {
    if (item === null) return { tag: "null" };
    if (item === UNKNOWN) return { tag: "unknown" };
    if (typeof item === "boolean") return { tag: "boolean", val: item };
    if (typeof item === "string") return { tag: "text", val: text(item) };
    if (isNumeric(item)) return { tag: "number", val: numberText(item) };
    if (item instanceof Dynamic) {
      return { tag: "typed", val: { typeJson: JSON.stringify(item.type), child: add(item.value) } };
    }
    if (Array.isArray(item) || item instanceof Set) {
      return { tag: "sequence", val: Uint32Array.from(item as Iterable<unknown>, add) };
    }
    const val = entries(item).map(([key, child]) => ({ key: text(key), child: add(child) }));
    return { tag: "mapping", val };
  }

  add(value);
  return nodes;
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

function text(item: unknown): string {
  if (typeof item !== "string") throw new TypeError("a map's keys must be strings");
  if (!item.isWellFormed()) throw new TypeError("a returned string holds a lone surrogate");
  return item;
}
