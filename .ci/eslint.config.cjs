const fs = require("node:fs");
const js = require("@eslint/js");
const globals = require("globals");

// The site's scripts cannot be modules, since those do not load from a file. Each lists what it shares.
const SITE = "bench-report/src/main/resources/dev/benchline/report/site";
const shared = fs
  .readdirSync(SITE)
  .filter((name) => name.endsWith(".js"))
  .map((name) => fs.readFileSync(`${SITE}/${name}`, "utf8").match(/\/\* exported (.*?)\*\//s))
  .flatMap((list) => list?.[1].match(/\w+/g) ?? []);

module.exports = [
  { ignores: ["**/target/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  {
    files: [`${SITE}/*.js`],
    languageOptions: { globals: Object.fromEntries([...shared, "uPlot"].map((name) => [name, "readonly"])) },
    rules: { "no-redeclare": ["error", { builtinGlobals: false }] },
  },
];
