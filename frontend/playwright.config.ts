import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

// The shell opens a page for much less work than the whole browser does.
const browser = execSync("command -v chromium-headless-shell || command -v chromium", { encoding: "utf8" }).trim();

export default defineConfig({
  testDir: "e2e",
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 860 },
    screenshot: "only-on-failure",
    launchOptions: { executablePath: browser },
  },
});
