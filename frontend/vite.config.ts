import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  // The bundle is read from the program itself, so its size costs no download.
  build: { chunkSizeWarningLimit: 1200, target: "safari16" },
  test: { include: ["src/**/*.test.ts"] },
});
