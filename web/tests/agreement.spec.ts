// The committed page against the program that this checkout builds.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, parse } from "node:path";
import { ROOT, sourcesHash } from "../sources.ts";
import { PAGE } from "./places.ts";
import { expect, expectProgramAgrees, scenario, test } from "./support.ts";
import type { Linked } from "./user.ts";

const namesIn = (folder: string) =>
  readdirSync(join(ROOT, folder))
    .filter((file) => file.endsWith(".toml"))
    .map((file) => parse(file).name);
const under = (rules: string[], name: string) =>
  `rules = ${JSON.stringify(rules)}\n${scenario(name).replace(/^rules = .*\n/m, "")}`;

test("the page was built from these sources", () => {
  const built = /<meta name="sources" content="(\w+)">/.exec(readFileSync(PAGE, "utf8"))?.[1];
  expect(built, "docs/index.html is stale: run `npm run build` in web").toBe(sourcesHash());
});

test("the page is at most 3.5 MB", () => {
  expect(statSync(PAGE).size).toBeLessThanOrEqual(3_500_000);
});

test("every scenario and adventure has the program's figures under every ruleset", async ({ user, page }) => {
  test.slow();
  for (const [seed, name] of namesIn("scenarios").entries()) {
    await test.step(name, async () => {
      await user.open({ tab: "fight", trials: 200, seed, fight: { text: under(["all"], name) } });
      await expect(page.getByLabel("Title", { exact: true })).toHaveValue(
        /^title = "(.*)"/m.exec(scenario(name))?.[1] ?? "",
      );
      expect(await expectProgramAgrees(user)).toContain(`--seed ${seed}`);
      await page.keyboard.press("Escape");
    });
  }
});

test("every cookbook rule has the program's figures", async ({ user }) => {
  await user.open({
    tab: "fight",
    trials: 200,
    fight: { text: under(namesIn("scenarios/house-rules"), "party-vs-gnolls") },
  });
  await expectProgramAgrees(user);
});

for (const cores of [1, 4]) {
  test(`a long comparison has the program's figures on ${cores} workers`, async ({ user, page }) => {
    await user.hasCores(cores);
    await user.open({
      tab: "house",
      trials: 20_001,
      house: { triedOn: "party-vs-gnolls", text: scenario("house-rules/critical-hits") },
    });
    // Another keeps the lists and the form.
    expect(page.workers().length).toBeGreaterThan(cores);
    await expectProgramAgrees(user);
  });
}

const SKIRMISH = `rounds = "all"
combatant = [
  { name = "Mage", side = "Party", class = "magic-user", level = 3, weapon = "dagger", spells = ["magic missile"] },
  { name = "Rats", side = "Lair", hp = 3, ac = 7, thac0 = 20, damage = "1d2", count = 3 },
]`;

const BY_DEFAULT: Record<string, Linked> = {
  "a matchup": {},
  "a fight": { tab: "fight", fight: { text: SKIRMISH } },
  "a sweep": { tab: "fight", fight: { text: SKIRMISH, ask: "sweep", swept: "Rats.count", values: "1,4,12" } },
  "a comparison": {
    tab: "house",
    fight: { text: SKIRMISH },
    house: { triedOn: "fight", text: scenario("house-rules/ties-to-players"), metric: "spell_disrupted" },
  },
  "the best declaration": { tab: "fight", fight: { text: SKIRMISH, ask: "best" } },
  "what each change is worth": { tab: "fight", fight: { text: SKIRMISH, ask: "worth" } },
  "the even fight": { tab: "fight", fight: { text: SKIRMISH, ask: "even" } },
};

for (const [what, state] of Object.entries(BY_DEFAULT)) {
  test(`by default, ${what} stops where the program does`, async ({ user }) => {
    await user.hasCores(3);
    await user.open({ ...state, trials: null });
    expect(await expectProgramAgrees(user)).not.toContain("--trials");
  });
}
