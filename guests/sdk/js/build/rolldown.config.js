// How jco bundles a project. `tfwasm build` names its main file in TFWASM_MAIN.

import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { argv, env } from "node:process";
import { fileURLToPath } from "node:url";

import { adaptBindings } from "./bindings.js";
import { files } from "./files.js";
import { tables } from "./tables.js";

// This is the only code of the SDK that runs in jco's process.
await adaptBindings(realpathSync(argv[1]));

// The bundler names every other module by its real path.
const project = realpathSync(dirname(env.TFWASM_MAIN));

const modules = new Map([
  ["tfwasm", fileURLToPath(new URL("../src/index.ts", import.meta.url))],
  ["tfwasm:main", join(project, basename(env.TFWASM_MAIN))],
]);

// That of an enclosing project must not apply.
const tsconfig = join(project, "tsconfig.json");

export default {
  tsconfig: existsSync(tsconfig) && tsconfig,
  // jco's default, es2016, emulates private fields slowly and warns of each bigint.
  transform: { target: "es2022" },
  plugins: [{ name: "tfwasm", resolveId: (id) => modules.get(id) }, files, tables(project)],
  onLog(level, log, handle) {
    // Otherwise the engine fails later, and names no file of the project.
    handle(log.code === "UNRESOLVED_IMPORT" ? "error" : level, log);
  },
};
