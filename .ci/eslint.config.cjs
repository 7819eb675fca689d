// A page's scripts share their globals, so it is tsc, which sees them all at once, that finds an undefined name.
module.exports = [
  require("@eslint/js").configs.recommended,
  {
    languageOptions: { ecmaVersion: 2020, sourceType: "script" },
    rules: {
      eqeqeq: "error",
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local", argsIgnorePattern: "^_", caughtErrors: "none" }],
    },
  },
  { files: ["**/scoreboard/*.js"], languageOptions: { ecmaVersion: 2015 } },
];
