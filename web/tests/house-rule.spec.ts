import { readdirSync } from "node:fs";
import { join, parse } from "node:path";
import { ROOT } from "../sources.ts";
import { expect, expectProgramAgrees, test } from "./support.ts";

const BLANK = { tab: "house", house: { text: "" } } as const;

test("rules are ticked on a base, named, and compared with that base @served", async ({ user }) => {
  await user.open(BLANK);
  await expect(user.answer).toContainText("Tick a rule");
  await user.type("Its name", "Thursday night");
  await user.tick("Maximum damage on a 20").check();
  await user.tick("Cleave").check();
  await user.pick("Base ruleset", "osric2");
  await expect(user.answer).toContainText(/“Thursday night” is OSRIC.*most damage.*fells a foe/);
  await expect(user.sentences).toContainText("Thursday night");
  expect(String(await user.download("Save"))).toBe(
    'title = "Thursday night"\nextends = ["osric2", "max-damage-on-20", "cleave"]\n',
  );
  expect(await expectProgramAgrees(user)).toContain("compare party-vs-gnolls --rules osric2,house-rule");
  await user.button("Close").click();
  await user.button("Matchup").click();
  await user.pick("Rules", "thursday");
  expect(await expectProgramAgrees(user)).toContain("--rules house-rule");
});

test("rules that do not go together say so, and one for another base takes that base", async ({ user }) => {
  await user.open(BLANK);
  await user.tick("Maximum damage on a 20").check();
  await expect(user.tick("All weapons d6")).toBeDisabled();
  await expect(user.tick("All weapons d6")).toHaveAccessibleDescription(/Not together with “Maximum damage on a 20”/);
  await user.unfold("Who goes first, and");
  await user.tick("Spells end a segment later").check();
  await expect(user.list("Base ruleset")).toHaveValue(/^Timed/);
  await user.pick("Base ruleset", "osric2");
  await expect(user.alerts).toContainText("Untick it first");
  await user.tick("Spells end a segment later").uncheck();
  await user.unfold("Other systems");
  await user.tick("A d6 plus speed").check();
  await expect(user.tick("The speed die")).toBeDisabled();
  // It has the order to itself, with none of the book's extra blows on a tie.
  expect(String(await user.download("Save"))).toContain('extends = ["d6-plus-speed", "max-damage-on-20"]');
});

test("options are changed in the form, and the text is the same rule", async ({ user, page }) => {
  await user.open(BLANK);
  await user.unfold("When a spell is being cast");
  const spoiledBy = page.getByRole("combobox", { name: /^What spoils a spell/ });
  await user.tick("A blow or shot at the moment of completion spoils").check();
  await spoiledBy.selectOption("damage");
  await expect(user.answer).toContainText("what spoils it: damage in place of hit");
  await user.type("Formula: when true, a caster who is struck keeps the spell", "d20 >= saev");
  await expect(page.locator(".option").getByRole("alert")).toContainText(/saev.*save/);
  const names = page.getByRole("group", { name: /^When a spell is being cast/ }).locator(".glossary > summary");
  await expect(names).toHaveText(["Who goes first", "Keeping a spell"]);
  await user.button("Put it back to “false”").click();
  await spoiledBy.selectOption("hit");
  await user.choose("Text");
  await expect(user.box("The house rule")).toHaveValue(/extends = "dmg"\n\n\[casting\]\nsimultaneous_spoils = true\n$/);
  await page.locator(".glossary > summary", { hasText: "Hitting, damage" }).click();
  await expect(page.getByText("the most that they can show")).toBeVisible();
  await user.type("The house rule", 'extends = "dmg+fumbles"\nInitiative.Die = "d10"');
  await user.choose("Form");
  await expect(user.tick("Fumbles")).toBeChecked();
  await user.unfold("The initiative dice");
  await expect(page.getByLabel("The initiative dice").getByLabel(/^Any dice/)).toHaveValue("d10");
});

test("a rule is not ticked where an option of one's own would undo it", async ({ user }) => {
  await user.open({ tab: "house", house: { text: 'extends = "dmg"\nattacks.damage = "damage + 1"' } });
  await user.tick("Maximum damage on a 20").click();
  await expect(user.alerts).toContainText("First put back “Formula: what a hit does”");
  await expect(user.tick("Maximum damage on a 20")).not.toBeChecked();
  await user.unfold("Blows and the attack roll");
  await user.button("Put it back to “damage”").click();
  await user.tick("Maximum damage on a 20").check();
  expect(String(await user.download("Save"))).toContain("max-damage-on-20");
});

test("a rule of timing is tried on the matchup, and with one of damage on a whole fight", async ({ user }) => {
  await user.open({ tab: "house", house: { text: 'extends = "dmg"\ninitiative.die = "d10"' } });
  await expect(user.sentences).toContainText("Fighter acts before Mage");
  await user.tick("Critical hits").check();
  await expect(user.sentences).toContainText("Party");
});

test("every cookbook rule opens on something that it changes", async ({ user, page }) => {
  test.slow();
  const silent = [];
  for (const file of readdirSync(join(ROOT, "scenarios/house-rules"))) {
    const { name } = parse(file);
    await user.open({ tab: "house", trials: 500, house: { text: `title = "Mine ${name}"\nextends = "${name}"` } });
    await expect(user.answer).toContainText(`“Mine ${name}” is`);
    await user.settled();
    if (/Nothing changes/i.test(await user.sentences.innerText())) {
      await expect(page.getByText(/^It made no difference in/)).toBeVisible();
      silent.push(name);
    }
  }
  // It only allows what its base refuses to play at all.
  expect(silent).toEqual(["any-off-hand"]);
});

test("a rule that is set beside another ruleset than its base says so", async ({ user }) => {
  const warning = /is a change to By the book, so its difference from OSRIC/;
  await user.open({ matchup: { rules: ["osric2", "critical-hits"] } });
  await expect(user.answer).toContainText(warning);
  await user.open({ tab: "house", house: { base: "osric2", triedOn: "matchup" } });
  await expect(user.answer).toContainText(warning);
  await user.button("Compare it with By the book").click();
  expect(await expectProgramAgrees(user)).toContain("--rules dmg,house-rule");
});

test("a whole ruleset is edited, and its changes are listed @served", async ({ user, page }) => {
  await user.open({ tab: "house", house: { asText: true } });
  await user.pick("Start from", "osric2");
  await expect(page.getByText("How its settings differ (0)")).toBeVisible();
  const text = await user.box("The house rule").inputValue();
  await user.type(
    "The house rule",
    text.replace(/simultaneous_spoils = (\w+)/, (_, on) => `simultaneous_spoils = ${on !== "true"}`),
  );
  await page.getByText("How its settings differ (1)").click();
  await expect(page.getByRole("rowheader", { name: "casting.simultaneous_spoils" })).toBeVisible();
  expect(await expectProgramAgrees(user)).toContain("--rules osric2,house-rule");
});

test("an error is shown at its line, and takes the figures away @served", async ({ user, page }) => {
  await user.open({ tab: "house", house: { asText: true } });
  await user.box("The house rule").fill('extends = "dmg"\n\n[casting]\nsimultanous_spoils = true\n');
  await expect(page.locator(".line.faulty")).toHaveText("simultanous_spoils = true");
  await expect(user.alerts.first()).toContainText(/Line 4.*simultaneous_spoils/);
  await expect(user.sentences).toBeEmpty();
  await user.button("Line 4").click();
  await page.keyboard.type("simultaneous_spoils = true");
  await expect(user.alerts).toHaveCount(0);
});
