import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  // The bundle is read from the program itself, so its size costs no download.
  build: {
    chunkSizeWarningLimit: 1200,
    target: "safari16",
    // Adding a style sheet later makes the engine style the whole page again.
    cssCodeSplit: false,
    // One character beyond Latin-1 makes the engine hold, and parse, all of a script at two bytes each.
    rolldownOptions: { output: { charset: "ascii" } },
  },
  test: { include: ["src/**/*.test.ts"] },
});
