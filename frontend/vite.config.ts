import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { defineConfig } from "vitest/config";

// Each src/<name>/main.ts or main.tsx is an entry, which a template loads with {% bundle "<name>" %}.
const entries = readdirSync("src", { recursive: true, encoding: "utf8" })
  .filter((path) => /^\w+[/\\]main\.tsx?$/.test(path))
  .sort()
  .map((path) => [dirname(path), `src/${path}`]);

export default defineConfig({
  base: "/static/bundle/",
  build: {
    outDir: "static/bundle",
    manifest: "manifest.json",
    license: { fileName: "licences.md" },
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    rolldownOptions: { input: Object.fromEntries(entries) },
  },
  test: { include: ["src/**/*.test.{ts,tsx}"] },
});
