/** The guest's linear memory, where the host puts a request's values and finds an answer's. */

export interface Memory {
  /** Another one after the memory has grown. An earlier one stays valid for its own length. */
  readonly buffer: ArrayBuffer;
  /** The address of that many bytes, aligned to 4. They last until the call has been answered. */
  allocate(size: number): number;
}

export let memory: Memory;

export function attach(given: Memory): void {
  memory = given;
}
