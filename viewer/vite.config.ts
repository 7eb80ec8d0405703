import { defineConfig } from "vite";

// One script and one style sheet under fixed names, which the server puts in a page and an export puts in one file.
export default defineConfig({
  logLevel: "warn",
  // pluralize exports nothing unless it finds `require`, which the bundler takes away.
  define: { "typeof require": '"function"' },
  build: {
    outDir: "../dist/viewer",
    emptyOutDir: true,
    cssCodeSplit: false,
    chunkSizeWarningLimit: 1300,
    license: { fileName: "licenses.md" },
    rolldownOptions: {
      input: "main.tsx",
      output: { format: "iife", entryFileNames: "viewer.js", assetFileNames: "viewer[extname]" },
    },
  },
});
