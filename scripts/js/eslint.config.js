import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["**/.tfwasm/"]),
  js.configs.recommended,
  typescript.configs.strict,
  {
    languageOptions: { globals: { URL: "readonly" } },
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      // Overloads tie the type of a result to those of the arguments.
      "@typescript-eslint/unified-signatures": "off",
    },
  },
);
