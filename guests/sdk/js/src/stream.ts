/** The seeded generator, which gives the same results in every SDK. */

import { hmacSha256 } from "./hmac.ts";

export const SEED_LENGTH = 32;

const SURROGATE = /[\ud800-\udfff]/;

/** One named sequence of random bytes. A guest gets it from `Context.stream`. */
export class Stream {
  readonly #sign: (message: Uint8Array) => Uint8Array;
  /** The name, and then the number of the next block. */
  readonly #message: Uint8Array;
  #blocks = 0n;
  #block: Uint8Array = new Uint8Array();
  #position = 0;

  constructor(seed: Uint8Array, name: string) {
    if (seed.length !== SEED_LENGTH) throw new RangeError(`a seed has ${SEED_LENGTH} bytes`);
    if (typeof name !== "string") throw new TypeError("a stream needs a name");
    const encoded = new TextEncoder().encode(name);
    this.#sign = hmacSha256(seed);
    this.#message = new Uint8Array(encoded.length + 8);
    this.#message.set(encoded);
  }

  /** The next `count` bytes. */
  bytes(count: number): Uint8Array {
    if (!Number.isSafeInteger(count) || count < 0) {
      throw new RangeError("bytes needs a whole count of at least 0");
    }
    return new Uint8Array(count).map(() => this.#byte());
  }

  /** A number from 0 to `bound - 1`, each as likely as any other. */
  below(bound: number): number;
  below(bound: bigint): bigint;
  below(bound: number | bigint): number | bigint {
    if (typeof bound === "number" && bound >= 1 && bound === (bound | 0)) return this.#small(bound);
    const drawn = this.#below(whole(bound, "below"));
    return typeof bound === "number" ? Number(drawn) : drawn;
  }

  /** A number from `min` to `max`, both included. It is a `bigint` if either of them is. */
  integer(min: number, max: number): number;
  integer(min: bigint, max: bigint): bigint;
  integer(min: number | bigint, max: number | bigint): number | bigint;
  integer(min: number | bigint, max: number | bigint): number | bigint {
    const [low, high] = [whole(min, "integer"), whole(max, "integer")];
    if (low > high) throw new RangeError("integer needs a min that is at most its max");
    const drawn = low + this.#below(high - low + 1n);
    return typeof min === "number" && typeof max === "number" ? Number(drawn) : drawn;
  }

  /** One of the items. The items of a string are its code points. */
  choice(items: string): string;
  choice<T>(items: ArrayLike<T>): T;
  choice<T>(items: string | ArrayLike<T>): string | T {
    const list = typeof items === "string" && SURROGATE.test(items) ? [...items] : items;
    if (!list.length) throw new RangeError("choice needs at least one item");
    return list[this.below(list.length)];
  }

  /** Reorders the items in place, and returns them. */
  shuffle<T>(items: T[]): T[] {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [items[last], items[other]] = [items[other], items[last]];
    }
    return items;
  }

  #below(bound: bigint): bigint {
    if (bound < 1n) throw new RangeError("below needs a bound of at least 1");
    const bits = bound === 1n ? 0 : (bound - 1n).toString(2).length;
    for (;;) {
      let candidate = 0n;
      for (let read = 0; read < bits; read += 8) {
        candidate = (candidate << 8n) | BigInt(this.#byte());
      }
      candidate = BigInt.asUintN(bits, candidate);
      if (candidate < bound) return candidate;
    }
  }

  /** `#below` for a bound under 2 ** 31, without the cost of bigints. */
  #small(bound: number): number {
    const bits = 32 - Math.clz32(bound - 1);
    for (;;) {
      let candidate = 0;
      for (let read = 0; read < bits; read += 8) candidate = (candidate << 8) | this.#byte();
      candidate &= ~(-1 << bits);
      if (candidate < bound) return candidate;
    }
  }

  #byte(): number {
    if (this.#position === this.#block.length) {
      new DataView(this.#message.buffer).setBigUint64(this.#message.length - 8, this.#blocks++);
      this.#block = this.#sign(this.#message);
      this.#position = 0;
    }
    return this.#block[this.#position++];
  }
}

function whole(value: number | bigint, operation: string): bigint {
  if (typeof value === "bigint" || Number.isSafeInteger(value)) return BigInt(value);
  throw new RangeError(`${operation} needs whole numbers, as bigints from 2 ** 53 on`);
}
