import { expect, expectProgramAgrees, GAZER, scenario, test } from "./support.ts";

test("two sides are built in the form @served", async ({ user }) => {
  await user.open({ tab: "fight" });
  await user.button("New").click();
  await expect(user.answer.locator(".prompt")).toContainText("Add someone to each side");
  await user.pick("Add to Monsters", "orc");
  await user.type("Number of Orc", "5");
  await user.pick("Add to Party", "fighter");
  await user.type("Level", "4");
  await user.pick("Weapon", "long sword +1");
  await user.pick("Armour", "plate mail and shield");
  await user.pick("Add a detail", "constitution");
  await user.type("Constitution", "16");
  await user.pick("Add to Party", "magic-user");
  await expect(user.list("Class")).toHaveValue("magic-user");
  await user.type("Rank", "2");
  await user.pick("Add to spells memorised", "sleep");
  await user.type("Distance, in feet", "30");
  await user.unfold("The setting");
  await user.type("Width, in feet", "10");
  await user.page.getByLabel("Surprise", { exact: true }).click();
  await user.page.getByLabel("Morale", { exact: true }).click();
  await user.choose("Text");
  await expect(user.box("The scenario")).toHaveValue(/morale = true/);
  const text = String(await user.download("Save"));
  for (const line of [
    'title = "Party against Monsters: who wins?"',
    "count = 5",
    "level = 4",
    'weapon = "long sword +1"',
    "con = 16",
    "rank = 2",
    'spells = "sleep"',
    "distance = 30",
    "width = 10",
    "surprise = true",
  ]) {
    expect(text).toContain(line);
  }
  await expect(user.sentences).toContainText(/Party wins?/);
  await expectProgramAgrees(user);
});

test("an example's title does not outlive its numbers, and its comments do", async ({ user }) => {
  await user.open({ tab: "fight", fight: { text: scenario("lord-vs-orcs") } });
  await user.type("Number of Orcs", "8");
  await user.choose("Text");
  await expect(user.box("The scenario")).toHaveValue(
    /^# Orcs have a full hit die.*title = "Lord against Orcs: who wins\?".*count = 8/s,
  );
});

test("stat blocks are pasted, and a roster is imported @served", async ({ user, page }) => {
  await user.open({ tab: "fight", fight: { text: 'rounds = "all"' } });
  await user.button("Paste or import").first().click();
  await user.upload(
    "Import a roster file…",
    "party.csv",
    "name,class,level,ac,hp,weapon\nAldric,fighter,4,3,28,long sword\nBerta,cleric,3,4,17,footman's mace\n",
  );
  await user.button("Done").click();
  await user.button("Paste or import").last().click();
  await user.box("Stat blocks, or rows from a spreadsheet").fill("nothing to see");
  await user.button("Add these").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("No stat block");
  await user
    .box("Stat blocks, or rows from a spreadsheet")
    .fill('6 Gnolls (AC 5; MV 9"; HD 2; hp 9 each; #AT 1; D 2-8)');
  await user.button("Add these").click();
  await user.button("Done").click();
  await expect(page.getByRole("region", { name: "Side 1" })).toContainText(/Aldric.*Berta/);
  await expect(page.getByRole("region", { name: "Side 2" }).getByLabel(/^Number of Gnoll/)).toHaveValue("6");
  await expectProgramAgrees(user);
});

test("a scenario is opened, and its faults are told in the form and at their line @served", async ({ user, page }) => {
  await user.open({ tab: "fight" });
  await user.upload("Open…", "mine.toml", scenario("duel").replace('"long sword"', '"qqq"'));
  await expect(user.answer.getByRole("alert")).toContainText(/^Fighter.*qqq/);
  await expect(user.sentences).toBeEmpty();
  await user.choose("Text");
  await expect(page.locator(".line.faulty")).toHaveText('weapon = "qqq"');
  await user.type("The scenario", scenario("duel"));
  await expect(user.alerts).toHaveCount(0);
  expect(await expectProgramAgrees(user)).toContain("speedfactor run duel ");
});

test("the even fight is the program's @served", async ({ user }) => {
  await user.open({ tab: "fight" });
  await user.choose("Even fight");
  await expect(user.sentences).toContainText(/\d+ Gnolls/);
  expect(await expectProgramAgrees(user)).toContain("even party-vs-gnolls --against Gnolls");
});

test("the best declaration is the program's @served", async ({ user }) => {
  await user.open({ tab: "fight" });
  await user.choose("Best plan");
  await user.list("Best first round for").selectOption("Cleric");
  await expect(user.answer).toContainText("hold person");
  await user.pick("Judged by", "survives");
  expect(await expectProgramAgrees(user)).toContain("best party-vs-gnolls --for Cleric --metric survives");
});

test("what each change is worth is the program's, with changes of one's own and for a side", async ({ user }) => {
  await user.open({ tab: "fight", trials: 200 });
  await user.choose("What is it worth?");
  await user.list("Also try another").selectOption("Weapon");
  await user.type("Each of these", "halberd, long sword +2");
  await expect(user.answer).toContainText("long sword +2");
  expect(await expectProgramAgrees(user)).toContain('worth party-vs-gnolls --for Fighter --vary "Fighter.weapon=halb');
  await user.button("Close").click();
  await user.list("Changes to").selectOption("All of Party");
  expect(await expectProgramAgrees(user)).toContain('--for "side Party" --trials');
});

test("a search is judged by a figure of its own, and can be told whose", async ({ user, page }) => {
  await user.open({ tab: "fight", fight: { ask: "even" } });
  await user.list("Judged by").fill("survives");
  await page.getByRole("option", { name: "survives as typed" }).click();
  await expect(user.alerts).toContainText('Type whose under "Judged by", as in "survives:');
  await user.pick("Judged by", "survives:Cleric");
  expect(await expectProgramAgrees(user)).toContain("--metric survives:Cleric");
  await user.button("Close").click();
  await user.choose("Who wins?");
  await expect(user.sentences).toContainText(/^By the book, Party wins/);
});

test("a sweep is the program's @served", async ({ user }) => {
  await user.open({ tab: "fight" });
  await user.choose("Sweep");
  await user.pick("Vary", "fighter level");
  await user.type("Over", "2..5");
  expect(await expectProgramAgrees(user)).toContain("--vary Fighter.level=2..5");
});

test("one fight is stepped through @served", async ({ user }) => {
  await user.open({ tab: "fight", fight: { ask: "replay" } });
  await user.button("One won by Gnolls").click();
  await expect(user.sentences).toContainText(/Gnolls wins?/);
  await user.button("This timeline as PNG").scrollIntoViewIfNeeded();
  await expect(user.button("Later →")).toBeInViewport();
  await user.button("Later →").click();
  await expect(user.answer.getByRole("heading")).toContainText("Round 2");
  await expect(user.answer.getByRole("img")).toHaveAttribute("alt", /^Round 2/);
  await expect(user.answer.getByRole("img")).toBeInViewport();
  await user.button("← Earlier").click();
  await expect(user.answer.getByRole("heading")).toContainText("Round 1");
});

test("a withheld figure says why, and the ability can be left out and put back @served", async ({ user, page }) => {
  await user.open({ tab: "fight", fight: { text: GAZER } });
  await expect(user.sentences).toContainText(/withheld.*baleful hum/);
  await expect(user.answer).not.toContainText("--");
  await user.button("Leave out baleful hum").click();
  await expect(user.sentences).toContainText("leaving out");
  await expectProgramAgrees(user);
  await page.keyboard.press("Escape");
  await user.button("Put back baleful hum").click();
  await expect(user.sentences).toContainText("withheld");
});

test("no error names a flag or a command", async ({ user }) => {
  const foe = (fields: string) => GAZER.replace('not_simulated = "baleful hum"', fields);
  const texts = [
    "",
    GAZER.replace("Lair", "Party"),
    `rules = "qqq"\n${GAZER}`,
    `leave_out = "qqq"\n${foe("move = 9")}`,
    'extends = "dmg"',
    "Orc: AC 6; HD 1; D 1-8",
    ...["monster", "weapon", "cast", "use"].map((key) => foe(`${key} = "qqq"`)),
  ];
  for (const text of texts) {
    await user.open({ tab: "fight", fight: { text } });
    await expect(user.answer.getByRole("alert")).toContainText(/\. \w/);
    await expect(user.answer).not.toContainText(/--\w|speedfactor/);
  }
});
