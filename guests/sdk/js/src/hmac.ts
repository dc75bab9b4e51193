/** HMAC-SHA-256 (RFC 2104, FIPS 180-4). The engine's own is asynchronous, and calls are not. */

const BLOCK = 64;

const PRIMES: number[] = [];
for (let candidate = 2; PRIMES.length < 64; candidate++) {
  if (PRIMES.every((prime) => candidate % prime !== 0)) PRIMES.push(candidate);
}

/** The first 32 bits of the fraction of a root, found exactly, one bit at a time. */
function rootFraction(prime: number, degree: bigint): number {
  const scaled = BigInt(prime) << (32n * degree);
  let root = 0n;
  for (let bit = 1n << 36n; bit > 0n; bit >>= 1n) {
    if ((root | bit) ** degree <= scaled) root |= bit;
  }
  return Number(BigInt.asIntN(32, root));
}

const INITIAL = PRIMES.slice(0, 8).map((prime) => rootFraction(prime, 2n));
const ROUND_CONSTANTS = PRIMES.map((prime) => rootFraction(prime, 3n));

const rotate = (word: number, bits: number) => (word >>> bits) | (word << (32 - bits));

function compress(state: readonly number[], data: DataView, offset: number): number[] {
  const schedule = new Int32Array(64);
  let [a, b, c, d, e, f, g, h] = state;
  for (let i = 0; i < 64; i++) {
    if (i < 16) {
      schedule[i] = data.getInt32(offset + 4 * i);
    } else {
      const x = schedule[i - 15];
      const y = schedule[i - 2];
      const sigma0 = rotate(x, 7) ^ rotate(x, 18) ^ (x >>> 3);
      const sigma1 = rotate(y, 17) ^ rotate(y, 19) ^ (y >>> 10);
      schedule[i] = schedule[i - 16] + sigma0 + schedule[i - 7] + sigma1;
    }
    const sum1 = rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25);
    const sum0 = rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22);
    const t1 = h + sum1 + ((e & f) ^ (~e & g)) + ROUND_CONSTANTS[i] + schedule[i];
    const t2 = sum0 + ((a & b) ^ (a & c) ^ (b & c));
    h = g;
    g = f;
    f = e;
    e = (d + t1) | 0;
    d = c;
    c = b;
    b = a;
    a = (t1 + t2) | 0;
  }
  return [a, b, c, d, e, f, g, h].map((word, i) => (word + state[i]) | 0);
}

/** Hashes the rest of a message whose first block gave `state`. */
function finish(state: readonly number[], rest: Uint8Array): Uint8Array {
  const padded = new Uint8Array(Math.ceil((rest.length + 9) / BLOCK) * BLOCK);
  padded.set(rest);
  padded[rest.length] = 0x80;
  const data = new DataView(padded.buffer);
  data.setBigUint64(padded.length - 8, BigInt(BLOCK + rest.length) * 8n);
  for (let offset = 0; offset < padded.length; offset += BLOCK) {
    state = compress(state, data, offset);
  }
  const digest = new DataView(new ArrayBuffer(32));
  state.forEach((word, i) => digest.setInt32(4 * i, word));
  return new Uint8Array(digest.buffer);
}

/** Returns the function that signs with this key, which is at most a block long. */
export function hmacSha256(key: Uint8Array): (message: Uint8Array) => Uint8Array {
  const [inner, outer] = [0x36, 0x5c].map((mask) => {
    const pad = new Uint8Array(BLOCK);
    pad.set(key);
    return compress(INITIAL, new DataView(pad.map((byte) => byte ^ mask).buffer), 0);
  });
  return (message) => finish(outer, finish(inner, message));
}
