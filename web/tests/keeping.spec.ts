// Nothing that a user has made is lost or changed behind their back.

import { readFileSync, writeFileSync } from "node:fs";
import { expect, expectProgramAgrees, scenario, shell, test } from "./support.ts";

const MINE = 'title = "Mine"\nextends = ["dmg", "critical-hits"]\n';
const GNOLLS = '6 Gnolls (AC 5; MV 9"; HD 2; hp 9 each; #AT 1; D 2-8)';
const PASTE = "Stat blocks, or rows from a spreadsheet";

test("leaving “Start from” replaces nothing, and Undo and Back bring back what picking replaced", async ({
  user,
  page,
}) => {
  const editor = user.box("The house rule");
  await user.open({ tab: "house", house: { asText: true } });
  await editor.fill(MINE);
  await user.list("Start from").fill("fumbles");
  await page.keyboard.press("Tab");
  expect(String(await user.download("Save"))).toBe(MINE);
  for (const undo of [() => user.button("Undo").click(), () => page.keyboard.press("Control+z"), () => page.goBack()]) {
    await user.pick("Start from", "fumbles");
    await expect(editor).toHaveValue(/Fumbles/);
    await undo();
    await expect(editor).toHaveValue(MINE);
  }
});

test("Save has what is still being typed, though a phone's button takes no focus", async ({ user, page }) => {
  async function tapSave() {
    const [file] = await Promise.all([page.waitForEvent("download"), user.button("Save").dispatchEvent("click")]);
    return String(Buffer.concat(await (await file.createReadStream()).toArray()));
  }
  await user.open({ tab: "fight" });
  await user.button(/^Fighter/).click();
  await user.list("Weapon").fill("halberd +2");
  expect(await tapSave()).toContain('weapon = "halberd +2"');
  await user.box("Hit points").fill("77");
  expect(await tapSave()).toContain("hp = 77");
  await user.button("House rule").click();
  await user.box("Its name").fill("Half typed");
  expect(await tapSave()).toContain('title = "Half typed"');
});

test("a fight saved under a house rule plays under it when opened afresh, and in the program", async ({
  user,
  page,
}) => {
  await user.open({ tab: "fight", house: { text: MINE } });
  await user.pick("Rules", "mine");
  await expect(user.sentences).toContainText("Mine");
  await user.settled();
  const [said, saved] = [await user.sentences.innerText(), await user.download("Save")];
  writeFileSync(test.info().outputPath("saved.toml"), saved);
  expect(shell("speedfactor run saved.toml --trials 1000").replace(/\s+/g, " ")).toContain(said.split("\n")[0]);

  for (const text of ["", scenario("house-rules/fumbles")]) {
    await user.open({ tab: "fight", house: { text } });
    await user.upload("Open…", "scenario.toml", saved);
    await expect(user.sentences).toHaveText(said, { useInnerText: true });
  }
  await expect(page.getByText("Your house rule was replaced by the one that this fight carries")).toBeVisible();
  await user.open({ tab: "fight", fight: { text: String(saved) }, house: { text: "" } });
  await expect(user.list("Rules")).toHaveValue("Mine");
  await expectProgramAgrees(user);
});

test("a fight that names a house rule and lacks it is not played under some other", async ({ user }) => {
  await user.open({ tab: "fight", house: { text: "" } });
  await user.upload("Open…", "old.toml", `rules = "house-rule"\n${scenario("party-vs-gnolls")}`);
  await expect(user.answer.getByRole("alert")).toContainText("there is none yet");
});

test("a file that is opened in the wrong place replaces nothing", async ({ user, page }) => {
  await user.open({ tab: "fight", house: { text: MINE } });
  await user.upload("Open…", "mine.toml", MINE);
  await expect(user.alerts).toContainText("is a house rule, not a fight");
  await user.upload("Open…", "party.csv", "name,class,level,ac,hp,weapon\nAldric,fighter,4,3,28,long sword\n");
  await user.button("Add these").click();
  await user.button("Done").click();
  await expect(page.getByRole("region", { name: "Side 1" })).toContainText(/Cleric.*Aldric/);
  await user.button("House rule").click();
  for (const [name, text] of Object.entries({ "duel.toml": scenario("duel"), "gnolls.txt": GNOLLS })) {
    await user.upload("Open…", name, text);
    await expect(user.alerts).toContainText(`${name.slice(1)} is not a house rule`);
  }
  await expect(user.box("Its name")).toHaveValue("Mine");
});

test("New and an example can be undone", async ({ user }) => {
  await user.open({ tab: "fight" });
  await user.type("Number of Gnolls", "9");
  for (const replace of [() => user.button("New").click(), () => user.pick("Start from an example", "house cat")]) {
    await replace();
    await expect(user.box("Number of Gnolls")).toHaveCount(0);
    await user.button("Undo").click();
    await expect(user.box("Number of Gnolls")).toHaveValue("9");
  }
});

test("what was pasted outlasts Escape and Back", async ({ user, page }) => {
  await user.open({ tab: "fight" });
  await user.button("Paste or import").last().click();
  await user.box(PASTE).fill(GNOLLS);
  for (const close of [() => page.keyboard.press("Escape"), () => page.goBack()]) {
    await close();
    await expect(page.getByRole("dialog")).toHaveCount(0);
    await user.button("Paste or import").last().click();
    await expect(user.box(PASTE)).toHaveValue(GNOLLS);
  }
});

test.describe("on a phone", () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 390, height: 844 } });

  test("a weapon is edited and saved by touch", async ({ user, page }) => {
    await user.open({ tab: "fight" });
    await user.button(/^Fighter/).tap();
    await user.list("Weapon").fill("halberd +2");
    const [file] = await Promise.all([page.waitForEvent("download"), user.button("Save").tap()]);
    expect(readFileSync(await file.path(), "utf8")).toContain('weapon = "halberd +2"');
  });
});

test("a double click removes or adds one", async ({ user, page }) => {
  const count = async () => String(await user.download("Save")).split("[[combatant]]").length - 1;
  await user.open({ tab: "fight" });
  await user.button("Remove Fighter").dblclick({ delay: 120 });
  expect(await count()).toBe(4);
  await user.list("Add to Gnolls").fill("ogre");
  await page.getByRole("option").first().dblclick({ delay: 120 });
  expect(await count()).toBe(5);
  await user.button("Paste or import").last().click();
  await user.box(PASTE).fill(GNOLLS);
  await user.button("Add these").dblclick();
  await user.button("Done").click();
  expect(await count()).toBe(6);
});
