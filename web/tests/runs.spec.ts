import { expect, expectProgramAgrees, test } from "./support.ts";

const HORDES =
  'rounds = "all"\ncombatant = [{ side = "A", monster = "troll", count = 5000 }, { side = "B", monster = "ogre", count = 5000 }]\n[vary]\ndistance = "10..200"';

test("a long run answers early, refines, stays lively, stops and goes on @served", async ({ user, page }) => {
  // The program must play as many trials again, so the page is given few cores to play them on.
  await user.hasCores(2);
  await user.follow({ tab: "fight", trials: 100_000_000 });
  await expect(user.sentences).toContainText(/wins?/);
  await expect(page.getByRole("progressbar")).toHaveAttribute("value", /\d/);
  const footer = user.answer.getByText(/trials.*seed/);
  const first = await footer.innerText();
  const longestPause = await page.evaluate(async () => {
    const pauses = [];
    for (let tick = 0; tick < 20; tick++) {
      const began = performance.now();
      await new Promise((woken) => setTimeout(woken, 20));
      pauses.push(performance.now() - began);
    }
    return Math.max(...pauses);
  });
  expect(longestPause).toBeLessThan(1500);
  await expect(footer).not.toHaveText(first);
  await user.button("Stop").click();
  await user.settled();
  const stopped = await footer.innerText();
  await user.button("Keep going").click();
  await expect(footer).not.toHaveText(stopped);
  await user.button("Stop").click();
  // What was played is a whole run, which the program can repeat.
  await expectProgramAgrees(user);
});

test("a run that finds its own length stops, and goes on to the program's figures", async ({ user }) => {
  await user.hasCores(2);
  const text =
    'rounds = "all"\ncombatant = [{ side = "A", monster = "orc", count = 60 }, { side = "B", monster = "hobgoblin", count = 50 }]';
  await user.follow({ tab: "fight", trials: null, fight: { text } });
  await expect(user.sentences).toContainText(/wins?/);
  await user.button("Stop").click();
  await expect(user.answer).toContainText(/Stopped at [\d,]+ trials/);
  await user.button("Keep going").click();
  await expect(user.button("Keep going")).toHaveCount(0);
  expect(await expectProgramAgrees(user)).not.toContain("--trials");
});

test("a link's work is bounded", async ({ user, page }) => {
  await user.open({ trials: 1e12 });
  await expect(user.alerts).toContainText("too large");
  await user.open({ tab: "fight", fight: { ask: "sweep", swept: "distance", values: "1..9000" } });
  await expect(user.alerts).toContainText("the page's limit");

  await page.clock.install();
  await page.goto("about:blank");
  await user.follow({ tab: "fight", trials: 100_000_000, fight: { text: HORDES } });
  await expect(user.button("Stop")).toBeVisible();
  await page.clock.fastForward(31_000);
  await expect(user.answer).toContainText("Paused after 30 seconds");
  await user.button("Matchup").click();
  await expect(user.sentences).toContainText("58.3%");
});

// Two spells are alike, so that the race is run to its last stage.
const NEAR_THING = `rules = ["dmg", "segments"]
rounds = "all"
combatant = [
  { name = "Mage", side = "Party", class = "magic-user", level = 3, weapon = "dagger", spells = ["dart", "twin"] },
  { name = "Rats", side = "Lair", hp = 3, ac = 7, thac0 = 20, damage = "1d2", count = 3 },
]
spell = [
  { name = "dart", casting_time = 1, damage = "1d6" },
  { name = "twin", casting_time = 1, damage = "1d6" },
]`;

for (const ask of ["even", "best"] as const) {
  for (const cores of [1, 4]) {
    test(`${ask} is shared among ${cores} workers, and has the program's figures`, async ({ user }) => {
      await user.hasCores(cores);
      const mostAtOnce = await user.watchWorkers();
      await user.open({ tab: "fight", trials: 40_001, fight: { ask, text: NEAR_THING } });
      expect(await mostAtOnce()).toBe(cores);
      await expect(user.answer).toContainText("40,001");
      expect(await expectProgramAgrees(user)).toContain(`speedfactor ${ask} `);
    });
  }

  test(`a long ${ask} answers early, stops and goes on @served`, async ({ user, page }) => {
    await user.hasCores(2);
    await user.follow({ tab: "fight", trials: 100_000_000, fight: { ask, text: NEAR_THING } });
    await expect(user.sentences).toContainText(/\d%/);
    await expect(page.getByRole("progressbar")).toHaveAttribute("value", /\d/);
    await user.button("Stop").click();
    await user.settled();
    await expect(user.answer).toContainText(/Stopped at [\d,]+ of 100,000,000 trials/);
    const footer = user.answer.getByText(/trials.*seed/);
    const stopped = await footer.innerText();
    await user.button("Keep going").click();
    await expect(footer).not.toHaveText(stopped, { timeout: 60_000 });
    await user.button("Stop").click();
    // The answer is that of a shorter search, which the program can repeat.
    await expectProgramAgrees(user);
  });
}
