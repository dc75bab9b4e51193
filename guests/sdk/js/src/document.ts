/** Writes a guest's schema document. The host refuses, by name, any key that it does not know. */

import type { Func, Guest, ManagedResource } from "./guest.ts";
import { entries } from "./encode.ts";
import { isNumeric, numberText } from "./values.ts";

export function describe(guest: Guest): string {
  return toJson({
    ...guest,
    revision: 3,
    resources: mapValues(guest.resources, describeResource),
    data_sources: mapValues(guest.data_sources, describeResource),
    ephemeral_resources: mapValues(guest.ephemeral_resources, describeResource),
    functions: mapValues(guest.functions, describeFunction),
  });
}

function mapValues<T>(record: Record<string, T> = {}, change: (item: T, name: string) => object) {
  return new Map(Object.entries(record).map(([name, item]) => [name, change(item, name)]));
}

function describeResource(resource: ManagedResource, name: string): object {
  const { seed, import: importing } = resource;
  const backfills = Object.values(resource.attributes ?? {}).some(({ backfill }) => backfill);
  if ((resource.version || resource.moves_from?.length || backfills) && !resource.upgrade) {
    throw new TypeError(
      `${name} has a version, moves_from or a backfill, so it needs an upgrade function`,
    );
  }
  if (importing && !importing.state) {
    throw new TypeError(`the import of ${name} needs a state function`);
  }
  return {
    ...without(resource, ["compute", "upgrade", "validateWithUnknowns"]),
    seed: typeof seed === "string" ? { attribute: seed } : seed,
    validate: Boolean(resource.validate || resource.validateWithUnknowns),
    plan: Boolean(resource.plan),
    import: importing && {
      ...without(importing, ["state", "adoptWithUnknowns"]),
      adopt: Boolean(importing.adopt || importing.adoptWithUnknowns),
    },
  };
}

function describeFunction(func: Func, name: string): object {
  if (!func.call === !func.data_source) {
    throw new TypeError(`the function ${name} needs either call or data_source`);
  }
  return without(func, ["call"]);
}

function without(object: object, keys: string[]): object {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}

/** Unlike `JSON.stringify`, writes every digit. A function, such as `normalize`, is a flag. */
function toJson(value: unknown): string {
  if (typeof value === "function") return "true";
  if (value === null || typeof value === "string" || typeof value === "boolean") {
    return JSON.stringify(value);
  }
  if (isNumeric(value)) {
    const text = numberText(value);
    if (text.endsWith("inf")) {
      throw new RangeError("a schema cannot hold an infinite number; leave the bound out");
    }
    return text;
  }
  if (Array.isArray(value) || value instanceof Set) return `[${[...value].map(toJson).join()}]`;
  const pairs = entries(value).map(([key, item]) => `${JSON.stringify(key)}:${toJson(item)}`);
  return `{${pairs.join()}}`;
}
