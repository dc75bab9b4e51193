// The cases name lines of this file and of main.ts.

interface Port {
  number: number;
}

/** jco rewrites a module with such a literal, which must not lose it its lines. */
const DIGITS = /^\p{Nd}+$/u;

export function parsePort(text: string): Port {
  if (!DIGITS.test(text)) {
    throw new RangeError("not a port");
  }
  return { number: Number(text) };
}
