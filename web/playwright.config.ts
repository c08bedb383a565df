import { defineConfig } from "@playwright/test";
import { chromiumPath } from "./tests/places.ts";

export default defineConfig({
  testDir: "tests",
  outputDir: "build/test-results",
  // These only end a test that has failed, and must leave room for a busy machine.
  timeout: 180_000,
  expect: { timeout: 45_000 },
  // The page itself uses every core.
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  use: {
    launchOptions: { executablePath: chromiumPath() },
    viewport: { width: 1280, height: 900 },
    actionTimeout: 45_000,
  },
  projects: [{ name: "disk" }, { name: "served", grep: /@served/ }],
});
