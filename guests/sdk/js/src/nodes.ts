/**
 * The contract's lists of nodes, as the canonical ABI lays them out in memory.
 *
 * The engine only interprets: a call costs about 2,000 fuel, and a turn of `for...of` 15,000. So
 * `decode.ts` and `encode.ts` count their loops, and make as few calls for a node as they can.
 */

/** A `value` of the contract. `build/bindings.js` has the bindings pass it on unread. */
export interface Nodes {
  address: number;
  count: number;
}

/** The empty list, which is null. */
export const NO_NODES: Nodes = { address: 0, count: 0 };

/** A node's 32-bit words: its tag in the low byte, an address or boolean, a length, a child. */
export const NODE = 4;

/** The words of a mapping's entry: its key's address and length, and its child. */
export const ENTRY = 3;

export const TAG_NULL = 0;
export const TAG_UNKNOWN = 1;
export const TAG_BOOLEAN = 2;
export const TAG_NUMBER = 3;
export const TAG_TEXT = 4;
export const TAG_SEQUENCE = 5;
export const TAG_MAPPING = 6;
export const TAG_TYPED = 7;
