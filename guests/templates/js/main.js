// The __NAME__ guest. Build it with `tfwasm build`, and check it with `tfwasm test`.
// For TypeScript, rename this file to main.ts.

import { guest, resource } from "tfwasm";

const ALPHABET = "abcdefghijklmnopqrstuvwxyz0123456789";

const example = resource({
  description: "A random string of lowercase letters and digits.",
  seed: "seed",
  keepers: "keepers",
  attributes: {
    length: { type: "number", default: 8, whole: true, min: 1, max: 64, description: "Its size." },
    seed: { type: "string", optional: true, description: "Equal seeds give equal results." },
    keepers: { type: ["map", "string"], optional: true, description: "A change draws again." },
    result: { type: "string", computed: true, description: "The string." },
  },
  compute(context, { length }) {
    const stream = context.stream("result");
    return { result: Array.from({ length }, () => stream.choice(ALPHABET)).join("") };
  },
});

export default guest({
  name: "__NAME__",
  version: "0.1.0",
  resources: { "__NAME___example": example },
});
