// A plugin that appends to the bundle the tables which `src/engine` and a crash need.

import { existsSync, realpathSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";

import { places } from "./places.js";
import { collation, normalization, properties } from "./unicode.js";

const SDK = fileURLToPath(new URL("..", import.meta.url));

/** @param {string} project The folder from which files are named. */
export function tables(project) {
  /** @param {string} path Has no name if it is the SDK's or jco's. */
  function nameOf(path) {
    if (path.startsWith(SDK) || !existsSync(path)) return undefined;
    const name = relative(project, path).replaceAll(sep, "/");
    return name.includes("@bytecodealliance/") ? undefined : name.split("node_modules/").at(-1);
  }

  return {
    name: "tfwasm-tables",

    // jco's plugin for regular expressions moves no line, but does not say so, and the module
    // would lose its map.
    options({ plugins }) {
      const plugin = plugins.flat().find(({ name }) => name === "jco-engine-compat") ?? {};
      const { transform } = plugin;
      plugin.transform = (...args) => {
        const code = transform(...args);
        return typeof code === "string" ? { code, map: null } : code;
      };
    },

    outputOptions: (options) => ({
      ...options,
      sourcemap: "hidden",
      sourcemapExcludeSources: true,
      sourcemapPathTransform: (source, map) => resolve(map, "..", source),
    }),

    generateBundle(_options, bundle) {
      const chunk = Object.values(bundle).find(({ type }) => type === "chunk");
      const uses = (name) => chunk.moduleIds.some((id) => name.test(id));
      // These catch the lack of `Intl`, and answer NaN.
      if (uses(/node_modules[/\\]@?date-fns[-/\\]tz/) && !uses(/intl-datetimeformat/)) {
        this.error(
          "The time zones of date-fns need Intl, which a guest does not have. " +
            "Use moment-timezone, or import the polyfill @formatjs/intl-datetimeformat first.",
        );
      }
      // After tree shaking, so that a guest pays only for what it may use.
      const code = Object.entries(chunk.modules)
        .map(([id, module]) => (id.startsWith(SDK) ? "" : module.code))
        .join("\n");
      const when = (word, make) => (word.test(code) ? make() : undefined);
      const json = JSON.stringify({
        places: places(chunk.map, nameOf),
        normalization: when(/[."'`]normalize\b/, normalization),
        properties: when(/\bRegExp\b/, () => properties(realpathSync(argv[1]))),
        collation: when(/\blocaleCompare\b/, collation),
      });
      // A function is hoisted, so it can come last and move no line.
      chunk.code += `\nfunction tfwasmTables() { return ${json}; }\n`;
      // jco refuses any file but the bundle.
      Reflect.deleteProperty(bundle, chunk.sourcemapFileName);
    },
  };
}
