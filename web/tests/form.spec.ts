// The form and the fight that is played are the same thing.

import { expect, expectProgramAgrees, scenario, test } from "./support.ts";
import type { Linked, User } from "./user.ts";

const ALDRIC = "Aldric: Fighter 4, Str 17, AC 3, hp 28, long sword +1";
const GNOLLS = '6 Gnolls (AC 5; MV 9"; HD 2; hp 9 each; #AT 1; D 2-8)';

const side = (user: User, nth: number) => user.page.getByRole("region", { name: `Side ${nth}` });
const saved = async (user: User) => String(await user.download("Save"));
const percentsSaid = async (user: User) => (await user.sentences.innerText()).match(/[\d.]+(?=%)/g)?.map(Number) ?? [];

async function paste(user: User, text: string) {
  await user.button("Paste or import").last().click();
  await user.box("Stat blocks, or rows from a spreadsheet").fill(text);
  await user.button("Add these").click();
  await user.button("Done").click();
}

test("pasted headings give the sides, and anyone can change sides", async ({ user }) => {
  await user.open({ tab: "fight" });
  await paste(user, `Party:\n${ALDRIC}\n\nRaiders:\n${GNOLLS}\n\nOgre (AC 5; HD 4+1; hp 19; D 1-10)`);
  await expect(user.box("Name of side 2")).toHaveValue("Raiders");
  await expect(side(user, 1).locator(".member b")).toHaveText(["Aldric"]);
  await user.button(/^Ogre/).click();
  await user.button("Move to Party").click();
  await user.button(/^Aldric/).click();
  await user.button("Move to Raiders").click();
  await expect(side(user, 1).locator(".member b")).toHaveText(["Ogre"]);
  await expect(side(user, 2).locator(".member b")).toHaveText(["Gnolls", "Aldric"]);
  await paste(user, `Party:\n${ALDRIC.replace("Aldric", "Berta")}`);
  await expect(side(user, 1).locator(".member b")).toHaveText(["Ogre", "Berta"]);
  await expectProgramAgrees(user);
});

test("removing the first character leaves the sides where they were", async ({ user }) => {
  await user.open({ tab: "fight", fight: { text: scenario("cat-vs-mage") } });
  await user.pick("Add to Magic-user", "orc");
  await expect(user.button("Remove Orc")).toBeVisible();
  await user.button("Remove Magic-user").click();
  await expect(side(user, 1).locator(".member b")).toHaveText(["Orc"]);
  await expect(user.sentences).toContainText(/^By the book, Magic-user wins/);
});

test("what an example varies is shown, and gives way to its control", async ({ user }) => {
  await user.open({ tab: "fight", fight: { text: scenario("archers-vs-caster") } });
  await expect(user.box("Number of Archers")).toHaveAttribute("placeholder", "1..8");
  await user.type("Number of Archers", "3");
  expect(await saved(user)).not.toContain("vary");
  await user.pick("Start from an example", "morale");
  await user.button("Stop varying morale").click();
  expect(await saved(user)).not.toContain("vary");
});

test("Enter takes the caster's own spell", async ({ user }) => {
  await user.open({ tab: "fight" });
  await user.button(/^Mage/).click();
  await user.pick("Add to spells memorised", "invisibility");
  await expect(user.list("Spells memorised 3")).toHaveValue("invisibility (magic-user)");
});

test("damage by weapon asks for a weapon, and what was not read stays in view", async ({ user, page }) => {
  await user.open({ tab: "fight", fight: { text: 'rounds = "all"' } });
  await user.pick("Add to Party", "ogre");
  await paste(
    user,
    `4 Snarks (AC 6; MV 9"; HD 1; hp 5 each; #AT 1; D by weapon) They hate light and attack at -1.\n\n${GNOLLS}`,
  );
  await expect(user.sentences).toContainText("withheld");
  await expect(user.button(/^Leave out/)).toHaveCount(0);
  await user.pick("Give Snarks a weapon", "spear");
  await expect(user.sentences).toContainText(/Party wins/);
  await user.button("Remove Gnolls").click();
  await expect(user.button("Remove Gnolls")).toHaveCount(0);
  await page.reload();
  await expect(side(user, 2)).toContainText("They hate light");
  await expect(user.answer).toContainText("Snarks: not read: They hate light");
  await user.button("I have seen to it").click();
  await expect(page.getByText("They hate light")).toHaveCount(0);
});

test("targets, ranges and the figure follow a new name, and lapse with their owner", async ({ user }) => {
  await user.open({
    tab: "fight",
    fight: { text: `metric = "survives:Mage"\n${scenario("archers-vs-caster")}"Mage.ac" = "6..7"` },
  });
  await user.type("Name of side 2", "Tower");
  await user.button(/^Mage level|^Mage magic/).click();
  await user.type("Name", "Archers");
  await expect(user.alerts).toContainText("Another has that name");
  await expect(user.alerts).toBeInViewport();
  await user.type("Name", "Dr. Zed");
  expect(await saved(user)).toMatch(/survives:Dr\. Zed.*target = "Dr\. Zed".*"Dr\. Zed\.ac"/s);
  await expect(user.sentences).toContainText("Zed");
  await user.pick("Add to Tower", "ogre");
  await expect(user.button("Remove Ogre")).toBeVisible();
  await user.button("Remove Dr. Zed").click();
  expect(await saved(user)).not.toContain("Zed");
  await expectProgramAgrees(user);
});

test("what is asked follows a new name, and lapses with its owner", async ({ user }) => {
  const asked = { metric: "survives:Cleric", judgedBy: "survives:Cleric", chooser: "Cleric", weighed: "side Party" };
  await user.open({ tab: "fight", trials: 50, fight: { ...asked, swept: "Cleric.level", values: "2..3" } });
  await user.type("Name of side 1", "Heroes");
  await user.button(/^Cleric/).click();
  await user.type("Name", "Berta");
  await expect(user.button("Remove Berta")).toBeVisible();
  for (const [question, command] of [
    ["Best plan", "--for Berta --metric survives:Berta"],
    ["Sweep", "--vary Berta.level=2..3 --metric survives:Berta"],
  ] as const) {
    await user.choose(question);
    expect(await expectProgramAgrees(user)).toContain(command);
    await user.button("Close").click();
  }
  await user.button("Remove Berta").click();
  await expect(user.list("Vary")).toHaveValue("Gnolls: number");
  await user.choose("What is it worth?");
  await expect(user.list("Changes to")).toHaveValue("side Heroes");
  await expect(user.list("Judged by")).toHaveValue("who wins");
});

test("an example begins with nobody's fields open, and an adventure is found as one", async ({ user }) => {
  await user.open({ tab: "fight", trials: 50 });
  await user.button(/^Cleric/).click();
  await user.pick("Start from an example", "adventure");
  await expect(user.page.getByRole("region", { name: "Encounters" })).toBeVisible();
  await expect(user.box("Name")).toHaveCount(0);
});

test("“No fight was found” goes when one is", async ({ user }) => {
  const text = 'combatant = [{ side = "Giant", hp = 99, thac0 = 1, damage = "9" }, { side = "Post", hp = 1 }]';
  await user.open({ tab: "fight", fight: { ask: "replay", text } });
  await user.button("One won by Post").click();
  await expect(user.alerts).toContainText("No fight won by Post was found");
  await user.button("Another fight").click();
  await expect(user.alerts).toHaveCount(0);
});

test("the even number can be put in the fight", async ({ user }) => {
  await user.open({ tab: "fight", trials: 300, fight: { ask: "even" } });
  const count = /(\d+) Gnolls/.exec(await user.sentences.innerText())?.[1] ?? "";
  await user.button(`Make it ${count} Gnolls`).click();
  await expect(user.box("Number of Gnolls")).toHaveValue(count);
  await expect(user.sentences).toContainText(/Party wins [3-6]\d%/);
});

const ASKED: Record<string, [string, Linked]> = {
  "a matchup": ["Lead with", {}],
  "one round": ["Lead with", { tab: "fight", fight: { text: scenario("duel") } }],
  "a fight": ["Lead with", { tab: "fight", fight: { text: scenario("cat-vs-mage") } }],
  "an even fight": ["Judged by", { tab: "fight", fight: { text: scenario("cat-vs-mage"), ask: "even" } }],
};

for (const [what, [label, state]] of Object.entries(ASKED)) {
  test(`every figure that is offered for ${what} can be given`, async ({ user, page }) => {
    test.slow();
    await user.open({ ...state, trials: 100 });
    await user.unfold("Figure, trials and seed");
    await user.list(label).click();
    const options = page.getByRole("listbox").locator("span");
    await expect(options.nth(2)).toBeVisible();
    for (const figure of await options.allTextContents()) {
      await user.pick(label, figure);
      await expect(user.list(label)).toHaveValue(figure);
      await user.settled();
      expect(await user.alerts.allTextContents(), figure).toEqual([]);
    }
  });
}

test("items are given in the form", async ({ user }) => {
  await user.open({ tab: "fight" });
  await user.button(/^Fighter/).click();
  await user.pick("Weapon", "flame ton");
  await user.pick("Add to items carried", "potion of healing x2");
  await expect(user.list("Items carried")).toHaveValue("potion of healing x2");
  await user.pick("Add to items carried", "gauntlets ogre");
  expect(await saved(user)).toMatch(
    /weapon = "flame tongue"\nitems = \["potion of healing x2", "gauntlets of ogre power"\]/,
  );
  await expect(user.sentences).toContainText(/Party wins/);
  await expectProgramAgrees(user);
});

test("a fight grows into an adventure, and shrinks back", async ({ user }) => {
  await user.open({ tab: "fight", trials: 300 });
  await user.button("+ Then another encounter").click();
  await user.pick("Add to Encounter 2", "ogre");
  await user.type("Number of Ogre", "1d2");
  await user.pick("Rest before it", "night");
  await user.type("Name", "Larder");
  await user.button("Meet it before Encounter 1").click();
  expect(await saved(user)).toMatch(/name = "Larder".*count = "1d2".*\[\[encounter\]\].*name = "Gnolls"/s);
  await expect(user.answer).toContainText("Larder");
  await expectProgramAgrees(user);
  await user.button("Close").click();
  await user.button("Remove Larder").click();
  await user.button("Remove Encounter 1").click();
  await user.pick("Add to Monsters", "orc");
  await expect(user.sentences).toContainText(/Party wins/);
});

test("an adventure's foes are edited, counted and swept, and it is asked where to rest", async ({ user }) => {
  test.slow();
  await user.open({ tab: "fight", trials: 100, fight: { text: scenario("ruined-keep") } });
  await user.button(/^Courtyard/).click();
  await user.type("Number of Bandit", "3");
  expect(await saved(user)).toMatch(/foes = "4 giant frogs".*"Courtyard".*count = 3/s);
  for (const [question, command] of [
    ["Where to rest", "--for rest"],
    ["What is it worth?", "worth scenario.toml"],
    ["Even fight", "--against Priest"],
    ["Sweep", "--vary Sanctum.Priest.count"],
  ] as const) {
    await user.choose(question);
    expect(await expectProgramAgrees(user)).toContain(command);
    await user.button("Close").click();
  }
});

test("a day is watched, with the timeline of each fight", async ({ user }) => {
  await user.open({ tab: "fight", fight: { text: scenario("ruined-keep"), ask: "replay" } });
  const heading = user.answer.getByRole("heading");
  await expect(heading).toContainText(/Gate.*Round 1/);
  for (let now = await heading.innerText(); !/Courtyard.*Round 1/.test(now); now = await heading.innerText()) {
    await user.button("Later →").click();
    await expect(heading).not.toHaveText(now);
  }
  await expect(user.answer.getByRole("img")).toHaveAttribute("src", /Bandit/);
});

test("a pasted dungeon becomes encounters", async ({ user, page }) => {
  await user.open({ tab: "fight", trials: 100 });
  await paste(user, `1. GUARD ROOM\n${GNOLLS}\n\n2. LARDER\nOgre (AC 5; HD 4+1; hp 19; D 1-10)`);
  await expect(page.locator(".encounter b")).toHaveText(["Encounter 1", /guard room/i, /larder/i]);
  await expectProgramAgrees(user);
});

test("named options are shown, follow their owner's name, and one can be kept", async ({ user }) => {
  await user.open({ tab: "fight", trials: 200, fight: { text: scenario("fighting-styles") } });
  await expect(user.button(/^Foes/)).toContainText("3 orcs, or 3 hobgoblins");
  await user.type("Number of Foes", "9");
  await expect(user.alerts).toContainText("keep only one");
  await user.button(/^Fighter fighter/).click();
  await expect(user.list("Weapon")).toHaveAttribute("placeholder", "long sword or two-handed sword");
  await user.type("Name", "Aldric");
  await user.list("Options for Foes").selectOption("2 gnolls");
  await expect(user.box("Number of Foes")).toHaveValue("2");
  const text = await saved(user);
  expect(text).toContain('[options.Aldric]\n"sword and shield" = { armour = "chain and shield" }');
  expect(text).not.toContain("orc");
  await expectProgramAgrees(user);
  await user.button("Close").click();
  await user.button("Remove Aldric").click();
  expect(await saved(user)).not.toContain("options");
});

test("a side that always wins initiative does so under a new name", async ({ user }) => {
  await user.open({ tab: "fight", fight: { text: `wins_initiative = "Party"\n${scenario("party-vs-gnolls")}` } });
  await user.type("Name of side 1", "Heroes");
  await expect(user.sentences).toContainText("Heroes");
  expect(await saved(user)).toContain('wins_initiative = "Heroes"');
});

// Written orders that waste the sleep spell, so that better ones are sure to be found.
const BAD_ORDERS = `rounds = "all"
distance = 30
combatant = [
  { name = "Guard", side = "Party", class = "fighter", level = 1, hp = 6, ac = 5, weapon = "spear" },
  { name = "Mage", side = "Party", class = "magic-user", level = 1, hp = 3, rank = 2, weapon = "dagger", spells = "sleep", action = "wait" },
  { name = "Goblins", side = "Lair", monster = "goblin", count = 9 },
]`;

test("a side's best plan is the program's, and its orders can be given", async ({ user }) => {
  await user.open({ tab: "fight", fight: { text: BAD_ORDERS, ask: "best" } });
  await user.list("Best first round for").selectOption("All of Party");
  await expect(user.button(/^Give these orders/)).toBeVisible();
  expect(await expectProgramAgrees(user)).toContain('best scenario.toml --for "side Party"');
  await user.button("Close").click();
  await expect(user.answer).not.toContainText(" = ");
  const promised = await percentsSaid(user);
  await user.button(/^Give these orders.*Mage: sleep/).click();
  await expect(user.button(/^Mage/)).toContainText(/orders:\scast/);
  await expect(user.page.getByRole("radio", { name: "Who wins?" })).toBeChecked();
  await user.settled();
  const [wins = NaN] = await percentsSaid(user);
  expect(Math.min(...promised.map((own) => Math.abs(own - wins)))).toBeLessThanOrEqual(0.5);
});

test("any of one combatant's choices can be given as its order", async ({ user }) => {
  await user.open({ tab: "fight", trials: 200, fight: { text: BAD_ORDERS, ask: "best" } });
  await user.pick("Give one of these orders", "charge");
  await expect(user.button(/^Mage/)).toContainText(/orders:\scharge/);
});
