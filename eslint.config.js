import js from "@eslint/js";
import { defineConfig, globalIgnores, includeIgnoreFile } from "eslint/config";
import globals from "globals";

// The scripts that predate the linter. Every other JavaScript file is linted.
const OLDER_SCRIPTS = [
  "amend",
  "api",
  "browse",
  "copy",
  "draft",
  "page",
  "phrase_form",
  "player",
  "practice",
  "transfers",
  "upload",
  "work",
];

export default defineConfig(
  includeIgnoreFile(`${import.meta.dirname}/.gitignore`),
  globalIgnores(OLDER_SCRIPTS.map((name) => `static/js/${name}.js`)),
  js.configs.recommended,
  { files: ["static/**"], languageOptions: { globals: globals.browser } },
);
