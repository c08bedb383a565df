// Every test has a user, and fails if the page throws or asks for anything but itself.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test as plain } from "@playwright/test";
import { ROOT } from "../sources.ts";
import { PAGE, PROGRAM } from "./places.ts";
import { User } from "./user.ts";

export { expect };

export const test = plain.extend<{ user: User }>({
  user: async ({ page, context }, use, { project }) => {
    const server = createServer((_, reply) => reply.setHeader("Content-Type", "text/html").end(readFileSync(PAGE)));
    await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
    const served = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    const address = project.name === "served" ? served : pathToFileURL(PAGE).href;
    const troubles: string[] = [];
    page.on("pageerror", (error) => troubles.push(String(error)));
    page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
    context.on("request", (request) => {
      const url = request.url();
      if (!/^(blob|data):/.test(url) && !request.isNavigationRequest()) troubles.push(`asked for ${url}`);
    });
    await use(new User(page, address));
    server.close();
    server.closeAllConnections();
    expect(troubles).toEqual([]);
  },
});

export const scenario = (name: string) => readFileSync(join(ROOT, "scenarios", `${name}.toml`), "utf8");

/** A fight with something that is not simulated. */
export const GAZER = `rounds = "all"
combatant = [
  { name = "Hero", side = "Party", class = "fighter", level = 4, ac = 3, weapon = "long sword" },
  { name = "Thing", side = "Lair", hd = 4, ac = 5, damage = "1d8", not_simulated = "baleful hum" },
]
`;

/** Runs a command line as a shell would, in the test's own folder. */
export function shell(line: string): string {
  const cwd = test.info().outputPath();
  mkdirSync(cwd, { recursive: true });
  const script = `speedfactor() { "$0" "$@"; }; ${line}`;
  return execFileSync("sh", ["-c", script, PROGRAM], { cwd, encoding: "utf8", maxBuffer: 1e9, stdio: "pipe" });
}

/** Runs the command that the page gives, and holds the page's CSV to the program's. Leaves Share open. */
export async function expectProgramAgrees(user: User): Promise<string> {
  await user.settled();
  await user.button("Share").click();
  const line = await user.copy("Command line");
  for (const name of ["scenario.toml", "house-rule.toml"]) {
    if (await user.button(`Save ${name}`).isVisible())
      writeFileSync(test.info().outputPath(name), await user.download(`Save ${name}`));
  }
  const [ours, theirs] = [String(await user.download("CSV")).split("\n"), shell(`${line} --format csv`).split("\n")];
  const unlike = theirs.findIndex((row, nth) => row !== ours[nth]);
  expect(ours[unlike], line).toBe(theirs[unlike]);
  expect(ours.length).toBe(theirs.length);
  expect(ours.length).toBeGreaterThan(3);
  return line;
}
