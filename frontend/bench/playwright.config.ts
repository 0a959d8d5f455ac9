import { defineConfig } from "@playwright/test";

export default defineConfig({
  testMatch: "*.bench.ts",
  outputDir: "../test-results",
  workers: 1,
  timeout: 3600_000,
  expect: { timeout: 120_000 },
  reporter: "line",
});
