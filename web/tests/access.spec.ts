import { AxeBuilder } from "@axe-core/playwright";
import type { Locator } from "@playwright/test";
import { expect, scenario, test } from "./support.ts";
import type { Linked } from "./user.ts";

const VIEWS: Linked[] = [
  { matchup: { dice: [4, 4], rules: ["dmg", "osric2"] } },
  { tab: "fight" },
  { tab: "fight", fight: { ask: "replay", asText: true } },
  { tab: "house", house: { text: "extends = 'qqq'" } },
  { tab: "fight", fight: { text: scenario("ruined-keep") } },
  { tab: "house" },
  { tab: "house", house: { asText: true } },
  { tab: "fight", embed: true },
];

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 390],
] as const) {
  test(`every view fits ${width} px and passes axe, in ${colorScheme}`, async ({ user, page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 844 });
    async function audit() {
      await expect(page.locator(".stale")).toHaveCount(0);
      const { violations } = await new AxeBuilder({ page })
        .setLegacyMode()
        .withTags(["wcag2a", "wcag2aa", "wcag21aa", "wcag22aa"])
        .analyze();
      expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    }
    for (const view of VIEWS) {
      await user.open(view);
      await audit();
    }
    await user.open({ tab: "fight" });
    await user.button(/^Cleric/).click();
    await audit();
    await user.button("Share").click();
    await expect(user.button("CSV")).toBeEnabled();
    await audit();
  });
}

test("the keyboard alone picks, chooses dice, shares and edits a fight @served", async ({ user, page }) => {
  async function tabTo(control: Locator, key = "Tab") {
    await expect(control).toBeVisible();
    for (let presses = 0; presses < 60; presses++) {
      if (await control.evaluate((own) => own === document.activeElement)) return;
      await page.keyboard.press(key);
    }
    throw new Error(`${control} cannot be reached`);
  }
  await user.open({});
  await tabTo(user.list("Weapon"));
  await page.keyboard.type("sword");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(user.list("Weapon")).toHaveValue(/.+ sword/);
  await user.settled();
  await tabTo(user.button("Share"));
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog").locator(":focus")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(user.button("Share")).toBeFocused();
  await tabTo(user.button(/^Fighter rolls 1, Mage rolls 1/));
  await page.keyboard.press("ArrowDown");
  await expect(user.button(/^Fighter rolls 2, Mage rolls 1/)).toHaveAttribute("aria-pressed", "true");
  await tabTo(user.button("Fight"), "Shift+Tab");
  await page.keyboard.press("Enter");
  await tabTo(user.button("Remove Thief"));
  await page.keyboard.press("Enter");
  await expect(user.button("Remove Thief")).toHaveCount(0);
  await expect(user.button("Paste or import").first()).toBeFocused();
});

test("on a phone, the answer at the foot of the screen leads to the other questions too", async ({ user, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await user.open({ tab: "fight" });
  await user.button(/^By the book, Party wins/).click();
  await expect.poll(async () => (await user.answer.boundingBox())?.y).toBeLessThan(150);
  await expect(page.getByRole("radio", { name: "Even fight" })).toBeInViewport();
});
