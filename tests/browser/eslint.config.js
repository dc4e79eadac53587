// Run from the repository's root, by scripts/lint.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      "curly": "error",
      "eqeqeq": "error",
      "max-lines-per-function": ["error", { max: 60 }],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": ["error", { property: "innerHTML", message: "Users' text must stay text." }],
    },
  },
  {
    // report/web/assets.c joins the modules, and understands no more than this.
    files: ["report/**"],
    rules: {
      "no-restricted-syntax": ["error", "ImportDefaultSpecifier", "ImportNamespaceSpecifier", "ExportDefaultDeclaration", "ExportSpecifier"],
    },
  },
  { files: ["report/experiment/*"], languageOptions: { globals: { PLAN: "readonly", STYLE: "readonly", VERSION: "readonly" } } },
  { files: ["tests/browser/*"], languageOptions: { globals: globals.node } },
];
