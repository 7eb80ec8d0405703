import { defineConfig } from "vite";

// Builds one script and one style sheet with fixed names, which the server and `cohabit export` embed in a page.
export default defineConfig({
  logLevel: "warn",
  plugins: [
    {
      // As it loads, uPlot hands the browser's language to Intl, which throws on one such as en-US@posix.
      name: "uplot-in-english",
      transform: (code, id) => (id.includes("/uplot/") ? code.replace("nav.language", '"en"') : null),
    },
  ],
  build: {
    outDir: "../dist/viewer",
    emptyOutDir: true,
    cssCodeSplit: false,
    chunkSizeWarningLimit: 1500,
    license: { fileName: "licenses.md" },
    rolldownOptions: {
      input: "main.tsx",
      output: { format: "iife", entryFileNames: "viewer.js", assetFileNames: "viewer[extname]" },
    },
  },
});
