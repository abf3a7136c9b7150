import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  {
    files: ["crates/web/page/**", "site/page/**"],
    languageOptions: { globals: { ...globals.browser, STARTS: "readonly", FILES: "readonly", VERSION: "readonly" } },
    rules: {
      // Text from a rules file must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  { files: ["tests/browser/**", "site/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
