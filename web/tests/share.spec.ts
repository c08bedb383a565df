import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { FrameLocator } from "@playwright/test";
import { fromHash, toHash } from "../src/link.ts";
import { expect, expectProgramAgrees, GAZER, scenario, shell, test } from "./support.ts";
import { HOME, type Linked, type User } from "./user.ts";

/** Puts the answer in a blog, and goes there. */
async function embed(user: User): Promise<FrameLocator> {
  await user.share();
  const blog = test.info().outputPath("blog.html");
  writeFileSync(blog, `<!doctype html><h1>My post</h1>${user.here(await user.copy("Embed snippet"))}`);
  await user.page.goto(pathToFileURL(blog).href);
  return user.page.frameLocator("iframe");
}

test("a link, Back and reload keep the whole question @served", async ({ user, page, context }) => {
  await user.open({});
  await user.pick("Weapon", "halberd");
  await user.button("Fight").click();
  await user.type("Number of Gnolls", "9");
  await expect(user.answer.getByRole("img").first()).toHaveAttribute("src", /Party%20against%20Gnolls/);
  await user.settled();
  const said = await user.sentences.innerText();
  await user.share();
  const other = await context.newPage();
  await other.goto(user.here(await user.copy("Link")));
  await expect(other.locator(".sentences")).toHaveText(said, { useInnerText: true });
  await other.close();

  await page.reload();
  await expect(user.sentences).toHaveText(said, { useInnerText: true });
  await page.goBack();
  await expect(user.box("Number of Gnolls")).toHaveValue("6");
  await page.goBack();
  await expect(user.list("Weapon")).toHaveValue("halberd");
  await page.goBack();
  await expect(user.list("Weapon")).toHaveValue("long sword");
});

test("downloads and copies are the program's @served", async ({ user, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await user.open({ matchup: { rules: ["dmg", "osric2"] } });
  const line = await expectProgramAgrees(user);
  shell(`${line} --out report`);
  await user.copy("BBCode");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("[table]");
  const theirs = (name: string) => readFileSync(test.info().outputPath("report", name));
  expect(String(await user.download("The main chart as SVG"))).toBe(String(theirs("chart.svg")));
  // A PNG's signature, width and height.
  const png = await user.download("The main chart as PNG");
  expect(png.subarray(0, 24)).toEqual(theirs("chart.png").subarray(0, 24));
  expect(png.length).toBeGreaterThan(15_000);
});

for (const [tab, control, typed, shown] of [
  ["matchup", "Weapon", "halberd", /Halberd/],
  ["fight", "Number of Gnolls", "9", /Party%20against/],
] as const) {
  test(`an embedded ${tab} has controls for its readers @served`, async ({ user, page }) => {
    await user.open({ tab });
    const frame = await embed(user);
    await expect(frame.getByRole("combobox", { name: "Rules" })).toHaveValue("By the book");
    await frame.getByLabel(control, { exact: true }).fill(typed);
    await page.keyboard.press("Enter");
    await expect(frame.getByRole("img")).toHaveAttribute("src", shown);
    await expect(frame.getByRole("navigation")).toHaveCount(0);
    await expect(frame.getByRole("link", { name: "Open in speedfactor" })).toBeVisible();
  });
}

test("text from a link stays text", async ({ user, page }) => {
  const name = "<marquee>intruder</marquee> </script> $(echo)";
  const text = `title = "${name}"\nrounds = "all"\ncombatant = [{ name = "${name}", side = "${name}", monster = "ogre" }, { side = "B", monster = "orc" }]`;
  await user.open({ tab: "fight", fight: { text, ask: "replay" } });
  await expect(page.locator(".account")).toContainText(name);
  await user.choose("Sweep");
  await user.pick("Vary", "intruder number");
  await expect(user.sentences).toContainText(name);
  await expectProgramAgrees(user);
  await expect(page.locator("marquee")).toHaveCount(0);
});

test("a damaged link says so", async ({ user, page }) => {
  await page.goto(`${user.address}#q=bm9uc2Vuc2U`);
  await expect(user.alerts).toContainText("This link is damaged");
});

test("from a disk, a link waits for a web address, which is checked and remembered", async ({ user, page }) => {
  const address = "This page's address on the web";
  await user.open({});
  await user.button("Share").click();
  for (const wrong of [
    "",
    "my blog",
    "C:\\odds.html",
    user.address,
    "index.html",
    "javascript:1",
    "https://a:b@example.org",
  ]) {
    await user.type(address, wrong);
    await expect(user.alerts).toHaveCount(wrong ? 1 : 0);
    await expect(user.button("Link")).toBeDisabled();
    await expect(user.button("Embed snippet")).toBeDisabled();
  }
  await user.type(address, " example.org/odds.html#old ");
  expect(await user.copy("Link")).toMatch(/^https:\/\/example\.org\/odds\.html#q=[\w-]+$/);
  await page.reload();
  await user.button("Share").click();
  await expect(user.box(address)).toHaveValue(HOME);
});

test("a link opens with a full stop or a bracket after it, and never ends in punctuation itself", async ({
  user,
  page,
}) => {
  for (const [level, after] of [".", ")", ").", "%29,"].entries()) {
    await page.goto(user.address + toHash({ trials: 1000, matchup: { level: String(level + 5) } }) + after);
    await expect(user.box("Caster’s level")).toHaveValue(String(level + 5));
    await expect(user.alerts).toHaveCount(0);
  }
  for (let seed = 0; seed < 3000; seed++) {
    const hash = toHash({ seed });
    if (!/[a-z\d]$/i.test(hash) || fromHash(hash)?.seed !== seed) throw new Error(hash);
  }
});

test("Back closes a dialog, and neither a closed dialog nor an arrow key is a step", async ({ user, page }) => {
  await user.open({});
  await user.pick("Weapon", "halberd");
  await user.settled();
  await user.button("Share").click();
  await page.goBack();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(user.list("Weapon")).toHaveValue("halberd");

  await user.button(/^Fighter rolls 1, Mage rolls 1/).click();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowRight"]) await page.keyboard.press(key);
  await expect(user.button(/^Fighter rolls 3, Mage rolls 2/)).toHaveAttribute("aria-pressed", "true");
  await user.button("Share").click();
  await user.button("Close").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await page.goBack();
  await expect(page.locator("[aria-pressed=true]")).toHaveCount(0);
  await expect(user.list("Weapon")).toHaveValue("halberd");
});

const POSTED: Record<string, Linked> = {
  "a fight": { tab: "fight" },
  "a withheld fight": { tab: "fight", fight: { text: GAZER } },
  "a large sweep": { tab: "fight", fight: { text: scenario("weapon-vs-spell") } },
  "a house rule": { tab: "house", house: { text: scenario("house-rules/critical-hits"), triedOn: "fight" } },
};

for (const [what, state] of Object.entries(POSTED)) {
  test(`a post of ${what} holds what is on the screen, and no flag`, async ({ user }) => {
    await user.open(state);
    const warnings = user.answer.getByRole("list", { name: "What could change the answer" }).locator("li");
    const shown = await user.answer
      .locator(".sentences p, .inset > p.quiet, table:not([aria-label]) tr")
      .or(warnings)
      .allTextContents();
    expect(shown.length).toBeGreaterThan(2);
    const bare = (text: string) => text.replace(/\[\/?\w+\]|^Figure|[^\p{L}\d%]/gu, "").toLowerCase();
    await user.button("Share").click();
    for (const format of ["Markdown", "BBCode"]) {
      const post = await user.copy(format);
      expect(shown.filter((text) => !bare(post).includes(bare(text.replace(/\[/g, ""))))).toEqual([]);
      expect(post).not.toMatch(/--[a-z]|speedfactor \w/);
    }
  });
}

const EVERY = [
  "dmg",
  "dmg-losing-die",
  "segments",
  "timed-actions",
  "oriental",
  "addict",
  "osric2",
  "osric3",
  "bx",
  "2e",
  "2e-individual",
  "simple",
];
const FRAMED: Record<string, Linked> = {
  "one ruleset": {},
  "every ruleset": { matchup: { rules: EVERY } },
  "a fight under every ruleset": {
    tab: "fight",
    trials: 100,
    fight: { text: `rules = "all"\n${scenario("party-vs-gnolls")}` },
  },
  "a house rule": { tab: "house" },
};

for (const [what, state] of Object.entries(FRAMED)) {
  test(`an embed of ${what} fits its frame, in a blog and on a phone`, async ({ user, page }) => {
    await user.open(state);
    const frame = await embed(user);
    for (const width of [700, 390]) {
      await page.setViewportSize({ width, height: 900 });
      const chart = frame.getByRole("img");
      await expect(chart).toBeVisible();
      await expect(frame.locator("[aria-busy=true]")).toHaveCount(0);
      await expect.poll(async () => Number(await chart.getAttribute("width"))).toBeLessThan(width * 1.6);
      const spare = await frame
        .locator("html")
        .evaluate((own) => [own.clientWidth - own.scrollWidth, own.clientHeight - own.scrollHeight]);
      expect(spare).toEqual([0, 0]);
      const squeezed = await chart.evaluate(
        (own: HTMLImageElement) => own.clientHeight / own.clientWidth / (own.naturalHeight / own.naturalWidth),
      );
      expect(squeezed).toBeGreaterThan(0.9);
      await page.locator("iframe").screenshot({ path: test.info().outputPath(`${width}.png`) });
    }
  });
}

test("an embed says what its house rule is", async ({ user }) => {
  const text = 'title = "Thursday"\nextends = ["dmg", "cleave"]\ncasting.simultaneous_spoils = true';
  await user.open({ matchup: { rules: ["dmg", "house-rule"] }, house: { text } });
  await expect((await embed(user)).getByRole("main")).toContainText(
    /“Thursday” is By the book.*fells a foe.*at the moment of completion spoils/,
  );
});

test("an embed gives no advice about a control that it lacks", async ({ user, page }) => {
  const fights = [
    { text: GAZER },
    { text: GAZER, ask: "even" },
    { text: GAZER.replace("Lair", "Party") },
    { ask: "even", judgedBy: "survives" },
  ] as const;
  for (const fight of fights) {
    await user.open({ tab: "fight", embed: true, fight });
    await expect(user.answer).toContainText(/choose "Open in speedfactor"/i);
    await expect(page.getByRole("main")).not.toContainText(/Text|Judged by|Share|Line \d|--\w/);
  }
});
