// Where the page, the program and the browsers are.

import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { ROOT } from "../sources.ts";

export const PAGE = resolve(process.env.PAGE ?? join(ROOT, "docs/index.html"));
export const PROGRAM = resolve(
  process.env.SPEEDFACTOR ?? join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "release/speedfactor"),
);

function browserPath(variable: string, names: string[]): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env[variable] ?? onPath.find(existsSync);
  if (!found) throw new Error(`${names[0]} is not on PATH: install it, or set ${variable} to its program`);
  return found;
}

export const chromiumPath = () => browserPath("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
export const firefoxPath = () => browserPath("FIREFOX", ["firefox-esr", "firefox"]);
