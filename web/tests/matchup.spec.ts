import { expect, expectProgramAgrees, test } from "./support.ts";

test("it opens on an answer @served", async ({ user }) => {
  await user.page.goto(user.address);
  await expect(user.page.locator(".sentences")).toContainText("58.3%");
  await expect(user.answer.getByRole("img").first()).toBeVisible();
});

test("weapons, missiles, monsters, spells and rulesets are found by searching @served", async ({ user }) => {
  await user.open({});
  await user.pick("Weapon", "dagg");
  await user.pick("Spell", "cone cold");
  await expect(user.answer.getByRole("img").first()).toHaveAttribute("src", /Dagger%20against%20cone%20of%20cold/);
  await user.choose("Missile");
  await expect(user.answer.getByRole("img").first()).toHaveAttribute("src", /Long%20bow/);
  await user.choose("Monster");
  await user.pick("Compare another monster", "troll");
  await user.pick("Compare another spell", "power word stun");
  await user.pick("Compare another ruleset", "osric2");
  const line = await expectProgramAgrees(user);
  expect(line).toContain('matchup --monster ogre,troll --spell "cone of cold,power word, stun" --rules dmg,osric2');
});

test("a list takes the names that the program takes, a whole name and the caster's own class first", async ({
  user,
}) => {
  await user.open({});
  const picks = async (list: string, cases: Record<string, string>) => {
    for (const [typed, meant] of Object.entries(cases)) {
      await user.pick(list, typed);
      await expect(user.list(list)).toHaveValue(meant);
    }
  };
  await picks("Weapon", { morningstar: "morning star", "war hammer": "hammer", longsword: "long sword" });
  await picks("Spell", { invisibility: "invisibility (magic-user)", "hold person (cleric)": "hold person (cleric)" });
  await picks("Rules", { "b/x": "Basic/Expert", "2nd edition": "Second edition", "1e": "By the book" });
  await user.choose("Monster");
  await picks("Monster", { gnolls: "gnoll", wolves: "wolf" });
});

test("a square of the dice tells its round, with reasons @served", async ({ user, page }) => {
  await user.open({});
  await user.button("Fighter rolls 6, Mage rolls 1: Fighter first").click();
  await expect(page.locator(".account .act").first()).toContainText("Fighter");
  await expect(page.locator(".account .why").first()).toContainText("Why:");
  await expect(page.locator(".account")).toContainText("a hit spoils it");
  await user.button("Fighter rolls 4, Mage rolls 4: Mage first").click();
  await expect(page.locator(".account .act").first()).toContainText("fireball");
  await expect(page.locator(".dice img")).toHaveAttribute("alt", /Round 1/);
});

test("every name in the lists is one that the engine takes", async ({ user, page }) => {
  for (const [attacker, list] of [
    ["weapon", "Weapon"],
    ["missile", "Missile"],
    ["monster", "Monster"],
    ["weapon", "Spell"],
  ] as const) {
    await user.open({ matchup: { attacker } });
    await user.list(list).click();
    const names = await page.getByRole("listbox").locator("span").allTextContents();
    await page.keyboard.press("Escape");
    for (let from = 0; from < names.length; from += 200) {
      await user.open({
        trials: 1,
        matchup: { attacker, [list === "Spell" ? "spells" : attacker]: names.slice(from, from + 200) },
      });
      expect(await user.alerts.allTextContents()).toEqual([]);
    }
  }
});

test("what could change the answer stands beside it, and the rest is folded away", async ({ user, page }) => {
  await user.open({});
  await user.pick("Compare another spell", "charm person");
  await user.settled();
  await expect(page.getByRole("list", { name: "What could change the answer" })).toContainText("armour class 10");
  await expect(page.getByText("is taken to stand aside")).toBeHidden();
  await page.getByText("How the rules were read").click();
  await expect(page.getByText("is taken to stand aside")).toBeVisible();
});
