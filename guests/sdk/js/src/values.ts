/** Terraform's values as JavaScript's. */

/** A type in Terraform's JSON form, such as `["list", "string"]`. */
export type Type =
  | "string"
  | "number"
  | "bool"
  | "dynamic"
  | readonly ["list" | "set" | "map", Type]
  | readonly ["object", { readonly [name: string]: Type }]
  | readonly ["tuple", readonly Type[]];

/** A value that is not known until apply. Being a symbol, it cannot slip into text or sums. */
export const UNKNOWN: unique symbol = Symbol("unknown");
export type Unknown = typeof UNKNOWN;

/** Arrives as a `number` where that loses nothing, else as a `bigint` or a `Decimal`. */
export type Numeric = number | bigint | Decimal;

/** A value as it arrives. Lists, sets and tuples are arrays. */
export type Value = null | Unknown | boolean | string | Numeric | Dynamic | Value[] | Values;

/** A map or an object. It has no prototype, so that every key is data. */
export interface Values {
  [key: string]: Value;
}

/** A value as it may be returned. */
export type Output =
  Value | readonly Output[] | ReadonlySet<Output> | ReadonlyMap<string, Output> | Outputs;

/** A property that is `undefined` is left out. */
export interface Outputs {
  readonly [key: string]: Output | undefined;
}

/** A number with every digit. Arithmetic on it uses the nearest `number`. */
export class Decimal {
  readonly text: string;

  constructor(text: string) {
    if (!/^-?\d+(\.\d+)?(e[-+]?\d+)?$/i.test(text)) {
      throw new SyntaxError('a Decimal needs text such as "-1.25" or "1e-30"');
    }
    this.text = text;
  }

  toString(): string {
    return this.text;
  }

  valueOf(): number {
    return Number(this.text);
  }
}

/** A value with its exact type, where the schema says `dynamic`. A bare value may be returned. */
export class Dynamic {
  readonly type: Type;
  readonly value: Value;

  constructor(type: Type, value: Value) {
    this.type = type;
    this.value = value;
  }
}

/** Whether the value is free of unknowns at every depth. */
export function isKnown(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return value !== UNKNOWN;
  const isCollection = value instanceof Map || value instanceof Set;
  return (isCollection ? [...value.values()] : Object.values(value)).every(isKnown);
}

export function isNumeric(value: unknown): value is Numeric {
  return typeof value === "number" || typeof value === "bigint" || value instanceof Decimal;
}

export function numberText(value: Numeric): string {
  if (Number.isNaN(value)) throw new RangeError("Terraform has no NaN");
  if (value === Infinity) return "inf";
  if (value === -Infinity) return "-inf";
  return String(value);
}

/** Reads the host's spelling, which has no exponent. */
export function parseNumber(text: string): Numeric {
  if (text === "inf") return Infinity;
  if (text === "-inf") return -Infinity;
  const nearest = Number(text);
  if (!text.includes(".")) return Number.isSafeInteger(nearest) ? nearest : BigInt(text);
  return significantDigits(String(nearest)) === significantDigits(text)
    ? nearest
    : new Decimal(text);
}

function significantDigits(text: string): string {
  return text.replace(/e.*|[-.]/g, "").replace(/^0+/, "");
}
