// Stands in for the guest's memory.

import { attach } from "../src/memory.ts";

// Not zeroed, as the engine's allocations are not.
export const { buffer } = new Uint8Array(2 ** 25).fill(0xaa);
let free = 4;

export function allocate(size) {
  const address = free;
  free += Math.ceil(size / 4) * 4;
  return address;
}

attach({ buffer, allocate });
