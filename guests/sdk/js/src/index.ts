/**
 * Write a tfwasm guest in JavaScript or TypeScript.
 *
 * A project's `main.js` or `main.ts` has `export default guest({ ... })`. The keys are those of
 * the contract's schema document, with functions where the guest has something to do.
 */

// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- It cannot be imported.
/// <reference path="./files.d.ts" />

export { Context, GuestError, type Path, type Report, type Step } from "./context.ts";
export {
  dataSource,
  ephemeral,
  func,
  guest,
  resource,
  type Guest,
  type OldState,
  type Plan,
  type Verdict,
} from "./guest.ts";
export type { Attribute, Attributes, Block, Blocks, Bounds, Parameter, StateOf } from "./schema.ts";
export { Stream } from "./stream.ts";
export {
  Decimal,
  Dynamic,
  isKnown,
  UNKNOWN,
  type Numeric,
  type Output,
  type Outputs,
  type Type,
  type Unknown,
  type Value,
  type Values,
} from "./values.ts";
