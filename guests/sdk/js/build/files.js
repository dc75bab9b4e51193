// A plugin by which a file that is neither code nor JSON is imported as its text.

import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { extname, isAbsolute } from "node:path";
import { TextDecoder } from "node:util";

/** @param {string} path */
function typeOf(path) {
  const extension = extname(path);
  if (extension === ".json") return "json";
  return /^(\.[cm]?[jt]sx?|\.es\d*)?$/.test(extension) ? "code" : "text";
}

export const files = {
  name: "tfwasm-files",

  resolveId(id) {
    // jco would ask the host for an interface that it does not have.
    if (/^(node:)?fs(\/promises)?$/.test(id)) {
      this.error(`A guest has no files. Bundle one instead: import text from "./names.csv".`);
    }
  },

  load(id) {
    if (!isAbsolute(id) || typeOf(id) !== "text") return undefined;
    const bytes = readFileSync(id);
    if (!isUtf8(bytes)) this.error(`${id} is not UTF-8. Convert it, or import it in base64.`);
    return { code: new TextDecoder().decode(bytes), moduleType: "text" };
  },

  // The bundler ignores `with { type }`, and would give a value of another kind.
  transform(code, _id, { moduleType }) {
    if (!/^[jt]sx?$/.test(moduleType) || !/\bwith\s*\{/.test(code)) return;
    for (const { source, attributes = [] } of this.parse(code, { lang: moduleType }).body) {
      const type = attributes.find(({ key }) => (key.name ?? key.value) === "type")?.value.value;
      if (type && type !== typeOf(source.value)) {
        this.error(
          `${source.value} cannot be imported as ${type}, since its name decides: ` +
            "a .json file gives its value, and a .txt file or the like its text.",
        );
      }
    }
  },
};
